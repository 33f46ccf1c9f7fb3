"""A column's name, kind and way of spelling its values."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from erpclean_rules.core.messages import Text

Mark = Literal[".", ","]
Order = Literal["dmy", "mdy", "ymd"]


class Kind(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    DATE = "date"
    BOOLEAN = "boolean"
    BINARY = "binary"

    @property
    def numeric(self) -> bool:
        return self in (Kind.INTEGER, Kind.NUMBER)


@dataclass(frozen=True)
class Doubt:
    """Why a column cannot be read as numbers, or as dates, until a setting says how."""

    about: Kind
    reason: Text


@dataclass(frozen=True)
class Spelling:
    """How numbers and dates are written in a column of text. By default, as a program does."""

    decimal: Mark = "."
    # Of the parts of 05/03/2024. While it is unknown, such a value is no date.
    order: Order | None = None
    # As a spreadsheet may save it: 1,234.5, 5- and (5) are numbers, and 45356 may be a date.
    saved: bool = False
    # A percent or currency sign that the column's numbers carry.
    symbol: str = ""
    # A typical cell, which a new value is made to look like.
    example: str = ""
    doubt: Doubt | None = None


@dataclass(frozen=True)
class Collation:
    """The differences that a database overlooks when it compares a column's text."""

    case_blind: bool = False
    accent_blind: bool = False
    ignores_trailing_blanks: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = Kind.TEXT
    # Reflected, declared or needed by a check. Otherwise the values decide the kind.
    typed: bool = False
    required: bool = False
    # CHAR(n), or its export: trailing blanks fill the width, and mean nothing.
    padded: bool = False
    spelling: Spelling = Spelling()
    collation: Collation = Collation()
    # Holds credentials in the source, so every value is NULL here.
    secret: bool = False
