"""The tables of MySQL and MariaDB, read from SHOW statements and `information_schema`.

SQLAlchemy parses SHOW CREATE TABLE line by line, which fails on a name with a backtick or newline.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import mysql
from sqlalchemy.engine.interfaces import ReflectedForeignKeyConstraint
from sqlalchemy.types import NullType, TypeEngine

from erpclean.config.model import TableConfig
from erpclean.databases.connections import quoted, run_sql
from erpclean.databases.log_schema import PREFIX
from erpclean.databases.reflection import Catalog, Columns, Shape
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.kinds import Collation

words = Catalogue(__file__, "sources.messages.yaml")

# The invisible primary key of a cleaned table that has no key, on a server that requires one.
SURROGATE_KEY = f"{PREFIX}row_id"
PRIMARY_INDEX = "PRIMARY"
_TYPE = re.compile(r"(?P<name>\w*)(\((?P<arguments>.*)\))?(?P<attributes>.*)", re.DOTALL)
_FOREIGN_KEYS = """
    SELECT constraint_name, NULLIF(referenced_table_schema, table_schema), referenced_table_name,
        column_name, referenced_column_name
    FROM information_schema.key_column_usage
    WHERE table_schema = %s AND table_name = %s AND referenced_table_name IS NOT NULL
    ORDER BY constraint_name, ordinal_position
"""


@dataclass(frozen=True)
class ColumnDescription:
    name: str
    declared_type: str
    collation: str | None
    is_nullable: bool
    # Such as "auto_increment INVISIBLE".
    attributes: str


class MysqlCatalog(Catalog):
    def other_schemas(self) -> list[str]:
        return [] if self.connection.engine.url.database else super().other_schemas()

    def shape(self, name: str, options: TableConfig) -> Shape:
        shape = super().shape(name, options)
        engine = self._without_snapshots.get((shape.schema, shape.table))
        notes = (words("no-snapshot", table=name, engine=engine),) if engine else ()
        return replace(shape, notes=notes)

    @cached_property
    def _without_snapshots(self) -> dict[tuple[str | None, str | None], str]:
        query = """SELECT table_name, engine FROM information_schema.tables
            JOIN information_schema.engines USING (engine)
            WHERE table_schema = DATABASE() AND transactions = 'NO'"""
        return {(None, table): engine for table, engine in run_sql(self.connection, query)}

    def columns(self, schema: str | None, table: str) -> Columns:
        columns, types = {}, {}
        for description in self._describe_data_columns(schema, table):
            name = description.name
            types[name] = _parse_type(description.declared_type, self.connection.dialect)
            columns[name] = self.create_column(name, types[name], description.is_nullable)
            if description.collation:
                collation = _parse_collation(description.collation)
                columns[name] = replace(columns[name], collation=collation)
        return columns, types

    def declared(self, schema: str | None, table: str) -> dict[str, str]:
        return {
            column.name: " COLLATE ".join(filter(None, (column.declared_type, column.collation)))
            for column in self._describe_data_columns(schema, table)
        }

    def key(self, schema: str | None, table: str) -> tuple[str, ...]:
        return self._get_unique_indexes(schema, table).get(PRIMARY_INDEX, ())

    def unique(self, schema: str | None, table: str) -> Iterable[tuple[str, ...]]:
        indexes = self._get_unique_indexes(schema, table)
        return [columns for name, columns in indexes.items() if name != PRIMARY_INDEX]

    def foreign_keys(self, schema: str | None, table: str) -> list[ReflectedForeignKeyConstraint]:
        parameters = (schema or self.inspector.default_schema_name, table)
        rows = self.connection.exec_driver_sql(_FOREIGN_KEYS, parameters).all()
        constraints: list[ReflectedForeignKeyConstraint] = []
        for (name, referred_schema, referred_table), group in groupby(rows, lambda row: row[:3]):
            column_pairs = [row[3:] for row in group]
            constraints.append(
                {
                    "name": name,
                    "constrained_columns": [column for column, _ in column_pairs],
                    "referred_schema": referred_schema or schema,
                    "referred_table": referred_table,
                    "referred_columns": [column for _, column in column_pairs],
                }
            )
        return constraints

    def is_surrogate_key(self, column: ColumnDescription) -> bool:
        return column.name == SURROGATE_KEY

    def describe_columns(self, schema: str | None, table: str) -> list[ColumnDescription]:
        return [
            ColumnDescription(row.Field, row.Type, row.Collation, row.Null == "YES", row.Extra)
            for row in self._show("FULL COLUMNS", schema, table)
        ]

    def describe_indexes(self, schema: str | None, table: str) -> dict[str, list[sa.Row[Any]]]:
        """Return each index's rows of SHOW INDEX: one for each of its parts, in order."""
        indexes: dict[str, list[sa.Row[Any]]] = {}
        for part in self._show("INDEX", schema, table):
            indexes.setdefault(part.Key_name, []).append(part)
        return indexes

    def _describe_data_columns(self, schema: str | None, table: str) -> list[ColumnDescription]:
        columns = self.describe_columns(schema, table)
        return [column for column in columns if not self.is_surrogate_key(column)]

    def _get_unique_indexes(self, schema: str | None, table: str) -> dict[str, tuple[str, ...]]:
        """Return the columns of each unique index, unless it has an expression or surrogate key."""
        indexes = {
            name: tuple(part.Column_name for part in parts)
            for name, parts in self.describe_indexes(schema, table).items()
            if not int(parts[0].Non_unique)
        }
        data_columns = {column.name for column in self._describe_data_columns(schema, table)}
        return {name: parts for name, parts in indexes.items() if data_columns.issuperset(parts)}

    def _show(self, subject: str, schema: str | None, table: str) -> Iterable[sa.Row[Any]]:
        name = ".".join(quoted(part, self.connection.dialect) for part in (schema, table) if part)
        return run_sql(self.connection, f"SHOW {subject} FROM {name}").all()


def _parse_type(declared_type: str, dialect: Any) -> TypeEngine[Any]:
    """Convert a type such as `decimal(12,2) unsigned` to SQLAlchemy's, or to NullType."""
    match = _TYPE.fullmatch(declared_type)
    assert match is not None
    type_class: Any = dialect.ischema_names.get(match["name"])
    arguments = match["arguments"] or ""
    sizes = [int(digits) for digits in re.findall(r"\d+", arguments)]
    sql_type: TypeEngine[Any]
    if type_class is None:
        sql_type = NullType()
    elif type_class in (mysql.BIT, mysql.YEAR):
        sql_type = sa.BigInteger()
    elif type_class in (mysql.ENUM, mysql.SET):
        literals = re.findall(r"'((?:''|[^'])*)'", arguments)
        values = [literal.replace("''", "'").replace("\\\\", "\\") for literal in literals]
        # SQLAlchemy accepts an empty member of a SET only with this option.
        options = {"retrieve_as_bitwise": "" in values} if type_class is mysql.SET else {}
        sql_type = type_class(*values, **options)
    elif type_class in (mysql.DATETIME, mysql.TIME, mysql.TIMESTAMP):
        sql_type = type_class(fsp=next(iter(sizes), None))
    else:
        flags = {flag: True for flag in ("unsigned", "zerofill") if flag in match["attributes"]}
        sql_type = type_class(*sizes, **flags)
    return sql_type


def _parse_collation(name: str) -> Collation:
    case_blind = name.endswith("_ci")
    accent_blind = "_ai_" in name or (case_blind and "_as_" not in name)
    return Collation(case_blind, accent_blind, not re.search("nopad|0900", name))
