"""The database that holds the cleaned tables and the audit log, held by one run at a time.

This is what standard SQL can do. Each supported database has a subclass.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Any, ClassVar

import pyarrow as pa
import sqlalchemy as sa
lazy from alembic.migration import MigrationContext
lazy from alembic.operations import Operations

from erpclean.config.locations import Location
from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import TransientError, quoted, run_sql, sql_text, target_engine
from erpclean.databases.differences import FEWEST_ROWS, find_difference
from erpclean.databases.log_schema import AuditLogAccess
from erpclean.databases.reflection import Catalog
from erpclean.databases.source import Database
from erpclean.databases.sources import open_database
from erpclean.databases.types import Types
from erpclean.storage.slices import SliceStore
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.stored import to_python

words = Catalogue(__file__, "publish.messages.yaml")

Batches = Callable[[], Iterable[pa.RecordBatch]]

# A server may need a moment to see that a killed run is gone, and to undo its work.
LOCK_SECONDS = 10
_MOST_PARAMETERS = 900


class Target:
    catalog_class: ClassVar[type[Catalog]] = Catalog
    reserved_columns: ClassVar[Sequence[str]] = ()
    connect_args: ClassVar[dict[str, Any]] = {}

    def __init__(
        self, location: Location, store: SliceStore, at_end: ExitStack, audit_log: AuditLogAccess
    ) -> None:
        self.audit_log = audit_log
        self.location = location
        self.store = store
        self.at_end = at_end
        self.engine = target_engine(location, **self.connect_args)
        self.dialect = self.engine.dialect
        # Tables are staged side by side, and a connection serves one thread at a time.
        self.turn = threading.RLock()
        self._staged: dict[str, Batches] = {}
        self._comparing = at_end.enter_context(ExitStack())

    @cached_property
    def connection(self) -> sa.Connection:
        return self.at_end.enter_context(self.connect())

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            for statement in self.session_settings():
                run_sql(connection, statement)
            connection.commit()
            yield connection

    def session_settings(self) -> list[str]:
        return []

    @cached_property
    def types(self) -> Types:
        return Types(self.dialect)

    @cached_property
    def catalog(self) -> Catalog:
        return self.catalog_class(self.connection)

    @property
    def exists(self) -> bool:
        return True

    def quoted(self, *names: str) -> str:
        return ", ".join(quoted(name, self.dialect) for name in names)

    def execute(self, statement: str | sa.ClauseElement) -> sa.CursorResult[*tuple[Any, ...]]:
        sql = statement if isinstance(statement, str) else sql_text(statement, self.dialect)
        return run_sql(self.connection, sql)

    def hold(self) -> None:
        """Keep other runs out until this one ends or dies."""
        if not self.try_lock():
            raise TransientError(words("busy", where=self.location))
        self.release()

    def try_lock(self) -> bool:
        # Without one, the second of two runs still fails, on its run's number.
        return True

    def release(self) -> None:
        """End the reading transaction, which would hold up the ERP's writers or a reviewer."""
        if self.exists:
            self.connection.commit()

    def normalize_name(self, name: str) -> str:
        """Return the name under which the catalog reports a table or column created as `name`."""
        return name

    def table_fits(self, name: str) -> bool:
        return self.column_fits(name)

    def column_fits(self, name: str) -> bool:
        return len(name.encode()) <= self.dialect.max_identifier_length and "\0" not in name

    def relations(self) -> list[str]:
        if not self.exists:
            return []
        return [*self.catalog.inspector.get_table_names(), *self.catalog.inspector.get_view_names()]

    def column_types(self, table: str) -> dict[str, str]:
        """Empty for a view."""
        views = self.catalog.inspector.get_view_names()
        return {} if table in views else self.catalog.declared(None, table)

    def views_of(self, table: str) -> list[str]:
        """The definitions of the views that may use a table."""
        inspector = self.catalog.inspector
        texts = map(inspector.get_view_definition, inspector.get_view_names())
        return [text for text in texts if table.casefold() in (text or "").casefold()]

    def prepare(self, cleaned: CleanedTable) -> None:
        """Do what can be done before the transaction. Called from several threads."""
        if self.worth_comparing(cleaned):
            with self.turn:
                snapshot = self._snapshot
            with closing(snapshot.scan(cleaned.published, list(cleaned.holdings))) as present:
                cleaned.difference = find_difference(cleaned, present)
        self.stage(cleaned.sql, cleaned.rows_to_write)

    def worth_comparing(self, cleaned: CleanedTable) -> bool:
        return not cleaned.needs_ddl and cleaned.table.length >= FEWEST_ROWS

    @cached_property
    def _snapshot(self) -> Database:
        opening = open_database(self.location, self.store, "cannot-write")
        return self._comparing.enter_context(opening)

    def stage(self, table: sa.Table, batches: Batches) -> None:
        """Name the rows that `load` is to add. Batches have the table's columns, in order."""
        self._staged[table.name] = batches

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        self._comparing.close()
        self.release()
        self.before_transaction()
        with self.connection.execution_options(writing=True).begin():
            self.before_writing()
            self.audit_log.upgrade(self.connection)
            yield self.connection
            self.before_commit()

    def before_transaction(self) -> None:
        pass

    def before_writing(self) -> None:
        pass

    def before_commit(self) -> None:
        pass

    def publish(self, planned: Sequence[CleanedTable]) -> None:
        """Tables are refilled, never replaced, so that users' views, grants and indexes stay."""
        # All DDL comes first: where it commits, as on Oracle, it takes no rows with it.
        reshaped = [cleaned for cleaned in planned if cleaned.needs_ddl]
        for cleaned in reshaped:
            if cleaned.alteration is None:
                self.create(cleaned)
            else:
                self.alter(cleaned, cleaned.alteration)
        if reshaped:
            self.catalog.inspector.clear_cache()
        for cleaned in planned:
            if cleaned.needs_ddl:
                self.fill(cleaned)
                cleaned.reported = self.catalog.declared(None, cleaned.published)
            else:
                self.refill(cleaned)

    def create(self, cleaned: CleanedTable) -> None:
        self.execute(sa.schema.CreateTable(cleaned.sql))

    def alter(self, cleaned: CleanedTable, change: Alteration) -> None:
        """Leaves the table empty."""
        name, operations = cleaned.published, self._operations()
        self.execute(cleaned.sql.delete())
        if change.old_key:
            constraint = self.catalog.inspector.get_pk_constraint(name)["name"]
            operations.drop_constraint(str(constraint), name)
        for column in change.dropped:
            operations.drop_column(name, column)
        for column in change.added:
            operations.add_column(name, sa.Column(column, cleaned.holdings[column].sql_type))
        # Oracle rejects NOT NULL on a column that already has it.
        rekeyed = set() if change.old_key is None else set(change.old_key) ^ set(cleaned.key)
        for column in (c for c in cleaned.holdings if c in (*change.retyped, *rekeyed)):
            sql_type = cleaned.holdings[column].sql_type
            operations.alter_column(
                name,
                column,
                type_=sql_type if column in change.retyped else None,
                existing_type=sql_type,
                nullable=column not in cleaned.key if column in rekeyed else None,
                existing_nullable=column not in cleaned.key,
                **({"postgresql_using": "NULL"} if column in change.retyped else {}),
            )
        if change.old_key is not None and cleaned.key:
            self.add_key(cleaned)

    def _operations(self) -> Operations:
        return Operations(MigrationContext.configure(self.connection))

    def add_key(self, cleaned: CleanedTable) -> None:
        table, key = self.quoted(cleaned.published), self.quoted(*cleaned.key)
        self.execute(f"ALTER TABLE {table} ADD PRIMARY KEY ({key})")

    def fill(self, cleaned: CleanedTable) -> None:
        """A table that was just created or altered."""
        self.load(cleaned.sql)

    def refill(self, cleaned: CleanedTable) -> None:
        if cleaned.difference is None:
            self.execute(cleaned.sql.delete())
        elif not all(self._delete(cleaned.sql, keys) for keys in cleaned.difference.stale):
            # Someone has changed the table since it was compared.
            self.execute(cleaned.sql.delete())
            self.insert(cleaned.sql, cleaned.all_rows())
            return
        self.load(cleaned.sql)

    def _delete(self, table: sa.Table, keys: pa.RecordBatch) -> bool:
        """Whether each key took just one row with it."""
        columns = [table.c[name] for name in keys.schema.names]
        rows = list(zip(*map(to_python, keys.columns), strict=True))
        size, deleted = _MOST_PARAMETERS // len(columns), 0
        for some in (rows[start : start + size] for start in range(0, len(rows), size)):
            # Bound as the column's type, not as one that SQLAlchemy guesses from the value.
            chosen: sa.ColumnElement[bool]
            if len(columns) == 1:
                values = sa.bindparam(
                    None, [row[0] for row in some], columns[0].type, expanding=True
                )
                chosen = columns[0].in_(values)
            else:
                chosen = sa.or_(*(sa.and_(*map(_is, columns, row, strict=True)) for row in some))
            deleted += self.connection.execute(table.delete().where(chosen)).rowcount
        return deleted == len(rows)

    @contextmanager
    def revising(self, log: sa.Table) -> Iterator[None]:
        """Around the changes to a table of the log, and the loading of its staged rows."""
        yield

    def load(self, table: sa.Table) -> None:
        self.insert(table, self._staged.pop(table.name)())

    def insert(self, table: sa.Table, batches: Iterable[pa.RecordBatch]) -> None:
        for batch in (batch for batch in batches if batch.num_rows):
            rows = zip(*map(to_python, batch.columns), strict=True)
            names = table.columns.keys()
            self.connection.execute(
                table.insert(), [dict(zip(names, r, strict=True)) for r in rows]
            )


def _is(column: sa.Column[Any], value: object) -> sa.ColumnElement[bool]:
    return column == sa.literal(value, column.type)
