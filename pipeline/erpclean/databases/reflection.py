"""What a database says of its tables: names, types, keys, NOT NULL and foreign keys."""

import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedColumn, ReflectedForeignKeyConstraint
from sqlalchemy.types import TypeEngine

from erpclean.config.model import TableConfig
from erpclean.databases.log_schema import PREFIX, PUBLISHED_TABLE
from erpclean.storage.source import MissingTable
from erpclean_rules.core.errors import suggestion
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.table import Reference

words = Catalogue(__file__)

_KINDS: list[tuple[type[TypeEngine[Any]] | tuple[type[TypeEngine[Any]], ...], Kind]] = [
    (sa.Boolean, Kind.BOOLEAN),
    (sa.Integer, Kind.INTEGER),
    ((sa.Numeric, sa.Float), Kind.NUMBER),
    ((sa.Date, sa.DateTime), Kind.DATE),
    ((sa.LargeBinary, sa.BINARY, sa.VARBINARY), Kind.BINARY),
    (sa.String, Kind.TEXT),
]


Columns = tuple[dict[str, Column], dict[str, TypeEngine[Any]]]


@dataclass(frozen=True)
class Shape:
    schema: str | None
    table: str | None
    columns: dict[str, Column] = field(default_factory=dict)
    types: dict[str, TypeEngine[Any]] = field(default_factory=dict)
    declared: dict[str, str] = field(default_factory=dict)
    key: tuple[str, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    references: tuple[Reference, ...] = ()
    notes: tuple[Text, ...] = ()


class Catalog:
    """One connection's view of the database."""

    # Whether the configuration may write a name in another letter case than the catalog's.
    ignores_name_case = False

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.inspector = sa.inspect(connection)
        self._readable = cache(self._relations)
        self._shape = cache(self._reflect)

    @cached_property
    def names(self) -> list[str]:
        """The default schema's tables or, where it has none, those of all other schemas."""
        if own := self._unpublished(None):
            return own
        return [f"{s}.{name}" for s in self.other_schemas() for name in self._unpublished(s)]

    def other_schemas(self) -> list[str]:
        system = {"information_schema", "sys", "mysql", "performance_schema", "main"}
        return [s for s in self.inspector.get_schema_names() if s.lower() not in system]

    def tables(self, schema: str | None) -> list[str]:
        return self.inspector.get_table_names(schema)

    def _unpublished(self, schema: str | None) -> list[str]:
        names = self.tables(schema)
        ours: set[str] = set()
        if PUBLISHED_TABLE in names:
            listing = sa.table(PUBLISHED_TABLE, sa.column("published_name"), schema=schema)
            ours = {_spelled(name, names) for name in self.connection.scalars(sa.select(listing))}
        return [n for n in names if n not in ours and not n.lower().startswith(PREFIX)]

    def _relations(self, schema: str | None) -> Collection[str]:
        try:
            materialized = self.inspector.get_materialized_view_names(schema)
        except NotImplementedError:
            materialized = []
        tables, views = self.inspector.get_table_names, self.inspector.get_view_names
        return dict.fromkeys([*tables(schema), *views(schema), *materialized])

    def find(self, name: str, options: TableConfig) -> tuple[str | None, str]:
        """A table's schema and name, where the name may also be written SCHEMA.TABLE."""
        wanted, schema = options.table or name, options.schema_name
        schemas = self.inspector.get_schema_names
        if schema is None and self.match_name(wanted, self._readable(None)) is None:
            prefix, _, rest = wanted.partition(".")
            if rest and self.match_name(prefix, schemas()):
                schema, wanted = prefix, rest
        if schema is not None:
            schema = self.match_name(schema, schemas()) or schema
        known = self._readable(schema) if schema is None or schema in schemas() else []
        if (table := self.match_name(wanted, known)) is None:
            hint = suggestion(wanted, known or self.names)
            raise MissingTable(words("no-table", table=options.table or name, hint=hint))
        return schema, table

    def match_name(self, name: str, candidates: Collection[str]) -> str | None:
        """Return the candidate that `name` identifies, or None if there is none or several."""
        if not self.ignores_name_case:
            return name if name in candidates else None
        # The candidate itself is returned, since it may be a `quoted_name`.
        matches = [candidate for candidate in candidates if candidate.lower() == name.lower()]
        if name in matches:
            return matches[matches.index(name)]
        return matches[0] if len(matches) == 1 else None

    def shape(self, name: str, options: TableConfig) -> Shape:
        return Shape(None, None) if options.query else self._shape(*self.find(name, options))

    def _reflect(self, schema: str | None, table: str) -> Shape:
        columns, types = self.columns(schema, table)
        with _quietly():
            key = self.key(schema, table)
            unique = tuple(sorted(set(self.unique(schema, table))))
            references = tuple(self._references(schema, table, columns))
        # A unique, required column identifies its rows as well as a primary key does.
        key = key or next((u for u in unique if all(columns[c].required for c in u)), ())
        declared = self.declared(schema, table)
        return Shape(schema, table, columns, types, declared, key, unique, references)

    def columns(self, schema: str | None, table: str) -> Columns:
        found = self._reflect_columns(schema, table)
        types = {c["name"]: self.normalize_type(c["type"]) for c in found}
        columns = [self.create_column(c["name"], types[c["name"]], c["nullable"]) for c in found]
        return {column.name: column for column in columns}, types

    def _reflect_columns(self, schema: str | None, table: str) -> list[ReflectedColumn]:
        with _quietly():
            return self.inspector.get_columns(table, schema)

    def get_native_types(self, schema: str | None, table: str) -> dict[str, TypeEngine[Any]]:
        """Return each column's type as SQLAlchemy reflects it, before `normalize_type`."""
        return {column["name"]: column["type"] for column in self._reflect_columns(schema, table)}

    def normalize_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        """Return a type whose class, precision and scale describe the values of `sql_type`."""
        # A PostgreSQL domain stands for its base type.
        return getattr(sql_type, "data_type", sql_type)

    def get_kind(self, sql_type: TypeEngine[Any]) -> Kind | None:
        """Return the kind of a normalized type, or None if the values must decide it."""
        return next((kind for types, kind in _KINDS if isinstance(sql_type, types)), None)

    def create_column(self, name: str, sql_type: TypeEngine[Any], nullable: bool) -> Column:
        kind = self.get_kind(sql_type)
        padded = isinstance(sql_type, sa.CHAR | sa.NCHAR)
        return Column(name, kind or Kind.TEXT, kind is not None, not nullable, padded)

    def declared(self, schema: str | None, table: str) -> dict[str, str]:
        """Each column's type as this database writes it; empty for one that it cannot name."""
        types = self.get_native_types(schema, table)
        return {name: self._compile_type(sql_type) for name, sql_type in types.items()}

    def _compile_type(self, sql_type: TypeEngine[Any]) -> str:
        try:
            return sql_type.compile(self.connection.dialect)
        except sa.exc.CompileError:
            return ""

    def key(self, schema: str | None, table: str) -> tuple[str, ...]:
        with _quietly():
            return tuple(self.inspector.get_pk_constraint(table, schema)["constrained_columns"])

    def unique(self, schema: str | None, table: str) -> Iterable[tuple[str, ...]]:
        try:
            for constraint in self.inspector.get_unique_constraints(table, schema):
                yield tuple(constraint["column_names"])
        except NotImplementedError:
            return

    def foreign_keys(self, schema: str | None, table: str) -> list[ReflectedForeignKeyConstraint]:
        return self.inspector.get_foreign_keys(table, schema)

    def _references(
        self, schema: str | None, table: str, columns: Collection[str]
    ) -> Iterable[Reference]:
        for link in self.foreign_keys(schema, table):
            far_schema = link["referred_schema"]
            # SQLite keeps a foreign key as it was typed, in any letter case.
            master = _spelled(link["referred_table"], self._readable(far_schema))
            to = link["referred_columns"]
            if master in self._readable(far_schema):
                far_columns = self.columns(far_schema, master)[0]
                to = to or list(self.key(far_schema, master))
                to = [_spelled(name, far_columns) for name in to]
            own = tuple(_spelled(name, columns) for name in link["constrained_columns"])
            if len(own) == len(to):
                yield Reference(own, f"{far_schema}.{master}" if far_schema else master, tuple(to))


@contextmanager
def _quietly() -> Iterator[None]:
    """A type that SQLAlchemy does not know is carried as text."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sa.exc.SAWarning)
        yield


def _spelled(name: str, names: Collection[str]) -> str:
    return name if name in names else next((n for n in names if n.lower() == name.lower()), name)
