"""Gives a status to each stored finding that a run did not produce.

Absence alone proves nothing. A finding is fixed only if its check ran on its row, no other finding
reports the same fault, and a change in the source, other than lost rows, explains the absence.
"""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from erpclean.audit.absent_findings import (
    MISSING_ROW,
    AbsentFindings,
    get_evidence_field,
    locate_findings,
)
from erpclean.audit.row_loss import RowLoss
from erpclean.audit.successors import find_successors, restore_blame, select_retained
from erpclean_rules.checks.coverage import RelationCoverage
from erpclean_rules.checks.findings import Scope
from erpclean_rules.engine.evaluation import Verdict
from erpclean_rules.engine.repair import Repaired
from erpclean_rules.schema.completeness import RULE as INCOMPLETE_RULE
from erpclean_rules.tables.grouping import groups
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of

FIXED, NOT_RECHECKED = "fixed", "not-rechecked"
# Never stored: the finding's last state ends, and no state follows it.
WITHDRAWN = "withdrawn"
# A member of the evidence of a finding that only a change to the cleaned tables gave rise to.
_AFTER_REPAIR = "after_repair"


@dataclass(frozen=True)
class RecheckResult:
    # The run's findings, some of them under the id and blame of the finding that they continue.
    current: pd.DataFrame
    # FIXED, NOT_RECHECKED or WITHDRAWN, for each stored finding that `current` does not continue.
    statuses: pd.Series[str]
    # By table: how many findings are NOT_RECHECKED only because rows are missing.
    unconfirmed_counts: Mapping[str, int]


def mark_after_repair(findings: pd.DataFrame) -> pd.DataFrame:
    """Record in `evidence` which of `findings` the source does not have by itself."""
    if findings["in_source"].all():
        return findings
    evidence = findings["evidence"][~findings["in_source"]].fillna("{}")
    marked = evidence.map(
        lambda text: json.dumps(json.loads(text) | {_AFTER_REPAIR: True}, ensure_ascii=False)
    )
    return findings.assign(evidence=findings["evidence"].where(findings["in_source"], marked))


def recheck_findings(
    stored: pd.DataFrame,
    current: pd.DataFrame,
    repaired: Repaired,
    decided_ids: Collection[str],
    read_previous_counts: Callable[[pd.DataFrame], pd.DataFrame],
) -> RecheckResult:
    """Classify `stored`, the absent findings of the tables that the run publishes.

    `current` has the run's findings, with `is_new`. `read_previous_counts` gives
    `RowLoss.previous_counts` for a frame of stored findings.
    """
    if stored.empty:
        return RecheckResult(current, stored["status"], {})
    source = {name: replace(table, patches={}) for name, table in repaired.tables.items()}
    absent = locate_findings(stored, source, current[current["is_new"]])
    frame = absent.frame
    relation_results = _get_relation_results(frame, repaired.verdict)
    # A correction may make discovery prefer an equivalent relation to the one behind the finding.
    is_checked = frame["is_proposal_adopted"] | relation_results["is_evaluated"]
    is_checked &= _is_in_checked_scope(frame, repaired)

    successors = find_successors(absent, current)
    retained = select_retained(successors[is_checked[successors.index].to_numpy()], decided_ids)
    is_replaced = ~successors["is_blame_moved"] | successors["is_unchanged"]
    is_after_repair = get_evidence_field(frame, _AFTER_REPAIR).notna() & ~frame["is_cell_edited"]
    is_withdrawn = frame.index.isin(successors.index[is_replaced.to_numpy()]) | (
        is_checked & (frame["is_on_repair"] | is_after_repair)
    )

    is_resolved = is_checked & ~is_withdrawn & ~frame.index.isin(successors.index)
    is_resolved &= ~relation_results["is_violated"]
    row_loss = RowLoss(
        read_previous_counts(frame),
        {name: table.length for name, table in source.items()},
        absent.count_deleted_rows(),
        set(current["table"][current["rule"] == INCOMPLETE_RULE]),
        {name for name, table in source.items() if table.partial},
    )
    is_unconfirmed = is_resolved & _may_be_hidden_by_row_loss(absent, row_loss, repaired.verdict)
    is_resolved &= ~is_unconfirmed
    # A model that is fitted again may accept the very values that it flagged before.
    is_refitted = (frame["kind"] == "learned") & frame["is_unchanged"]
    is_refitted &= ~relation_results["depends_on_other_rows"]

    conditions = [is_withdrawn | (is_resolved & is_refitted), is_resolved]
    statuses = pd.Series(np.select(conditions, [WITHDRAWN, FIXED], NOT_RECHECKED), frame.index)
    unconfirmed_counts = frame["table"][is_unconfirmed].value_counts()
    return RecheckResult(
        restore_blame(current, retained),
        statuses.drop(retained.index),
        {str(table_name): count for table_name, count in unconfirmed_counts.items()},
    )


def _group_by_scope(findings: pd.DataFrame) -> Iterator[tuple[Scope, Positions]]:
    """Yield each scope with the offsets of its findings."""
    fields = (pa.array(findings[name], TEXT) for name in ("table", "rule", "column", "variant"))
    return ((Scope(*values), offsets) for values, offsets in groups(*fields))


def _is_in_checked_scope(findings: pd.DataFrame, repaired: Repaired) -> Mask:
    """Whether each finding's rule ran on its column, and did not skip its row."""
    is_checked, verdict = np.zeros(len(findings), bool), repaired.verdict
    rows = findings["row"].to_numpy()
    for scope, offsets in _group_by_scope(findings):
        scopes = scope.enclosing()
        has_column = not scope.column or scope.column in repaired.tables[scope.table].columns
        is_checked[offsets] = has_column and not scopes.isdisjoint(verdict.covered)
        for skip in (skip for skip in verdict.not_checked if skip.scope in scopes):
            is_checked[offsets] &= (
                False if skip.rows is None else ~np.isin(rows[offsets], skip.rows)
            )
    return is_checked


def _get_relation_results(findings: pd.DataFrame, verdict: Verdict) -> dict[str, Mask]:
    """Return what the discovered relation behind each finding says of its row in this run.

    A finding that comes from no relation counts as evaluated, and as not violated.
    """
    relation_names = pa.array(get_evidence_field(findings, "relation"), TEXT)
    offsets_by_relation = dict(groups(pa.array(findings["table"]), relation_names))
    rows, is_unchanged = findings["row"].to_numpy(), findings["is_unchanged"].to_numpy(bool)
    is_evaluated = mask_of(relation_names.is_null()).copy()
    is_violated, depends_on_other_rows = np.zeros((2, len(findings)), bool)
    for coverage in verdict.get_outcomes(RelationCoverage):
        offsets = offsets_by_relation.get((coverage.table_name, coverage.relation_name))
        if offsets is None:
            continue
        if coverage.row_indices is not None:
            is_covered = np.isin(rows[offsets], coverage.row_indices) | (
                rows[offsets] == MISSING_ROW
            )
            # The other row of a violation may merely be in another partition.
            offsets = offsets[
                is_covered & ~(is_unchanged[offsets] & coverage.depends_on_other_rows)
            ]
        is_evaluated[offsets] = True
        is_violated[offsets] |= np.isin(rows[offsets], coverage.violation_indices)
        depends_on_other_rows[offsets] = coverage.depends_on_other_rows
    return {
        "is_evaluated": is_evaluated,
        "is_violated": is_violated,
        "depends_on_other_rows": depends_on_other_rows,
    }


def _may_be_hidden_by_row_loss(
    absent: AbsentFindings, row_loss: RowLoss, verdict: Verdict
) -> pd.Series[bool]:
    """Whether rows that an extract lost could explain each finding's absence."""
    frame = absent.frame
    is_row_lost, is_input_lost = (pd.Series(False, frame.index) for _ in range(2))
    for table_name in frame["table"].unique():
        in_table = frame["table"] == table_name
        is_missing = in_table & (frame["row"] == MISSING_ROW)
        is_row_lost |= is_missing & ~row_loss.is_deletion_deliberate(table_name)
        is_unknown = row_loss.previous_counts[table_name].isna()
        is_input_lost |= in_table & (row_loss.has_lost_rows(table_name) | is_unknown)
    losses = {name: row_loss.has_lost_rows(name) for name in row_loss.current_counts}
    losses = {name: has_lost for name, has_lost in losses.items() if has_lost.any()}
    for scope, offsets in _group_by_scope(frame) if losses else ():
        for table_name in losses.keys() & _get_input_tables(scope, verdict):
            is_input_lost.iloc[offsets] |= losses[table_name].iloc[offsets]
    # The other lines of a loop, or the twin of a duplicate, depend on the lost row.
    is_input_lost |= frame["cause"].isin(frame["cause"][is_row_lost])
    return is_row_lost | (is_input_lost & ~frame["is_cell_edited"])


def _get_input_tables(scope: Scope, verdict: Verdict) -> set[str]:
    """Return the tables that the checks covering `scope` read."""
    scopes = scope.enclosing()
    return {
        table_name
        for check, outcomes in zip(verdict.checks, verdict.outcomes, strict=True)
        if not scopes.isdisjoint([*check.covers(), *(o for o in outcomes if isinstance(o, Scope))])
        for table_name, _ in check.reads()
    }
