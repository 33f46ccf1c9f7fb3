"""Parquet files, whose columns bring their own types."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from erpclean.files import limits
from erpclean.files.names import column_names, file_name
from erpclean.storage.slices import SliceStore
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import from_arrow
from erpclean_rules.tables.table import Table


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with limits.opening(file_name(path)), path.open("rb") as stream:
        try:
            file = pq.ParquetFile(stream)
            limits.check_columns(file_name(path), 1, len(file.schema_arrow))
            yield file
        except pa.ArrowException, OSError, ValueError:
            raise limits.refusal("broken-parquet", file_name(path)) from None


def parquet_columns(path: Path) -> list[str]:
    with _opened(path) as file:
        return column_names(file.schema_arrow.names)[0]


def read_parquet(name: str, path: Path, wanted: Iterable[str], store: SliceStore) -> Table:
    with _opened(path) as file:
        names, _ = column_names(file.schema_arrow.names, wanted)
        batches = (_stored(batch, names) for batch in file.iter_batches(store.rows_for(names)))
        columns = map(_column, names, file.schema_arrow.types, strict=True)
        return Table(name, {column.name: column for column in columns}, store.keep(batches, names))


def _stored(batch: pa.RecordBatch, names: list[str]) -> pa.RecordBatch:
    # Arrow does not check that a damaged file's text is UTF-8.
    batch.validate(full=True)
    return pa.record_batch([from_arrow(column) for column in batch.columns], names=names)


def _column(name: str, held: pa.DataType) -> Column:
    if pa.types.is_timestamp(held) or pa.types.is_date(held):
        return Column(name, Kind.DATE, typed=True)
    if pa.types.is_boolean(held):
        return Column(name, Kind.BOOLEAN, typed=True)
    return Column(name, Kind.NUMBER, typed=True) if pa.types.is_decimal(held) else Column(name)
