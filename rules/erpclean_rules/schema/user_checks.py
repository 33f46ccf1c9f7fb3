"""Runs users' `checks`: a row fails where its condition is false, and NULL passes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from erpclean_rules.checks.findings import Findings, Message, NotChecked, Scope, flag
from erpclean_rules.checks.protocol import Check, Dataset, Judge, Outcome
from erpclean_rules.core.errors import Problem
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.expressions.conditions import Condition
from erpclean_rules.expressions.evaluation import BoundCondition, ConditionError, false_for_each
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import text_scalar
from erpclean_rules.tables.table import Rows, Table

words = Catalogue(__file__)
RULE = "check-failed"

Bound = Mapping[Condition, BoundCondition]


@dataclass
class ConditionsCheck(Check):
    table: str
    # For the source's values. A repair may call for more decimal places.
    bound: Bound

    def covers(self) -> list[Scope]:
        return [Scope(self.table, RULE, variant=condition.text) for condition in self.bound]

    def reads(self) -> list[tuple[str, str]]:
        return [(self.table, name) for condition in self.bound for name in condition.columns]

    def learn(self, data: Dataset) -> Iterator[Judge]:
        table, bound = data.tables[self.table], self.bound
        if table.patches:
            bound = {own: BoundCondition.bind(own, table, data.settings.as_of) for own in bound}
        yield Judge(self.table, partial(_judge, bound))


def _judge(bound: Bound, rows: Rows) -> Iterator[Outcome]:
    try:
        falses = false_for_each(list(bound.values()), rows)
    except ConditionError as error:
        if len(bound) > 1:
            # One that breaks must not cost the others.
            for condition, own in bound.items():
                yield from _judge({condition: own}, rows)
            return
        [text] = (condition.text for condition in bound)
        reason = words("check-broke", condition=text, reason=error)
        scope = Scope(rows.table.name, RULE, variant=text)
        yield NotChecked(scope, reason, rows.index.to_numpy(), has_failed=True)
        return
    for condition, false in zip(bound, falses, strict=True):
        if false.any():
            yield _flag(condition, rows.where(false))


def _flag(condition: Condition, bad: Rows) -> Findings:
    names = tuple(condition.columns)
    facts = [
        joined_text([text_scalar(n), bad.cells(n).text.fill_null("NULL")], " = ") for n in names
    ]
    values = joined_text(facts, ", ")
    return flag(
        bad.table.name,
        bad.index,
        RULE,
        Message(words, "check-failed", condition=condition.text, values=values),
        column=names[0] if len(names) == 1 else None,
        variant=condition.text,
        rests_on=values,
        evidence={"inputs": names},
    )


def plan_conditions(table: Table, texts: Sequence[str], today: date) -> Iterator[Check | Problem]:
    """A clash of types is known before anything runs."""
    bound = {own: BoundCondition.bind(own, table, today) for own in map(Condition, texts)}
    for number, own in enumerate(bound.values()):
        if reason := own.clash(table):
            where = f"tables.{table.name}.checks[{number}]"
            yield Problem(where, words("check-clashes", reason=reason))
    yield ConditionsCheck(table.name, bound)
