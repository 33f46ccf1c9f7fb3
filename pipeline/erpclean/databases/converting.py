"""A source whose driver needs help, column by column, to deliver exact values."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.types import NullType, TypeEngine

from erpclean.config.model import TableConfig
from erpclean.databases.reflection import Shape
from erpclean.databases.source import Database, select
from erpclean_rules.tables.stored import from_arrow, from_python


class ConvertingDatabase(Database):
    """Its hooks receive each column's native type, which is `NullType` for a query's columns."""

    def get_read_expression(
        self, column: sa.ColumnClause[Any], sql_type: TypeEngine[Any]
    ) -> sa.ColumnElement[Any]:
        """Return the expression to select in place of a table's `column`."""
        return column

    def convert_values(self, values: Sequence[Any], sql_type: TypeEngine[Any]) -> pa.Array:
        """Convert the driver's `values` for one column to stored values."""
        return from_python(values)

    def batches(
        self, shape: Shape, options: TableConfig, names: Sequence[str]
    ) -> Generator[pa.RecordBatch]:
        query = select(shape, options, names)
        with self.turn:
            types: list[TypeEngine[Any]] = [NullType()] * len(names)
            if shape.table is not None:
                native_types = self.catalog.get_native_types(shape.schema, shape.table)
                types = [native_types[name] for name in names]
                columns: list[sa.ColumnClause[Any]] = [sa.column(name) for name in names]
                query = query.with_only_columns(
                    *map(self.get_read_expression, columns, types, strict=True)
                )
            with closing(self.fetch_columns(query, names)) as partitions:
                for partition in partitions:
                    arrays = map(self.convert_values, partition, types, strict=True)
                    yield pa.record_batch(list(arrays), names=list(names))


def convert_float32(values: Sequence[float | None]) -> pa.Array:
    """Drivers widen a 32-bit 0.1 to 0.10000000149011612. Return it as 0.1."""
    return from_arrow(pa.array(values, pa.float32()))
