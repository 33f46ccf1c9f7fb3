"""Values that no column decides outright, but that stand for a while or come from a short list."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from erpclean_rules.checks.findings import Message, PerRow
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.copies import Copy
from erpclean_rules.discovery.dependencies import Dependency
from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Codes, Field, Floats
from erpclean_rules.discovery.formulas import Formula
from erpclean_rules.discovery.mistakes import COINCIDENCE, classify
from erpclean_rules.discovery.neighbours import in_force, in_time
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.relations import Relation, words
from erpclean_rules.discovery.sheets import Groups, Sheet, Tally, View

_LISTED = 8
_SHORT_LIST = 15


class Standing(Relation):
    """A value that varies for some items, and never for others: a stray one there is odd."""

    rule = Dependency.rule
    notable = False

    def __init__(self, of: Dependency) -> None:
        super().__init__(of.sheet, of.names, f"{', '.join(of.groups.by)} -> {of.column}")
        self._of, self.field, self.blames = of, of.sheet.fields[of.column], (of.column,)
        self._priced = self.field.measure and self.field.variety > _SHORT_LIST
        fewest = 12 if self._priced else 25
        self._steady = (of.agreeing >= fewest) & (of.agreeing >= of.sizes * (1 - 1.5 / fewest))
        tally = of.tally
        # The more values a group has had just once, the less one more says.
        once = np.bincount(tally.groups, tally.counts == 1, of.groups.count)
        self._against = np.clip(np.log((of.agreeing + 1) / np.maximum(once, 1) ** 2) - 0.5, 0.3, 5)
        if not self._priced:
            # Where a second choice is made two or three times, it is also made just once.
            seldom = (
                (tally.counts >= 2) & (tally.counts <= 3) & (of.agreeing >= fewest)[tally.groups]
            )
            self.background = 20.0 * seldom.sum()

    def support(self, view: View) -> Floats:
        groups, codes = self._of.groups.of(view), view.codes(self.field.name)
        support = np.where(self._steady[groups], 0.6 * self._against[groups], 0)
        odd = np.flatnonzero((codes != self._of.usual[groups]) & (support > 0))
        groups, codes = groups[odd], codes[odd]
        if self._priced:
            unheard_of = self.field.frequency(codes) <= 2
        else:
            unheard_of = self._of.tally.count(groups, codes) <= 1
        support[odd] = -self._against[groups] * (unheard_of & (codes >= FIRST))
        return support

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        groups = self._of.groups.of(view)
        yield np.where(self._steady[groups], self._of.usual[groups], UNKNOWN)

    def describe(self) -> Text:
        return self._of.describe()

    def explain(self, view: View, column: str) -> Message:
        return self._of.explain(view, column)

    def evidence(self, view: View) -> Mapping[str, PerRow]:
        return self._of.evidence(view)


class Repertoire(Relation):
    """A few amounts or days that come back, as an item's prices do.

    A new one is no mistake unless it is a slip away from one of them.
    """

    rule = Dependency.rule
    slips_only = True
    notable = False
    luck = 0.02

    def __init__(self, sheet: Sheet, by: Sequence[str], column: str) -> None:
        super().__init__(sheet, (column, *by), f"{column} recurs for {', '.join(by) or 'all'}")
        self.field, self.blames, self.groups = sheet.fields[column], (column,), Groups(sheet, by)
        groups = self.groups.of(sheet.whole()) * (self.field.codes >= FIRST)
        tally = self._tally = Tally(groups, self.field.codes, self.field.size)
        sizes = tally.sizes(self.groups.count)
        once = np.bincount(tally.groups, tally.counts == 1, self.groups.count)
        listed = (sizes >= 6) & (once <= 1 + 0.1 * sizes)
        odds = (sizes + 1) / np.maximum(once, 1)
        self._against = np.where(listed, np.log(odds).clip(1, 4), 0)
        recurring = np.flatnonzero(tally.counts >= 3)
        self._ranked = recurring[np.lexsort((-tally.counts[recurring], tally.groups[recurring]))]

    def support(self, view: View) -> Floats:
        groups, codes = self.groups.of(view), view.codes(self.field.name)
        others = self._tally.count(groups, codes) - (codes == view.stored(self.field.name))
        return np.where(codes >= FIRST, np.where(others > 0, 0.6, -1) * self._against[groups], 0)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        groups, stored, tally = self.groups.of(view), view.codes(column), self._tally
        low, high = np.searchsorted(tally.groups[self._ranked], [groups, groups + 1])
        known = np.append(tally.codes[self._ranked], UNKNOWN)
        places = low + np.arange(_LISTED)[:, None]
        codes = known[np.where(places < high, places, -1)]
        slips = classify(self.field, np.tile(stored, _LISTED), codes.ravel()).reshape(codes.shape)
        codes[COINCIDENCE[slips] == 1] = UNKNOWN
        yield from codes[(codes >= FIRST).any(axis=1)]

    def describe(self) -> Text:
        key = "repertoire-by" if self.groups.by else "repertoire"
        return words(key, column=self.field.name, by=listed(self.groups.by))


class InForce(Copy):
    """A price or a supplier that stays until it is changed."""

    def __init__(self, sheet: Sheet, column: str, by: str, clock: str) -> None:
        name = f"{column}[{by}, {clock} ± 2]"
        sheet.borrowed[name] = in_force(sheet, sheet.fields[column], by, clock)
        super().__init__(sheet, column, name)
        self._names = {"column": column, "by": by, "clock": clock}

    @property
    def accuses(self) -> tuple[str, ...]:
        return *self.blames, self._names["by"]

    @property
    def local(self) -> bool:
        return True

    def statement(self) -> Text:
        return words("in-force", **self._names)

    def explain(self, view: View, column: str) -> Message:
        return Message(words, "in-force-evidence", value=view.text(self.names[1]), **self._names)


def standings(
    survey: Survey, explained: set[str], computed: Sequence[Formula]
) -> Iterator[Relation]:
    """For the columns that no dependency explains. A formula tells more than a steady price."""
    sheet, formulas = survey.sheet, [formula for formula in computed if formula.local]
    factors = {name for own in formulas if own.form.multiplies for name in own.operands}
    worked_out = {name for own in formulas for name in own.names} - factors
    for column, field in sheet.fields.items():
        if column in explained or column in worked_out:
            continue
        found = sorted(
            (noise, grouping.by)
            for grouping, noise in survey.candidates(column, "differ", below=0.8, gain=0.8)
            if grouping.natural and grouping.crowded > 0.5
        )
        singles = [by[0] for _, by in found if len(by) == 1 and by[0] in sheet.fields]
        if field.sort != "date" and column != sheet.key:
            yield from _in_force(
                sheet, field, [n for n in singles if not sheet.fields[n].measure][:2]
            )
        if field.sort != "date" and column not in factors:
            steady = [by for noise, by in found if noise < 0.6 and (field.measure or len(by) == 1)]
            for by in steady[: 3 if field.measure else 1]:
                yield Standing(Dependency(sheet, Groups(sheet, by), column))
        priced = field.measure and field.decimals
        few = field.variety <= min(30, field.filled / 20)
        if priced and found:
            yield Repertoire(sheet, singles[:1] or found[0][1], column)
        elif few and (priced or field.sort == "date"):
            yield Repertoire(sheet, (), column)


def _in_force(sheet: Sheet, field: Field, groupings: Sequence[str]) -> Iterator[InForce]:
    clock = next((f.name for f in sheet.fields.values() if f.sort == "date"), None)
    view = sheet.sample.head(5000)
    for by in groupings if clock else ():
        order = in_time(view, by, str(clock))
        groups, codes = view.codes(by)[order], view.codes(field.name)[order]
        # A value that stays is changed seldom, and does not come back at once.
        alike = groups[2:] == groups[:-2]
        changes = np.count_nonzero(alike & (codes[1:-1] != codes[:-2]))
        returns = np.count_nonzero(alike & (codes[1:-1] != codes[:-2]) & (codes[2:] == codes[:-2]))
        if 8 <= changes <= 0.4 * alike.sum() and returns <= 0.2 * changes:
            yield InForce(sheet, field.name, by, str(clock)).weigh(sheet.sample)
            return
