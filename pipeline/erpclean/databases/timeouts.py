"""Applies `timeout_seconds` to PostgreSQL and MySQL connections, and recognises timeout errors.

The server limits each wait for a lock. The client limits each wait for data, which also covers a
server that is frozen or unreachable.
"""

import math
import re
import sqlite3
from typing import Any

import sqlalchemy as sa

lazy from erpclean.databases.postgresql.connection import TimeoutConnection

_MAX_CONNECT_TIMEOUT_SECONDS = 30
# The client waits this much longer than the server, so that a lock timeout is reported as one.
CLIENT_MARGIN_SECONDS = 1

_POSTGRESQL_LOCK_TIMEOUT_STATE = "55P03"
_MYSQL_LOCK_TIMEOUT_CODE = 1205
_MYSQL_CONNECTION_ERROR_CODES = {2003, 2006, 2013}
_ODBC_TIMEOUT_STATES = {"HYT00", "HYT01"}
_ORACLE_CALL_TIMEOUT = re.compile(r"DPY-4024|DPI-1067|DPI-1080|ORA-03156")
_OTHER_LOCK_TIMEOUT = re.compile(r"^ORA-(00054|30006)|\(1222\)")


def apply_postgresql_timeout(engine: sa.Engine, timeout_seconds: float) -> None:
    @sa.event.listens_for(engine, "do_connect")
    def create_connection(
        _dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]
    ) -> TimeoutConnection:
        options.setdefault("connect_timeout", get_connect_timeout(timeout_seconds))
        # A prepared statement is session state, which a pooler does not keep for its client.
        options["prepare_threshold"] = None
        connection = TimeoutConnection.connect(*arguments, **options)
        connection.timeout_seconds = timeout_seconds + CLIENT_MARGIN_SECONDS
        return connection

    @sa.event.listens_for(engine, "begin")
    def set_lock_timeout(connection: sa.Connection) -> None:
        # A session-level SET would stay on a pooler's server connection for its next client.
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = {math.ceil(timeout_seconds * 1000)}")


def apply_mysql_timeout(engine: sa.Engine, timeout_seconds: float) -> None:
    lock_seconds = math.ceil(timeout_seconds)

    @sa.event.listens_for(engine, "do_connect")
    def set_socket_timeouts(
        _dialect: object, _record: object, _arguments: object, options: dict[str, Any]
    ) -> None:
        options.setdefault("connect_timeout", get_connect_timeout(timeout_seconds))
        for name in ("read_timeout", "write_timeout"):
            options.setdefault(name, lock_seconds + CLIENT_MARGIN_SECONDS)

    @sa.event.listens_for(engine, "connect")
    def set_lock_timeouts(driver: Any, _record: object) -> None:
        driver.query(
            f"SET lock_wait_timeout = {lock_seconds}, innodb_lock_wait_timeout = {lock_seconds}"
        )


def get_connect_timeout(timeout_seconds: float) -> int:
    return min(math.ceil(timeout_seconds), _MAX_CONNECT_TIMEOUT_SECONDS)


def is_timeout(error: BaseException) -> bool:
    return is_lock_timeout(error) or is_response_timeout(error)


def is_lock_timeout(error: BaseException) -> bool:
    """Whether `error`, from SQLAlchemy or a driver, ended a wait for another session's lock."""
    cause, driver_name, code = _unwrap_error(error)
    if isinstance(cause, sqlite3.Error):
        return getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    if driver_name == "pymysql":
        return code == _MYSQL_LOCK_TIMEOUT_CODE
    if driver_name == "psycopg":
        return getattr(cause, "sqlstate", None) == _POSTGRESQL_LOCK_TIMEOUT_STATE
    return bool(_OTHER_LOCK_TIMEOUT.search(str(cause)))


def is_response_timeout(error: BaseException) -> bool:
    """Whether `error`, from SQLAlchemy or a driver, ended a wait for the server's response."""
    cause, driver_name, code = _unwrap_error(error)
    if driver_name == "pymysql":
        return code in _MYSQL_CONNECTION_ERROR_CODES and "timed out" in str(cause)
    if driver_name == "psycopg":
        return type(cause).__name__ == "ConnectionTimeout"
    return str(code) in _ODBC_TIMEOUT_STATES or bool(_ORACLE_CALL_TIMEOUT.match(str(cause)))


def _unwrap_error(error: BaseException) -> tuple[BaseException, str, object]:
    """Return the driver's exception, the driver's package name and the error code."""
    cause = getattr(error, "orig", None) or error
    return cause, type(cause).__module__.partition(".")[0], next(iter(cause.args), None)
