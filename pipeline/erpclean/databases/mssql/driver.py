"""Connects to SQL Server through pyodbc."""

import math
import re
from contextlib import closing
from typing import Any

import sqlalchemy as sa

from erpclean.config.locations import Location
from erpclean.databases.connections import DatabaseError, reason
from erpclean.databases.timeouts import CLIENT_MARGIN_SECONDS, get_connect_timeout
from erpclean_rules.core.messages import Catalogue

MESSAGES = Catalogue(__file__, "drivers.messages.yaml")

# Message keys for login failures that a retry cannot fix. A certificate failure has SQLSTATE
# 08001, like an unreachable server, so only its text (OpenSSL's or Windows') identifies it.
_PERMANENT_LOGIN_ERRORS = {
    "mssql-certificate": re.compile(
        r"certificate verify failed|certificate chain|target principal name|证书链|目标主要名称"
    ),
    "odbc-driver-missing": re.compile(r"\bIM002\b|Can't open lib"),
}


def configure_pyodbc(engine: sa.Engine, location: Location) -> None:
    """Apply `location.timeout_seconds` to logins, lock waits and statements."""
    # ODBC takes whole seconds, and 0 disables the timeout.
    timeout_seconds = math.ceil(location.timeout_seconds)

    @sa.event.listens_for(engine, "do_connect")
    def connect(dialect: sa.Dialect, _: object, args: list[Any], kwargs: dict[str, Any]) -> Any:
        login_timeout = get_connect_timeout(timeout_seconds)
        try:
            connection: Any = dialect.connect(*args, **{"timeout": login_timeout, **kwargs})
        except dialect.loaded_dbapi.Error as error:
            for key, pattern in _PERMANENT_LOGIN_ERRORS.items():
                if pattern.search(str(error)):
                    message = MESSAGES(key, where=location, reason=reason(error, location))
                    raise DatabaseError(message) from None
            raise
        # pyodbc copies this to each cursor that is created afterwards.
        connection.timeout = timeout_seconds + CLIENT_MARGIN_SECONDS
        with closing(connection.cursor()) as cursor:
            cursor.execute(f"SET LOCK_TIMEOUT {timeout_seconds * 1000}")
        return connection
