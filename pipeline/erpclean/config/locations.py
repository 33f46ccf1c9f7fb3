"""Where a source or target is: a database URL or a path. Printing one shows no password."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, quote_plus, unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

DEFAULT_TARGET = "sqlite:///erpclean.db"
DEFAULT_TIMEOUT_SECONDS = 300.0
_SQLITE_SUFFIXES = {".db", ".sqlite", ".sqlite3"}
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|odbc_connect|dsn|conninfo", re.IGNORECASE)
_QUERY = r"(\?\w[\w.-]*=.*)?"
_SERVER = rf"(\[[^@\]]*\]|[^@:/?#]*)(:\d*)?(/[^@?]*)?{_QUERY}"
# A password may hold anything. It ends at the first @ that a whole server's address follows.
_CREDENTIALS = re.compile(
    rf"(?P<start>[\w+]+://[^:/]*:)(?P<password>.*?)(?P<rest>@{_SERVER})", re.DOTALL
)
_WITHOUT_CREDENTIALS = re.compile(rf"[\w+]+://([^@:/]*@)?{_SERVER}")
_ODBC_PASSWORD = re.compile(r"(?:pwd|password)\s*=\s*(\{[^}]*\}|[^; ]*)", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Location:
    # None for a folder or file of exports.
    url: URL | None
    # None for a database server.
    path: Path | None
    # The longest wait for a lock, or for a database that transfers no data.
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS

    def __str__(self) -> str:
        if self.url is None:
            return str(self.path)
        if self.path is not None:
            return "sqlite:///" + str(self.path).replace("%", "%25").replace("?", "%3F")
        url = self.url.difference_update_query(self._secret_options)
        bare = URL.create(url.drivername, url.username, None, url.host, url.port, url.database)
        return bare.set(query=url.query).render_as_string()

    __repr__ = __str__

    @property
    def _secret_options(self) -> list[str]:
        return [key for key in self.url.query if _SECRET_OPTION.search(key)] if self.url else []

    def scrub(self, text: str) -> str:
        """Text from a driver, less any password that it repeats."""
        if self.url is None:
            return text
        options = [v for key in self._secret_options for v in self.url.normalized_query[key]]
        inner = [password for option in options for password in _ODBC_PASSWORD.findall(option)]
        for secret in filter(None, [*options, *inner, self.url.password]):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "***")
        return text


def locate(text: str, folder: Path, database: bool = False) -> Location:
    if "://" not in text:
        # Such as a URL with one slash: it is not echoed, since it may hold a password.
        if re.match(r"[\w+]{2,}:.*@", text):
            raise ErpcleanError(words("bad-url"))
        path = _path(text, folder)
        is_sqlite = database or path.suffix.lower() in _SQLITE_SUFFIXES
        return Location(URL.create("sqlite", database=str(path)) if is_sqlite else None, path)
    try:
        url = make_url(_with_password_escaped(text.strip()))
    except ArgumentError, ValueError:
        raise ErpcleanError(words("bad-url")) from None
    if url.get_backend_name() != "sqlite":
        return Location(url, None)
    if url.database in (None, "", ":memory:"):
        raise ErpcleanError(words("sqlite-in-memory"))
    file = str(url.database).removeprefix("file:") if url.query.get("uri") else str(url.database)
    return locate(file, folder, database=True)


def _path(text: str, folder: Path) -> Path:
    # So that exports\june, typed on Windows, means the same on a server.
    path = Path(text.replace("\\", "/"))
    try:
        return (folder / (path.expanduser() if path.parts[:1] == ("~",) else path)).resolve()
    except OSError, ValueError, RuntimeError:
        raise ErpcleanError(words("bad-path")) from None


def _with_password_escaped(text: str) -> str:
    if text.startswith("sqlite"):
        return text
    if _WITHOUT_CREDENTIALS.fullmatch(text):
        server, mark, options = text.partition("?")
        return server + mark + options.replace("@", "%40")
    if not (parts := _CREDENTIALS.fullmatch(text)):
        # Parsed as it stands, a piece of the password could become the host, which is shown.
        raise ValueError
    typed = parts["password"]
    return parts["start"] + (typed if _is_escaped(typed) else quote(typed, safe="")) + parts["rest"]


def _is_escaped(password: str) -> bool:
    """As a URL should have it: p%40ss is, while 100%sure, 50%41 and p@ss%40 are not."""
    if re.search(
        r"[@/#?]|%(?![0-9A-F]{2})|%(3[0-9]|[46][1-9A-F]|[57][0-9A]|[01].)", password, re.I
    ):
        return False
    return "\ufffd" not in unquote(password)


def anchored(text: str, database: bool = False) -> str:
    """A location typed on the command line, made to start from the working folder."""
    location = locate(text, Path.cwd(), database)
    return text if location.path is None else str(location)
