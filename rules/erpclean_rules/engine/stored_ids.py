"""Keeps the ids of findings on keyless rows when their table's columns change.

Such an id hashes every cell of the row, so it changes when a column is added, removed or renamed.
The stored id is recovered by comparing the columns that the stored row and the table share.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from erpclean_rules.engine.stored_rows import StoredRows, parse_stored_rows, read_cells
from erpclean_rules.tables.table import Table

# With the row's cells, these fields identify a finding.
MATCH_FIELDS = ["rule", "column", "variant", "value"]


@dataclass(frozen=True)
class StoredIds:
    """The unfixed findings on keyless rows that the audit log holds."""

    # Has `id`, `table`, `sheet_row`, `row_values` and `MATCH_FIELDS`.
    findings: pd.DataFrame

    def restore_ids(self, current: pd.DataFrame, tables: Mapping[str, Table]) -> pd.Series[str]:
        """Return the ids of `current`, with the stored id wherever a stored finding matches.

        `current` has `id`, `table`, `row` and `MATCH_FIELDS`, for findings on keyless rows.
        """
        ids = current["id"].copy()
        unmatched_current = current[~current["id"].isin(self.findings["id"])]
        unmatched_stored = self.findings[~self.findings["id"].isin(current["id"])]
        for table_name, table_findings in unmatched_current.groupby("table"):
            table, candidates = tables[str(table_name)], table_findings.sort_values("row")
            stored = unmatched_stored[unmatched_stored["table"] == table_name]
            stored = stored.sort_values("sheet_row")
            for stored_rows in parse_stored_rows(stored["row_values"], table):
                matches = _match_findings(candidates, stored, stored_rows, table)
                ids.loc[matches.index] = matches
                candidates = candidates.drop(matches.index)
        return ids


def _match_findings(
    current: pd.DataFrame, stored: pd.DataFrame, stored_rows: StoredRows, table: Table
) -> pd.Series[str]:
    """Return the stored id for each finding of `current` that has one."""
    stored_cells = stored_rows.cells
    # A decision must not move to another row because a few remaining cells happen to be equal.
    if 2 * len(stored_cells.columns) < stored_rows.stored_column_count:
        return current["id"].iloc[:0]
    stored = stored.loc[stored_cells.index]
    current_cells = read_cells(table.take(current["row"].to_numpy()), stored_cells.columns)
    stored_ids = stored["id"].set_axis(_build_match_keys(stored, stored_cells))
    matches = stored_ids.reindex(_build_match_keys(current, current_cells))
    return matches.set_axis(current.index).dropna()


def _build_match_keys(findings: pd.DataFrame, cells: pd.DataFrame) -> pd.MultiIndex:
    """Build a unique key for each finding. Equal rows are numbered in the order of `findings`."""
    parts = [findings[MATCH_FIELDS].fillna(""), cells.set_axis(findings.index)]
    keys = pd.concat(parts, axis=1, ignore_index=True)
    return pd.MultiIndex.from_frame(keys.assign(occurrence=keys.groupby(list(keys)).cumcount()))
