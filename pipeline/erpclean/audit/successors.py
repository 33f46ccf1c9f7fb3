"""Recognises a fault that a run still reports, but under another id than the stored finding's."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from erpclean.audit.absent_findings import AbsentFindings
from erpclean_rules.checks.findings import OF_SEVERAL_CELLS, WHOLE_TABLE
from erpclean_rules.engine.snapshots import inputs_of

# A different cell takes the blame only if its proposal is this much more likely.
_MIN_CONFIDENCE_GAIN = 0.1
_CURRENT_FIELDS = ["id", "table", "row", "rule", "column", "variant", "kind", "severity"]
_CURRENT_FIELDS += ["evidence", "confidence", "suggestion", "decision", "settled", "is_new"]
# The fields that say which cell is at fault, and what it should be.
_BLAME_FIELDS = ["id", "column", "rule", "variant", "value", "suggestion", "repair", "confidence"]
_BLAME_FIELDS += ["evidence", "message_en", "message_zh", "basis", "cause"]


def find_successors(absent: AbsentFindings, current: pd.DataFrame) -> pd.DataFrame:
    """Pair each absent finding with the findings of `current` that report the same fault.

    The result has the absent finding's columns and index, the successor's with the suffix
    `_current`, and `is_blame_moved`: the successor blames another cell, or by another rule.
    """
    stored = absent.frame.drop(columns="row").join(absent.candidate_rows.rename("row"), how="inner")
    stored = stored.reset_index(names="absent_index")
    successors = current[_CURRENT_FIELDS].add_suffix("_current")
    is_table_level = stored["row"] == WHOLE_TABLE
    # Below its threshold, a table-level finding is replaced by findings on single rows.
    by_rule = successors.drop_duplicates(["table_current", "rule_current", "column_current"])
    pairs = pd.concat(
        [
            _merge_on(stored[~is_table_level], successors, ["table", "row"]),
            _merge_on(stored[is_table_level], by_rule, ["table", "rule", "column"]),
        ],
        ignore_index=True,
    )
    is_same_rule, is_same_column, is_same_variant = (
        pairs[name].fillna("") == pairs[f"{name}_current"].fillna("")
        for name in ("rule", "column", "variant")
    )
    is_same_check = is_same_rule & is_same_column & is_same_variant
    is_renamed = is_same_check & (pairs["is_new_current"] | (pairs["row"] == WHOLE_TABLE))
    is_learned = (pairs["kind"] == "learned") & _share_inputs(pairs)
    is_ambiguous = is_same_rule & pairs["rule"].isin(OF_SEVERAL_CELLS)
    # After an edit, another rule's finding on the row may well be a different fault.
    is_moved = (is_learned & (is_same_rule | pairs["is_unchanged"])) | is_ambiguous
    pairs["is_blame_moved"] = is_moved & ~is_same_check
    return pairs[is_renamed | pairs["is_blame_moved"]].set_index("absent_index")


def _merge_on(stored: pd.DataFrame, successors: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return stored.merge(successors, left_on=names, right_on=[f"{n}_current" for n in names])


def _share_inputs(pairs: pd.DataFrame) -> pd.Series[bool]:
    """Whether either finding of a pair blames a cell that the other rests on."""
    fields = pairs[["column", "inputs", "column_current", "evidence_current"]].to_numpy()
    shares_inputs = [
        current_column in inputs or column in (inputs_of(current_evidence) or ())
        for column, inputs, current_column, current_evidence in fields
    ]
    return pd.Series(shares_inputs, pairs.index, dtype=bool)


def select_retained(successors: pd.DataFrame, decided_ids: Collection[str]) -> pd.DataFrame:
    """Select the pairs in which the stored finding stays, in place of its successor.

    A near tie between two cells would otherwise give an unchanged row another id in each run.
    """
    stored_confidence, current_confidence = (
        successors[f"confidence{suffix}"].where(successors[f"suggestion{suffix}"].notna(), 0)
        for suffix in ("", "_current")
    )
    is_retained = np.logical_and.reduce(
        [
            successors["is_blame_moved"] & successors["is_unchanged"],
            successors["is_new_current"] & ~successors["settled_current"],
            successors["decision_current"].isna() & ~successors["id"].isin(decided_ids),
            successors["kind"] == successors["kind_current"],
            successors["severity"] == successors["severity_current"],
            current_confidence < stored_confidence + _MIN_CONFIDENCE_GAIN,
        ]
    )
    retained = successors[is_retained].sort_values(["id", "id_current"])
    return retained.drop_duplicates("id").drop_duplicates("id_current")


def restore_blame(current: pd.DataFrame, retained: pd.DataFrame) -> pd.DataFrame:
    """Return `current` with each successor in `retained` replaced by the stored finding."""
    if retained.empty:
        return current
    stored = retained.set_index("id_current")[_BLAME_FIELDS]
    replaced_ids = current["id"][current["id"].isin(stored.index)]
    stored = stored.loc[replaced_ids].set_axis(replaced_ids.index)
    stored["proposed"] = stored["suggestion"]
    is_replaced = current.index.isin(stored.index)
    return current.assign(**{n: current[n].mask(is_replaced, stored[n]) for n in stored.columns})
