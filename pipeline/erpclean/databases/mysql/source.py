"""MySQL and MariaDB, read as the server's own text, and split into columns a slice at a time."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.connections import driver_of, quoted, sql_text
from erpclean.databases.mysql.catalog import MysqlCatalog
from erpclean.databases.source import Database, Field
from erpclean.storage.slices import READ_BYTES, in_advance
from erpclean_rules.tables.stored import BYTES, TEXT, from_arrow

# The protocol's numbers for types.
_FLOAT, _TIMESTAMP, _BIT = 4, 7, 16
_TYPES: dict[int, TypeEngine[Any]] = {
    **dict.fromkeys((1, 2, 3, 8, 9, 13, _BIT), sa.BigInteger()),
    **dict.fromkeys((_FLOAT, 5), sa.Double()),
    **dict.fromkeys((0, 246), sa.Numeric()),
    **dict.fromkeys((10, 14), sa.Date()),
    **dict.fromkeys((_TIMESTAMP, 12), sa.DateTime()),
}
_STRINGS = {15, *range(249, 256)}
_BINARY_CHARSET = 63
_EXACTLY = {
    # As it comes, a FLOAT is cut to six digits.
    _FLOAT: "{0} + 0e0",
    _BIT: "{0} + 0",
    # In UTC, since a local hour repeats each autumn. The session keeps its zone for users' views.
    _TIMESTAMP: "IF(UNIX_TIMESTAMP({0}) > 0,"
    " CONCAT(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP({0}) SECOND), CONCAT({0}))",
}
# What a field's first byte may say, beside a length under 251: NULL, or how many bytes hold it.
_NULL, _LENGTH_BYTES = 251, {252: 2, 253: 3, 254: 8}
_END = 254


class MysqlDatabase(Database):
    catalog_class = MysqlCatalog

    def describe(self, query: sa.Select[Any]) -> list[Field]:
        sql = sql_text(query.where(sa.false()), self.connection.dialect)
        with driver_of(self.connection) as driver:
            driver.query(sql)
            return [Field(f.name, _result_type(f), f.type_code) for f in driver._result.fields]

    def fetch(self, query: sa.Select[Any], names: Sequence[str]) -> Generator[pa.RecordBatch]:
        dialect = self.connection.dialect
        with self.turn:
            fields = self.describe(query)
            exact = [
                _EXACTLY.get(int(field.code), "{0}").format(quoted(name, dialect))
                for name, field in zip(names, fields, strict=True)
            ]
            sql = sql_text(query.with_only_columns(*map(sa.literal_column, exact)), dialect)
            with closing(self._packets(sql, self.store.rows_for(names))) as packets:
                yield from in_advance(partial(_split, fields, names), packets)

    def _packets(self, sql: str, rows: int) -> Generator[list[bytes]]:
        """Each row as it was sent. PyMySQL would spend ten times as long making it into objects."""
        with driver_of(self.connection) as driver:
            driver.query(sql, unbuffered=True)
            next_packet, result = driver._read_packet, driver._result
            try:
                while result.unbuffered_active:
                    packets, size = [], 0
                    for _ in range(rows):
                        packet = next_packet().get_all_data()
                        if packet[0] == _END and len(packet) < 9:
                            result.unbuffered_active = False
                            break
                        packets.append(packet)
                        if (size := size + len(packet)) > READ_BYTES:
                            break
                    if packets:
                        yield packets
            finally:
                # Or PyMySQL would try to read the rest when the result is collected.
                result.unbuffered_active = False


def _result_type(field: Any) -> TypeEngine[Any]:
    if field.type_code in _STRINGS:
        return sa.LargeBinary() if field.charsetnr == _BINARY_CHARSET else sa.Text()
    return _TYPES.get(field.type_code, NullType())


def _split(fields: Sequence[Field], names: Sequence[str], packets: list[bytes]) -> pa.RecordBatch:
    """A row is its fields, each led by its length. All rows are walked at once, field by field."""
    data = pa.py_buffer(b"".join(packets))
    octets = np.frombuffer(data, np.uint8)
    sizes = np.fromiter(map(len, packets), np.int64, len(packets))
    at, columns = np.cumsum(sizes) - sizes, []
    for field in fields:
        first = octets[at]
        null = first == _NULL
        start, length = at + 1, np.where(null, 0, first).astype(np.int64)
        for mark, count in _LENGTH_BYTES.items():
            if (long := np.flatnonzero(first == mark)).size:
                length[long] = octets[start[long, None] + np.arange(count)] @ 256 ** np.arange(
                    count
                )
                start[long] += count
        at = start + length
        # An array of the cells and of what lies between them, from which the cells are taken.
        bounds = pa.py_buffer(np.column_stack([start, at]).ravel())
        pieces = pa.Array.from_buffers(BYTES, 2 * len(at) - 1, [None, bounds, data])
        columns.append(_stored(pieces.take(pa.array(2 * np.arange(len(at)), mask=null)), field))
    return pa.record_batch(columns, names=list(names))


def _stored(cells: pa.Array, field: Field) -> pa.Array:
    if isinstance(field.sql_type, sa.LargeBinary):
        return cells
    if isinstance(field.sql_type, sa.Double):
        numbers = cells.cast(pa.float64())
        return from_arrow(numbers.cast(pa.float32())) if field.code == _FLOAT else numbers
    try:
        return cells.cast(pa.int64() if isinstance(field.sql_type, sa.Integer) else TEXT)
    except pa.ArrowInvalid:
        # An unsigned integer past 2⁶³ stays digits; what is not UTF-8 stays bytes.
        return cells.cast(TEXT) if isinstance(field.sql_type, sa.Integer) else cells
