"""What every kind of source gives."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy.types import NullType, TypeEngine

from erpclean.config.model import TableConfig
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Text
from erpclean_rules.tables.stored import Positions
from erpclean_rules.tables.table import Table


@dataclass(frozen=True)
class Span:
    """Some rows of a SQLite table, which follow each other, by their row ids."""

    first: int
    rows: int
    # All of them, where they have gaps.
    row_ids: Positions | None = None


@dataclass(frozen=True)
class Copy:
    """The run's private SQLite file, where a table has exactly the rows that were read."""

    path: Path
    encoding: str
    spans: Sequence[Span]

    def row_ids(self, positions: Positions) -> Positions:
        """Of the rows at these ascending positions."""
        row_ids, start = np.empty_like(positions), 0
        for span in self.spans:
            here = slice(*np.searchsorted(positions, [start, start + span.rows]))
            offsets = positions[here] - start
            row_ids[here] = offsets + span.first if span.row_ids is None else span.row_ids[offsets]
            start += span.rows
        return row_ids


@dataclass(frozen=True)
class Origin:
    """Where a table came from: what publishing and the SQL changes need to know."""

    # None for a file.
    dialect: str | None = None
    schema: str | None = None
    # None for a query.
    table: str | None = None
    types: Mapping[str, TypeEngine[Any]] = field(default_factory=dict)
    # Each type in the source's own words, where another such database can take it as it is.
    declared: Mapping[str, str] = field(default_factory=dict)
    # The key that the source itself enforces.
    key: tuple[str, ...] = ()
    copy: Copy | None = None
    # The columns that the source declares NOT NULL.
    not_null: frozenset[str] = frozenset()
    read_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def get_source_type(self, name: str) -> str | None:
        """Return the type of column `name` in the source, or None where it is unknown."""
        sql_type = self.types.get(name)
        is_unknown = sql_type is None or isinstance(sql_type, NullType)
        return self.declared.get(name) or (None if is_unknown else repr(sql_type))


@dataclass(frozen=True)
class Extract:
    table: Table
    origin: Origin
    # How the table was read, where the user should know, such as a totals row left out.
    notes: tuple[Text, ...] = ()


class UnreadableTable(ErpcleanError):
    """One table is missing or cannot be read; the source as a whole can."""


class MissingTable(UnreadableTable):
    pass


class Source(ABC):
    @abstractmethod
    def names(self) -> list[str]:
        """The tables that may be cleaned unasked."""

    @abstractmethod
    def columns(self, name: str) -> list[str]:
        """The columns of one of `names()`, without reading its rows."""

    def masters(self, name: str, options: TableConfig) -> Mapping[str, Collection[str]]:
        """The tables that its foreign keys refer to, with the columns that they use."""
        return {}

    @abstractmethod
    def read(self, name: str, options: TableConfig, only: Collection[str] | None) -> Extract:
        """Read a table, or at least the columns in `only`. Called from several threads."""
