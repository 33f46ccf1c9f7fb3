"""PostgreSQL as a target: DDL and COPY in the one transaction."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import sqlalchemy as sa

from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import DatabaseError, driver_of, is_transient, reason, run_sql
from erpclean.databases.postgresql.source import PostgresqlCatalog
from erpclean.databases.target import LOCK_SECONDS, Target
from erpclean.databases.timeouts import is_lock_timeout
from erpclean.databases.types import Holding, SourceColumn, Types
from erpclean.storage.slices import in_advance
from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import BYTES, MIXED, TEXT, as_text, text_scalar

words = Catalogue(__file__, "publish.messages.yaml")

# Each setting's value, and the first major version that has the setting.
_TRANSACTION_SETTINGS = {
    # A changed timestamp is given in UTC.
    "TimeZone": ("UTC", 0),
    "DateStyle": ("ISO", 0),
    "IntervalStyle": ("postgres", 0),
    # The transaction that holds the run lock is idle for the whole run.
    "idle_in_transaction_session_timeout": ("0", 10),
    "transaction_timeout": ("0", 17),
    # The server releases the lock of an unreachable client within two minutes.
    "tcp_keepalives_idle": ("60", 0),
    "tcp_keepalives_interval": ("10", 0),
    "tcp_keepalives_count": ("6", 0),
}
_ACQUIRE_RUN_LOCK = "SELECT pg_advisory_xact_lock(hashtext('erpclean ' || current_schema()))"

# The views that use some columns of a table (or, given none, any), and the views on those. Each
# has its definition, and the statements that give it back what belonged to it, the deepest last.
_VIEWS = """
    WITH RECURSIVE used (id, depth) AS (
        SELECT ev_class, 1 FROM pg_depend JOIN pg_rewrite ON pg_rewrite.oid = objid
            LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
        WHERE classid = 'pg_rewrite'::regclass AND refobjid = %(table)s::regclass
            AND (%(columns)s::text[] IS NULL OR attname = ANY(%(columns)s::text[]))
        UNION
        SELECT ev_class, depth + 1 FROM used JOIN pg_depend ON refobjid = id
            JOIN pg_rewrite ON pg_rewrite.oid = objid
        WHERE classid = 'pg_rewrite'::regclass AND ev_class <> id AND depth < 100
    ), view AS (
        SELECT oid AS id, oid::regclass::text AS name, relowner, relacl, reloptions,
            CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW' ELSE 'VIEW' END AS kind,
            (SELECT max(depth) FROM used WHERE id = oid) AS depth
        FROM pg_class WHERE oid IN (SELECT id FROM used) AND relkind IN ('v', 'm')
    )
    SELECT kind, name, pg_get_viewdef(id) AS definition,
        coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '') AS options,
        ARRAY(
            SELECT format('ALTER %%s %%s OWNER TO %%s', kind, name, relowner::regrole)
            UNION ALL
            SELECT format(
                'GRANT %%s %%s ON %%s TO %%s %%s', privilege_type, part, name,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
            FROM (
                SELECT '' AS part, coalesce(relacl, acldefault('r', relowner)) AS acl
                UNION ALL SELECT format('(%%I)', attname), attacl FROM pg_attribute
                WHERE attrelid = id
            ) AS parts, aclexplode(acl)
            UNION ALL
            SELECT format('COMMENT ON %%s %%s IS %%L', kind, name, obj_description(id, 'pg_class'))
            UNION ALL
            SELECT format('COMMENT ON COLUMN %%s.%%I IS %%L', name, attname, description)
            FROM pg_description JOIN pg_attribute ON (attrelid, attnum) = (objoid, objsubid)
            WHERE objoid = id AND classoid = 'pg_class'::regclass
            UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = id
            UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = id
        ) AS belongings
    FROM view ORDER BY depth, name
"""
# Default privileges give a new view grants that the old one may not have had.
_REVOKES = """
    SELECT DISTINCT format('REVOKE ALL ON %%s FROM %%s', oid::regclass,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
    FROM pg_class, aclexplode(relacl) WHERE oid = %s::regclass
"""


class PostgresqlTypes(Types):
    # An index entry holds 2,704 bytes.
    key_length = 650
    longest_varchar = 10_485_760
    most_digits = sys.maxsize

    def as_in_source(self, column: SourceColumn) -> str | None:
        changed = as_text(column.changed_values())
        return None if _has_nul(changed) else super().as_in_source(column)

    def text(self, column: SourceColumn) -> Holding:
        # No text in PostgreSQL can hold a NUL.
        if any(_has_nul(as_text(values)) for values in column.values()):
            return self.binary(column)
        length = self.text_length(column)
        bounded = length is not None and length != column.key_length
        return Holding(sa.String(length) if bounded else sa.Text(), TEXT)

    def binary(self, column: SourceColumn) -> Holding:
        return Holding(sa.LargeBinary(), BYTES)


def _has_nul(text: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring(text, "\0")).as_py())


class PostgresqlTarget(Target):
    catalog_class = PostgresqlCatalog
    reserved_columns = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")

    @cached_property
    def types(self) -> Types:
        return PostgresqlTypes(self.dialect)

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """Change no session state, which a pooler would pass on to its next client."""
        with super().connect() as connection:
            server_version = self.dialect.server_version_info or ()
            settings = [
                f"SET LOCAL {name} = '{value}'"
                for name, (value, first_version) in _TRANSACTION_SETTINGS.items()
                if server_version >= (first_version,)
            ]
            sa.event.listen(connection, "begin", lambda _: run_sql(connection, "; ".join(settings)))
            # The connection is idle between transactions while the tables are checked.
            if server_version >= (14,) and not _is_pooled(connection):
                run_sql(connection, "SET idle_session_timeout = 0")
            connection.commit()
            yield connection

    @cached_property
    def _lock_connection(self) -> sa.Connection:
        """A second connection, whose one transaction holds the run lock until the run ends.

        A session-level lock would stay on a pooler's server connection after the run.
        """
        connection = self.at_end.enter_context(self.connect())
        self.at_end.callback(_release_run_lock, connection)
        # At this level an idle transaction keeps no snapshot, so it does not delay VACUUM.
        return connection.execution_options(isolation_level="READ COMMITTED")

    def try_lock(self) -> bool:
        milliseconds = math.ceil(min(LOCK_SECONDS, self.location.timeout_seconds) * 1000)
        run_sql(self._lock_connection, f"SET LOCAL lock_timeout = {milliseconds}")
        try:
            run_sql(self._lock_connection, _ACQUIRE_RUN_LOCK)
        except sa.exc.OperationalError as error:
            if not is_lock_timeout(error):
                raise
            return False
        return True

    def views_of(self, table: str) -> list[str]:
        return [view.definition for view in self._views(table, None)]

    def _views(self, table: str, columns: list[str] | None) -> Sequence[sa.Row[Any]]:
        asked = {"table": self.quoted(table), "columns": columns}
        return self.connection.exec_driver_sql(_VIEWS, asked).all()

    def create(self, cleaned: CleanedTable) -> None:
        """The key's index is built faster once the rows are there."""
        self.execute(sa.schema.CreateTable(cleaned.definition(cleaned.published, ())))

    def fill(self, cleaned: CleanedTable) -> None:
        super().fill(cleaned)
        if cleaned.alteration is None and cleaned.key:
            self.add_key(cleaned)

    def alter(self, cleaned: CleanedTable, change: Alteration) -> None:
        """A view stops its columns from being retyped, so it is set aside and made again."""
        touched = [*change.retyped, *change.dropped]
        views = self._views(cleaned.published, touched)
        try:
            for view in reversed(views):
                self.execute(f"DROP {view.kind} {view.name}")
            super().alter(cleaned, change)
        except sa.exc.DBAPIError as error:
            raise self._blocked(cleaned, views, error) from None
        self._set_aside += [(cleaned, view) for view in views]

    @cached_property
    def _set_aside(self) -> list[tuple[CleanedTable, sa.Row[Any]]]:
        return []

    def before_commit(self) -> None:
        """After the rows, for a materialized view's sake."""
        waiting = self._set_aside
        while waiting:
            # A view on two tables was set aside with the first, before views that it may need.
            cleaned = waiting[-1][0]
            views = [view for table, view in waiting if table is cleaned]
            del waiting[-len(views) :]
            try:
                for view in views:
                    self._restore(view)
            except sa.exc.DBAPIError as error:
                raise self._blocked(cleaned, views, error) from None
        # Raises if the run lock was lost with its connection.
        run_sql(self._lock_connection, "SELECT 1")

    def _restore(self, view: sa.Row[Any]) -> None:
        self.execute(f"CREATE {view.kind} {view.name}{view.options} AS {view.definition}")
        revokes = self.connection.exec_driver_sql(_REVOKES, (view.name,)).scalars().all()
        for statement in (*revokes, *view.belongings):
            self.execute(statement)

    def _blocked(
        self, cleaned: CleanedTable, views: Sequence[sa.Row[Any]], error: sa.exc.DBAPIError
    ) -> Exception:
        if not views or is_transient(error):
            return error
        names, why = listed(view.name for view in views), reason(error, self.location)
        return DatabaseError(words("view-blocks", table=cleaned.published, views=names, reason=why))

    def insert(self, table: sa.Table, batches: Iterable[pa.RecordBatch]) -> None:
        columns = self.quoted(*table.columns.keys())
        sql = f"COPY {self.quoted(table.name)} ({columns}) FROM STDIN (FORMAT csv)"
        for text in in_advance(_as_csv, (batch for batch in batches if batch.num_rows)):
            # A statement for each slice, or libpq would buffer all that the server lags behind.
            with driver_of(self.connection) as driver, driver.cursor().copy(sql) as copy:
                copy.write(memoryview(text))


def _is_pooled(connection: sa.Connection) -> bool:
    """A pooler reports a process id of its own when a client connects."""
    process_id = run_sql(connection, "SELECT pg_backend_pid()").scalar_one()
    with driver_of(connection) as driver:
        return bool(process_id != driver.info.backend_pid)


def _release_run_lock(connection: sa.Connection) -> None:
    """A failed ROLLBACK closes the connection, which also releases the lock."""
    with suppress(sa.exc.DBAPIError):
        connection.rollback()


def _as_csv(batch: pa.RecordBatch) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    rows = pa.record_batch(list(map(_writable, batch.columns)), batch.schema.names)
    pyarrow.csv.write_csv(rows, sink, pyarrow.csv.WriteOptions(include_header=False))
    text = sink.getvalue()
    # Only the audit log's text can hold one: a cleaned column that does is binary.
    if b"\0" in (octets := text.to_pybytes()):
        return pa.py_buffer(octets.replace(b"\0", "␀".encode()))
    return text


def _writable(values: pa.Array) -> pa.Array:
    if values.type == BYTES:
        return joined_text([text_scalar("\\x"), as_text(values)], "")
    return as_text(values) if values.type == MIXED else values
