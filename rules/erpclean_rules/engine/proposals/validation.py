"""Withdraws the proposals that the source cannot store, or that violate a rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import pandas as pd

from erpclean_rules.checks.findings import PLACE, Message, Repair
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.core.messages import LANGUAGES, Catalogue
from erpclean_rules.engine.evaluation import Verdict
from erpclean_rules.engine.proposals.trials import CELL_COLUMNS, MESSAGE_COLUMNS, TrialEvaluator
from erpclean_rules.engine.snapshots import inputs_of
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.storability import find_storage_problems
from erpclean_rules.tables.table import text_series

MESSAGES = Catalogue(__file__)

_PROPOSAL_COLUMNS = [*CELL_COLUMNS, "proposed"]
# What a later stage replaces when it adds its own proposal to a rule's finding.
_REPLACED_COLUMNS = ["proposed", "repair", "confidence", *MESSAGE_COLUMNS]


class SourceTypes(Protocol):
    """The column types of one table in the source."""

    @property
    def dialect(self) -> str | None: ...

    def get_source_type(self, name: str) -> str | None: ...


@dataclass(frozen=True)
class ProposalValidator:
    """Validates proposals against `data`, whose tables include the changes made so far."""

    data: Dataset
    # Of each pass so far. The last is that of `data`.
    verdicts: Sequence[Verdict]
    # By table name; absent for a DataFrame.
    origins: Mapping[str, SourceTypes]

    def validate_automatic(self, findings: pd.DataFrame) -> pd.DataFrame:
        """Withdraw the invalid proposals among those that are applied without a decision.

        A derived value is not tried against the rules: a finding on it is reported instead.
        """
        if not findings["apply"].any():
            return findings
        automatic = _select_proposals(findings[findings["apply"]])
        is_derived = automatic["repair"] == Repair.DERIVED
        findings = _withdraw(findings, self._find_storage_problems(automatic[is_derived]))
        return _withdraw(findings, self._find_problems(automatic[~is_derived]))

    def validate_suggestions(self, findings: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
        """Withdraw the invalid proposals among those that wait for a decision.

        findings: of all passes, with a unique index.
        changes: the cells that differ from the source, with the `reason` for each.
        """
        if findings["proposed"].isna().all():
            return findings
        findings = _withdraw(findings, _find_outdated(findings, changes))
        problems = self._find_problems(_select_proposals(findings[~findings["apply"]]))
        if problems.empty:
            return findings
        originals = self._find_replaced_proposals(findings.loc[problems.index])
        findings = _withdraw(findings, problems.drop(originals.index))
        findings.loc[originals.index, _REPLACED_COLUMNS] = originals
        restored = _select_proposals(findings.loc[originals.index])
        return _withdraw(findings, self._find_problems(restored))

    @cached_property
    def _trial_evaluator(self) -> TrialEvaluator:
        return TrialEvaluator(self.data, self.verdicts[-1])

    def _find_problems(self, findings: pd.DataFrame) -> pd.DataFrame:
        """Return the reason, in each language, for each of `findings` whose proposal is invalid."""
        problems = self._find_storage_problems(findings)
        storable = findings.drop(problems.index)
        if storable.empty:
            return problems
        # Ordered by id, so that the result does not depend on the order of the source's rows.
        proposals = storable.sort_values("id")[_PROPOSAL_COLUMNS].drop_duplicates()
        violations = self._trial_evaluator.find_violations(proposals)
        if violations.empty:
            return problems
        reasons = _join_by_index(
            storable, proposals.join(violations, how="inner"), _PROPOSAL_COLUMNS
        )
        return pd.concat([problems, _explain("violates-rule", findings, reasons)])

    def _find_storage_problems(self, findings: pd.DataFrame) -> pd.DataFrame:
        reasons = {}
        for (table_name, column_name), group in findings.groupby(["table", "column"]):
            origin = self.origins.get(str(table_name))
            column = self.data.tables[str(table_name)].columns[str(column_name)]
            # A kind that was only inferred from the values does not restrict new ones.
            column = replace(column, kind=column.kind if column.typed else Kind.TEXT)
            source_type = origin.get_source_type(column.name) if origin else None
            dialect = origin.dialect if origin else None
            problems = find_storage_problems(group["proposed"], column, source_type or "", dialect)
            for index, problem in zip(group.index, problems, strict=True):
                if problem:
                    reasons[index] = [problem.message[language] for language in LANGUAGES]
        frame = pd.DataFrame.from_dict(reasons, orient="index", columns=MESSAGE_COLUMNS)
        return _explain("not-storable", findings, frame)

    def _find_replaced_proposals(self, findings: pd.DataFrame) -> pd.DataFrame:
        """Return the rule's own version of each of `findings` that a later stage has replaced."""
        frames = (v.findings.data.select([*PLACE, *_REPLACED_COLUMNS]) for v in self.verdicts)
        versions = pd.concat(
            frame[frame.duplicated(PLACE, keep="last")] for frame in (f.to_pandas() for f in frames)
        )
        originals = _join_by_index(findings, versions.drop_duplicates(PLACE, keep="last"), PLACE)
        return originals[_REPLACED_COLUMNS]


def _select_proposals(findings: pd.DataFrame) -> pd.DataFrame:
    has_cell = findings["column"].notna() & (findings["row"] >= 0)
    return findings[findings["proposed"].notna() & has_cell]


def _join_by_index(left: pd.DataFrame, right: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Return the row of `right` that matches each row of `left`, under the index of `left`."""
    return left[columns].reset_index(names="index").merge(right, on=columns).set_index("index")


def _find_outdated(findings: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """Return a reason for each undecided proposal that rests on a value that has been changed."""
    undecided = _select_proposals(findings[findings["decision"].isna() & ~findings["applied"]])
    # Discovery reads the source's values, corrected only by its own proposals.
    changed = changes.loc[changes["reason"] != "approved", ["table", "row", "cell"]]
    learned = undecided.loc[undecided["kind"] == "learned", ["table", "row", "evidence"]]
    pairs = learned.reset_index(names="index").merge(changed, on=["table", "row"])
    outdated_indices = [
        index
        for index, evidence, column in pairs[["index", "evidence", "cell"]].to_numpy()
        if column in (inputs_of(evidence) or ())
    ]
    outdated = undecided.index[undecided["settled"] | undecided.index.isin(outdated_indices)]
    return _explain("outdated", findings, pd.DataFrame("", outdated, MESSAGE_COLUMNS))


def _explain(message_key: str, findings: pd.DataFrame, reasons: pd.DataFrame) -> pd.DataFrame:
    """Return the sentence to append to the message of each finding in `reasons`."""
    if reasons.empty:
        return pd.DataFrame(columns=MESSAGE_COLUMNS, dtype="str")
    reason = {language: reasons[f"message_{language}"].tolist() for language in LANGUAGES}
    proposed = findings.loc[reasons.index, "proposed"].tolist()
    message = Message(MESSAGES, message_key, proposed=proposed, reason=reason)
    indices = reasons.index.to_numpy()
    texts = (text_series(message.render(indices, own), reasons.index) for own in LANGUAGES)
    return pd.DataFrame(dict(zip(MESSAGE_COLUMNS, texts, strict=True)))


def _withdraw(findings: pd.DataFrame, explanations: pd.DataFrame) -> pd.DataFrame:
    """Return `findings` without the proposals at the indices of `explanations`."""
    if explanations.empty:
        return findings
    is_withdrawn = findings.index.isin(explanations.index)
    suffixes = explanations.reindex(findings.index, fill_value="")
    return findings.assign(
        proposed=findings["proposed"].mask(is_withdrawn),
        repair=findings["repair"].mask(is_withdrawn, Repair.NONE.value),
        apply=findings["apply"] & ~is_withdrawn,
        # A rule's confidence is below 1 only on account of its proposal.
        confidence=findings["confidence"].mask(is_withdrawn & (findings["kind"] == "rule"), 1.0),
        **{name: findings[name] + suffixes[name] for name in MESSAGE_COLUMNS},
    )
