"""Connects to Oracle through python-oracledb, in thick mode where thin mode is not supported."""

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

# Native network encryption, a server before 12.1, a UTF8 national character set, and a 10G
# password verifier.
_THICK_MODE_REQUIRED = re.compile(r"DPY-30(01|10|12|15)\b")
_THIN_MODE_ALREADY_ENABLED = "DPY-2019"
_THICK_MODE_VALUES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MAX_DDL_LOCK_TIMEOUT_SECONDS = 1_000_000


def configure_oracledb(engine: sa.Engine, location: Location) -> None:
    """Apply `location.timeout_seconds`, and the URL options `thick_mode` and `lib_dir`."""
    timeout_seconds = location.timeout_seconds

    @sa.event.listens_for(engine, "do_connect")
    def connect(dialect: sa.Dialect, _: object, args: list[Any], kwargs: dict[str, Any]) -> Any:
        login_timeout = get_connect_timeout(timeout_seconds)
        options = {"tcp_connect_timeout": login_timeout, **kwargs}
        connection = _connect_in_supported_mode(dialect, location, args, options)
        # Limits each round trip, which includes waits for row locks.
        connection.call_timeout = math.ceil((timeout_seconds + CLIENT_MARGIN_SECONDS) * 1000)
        # By default, DDL fails at once on a table that another session is using.
        ddl_timeout = min(math.ceil(timeout_seconds), _MAX_DDL_LOCK_TIMEOUT_SECONDS)
        with closing(connection.cursor()) as cursor:
            cursor.execute(f"ALTER SESSION SET DDL_LOCK_TIMEOUT = {ddl_timeout}")
        return connection


def _connect_in_supported_mode(
    dialect: sa.Dialect, location: Location, args: list[Any], options: dict[str, Any]
) -> Any:
    library_directory = options.pop("lib_dir", None)
    option_value = str(options.pop("thick_mode", "false"))
    is_thick_mode = _THICK_MODE_VALUES.get(option_value.lower())
    if is_thick_mode is None:
        raise DatabaseError(MESSAGES("invalid-thick-mode", where=location, value=option_value))
    if not is_thick_mode and not library_directory:
        try:
            return dialect.connect(*args, **options)
        except dialect.loaded_dbapi.Error as error:
            # A failed connection leaves the process free to choose thick mode.
            if not _THICK_MODE_REQUIRED.search(str(error)):
                raise
    _enable_thick_mode(dialect.loaded_dbapi, location, library_directory)
    return dialect.connect(*args, **options)


def _enable_thick_mode(oracledb: Any, location: Location, library_directory: str | None) -> None:
    """The mode applies to the whole process, and the first connection fixes it."""
    if not oracledb.is_thin_mode():
        return
    try:
        oracledb.init_oracle_client(lib_dir=library_directory)
    except oracledb.Error as error:
        is_mode_conflict = _THIN_MODE_ALREADY_ENABLED in str(error)
        key = "oracle-mode-conflict" if is_mode_conflict else "oracle-client-missing"
        message = MESSAGES(key, where=location, reason=reason(error, location))
        raise DatabaseError(message) from None
