"""Any database that SQLAlchemy reaches, read through one connection."""

import threading
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.types import NullType, TypeEngine

from erpclean.config.locations import Location
from erpclean.config.model import TableConfig
from erpclean.databases.connections import engine_for, explained, is_transient, reason, run_sql
from erpclean.databases.reflection import Catalog, Shape
from erpclean.storage.secret_columns import find_secret_columns, mask_columns
from erpclean.storage.slices import SliceStore
from erpclean.storage.source import Copy, Extract, Origin, Source, UnreadableTable
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.stored import from_python
from erpclean_rules.tables.table import Slice, Table

words = Catalogue(__file__)


# Statements after which a connection reads one moment's data, and holds up no writer.
SNAPSHOTS = {
    "postgresql": [
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        # Each slice is stored, or waits for one that is, while the transaction stands idle.
        "SET idle_in_transaction_session_timeout = 0",
        "SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'",
        "SET extra_float_digits = 3; SET bytea_output = 'hex'",
    ],
    "mysql": [
        "SET net_write_timeout = 3600, wait_timeout = 28800",
        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        "START TRANSACTION WITH CONSISTENT SNAPSHOT",
    ],
}


class Database(Source):
    catalog_class = Catalog

    def __init__(self, location: Location, connection: sa.Connection, store: SliceStore) -> None:
        self.location = location
        self.connection = connection
        self.catalog = self.catalog_class(connection)
        self.store = store
        # The snapshot lives in one connection, which serves one thread at a time.
        self.turn = threading.RLock()

    def begin_snapshot(self) -> None:
        for statement in SNAPSHOTS.get(self.connection.dialect.name, ()):
            run_sql(self.connection, statement)

    def names(self) -> list[str]:
        return self.catalog.names

    def columns(self, name: str) -> list[str]:
        return list(self.catalog.columns(*self.catalog.find(name, TableConfig()))[0])

    def masters(self, name: str, options: TableConfig) -> Mapping[str, Collection[str]]:
        masters: dict[str, set[str]] = {}
        with self._reading(name):
            for reference in self.catalog.shape(name, options).references:
                masters.setdefault(reference.table, set()).update(reference.to)
        return masters

    def get_shape(self, name: str, options: TableConfig) -> Shape:
        """Return the columns and constraints of a table, or the columns of its `query`."""
        with self._reading(name), self.turn:
            shape = self.catalog.shape(name, options)
            return self._query_shape(name, options) if shape.table is None else shape

    def read(self, name: str, options: TableConfig, only: Collection[str] | None) -> Extract:
        shape = self.get_shape(name, options)
        with self._reading(name):
            names = list(shape.columns)
            # Where a wanted column is missing, all are read, so that near names can be offered.
            if only and set(only) <= set(names):
                names = [column for column in names if column in only]
            secrets = find_secret_columns(name, shape.columns.values(), options, shape.references)
            slices = self._read_slices(shape, options, [n for n in names if n not in secrets])
        columns = {column: shape.columns[column] for column in names}
        partial = bool(options.filter or options.query)
        table, copy = Table(name, columns, slices, partial=partial), None
        if len(names) == len(shape.columns):
            table = Table(name, columns, slices, shape.key, shape.unique, shape.references, partial)
            copy = None if secrets else self.copy_of(shape, options, table.length)
        dialect = self.connection.dialect.name
        origin = Origin(
            dialect, shape.schema, shape.table, shape.types, shape.declared, shape.key, copy
        )
        return Extract(mask_columns(table, [n for n in names if n in secrets]), origin, shape.notes)

    def _read_slices(self, shape: Shape, options: TableConfig, names: Sequence[str]) -> list[Slice]:
        """Read the columns `names`. With none, only the rows are counted."""
        if not names:
            rows = select(shape, options, None).subquery()
            with self.turn:
                row_count = self.connection.scalar(sa.select(sa.func.count()).select_from(rows))
            return [Slice(0, row_count or 0, pa.record_batch({}))]
        # Closed even if storing fails, since it holds the connection's turn.
        with closing(self.batches(shape, options, names)) as batches:
            return self.store.keep(batches, names)

    def copy_of(self, shape: Shape, options: TableConfig, rows: int) -> Copy | None:
        return None

    def scan(self, table: str, names: Sequence[str]) -> Generator[pa.RecordBatch]:
        """These columns of a table in the default schema, as stored values."""
        with self.turn:
            shape = Shape(None, table, declared=self.catalog.declared(None, table))
        return self.batches(shape, TableConfig(), names)

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        try:
            with self.guarded():
                yield
        except sa.exc.DBAPIError as error:
            if is_transient(error):
                raise
            text = words("unreadable-table", table=name, reason=reason(error, self.location))
            raise UnreadableTable(text) from None

    def guarded(self) -> AbstractContextManager[object]:
        """Around the reading of one table, so that its failure leaves the snapshot usable."""
        return nullcontext()

    def _query_shape(self, name: str, options: TableConfig) -> Shape:
        fields = self.describe(select(Shape(None, None), options, None))
        types = {field.name: field.sql_type for field in fields}
        if len(types) < len(fields):
            raise UnreadableTable(words("query-repeats", table=name))
        columns = {
            column: self.catalog.create_column(column, sql_type, nullable=True)
            for column, sql_type in types.items()
        }
        return Shape(None, None, columns, types)

    def describe(self, query: sa.Select[Any]) -> list[Field]:
        with self.connection.execute(query.where(sa.false())) as result:
            return [Field(name, NullType()) for name in result.keys()]  # noqa: SIM118

    def batches(
        self, shape: Shape, options: TableConfig, names: Sequence[str]
    ) -> Generator[pa.RecordBatch]:
        return self.fetch(select(shape, options, names), names)

    def fetch(self, query: sa.Select[Any], names: Sequence[str]) -> Generator[pa.RecordBatch]:
        with closing(self.fetch_columns(query, names)) as partitions:
            for partition in partitions:
                yield pa.record_batch(list(map(from_python, partition)), names=list(names))

    def fetch_columns(
        self, query: sa.Select[Any], names: Sequence[str]
    ) -> Generator[list[tuple[Any, ...]]]:
        """Yield the driver's values for each slice of rows, as one tuple for each column."""
        options = {"stream_results": True}
        with self.turn, self.connection.execute(query, execution_options=options) as result:
            for rows in result.partitions(self.store.rows_for(names)):
                yield list(zip(*rows, strict=True))


@dataclass(frozen=True)
class Field:
    """A column of a query's result, as the server describes it."""

    name: str
    sql_type: TypeEngine[Any]
    # The server's own name or number for the type.
    code: str | int = ""


def select(shape: Shape, options: TableConfig, names: Sequence[str] | None) -> sa.Select[Any]:
    """Untyped columns, so that SQLAlchemy converts no value."""
    columns: list[sa.ColumnClause[Any]]
    columns = [sa.literal_column("*")] if names is None else [sa.column(name) for name in names]
    source: sa.FromClause
    if shape.table is None:
        source = _verbatim((options.query or "").strip().rstrip(";")).columns().subquery("source")
    else:
        source = sa.table(shape.table, schema=shape.schema)
    query = sa.select(*columns).select_from(source)
    return query.where(_verbatim(f"({options.filter}\n)")) if options.filter else query


def _verbatim(sql: str) -> sa.TextClause:
    # A colon would start a parameter; the line break ends a trailing comment.
    return sa.text(sql.replace(":", r"\:") + "\n")


@contextmanager
def open_server(
    kind: type[Database], location: Location, store: SliceStore, wording: str
) -> Iterator[Database]:
    with explained(location, wording), engine_for(location).connect() as connection:
        database = kind(location, connection, store)
        database.begin_snapshot()
        yield database
