"""What is asked of a run, and what it gives back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from erpclean.databases.quality import Unsettled, cleaned_frame
from erpclean_rules.checks.findings import NotChecked, Note
from erpclean_rules.core.messages import Language
from erpclean_rules.tables.table import Table

FINDING_FIELDS = [
    *("id", "table", "column", "key", "rule", "kind", "severity", "value", "proposed"),
    *("repair", "confidence", "applied", "cause", "status", "message"),
]


@dataclass(frozen=True)
class Request:
    tables: tuple[str, ...] = ()
    allow_shrink: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class Reshaped:
    """How a source table's columns differ from the last run's."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    retyped: tuple[str, ...]


@dataclass(eq=False)
class Run:
    name: str
    as_of: date
    language: Language
    started_at: datetime
    rows: Mapping[str, int]
    # Every column that the audit log keeps, ranked, for all findings but the fixed.
    ledger: pd.DataFrame = field(repr=False)
    changes: pd.DataFrame = field(repr=False)
    not_checked: Sequence[NotChecked] = field(repr=False)
    notes: Sequence[Note] = field(repr=False)
    timings: Mapping[str, float] = field(repr=False)
    fixed: int = 0
    # The row counts that were last published, also of tables that have since vanished.
    rows_before: Mapping[str, int] = field(default_factory=dict, repr=False)
    reshaped: Mapping[str, Reshaped] = field(default_factory=dict, repr=False)
    # None until it is published.
    id: int | None = None
    target: str | None = None
    report: Path | None = None
    # Kept by `erpclean.check` alone: a run's slices are gone when it ends.
    tables: Mapping[str, Table] = field(default_factory=dict, repr=False)
    frames: Mapping[str, pd.DataFrame] = field(default_factory=dict, repr=False)
    unsettled_rows: Unsettled = field(default_factory=dict, repr=False)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """The fields of `erpclean findings --format json`, most urgent first."""
        return public_findings(self.ledger, self.language)

    def cleaned(self, table: str) -> pd.DataFrame:
        """After `erpclean.check`: the given frame with the repairs, and `_quality`."""
        return cleaned_frame(self.frames[table], self.tables[table], self.unsettled_rows)

    def unsettled(self, severity: str) -> int:
        """How many findings of this run still need a person."""
        ledger = self.ledger
        waiting = ~ledger["settled"] & (ledger["status"] != "not-rechecked")
        return int((waiting & (ledger["severity"] == severity)).sum())

    @property
    def failed_checks(self) -> list[str]:
        """The rules whose check raised an exception, so that their findings may be missing."""
        return sorted({skip.scope.rule for skip in self.not_checked if skip.has_failed})

    def summary(self) -> dict[str, Any]:
        return {
            "run": self.id,
            "name": self.name,
            "as_of": self.as_of.isoformat(),
            "target": self.target,
            "report": self.report and str(self.report),
            "tables": dict(self.rows),
            "findings": len(self.ledger),
            "errors": self.unsettled("error"),
            "warnings": self.unsettled("warning"),
            "new": int(self.ledger["status"].isin(["new", "returned"]).sum()),
            "fixed": self.fixed,
            "changes": len(self.changes),
            "not_checked": [
                {
                    "table": skip.scope.table,
                    "rule": skip.scope.rule,
                    "column": skip.scope.column,
                    "rows": None if skip.rows is None else len(skip.rows),
                    "reason": skip.reason[self.language],
                }
                for skip in self.not_checked
            ],
            "failed_checks": self.failed_checks,
            "notes": [{"table": n.table, "text": n.text[self.language]} for n in self.notes],
            "seconds": {step: round(seconds, 3) for step, seconds in self.timings.items()},
        }


def public_findings(ledger: pd.DataFrame, language: str) -> pd.DataFrame:
    keys = json.loads("[" + ",".join(ledger["key"].tolist()) + "]")
    frame = ledger.assign(
        key=pd.Series(keys, ledger.index, dtype=object), message=ledger[f"message_{language}"]
    )
    return frame[FINDING_FIELDS].reset_index(drop=True)
