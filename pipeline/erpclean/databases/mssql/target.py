"""SQL Server as a target."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import mssql
from sqlalchemy.types import NullType, TypeEngine

from erpclean.databases.binding import BindingTypes
from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.exactness import storage_of
from erpclean.databases.mssql.source import MssqlCatalog, MssqlDatabase
from erpclean.databases.source import Database, open_server
from erpclean.databases.target import LOCK_SECONDS, Target
from erpclean.databases.types import Holding, SourceColumn, Types
from erpclean_rules.tables.stored import BYTES, TEXT

_LOCK_STATEMENT = f"""SET NOCOUNT ON; DECLARE @status int;
    EXEC @status = sp_getapplock 'erpclean', 'Exclusive', 'Session', {LOCK_SECONDS * 1000};
    SET NOCOUNT OFF; SELECT CASE WHEN @status >= 0 THEN 1 ELSE 0 END"""
# The server generates every value of a rowversion, and pyodbc loses a variant's base type.
_TYPE_REPLACEMENTS = {"TIMESTAMP": "BINARY(8)", "SQL_VARIANT": None}
# For each type name, a pattern that finds a value which the type would alter or reject.
_LOSSY_VALUE_PATTERNS = {
    # The collation's code page may lack the character, and the length is in bytes.
    **dict.fromkeys(("CHAR", "VARCHAR", "TEXT"), r"[^\x00-\x7f]"),
    # The length is in UTF-16 code units.
    **dict.fromkeys(("NCHAR", "NVARCHAR"), r"[^\x00-\uffff]"),
    **dict.fromkeys(("DATETIMEOFFSET", "XML"), ""),
}


class MssqlTypes(BindingTypes):
    def can_be_key(self, column: SourceColumn) -> bool:
        # Comparisons ignore trailing spaces.
        has_text = TEXT in column.stored_types()
        return super().can_be_key(column) and not (has_text and column.any_match(" $|^$"))

    def as_in_source(self, column: SourceColumn) -> str | None:
        declared = super().as_in_source(column)
        return _TYPE_REPLACEMENTS.get(declared or "", declared)

    def can_store(self, declared: str, changed: list[str]) -> bool:
        pattern = _LOSSY_VALUE_PATTERNS.get(re.split(r"\W", declared)[0])
        return pattern is None or not any(re.search(pattern, value) for value in changed)

    def get_parameter_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        if isinstance(sql_type, sa.String):
            # A VARCHAR parameter would pass through the database's default code page.
            return sa.Unicode(sql_type.length)
        # An untyped NULL is sent as VARCHAR, which SQL Server does not convert to binary.
        return sa.VARBINARY() if storage_of(sql_type) == BYTES else NullType()

    def translate_type(self, sql_type: TypeEngine[Any]) -> TypeEngine[Any]:
        if isinstance(sql_type, sa.DateTime):
            return mssql.DATETIME2()  # type: ignore[no-untyped-call]
        return sql_type

    def text(self, column: SourceColumn) -> Holding:
        length = self.text_length(column)
        if length is None:
            return Holding(sa.NVARCHAR(), TEXT)
        # A character outside the Basic Multilingual Plane takes two code units.
        collation = "Latin1_General_100_BIN2" if column.key_length else None
        return Holding(sa.NVARCHAR(2 * length, collation=collation), TEXT)

    def binary(self, column: SourceColumn) -> Holding:
        return Holding(sa.VARBINARY(column.key_length), BYTES)


class _LockedDatabase(MssqlDatabase):
    """Reads cleaned tables back. The run's lock protects them, so the target needs no snapshots."""

    def begin_snapshot(self) -> None:
        pass


class MssqlTarget(Target):
    catalog_class = MssqlCatalog

    @cached_property
    def types(self) -> Types:
        return MssqlTypes(self.dialect)

    def try_lock(self) -> bool:
        return self.execute(_LOCK_STATEMENT).scalar() == 1

    @cached_property
    def _snapshot(self) -> Database:
        opening = open_server(_LockedDatabase, self.location, self.store, "cannot-write")
        return self._comparing.enter_context(opening)

    def alter(self, cleaned: CleanedTable, change: Alteration) -> None:
        # A column cannot be retyped while it is in the primary key.
        if change.old_key is None and set(change.retyped) & set(cleaned.key):
            change = replace(change, old_key=cleaned.key)
        super().alter(cleaned, change)
