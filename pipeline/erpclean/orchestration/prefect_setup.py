"""Which Prefect server to use, and the settings that Prefect must have before it is imported."""

import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

lazy import httpx
lazy from prefect import get_client
lazy from prefect.settings import (
    PREFECT_API_AUTH_STRING,
    PREFECT_API_KEY,
    PREFECT_API_URL,
    PREFECT_CLIENT_MAX_RETRIES,
    get_current_settings,
    temporary_settings,
)

from erpclean.orchestration.service import Access, Service, prefect_home
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.orchestration.server import temporary_server

words = Catalogue(__file__)

FLOW_NAME = "erpclean"
_ENVIRONMENT = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # Its log goes to its own page, and the terminal stays ours.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_HANDLERS_DEBUG_LEVEL": "CRITICAL",
}


def set_environment() -> None:
    """Call this before Prefect is imported."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # A company's proxy cannot reach this machine's loopback, and must not see the password.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if any(name.lower() in ("http_proxy", "all_proxy") for name in os.environ):
        hosts = dict.fromkeys([*filter(None, direct.split(",")), "127.0.0.1"])
        os.environ.update(dict.fromkeys(["NO_PROXY", "no_proxy"], ",".join(hosts)))


def configured_access() -> Access | None:
    """Importing Prefect takes seconds, so it is asked only if its settings may name a server."""
    if "prefect" not in sys.modules and not os.environ.get("PREFECT_API_URL") and not _in_files():
        return None
    set_environment()
    api = get_current_settings().api
    secrets = (kept.get_secret_value() if kept else None for kept in (api.auth_string, api.key))
    return Access(api.url, *secrets) if api.url else None


def _in_files() -> bool:
    profiles = Path(os.environ.get("PREFECT_PROFILES_PATH", prefect_home() / "profiles.toml"))
    saved = _toml(profiles)
    active = os.environ.get("PREFECT_PROFILE", saved.get("active"))
    return bool(
        saved.get("profiles", {}).get(active, {}).get("PREFECT_API_URL")
        or "api" in _toml(Path("prefect.toml"))
        or "api" in _toml(Path("pyproject.toml")).get("tool", {}).get("prefect", {})
        or b"PREFECT_API_URL" in _content(Path(".env"))
    )


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_content(path).decode())
    except ValueError:
        return {}


@contextmanager
def prefect_api(config_file: Path | None) -> Iterator[None]:
    """The configured server, else that of a `serve` of this file, else a temporary one."""
    set_environment()
    access = configured_access()
    if access is None and config_file is not None:
        access = Service(config_file).access()
    with ExitStack() as closing:
        if access is None:
            access = closing.enter_context(temporary_server())
        closing.enter_context(connected(access))
        yield


@contextmanager
def connected(access: Access) -> Iterator[None]:
    """Inside, Prefect talks to this server, which has answered and taken the credentials."""
    set_environment()
    settings = {
        PREFECT_API_URL: access.url,
        PREFECT_API_AUTH_STRING: access.password,
        PREFECT_API_KEY: access.key,
    }
    with temporary_settings({name: value for name, value in settings.items() if value}):
        impatient = temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0})
        with server_errors():
            try:
                with impatient, get_client(sync_client=True) as client:
                    client.read_flows(limit=1)
            except httpx.HTTPStatusError as error:
                if error.response.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                    raise
                # The server is there, but its database is busy: that is worth Prefect's retries.
                with get_client(sync_client=True) as client:
                    client.read_flows(limit=1)
        yield


@contextmanager
def server_errors() -> Iterator[None]:
    """Word a fault between here and Prefect's server."""
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, RuntimeError) as error:
        where = shown(get_current_settings().api.url or "")
        if isinstance(error, httpx.HTTPStatusError):
            status = error.response.status_code
            key = "server-refuses" if status in (401, 403) else "server-unusable"
            raise ErpcleanError(words(key, where=where, reason=f"HTTP {status}")) from None
        reason = shown(str(error)).partition("\n")[0].rstrip(".") or type(error).__name__
        raise ErpcleanError(words("server-unusable", where=where, reason=reason)) from None


def shown(text: str) -> str:
    """Less any name and password in a URL."""
    return re.sub(r"(?<=://)\S*@", "", text)
