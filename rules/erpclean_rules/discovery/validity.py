"""Price lists with dates of validity: a row has the price that was in force on its day."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from erpclean_rules.discovery.fields import DAY, FIRST, UNKNOWN, Codes, Field, at, matching
from erpclean_rules.discovery.keys import uniqueness
from erpclean_rules.discovery.sheets import Borrowed, Groups, Sheet, View

_PROBES = 300
_FEWEST = 30
_MOST_CLOCKS = 3
_MOST_AMOUNTS = 8


class _Versions:
    """Called with some rows, it gives the list's row for each, or the place after the last."""

    def __init__(self, sheet: Sheet, master: Sheet, by: Mapping[str, str], clock: str) -> None:
        self._groups, self._clock = Groups(master, list(by)), clock
        own = {name: sheet.field(name) for name in by.values()}
        self._codes = {
            name: matching(own[name], np.arange(own[name].size), master.fields[theirs])
            for theirs, name in by.items()
        }
        whole, (self._start, *later) = master.whole(), _dates(master)
        groups, starts = self._groups.of(whole).astype(np.int64), self._start.codes
        rows = np.flatnonzero((groups > 0) & (starts >= FIRST))
        # Two prices from one day leave it open which holds.
        self._moments, first, counts = np.unique(
            groups[rows] * self._start.size + starts[rows], return_index=True, return_counts=True
        )
        self._none = master.length
        self.rows = np.where(counts == 1, rows[first], self._none)
        self.groups = groups[rows[first]]
        ends = whole.numbers(later[0].name) if later else np.full(master.length, np.nan)
        self._ends = np.append(ends, np.nan)

    def __call__(self, view: View) -> Codes:
        parts = [at(codes, view.codes(name), UNKNOWN) for name, codes in self._codes.items()]
        groups, days, start = self._groups.numbered(parts), view.numbers(self._clock), self._start
        begun = np.searchsorted(start.values[FIRST : start.size], days, "right") + FIRST
        places = np.searchsorted(self._moments, groups * start.size + begun) - 1
        rows = self.rows[places]
        found = (places >= 0) & (self.groups[places] == groups) & np.isfinite(days)
        return np.where(found & ~(days >= self._ends[rows] + DAY), rows, self._none)


def _dates(sheet: Sheet) -> list[Field]:
    return [field for field in sheet.varied if field.sort == "date"]


def _amounts(sheet: Sheet) -> list[Field]:
    return [field for field in sheet.varied if field.measure and field.distinct >= 8][
        :_MOST_AMOUNTS
    ]


def borrow_in_force(sheet: Sheet, master: Sheet, shared: Mapping[str, str]) -> None:
    """`shared`: for columns of the list, those that the rows have too, or have in a master."""
    dates = _dates(master)
    codes = [f for f in master.varied if f.name in shared and f.sort != "date" and not f.measure]
    # Two of the list's columns may cite one master, as a parent and its component do.
    names = [f.name for f in codes if [*shared.values()].count(shared[f.name]) == 1]
    if not dates or master.partial or master.length > sheet.length / 2:
        return
    clocks = [n for n in (*sheet.fields, *sheet.borrowed) if sheet.field(n).sort == "date"]
    for count in range(1, min(len(names), 2) + 1):
        if uniqueness(master, [*names[:count], dates[0].name]) >= 0.97:
            by = {name: shared[name] for name in names[:count]}
            _lend(sheet, master, by, clocks[:_MOST_CLOCKS])
            return


def _lend(sheet: Sheet, master: Sheet, by: Mapping[str, str], clocks: list[str]) -> None:
    view, found = sheet.sample.head(_PROBES), []
    for clock in clocks:
        versions = _Versions(sheet, master, by, clock)
        successive = versions.groups[1:] == versions.groups[:-1]
        if successive.sum() < 5:
            return
        rows = versions(view)
        for listed, own in product(_amounts(master), _amounts(sheet)):
            codes = listed.known()
            misses = listed.values[codes[rows]] - view.numbers(own.name)
            held = np.count_nonzero(misses == 0)
            # Other documents repeat a price too, but a list has a new row only for a new one.
            changed = np.diff(codes[versions.rows])[successive] != 0
            if held >= max(0.8 * np.isfinite(misses).sum(), _FEWEST) and changed.mean() >= 0.7:
                found.append((held, clock, listed, versions))
    if found:
        _, clock, listed, versions = max(found, key=lambda own: own[0])
        via = (*by.values(), clock)
        name = f"{master.name}.{listed.name}[{', '.join(via)}]"
        sheet.borrowed[name] = Borrowed(via, versions, listed.known, listed, "group")
