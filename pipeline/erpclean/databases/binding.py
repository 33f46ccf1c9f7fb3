"""Keeps a column's source type in a target that does not convert text parameters reliably."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.connections import Declared
from erpclean.databases.types import SourceColumn, Types
from erpclean_rules.tables.storability import find_storage_problems
from erpclean_rules.tables.stored import as_text


class BoundType(Declared):
    """A type written as `text` in DDL, whose stored values are bound as Python objects.

    Decimals and dates are stored as text. SQL Server and Oracle would parse that text by the
    session's language, so it is parsed here, as `value_type` says. `parameter_type` is the
    dialect's implementation of the type that tells the driver how to send the result.
    """

    cache_ok = True

    def __init__(
        self, text: str, value_type: TypeEngine[Any], parameter_type: TypeEngine[Any]
    ) -> None:
        super().__init__(text)
        self.value_type = value_type
        self.parameter_type = parameter_type

    def get_dbapi_type(self, dbapi: Any) -> Any:
        return self.parameter_type.get_dbapi_type(dbapi)

    def bind_processor(self, dialect: sa.Dialect) -> Callable[[Any], Any]:
        parse = _get_parser(self.value_type)
        process = self.parameter_type.bind_processor(dialect)

        def bind_value(value: Any) -> Any:
            parsed = value if value is None or parse is None else parse(value)
            return process(parsed) if process else parsed

        return bind_value


def _get_parser(value_type: TypeEngine[Any]) -> Callable[[Any], Any] | None:
    match value_type:
        case sa.Integer():
            return int
        case sa.Float():
            return float
        case sa.Numeric():
            return lambda value: Decimal(str(value))
        case sa.Date() | sa.DateTime(timezone=False):
            return datetime.fromisoformat
        case sa.String():
            return str
    return None


class BindingTypes(Types):
    def as_in_source(self, column: SourceColumn) -> str | None:
        declared = super().as_in_source(column)
        if declared is None:
            return None
        changed = as_text(column.changed_values()).drop_null().to_pylist()
        if not changed:
            return declared
        # NOT NULL does not apply to a cleaned table.
        nullable = replace(column.table.columns[column.name], required=False)
        problems = find_storage_problems(changed, nullable, declared, self.dialect.name)
        return declared if not any(problems) and self.can_store(declared, changed) else None

    def can_store(self, declared: str, changed: list[str]) -> bool:
        """Return whether type `declared` keeps `changed`, which are within its range and size."""
        return True

    def create_declared_type(self, declared: str, column: SourceColumn) -> TypeEngine[Any]:
        parameter_type = self.get_parameter_type(column.sql_type).dialect_impl(self.dialect)
        return BoundType(declared, column.sql_type, parameter_type)

    def get_parameter_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        """`NullType` lets the driver choose by the Python type of the value."""
        return NullType()
