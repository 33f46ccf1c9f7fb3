"""What people decided about findings, as a run uses it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import OF_SEVERAL_CELLS, Scope
from erpclean_rules.engine.evaluation import Verdict
from erpclean_rules.engine.identity import basis_of
from erpclean_rules.engine.snapshots import as_value, canonical, inputs_of, parse_row
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.stored import TEXT, Positions, mask_of
from erpclean_rules.tables.table import Table

# What each action makes of a finding.
OUTCOMES = {
    "approve": "approved",
    "correct": "approved",
    "accept": "accepted",
    "reject": "rejected",
}
_REASONS = {"approve": "approved", "correct": "corrected"}
_DECISION = ["id", "basis", "action", "sequence", "decided_value", "decided_column", "decided_old"]
# What a finding that no check gives tonight keeps from the night on which one last did.
KEPT = ["table", "column", "rule", "variant", "kind", "severity", "repair", "confidence"]
KEPT += ["evidence", "message_en", "message_zh"]


@dataclass(frozen=True)
class Decisions:
    # The decision in force for each id, and the finding as last stored if it has not ended.
    standing: pd.DataFrame = field(default_factory=pd.DataFrame)

    def apply(self, findings: pd.DataFrame, source: Mapping[str, Table]) -> pd.DataFrame:
        """Add `decision` and, where a `cell` is to change, its `new_value` and the `reason`."""
        automatic = findings["repair"].where(findings["apply"]).replace("suggested", "predicted")
        if self.standing.empty:
            return findings.assign(
                decision=pd.Series(None, findings.index, dtype="str"),
                sequence=pd.Series(None, findings.index, dtype="Int64"),
                reason=automatic,
                cell=findings["column"],
                new_value=findings["proposed"],
            )
        matched = findings[["id", "basis"]].merge(
            self.standing[_DECISION], how="left", on=["id", "basis"]
        )
        matched.index = findings.index
        named = matched["decided_column"].notna()
        if named.any():
            holds = _named_cell_holds(matched[named].join(findings[["table", "row"]]), source)
            matched.loc[holds.index[~holds], _DECISION[2:]] = None
        action = matched["action"]
        return findings.assign(
            decision=action.map(OUTCOMES).astype("str"),
            sequence=matched["sequence"],
            reason=automatic.where(action.isna(), action.map(_REASONS)).astype("str"),
            cell=findings["column"].fillna(matched["decided_column"]),
            new_value=findings["proposed"].where(action.isna(), matched["decided_value"]),
        )

    def carried(
        self,
        found: Sequence[pd.DataFrame],
        verdict: Verdict,
        source: Mapping[str, Table],
        identify: Callable[[pd.DataFrame], pd.DataFrame],
    ) -> pd.DataFrame | None:
        """The settled findings that no check gave, though their values have not changed.

        A model may stop flagging a cell, and a check may be skipped. Neither undoes a decision.
        """
        known = self.standing
        if known.empty:
            return None
        seen = pd.concat([frame[["id", "basis"]] for frame in found])
        absent = known[_has_column(known, source) & (known["action"] != "reject")]
        # Tonight's model may rest the same finding on other columns. The old ones still count.
        again = _pairs(absent).isin(_pairs(seen[seen["id"].isin(absent["id"])]))
        absent = absent[~again & ((absent["kind"] == "learned") | ~absent["id"].isin(seen["id"]))]
        if absent.empty:
            return None
        parts = [
            _candidates(own, source[own["table"].iloc[0]], verdict)
            for _, own in absent.groupby(["table", "rule", "column", "variant"], dropna=False)
        ]
        if absent["rule"].isin(OF_SEVERAL_CELLS).any():
            parts.append(_blamed_elsewhere(absent, verdict.findings.frame, identify))
        candidates = pd.concat(parts, ignore_index=True)
        if candidates.empty:
            return None
        fresh = identify(candidates.assign(proposed=None, rests_on=None, cause=None))
        earlier = absent[["id", "value", "basis", "cause", "suggestion", *KEPT]]
        place = fresh[["id", "value", "row", "key", "sheet_row", "on_repair"]]
        kept = place.merge(earlier, on=["id", "value"]).rename(columns={"suggestion": "proposed"})
        return kept.assign(apply=False, impact=0.0)


def _has_column(findings: pd.DataFrame, source: Mapping[str, Table]) -> pd.Series[bool]:
    """Whether `source` still has each finding's table and, if it names one, its column."""
    columns = [(name, column) for name, table in source.items() for column in ("", *table.columns)]
    locations = pd.MultiIndex.from_arrays([findings["table"], findings["column"].fillna("")])
    return pd.Series(locations.isin(columns), findings.index)


def _pairs(findings: pd.DataFrame) -> pd.Series[str]:
    return findings["id"] + findings["basis"]


def _blamed_elsewhere(
    absent: pd.DataFrame, found: pd.DataFrame, identify: Callable[[pd.DataFrame], pd.DataFrame]
) -> pd.DataFrame:
    """The rows whose fault is still there in the same values, but laid on another cell tonight."""
    own = absent[absent["rule"].isin(OF_SEVERAL_CELLS)]
    columns = own[["table", "rule", "column"]].drop_duplicates()
    moved = identify(found.drop(columns="column").merge(columns, on=["table", "rule"]))
    return moved.loc[_pairs(moved).isin(_pairs(own)), [*KEPT, "row"]]


def without_echoes(findings: pd.DataFrame, carried: pd.DataFrame) -> pd.DataFrame:
    """Drop what a model now says, in other words, of values that a person has settled.

    It may rest on another relation tonight, or blame another column of the same combination.
    """
    accepted = carried[(carried["decision"] == "accepted") & (carried["kind"] == "learned")]
    fresh = findings[(findings["kind"] == "learned") & findings["decision"].isna()]
    pairs = fresh[["id", "table", "row", "rule", "column"]].merge(
        accepted[["table", "row", "rule", "column", "evidence"]], on=["table", "row"]
    )
    names = ["id", "column_x", "column_y", "rule_x", "rule_y", "evidence"]
    echoes = [
        id
        for id, column, settled, rule, same, evidence in pairs[names].to_numpy()
        if column == settled or (rule == same and column in (inputs_of(evidence) or ()))
    ]
    repeated = findings["id"].isin([*echoes, *carried["id"]]) & findings["decision"].isna()
    return findings[~repeated].reset_index(drop=True)


def _named_cell_holds(decided: pd.DataFrame, source: Mapping[str, Table]) -> pd.Series[bool]:
    """A correction to a whole row's finding rests also on the cell that it names."""
    holds = pd.Series(False, decided.index)
    for (name, column), own in decided.groupby(["table", "decided_column"]):
        table = source[str(name)]
        if column in table.columns:
            then = [as_value(json.loads(text)) for text in own["decided_old"]]
            now = table.take(own["row"].to_numpy()).cells(str(column))
            pairs = zip(canonical(now.column, then), now.text.to_pylist(), strict=True)
            holds.loc[own.index] = np.array([before == after for before, after in pairs])
    return holds


def _candidates(absent: pd.DataFrame, table: Table, verdict: Verdict) -> pd.DataFrame:
    """For one check's absent findings, each row that may be theirs. The id will tell."""
    first = absent.iloc[0]
    column = None if pd.isna(first["column"]) else str(first["column"])
    scopes = Scope(table.name, first["rule"], column, first["variant"]).enclosing()
    skips = [skip.rows for skip in verdict.not_checked if skip.scope in scopes]
    some_rows = [rows for rows in skips if rows is not None]
    learned = first["kind"] == "learned"
    anywhere = learned or scopes.isdisjoint(verdict.covered) or len(some_rows) < len(skips)
    positions = np.empty(0, dtype=np.int64)
    if pd.isna(first["row_values"]):
        positions = np.array([-1] if anywhere else [], dtype=np.int64)
    elif anywhere or skips:
        positions = _unchanged_rows(absent, table, column, learned)
        if not anywhere:
            positions = np.intersect1d(positions, np.concatenate(some_rows))
    return absent[KEPT].iloc[np.zeros(len(positions), dtype=np.int64)].assign(row=positions)


def _unchanged_rows(
    absent: pd.DataFrame, table: Table, column: str | None, learned: bool
) -> Positions:
    rows = [parse_row(text) for text in absent["row_values"]]
    inputs = inputs_of(absent["evidence"].iloc[0])
    if inputs is None:
        # A model that rested on unnamed values may be content because those were put right.
        alone = absent.assign(rests_on=None)
        wider = learned and not basis_of(alone).equals(absent["basis"])
        inputs = list(rows[0]) if wider or column is None else []
    watched = [*table.key, *inputs, *([column] if column else [])]
    if not table.columns.keys() >= set(watched):
        return np.empty(0, dtype=np.int64)
    then = [canonical(table.columns[name], (row.get(name) for row in rows)) for name in watched]
    wanted = pa.array([_joined(cells) for cells in zip(*then, strict=True)], TEXT)
    found = [
        part.index[mask_of(pc.is_in(row_text(part, watched, "\x00"), wanted))]
        for part in table.rows()
    ]
    return np.concatenate(found).astype(np.int64)


def _joined(cells: Sequence[str | None]) -> str:
    return "\x00".join(cell or "" for cell in cells)
