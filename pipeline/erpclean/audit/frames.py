"""Between the audit log's rows and DataFrames."""

from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from erpclean.audit.tables import STORED_NAMES
from erpclean_rules.tables.stored import TEXT

_FRAME_NAMES = {stored: name for name, stored in STORED_NAMES.items()}
_ROWS_AT_ONCE = 1_000
_FLAGS = ("applied", "settled")


def _arrow_type(sql_type: sa.types.TypeEngine[Any]) -> pa.DataType:
    if isinstance(sql_type, sa.Integer):
        return pa.int64()
    if isinstance(sql_type, sa.DateTime):
        return pa.timestamp("us")
    return pa.float64() if isinstance(sql_type, sa.Float) else TEXT


def read_frame(connection: sa.Connection | None, query: sa.Select[Any]) -> pd.DataFrame:
    """A query's rows, with the same dtypes whether or not there are any, or a log at all."""
    selected = list(query.selected_columns)
    names = [_FRAME_NAMES.get(column.name, column.name) for column in selected]
    schema = pa.schema(zip(names, (_arrow_type(column.type) for column in selected), strict=True))
    parts = connection.execute(query).partitions(_ROWS_AT_ONCE) if connection else ()
    # In parts, so that only some rows are Python objects at a time.
    batches = [pa.record_batch(list(zip(*rows, strict=True)), schema=schema) for rows in parts]
    data = pa.Table.from_batches(batches, schema)
    frame: pd.DataFrame = data.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    return frame.astype({name: bool for name in _FLAGS if name in frame})


def as_batches(frame: pd.DataFrame, table: sa.Table) -> list[pa.RecordBatch]:
    def values(column: sa.Column[Any]) -> pa.Array:
        array = pa.array(frame[_FRAME_NAMES.get(column.name, column.name)], from_pandas=True)
        return array.cast(_arrow_type(column.type))

    data = pa.table({column.name: values(column) for column in table.columns})
    return list(data.to_batches(max_chunksize=25_000))
