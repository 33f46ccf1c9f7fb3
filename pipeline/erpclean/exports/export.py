"""The cleaned tables as files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
lazy import pyarrow.parquet

from erpclean.audit.reading import Published, find_run, open_log, published_tables
from erpclean.config.model import Config
from erpclean.databases.names import PREFIX, QUALITY, fitting_names
from erpclean.databases.source import Database
from erpclean.databases.sources import open_database
from erpclean.exports.csv_files import write_csv
from erpclean.exports.files import file_names, refuse_inputs
from erpclean.exports.sheet_cells import SheetColumn, as_dates, as_numbers, cut_to_fit
from erpclean.exports.workbooks import Sheet, write_workbook
from erpclean.files.own_outputs import AUTHOR
from erpclean.output.files import create_private_directory, replacing
from erpclean.storage.slices import in_advance
from erpclean.storage.work_directory import workspace
from erpclean_rules.core.errors import ErpcleanError, suggestion
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables import stored
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.table import Rows, Table

words = Catalogue(__file__)


def export_tables(config: Config, folder: Path, format: str, only: Sequence[str]) -> list[Path]:
    with open_log(config.target_location) as connection:
        find_run(connection)
    with workspace(config) as store, open_database(config.target_location, store) as database:
        published = dict(sorted(published_tables(database.connection).items()))
        for name in only:
            if name not in published:
                raise ErpcleanError(words("no-table", table=name, hint=suggestion(name, published)))
        stems = zip(published, file_names([PREFIX + name for name in published]), strict=True)
        paths = {
            name: folder / f"{stem}.{format}" for name, stem in stems if name in (only or published)
        }
        refuse_inputs(paths.values(), config)
        create_private_directory(folder)
        for name, path in paths.items():
            headers = [*fitting_names(list(published[name].layout), None, taken=[QUALITY]), QUALITY]
            with replacing(path) as out:
                _WRITERS[format](out, _cleaned(database, published[name]), headers)
    return list(paths.values())


def _cleaned(database: Database, table: Published) -> Table:
    columns = {facts["published"]: table.column(name) for name, facts in table.layout.items()}
    columns[QUALITY] = Column(QUALITY)
    batches = database.scan(table.published_name, list(columns))
    return Table(table.name, columns, database.store.keep(batches, list(columns)))


def _cells(rows: Rows) -> list[Cells]:
    return [rows.cells(name) for name in rows.table.columns]


def _as_csv(out: IO[bytes], table: Table, headers: Sequence[str]) -> None:
    def plain(rows: Rows) -> list[pa.Array]:
        return [c.stored if c.stored.type == pa.int64() else c.raw for c in _cells(rows)]

    write_csv(out, headers, table.rows(), plain)


def _as_workbook(out: IO[bytes], table: Table, headers: Sequence[str]) -> None:
    def columns(span: slice) -> list[SheetColumn]:
        rows = table.take(np.arange(span.start, span.stop))
        return [_for_excel(cells, table.name) for cells in _cells(rows)]

    title = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "_", PREFIX + table.name)[:31]
    widths = [max(12, min(len(header) * 2, 30)) for header in headers]
    write_workbook(out, Sheet(title, headers, widths, table.length, columns))


def _for_excel(cells: Cells, table: str) -> SheetColumn:
    """Numbers and dates as such where Excel holds them exactly, and all else as stored."""
    if not cut_to_fit(cells.raw).equals(cells.raw):
        raise ErpcleanError(words("too-long", table=table, column=cells.column.name))
    if cells.column.kind.numeric:
        return as_numbers(cells.text, cells.raw)
    return as_dates(cells.text, cells.raw) if cells.column.kind is Kind.DATE else cells.raw


def _as_parquet(out: IO[bytes], table: Table, headers: Sequence[str]) -> None:
    def column_type(name: str) -> pa.DataType:
        """A column has one type in the whole file, so it must fit every slice."""
        for kind in _TYPES[table.columns[name].kind] if table.length else ():
            if all(_cast(rows.cells(name), kind) is not None for rows in table.rows()):
                return kind
        return stored.TEXT

    def batch(rows: Rows) -> pa.RecordBatch:
        return pa.record_batch(list(map(_cast, _cells(rows), types, strict=True)), schema=schema)

    types = list(in_advance(column_type, table.columns))
    schema = pa.schema(zip(headers, types, strict=True), {"author": AUTHOR})
    with pyarrow.parquet.ParquetWriter(out, schema) as writer:
        for part in in_advance(batch, table.rows()):
            writer.write_batch(part)


_DECIMALS = [pa.decimal128(38, places) for places in (0, 2, 4, 6, 10, 18)]
_TYPES: dict[Kind, list[pa.DataType]] = {
    Kind.TEXT: [],
    Kind.INTEGER: [pa.int64(), *_DECIMALS],
    Kind.NUMBER: [pa.float64(), *_DECIMALS],
    Kind.DATE: [pa.date32(), pa.timestamp("us")],
    Kind.BOOLEAN: [pa.bool_()],
    Kind.BINARY: [stored.BYTES],
}


def _cast(cells: Cells, to: pa.DataType) -> pa.Array | None:
    """None where that type would not hold every cell exactly."""
    if to in (cells.stored.type, stored.TEXT):
        return cells.raw if to == stored.TEXT else cells.stored
    if cells.blank.all():
        return pa.nulls(len(cells), to)
    try:
        values = cells.text.cast(to)
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        return None
    lossy = to == pa.float64() and not Cells(cells.column, values).text.equals(cells.text)
    return None if lossy or to == stored.BYTES else values


_WRITERS = {"csv": _as_csv, "xlsx": _as_workbook, "parquet": _as_parquet}
