"""Oracle as a target."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import oracle
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.binding import BindingTypes
from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import DatabaseError, Declared
from erpclean.databases.drivers import MESSAGES
from erpclean.databases.exactness import holds
from erpclean.databases.oracle.source import TIMESTAMP_FORMAT, OracleCatalog
from erpclean.databases.target import LOCK_SECONDS, Target
from erpclean.databases.types import Holding, SourceColumn, Types

# The lock statement and the audit log's identity column need 12c.
_MIN_SERVER_VERSION = (12,)
_LOCK_STATEMENT = f"""WITH FUNCTION take(id INTEGER) RETURN INTEGER IS
    BEGIN RETURN DBMS_LOCK.REQUEST(id, DBMS_LOCK.X_MODE, {LOCK_SECONDS}, FALSE); END;
    SELECT CASE take(ORA_HASH('erpclean' || USER, 1073741823)) WHEN 0 THEN 1 ELSE 0 END
    FROM dual"""
# Read as text. A table may have only one LONG, and reflection omits the others' parameters.
_TEXT_ONLY_TYPES = ("LONG", "INTERVAL", "JSON", "VECTOR")


class _ZonedTimestamp(Declared):
    """Bound as text with an explicit format, since the driver drops a `datetime`'s UTC offset."""

    cache_ok = True

    def bind_expression(self, bindvalue: sa.BindParameter[Any]) -> sa.ColumnElement[Any]:
        return sa.func.to_timestamp_tz(bindvalue, sa.literal_column(f"'{TIMESTAMP_FORMAT}TZH:TZM'"))


class OracleTypes(BindingTypes):
    def can_be_key(self, column: SourceColumn) -> bool:
        # An empty string is NULL.
        return super().can_be_key(column) and not column.any_match("^$")

    def as_in_source(self, column: SourceColumn) -> str | None:
        declared = super().as_in_source(column)
        if declared is None or declared.startswith(_TEXT_ONLY_TYPES):
            return None
        # Reflection omits whether a CHAR's length is in bytes, and padding depends on that.
        return re.sub(r"^CHAR\((\d+)\)", r"VARCHAR2(\1 CHAR)", declared)

    def can_store(self, declared: str, changed: list[str]) -> bool:
        return not declared.endswith("TIME ZONE")

    def create_declared_type(self, declared: str, column: SourceColumn) -> TypeEngine[Any]:
        if declared.endswith("TIME ZONE"):
            return _ZonedTimestamp(declared)
        return super().create_declared_type(declared, column)

    def get_parameter_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        # By default, the driver binds a `datetime` as DATE, and a `float` as NUMBER.
        return NullType() if isinstance(sql_type, sa.Numeric) else sql_type

    def spelled(self, sql_type: TypeEngine[Any], column: SourceColumn) -> Holding | None:
        if not isinstance(sql_type, sa.Date):
            return super().spelled(sql_type, column)
        # A DATE is read back with a time of day, and must then compare equal.
        is_exact = all(holds(sql_type, pa.date32(), values) for values in column.values())
        return Holding(oracle.DATE(), pa.timestamp("us")) if is_exact else None

    def translate_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        match sql_type:
            case sa.DateTime():
                return oracle.TIMESTAMP()
            case sa.Double():
                return oracle.BINARY_DOUBLE()
            case sa.VARBINARY():
                return oracle.RAW(sql_type.length)
        return sql_type


class OracleTarget(Target):
    catalog_class = OracleCatalog

    @cached_property
    def types(self) -> Types:
        return OracleTypes(self.dialect)

    def try_lock(self) -> bool:
        version = self.connection.dialect.server_version_info or ()
        if version < _MIN_SERVER_VERSION:
            release = ".".join(map(str, version[:2]))
            raise DatabaseError(
                MESSAGES("oracle-target-version", where=self.location, version=release)
            )
        return self.execute(_LOCK_STATEMENT).scalar() == 1

    def normalize_name(self, name: str) -> str:
        """SQLAlchemy reflects Oracle's upper-case names in lower case."""
        return name.lower() if self.dialect.normalize_name(name) == name.lower() else name

    def alter(self, cleaned: CleanedTable, change: Alteration) -> None:
        # MODIFY cannot change a column to or from a LOB type, even in an empty table.
        recreated = tuple(
            name
            for name in change.retyped
            if "LOB" in cleaned.reported[name] or "LOB" in cleaned.declared[name]
        )
        change = replace(
            change,
            dropped=change.dropped + recreated,
            added=change.added + recreated,
            retyped=tuple(name for name in change.retyped if name not in recreated),
        )
        super().alter(cleaned, change)
