"""The one shape of every check: learn from all slices, then judge any one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.coverage import AffectedRows, RelationCoverage
from erpclean_rules.checks.findings import Findings, NotChecked, Note, Scope, Withdrawn
from erpclean_rules.tables.stored import TEXT, Positions
from erpclean_rules.tables.table import Rows, Table

if TYPE_CHECKING:
    from erpclean_rules.config.settings import Settings

# A `Scope` is one that a check covered, beyond those that it knew of before it learned.
Outcome = Findings | NotChecked | Note | Scope | Withdrawn | AffectedRows | RelationCoverage


class Stage(IntEnum):
    """A check sees the findings of the stages before its own."""

    SCHEMA = 0
    MANUFACTURING = 1
    LEARNED = 2


@dataclass(frozen=True)
class Dataset:
    """The tables of one run, with their settings and the findings of earlier stages."""

    tables: Mapping[str, Table]
    settings: Settings
    # The tables to judge. Any other is there only to look values up in, and may lack columns.
    judged: tuple[str, ...]
    earlier: Findings = field(default_factory=lambda: Findings.concat([]))

    def incomplete(self, table: str) -> bool:
        """Read through a filter, short of its control total, or empty though it is needed."""
        own, read = self.settings.tables.get(table), self.tables[table]
        if own and own.rows is not None:
            return read.partial or read.length != own.rows
        return read.partial or not (read.length or (own and own.optional))

    def errors(self, table: str, columns: Iterable[str]) -> Positions:
        """The rows that a rule found in error, in one of these columns or as a whole."""
        column = pc.field("column")
        found = self.earlier.data.filter(
            (pc.field("table") == table)
            & (pc.field("kind") == "rule")
            & (pc.field("severity") == "error")
            & (pc.field("row") >= 0)
            & (column.is_null() | column.isin(pa.array(list(columns), TEXT)))
        )
        return np.unique(np.asarray(found["row"].to_numpy(), dtype=np.int64))


@dataclass(frozen=True)
class Judge:
    """What a check learned, ready for any slice of a table, in any thread or process."""

    table: str
    judge: Callable[[Rows], Iterable[Outcome]]


class Check(ABC):
    stage: ClassVar[Stage] = Stage.SCHEMA
    # The table that names this check's task.
    table: str

    @abstractmethod
    def covers(self) -> Iterable[Scope]:
        """Where it looks. An old finding there that is not found again is fixed."""

    @abstractmethod
    def reads(self) -> Iterable[tuple[str, str]]:
        """Each table and column that it reads. It runs again when a repair changes one."""

    @abstractmethod
    def learn(self, data: Dataset) -> Iterable[Outcome | Judge]:
        """Give a judge for the slices or, on master data held whole, the findings themselves."""
