"""Connection setup for the SQL Server and Oracle drivers: timeouts and actionable errors."""

import sqlalchemy as sa

from erpclean.config.locations import Location
from erpclean_rules.core.messages import Catalogue, Text
lazy from erpclean.databases.mssql.driver import configure_pyodbc
lazy from erpclean.databases.oracle.driver import configure_oracledb

MESSAGES = Catalogue(__file__, "drivers.messages.yaml")

_EXTRAS_BY_MODULE = {"pyodbc": "mssql", "oracledb": "oracle"}


def configure_engine(engine: sa.Engine, location: Location) -> None:
    """Install the connect hook of `engine`'s driver, if this package has one."""
    match engine.dialect.driver:
        case "pyodbc" if engine.dialect.name == "mssql":
            configure_pyodbc(engine, location)
        case "oracledb":
            configure_oracledb(engine, location)


def describe_import_error(error: ImportError, location: Location) -> Text | None:
    """Return installation instructions if `error` is about pyodbc or oracledb."""
    extra = _EXTRAS_BY_MODULE.get(error.name or "")
    if extra is None:
        return None
    if error.name == "pyodbc" and not isinstance(error, ModuleNotFoundError):
        return MESSAGES("odbc-manager-missing", where=location, reason=error)
    return MESSAGES("extra-missing", where=location, module=error.name, extra=extra)
