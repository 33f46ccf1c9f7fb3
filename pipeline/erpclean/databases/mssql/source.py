"""SQL Server as a source: snapshot isolation, collations and its own column types."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import mssql
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.connections import DatabaseError, run_sql
from erpclean.databases.converting import ConvertingDatabase, convert_float32
from erpclean.databases.drivers import MESSAGES
from erpclean.databases.reflection import Catalog, Columns
from erpclean_rules.tables.kinds import Collation

_DATABASE_OPTIONS_QUERY = """SELECT name, snapshot_isolation_state, is_read_only
    FROM sys.databases WHERE name = DB_NAME()"""
_SNAPSHOT_ISOLATION_ON = 1


class MssqlCatalog(Catalog):
    ignores_name_case = True

    def normalize_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        match sql_type:
            case mssql.MONEY():
                return sa.Numeric(19, 4)
            case mssql.SMALLMONEY():
                return sa.Numeric(10, 4)
            # SQL Server's TIMESTAMP is a rowversion.
            case mssql.TIMESTAMP():
                return sa.BINARY(8)
            # TINYINT is unsigned.
            case mssql.TINYINT():
                return sa.SmallInteger()
            # The catalog reports a FLOAT of up to 24 bits as REAL.
            case sa.Float() if not isinstance(sql_type, sa.REAL):
                return sa.Double()
            case mssql.DATETIMEOFFSET():
                return sa.DateTime(timezone=True)
        return sql_type

    def columns(self, schema: str | None, table: str) -> Columns:
        columns, types = super().columns(schema, table)
        for name, sql_type in types.items():
            if isinstance(sql_type, sa.String) and sql_type.collation:
                columns[name] = replace(
                    columns[name], collation=_parse_collation(sql_type.collation)
                )
        return columns, types


def _parse_collation(name: str) -> Collation:
    """Every SQL Server collation ignores trailing spaces in a comparison."""
    flags = name.upper().split("_")
    return Collation("CI" in flags, "AI" in flags, ignores_trailing_blanks=True)


class MssqlDatabase(ConvertingDatabase):
    catalog_class = MssqlCatalog

    def begin_snapshot(self) -> None:
        name, isolation_state, is_read_only = run_sql(
            self.connection, _DATABASE_OPTIONS_QUERY
        ).one()
        # SQL Server aborts a transaction that switches to SNAPSHOT after it has started.
        self.connection.rollback()
        if isolation_state == _SNAPSHOT_ISOLATION_ON:
            self.connection.execution_options(isolation_level="SNAPSHOT")
        elif not is_read_only:
            database = self.connection.dialect.identifier_preparer.quote_identifier(name)
            raise DatabaseError(
                MESSAGES("mssql-snapshot-disabled", where=self.location, database=database)
            )

    def get_read_expression(
        self, column: sa.ColumnClause[Any], sql_type: TypeEngine[Any]
    ) -> sa.ColumnElement[Any]:
        # pyodbc cannot fetch CLR types, such as hierarchyid and geography.
        is_unknown = isinstance(sql_type, NullType)
        return sa.cast(column, mssql.NVARCHAR()) if is_unknown else column

    def convert_values(self, values: Sequence[Any], sql_type: TypeEngine[Any]) -> pa.Array:
        if isinstance(sql_type, sa.REAL):
            return convert_float32(values)
        return super().convert_values(values, sql_type)
