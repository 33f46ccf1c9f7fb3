"""One fault, one finding: what discovery leaves to rules, and what it adds to theirs."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from erpclean_rules.checks.findings import (
    OF_SEVERAL_CELLS,
    SCHEMA,
    Findings,
    Message,
    Repair,
    Withdrawn,
)
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.messages import LANGUAGES, Catalogue
from erpclean_rules.tables.stored import Mask
from erpclean_rules.tables.table import text_series

words = Catalogue(__file__)

_CELL = ["table", "column", "row"]
_SURE = 0.8


def reconciled(findings: Findings, data: Dataset) -> Iterator[Findings | Withdrawn]:
    if not len(findings):
        return
    own = findings.data.select([*_CELL, "rule", "evidence", "confidence", "proposed"]).to_pandas()
    for name in ("inputs", "tied"):
        own[name] = [json.loads(evidence)[name] for evidence in own["evidence"]]
    # A value from among peers is a guess, however sure the blame.
    own["sure"] = (own["confidence"] >= _SURE) & own["proposed"].notna()
    own["sure"] &= own["rule"] != "number-unusual"
    theirs = data.earlier.data.select(
        [*_CELL, "rule", "proposed", "confidence", "apply"]
    ).to_pandas()
    taken = _is_among(own, theirs.dropna(subset="column")) | own.duplicated(_CELL).to_numpy()
    needless = _is_patched(own, data) | _is_declared(own, data.settings)
    # Each pair of a finding and a rule's, on another cell that it rests on or on the whole row.
    met = (
        own[~taken]
        .reset_index()
        .merge(theirs.reset_index(), on=["table", "row"], suffixes=("", "_rule"))
    )
    compares = met["rule_rule"].isin(OF_SEVERAL_CELLS)
    near = (met["inputs"] + met["tied"]).where(compares, met["inputs"])
    rests = zip(met["column_rule"], near, strict=True)
    met = met[np.array([pd.isna(column) or column in inputs for column, inputs in rests], bool)]
    moved = met[met["sure"] & met["rule_rule"].isin(OF_SEVERAL_CELLS) & ~met["apply"]]
    moved = moved[moved["column_rule"].notna() & ~needless[moved["index"]]]
    blamed = _is_among(moved.assign(column=moved["column_rule"]), own)
    moved = moved[~blamed].drop_duplicates("index_rule")
    # A value does not follow from a cell that a rule has found wrong, and knows how to mend.
    explained = (met["rule"] == "dependency-broken") & met["proposed_rule"].notna()
    explained &= ~met["rule_rule"].isin(OF_SEVERAL_CELLS)
    echoes = np.isin(own.index, [*met.loc[~met["sure"] | explained, "index"], *moved["index"]])
    # The same holds once that cell is repaired, and the rule's finding is gone.
    is_weak = (~own["sure"] | (own["rule"] == "dependency-broken")).to_numpy()
    echoes |= is_weak & _has_patched_input(own, data)
    yield Findings(findings.data.filter(~(taken | needless | echoes)))
    yield _with_proposals(own, theirs, data.earlier)
    if len(moved):
        gone = Findings(data.earlier.data.take(moved["index_rule"].to_numpy()))
        yield Withdrawn(gone)
        yield _proposing(gone, moved, "other-data-blames")


def _is_among(cells: pd.DataFrame, others: pd.DataFrame) -> Mask:
    ours, theirs = (pd.MultiIndex.from_frame(frame[_CELL]) for frame in (cells, others))
    return np.asarray(ours.isin(theirs))


def _is_patched(own: pd.DataFrame, data: Dataset) -> Mask:
    found = np.zeros(len(own), bool)
    for name, table in data.tables.items():
        for column, patch in table.patches.items():
            there = (own["table"] == name) & (own["column"] == column)
            found |= (there & own["row"].isin(patch.positions)).to_numpy()
    return found


def _has_patched_input(findings: pd.DataFrame, data: Dataset) -> Mask:
    """Return the `findings` that rest on a changed cell that discovery has not flagged itself."""
    if not any(table.patches for table in data.tables.values()):
        return np.zeros(len(findings), dtype=bool)
    inputs = findings[["table", "row", "inputs"]].explode("inputs").dropna()
    inputs = inputs.rename(columns={"inputs": "column"})
    is_changed = _is_patched(inputs, data) & ~_is_among(inputs, findings)
    return np.asarray(findings.index.isin(inputs.index[is_changed]))


def _is_declared(own: pd.DataFrame, settings: Settings) -> Mask:
    found, tables = np.zeros(len(own), bool), {*own["table"]}
    for name, column, rules in (said for said in _declared(settings) if said[0] in tables):
        there = own["column"] == column
        if rules is None:
            # Nor is another column blamed because the classified one does not follow from it.
            rests = np.array([column in inputs for inputs in own["inputs"]])
            there |= rests & (own["rule"] == "dependency-broken")
        else:
            there &= own["rule"].isin(rules)
        found |= (there & (own["table"] == name)).to_numpy()
    return found


def _declared(settings: Settings) -> Iterator[tuple[str, str, list[str] | None]]:
    """Each column that the configuration speaks for, and the rules made needless; None for all."""
    for table, own in settings.tables.items():
        for name, column in own.columns.items():
            if column.values is not None or column.pattern is not None:
                yield table, name, ["spelling-variant", "pattern-broken"]
            if column.required is not None:
                yield table, name, ["value-unexpectedly-blank"]
        for detector in own.outliers:
            yield from ((table, name, ["number-unusual"]) for name in detector.columns)
        for classifier in own.classify:
            yield table, classifier.column, None


def _with_proposals(own: pd.DataFrame, theirs: pd.DataFrame, earlier: Findings) -> Findings:
    """The findings of rules that name no value, or a weaker guess, with the one that fits."""
    valued = own.dropna(subset="proposed").drop_duplicates(_CELL)
    met = theirs.reset_index().merge(valued, on=_CELL, suffixes=("_rule", ""))
    weaker = met["sure"] & (met["confidence"] > met["confidence_rule"]) & ~met["apply"]
    yields = met["proposed_rule"].isna() | (weaker & (met["proposed"] != met["proposed_rule"]))
    met = met[yields.groupby([met[name] for name in _CELL]).transform("all").astype(bool)]
    chosen = Findings(earlier.data.take(met["index"].to_numpy()))
    return _proposing(chosen, met, "other-data-shows") if len(met) else chosen


def _proposing(findings: Findings, cells: pd.DataFrame, key: str) -> Findings:
    frame, given = findings.frame, ["column", "proposed", "confidence"]
    frame[given] = cells[given].reset_index(drop=True)
    frame["repair"] = Repair.SUGGESTED.value
    added = Message(words, key, column=frame["column"], proposed=frame["proposed"])
    for language in LANGUAGES:
        frame[f"message_{language}"] += text_series(added.render(np.arange(len(frame)), language))
    return Findings(pa.Table.from_pandas(frame, SCHEMA, preserve_index=False))
