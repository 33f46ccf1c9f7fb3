"""A few rows on which every formula is tried, before the survivors are verified."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, product

import numpy as np

from erpclean_rules.discovery import forms
from erpclean_rules.discovery.fields import BLANK, Codes, Floats
from erpclean_rules.discovery.forms import Form
from erpclean_rules.discovery.sheets import Sheet, View, spans
from erpclean_rules.tables.stored import Mask

Candidate = tuple[str, Form, list[str]]

# Formulas of two operands, and of three, are sought among so many neighbouring columns.
_PAIRED, _NEIGHBOURS = 100, 16
_BORROWED = 8
_LONGEST_SUM = 32
_MOST_RATED = 5
_EARLY = 6


def often_blank(sheet: Sheet, name: str) -> bool:
    """A blank may then stand for zero, as for a discount that was not given."""
    return name in sheet.fields and int(sheet.fields[name].counts[BLANK]) > 0.03 * sheet.length


@cache
def _choices(count: int, operands: int, ordered: bool) -> Codes:
    """The ways to choose operands. Unless `ordered`, the first two can change places."""
    found = [own for own in permutations(range(count), operands) if ordered or own[0] < own[1]]
    return np.array(found, np.int64).reshape(-1, operands)


class Probes:
    def __init__(self, view: View, names: Sequence[str]) -> None:
        sheet, self.names = view.sheet, names
        numbers = np.array([view.numbers(name) for name in names])
        matter = np.isfinite(numbers) & (numbers != 0)
        blank = np.array([(view.codes(n) == BLANK) & often_blank(sheet, n) for n in names])
        self._all, self._matter = np.where(blank, 0, numbers), matter
        # A column that is mostly zero shows its part only in its own rows.
        own = [np.flatnonzero(row)[:4] for row in matter if row.mean() < 0.5]
        rows = np.unique(np.concatenate([np.arange(min(16, len(view))), *own[:8]]))
        self.numbers, self._blank = self._all[:, rows], blank[:, rows]
        self._units = np.array([10.0 ** -sheet.field(name).decimals for name in names])
        units = self._units[:, None]
        self.slack = np.where(units == 1, 0.501, 2 * units + 1e-3 * np.abs(self.numbers))
        self.own = sum(name in sheet.fields for name in names)

    def _named(self, result: int, form: Form, operands: Sequence[int] | Codes) -> Candidate:
        return self.names[result], form, [self.names[column] for column in operands]

    def ratios(self) -> Iterator[Candidate]:
        for result, other, factor in _in_proportion(self.numbers, self.numbers, most=12):
            for form in _with_factor(forms.SAME, factor) if other != result else ():
                yield self._named(result, form, [other])

    def common(self) -> Iterator[Candidate]:
        for near in self._neighbourhoods(_PAIRED, len(self.names)):
            pairs = near[np.transpose(np.triu_indices(len(near), 1))]
            for form in forms.OF_TWO:
                yield from self._fitting(form, pairs, near)
        for near in self._neighbourhoods(_NEIGHBOURS, _BORROWED):
            for form in (*forms.ORDERED, *forms.OF_THREE):
                chosen = _choices(len(near), len(form.neutral), form in forms.ORDERED)
                yield from self._fitting(form, near[chosen], near)

    def _neighbourhoods(self, width: int, borrowed: int) -> Iterator[Codes]:
        """Borrowed columns are near to all; a narrow table has room for several lots of them."""
        count, starts = len(self.names), range(0, max(self.own - width // 2, 1), width // 2)
        lots = range(self.own, max(count, self.own + 1), borrowed)[: 3 if len(starts) == 1 else 1]
        for start, lot in product(starts, lots):
            yield np.r_[start : min(start + width, self.own), lot : min(lot + borrowed, count)]

    def rare(self, unexplained: set[str]) -> Iterator[Candidate]:
        """The less usual forms, where they take in one of these columns."""
        near = np.arange(min(len(self.names), _NEIGHBOURS))
        found = [*self._long_sums(), *self._with_constant(near[: self.own])]
        for form in (*forms.RARE, forms.DIFFERENCE_TIMES):
            chosen = _choices(len(near), 3, form is forms.DIFFERENCE_TIMES)
            found += self._fitting(form, chosen, near)
        for form in forms.SCALED:
            chosen = _choices(len(near), len(form.neutral), form is forms.DIFFERENCE)
            values = form([self.numbers[column] for column in chosen.T])
            for result, number, factor in _in_proportion(self.numbers[near[: self.own]], values, 3):
                if factor > 0 and result not in chosen[number]:
                    found += [
                        self._named(result, f, chosen[number]) for f in _with_factor(form, factor)
                    ]
        return (own for own in found if unexplained & {own[0], *own[2]})

    def _with_constant(self, near: Codes) -> Iterator[Candidate]:
        """A fixed charge and a rate: the steps from row to row are in proportion."""
        steps = np.diff(self.numbers[near], axis=1)
        for base, chosen in [
            (forms.SAME, near[:, None]),
            (forms.SUM, _choices(len(near), 2, False)),
        ]:
            for result, number, factor in _in_proportion(steps, base(list(steps[chosen.T])), 3):
                for form in _with_factor(base, factor) if result not in chosen[number] else ():
                    rests = self.numbers[result] - form(list(self.numbers[chosen[number]]))
                    rest = round(float(np.median(rests[np.isfinite(rests)])), 2)
                    if abs(rest) > self._units[result] / 2:
                        yield self._named(result, form.plus(rest), chosen[number])

    def _long_sums(self) -> Iterator[Candidate]:
        """Too many to try, so a decomposition shows the columns that earlier ones account for."""
        for start in range(0, max(self.own - _LONGEST_SUM // 2, self.own > 4), _LONGEST_SUM // 2):
            near = np.arange(start, min(start + _LONGEST_SUM, self.own))
            filled = np.isfinite(self._all[near]).all(axis=0)
            found = set()
            # Each lot of rows is another chance to have no mistake among them.
            for lot in range(5):
                rows = np.flatnonzero(filled)[lot::5]
                telling = [rows[own[rows]][:2] for own in self._matter[near]]
                rows = np.unique(np.concatenate([rows[: len(near) + 5], *telling]))
                if len(rows) > len(near) + 2:
                    found |= {*_signed_sums(self._all[near][:, rows].T, self._units[near])}
            for signs in map(np.array, sorted(found)):
                lone = [np.flatnonzero(signs == s) for s in (1, -1) if (signs == s).sum() == 1]
                result = lone[0][0] if lone else np.flatnonzero(signs)[-1]
                operands = np.setdiff1d(np.flatnonzero(signs), result)
                form = forms.added(*(-signs[operands] * signs[result]).tolist())
                yield self._named(int(near[result]), form, near[operands])

    def _fitting(self, form: Form, operands: Codes, results: Codes) -> Iterator[Candidate]:
        if not len(operands):
            return
        values = form([self.numbers[column] for column in operands.T])
        wanted, slack = self.numbers[results], self.slack[results]
        telling = np.isfinite(wanted) & (wanted != 0)
        number, near = _near(values, wanted, slack, telling)
        chosen = operands[near]
        misses = np.abs(values[near] - wanted[number])
        fits = (misses <= slack[number]) & telling[number]
        tested = np.isfinite(misses) & telling[number] & (fits | ~self._blank[chosen].any(axis=1))
        good = fits.sum(axis=1) >= np.maximum(0.7 * tested.sum(axis=1), 3)
        good &= (chosen != results[number][:, None]).all(axis=1)
        number, chosen, fits = number[good], chosen[good], fits[good]
        matters = self.numbers[chosen] != np.array(form.neutral)[:, None]
        good = np.flatnonzero(((fits[:, None] & matters).sum(axis=2) >= 2).all(axis=1))
        for best in _first_of_each(number[good], -fits[good].sum(axis=1), 4):
            index = good[best]
            result_index = number[index]
            yield self._named(results[result_index], form, chosen[index])


def _near(values: Floats, wanted: Floats, slack: Floats, telling: Mask) -> tuple[Codes, Codes]:
    """The pairs of a result and a row of `values` that may be equal, by the first few probes."""
    count = len(values)
    if count * len(wanted) <= 400:
        return np.divmod(np.arange(count * len(wanted)), count)
    sparse = telling[:, :_EARLY].sum(axis=1) < 4
    found = [(np.flatnonzero(sparse)[:, None] * count + np.arange(count)).ravel()] * 2
    for probe in range(min(_EARLY, values.shape[1])):
        # Sorted, a probe's values show at once which of them come near a result.
        order = np.argsort(values[:, probe])
        own = np.flatnonzero(telling[:, probe] & ~sparse)
        edges = wanted[own, probe] + slack[own, probe] * [[-1], [1]]
        low, high = np.searchsorted(values[order, probe], edges)
        which, places = spans(low, high - low)
        found.append(own[which] * count + order[places])
    pairs = np.sort(np.concatenate(found))
    is_repeated = pairs[1:] == pairs[:-1]
    repeated_pairs = pairs[1:][is_repeated]
    return np.divmod(np.unique(repeated_pairs), count)


def _first_of_each(groups: Codes, ranks: Codes | Floats, most: int) -> Codes:
    order = np.lexsort((ranks, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < most]


def _in_proportion(wanted: Floats, values: Floats, most: int) -> Iterator[tuple[int, int, float]]:
    """Each pair of a row of `wanted` and one of `values` whose ratio is steady, with that ratio."""
    result, other = np.divmod(np.arange(len(wanted) * len(values)), max(len(values), 1))
    if len(values) > len(wanted) + 30:
        ours, theirs = (
            own[:, 1 : _EARLY + 1] / own[:, :-1][:, :_EARLY] for own in (wanted, values)
        )
        steady = np.abs(ours[:, None] - theirs) < 0.01 * np.abs(theirs)
        result, other = np.nonzero(steady.sum(axis=2) >= 2)
    ratios = wanted[result] / values[other]
    ratios = np.sort(np.where(np.isfinite(ratios) & (ratios != 0), ratios, np.nan), axis=1)
    known = np.isfinite(ratios).sum(axis=1)
    middle = ratios[np.arange(len(ratios)), np.maximum(known - 1, 0) // 2]
    misses = np.abs(ratios / middle[:, None] - 1)
    good = np.flatnonzero((misses < 0.01).sum(axis=1) >= np.maximum(known / 2, 3))
    spread = np.fmin(misses[good], 0.01).sum(axis=1)
    for best in good[_first_of_each(result[good], spread, most)]:
        yield int(result[best]), int(other[best]), float(middle[best])


def _with_factor(form: Form, factor: float) -> Iterator[Form]:
    """The factor is known only roughly, so it is tried at several lengths."""
    for rounded in sorted({float(f"{factor:.{digits}g}") for digits in (2, 3, 4, 6)}):
        if abs(rounded / factor - 1) < 0.01:
            yield form.times(rounded)
    divisor = float(f"{1 / factor:.2g}")
    if divisor >= 3 and abs(divisor * factor - 1) < 0.003 and 10**9 % divisor:
        yield form.over(divisor)


def _signed_sums(numbers: Floats, units: Floats) -> Iterator[tuple[int, ...]]:
    """The ways in which five or more of the columns, added or taken away, come to nothing."""
    rests = np.abs(np.diagonal(np.linalg.qr(numbers, mode="r")))
    free = rests > np.minimum(units, 0.01) * np.sqrt(len(numbers)) * 2
    # A tax is a multiple of another term, and hides in that term's factor until it is taken out.
    rated: dict[int, Floats] = {}
    for column in np.flatnonzero(~free).tolist():
        earlier, factors = np.flatnonzero(free[:column]), np.zeros(len(units))
        factors[earlier] = np.linalg.lstsq(numbers[:, earlier], numbers[:, column])[0]
        factors[column] = -1
        ways = np.array([*product((0, 1, -1), repeat=len(rated))])
        sums = factors + ways @ np.reshape([*rated.values()], (len(rated), len(units)))
        signs = sums.round().clip(-1, 1).astype(np.int64)
        misses = np.abs(sums - signs).max(axis=1)
        best = misses.round(3).argmin()
        if misses[best] <= 0.05 and np.count_nonzero(signs[best]) >= 5:
            yield tuple(signs[best].tolist())
        elif misses[best] > 0.002 and len(rated) < _MOST_RATED:
            rated[column] = factors
