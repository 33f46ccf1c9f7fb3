"""The checks that run the rules: one on master data, and one on each order or ledger table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from itertools import chain
from pkgutil import iter_modules

import numpy as np

from erpclean_rules.checks.catalog import enabled
from erpclean_rules.checks.findings import Findings, NotChecked, Scope
from erpclean_rules.checks.protocol import Check, Dataset, Outcome, Stage
from erpclean_rules.core.messages import listed
from erpclean_rules.core.threads import are_many, side_by_side
from erpclean_rules.manufacturing import conditions, reporting, rules, user_rules
from erpclean_rules.manufacturing.mapping import Binding
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records, Skipped
from erpclean_rules.manufacturing.registry import PARTS, Part
from erpclean_rules.manufacturing.reporting import Tally

# No rule on orders or ledgers reads these, so their repair need not judge those tables again.
_RECOMPUTED = frozenset({"low_level_code", "cumulative_lead_time"})
# The schema's checks stand for these on any table.
_ALWAYS_CHECKED = {"value-required-missing", "key-duplicate", "reference-missing", "code-malformed"}
# Rules whose findings may lie on the tables of another role than the one that they judge.
_ALSO_ON = {
    "item-low-level-code-stale": "item",
    "bom-level-exceeds-low-level-code": "item",
    "stock-ledger-mismatch": "movement",
    "stock-reservation-mismatch": "reservation",
}
# Beyond this many, findings are worded only once it is known that no question will replace them.
_WORDED_AT_ONCE = 50_000


@cache
def built_in() -> tuple[Part, ...]:
    for module in iter_modules(rules.__path__):
        import_module(f"{rules.__name__}.{module.name}")
    return (*PARTS, *conditions.parts())


@dataclass(frozen=True, eq=False)
class Setup:
    """What all of a run's checks have in common, worked out once for however many tables."""

    bindings: Sequence[Binding]
    plugins: Sequence[str]

    @cached_property
    def by_role(self) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        for binding in self.bindings:
            found.setdefault(binding.subject, []).append(binding)
        return found

    @cached_property
    def _mapped(self) -> set[str]:
        return {f"{b.subject}.{name}" for b in self.bindings for name in b.fields}

    @cached_property
    def reads(self) -> dict[bool, set[tuple[str, str]]]:
        """For the checks on slices, and for the one on master data."""
        return {
            sliced: {(use.table, use.column) for b in self.bindings for use in b.uses(without)}
            for sliced, without in ((True, _RECOMPUTED), (False, frozenset()))
        }

    def parts(self) -> list[Part]:
        return [*built_in(), *(own.part for name in self.plugins for own in user_rules.load(name))]

    def unmet(self, part: Part, own: Sequence[Binding]) -> list[str]:
        def mapped(need: str) -> bool:
            return need in self._mapped or any(need in binding.fields for binding in own)

        return [need for need in part.needs if not any(map(mapped, need.split("|")))]


@dataclass
class PlantCheck(Check):
    stage = Stage.MANUFACTURING

    table: str
    setup: Setup
    # The one table that is judged in slices. Without it, all master data is judged.
    sliced: Binding | None = None

    def _subjects(self) -> Iterator[tuple[list[Binding], list[Part]]]:
        stacks = (own for own in self.setup.by_role.values() if not own[0].sliced)
        for own in [[self.sliced]] if self.sliced else stacks:
            parts = [part for part in self.setup.parts() if own[0].subject in part.roles]
            yield own, [part for part in parts if not self.setup.unmet(part, own)]

    def covers(self) -> list[Scope]:
        return [
            Scope(table, rule)
            for own, parts in self._subjects()
            for part in parts
            for rule in part.rules
            for binding in (*own, *self.setup.by_role.get(_ALSO_ON.get(rule, ""), ()))
            for table in binding.tables
        ]

    def reads(self) -> set[tuple[str, str]]:
        return self.setup.reads[bool(self.sliced)]

    def learn(self, data: Dataset) -> Iterator[Outcome]:
        plant = Plant.of(data, self.setup.bindings)
        subjects = list(self._subjects())

        def judge(subject: tuple[list[Binding], list[Part]]) -> list[Outcome]:
            parts = [p for p in subject[1] if any(enabled(data.settings, rule) for rule in p.rules)]
            return list(self._judge(plant, subject[0][0], parts))

        rows = sum(data.tables[binding.table].length for own, _ in subjects for binding in own)
        yield from chain.from_iterable(side_by_side(judge, subjects, are_many(rows)))
        if not self.sliced:
            yield from self._unmapped(data)
            yield from self._without_lines(data)
        # Other checks add theirs meanwhile, in any order.
        mine = {b.table for own, _ in subjects for b in own}
        yield from sorted((n for n in plant.notes if n.table in mine), key=lambda n: n.text.en)

    def _judge(self, plant: Plant, binding: Binding, parts: list[Part]) -> Iterator[Outcome]:
        tallies: dict[tuple[str, ...], Tally] = {}
        for rows in self._records(plant, binding):
            plant.note_unreadable_flags(rows)
            verdicts, skipped = _verdicts(plant, rows, parts)
            yield from skipped
            for key, own in verdicts.items():
                tally = tallies.setdefault(key, Tally(key[0]))
                tally.count(own)
                if tally.flagged <= _WORDED_AT_ONCE or not (self.sliced or tally.floods(plant)):
                    tally.found += _worded(plant, own, tally.rule)
        listed_in_full = {key: tally for key, tally in tallies.items() if not tally.floods(plant)}
        late = {
            k: t for k, t in listed_in_full.items() if self.sliced and t.flagged > _WORDED_AT_ONCE
        }
        for tally in late.values():
            tally.found = []
        for rows in self._records(plant, binding) if late else ():
            again = [part for part in parts if any(key[0] in part.rules for key in late)]
            for key, own in _verdicts(plant, rows, again)[0].items():
                if key in late:
                    late[key].found += _worded(plant, own, key[0])
        yield reporting.one_for_each_cell([f for t in listed_in_full.values() for f in t.found])
        for key in tallies.keys() - listed_in_full.keys():
            yield from tallies[key].question()

    def _records(self, plant: Plant, binding: Binding) -> Iterator[Records]:
        if self.sliced:
            reader = plant.readers[binding.where]
            every: Iterator[Records] = (Records([view]) for view in reader.slices())
        else:
            every = iter([plant.judged(binding.subject)])
        return filter(len, every)

    def _without_lines(self, data: Dataset) -> Iterator[NotChecked]:
        """An emptied BOM mends no low-level code of the item master."""
        boms = {binding.table for binding in self.setup.by_role.get("bom", ())}
        if boms and not any(data.tables[name].length for name in boms):
            for scope in dict.fromkeys(self.covers()):
                if scope.table not in boms and "low-level-code" in scope.rule:
                    yield NotChecked(scope, words("no-structure"))

    def _unmapped(self, data: Dataset) -> Iterator[NotChecked]:
        """One entry for each rule that has a table to judge, but not the fields to judge it by."""
        lacking: dict[str, list[tuple[list[str], str]]] = {}
        for part in self.setup.parts():
            for role in part.roles:
                if own := self.setup.by_role.get(role):
                    needs = self.setup.unmet(part, own)
                    for rule in part.rules:
                        lacking.setdefault(rule, []).append((needs, own[0].table))
        for rule, options in lacking.items():
            needs, table = min(options, key=lambda option: len(option[0]))
            if needs and rule not in _ALWAYS_CHECKED and enabled(data.settings, rule):
                fields = listed(need.replace("|", " / ") for need in needs)
                yield NotChecked(Scope(table, rule), words("unmapped", fields=fields))


def _verdicts(
    plant: Plant, rows: Records, parts: Collection[Part]
) -> tuple[dict[tuple[str, ...], list[Flagged]], list[NotChecked]]:
    # Absurd figures overflow to infinity, which compares as it should.
    @np.errstate(all="ignore")
    def judge(part: Part) -> list[Flagged | Skipped]:
        return list(part.judge(plant, rows))

    flagged: dict[tuple[str, ...], list[Flagged]] = {}
    skipped: list[NotChecked] = []
    judged = side_by_side(judge, parts, are_many(len(rows)))
    for part, verdicts in zip(parts, judged, strict=True):
        for verdict in verdicts:
            rule = verdict.rule or part.rules[0]
            if isinstance(verdict, Flagged):
                key = (rule, verdict.records.name, verdict.column or verdict.field or "")
                flagged.setdefault(key, []).append(verdict)
            else:
                skipped += reporting.skips(verdict, rule)
    return flagged, skipped


def _worded(plant: Plant, flagged: list[Flagged], rule: str) -> list[Findings]:
    return [found for own in flagged for found in reporting.findings(plant, own, rule)]
