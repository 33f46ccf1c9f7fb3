"""Who may use the site: the right host name, the token, and forms that the site itself gave."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def host_name(address: str) -> str | None:
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname
    except ValueError:
        return None


def _same(given: object, secret: str) -> bool:
    return secrets.compare_digest(str(given).encode(errors="replace"), secret.encode())


@dataclass(frozen=True)
class Guard:
    token: str = field(repr=False)
    # Browsers share cookies between a host's ports, so each site has its own name for one.
    port: int
    hosts: Collection[str] = ()
    form_secret: str = field(default_factory=secrets.token_urlsafe, repr=False)

    @property
    def _cookie(self) -> str:
        return f"erpclean_{self.port}"

    def refusal(self, request: Request) -> tuple[int, str] | None:
        """The status and the message's key."""
        if host_name(request.headers.get("host", "")) not in (*LOOPBACK, *self.hosts):
            return 400, "foreign-host"
        offered = (request.query_params.get("token"), request.cookies.get(self._cookie))
        if not any(_same(given, self.token) for given in offered):
            return 401, "needs-token"
        if request.method == "POST" and not self._own_origin(request):
            return 403, "foreign-form"
        return None

    def _own_origin(self, request: Request) -> bool:
        origin = request.headers.get("origin")
        if origin is None or origin.partition("://")[2] == request.headers["host"]:
            return True
        return host_name(origin) in self.hosts

    def signed(self, form_secret: object) -> bool:
        return _same(form_secret, self.form_secret)

    def stamp(self, request: Request, response: Response, admitted: bool) -> Response:
        response.headers.update(_HEADERS)
        if admitted and _same(request.query_params.get("token"), self.token):
            secure = request.url.scheme == "https"
            response.set_cookie(self._cookie, self.token, httponly=True, secure=secure)
        return response
