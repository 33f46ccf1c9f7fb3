"""Two measures that rise together, as gross and net weight do, or an item's hours and quantity."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import FIRST, Codes, Floats, significant
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.peers import Peers
from erpclean_rules.discovery.relations import Relation, words
from erpclean_rules.discovery.sheets import Groups, Sheet, View, fellows

_ROWS = 2000
_FEWEST_PAIRS = 40
_FEWEST_PEERS = 4
_MOST_COLUMNS = 12
_MOST_GROUPINGS = 4
# As logarithms: how near nine in ten like rows keep their ratios, and where a ratio is odd.
_TIGHT, _ODD = np.log(1.5), np.log(3)


class Proportion(Relation):
    """Too loose to name a value, so it speaks only of a misplaced decimal point."""

    rule, luck = Peers.rule, Peers.luck
    slips_only = True
    surest = 0.85

    def __init__(self, sheet: Sheet, base: str, column: str, by: Sequence[str]) -> None:
        label = f"{column} goes with {base}" + (f" for {', '.join(by)}" if by else "")
        super().__init__(sheet, (column, base, *by), label)
        self.column, self.base, self.groups = column, base, Groups(sheet, by)
        self.blames = (column, base)
        ratios = pd.Series(self._ratios(sheet.sample)).groupby(self.groups.of(sheet.sample))
        found = ratios.agg(["median", "count"]).drop(0, errors="ignore")
        found = found.reindex(range(self.groups.count))
        self._peers = found["count"].fillna(0).to_numpy(np.int64)
        self._usual = np.where(self._peers >= _FEWEST_PEERS, found["median"], np.nan)

    def _ratios(self, view: View) -> Floats:
        return _logarithms(view, self.column) - _logarithms(view, self.base)

    def _miss(self, view: View) -> Floats:
        return np.asarray(self._ratios(view) - self._usual[self.groups.of(view)])

    def support(self, view: View) -> Floats:
        miss = np.abs(self._miss(view))
        return np.select([miss > _ODD, miss <= _ODD], [-3.0, 2.0], 0)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        miss = self._miss(view) * (1 if column == self.column else -1)
        places = np.round(miss / np.log(10))
        fits = np.abs(miss - places * np.log(10)) <= _TIGHT
        shifted = significant(view.numbers(column) / 10**places)
        field = self.sheet.fields[column]
        fits &= shifted == shifted.round(field.decimals)
        yield field.coded(np.where(fits, shifted, np.nan))

    def describe(self) -> Text:
        key = "proportion-by" if self.groups.by else "proportion"
        return words(key, column=self.column, base=self.base, by=listed(self.groups.by))

    def explain(self, view: View, column: str) -> Message:
        groups = self.groups.of(view)
        return Message(
            words,
            "proportion-evidence",
            column=self.column,
            base=self.base,
            ratio=significant(np.exp(self._ratios(view)), 3),
            usual=significant(np.exp(self._usual[groups]), 3),
            peers=self._peers[groups],
        )


def _logarithms(view: View, name: str) -> Floats:
    numbers = view.numbers(name)
    return np.log(np.where(numbers > 0, numbers, np.nan))


def proportions(survey: Survey, computed: Sequence[set[str]]) -> Iterator[Proportion]:
    """Only for a column that no formula already judges."""
    sheet, view = survey.sheet, survey.sheet.sample.head(_ROWS)
    names = [f.name for f in sheet.fields.values() if f.measure and f.distinct >= 5][:_MOST_COLUMNS]
    logarithms = {name: _logarithms(view, name) for name in names}
    judged = set[str]().union(*(tied for tied in computed if len(tied) > 1))
    for by in (None, *survey.kinds()[:_MOST_GROUPINGS]):
        first, second = fellows(view.codes(by) if by else np.full(len(view), FIRST))
        steps = {name: own[second] - own[first] for name, own in logarithms.items()}
        for base, column in combinations(names, 2):
            if {base, column} <= judged or by in (base, column):
                continue
            # Only like rows of very different size show whether the other column follows.
            apart = np.fmax(np.abs(steps[base]), np.abs(steps[column])) > np.log(2)
            misses = np.abs(steps[column] - steps[base])[apart]
            misses = misses[np.isfinite(misses)]
            if len(misses) >= _FEWEST_PAIRS and np.mean(misses < _TIGHT) >= 0.9:
                judged |= {base, column}
                yield Proportion(sheet, base, column, [by] if by else [])
