"""The learn and judge steps: every check, stage by stage, on every slice."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import PLACE, Findings, NotChecked, Note, Scope, Withdrawn
from erpclean_rules.checks.protocol import Check, Dataset, Judge, Outcome, Stage
from erpclean_rules.config.manufacturing import RuleSettings, words
from erpclean_rules.core.executors import Executor, Job
from erpclean_rules.core.messages import listed
from erpclean_rules.tables.stored import text_scalar
from erpclean_rules.tables.table import Table

# With fewer cells, a table costs more in Python than in Arrow.
_LIGHT_CELLS = 200_000


@dataclass(frozen=True)
class Verdict:
    checks: Sequence[Check]
    # What each check gave, in the checks' order.
    outcomes: Sequence[Sequence[Outcome]]
    # The user's word on each rule. Later stages still keep clear of a silenced rule's errors.
    rules: Mapping[str, RuleSettings] = field(default_factory=dict)

    def get_outcomes[T](self, outcome_type: type[T]) -> list[T]:
        """Return the outcomes of `outcome_type` from all checks."""
        return [o for outcomes in self.outcomes for o in outcomes if isinstance(o, outcome_type)]

    @property
    def _off(self) -> list[str]:
        return [name for name, own in self.rules.items() if not own.enabled]

    @cached_property
    def untuned(self) -> Findings:
        """With those of the rules that are switched off."""
        parts = (o for own in self.outcomes for o in own if isinstance(o, Findings))
        # Each later step would pay for every small part.
        return Findings(Findings.concat(parts).data.combine_chunks())

    @property
    def findings(self) -> Findings:
        data = self.untuned.data
        for gone in (o for own in self.outcomes for o in own if isinstance(o, Withdrawn)):
            numbered = data.select(PLACE).append_column("n", pa.array(np.arange(len(data))))
            kept = numbered.join(gone.findings.data.select(PLACE), PLACE, join_type="left anti")
            data = data.take(np.sort(kept["n"].to_numpy()))
        if self._off:
            data = data.filter(~pc.field("rule").isin(self._off))
        for name, own in self.rules.items():
            if own.severity:
                its = pc.equal(data["rule"], name)
                severity = pc.if_else(its, text_scalar(own.severity), data["severity"])
                data = data.set_column(data.column_names.index("severity"), "severity", severity)
        return Findings(data)

    @property
    def notes(self) -> list[Note]:
        notes = [o for own in self.outcomes for o in own if isinstance(o, Note)]
        if self._off:
            notes.append(Note(None, words("switched-off", rules=listed(self._off))))
        return list(dict.fromkeys(notes))

    @cached_property
    def covered(self) -> set[Scope]:
        planned = {scope for check in self.checks for scope in check.covers()}
        learned = {o for own in self.outcomes for o in own if isinstance(o, Scope)}
        return {scope for scope in planned | learned if scope.rule not in self._off}

    @cached_property
    def not_checked(self) -> list[NotChecked]:
        """One entry for each scope and reason, however many slices gave it."""
        merged: dict[object, NotChecked] = {}
        for skip in (o for own in self.outcomes for o in own if isinstance(o, NotChecked)):
            known = merged.setdefault((skip.scope, skip.reason), skip)
            if known.rows is not None and skip.rows is not None:
                rows = np.union1d(known.rows, skip.rows)
                merged[skip.scope, skip.reason] = replace(skip, rows=rows)
        return [skip for skip in merged.values() if skip.scope.rule not in self._off]


def judge(data: Dataset, checks: Sequence[Check], executor: Executor) -> Verdict:
    return _judge(data, Verdict(checks, [[] for _ in checks]), range(len(checks)), executor)


def judge_again(
    data: Dataset,
    before: Verdict,
    changed: Collection[tuple[str, str]],
    executor: Executor,
    check_indices: Iterable[int] | None = None,
) -> Verdict:
    """Repeat only the checks that read a changed column, of those at `check_indices` if given."""
    indices = range(len(before.checks)) if check_indices is None else sorted(check_indices)
    touched = [n for n in indices if any(read in changed for read in before.checks[n].reads())]
    return _judge(data, before, touched, executor)


def _judge(data: Dataset, before: Verdict, numbers: Iterable[int], executor: Executor) -> Verdict:
    checks, outcomes, chosen = before.checks, list(before.outcomes), list(numbers)
    for stage in Stage:
        due = [number for number in chosen if checks[number].stage is stage]
        if not due:
            continue
        earlier = [own for check, own in zip(checks, outcomes, strict=True) if check.stage < stage]
        seen = replace(data, earlier=Verdict((), earlier).findings)
        jobs = [_learning(checks[number], seen) for number in due]
        judges: dict[str, list[tuple[int, Judge]]] = {}
        for number, learned in zip(due, executor.map("learn", jobs), strict=True):
            outcomes[number] = [found for found in learned if not isinstance(found, Judge)]
            for found in learned:
                if isinstance(found, Judge):
                    judges.setdefault(found.table, []).append((number, found))
        slices = [
            Job(name, partial(_judge_slice, data.tables[name], part, own), _small(data, name))
            for name, own in judges.items()
            for part in range(len(data.tables[name].slices))
        ]
        for results in executor.map("judge", slices):
            for number, found_there in results:
                outcomes[number] = [*outcomes[number], *found_there]
    return Verdict(checks, outcomes, data.settings.rules)


def _small(data: Dataset, name: str) -> bool:
    table = data.tables.get(name)
    return table is None or table.length * len(table.columns) < _LIGHT_CELLS


def _learning(check: Check, data: Dataset) -> Job[list[Outcome | Judge]]:
    light = all(_small(data, name) for name in {name for name, _ in check.reads()})
    return Job(check.table, lambda: list(check.learn(data)), light)


def _judge_slice(
    table: Table, part: int, judges: Sequence[tuple[int, Judge]]
) -> list[tuple[int, list[Outcome]]]:
    # One `Rows` for all, so that each column is parsed once.
    rows = table.slice(part)
    return [(number, list(one.judge(rows))) for number, one in judges]
