"""Opens the kind of target that a configuration names."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import sqlalchemy as sa

from erpclean.config.model import Config
from erpclean.databases.connections import (
    ResponseTimeoutError,
    dialect_name,
    explained,
    raise_disconnect_cause,
)
from erpclean.databases.log_schema import AuditLogAccess
from erpclean.databases.sqlite.target import SqliteTarget
from erpclean.databases.target import Target
from erpclean.databases.timeouts import is_response_timeout
from erpclean.storage.slices import SliceStore
lazy from erpclean.databases.mssql.target import MssqlTarget
lazy from erpclean.databases.mysql.target import MysqlTarget
lazy from erpclean.databases.oracle.target import OracleTarget
lazy from erpclean.databases.postgresql.target import PostgresqlTarget


@contextmanager
def connect_target(
    config: Config, store: SliceStore, writing: bool, audit_log: AuditLogAccess
) -> Iterator[Target]:
    """Yield the target that `config` names. With `writing`, hold its run lock."""
    location = config.target_location
    with explained(location, "cannot-write"), ExitStack() as at_end:
        target = _kind(dialect_name(location))(location, store, at_end, audit_log)
        with _disconnect_on_response_timeout(target.engine), raise_disconnect_cause(target.engine):
            if writing and not config.has_problems:
                target.hold()
            yield target


@contextmanager
def _disconnect_on_response_timeout(engine: sa.Engine) -> Iterator[None]:
    """Close the connections of `engine` without a ROLLBACK, which would time out in turn.

    This also applies when the source times out, since it may share the target's server.
    """
    connections: list[sa.Connection] = []
    sa.event.listen(engine, "engine_connect", lambda connection: connections.append(connection))
    try:
        yield
    except Exception as error:
        if isinstance(error, ResponseTimeoutError) or is_response_timeout(error):
            for connection in connections:
                if not connection.closed:
                    connection.invalidate()
        raise


def _kind(dialect: str) -> type[Target]:
    """Return the target class of `dialect`. Each is imported lazily, with its SQLAlchemy part."""
    if dialect == "postgresql":
        return PostgresqlTarget
    if dialect == "mysql":
        return MysqlTarget
    if dialect == "mssql":
        return MssqlTarget
    if dialect == "oracle":
        return OracleTarget
    return SqliteTarget if dialect == "sqlite" else Target
