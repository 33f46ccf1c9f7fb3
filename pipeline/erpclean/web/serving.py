"""Starts the review site."""

import os
import re
import secrets
import socket
from collections.abc import Callable, Sequence

import uvicorn

from erpclean.config.model import Config
from erpclean.web.guard import LOOPBACK, Guard, host_name
from erpclean.web.site import Site, application
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "review.messages.yaml")

TOKEN_VARIABLE = "ERPCLEAN_REVIEW_TOKEN"
USUAL_PORT = 8765
_SHORTEST_TOKEN = 20


def serve(
    config: Config,
    host: str,
    port: int | None,
    allowed: Sequence[str],
    language: str,
    reviewer: str,
    announce: Callable[[str], None],
) -> None:
    if host not in LOOPBACK and not allowed:
        raise ErpcleanError(words("needs-allowed-host", host=host))
    token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(24)
    if not re.fullmatch(rf"[\w-]{{{_SHORTEST_TOKEN},}}", token, re.ASCII):
        raise ErpcleanError(words("short-token", name=TOKEN_VARIABLE, least=_SHORTEST_TOKEN))
    names = [host_name(name) or name for name in allowed]
    with _listener(host, port) as listener:
        port = int(listener.getsockname()[1])
        site = Site(config, Guard(token, port, names), language, reviewer)
        with site.ledger() as ledger:
            site.tally(ledger)
        # No access log: the first address holds the token.
        settings = uvicorn.Config(
            application(site), log_level="warning", access_log=False, ws="none"
        )
        shown = host if host in LOOPBACK else names[0]
        announce(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/?token={token}")
        uvicorn.Server(settings).run([listener])


def _listener(host: str, port: int | None) -> socket.socket:
    """Unless a port was asked for, any free one will do when the usual one is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listener(host, 0)
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ErpcleanError(words("cannot-listen", host=host, port=port, reason=reason)) from None
    # Or each small reply would wait 40 ms for the browser's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
