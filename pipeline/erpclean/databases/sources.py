"""Opens a database as a source, with the backend of its dialect."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.engine import ExceptionContext

from erpclean.config.locations import Location
from erpclean.databases.connections import dialect_name, raise_disconnect_cause
from erpclean.databases.source import Database, open_server
from erpclean.databases.sqlite.source import open_sqlite
from erpclean.databases.timeouts import is_timeout
from erpclean.storage.slices import SliceStore
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.databases.mssql.source import MssqlDatabase
lazy from erpclean.databases.mysql.source import MysqlDatabase
lazy from erpclean.databases.oracle.source import OracleDatabase
lazy from erpclean.databases.postgresql.source import PostgresqlDatabase

words = Catalogue(__file__)


@contextmanager
def open_database(
    location: Location, store: SliceStore, wording: str = "cannot-read"
) -> Iterator[Database]:
    """One read-only snapshot."""
    if location.path:
        with open_sqlite(location, store, wording) as database:
            yield database
        return
    with open_server(_kind(dialect_name(location)), location, store, wording) as database:
        engine = database.connection.engine
        sa.event.listen(engine, "handle_error", _disconnect_on_timeout)
        with raise_disconnect_cause(engine):
            yield database


def _disconnect_on_timeout(context: ExceptionContext) -> None:
    """Otherwise each table that is queued for the connection could wait for its own timeout."""
    if is_timeout(context.original_exception):
        context.is_disconnect = True


def _kind(dialect: str) -> type[Database]:
    """Return the source class of `dialect`. Each is imported lazily, with its SQLAlchemy part."""
    if dialect == "postgresql":
        return PostgresqlDatabase
    if dialect == "mysql":
        return MysqlDatabase
    if dialect == "mssql":
        return MssqlDatabase
    if dialect == "oracle":
        return OracleDatabase
    return Database
