"""Levels as exports write them, and the parents that they imply."""

import numpy as np
import pandas as pd

from erpclean_rules.core.caching import lock_attributes
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import Codes, Numbers, filled, index_in, picked
from erpclean_rules.tables.stored import Mask, Positions

_OUTLINE = r"[1-9]\d*(\.\d+)*\.\d*[1-9]\d*"
# 2, 2.0, ..2, --2 and L2; and 0.2, which is what a spreadsheet makes of .2
_INDENTED = r"^(?:0\.(?=[1-9])|[.·+*>_\s]+|--+|[Ll])?(-?\d+)(?:\.0*)?$"
_OUTLINE_SHARE = 0.2


def read_levels(written: Codes) -> Numbers:
    ids, distinct = pd.factorize(written)
    text = pd.Series(distinct, dtype=object).str.strip()
    outline = text.str.fullmatch(_OUTLINE).to_numpy(dtype=bool)
    if outline[ids[ids >= 0]].sum() > _OUTLINE_SHARE * (ids >= 0).sum():
        levels = (text.str.count(r"\.") + (text != "0")).where(text.str.fullmatch(r"[\d.]+"))
    else:
        levels = text.str.extract(_INDENTED)[0]
    found: Numbers = picked(levels.to_numpy(dtype=np.float64, na_value=np.nan), ids)
    return found


def rows_above(levels: Numbers) -> Positions:
    """For each row, the nearest one before it with a smaller level, or -1."""
    offsets, found = np.arange(len(levels)), np.full(len(levels), -1)
    for level in np.unique(levels[~np.isnan(levels)]):
        latest = np.maximum.accumulate(np.where(levels < level, offsets, -1))
        found[levels == level] = latest[levels == level]
    return found


def _is_sorted(bom: Records, own: slice, levels: Numbers) -> bool:
    """A list of levels that is sorted by level or by code, or shuffled, implies no parents."""
    if not bom.code("level")[own].dropna().str.fullmatch(r"\d+(\.0*)?").all():
        return False
    steps, codes = np.diff(levels[~np.isnan(levels)]), bom.code("component")[own]
    if (steps > 1).sum() > max(2, len(steps) / 20):
        return True
    deeper_after_sibling = ((steps[:-1] == 0) & (steps[1:] == 1)).any()
    by_level = bool((steps >= 0).all() and deeper_after_sibling)
    by_code = codes.is_monotonic_increasing and not codes.is_unique
    return (by_level or by_code) and (len(codes) >= 10 or bom.has("low_level_code"))


class Indentation:
    """The rows of exploded BOMs that hang from another row, rather than only from an item."""

    def __init__(self, bom: Records) -> None:
        self.rows = bom
        self.levels = np.broadcast_to(np.nan, len(bom))
        self.parent_rows = np.broadcast_to(-1, len(bom))
        if bom.has("level") or bom.has("parent_row"):
            self.levels, self.parent_rows = self.levels.copy(), self.parent_rows.copy()
        self.explicit: Mask = bom.mapped("parent_row") & bom.mapped("row")
        self.by_order: Mask = ~self.explicit & ~bom.mapped("parent")
        # Only a list of items and their levels.
        self.unordered: Mask = np.zeros(len(bom), dtype=bool)
        for view, own in bom.each():
            if "level" in view.binding.fields:
                self.levels[own] = read_levels(bom.code("level")[own])
            if self.explicit[own].any():
                above = index_in(bom.code("parent_row")[own], bom.code("row")[own])
            elif self.by_order[own].any() and _is_sorted(bom, own, self.levels[own]):
                self.by_order[own], self.unordered[own] = False, True
                continue
            elif self.by_order[own].any():
                above = rows_above(self.levels[own])
            else:
                continue
            self.parent_rows[own] = np.where(above < 0, -1, above + own.start)
        # Rows whose parent cannot be told. They are no top items.
        self.adrift: Mask = self.by_order & np.isnan(self.levels)
        if self.explicit.any():
            self.adrift |= self.explicit & filled(bom.code("parent_row")) & (self.parent_rows < 0)
        if not bom.mapped("parent").all():
            implied = picked(bom.code("component"), self.parent_rows)
            bom.supply("parent", bom.code("parent").where(bom.mapped("parent"), implied))
        lock_attributes(self)
