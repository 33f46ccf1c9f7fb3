"""The type in which a target holds each column: the source's where that is exact, else text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.connections import Declared
from erpclean.databases.exactness import holds, longest, storage_of
from erpclean.databases.log_schema import TEXT as LONG_TEXT
from erpclean.storage.source import Origin
from erpclean_rules.schema.duplicates import repeated_rows
from erpclean_rules.tables.stored import BYTES, MIXED, NATIVE, TEXT, as_text
from erpclean_rules.tables.table import Table


@dataclass(frozen=True)
class Holding:
    sql_type: TypeEngine[Any]
    # What the stored values are converted to. None leaves them as they are.
    storage: pa.DataType | None

    def written(self, dialect: sa.Dialect) -> str:
        own = self.sql_type
        return own.text if isinstance(own, Declared) else own.compile(dialect)


@dataclass(frozen=True)
class SourceColumn:
    table: Table
    origin: Origin
    name: str
    # Its share of the characters in a key; None outside the key.
    key_length: int | None = None

    @property
    def sql_type(self) -> TypeEngine[Any]:
        return self.origin.types.get(self.name, NullType())

    def values(self) -> Iterator[pa.Array]:
        return (rows.stored(self.name) for rows in self.table.rows())

    def changed_values(self) -> pa.Array:
        patch = self.table.patches.get(self.name)
        return self.table.take(patch.positions).stored(self.name) if patch else pa.nulls(0, TEXT)

    def stored_types(self) -> set[pa.DataType]:
        parts = (p for v in self.values() for p in (v.flatten() if v.type == MIXED else [v]))
        return {part.type for part in parts if part.null_count < len(part)}

    def any_match(self, pattern: str) -> bool:
        found = (pc.match_substring_regex(as_text(values), pattern) for values in self.values())
        return any(pc.any(matches).as_py() for matches in found)


class Types:
    """Standard SQL types. Each database that has more to offer has a subclass."""

    # The characters that all of a key's columns may have together.
    key_length = 450
    longest_varchar = 1000
    most_digits = 38

    def __init__(self, dialect: sa.Dialect) -> None:
        self.dialect = dialect

    def choose(self, table: Table, origin: Origin) -> tuple[list[Holding], tuple[str, ...]]:
        """Each column's type, and the key if the data satisfies it."""
        key = table.key if _is_unique(table, origin) else ()
        share = self.key_length // max(len(key), 1)
        in_key = {name: SourceColumn(table, origin, name, share) for name in key}
        if not all(map(self.can_be_key, in_key.values())):
            key, in_key = (), {}
        columns = [in_key.get(name) or SourceColumn(table, origin, name) for name in table.columns]
        return [self._holding(column) for column in columns], key

    def can_be_key(self, column: SourceColumn) -> bool:
        if not column.stored_types() & {TEXT, BYTES}:
            return True
        return max(map(longest, column.values())) <= (column.key_length or 0)

    def _holding(self, column: SourceColumn) -> Holding:
        own = self.as_in_source(column) if column.origin.dialect == self.dialect.name else None
        if own is not None:
            return Holding(self.create_declared_type(own, column), None)
        stored = column.stored_types()
        for sql_type in self._candidates(column.sql_type, stored):
            holding = self.spelled(sql_type, column)
            if holding and all(holds(sql_type, holding.storage, v) for v in column.values()):
                return holding
        return self.binary(column) if stored == {BYTES} else self.text(column)

    def create_declared_type(self, declared: str, column: SourceColumn) -> TypeEngine[Any]:
        """Return the type for a column that keeps its source type, which DDL writes `declared`."""
        return Declared(declared)

    def as_in_source(self, column: SourceColumn) -> str | None:
        """The source's own type, which holds what was read from it. Only changes are in doubt."""
        sql_type, origin, table = column.sql_type, column.origin, column.table
        enforced = table.key == origin.key and not table.patches.keys() & table.key
        plain = isinstance(sql_type, sa.Integer | sa.Numeric | sa.Date | sa.DateTime | sa.Uuid)
        if column.key_length and not (enforced or plain):
            return None
        if isinstance(sql_type, sa.Boolean):
            return None
        fits = holds(sql_type, storage_of(sql_type), column.changed_values())
        return (origin.declared.get(column.name) or None) if fits else None

    def _candidates(
        self, wanted: TypeEngine[Any], stored: set[pa.DataType]
    ) -> Iterator[TypeEngine[Any]]:
        """Standard types, the nearest to the source's first."""
        match wanted:
            case sa.Boolean():
                yield sa.Boolean()
            case sa.Integer() if not isinstance(wanted, sa.BigInteger):
                yield sa.SmallInteger() if isinstance(wanted, sa.SmallInteger) else sa.Integer()
            case sa.Float():
                yield sa.Double()
            case sa.Numeric(precision=int(digits)):
                yield sa.Numeric(digits, wanted.scale or 0)
            case sa.Date():
                yield from (sa.Date(), sa.DateTime())
            case sa.DateTime():
                yield sa.DateTime()
        if stored <= {pa.int64()} and (stored or isinstance(wanted, sa.Integer)):
            yield sa.BigInteger()
        if stored and stored <= NATIVE:
            yield sa.Double()
        if isinstance(wanted, sa.Integer):
            yield sa.Numeric(20, 0)
        if isinstance(wanted, sa.Numeric):
            yield from (sa.Numeric(38, 10), sa.Numeric(65, 30))
        if storage_of(wanted) == BYTES and not stored:
            yield sa.LargeBinary()

    def spelled(self, sql_type: TypeEngine[Any], column: SourceColumn) -> Holding | None:
        """A standard type in this database's words, if it has one that is as exact."""
        storage = storage_of(sql_type)
        if storage == BYTES:
            return self.binary(column)
        if storage and pa.types.is_decimal(storage) and storage.precision > self.most_digits:
            return None
        return Holding(self.translate_type(sql_type), storage)

    def translate_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        """Override where the dialect's default for a standard type loses digits, or is invalid."""
        return sql_type

    def text(self, column: SourceColumn) -> Holding:
        length = self.text_length(column)
        return Holding(LONG_TEXT if length is None else sa.Unicode(length), TEXT)

    def text_length(self, column: SourceColumn) -> int | None:
        """The source's limit on a column of text, where the values keep to it; a key needs one."""
        own = column.sql_type.length if isinstance(column.sql_type, sa.String) else None
        if (
            isinstance(column.sql_type, sa.Enum)
            or not own
            or own > (column.key_length or self.longest_varchar)
        ):
            return column.key_length
        return own if max(map(longest, map(as_text, column.values()))) <= own else column.key_length

    def binary(self, column: SourceColumn) -> Holding:
        if length := column.key_length:
            return Holding(self.translate_type(sa.VARBINARY(length)), BYTES)
        return Holding(sa.LargeBinary(), BYTES)


def _is_unique(table: Table, origin: Origin) -> bool:
    if not table.key or any(rows.stored(n).null_count for rows in table.rows() for n in table.key):
        return False
    # Integers that the source kept apart are apart for any database, in any collation.
    enforced = table.key == origin.key and not table.patches.keys() & table.key
    if enforced and all(table.stored_types(name) == {pa.int64()} for name in table.key):
        return True
    # The search for repeats passes over blanks in a key of one column.
    blanks = sum(int(rows.cells(table.key[0]).blank.sum()) for rows in table.rows())
    return (len(table.key) > 1 or blanks <= 1) and not len(repeated_rows(table, table.key))
