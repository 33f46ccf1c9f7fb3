"""Which columns tell of which: do two rows that agree in one column agree in the other?

Pairs of rows give every grouping the same test, however small its groups, and an identifier forms
no pairs at all. In a very wide table, a column is compared only with those near it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from erpclean_rules.discovery.fields import BLANK, FIRST, Codes, Floats
from erpclean_rules.discovery.sheets import Sheet, fellows, joined_codes

_PAIRS = 2000
_COMBINED = 8
_LEADING = 30
_REACH = 80


@dataclass(frozen=True)
class Grouping:
    """How the rows that agree `by` some columns compare, in each of the sheet's own columns."""

    by: tuple[str, ...]
    # The row's own columns behind those.
    inputs: tuple[str, ...]
    # By items, suppliers and the like, rather than by amounts or days.
    natural: bool
    # The share of the rows that have a fellow, and the share that have several.
    paired: float
    crowded: float
    # The share of pairs that differ, of those where both are filled.
    differ: Floats
    # How unlikely their agreement is by chance, as a sum of log odds.
    surprise: Floats
    # The share of pairs in which just one is blank.
    half_blank: Floats
    # The mean distance between the logarithms of positive numbers.
    distance: Floats


class Survey:
    def __init__(self, sheet: Sheet, copied: Collection[str]) -> None:
        """`copied`: the borrowed columns that the rows have themselves."""
        self.sheet, self._copied = sheet, copied
        self.columns = list(sheet.fields)
        sample, fields = sheet.sample, list(sheet.fields.values())
        self._codes = np.stack([sample.codes(name) for name in self.columns], axis=1)
        self._rarity = np.stack(
            [np.log(max(f.filled, 1) / f.counts[sample.codes(f.name)]) for f in fields], axis=1
        ).astype(np.float32)
        self._measures = np.flatnonzero([field.measure for field in fields])
        logs = [np.log(sample.numbers(f.name)) for f in fields if f.measure]
        self._logs = np.array(logs, np.float32).reshape(len(logs), len(sample)).T.copy()
        self.chance = self._compare((), np.full(len(sample), FIRST))
        singles = [self._grouping((name,)) for name in self._determinants()]
        self.singles = {g.by[0]: g for g in singles if g.paired * len(sample) >= 8}
        kinds = sorted(self.kinds(), key=lambda n: (n not in sheet.fields, sheet.field(n).measure))
        pairs = list(combinations(kinds[:_COMBINED], 2))
        # A rate of exchange or a list price is set for a month.
        months = [name for name in self.singles if name.startswith("month(")]
        pairs += product(kinds[: _COMBINED // 2], months[:1])
        self._groupings = [*self.singles.values(), *map(self._grouping, pairs)]
        self._shares: dict[str, Floats] = {}

    def _determinants(self) -> list[str]:
        sheet = self.sheet
        own = [f.name for f in sheet.fields.values() if 2 <= f.distinct < f.filled]
        return own + [name for name in sheet.borrowed if self._adds_something(name)]

    def _adds_something(self, name: str) -> bool:
        """A master's column does so only where its key leaves groups too small."""
        sheet, borrowed = self.sheet, self.sheet.borrowed[name]
        if borrowed.origin == "master":
            cited = np.prod([float(sheet.fields[own].distinct) for own in sheet.own(name)])
            if not self._names_a_kind(name) or sheet.length >= 8 * cited or name in self._copied:
                return False
            # Rows of one type agree in much, whatever master they cite.
            return bool(np.mean(sheet.sample.placed(borrowed.places) >= 0) > 0.5)
        own = borrowed.field.sort == "text" and borrowed.field.name not in sheet.fields
        return borrowed.origin in ("part", "state") and own

    def kinds(self, own: bool = False) -> list[str]:
        """The items, suppliers and the like of which most rows have several fellows."""
        found = [name for name, g in self.singles.items() if g.natural and g.crowded > 0.5]
        return [n for n in found if self.sheet.origin(n) in ((None,) if own else (None, "master"))]

    def _names_a_kind(self, name: str) -> bool:
        field = self.sheet.field(name)
        few = field.measure and field.variety <= 15 and not field.decimals
        return field.sort == "text" or field.identifies or few

    def _grouping(self, by: tuple[str, ...]) -> Grouping:
        codes = [self.sheet.sample.codes(name) for name in by]
        return self._compare(by, joined_codes(codes, [self.sheet.field(n).size for n in by]))

    def _compare(self, by: tuple[str, ...], groups: Codes) -> Grouping:
        rows, inputs = len(groups), self.sheet.own(*by)
        first, second = fellows(groups)
        paired = len(first)
        # A row has several fellows where three pairs in a row are of one group.
        crowded = np.count_nonzero(groups[first[2:]] == groups[first[:-2]])
        first, second = (own[:: paired // _PAIRS + 1] for own in (first, second))
        near = self._near(inputs)
        a, b = self._codes[first, near], self._codes[second, near]
        filled = (a >= FIRST) & (b >= FIRST)
        same = filled & (a == b)
        measures = slice(*np.searchsorted(self._measures, [near.start, near.stop]))
        gaps = np.abs(self._logs[first, measures] - self._logs[second, measures])
        known = np.isfinite(gaps)
        differ, surprise, half_blank, distance = np.full((4, len(self.columns)), np.nan)
        differ[near] = 1 - same.sum(axis=0) / filled.sum(axis=0)
        surprise[near] = (self._rarity[first, near] * same).sum(axis=0)
        half_blank[near] = ((a == BLANK) != (b == BLANK)).sum(axis=0) / len(first)
        gaps = np.where(known, np.minimum(gaps, 3), 0)
        distance[self._measures[measures]] = gaps.sum(axis=0) / known.sum(axis=0)
        natural = all(map(self._names_a_kind, by))
        shares = paired / rows, crowded / rows
        return Grouping(by, inputs, natural, *shares, differ, surprise, half_blank, distance)

    def _near(self, inputs: tuple[str, ...]) -> slice:
        """The first columns, where a table has its keys, are compared with all the others."""
        place = min(map(self.columns.index, inputs), default=0)
        if place < _LEADING:
            return slice(0, len(self.columns))
        return slice(max(place - _REACH, 0), place + _REACH)

    def candidates(
        self, column: str, measure: str, below: float, gain: float = 0.4, parts: bool = False
    ) -> list[tuple[Grouping, float]]:
        """The groupings with that measure of a column below a share of chance's, and the share.

        Two columns must do far better than either one.
        """
        if measure not in self._shares:
            found = [getattr(grouping, measure) for grouping in self._groupings]
            shares = np.reshape(found, (len(found), len(self.columns))) / getattr(
                self.chance, measure
            )
            self._shares[measure] = shares
        shares = self._shares[measure][:, self.columns.index(column)]
        return [
            (grouping, float(shares[number]))
            for number in np.flatnonzero(shares < below).tolist()
            if column not in (grouping := self._groupings[number]).inputs
            and (parts or "part" not in map(self.sheet.origin, grouping.by))
            and (len(grouping.by) == 1 or shares[number] < gain * self._alone(shares, grouping))
        ]

    def _alone(self, shares: Floats, grouping: Grouping) -> float:
        names = list(self.singles)
        return float(min(shares[names.index(name)] for name in grouping.by))
