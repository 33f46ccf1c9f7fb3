"""The line that is at fault when lines do not add up: to their header, or among themselves."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.fields import BLANK, FIRST, Codes, Field, Floats, at
from erpclean_rules.discovery.formulas import Formula
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.probes import often_blank
from erpclean_rules.discovery.relations import Relation, weight, words
from erpclean_rules.discovery.sheets import Sheet, Tally, View
from erpclean_rules.discovery.totals import Total

_PROBED_ROWS = 600
_FEWEST_GROUPS = 12
_MOST_COLUMNS = 12


class _Share(Relation):
    """Any line could make up the difference, so one is blamed only if a slip would explain it."""

    rule = Formula.rule
    slips_only = True
    batches = False
    weight = 0.0
    # The places to which the sum is kept.
    decimals = 0

    @property
    def local(self) -> bool:
        return False

    @abstractmethod
    def rivals(self, view: View) -> Codes: ...

    @abstractmethod
    def _terms(self, view: View) -> Floats: ...

    @abstractmethod
    def _stated(self) -> Floats:
        """What each group of rivals should add up to."""

    def refresh(self) -> None:
        super().refresh()
        lines, stated = self.sheet.whole(), self._stated()
        groups, terms = self.rivals(lines), self._terms(lines)
        sums, self._gaps = (
            np.bincount(groups, own, len(stated))[: len(stated)]
            for own in (np.nan_to_num(terms), np.isnan(terms))
        )
        self._short = stated - sums

    def _expected(self, view: View) -> Floats:
        stored = View(self.sheet, view.offsets) if view.changed else view
        groups, own = self.rivals(stored), self._terms(stored)
        alone = at(self._gaps, groups, 0) == np.isnan(own)
        return np.asarray(
            np.where(alone, at(self._short, groups, np.nan) + np.nan_to_num(own), np.nan)
        )

    def support(self, view: View) -> Floats:
        miss = np.abs(self._expected(view) - self._terms(view))
        slack = 2.001 * 10.0**-self.decimals * bool(self.decimals) + 1e-6
        return np.select([miss <= slack, miss > slack], [0.7 * self.weight, -self.weight], 0)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        field = self.sheet.fields[column]
        at_0, at_1 = (
            self._terms(view.trying(column, field.coded(np.full(len(view), x)))) for x in (0.0, 1.0)
        )
        exact = (self._expected(view) - at_0) / (at_1 - at_0)
        yield field.coded(exact.round(field.decimals) + 0.0)


class OfHeader(_Share):
    notable = False

    def __init__(self, total: Total, formula: Formula) -> None:
        self._link = link = total.link
        super().__init__(link.sheet, (*total.factors, *link.names), "")
        # It is struck with the header's formula.
        self.name, self.blames = formula.name, tuple(n for n in total.factors if n in self.inputs)
        self._total, self._header = total, link.master.fields[formula.blames[0]]
        self.weight, self.decimals = formula.weight, self._header.decimals
        self.refresh()

    def rivals(self, view: View) -> Codes:
        return self._link.rows(view) + 1

    def _terms(self, view: View) -> Floats:
        return self._total.terms(view)

    def _stated(self) -> Floats:
        return np.append(np.nan, self._header.values[self._header.codes])

    def describe(self) -> Text:
        names = {"master": self._link.master.name, "total": self._header.name}
        return words("share", column=" × ".join(self._total.factors), **names)


def shares(total: Total, of_header: Sequence[Relation]) -> Iterator[OfHeader]:
    for formula in of_header if total.factors else ():
        if not isinstance(formula, Formula) or total.name not in formula.names:
            continue
        if formula.is_equality and formula.share >= 0.9:
            yield OfHeader(total, formula)


class OfGroup(_Share):
    """Debits that equal credits, shares that make 100, or a total that each line repeats."""

    def __init__(self, sheet: Sheet, by: str, signs: Mapping[str, int], total: str | float) -> None:
        terms = " − ".join(signs)
        self._said = {
            "terms": terms,
            "by": by,
            "total": total if isinstance(total, str) else f"{total:g}",
        }
        super().__init__(sheet, (*signs, by), f"Σ {terms} = {self._said['total']} by {by}")
        self.blames, self._by, self._signs, self._total = tuple(signs), by, signs, total
        self.decimals = max(sheet.fields[name].decimals for name in signs)
        self.refresh()
        short = np.abs(self._short[np.isfinite(self._short)])
        self.weight = weight((short < 0.03).sum(), (short >= 0.03).sum())

    def rivals(self, view: View) -> Codes:
        return view.codes(self._by)

    def _terms(self, view: View) -> Floats:
        terms = np.sum([sign * amounts(view, name) for name, sign in self._signs.items()], axis=0)
        empty = np.all([view.codes(name) == BLANK for name in self._signs], axis=0)
        return np.where(empty, np.nan, terms)

    def _stated(self) -> Floats:
        by = self.sheet.fields[self._by]
        if isinstance(self._total, str):
            field = self.sheet.fields[self._total]
            tally = Tally(by.codes * (by.codes < by.size), field.codes, field.grown)
            stated = field.values[tally.modes(by.size)[0]]
        else:
            stated = np.full(by.size, self._total)
        return np.where(np.arange(by.size) >= FIRST, stated, np.nan)

    def describe(self) -> Text:
        return words("group-sum", **self._said)


def amounts(view: View, name: str) -> Floats:
    """Ledgers leave the side that a row does not use blank."""
    numbers = view.numbers(name)
    return (
        np.where(view.codes(name) == BLANK, 0, numbers)
        if often_blank(view.sheet, name)
        else numbers
    )


def group_sums(survey: Survey) -> Iterator[OfGroup]:
    sheet = survey.sheet
    fields = [f for f in sheet.varied if f.measure and f.distinct >= 8][:_MOST_COLUMNS]
    documents = [f for f in sheet.varied[:3] if not f.measure and f.name in survey.singles]
    for by in documents if fields and not sheet.partial else ():
        if found := _summed(View(sheet, by.lowest(_PROBED_ROWS)), by, fields):
            yield from found
            return


def _summed(view: View, by: Field, fields: Sequence[Field]) -> list[OfGroup]:
    _, groups, sizes = np.unique(view.codes(by.name), return_inverse=True, return_counts=True)
    if (sizes >= 2).sum() < _FEWEST_GROUPS:
        return []
    numbers = np.array([amounts(view, field.name) for field in fields])
    sums, sizeable = (
        np.array([np.bincount(groups, row) for row in own])[:, sizes >= 2]
        for own in (numbers, np.abs(numbers))
    )
    names, found = [field.name for field in fields], []

    def agree(first: Floats, second: Floats | float, telling: Floats) -> bool:
        return bool(np.mean((np.abs(first - second) < 0.021) & (telling > 0.5)) >= 0.85)

    for number, name in enumerate(names):
        fixed = [
            total for total in (0.0, 1.0, 100.0) if agree(sums[number], total, sizeable[number])
        ]
        means = zip(names, sums / sizes[sizes >= 2], strict=True)
        repeated = [other for other, mean in means if agree(sums[number], mean, sizeable[number])]
        if fixed or repeated:
            found.append(OfGroup(view.sheet, by.name, {name: 1}, (fixed or repeated)[0]))
    for a, b in combinations(range(len(names)), 2):
        if np.mean(numbers[a] == numbers[b]) < 0.2 and agree(sums[a], sums[b], sizeable[a]):
            found.append(OfGroup(view.sheet, by.name, {names[a]: 1, names[b]: -1}, 0.0))
    return found
