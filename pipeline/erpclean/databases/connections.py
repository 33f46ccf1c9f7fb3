"""Connections to a source or target, with errors that name the cause and hold no password."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import PendingRollbackError
from sqlalchemy.types import UserDefinedType

from erpclean.config.locations import Location
from erpclean.databases.drivers import configure_engine, describe_import_error
from erpclean.databases.timeouts import (
    apply_mysql_timeout,
    apply_postgresql_timeout,
    is_lock_timeout,
    is_response_timeout,
    is_timeout,
)
from erpclean.output.files import create_private_file
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, Text

words = Catalogue(__file__, "connections.messages.yaml")


# Exact reading and bulk loading are written for these drivers, whichever one a URL names.
_POSTGRESQL = ("postgresql+psycopg", {"application_name": "erpclean"})
_MYSQL: tuple[str, dict[str, str]] = ("mysql+pymysql", {})
_DRIVERS = {"postgres": _POSTGRESQL, "postgresql": _POSTGRESQL, "mysql": _MYSQL, "mariadb": _MYSQL}
_ENCODINGS = {
    "postgresql+psycopg": {"client_encoding": "utf8"},
    "mysql+pymysql": {"charset": "utf8mb4"},
}

# Lost connections, deadlocks, lock timeouts, full connection slots, and servers going down or up.
_TRANSIENT_STATES = re.compile(r"08...|40...|53300|55P03|57P0[123]|HYT0.")
_TRANSIENT_MYSQL = {1040, 1053, 1203, 1205, 1213, 1317, 1412, 1927, 2002, 2003, 2006, 2013}
_TRANSIENT_ORACLE = re.compile(
    r"ORA-(000(54|60)|010(33|34|89)|01466|01555|0311[34]|12(170|541))|DPY-(4011|6005)"
)
# libpq gives no code for a connection that fails.
_REFUSED_POSTGRESQL = re.compile(
    r"password|does not exist|pg_hba|permission denied|not permitted|certificate|口令|不存在"
)


class DatabaseError(ErpcleanError):
    """A database refused a connection or a statement."""


class TransientError(DatabaseError):
    """A fault that may pass by itself, so that the run is worth trying again."""


class ResponseTimeoutError(TransientError):
    """A server transferred no data for `timeout_seconds`."""


class Declared(UserDefinedType[Any]):
    """A type as its database writes it. SQLAlchemy neither casts nor converts its values."""

    cache_ok = True

    def __init__(self, text: str) -> None:
        self.text = text

    def get_col_spec(self, **_: Any) -> str:
        return self.text


class Spares[Connection]:
    """Connections for threads to borrow. Each new one to SQLite parses every table's DDL."""

    def __init__(self, connect: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._connect = connect
        self._idle: list[Connection] = []
        self._opened = ExitStack()

    @contextmanager
    def borrowed(self) -> Iterator[Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._opened.enter_context(self._connect())
        try:
            yield connection
        finally:
            self._idle.append(connection)

    def close(self) -> None:
        self._opened.close()


def engine_for(location: Location, **options: Any) -> sa.Engine:
    assert location.url is not None
    url = location.url
    driver, defaults = _DRIVERS.get(url.get_backend_name(), (url.drivername, {}))
    url = url.set(drivername=driver, query={**defaults, **url.query, **_ENCODINGS.get(driver, {})})
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True, **options)
    except sa.exc.NoSuchModuleError:
        raise ErpcleanError(words("unknown-database", name=url.drivername)) from None
    except ImportError as error:
        generic_message = words("no-driver", where=location, module=error.name)
        raise ErpcleanError(describe_import_error(error, location) or generic_message) from None
    quote_trailing_newlines(engine.dialect)
    if engine.name == "postgresql":
        apply_postgresql_timeout(engine, location.timeout_seconds)
    elif engine.name == "mysql":
        apply_mysql_timeout(engine, location.timeout_seconds)
    else:
        configure_engine(engine, location)
    return engine


def quote_trailing_newlines(dialect: sa.Dialect) -> None:
    """Make `dialect` quote a name that ends in a newline, which its pattern's `$` would accept."""
    preparer = dialect.identifier_preparer
    legal = preparer.legal_characters
    preparer.legal_characters = re.compile(rf"(?!.*\n){legal.pattern}", legal.flags)


def dialect_name(location: Location) -> str:
    """As SQLAlchemy will name it; MariaDB is "mysql"."""
    assert location.url is not None
    backend = location.url.get_backend_name()
    return _DRIVERS.get(backend, (backend,))[0].partition("+")[0]


def target_engine(location: Location, **connect_args: Any) -> sa.Engine:
    """An engine whose transactions see one state of the log, and take DDL in where they can."""
    if location.path is None:
        level = {"isolation_level": "REPEATABLE READ"}
        known = dialect_name(location) in ("postgresql", "mysql")
        return engine_for(location, connect_args=connect_args, **(level if known else {}))
    # Left to itself, Python's driver begins a transaction only at the first INSERT.
    options = {"isolation_level": None, "check_same_thread": False}
    engine = engine_for(location, connect_args=options | {"timeout": location.timeout_seconds})
    path = location.path

    @sa.event.listens_for(engine, "do_connect")
    def create_database_file(*_: object) -> None:
        # SQLite gives the -journal, -wal and -shm files the mode of the database file.
        try:
            create_private_file(path)
        except OSError as error:
            raise sqlite3.OperationalError(error.strerror) from None

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine


def run_sql(connection: sa.Connection, sql: str) -> sa.CursorResult[*tuple[Any, ...]]:
    """A statement as it is written: neither a colon nor a percent sign starts a parameter."""
    return connection.exec_driver_sql(sql, execution_options={"no_parameters": True})


def quoted(name: str, dialect: sa.Dialect) -> str:
    """A name for `run_sql` or the driver's own cursor."""
    return unescaped(dialect.identifier_preparer.quote(name), dialect)


def sql_text(statement: sa.ClauseElement, dialect: sa.Dialect) -> str:
    """A statement for `run_sql` or the driver's own cursor."""
    compiled = statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True})
    return unescaped(str(compiled), dialect)


def unescaped(sql: str, dialect: sa.Dialect) -> str:
    return sql.replace("%%", "%") if dialect.paramstyle in ("format", "pyformat") else sql


@contextmanager
def driver_of(connection: sa.Connection) -> Iterator[Any]:
    """The driver's own connection, whose errors are raised as SQLAlchemy's."""
    dialect, driver = connection.dialect, connection.connection.dbapi_connection
    try:
        yield driver
    except dialect.loaded_dbapi.Error as error:
        lost = dialect.is_disconnect(error, driver, None) or is_timeout(error)
        if lost:
            connection.invalidate(error)
        raise sa.exc.DBAPIError(None, None, error, connection_invalidated=lost) from None
    except BaseException:
        # It may be in the middle of an exchange with the server.
        connection.invalidate()
        raise


@contextmanager
def explained(location: Location, wording: str) -> Iterator[None]:
    """Turn a driver's error into one line of ours, without its statement or the rows' values."""
    try:
        yield
    except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
        cause: Text | str = reason(error, location)
        error_type = TransientError if is_transient(error) else DatabaseError
        timeout_seconds = f"{location.timeout_seconds:g}"
        if is_lock_timeout(error):
            cause = words("lock-timeout", reason=cause, seconds=timeout_seconds)
        elif is_response_timeout(error):
            cause = words("response-timeout", seconds=timeout_seconds)
            error_type = ResponseTimeoutError
        raise error_type(words(wording, where=location, reason=cause)) from None


@contextmanager
def raise_disconnect_cause(engine: sa.Engine) -> Iterator[None]:
    """Replace a `PendingRollbackError` with the driver error that closed the connection.

    When threads share a connection, only the thread that was using it receives that error.
    """
    causes: list[Exception] = []

    @sa.event.listens_for(engine, "invalidate")
    def record_cause(_driver: object, _record: object, error: BaseException | None) -> None:
        if isinstance(error, engine.dialect.loaded_dbapi.Error):
            causes.append(error)

    try:
        yield
    except PendingRollbackError:
        if not causes:
            raise
        raise sa.exc.DBAPIError(None, None, causes[0], connection_invalidated=True) from None


def is_transient(error: Exception) -> bool:
    cause = getattr(error, "orig", None) or error
    driver, code = type(cause).__module__, next(iter(cause.args), None)
    # The second is what one thread meets when another has lost their connection.
    if getattr(error, "connection_invalidated", False) or isinstance(error, PendingRollbackError):
        return True
    if is_timeout(error):
        return True
    if isinstance(cause, sqlite3.Error):
        return getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
    if driver.startswith("pymysql"):
        return code in _TRANSIENT_MYSQL
    if driver.startswith("psycopg") and not getattr(cause, "sqlstate", None):
        failed = isinstance(error, sa.exc.OperationalError)
        return failed and not _REFUSED_POSTGRESQL.search(str(cause))
    state = str(getattr(cause, "sqlstate", code))
    return bool(_TRANSIENT_STATES.fullmatch(state) or _TRANSIENT_ORACLE.match(str(cause)))


def reason(error: Exception, location: Location) -> str:
    cause = getattr(error, "orig", None) or error
    # PyMySQL's errors are a number and a sentence.
    text = cause.args[-1] if type(cause).__module__.startswith("pymysql") else cause
    line = location.scrub(str(text)).strip().partition("\n")[0].rstrip(".")
    return line or type(cause).__name__
