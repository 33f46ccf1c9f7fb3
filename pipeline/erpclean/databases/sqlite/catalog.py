"""What SQLite says of its tables, where a declared type is any word and binds no value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedForeignKeyConstraint
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.connections import driver_of, quoted
from erpclean.databases.reflection import Catalog, Columns
from erpclean_rules.tables.kinds import Collation, Column, Kind

# SQLite takes any word for a type. A name that is not here leaves the kind to the values, and so
# does plain TEXT, which is also where SQLite's users keep dates and exact decimals.
_KINDS = {
    Kind.INTEGER: r"(unsigned )?(tiny|small|medium|big ?)?int(eger|\d+)?( unsigned)?",
    Kind.NUMBER: r"real|float\d*|double( precision)?|decimal|numeric|number|(small)?money",
    Kind.DATE: r"(small)?date(time\d?)?|timestamp.*",
    Kind.BOOLEAN: r"bool(ean)?|bit",
    Kind.TEXT: r"n?(var)?char(acter)?2?( varying)?",
}
_COLLATIONS = {
    "NOCASE": Collation(case_blind=True),
    "RTRIM": Collation(ignores_trailing_blanks=True),
}


@cache
def affinity(declared: str) -> str:
    """How SQLite stores what is put in a column of this type."""
    rules = {"integer": "INT", "text": "CHAR|CLOB|TEXT", "blob": "BLOB|^$"}
    rules["real"] = "REAL|FLOA|DOUB"
    return next((k for k, parts in rules.items() if re.search(parts, declared.upper())), "numeric")


@dataclass(frozen=True)
class Range:
    """Of row ids. Each but a table's last has just `most_rows` rows."""

    first: int
    last: int
    most_rows: int

    @property
    def condition(self) -> str:
        return f"_rowid_ BETWEEN {self.first} AND {self.last}"


class SqliteCatalog(Catalog):
    """Straight from the pragmas. SQLAlchemy would search and parse each table's DDL as well."""

    def __init__(self, connection: sa.Connection) -> None:
        super().__init__(connection)
        self.ranges = cache(self._cut)

    def _ask(self, query: str, *values: object) -> list[Any]:
        with driver_of(self.connection) as driver:
            return list(driver.execute(query, values))

    def _described(self, table: str) -> list[tuple[str, str, int]]:
        query = """SELECT name, type, "notnull" FROM pragma_table_xinfo(?, 'main')"""
        return self._ask(f"{query} WHERE hidden <> 1", table)

    def columns(self, schema: str | None, table: str) -> Columns:
        columns: dict[str, Column] = {}
        types: dict[str, TypeEngine[Any]] = {}
        collations = self._collations(table)
        for name, declared, required in self._described(table):
            kind, padded, types[name] = _meaning(declared)
            collation = _COLLATIONS.get(collations.get(name, ""), Collation())
            columns[name] = Column(
                name, kind or Kind.TEXT, bool(kind), bool(required), padded, collation=collation
            )
        return columns, types

    def _collations(self, table: str) -> dict[str, str]:
        """SQLite tells a collation only for an index, which any key that is referred to has."""
        query = """SELECT part.name, upper(part.coll)
            FROM pragma_index_list(?) AS own, pragma_index_xinfo(own.name) AS part
            WHERE own."unique" AND part.key AND upper(part.coll) <> 'BINARY'"""
        return dict(self._ask(query, table))

    def declared(self, schema: str | None, table: str) -> dict[str, str]:
        return {name: _as_written(declared) for name, declared, _ in self._described(table)}

    def key(self, schema: str | None, table: str) -> tuple[str, ...]:
        query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        return tuple(name for (name,) in self._ask(query, table))

    def unique(self, schema: str | None, table: str) -> Iterable[tuple[str, ...]]:
        query = """SELECT own.name, part.name
            FROM pragma_index_list(?) AS own, pragma_index_info(own.name) AS part
            WHERE own.origin = 'u' ORDER BY part.seqno"""
        constraints: dict[str, list[str]] = {}
        for index, column in self._ask(query, table):
            constraints.setdefault(index, []).append(column)
        return map(tuple, constraints.values())

    def foreign_keys(self, schema: str | None, table: str) -> list[ReflectedForeignKeyConstraint]:
        some = self._ask("SELECT 1 FROM pragma_foreign_key_list(?)", table)
        return super().foreign_keys(schema, table) if some else []

    @cached_property
    def _real_tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
        return {name for (name,) in self._ask(query)}

    def shows_row_ids(self, table: str) -> bool:
        """A view has none, nor a table WITHOUT ROWID, and a column may have taken their name."""
        query = """SELECT 1 FROM pragma_table_xinfo(?1) WHERE lower(name) = '_rowid_'
            UNION ALL SELECT 1 FROM pragma_index_list(?1) AS own WHERE origin = 'pk'
                AND -1 NOT IN (SELECT cid FROM pragma_index_xinfo(own.name))"""
        return table in self._real_tables and not self._ask(query, table)

    def _cut(self, table: str | None, rows: int) -> list[Range]:
        """Its row ids, if it shows any, cut after every so many rows."""
        if table is None or not self.shows_row_ids(table):
            return []
        name = quoted(table, self.connection.dialect)
        ends = ", ".join(f"(SELECT {end}(_rowid_) FROM {name})" for end in ("min", "max"))
        [(first, last)] = self._ask(f"SELECT {ends}")
        if first is None:
            return []
        ranges = []
        cut = f"SELECT _rowid_ FROM {name} WHERE _rowid_ >= ? ORDER BY _rowid_ LIMIT 1 OFFSET ?"
        while following := self._ask(cut, first, rows):
            ranges.append(Range(first, following[0][0] - 1, rows))
            first = following[0][0]
        return [*ranges, Range(first, last, min(rows, last - first + 1))]

    def computes(self, table: str) -> bool:
        """Whether it has a column whose values are worked out anew by whoever reads them."""
        return bool(self._ask("SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden = 2", table))

    @cached_property
    def encoding(self) -> str:
        return str(self._ask("PRAGMA encoding")[0][0])


@cache
def _meaning(declared: str) -> tuple[Kind | None, bool, TypeEngine[Any]]:
    """The kind, whether its text is padded, and the standard type."""
    base = declared.partition("(")[0].strip().lower()
    kind = next((kind for kind, names in _KINDS.items() if re.fullmatch(names, base)), None)
    sizes = list(map(int, re.findall(r"\d+", declared)))
    return kind, base in ("char", "nchar"), _standard_type(kind, base, sizes)


@cache
def _as_written(declared: str) -> str:
    if re.fullmatch(r"(\w+( \w+)?(\(\d+(, ?\d+)?\))?)?", declared, re.ASCII):
        return "" if declared.upper() == "ANY" else declared
    return '"' + declared.replace('"', '""') + '"'


def _standard_type(kind: Kind | None, base: str, sizes: list[int]) -> TypeEngine[Any]:
    """What the declared type asks for. SQLite does not hold the values to it."""
    match kind, sizes:
        case Kind.INTEGER, _:
            return sa.BigInteger()
        case Kind.NUMBER, [precision, scale] if affinity(base) != "real":
            return sa.Numeric(precision, scale)
        case Kind.NUMBER, _:
            return sa.Double()
        case Kind.DATE, _:
            return sa.Date() if base == "date" else sa.DateTime()
        case Kind.BOOLEAN, _:
            return sa.Boolean()
        case Kind.TEXT, [*_, length]:
            return sa.String(length)
    return NullType()
