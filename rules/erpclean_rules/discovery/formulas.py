"""Sums, products and fixed ratios that hold within rounding."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.fields import BLANK, Codes, Floats, significant
from erpclean_rules.discovery.forms import SAME, Form
from erpclean_rules.discovery.mistakes import swapped_towards
from erpclean_rules.discovery.probes import Candidate, Probes, often_blank
from erpclean_rules.discovery.relations import Exact, tied, words
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.tables.stored import Mask

_VERIFIED_ROWS = 4000
_PER_COLUMN = 3


class _Rounding(NamedTuple):
    """Whether the result was rounded, and whether the operands were after it was worked out."""

    result: bool
    operands: bool


class Formula(Exact):
    rule = "formula-broken"
    repeats = True

    def __init__(self, sheet: Sheet, result: str, form: Form, operands: Sequence[str]) -> None:
        self.text = f"{result} = {form.text.format(*operands)}"
        super().__init__(sheet, (result, *operands), self.text)
        self.result, self.form, self.operands = result, form, tuple(operands)
        self.tolerated = 0.02 if len(operands) > 1 or not self.local else 0.0
        whole = all(self._unit(name) == 1 for name in self.names) and form.divisor is None
        whole = whole and all(coefficient % 1 == 0 for coefficient, _ in form.terms)
        self._rounding = self._widest = _Rounding(not whole, False)
        # The shares of the rows that hold with no rounding, and to the nearest unit.
        self.unrounded = self._nearest = 0.0
        self._blank_is_zero: Sequence[str] = ()

    @property
    def is_equality(self) -> bool:
        return self.form == SAME

    @property
    def coarse(self) -> bool:
        """Rounded to whole numbers, which small ones can be by chance."""
        return self._rounding.result and self._unit(self.result) == 1

    def _unit(self, name: str) -> float:
        return 10.0 ** -self.sheet.field(name).decimals

    def _numbers(self, view: View) -> dict[str, Floats]:
        numbers = {name: view.numbers(name) for name in self.names}
        for name in self._blank_is_zero:
            numbers[name] = np.where(view.codes(name) == BLANK, 0, numbers[name])
        return numbers

    def _miss(self, numbers: Mapping[str, Floats]) -> Floats:
        return self.form([numbers[name] for name in self.operands]) - numbers[self.result]

    def _holds(self, numbers: Mapping[str, Floats], rounding: _Rounding | None = None) -> Mask:
        return self._within(numbers, self._miss(numbers), rounding or self._rounding)

    def _within(self, numbers: Mapping[str, Floats], miss: Floats, rounding: _Rounding) -> Mask:
        unit = self._unit(self.result)
        least = unit * (0.501 if unit == 1 else 1.001) * rounding.result
        slack = least + np.abs(numbers[self.result]) * 1e-12 + 1e-9
        for name in self.operands if rounding.operands else ():
            if self._unit(name) < 1:
                nudged = {**numbers, name: numbers[name] + self._unit(name) * 0.51}
                slack = slack + np.abs(self._miss(nudged) - miss)
        return np.asarray(np.abs(miss) <= slack)

    def verify(self, view: View) -> bool:
        """It must hold where each term matters, and fail when any one column is shuffled."""
        self._rounding = loosest = self._rounding._replace(operands=True)
        self._read_blanks(view)
        numbers = self._numbers(view)
        # A result of zero is often one that has yet to be worked out.
        known = np.isfinite(self._miss(numbers)) & (numbers[self.result] != 0)
        numbers = {name: values[known] for name, values in numbers.items()}
        least, most = 0.6 if len(self.operands) == 1 else 0.8, self._holds(numbers).sum()
        if most < max(least * known.sum(), 8):
            return False
        # A count may be exact, and the yield beside it the rounded one.
        ways = [_Rounding(False, False), _Rounding(False, True)] * self.coarse
        ways += [loosest._replace(operands=False), loosest]
        self._rounding = next(w for w in ways if 1.005 * self._holds(numbers, w).sum() + 2 >= most)
        holds = self._holds(numbers)
        self._widest = loosest if holds.sum() < most else self._rounding
        if len(np.unique(numbers[self.result][holds])) < 4:
            return False
        if not self._each_matters(numbers, holds, least):
            return False
        self.weigh(view)
        misses = np.abs(self._miss(numbers))[holds]
        self.share, self.unrounded = float(holds.mean()), float(np.mean(misses < 1e-7))
        self._nearest = float(np.mean(misses <= 0.501 * self._unit(self.result)))
        # The rounding of a sum's terms mostly cancels out, and a copy is not merely near.
        summed = self.is_equality or (len(self.operands) > 1 and not self.form.multiplies)
        return self.weight > 1 and (self._nearest >= 0.55 or not summed)

    def _read_blanks(self, view: View) -> None:
        """Take a blank for zero, where that makes the rows which have one add up."""
        if sparse := [name for name in self.operands if often_blank(self.sheet, name)]:
            filled = self.verdict(view)[1]
            for self._blank_is_zero in [sparse, *([name] for name in sparse)]:
                holds, judged = self.verdict(view)
                if holds[judged & ~filled].sum() > 0.8 * (judged & ~filled).sum():
                    return
            self._blank_is_zero = ()

    def _each_matters(self, numbers: Mapping[str, Floats], holds: Mask, least: float) -> bool:
        for name, neutral in zip(self.names, (0, *self.form.neutral), strict=True):
            # A column that is nearly constant would pass for a factor.
            usual = np.median(numbers[name]) if len(self.operands) > 1 else neutral
            for matters in (numbers[name] != own for own in (neutral, usual)):
                if holds[matters].sum() < max(least * matters.sum(), 4):
                    return False
            others = np.roll(numbers[name], 1)
            moved = holds & (others != numbers[name])
            if moved.sum() < 4 or self._holds({**numbers, name: others})[moved].mean() > 0.3:
                return False
        # Two columns that are equal, or nearly, may cancel out and leave a simpler relation.
        cancels = self.form.multiplies or any(sign < 0 for sign, _ in self.form.terms)
        for first, second in permutations(self.names, 2) if cancels else ():
            apart = np.abs(numbers[first] - numbers[second]) > self._unit(self.result) / 2
            if holds[apart].sum() < max(least * apart.sum(), 4):
                return False
            if self._holds({**numbers, first: numbers[second]})[apart].mean() > 0.6:
                return False
        return True

    def verdict(self, view: View) -> tuple[Mask, Mask]:
        numbers = self._numbers(view)
        miss = self._miss(numbers)
        return self._within(numbers, miss, self._rounding), np.isfinite(miss)

    def sides(self, view: View) -> Floats:
        return np.asarray(np.sign(self._miss(self._numbers(view))))

    def support(self, view: View) -> Floats:
        support = super().support(view)
        if self._widest != self._rounding and len(broken := np.flatnonzero(support < 0)):
            # A few rows may have been worked out from more places than they show.
            support[broken[self._holds(self._numbers(view.take(broken)), self._widest)]] = -1
        if view.changed and self._nearest >= 0.9:
            # Rounding leaves room for several values, but most rows need none.
            off = np.abs(self._miss(self._numbers(view))) > 0.501 * self._unit(self.result)
            support -= np.minimum(support, 3.5 if self.unrounded > 0.99 else 1.5) * (
                (support > 0) & off
            )
        return support

    def solve(self, view: View, column: str) -> Iterator[Codes]:
        numbers, field = self._numbers(view), self.sheet.field(column)
        divides = self.form.divisor is not None and column == self.operands[self.form.divisor]
        power = -1 if divides else 1
        ends = np.array([0.0, 1e6]) ** power
        at_0, at_1 = (self._miss({**numbers, column: np.full(len(view), x)}) for x in ends)
        exact = (1e6 * at_0 / (at_0 - at_1)) ** power
        # Half a cent is rounded up, as ERPs do.
        best = (exact * (1 + 1e-11)).round(field.decimals) + 0.0
        # Rounding leaves room, and the stored digits may show the value within it.
        stored = numbers[column]
        shifted = significant(stored * 10 ** np.round(np.log10(exact / stored)))
        for values in (best, shifted, swapped_towards(stored, exact, field.decimals)):
            yield field.coded(np.where(self._holds({**numbers, column: values}), values, np.nan))

    def variant(self, view: View) -> Floats:
        numbers = self._numbers(view)
        return (self._miss(numbers) / numbers[self.result]).round(3)

    def follows(self, column: str) -> bool:
        return self.form.multiplies and column in self.operands and self._unit(column) < 1

    def statement(self) -> Text:
        return words("formula", formula=self.text)


def formulas(sheet: Sheet) -> list[Formula]:
    names = [
        name
        for name in (*sheet.fields, *sheet.borrowed)
        if (field := sheet.field(name)).sort == "number" and field.distinct >= 2 and not field.keyed
    ]
    if len(names) < 2 or names[0] not in sheet.fields:
        return []
    view = sheet.sample.head(_VERIFIED_ROWS)

    def verified(candidates: Iterable[Candidate]) -> list[Formula]:
        found = (Formula(sheet, *candidate) for candidate in candidates)
        return [formula for formula in found if formula.blames and formula.verify(view)]

    probes = Probes(view, names)
    found = verified(probes.ratios())
    # What the row has a column for itself would only repeat that column's formulas.
    copied = {n for f in found if f.is_equality and f.share >= 0.95 for n in f.names}
    if copied := copied - sheet.fields.keys():
        probes = Probes(view, [name for name in names if name not in copied])
    found = _without_echoes(found + verified(probes.common()))
    explained = {n for f in found if f.share >= 0.9 and not f.is_equality for n in f.blames}
    if unexplained := {*names} & sheet.fields.keys() - explained:
        rare = [f for f in verified(probes.rare(unexplained)) if f.share >= 0.9]
        found = _without_echoes(found + rare)
    return found


def _without_echoes(found: list[Formula]) -> list[Formula]:
    """Columns that equal each other, or nearly, give many formulas that say the same."""
    found.sort(
        key=lambda f: (
            -round(f.share * 30),
            f.coarse,
            len(f.names),
            not f.is_equality,
            not f.local,
            f.unrounded < 0.9,
            len(f.form.text.replace("0", "").replace(".", "")),
            f.text,
        )
    )
    kept: list[Formula] = []
    uses, longer = Counter[str](), Counter[str]()
    for formula in found:
        names, counts = set(formula.names), [uses[name] for name in formula.blames]
        if len(names) == 2:
            ratios = tied(other.names for other in kept if len(other.names) == 2)
            fresh = not any(names <= group for group in ratios)
            fresh = fresh and not any(_copies_better(other, formula) for other in found)
        else:
            fresh = all(set(other.names) != names for other in kept)
            exact = formula.share >= 0.97 and max(longer[n] for n in formula.blames) < _PER_COLUMN
            fresh = fresh and not (formula.coarse and uses[formula.result])
            fresh = fresh and (exact or not min(counts))
        if fresh:
            kept.append(formula)
            uses.update(formula.blames)
            longer.update(formula.blames * (len(names) > 2))
    return kept


def _copies_better(first: Formula, second: Formula) -> bool:
    """Of a master's two columns that are nearly alike, a line copies only one."""
    alike = first.is_equality and second.is_equality and first.blames == second.blames
    if not alike or first.local or second.local or first.share <= second.share:
        return False
    borrowed = first.sheet.borrowed
    (one,), (other,) = ([borrowed[n] for n in f.names if n in borrowed] for f in (first, second))
    return one.places == other.places and one.origin == "master"
