"""Oracle as a source: exact numbers, time zones and the types that have no Python equivalent."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import oracle
from sqlalchemy.types import TypeEngine

from erpclean.databases.connections import Declared, run_sql
from erpclean.databases.converting import ConvertingDatabase, convert_float32
from erpclean.databases.reflection import Catalog
from erpclean_rules.tables.kinds import Kind

TIMESTAMP_FORMAT = "YYYY-MM-DD HH24:MI:SS.FF6"
_MAX_INT32_DIGITS = 9
_MAX_INT64_DIGITS = 18
_MAX_NUMBER_DIGITS = 38


class OracleCatalog(Catalog):
    ignores_name_case = True

    def normalize_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        match sql_type:
            # SQLAlchemy's NUMBER is a subclass of Integer, whatever its scale.
            case oracle.NUMBER():
                return _normalize_number(sql_type.precision, sql_type.scale)
            case sa.Integer():
                return _normalize_number(None, 0)
            case oracle.BINARY_FLOAT() | oracle.BINARY_DOUBLE():
                return sql_type
            # FLOAT, REAL and DOUBLE PRECISION are decimal: subtypes of NUMBER.
            case sa.Float():
                return sa.Numeric()
            case oracle.RAW():
                return sa.VARBINARY(sql_type.length)
            # Read as the directory and name of the external file.
            case oracle.BFILE():
                return sa.Text()
        return sql_type

    def get_kind(self, sql_type: TypeEngine[Any]) -> Kind | None:
        is_integer = isinstance(sql_type, sa.Numeric) and sql_type.scale == 0
        return Kind.INTEGER if is_integer else super().get_kind(sql_type)


def _normalize_number(precision: int | None, scale: int | None) -> TypeEngine[Any]:
    if scale is None:
        return sa.Numeric()
    precision = precision or _MAX_NUMBER_DIGITS
    if scale > 0:
        # The scale may exceed the precision, as in NUMBER(2, 5).
        return sa.Numeric(max(precision, scale), scale)
    # A negative scale adds digits before the decimal point.
    digit_count = precision - scale
    if digit_count <= _MAX_INT32_DIGITS:
        return sa.Integer()
    return sa.BigInteger() if digit_count <= _MAX_INT64_DIGITS else sa.Numeric(digit_count, 0)


class OracleDatabase(ConvertingDatabase):
    catalog_class = OracleCatalog

    def begin_snapshot(self) -> None:
        run_sql(self.connection, "SET TRANSACTION READ ONLY")

    def get_read_expression(
        self, column: sa.ColumnClause[Any], sql_type: TypeEngine[Any]
    ) -> sa.ColumnElement[Any]:
        match sql_type:
            case oracle.BINARY_FLOAT() | oracle.BINARY_DOUBLE():
                return column
            # SQLAlchemy fetches these as floats, but an unconstrained NUMBER exactly.
            case sa.Float():
                return sa.cast(column, Declared("NUMBER"))
            case oracle.NUMBER(scale=int(scale)) if scale < 0:
                return sa.cast(column, Declared("NUMBER"))
            # The driver drops the UTC offset, and cannot fetch a named zone in thin mode.
            case oracle.TIMESTAMP(timezone=True):
                return _format_timestamp(column, "TZH:TZM")
            case oracle.TIMESTAMP(local_timezone=True):
                return _format_timestamp(sa.func.sys_extract_utc(column), '"+00:00"')
            case oracle.INTERVAL():
                return sa.func.to_char(column)
            case sa.JSON():
                return sa.func.json_serialize(_return_clob(column))
            case oracle.VECTOR():
                return sa.func.from_vector(_return_clob(column))
        return column

    def convert_values(self, values: Sequence[Any], sql_type: TypeEngine[Any]) -> pa.Array:
        if isinstance(sql_type, oracle.BINARY_FLOAT):
            return convert_float32(values)
        python_types = set(map(type, values))
        # An unconstrained NUMBER arrives as int or Decimal, depending on the value.
        if {int, Decimal} <= python_types:
            values = [value if value is None else Decimal(value) for value in values]
        elif any(python_type.__module__.startswith("oracledb") for python_type in python_types):
            values = [_convert_driver_object(value) for value in values]
        return super().convert_values(values, sql_type)


def _format_timestamp(value: sa.ColumnElement[Any], zone_format: str) -> sa.ColumnElement[Any]:
    return sa.func.to_char(value, sa.literal_column(f"'{TIMESTAMP_FORMAT}{zone_format}'"))


def _return_clob(column: sa.ColumnClause[Any]) -> sa.ColumnElement[Any]:
    """Without this clause, the result is limited to 4,000 bytes."""
    operator = sa.sql.operators.custom_op[Any]("RETURNING CLOB", precedence=100)
    return sa.UnaryExpression(column, modifier=operator)


def _convert_driver_object(value: Any) -> Any:
    """Convert a python-oracledb object, whose `str` is a memory address or a file's content."""
    match type(value).__name__:
        case "LOB" if value.type.name == "DB_TYPE_BFILE":
            return "/".join(value.getfilename())
        case "LOB":
            return value.read()
        case "IntervalYM":
            sign = "-" if value.years < 0 or value.months < 0 else "+"
            return f"{sign}{abs(value.years):02}-{abs(value.months):02}"
        case "DbObject" if value.type.iscollection:
            return [_convert_driver_object(element) for element in value.aslist()]
        case "DbObject":
            names = (attribute.name for attribute in value.type.attributes)
            return {name: _convert_driver_object(getattr(value, name)) for name in names}
    return value
