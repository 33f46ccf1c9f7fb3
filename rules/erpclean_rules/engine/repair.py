"""The repair step: choose the changes, and judge the changed tables again until nothing changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import pyarrow as pa

from erpclean_rules.checks.coverage import AffectedRows
from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.core.executors import Executor
from erpclean_rules.engine.decisions import Decisions, without_echoes
from erpclean_rules.engine.evaluation import Verdict, judge, judge_again
from erpclean_rules.engine.identity import digest, identify, repeated_keys
from erpclean_rules.engine.proposals.validation import ProposalValidator, SourceTypes
from erpclean_rules.engine.snapshots import json_objects, json_values
from erpclean_rules.engine.stored_ids import StoredIds
from erpclean_rules.tables.stored import TEXT, Positions
from erpclean_rules.tables.table import Table, patch_tables, text_series

# `cell` is the finding's column or, for a whole row, the one that a correction names.
CELL = ["table", "cell", "row"]


@dataclass(frozen=True)
class Repaired:
    # The source's tables, with the changes as patches.
    tables: Mapping[str, Table]
    # With `applied`, and `settled` where the cleaned table is no longer in doubt.
    findings: pd.DataFrame
    changes: pd.DataFrame
    # Of the source, before any change.
    verdict: Verdict
    repeated: Mapping[str, Positions]
    # For the table-level findings that remain after the changes.
    affected_rows: Sequence[AffectedRows]


def judge_and_repair(
    data: Dataset,
    checks: Sequence[Check],
    decisions: Decisions,
    executor: Executor,
    stored_ids: StoredIds | None = None,
    origins: Mapping[str, SourceTypes] | None = None,
) -> Repaired:
    first = verdict = judge(data, checks, executor)
    validator = ProposalValidator(data, [verdict], origins or {})
    repeated = repeated_keys(first.untuned, data.tables)
    tables = data.tables
    passes: list[pd.DataFrame] = []
    changes: list[pd.DataFrame] = []
    carried: list[pd.DataFrame] = []

    def decided(verdict: Verdict, tables: Mapping[str, Table]) -> pd.DataFrame:
        named = partial(
            identify, source=data.tables, judged=tables, repeated=repeated, stored_ids=stored_ids
        )
        found = _after_corrections(named(verdict.findings.frame), changes)
        found = validator.validate_automatic(found)
        if (kept := decisions.carried([found, *passes], verdict, data.tables, named)) is not None:
            carried.append(decisions.apply(kept.astype(found.dtypes[kept.columns]), data.tables))
        found = decisions.apply(found, data.tables)
        if kept is not None:
            found = pd.concat([found, carried[-1]], ignore_index=True)
        return without_echoes(found, pd.concat(carried)) if carried else found

    # Only a person changes a cell twice, so this ends.
    while True:
        passes.append(executor.one("reconcile", partial(decided, verdict, tables)))
        new = _choose(passes, changes)
        changes.append(new)
        if new.empty:
            break
        tables = executor.one("repair", partial(_patched, data.tables, _latest(changes)))
        touched = set(zip(new["table"], new["cell"], strict=True))
        verdict = judge_again(replace(data, tables=tables), verdict, touched, executor)
        verdicts = [*validator.verdicts, verdict]
        validator = replace(validator, data=replace(data, tables=tables), verdicts=verdicts)
    made = _latest(changes) if len(changes) > 1 else new
    findings = _merged(passes, changes, made)
    findings = executor.one("repair", partial(validator.validate_suggestions, findings, made))
    findings = _show_applied_values(findings, made)
    # False for a finding that appears only after a change to the cleaned tables.
    findings["in_source"] = len(passes) == 1 or findings["id"].isin(passes[0]["id"])
    described = _described(made, data.tables, tables)
    affected_rows = verdict.get_outcomes(AffectedRows)
    return Repaired(tables, findings, described, first, repeated, affected_rows)


def _after_corrections(findings: pd.DataFrame, changes: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A whole row's fault that its correction did not mend is a new finding."""
    for made in changes:
        tried = made[made["column"].isna()]
        again = findings["id"].isin(tried["id"])
        if again.any():
            renamed = digest(findings[again], ["id", "basis"])
            own_cause = again & (findings["cause"] == findings["id"])
            findings.loc[own_cause, "cause"] = renamed
            findings.loc[again, "id"] = renamed
            findings.loc[again, "on_repair"] = True
    return findings


def _choose(passes: Sequence[pd.DataFrame], before: Sequence[pd.DataFrame]) -> pd.DataFrame:
    findings = passes[-1]
    wanted = findings[findings["reason"].notna() & findings["cell"].notna()]
    if wanted.empty:
        return wanted
    wanted = wanted[(wanted["new_value"] != wanted["value"].fillna("")) | wanted["column"].isna()]
    for earlier in before:
        wanted = wanted[~wanted["id"].isin(earlier["id"])]
    if wanted.empty:
        return wanted
    by_hand = wanted[wanted["decision"].notna()].sort_values("sequence")
    # What a person said of a cell binds every check that would change it.
    spoken_for = pd.concat([own.loc[own["decision"].notna(), CELL] for own in passes])
    free = ~_cells(wanted).isin(_cells(spoken_for))
    automatic = wanted[free & wanted["decision"].isna() & ~wanted["on_repair"]]
    guess = automatic["reason"] == "predicted"
    automatic = automatic[guess == guess.groupby([automatic[n] for n in CELL]).transform("min")]
    # Two equally good reasons for different values prove neither.
    agreed = automatic.groupby(CELL)["new_value"].transform("nunique") == 1
    chosen = pd.concat([automatic[agreed].sort_values("id", ascending=False), by_hand])
    return chosen.drop_duplicates(CELL, keep="last")


def _cells(findings: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(findings[CELL])


def _latest(changes: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(changes).drop_duplicates(CELL, keep="last").sort_values(CELL)


def _patched(tables: Mapping[str, Table], changes: pd.DataFrame) -> dict[str, Table]:
    return patch_tables(tables, changes.assign(column=changes["cell"]), "new_value")


def _merged(
    passes: Sequence[pd.DataFrame], changes: Sequence[pd.DataFrame], made: pd.DataFrame
) -> pd.DataFrame:
    """Each finding as first seen or, if decided, applied or proposed anew, as it was then."""
    findings = passes[0].assign(applied=False)
    mended = findings["applied"]
    if len(passes) > 1:
        decided = [own[own["decision"].notna()] for own in passes]
        findings = pd.concat([*changes, *decided, _get_revised_findings(passes), *passes])
        findings = findings.drop_duplicates("id", ignore_index=True)
        new_value = _get_new_values(findings, made)
        stands = findings["id"].isin(passes[-1]["id"])
        applied = new_value.notna() & ~(findings["on_repair"] & stands)
        mended = applied | ~stands
        findings = findings.assign(applied=applied)
    unproven = (
        (findings["repair"] == "derived") & ~findings["applied"] & findings["decision"].isna()
    )
    return findings.assign(
        settled=mended | (findings["decision"] == "accepted"),
        repair=findings["repair"].mask(unproven, "suggested"),
    )


def _get_revised_findings(passes: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the findings of the last pass whose proposal differs from that of an earlier pass."""
    proposals = pd.concat(findings[["id", "proposed"]] for findings in passes).drop_duplicates()
    revised_ids = proposals.loc[proposals["id"].duplicated(), "id"]
    return passes[-1][passes[-1]["id"].isin(revised_ids)]


def _get_new_values(findings: pd.DataFrame, changes: pd.DataFrame) -> pd.Series[str]:
    return findings[CELL].merge(changes[[*CELL, "new_value"]], "left", CELL)["new_value"]


def _show_applied_values(findings: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """Move each check's proposal to `suggestion`, and put the applied value in `proposed`."""
    proposed = findings["proposed"]
    if findings["applied"].any():
        proposed = _get_new_values(findings, changes).where(findings["applied"], proposed)
    return findings.assign(suggestion=findings["proposed"], proposed=proposed)


def _described(
    changes: pd.DataFrame, source: Mapping[str, Table], cleaned: Mapping[str, Table]
) -> pd.DataFrame:
    """Each change with its old value and, in `stored_values`, what an UPDATE needs, exactly."""
    old, stored = [pa.array([], TEXT)], [pa.array([], TEXT)]
    for (name, column), own in changes.groupby(["table", "cell"]):
        before, after = (t[str(name)].take(own["row"].to_numpy()) for t in (source, cleaned))
        key = {part: json_values(before.stored(part)) for part in before.table.key}
        facts = {
            "old": json_values(before.stored(str(column))),
            "new": json_values(after.stored(str(column))),
            "key": json_objects(key) if key else pa.array(["{}"] * len(own), TEXT),
        }
        old.append(before.cells(str(column)).text)
        stored.append(json_objects(facts))
    kept = changes[["id", *CELL, "key", "sheet_row", "new_value", "reason"]].reset_index(drop=True)
    return kept.rename(columns={"cell": "column"}).assign(
        old_value=text_series(pa.concat_arrays(old)),
        stored_values=text_series(pa.concat_arrays(stored)),
    )
