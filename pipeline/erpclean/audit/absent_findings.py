"""Compares each stored finding that a run did not produce with the source as it is now."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.checks.findings import WHOLE_TABLE
from erpclean_rules.engine.identity import basis_of
from erpclean_rules.engine.snapshots import inputs_of
from erpclean_rules.engine.stored_rows import RowMatcher, parse_stored_rows, read_cells
from erpclean_rules.tables.stored import Mask
from erpclean_rules.tables.table import Rows, Table

type Names = npt.NDArray[np.object_]

# The `row` of a finding whose row the table no longer has.
MISSING_ROW = -2
# A keyless row with fewer columns may be a different row as soon as two of its cells differ.
_MIN_COLUMN_COUNT_FOR_TWO_EDITS = 5
_MIN_EQUAL_CELL_COUNT = 2


@dataclass(frozen=True)
class AbsentFindings:
    # The stored columns, and:
    # row: the index of its row, WHOLE_TABLE or MISSING_ROW;
    # inputs: the columns that its check read, as far as its evidence names them;
    # is_unchanged: the source still holds every value of the row that the finding rested on;
    # is_cell_edited: its row was found by key, and the flagged cell has changed;
    # is_proposal_adopted: the source now holds the value that its check proposed;
    # is_on_repair: its value was not the source's, but a change in the cleaned table.
    frame: pd.DataFrame
    # Every row that may be a finding's row, under the index of `frame`.
    candidate_rows: pd.Series[int]

    def count_deleted_rows(self) -> dict[str, int]:
        """Count, by table, the flagged rows that are gone. Duplicates match one surviving row."""
        row_level = self.frame[self.frame["row"] != WHOLE_TABLE]
        stored_rows = row_level.drop_duplicates(["table", "key", "sheet_row"])
        surviving_rows = row_level[row_level["row"] >= 0].drop_duplicates(["table", "row"])
        counts = stored_rows["table"].value_counts()
        counts = counts.sub(surviving_rows["table"].value_counts(), fill_value=0)
        return {str(table_name): max(int(count), 0) for table_name, count in counts.items()}


def locate_findings(
    stored: pd.DataFrame, source: Mapping[str, Table], new_findings: pd.DataFrame
) -> AbsentFindings:
    """Locate the rows of `stored` in `source`, and compare their cells with the stored ones."""
    inputs = [
        {column, *(inputs_of(evidence) or ())} - {""}
        for column, evidence in zip(stored["column"].fillna(""), stored["evidence"], strict=True)
    ]
    frame = stored.assign(
        row=np.where(stored["key"] == "{}", WHOLE_TABLE, MISSING_ROW),
        inputs=pd.Series(inputs, stored.index, dtype=object),
        is_unchanged=False,
        is_cell_edited=False,
        is_proposal_adopted=False,
        is_on_repair=False,
    )
    candidate_rows = [frame["row"][frame["row"] == WHOLE_TABLE]]
    for table_name, findings in frame.groupby("table"):
        table = source[str(table_name)]
        new_rows = new_findings["row"][new_findings["table"] == table_name]
        flagged_rows = table.take(np.unique(new_rows[new_rows >= 0].to_numpy(np.int64)))
        for stored_rows in parse_stored_rows(findings["row_values"], table):
            cells = stored_rows.cells
            column_names = findings["column"].loc[cells.index].fillna("").to_numpy(object)
            matches, is_keyed = _find_rows(cells, column_names, table)
            rows = matches[~matches.index.duplicated()]
            frame.loc[rows.index, "row"] = rows
            comparison = _compare_cells(findings.loc[cells.index], cells, rows, table)
            comparison["is_cell_edited"] &= is_keyed
            frame.loc[cells.index, list(comparison)] = comparison
            is_edited = ~is_keyed & ~comparison["is_unchanged"].to_numpy()
            similar_rows = _find_similar_rows(
                cells[is_edited], column_names[is_edited], flagged_rows
            )
            candidate_rows += [matches, *similar_rows]
    pairs = pd.concat(candidate_rows)
    return AbsentFindings(frame, pairs[~pairs.reset_index().duplicated().to_numpy()])


def _find_rows(
    cells: pd.DataFrame, column_names: Names, table: Table
) -> tuple[pd.Series[int], Mask]:
    """Return each finding's matching rows, the best first, and whether its row has a key."""
    key = list(table.key) if set(table.key) <= set(cells.columns) else []
    is_keyed = (cells[key].to_numpy() != "").any(axis=1)
    key_matches = RowMatcher(cells[key], table.rows()).match_rows(is_keyed)
    needs_cells = ~is_keyed | cells.index.isin(key_matches.index[key_matches.index.duplicated()])
    if not needs_cells.any():
        return key_matches, is_keyed
    cells, column_names = cells[needs_cells], column_names[needs_cells]
    matcher = RowMatcher(cells, table.rows(), max_ignored_count=1)
    exact_matches = matcher.match_rows(np.ones(len(cells), bool))
    # A keyless row that was corrected differs only in the flagged cell.
    is_unmatched = ~is_keyed[needs_cells] & ~cells.index.isin(exact_matches.index)
    corrected_matches = [
        matcher.match_rows(is_unmatched & (column_names == name), [name])
        for name in set(column_names[is_unmatched])
        if len(cells.columns) > 1
    ]
    return pd.concat([exact_matches, key_matches, *corrected_matches]), is_keyed


def _find_similar_rows(
    cells: pd.DataFrame, column_names: Names, flagged_rows: Rows
) -> Iterator[pd.Series[int]]:
    """Yield the `flagged_rows` that differ from a keyless row in one cell besides the flagged."""
    if cells.empty or not len(flagged_rows) or len(cells.columns) <= _MIN_EQUAL_CELL_COUNT:
        return
    matcher = RowMatcher(cells, [flagged_rows], max_ignored_count=2)
    allows_two_edits = len(cells.columns) >= _MIN_COLUMN_COUNT_FOR_TWO_EDITS
    for flagged_name, edited_name in product(set(column_names), cells.columns):
        ignored_names = [edited_name, flagged_name] if allows_two_edits else [edited_name]
        yield matcher.match_rows(column_names == flagged_name, ignored_names)


def _compare_cells(
    findings: pd.DataFrame, cells: pd.DataFrame, rows: pd.Series[int], table: Table
) -> pd.DataFrame:
    """Return the `is_` columns of `AbsentFindings.frame` for `findings`, found at `rows`."""
    current_cells = read_cells(table.take(np.asarray(rows, np.int64)), cells.columns)
    current_values = current_cells.set_axis(rows.index).reindex(cells.index).to_numpy(object)
    stored_values = cells.to_numpy(object)
    is_different = current_values != stored_values
    is_proposal = current_values == findings["suggestion"].to_numpy(object)[:, None]
    is_flagged = findings["column"].fillna("").to_numpy()[:, None] == cells.columns.to_numpy()
    names = list(cells.columns)
    is_input = np.array([[name in inputs for name in names] for inputs in findings["inputs"]], bool)
    # Any cell may matter to a finding that rests on more than its value, but names no inputs.
    rests_on_value = basis_of(findings.assign(rests_on=None)) == findings["basis"]
    names_inputs = (findings["inputs"].map(len) > 1) | (rests_on_value & is_flagged.any(axis=1))
    is_input[~names_inputs.to_numpy()] = True
    is_present = cells.index.isin(rows.index)
    is_other_value = stored_values != findings["value"].fillna("").to_numpy()[:, None]
    comparison = {
        "is_unchanged": is_present & ~(is_different & is_input).any(axis=1),
        "is_cell_edited": is_present & (is_different & is_flagged).any(axis=1),
        "is_proposal_adopted": (is_proposal & is_flagged).any(axis=1),
        "is_on_repair": (is_other_value & is_flagged).any(axis=1),
    }
    return pd.DataFrame(comparison, cells.index)


def get_evidence_field(findings: pd.DataFrame, field_name: str) -> pd.Series:
    """Return one member of each finding's JSON evidence, or None."""
    values = [json.loads(text).get(field_name) for text in findings["evidence"].fillna("{}")]
    return pd.Series(values, findings.index, dtype=object)
