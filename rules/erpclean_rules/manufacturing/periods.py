"""When rows hold, and how the rows of one slot follow each other."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from erpclean_rules.core.caching import lock_attributes
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.stored import Mask, Positions

if TYPE_CHECKING:
    from erpclean_rules.manufacturing.plant import Plant

# More days than lie between any two dates.
_SPAN = 2**23


class Periods:
    """Each row's first and last day. `slots` tells which rows are revisions of one another."""

    def __init__(
        self, plant: Plant, rows: Records, slots: Callable[[], Positions] | None = None
    ) -> None:
        self.first, self.last = (np.broadcast_to(end, len(rows)) for end in (-np.inf, np.inf))
        self.reversed: Mask = np.zeros(len(rows), dtype=bool)
        for start, end in (("valid_from", "valid_to"), ("bom_valid_from", "bom_valid_to")):
            if rows.has(start):
                self.first = np.fmax(self.first, rows.number(start))
            if rows.has(end):
                self.last = np.fmin(self.last, rows.number(end))
                self.reversed |= (rows.number(end) < rows.number(start)) & ~rows.no("active")
        ends = (rows.has("valid_to") or rows.has("bom_valid_to")) and np.isfinite(self.last).any()
        self.exclusive = (
            bool(ends)
            and plant.convention(
                "end_date", rows, lambda: self._end_date(slots() if slots else None)
            )
            == "exclusive"
        )
        if self.exclusive:
            self.last = self.last - 1
        self.live: Mask = ~rows.no("active")
        if ends:
            self.live &= (self.last >= self.first) & (self.last >= plant.today)
        starts = rows.has("valid_from") or rows.has("bom_valid_from")
        self.current: Mask = self.live & (self.first <= plant.today) if starts else self.live
        lock_attributes(self)

    def _end_date(self, slots: Positions | None) -> str:
        """Does a revision mostly start on the day that its forerunner ends, or on the next?"""
        if slots is None:
            return "inclusive"
        ended = np.isfinite(self.last) & (self.last > self.first)
        starts, ends = slots * _SPAN + self.first, pd.Series((slots * _SPAN + self.last)[ended])
        touching, next_day = (int((ends + days).isin(starts).sum()) for days in (0, 1))
        return "exclusive" if touching and touching >= next_day else "inclusive"

    def successions(self, slots: Positions, chosen: Mask, ties: Any) -> tuple[Positions, Positions]:
        """Pairs of rows: each chosen one but its slot's first, after the earlier that ends last."""
        rows = np.flatnonzero(chosen)
        rows = rows[np.bincount(slots[rows], minlength=1)[slots[rows]] > 1]
        if not len(rows):
            return rows, rows
        rank = pd.Series(ties).iloc[rows].rank(method="dense").to_numpy()
        rows = rows[np.lexsort((rank, self.last[rows], self.first[rows], slots[rows]))]
        reach = slots[rows] * float(_SPAN) + np.clip(self.last[rows], 1 - _SPAN / 2, _SPAN / 2 - 1)
        furthest = np.where(reach == np.maximum.accumulate(reach), np.arange(len(rows)), 0)
        earlier, later = rows[np.maximum.accumulate(furthest)][:-1], rows[1:]
        alike = slots[earlier] == slots[later]
        return earlier[alike], later[alike]
