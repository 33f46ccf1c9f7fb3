"""Delivers a notice through Apprise. A receiver's URL is a secret, and is never shown."""

import logging
import re
import time
from collections.abc import Sequence
from threading import Thread
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from apprise import Apprise, NotifyBase, NotifyFormat, NotifyType, OverflowMode
from apprise.plugins.custom_json import NotifyJSON
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.lark import NotifyLark

from erpclean.config.feishu import SignedFeishuBot

# For all receivers together.
PATIENCE_SECONDS = 10
# Apprise sends one message a second, and all of a notice's messages must meet that deadline.
_MAX_BODY_MESSAGE_COUNT = 4
# These limit a request to 20,000 bytes, where Apprise counts characters. JSON escapes may
# triple the text's size in UTF-8.
_BYTE_LIMITED_SERVICES = (NotifyDingTalk, NotifyFeishu, NotifyLark, SignedFeishuBot)
_MAX_TEXT_BYTES = 6_000
_FEISHU_SCHEMES_BY_HOST = {"open.feishu.cn": "feishu", "open.larksuite.com": "lark"}

# Its warnings quote the URL.
logging.getLogger("apprise").propagate = False


def receiver(url: str) -> NotifyBase | None:
    """What an Apprise URL or a webhook's own address stands for, if anything."""
    url = url.strip()
    service = _create_service(url)
    if isinstance(service, NotifyFeishu | NotifyLark):
        service = _apply_signing_secret(service, url)
    if isinstance(service, _BYTE_LIMITED_SERVICES):
        service.maxlen_in_bytes, service.body_maxlen = True, _MAX_TEXT_BYTES
    # By default, Apprise sends an oversized message whole, and the service rejects it.
    if service is not None and service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT
    return service


def _apply_signing_secret(service: NotifyFeishu | NotifyLark, url: str) -> NotifyBase:
    secret = re.search(r"[?&]secret=([^&#]+)", url)
    if secret is None:
        return service
    if isinstance(service, NotifyLark):
        return SignedFeishuBot(service.webhook_url, unquote(secret[1]))
    return SignedFeishuBot(service.notify_url.format(token=service.token), unquote(secret[1]))


def _create_service(url: str) -> NotifyBase | None:
    if not url.lower().startswith(("http://", "https://")):
        return Apprise.instantiate(url)
    try:
        parts = urlsplit(url)
        return _service(parts) or _plain_webhook(parts)
    except ValueError:
        return None


def _service(parts: SplitResult) -> NotifyBase | None:
    """A chat service's webhook, as its own page gives it."""
    query = parse_qs(parts.query)
    if parts.hostname == "oapi.dingtalk.com":
        return _or_refuse(f"dingtalk://{query.get('access_token', [''])[0]}/?{parts.query}")
    if scheme := _FEISHU_SCHEMES_BY_HOST.get(parts.hostname or ""):
        return _or_refuse(f"{scheme}://{parts.path.rstrip('/').rpartition('/')[2]}")
    # Apprise knows some products by a path alone, such as /hooks/x, which anyone's server may use.
    if Apprise.instantiate(parts._replace(netloc="elsewhere.invalid").geturl()) is not None:
        return None
    return Apprise.instantiate(parts.geturl())


def _or_refuse(url: str) -> NotifyBase:
    if (service := Apprise.instantiate(url)) is None:
        raise ValueError
    return service


def _plain_webhook(parts: SplitResult) -> NotifyBase | None:
    if not parts.hostname:
        return None
    return NotifyJSON(  # type: ignore[no-untyped-call]
        secure=parts.scheme == "https",
        host=f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname,
        port=parts.port,
        user=parts.username and unquote(parts.username),
        password=parts.password and unquote(parts.password),
        fullpath=parts.path + (f"?{parts.query}" if parts.query else ""),
    )


def _truncate_body(body: str, service: NotifyBase) -> str:
    """Shorten `body` to what `service` takes in `_MAX_BODY_MESSAGE_COUNT` messages."""
    max_size = service.body_maxlen * _MAX_BODY_MESSAGE_COUNT
    if service.maxlen_in_bytes:
        prefix = body.encode()[:max_size].decode(errors="ignore")
    else:
        prefix = body[:max_size]
    return body if max_size <= 0 or prefix == body else f"{prefix}…"


def deliver(urls: Sequence[str], title: str, body: str, failure: bool) -> list[int]:
    """Send to all at once. Gives the offsets of the receivers that did not take it in time."""
    kind = NotifyType.FAILURE if failure else NotifyType.WARNING
    reached = set()

    def send(offset: int, service: NotifyBase | None) -> None:
        if service is None:
            return
        if Apprise(service).notify(_truncate_body(body, service), title, kind, NotifyFormat.TEXT):
            reached.add(offset)

    # Daemons, so that a receiver that never finishes its answer cannot keep the process alive.
    threads = [
        Thread(target=send, args=(offset, receiver(url)), daemon=True)
        for offset, url in enumerate(urls)
    ]
    for thread in threads:
        thread.start()
    deadline = time.monotonic() + PATIENCE_SECONDS
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return [offset for offset in range(len(urls)) if offset not in reached]
