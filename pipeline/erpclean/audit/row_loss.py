"""Distinguishes rows that were deleted to fix a finding from rows that an extract lost."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.checks.findings import Note
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

# A net loss of at least this share and this many rows is significant.
_SIGNIFICANT_SHARE, _MIN_SIGNIFICANT_ROW_COUNT = 0.1, 2
# A deliberate deletion may also remove a few rows without a finding, such as an order's lines.
_MAX_UNFLAGGED_ROW_COUNT = 10


def _compute_loss_threshold(previous_count: npt.ArrayLike) -> npt.NDArray[np.float64]:
    """Return the smallest number of lost rows that is significant."""
    threshold = _SIGNIFICANT_SHARE * np.asarray(previous_count, np.float64)
    return np.maximum(threshold, _MIN_SIGNIFICANT_ROW_COUNT)


@dataclass(frozen=True)
class RowLoss:
    """Each table's net loss of rows since the run that last saw each finding."""

    # One row for each finding and one column for each table. NaN where the run was pruned.
    previous_counts: pd.DataFrame
    current_counts: Mapping[str, int]
    # By table: how many rows that had a finding are gone.
    deleted_flagged_counts: Mapping[str, int]
    # The tables that are empty or short of their control total.
    incomplete_tables: Collection[str]
    # The tables read through a filter, a query or row-level security, which can hide any row.
    partial_tables: Collection[str]

    def _count_unflagged_loss(self, table_name: str) -> pd.Series[float]:
        lost_count = self.previous_counts[table_name] - self.current_counts[table_name]
        return lost_count - self.deleted_flagged_counts.get(table_name, 0)

    def is_deletion_deliberate(self, table_name: str) -> pd.Series[bool]:
        """For each finding: whether flagged rows account for the rows that the table has lost.

        An incomplete extract loses rows regardless of whether they have a finding.
        """
        limit = min(self.deleted_flagged_counts.get(table_name, 0), _MAX_UNFLAGGED_ROW_COUNT)
        is_complete = table_name not in {*self.incomplete_tables, *self.partial_tables}
        return (self._count_unflagged_loss(table_name) <= limit) & is_complete

    def has_lost_rows(self, table_name: str) -> pd.Series[bool]:
        """For each finding: whether the table has lost significantly many unflagged rows."""
        previous_count = self.previous_counts[table_name]
        lost_count = self._count_unflagged_loss(table_name)
        is_incomplete = table_name in self.incomplete_tables and previous_count != 0
        return (lost_count >= _compute_loss_threshold(previous_count)) | is_incomplete


def create_row_loss_notes(
    previous_counts: Mapping[str, int],
    current_counts: Mapping[str, int],
    unconfirmed_counts: Mapping[str, int],
) -> list[Note]:
    """Report each significant loss, and the findings that missing rows keep from being fixed."""
    notes = []
    for table_name, current_count in current_counts.items():
        previous_count = previous_counts.get(table_name, 0)
        lost_count = previous_count - current_count
        if lost_count >= _compute_loss_threshold(previous_count):
            counts = {"before": previous_count, "now": current_count, "lost": lost_count}
            text = words("rows-lost", share=lost_count / previous_count, **counts)
            notes.append(Note(table_name, text))
    for table_name, finding_count in unconfirmed_counts.items():
        notes.append(Note(table_name, words("rows-missing", count=finding_count)))
    return notes
