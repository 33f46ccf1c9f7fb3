"""What a running `serve` leaves, in Prefect's home, for the same account's other shells."""

import hashlib
import json
import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import filelock

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)


@dataclass(frozen=True)
class Access:
    """A Prefect server's API, and what it asks for."""

    url: str
    password: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)


def prefect_home() -> Path:
    return Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser().absolute()


def private_folder() -> Path:
    folder = prefect_home() / "erpclean"
    for path in (folder.parent, folder):
        path.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def new_password() -> str:
    return f"erpclean:{secrets.token_urlsafe(24)}"


class Service:
    """The `serve` of one configuration file on this machine."""

    def __init__(self, config_file: Path) -> None:
        self.file = config_file.resolve()
        # Machines that share a Prefect server must not take each other's runs.
        place = f"{socket.gethostname()}:{os.path.normcase(self.file)}"
        label = re.sub(r"\W+", "-", f"{self.file.parent.name}-{self.file.stem}").strip("-")
        self.name = f"{label[:40]}-{hashlib.sha256(os.fsencode(place)).hexdigest()[:8]}"

    def path(self, kind: str) -> Path:
        return prefect_home() / "erpclean" / f"{self.name}.{kind}"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """The system drops the lock when its process dies."""
        private_folder()
        lock = filelock.FileLock(self.path("lock"))
        try:
            # Another shell takes it for an instant, to see whether it is held.
            lock.acquire(timeout=1)
        except filelock.Timeout:
            raise ErpcleanError(words("already-serving", file=self.file)) from None
        try:
            self.path("json").unlink(missing_ok=True)
            yield
        finally:
            self.path("json").unlink(missing_ok=True)
            lock.release()

    @property
    def running(self) -> bool:
        if not self.path("lock").exists():
            return False
        try:
            with filelock.FileLock(self.path("lock"), timeout=0.2):
                return False
        except filelock.Timeout:
            return True

    def announce(self, access: Access) -> None:
        _write_private(self.path("json"), json.dumps(asdict(access)))

    def access(self) -> Access | None:
        """None unless it is running and ready."""
        try:
            return Access(**json.loads(self.path("json").read_bytes())) if self.running else None
        except FileNotFoundError:
            return None

    def password(self) -> str:
        """The same at each start, so that a browser stays signed in."""
        path = self.path("password")
        if not path.exists() or not path.read_bytes().strip():
            _write_private(path, new_password() + "\n")
        return path.read_text("utf-8").strip()


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.touch(0o600)
    draft.write_text(text, "utf-8")
    draft.replace(path)
