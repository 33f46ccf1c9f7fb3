"""The types in which MySQL and MariaDB hold a column exactly."""

import re
from typing import Any

import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.dialects import mysql
from sqlalchemy.types import TypeEngine

from erpclean.databases.types import Holding, SourceColumn, Types
from erpclean_rules.tables.stored import BYTES, TEXT, as_text

# All of a row's VARCHARs share 65,535 bytes, at four a character.
_ROW_CHARACTERS = 15_000


class MysqlTypes(Types):
    # An index entry holds 3,072 bytes.
    key_length = 760
    longest_varchar = _ROW_CHARACTERS
    most_digits = 65

    def __init__(self, dialect: sa.Dialect, collations: set[str]) -> None:
        super().__init__(dialect)
        self.collations = collations

    def as_in_source(self, column: SourceColumn) -> str | None:
        declared, sql_type = super().as_in_source(column), column.sql_type
        if not declared:
            return None
        name, _, collation = declared.partition(" COLLATE ")
        changed = as_text(column.changed_values())
        plain = collation.startswith("utf8mb4") or pc.all(pc.string_is_ascii(changed)).as_py()
        unfit = (
            collation and collation not in self.collations,
            name in ("uuid", "inet4", "inet6") and not getattr(self.dialect, "is_mariadb", False),
            # A key on these covers only their first characters.
            column.key_length and re.search("text|blob", name),
            # A lenient server stores a wrong choice as an empty one, which a strict one refuses.
            isinstance(sql_type, sa.Enum) and "" not in sql_type.enums and column.any_match("^$"),
            len(changed) and (isinstance(sql_type, mysql.SET | mysql.TINYTEXT) or plain is False),
            len(changed) and re.match("bit|year|binary", name),
        )
        if any(unfit):
            return None
        # Without NULL, an older server fills a TIMESTAMP in with the time of writing.
        return declared + (
            " NULL" if name.startswith("timestamp") and not column.key_length else ""
        )

    def spelled(self, sql_type: TypeEngine[Any], column: SourceColumn) -> Holding | None:
        holding = super().spelled(sql_type, column)
        if holding and isinstance(sql_type, sa.DateTime):
            return Holding(mysql.DATETIME(fsp=6), holding.storage)
        too_fine = isinstance(sql_type, sa.Numeric) and (sql_type.scale or 0) > 30
        return None if too_fine else holding

    def text(self, column: SourceColumn) -> Holding:
        length = self.text_length(column)
        if column.key_length:
            # The usual collations would take ab, AB and "ab " for one key.
            exact = next(
                c for c in ("utf8mb4_nopad_bin", "utf8mb4_0900_bin") if c in self.collations
            )
            return Holding(mysql.VARCHAR(length, collation=exact), TEXT)
        widths = (getattr(kind, "length", None) or 0 for kind in column.origin.types.values())
        fits = length and sum(w for w in widths if w <= _ROW_CHARACTERS) <= _ROW_CHARACTERS
        return Holding(mysql.VARCHAR(length) if fits else mysql.LONGTEXT(), TEXT)

    def binary(self, column: SourceColumn) -> Holding:
        return super().binary(column) if column.key_length else Holding(mysql.LONGBLOB(), BYTES)
