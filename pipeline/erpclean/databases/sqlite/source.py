"""SQLite, read from a private copy.

The copy is the snapshot. It holds the ERP's writers up only while pages are copied, lets slices be
read side by side, and keeps ADBC's own build of SQLite away from the locks on the user's file.
"""

import sqlite3
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import adbc_driver_manager
import adbc_driver_sqlite
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from erpclean.config.locations import Location
from erpclean.config.model import TableConfig
from erpclean.databases.connections import Spares, explained, quote_trailing_newlines, quoted
from erpclean.databases.reflection import Shape
from erpclean.databases.source import Database, select
from erpclean.databases.sqlite.catalog import Range, SqliteCatalog, affinity
from erpclean.databases.sqlite.snapshot import WRITE_ERROR_NAMES, file_uri, take_copy
from erpclean.storage.slices import SliceStore, in_advance
from erpclean.storage.source import Copy, Span
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.stored import BYTES, TEXT, byte_view, from_arrow

words = Catalogue(__file__, "sources.messages.yaml")

_NUMBER_AS_TEXT = r"^-?(\d+$|\d+\.|inf)"
_STORAGE = {pa.float64(): "real", TEXT: "text", BYTES: "blob"}


class SqliteDatabase(Database):
    catalog_class = SqliteCatalog
    catalog: SqliteCatalog
    path: Path
    readers: Spares[adbc_driver_manager.AdbcConnection]

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A query or view that sorts many rows writes to SQLite's own temporary directory."""
        try:
            yield
        except sa.exc.OperationalError as error:
            if getattr(error.orig, "sqlite_errorname", None) in WRITE_ERROR_NAMES:
                text = words("sqlite-temporary-directory-unwritable", reason=str(error.orig))
                raise ErpcleanError(text) from None
            raise

    def copy_of(self, shape: Shape, options: TableConfig, rows: int) -> Copy | None:
        with self.turn:
            if shape.table is None or options.filter or self.catalog.computes(shape.table):
                return None
            ranges = self.catalog.ranges(shape.table, self.store.rows_for(list(shape.columns)))
            encoding = self.catalog.encoding
        spans = []
        for part in ranges:
            count, row_ids = min(part.most_rows, rows), None
            if part.last - part.first + 1 != count:
                query = f"SELECT _rowid_ FROM {self._quoted(shape.table)} WHERE {part.condition}"
                row_ids = self._arrow(f"{query} ORDER BY _rowid_", count).column(0).to_numpy()
            spans.append(Span(part.first, count, row_ids))
            rows -= count
        return Copy(self.path, encoding, spans) if spans else None

    def batches(
        self, shape: Shape, options: TableConfig, names: Sequence[str]
    ) -> Generator[pa.RecordBatch]:
        with self.turn:
            ranges = self.catalog.ranges(shape.table, self.store.rows_for(names))
        if ranges:
            yield from in_advance(partial(self._slice, shape, options, names), ranges)
        else:
            yield from super().batches(shape, options, names)

    def _slice(
        self, shape: Shape, options: TableConfig, names: Sequence[str], part: Range
    ) -> pa.RecordBatch:
        """Read with ADBC, which blends a column's types; read again, by cursor, what it blended."""
        chosen = part.condition + (f" AND ({options.filter}\n)" if options.filter else "")
        rows = f"FROM {self._quoted(str(shape.table))} WHERE {chosen}"
        try:
            listing = ", ".join(map(self._quoted, names))
            fast = self._arrow(f"SELECT {listing} {rows} ORDER BY _rowid_", part.most_rows)
            columns = dict(zip(names, map(from_arrow, fast.columns), strict=True))
            blended = self._blended(shape, rows, columns)
        except adbc_driver_manager.Error, pa.ArrowException, OSError:
            columns, blended = {}, list(names)
        if blended:
            query = select(shape, TableConfig(filter=chosen), blended)
            query = query.order_by(sa.literal_column("_rowid_"))
            # No rows give no batch.
            columns |= dict.fromkeys(blended, pa.array([], TEXT))
            for exact in self.fetch(query, blended):
                columns |= dict(zip(blended, exact.columns, strict=True))
        return pa.record_batch([columns[name] for name in names], names=list(names))

    def _blended(self, shape: Shape, rows: str, columns: dict[str, pa.Array]) -> list[str]:
        doubtful = [n for n, v in columns.items() if not _surely_exact(v, shape.declared[n])]
        if not doubtful:
            return []
        probes = ", ".join(
            f"max(typeof({self._quoted(name)}) NOT IN ('null', '{_STORAGE[columns[name].type]}'))"
            for name in doubtful
        )
        answers = self._arrow(f"SELECT {probes} {rows}", 1)
        return [name for name, odd in zip(doubtful, answers.columns, strict=True) if odd[0].as_py()]

    def _quoted(self, name: str) -> str:
        return quoted(name, self.connection.dialect)

    def _arrow(self, sql: str, most_rows: int) -> pa.Table:
        with (
            self.readers.borrowed() as connection,
            adbc_driver_manager.AdbcStatement(connection) as statement,
        ):
            # Types are inferred from the first batch, so the slice must be one batch.
            statement.set_options(**{"adbc.sqlite.query.batch_rows": str(most_rows)})
            statement.set_sql_query(sql)
            stream, _ = statement.execute_query()
            table = pa.RecordBatchReader.from_stream(stream).read_all()
        table.validate(full=True)
        return table


@contextmanager
def adbc_connection(uri: str) -> Iterator[adbc_driver_manager.AdbcConnection]:
    with (
        adbc_driver_sqlite.connect(uri) as database,
        adbc_driver_manager.AdbcConnection(database) as connection,
    ):
        yield connection


def _surely_exact(values: pa.Array, declared: str) -> bool:
    stores = affinity(declared)
    if values.type == pa.float64():
        # Such a column turns a whole float back into the integer that it was.
        return stores == "real" or (stores != "blob" and pc.max(pc.abs(values)).as_py() < 2**53)
    if values.type != TEXT or stores == "text":
        return values.type in (TEXT, pa.int64())
    # Dates, mostly. A number among them would have been written out as one.
    if _all_dated(values):
        return True
    return not pc.any(pc.match_substring_regex(values.unique(), _NUMBER_AS_TEXT)).as_py()


def _all_dated(text: pa.Array) -> bool:
    """A number's fifth character is a dash only in an exponent."""
    octets, edges = byte_view(text.drop_null() if text.null_count else text)
    starts = edges[:-1]
    if (np.diff(edges) < 5).any():
        return False
    return bool(((octets[starts + 4] == ord("-")) & (octets[starts + 3] != ord("e"))).all())


def _text_or_bytes(data: bytes) -> str | bytes:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


@contextmanager
def open_sqlite(location: Location, store: SliceStore, wording: str) -> Iterator[Database]:
    assert location.path is not None
    with explained(location, wording):
        path = take_copy(location.path, store, location.timeout_seconds)
    private = f"{file_uri(path)}?immutable=1"

    def connect() -> sqlite3.Connection:
        copy = sqlite3.connect(private, uri=True, check_same_thread=False)
        copy.text_factory = _text_or_bytes
        return copy

    with explained(location, wording):
        engine = sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool)
        quote_trailing_newlines(engine.dialect)
        readers = Spares(partial(adbc_connection, private))
        with engine.connect() as connection, closing(readers):
            database = SqliteDatabase(location, connection, store)
            database.path, database.readers = path, readers
            yield database
