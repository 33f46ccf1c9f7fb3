"""Finds the proposals that violate a rule, by applying them to a copy of the tables.

Proposals are applied in batches, so a batch without violations costs one evaluation of the checks
that read its columns. Violations are traced to proposals by a binary search that runs for all of
them at once, so the number of evaluations is logarithmic in the number of proposals.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from erpclean_rules.checks.catalog import rules
from erpclean_rules.checks.findings import PLACE, WHOLE_TABLE, Findings
from erpclean_rules.checks.protocol import Dataset, Stage
from erpclean_rules.config.manufacturing import RuleSettings
from erpclean_rules.core.executors import Executor
from erpclean_rules.core.messages import LANGUAGES
from erpclean_rules.engine.evaluation import Verdict, judge_again
from erpclean_rules.tables.stored import Mask, Positions
from erpclean_rules.tables.table import patch_tables

CELL_COLUMNS = ["table", "column", "row"]
_ROW_COLUMNS = ["table", "row"]
MESSAGE_COLUMNS = [f"message_{language}" for language in LANGUAGES]
# A round finds one proposal for each violation, and several proposals may cause the same one.
_MAX_ROUNDS = 4


class TrialEvaluator:
    """Evaluates the rule checks on `data` with proposals applied. `verdict` is that of `data`."""

    def __init__(self, data: Dataset, verdict: Verdict) -> None:
        indices = [n for n, check in enumerate(verdict.checks) if check.stage < Stage.LEARNED]
        checks = [verdict.checks[index] for index in indices]
        outcomes = [verdict.outcomes[index] for index in indices]
        self._baseline = Verdict(checks, outcomes, verdict.rules)
        self._known_findings = self._baseline.untuned.data.select(PLACE).to_pandas()
        self._data = self._list_every_row(data)

    def find_violations(self, proposals: pd.DataFrame) -> pd.DataFrame:
        """Return the first violation of each proposal that has one, under that proposal's index.

        proposals: distinct rows with `CELL_COLUMNS` and `proposed`, and a unique index.
        """
        # One proposal for each row and batch, so that alternatives are never applied together.
        batches = proposals.groupby(proposals.groupby(_ROW_COLUMNS).cumcount())
        results = [result for _, batch in batches for result in self._search_batch(batch)]
        return pd.concat(results or [pd.DataFrame(columns=MESSAGE_COLUMNS)])[MESSAGE_COLUMNS]

    def _list_every_row(self, data: Dataset) -> Dataset:
        """Prevent a table-level finding from replacing the violations of a large batch."""
        known = self._known_findings
        summarized_rules = set(known.loc[known["row"] == WHOLE_TABLE, "rule"])
        overrides = {
            name: data.settings.rules.get(name, RuleSettings()).model_copy(
                update={"every_row": True}
            )
            for name in rules().keys() - summarized_rules
        }
        settings = data.settings.model_copy(update={"rules": data.settings.rules | overrides})
        return replace(data, settings=settings)

    def _search_batch(self, batch: pd.DataFrame) -> list[pd.DataFrame]:
        results = []
        for round_index in range(_MAX_ROUNDS):
            violations = self._evaluate(batch, range(len(self._baseline.checks)))
            if violations.empty:
                break
            # A violation is usually in the row of its proposal, which needs no search.
            same_row = _get_indices(violations, batch, _ROW_COLUMNS)
            guesses = same_row if round_index == 0 else np.full(len(violations), -1)
            causes = self._locate_causes(violations, batch, guesses)
            is_confirmed = _get_indices(violations, batch, CELL_COLUMNS) == causes
            if not is_confirmed.all():
                is_suspect = np.bincount(causes, minlength=len(batch)) > 0
                is_confirmed = self._is_reproduced(violations, batch, is_suspect)
            confirmed = violations[is_confirmed].set_index(batch.index[causes[is_confirmed]])
            results.append(confirmed[~confirmed.index.duplicated()])
            batch = batch.drop(confirmed.index)
            is_explained = is_confirmed.all() and (causes == same_row).all()
            if is_explained or batch.empty or (confirmed.empty and (guesses < 0).all()):
                break
        return results

    def _locate_causes(
        self, violations: pd.DataFrame, batch: pd.DataFrame, guesses: Positions
    ) -> Positions:
        """Return an offset into `batch` for each violation. Search where `guesses` is -1."""
        low, high = np.maximum(guesses, 0), np.where(guesses < 0, len(batch), guesses + 1)
        while (is_open := high - low > 1).any():
            # The intervals of one step are equal or disjoint, so one evaluation tests them all.
            middle = (low + high) // 2
            boundaries = np.zeros(len(batch) + 1, dtype=np.int64)
            boundaries[low[is_open]] += 1
            boundaries[middle[is_open]] -= 1
            is_in_lower_half = self._is_reproduced(violations, batch, boundaries.cumsum()[:-1] > 0)
            high = np.where(is_open & is_in_lower_half, middle, high)
            low = np.where(is_open & ~is_in_lower_half, middle, low)
        return low

    def _is_reproduced(self, violations: pd.DataFrame, batch: pd.DataFrame, subset: Mask) -> Mask:
        """Return which of the `violations` of `batch` also occur with only its `subset` applied."""
        if subset.all():
            return np.ones(len(violations), dtype=bool)
        checks, check_indices = self._baseline.checks, set(violations["check_index"])
        last_stage = max(checks[index].stage for index in check_indices)
        check_indices |= {n for n, check in enumerate(checks) if check.stage < last_stage}
        return _is_among(violations, self._evaluate(batch[subset], check_indices), PLACE)

    def _evaluate(self, proposals: pd.DataFrame, check_indices: Collection[int]) -> pd.DataFrame:
        """Return the violations that the checks at `check_indices` report for `proposals`."""
        baseline = self._baseline
        data = replace(self._data, tables=patch_tables(self._data.tables, proposals, "proposed"))
        changed = set(zip(proposals["table"], proposals["column"], strict=True))
        verdict = judge_again(data, baseline, changed, Executor(), check_indices)
        frames = [
            Verdict((), [outcomes], baseline.rules)
            .findings.data.select([*PLACE, *MESSAGE_COLUMNS])
            .to_pandas()
            .assign(check_index=index, is_constraint=verdict.checks[index].stage is Stage.SCHEMA)
            for index, outcomes in enumerate(verdict.outcomes)
            if outcomes is not baseline.outcomes[index]
            and any(isinstance(outcome, Findings) and len(outcome) for outcome in outcomes)
        ]
        if not frames:
            return pd.DataFrame(columns=PLACE)
        findings = pd.concat(frames, ignore_index=True)
        is_proposed_cell = _is_among(findings, proposals, CELL_COLUMNS)
        is_new = ~_is_among(findings, self._known_findings, PLACE) & ~self._was_skipped(findings)
        # Correcting a price or lead time makes the values calculated from it stale, as expected.
        calculated_rules = [name for name, rule in rules().items() if rule.calculated]
        is_new &= is_proposed_cell | ~findings["rule"].isin(calculated_rules)
        is_new &= ~findings["rule"].isin([n for n, rule in rules().items() if rule.redundant_row])
        # A constraint that the proposed value itself fails counts even if the old value failed it.
        is_violation = is_new | (is_proposed_cell & findings["is_constraint"])
        violations: pd.DataFrame = findings[is_violation & (findings["row"] != WHOLE_TABLE)]
        return violations

    def _was_skipped(self, findings: pd.DataFrame) -> Mask:
        """Return the `findings` in rows that were not checked before, which may not be new."""
        was_skipped = np.zeros(len(findings), dtype=bool)
        for skip in self._baseline.not_checked:
            is_in_scope = np.ones(len(findings), dtype=bool)
            for name, value in vars(skip.scope).items():
                if value is not None:
                    is_in_scope &= (findings[name] == value).to_numpy()
            if skip.rows is not None and is_in_scope.any():
                is_in_scope &= np.isin(findings["row"], skip.rows)
            was_skipped |= is_in_scope
        return was_skipped


def _get_indices(left: pd.DataFrame, right: pd.DataFrame, columns: list[str]) -> Positions:
    """Return the offset of the first row of `right` that equals each row of `left`, or -1."""
    if right.empty:
        return np.full(len(left), -1)
    offsets = right[columns].assign(offset=np.arange(len(right))).drop_duplicates(columns)
    return left[columns].merge(offsets, "left", columns)["offset"].fillna(-1).to_numpy(np.int64)


def _is_among(left: pd.DataFrame, right: pd.DataFrame, columns: list[str]) -> Mask:
    return _get_indices(left, right, columns) >= 0
