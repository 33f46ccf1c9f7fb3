"""A BOM's stored levels and low-level codes, set beside the depths that its graph gives."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from erpclean_rules.checks.catalog import enabled
from erpclean_rules.core.caching import once, shared
from erpclean_rules.manufacturing.depths import Depths
from erpclean_rules.manufacturing.graph import Graph
from erpclean_rules.manufacturing.plant import MARGIN, Plant
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import Numbers, filled, groups, highest, picked, total
from erpclean_rules.tables.stored import Mask, Positions

EXCEEDS = "bom-level-exceeds-low-level-code"
CODE = "low_level_code"
# ERPs mark recursive or unplanned items with codes from this one up.
_RESERVED = 999


def usable(codes: Numbers) -> Numbers:
    return np.where(codes < _RESERVED, codes, np.nan)


class Numbering:
    def __init__(self, plant: Plant) -> None:
        self.plant, self.bom, self.lines, self.items = plant, plant.bom, plant.lines, plant.items
        self.indented = plant.indentation
        self.listed = self.lines.live | (self.indented.unordered & self.lines.periods.live)
        self.listed |= self.lines.has_missing_parent
        # The roles whose rows store a low-level code.
        self.holders = [rows for rows in (self.bom, self.items.master) if rows.has(CODE)]
        self._expired = False
        # What a top item has, and whether that is declared and borne out by the data.
        self.top, self.top_sure = self._top_level()
        self.top_code, self.code_sure = self._top_code()
        self._settle_expired()

    @staticmethod
    def of(plant: Plant) -> Numbering:
        return plant.once(Numbering, lambda: Numbering(plant))

    def depths(self, site: str | None) -> Depths:
        return once(self, (site, self._expired), lambda: Depths(self.plant, site, self._expired))

    def by_site(self, rows: Records, answer: Callable[[Depths], Any]) -> Any:
        """`answer` gives a value for every row; each row takes that of its own site."""
        found = None
        for site, there in self.lines.sites(rows):
            own = answer(self.depths(site))
            found = own if found is None else np.where(there, own, found)
        return found

    def deepest(self, rows: Records, ids: Positions) -> Numbers:
        found: Numbers = self.by_site(rows, lambda depths: depths.deepest[ids])
        return found

    def _numbered(self, name: str, rows: Records, fit: Callable[[int], int]) -> tuple[int, bool]:
        top = self.plant.convention(name, rows, lambda: max((0, 1), key=fit))
        if not self.plant.declared(name):
            return top, False
        shifted = fit(top) * 2 < len(rows) and max(fit(top - 1), fit(top + 1)) >= fit(top) + MARGIN
        return top, not shifted

    def _top_level(self) -> tuple[int, bool]:
        def fit(top: int) -> int:
            if not self.lines.linked.any():
                return int(np.nanmin(self.indented.levels, initial=1) == top)
            return int((self.listed & self._fits(self.indented.levels - top)).sum())

        return self._numbered("top_level", self.bom, fit) if self.bom.has("level") else (0, False)

    def _code_fit(self, top: int) -> int:
        if not self.lines.linked.any():
            # Most items occur at one level only, which is then their code.
            return int((self.level == self.line_codes - top).sum())
        return sum(
            int((rows.number(CODE) - top == self.deepest(rows, self.items.of(rows))).sum())
            for rows in self.holders
        )

    def _top_code(self) -> tuple[int, bool]:
        if not self.holders:
            return 0, False
        shared = self.plant.declared("top_level") and not self.plant.declared("top_code")
        return self._numbered(
            "top_level" if shared else "top_code", self.holders[0], self._code_fit
        )

    def _settle_expired(self) -> None:
        """Some ERPs never lower a code when a line expires."""

        def infer() -> bool:
            live_only, self._expired = self._code_fit(self.top_code), True
            return self._code_fit(self.top_code) >= live_only + MARGIN

        expired = self.lines.linked & (self.lines.periods.last < self.plant.today)
        if self.holders and expired.any():
            self._expired = self.plant.convention("levels_count_expired", self.bom, infer)
            self.code_sure &= not self._expired or self.plant.declared("levels_count_expired")

    @shared
    def level(self) -> Numbers:
        """Each row's stored level, counted from 0."""
        return self.indented.levels - self.top if self.top else self.indented.levels

    @shared
    def line_codes(self) -> Numbers:
        """The stored low-level code of each row's component: on the row, or else on the item."""
        own = self.bom.number(CODE)
        if not self.items.master.has(CODE):
            return usable(own)
        ids = self.lines.component
        of_items = self.by_site(self.bom, lambda depths: self.items.number(CODE, depths.site)[ids])
        return usable(np.where(self.bom.mapped(CODE), own, of_items))

    @shared
    def anchors(self) -> tuple[Positions, Mask]:
        """The item whose depth sets each row's level, and whether the row lies one below it."""
        unordered = self.indented.unordered
        return np.where(unordered, self.lines.component, self.lines.parent), ~unordered

    @shared
    def row_depths(self) -> Numbers:
        """In an exploded BOM, the depth that each row's place gives it."""
        rows = np.flatnonzero(self.indented.parent_rows >= 0)
        graph = Graph.of(len(self.bom), self.indented.parent_rows[rows], rows)
        return np.where(graph.reach(self.indented.adrift), np.nan, graph.depths())

    def _fits(self, level: Numbers) -> Mask:
        indented, (ids, step) = self.indented, self.anchors
        occurs = self.by_site(self.bom, lambda depths: depths.occurs(ids, level - step))
        if indented.by_order.any():
            follows = level == picked(level, indented.parent_rows) + 1
            occurs = np.where(indented.by_order, follows, occurs)
        if indented.explicit.any():
            occurs = np.where(indented.explicit, level == self.row_depths, occurs)
        return np.asarray(np.where(self.lines.top, level == 0, occurs))

    @shared
    def known(self) -> Mask:
        """The rows whose right level can be told."""
        lines, indented, (ids, _) = self.lines, self.indented, self.anchors
        known = ~np.isnan(self.deepest(self.bom, ids)) & (~indented.unordered | lines.in_use[ids])
        if indented.explicit.any():
            known = np.where(indented.explicit, ~np.isnan(self.row_depths), known)
        return np.asarray(known | lines.top | indented.by_order)

    @shared
    def written(self) -> Mask:
        if not self.bom.has("level"):
            return np.zeros(len(self.bom), dtype=bool)
        return self.listed & filled(self.bom.code("level"))

    @shared
    def unfit(self) -> Mask:
        """The rows whose level the BOM does not bear out."""
        return self.written & ~self._fits(self.level) if self.written.any() else self.written

    @shared
    def misplaced(self) -> Mask:
        """Of those, the lines whose level other stored values bear out against their parent."""
        lines, indented, level = self.lines, self.indented, self.level
        doubted = self.unfit & (level > 0) & (lines.edges | lines.top) & (lines.component >= 0)
        doubted &= ~(indented.by_order | indented.explicit | indented.unordered)
        if not doubted.any():
            return doubted
        items, ids, linked = self.items, lines.component, lines.edges & self.written
        # Where all of a parent's lines are off alike, it is the parent that has moved.
        alike = total(groups(lines.parent, level), linked)
        doubted &= (alike < 2) | (alike < total(lines.parent + 1, linked))
        doubted &= self.known & ~self.afloat(self.bom, lines.parent, retired=True)
        # A top item's own row heads lines of level 1. A part's row has lost its parent.
        doubted &= ~(lines.top & items.marked(lines.parent[linked & (level == 1)])[ids])
        orphaned = lines.top & items.marked(ids[linked])[ids]
        borne_out = self.by_site(self.bom, lambda depths: self._witnesses(depths, doubted)[ids])
        return np.asarray(doubted & (orphaned | (borne_out + 1 >= MARGIN)))

    def _witnesses(self, depths: Depths, doubted: Mask) -> Numbers:
        """For each item, the wrong codes at and just below it that these lines' levels mend."""
        lines, items, graph = self.lines, self.items, depths.graph
        hung = np.nan_to_num(highest(lines.component[doubted], self.level[doubted], items.count))
        tried = graph.longest(np.where(doubted[depths.edges], -np.inf, 1), hung[:-1])
        tried = np.where(tried == depths.deepest[:-1], np.nan, tried)
        found = np.zeros(items.count + 1)
        for rows in self.holders:
            ids = items.of(rows)
            np.add.at(found, ids, rows.number(CODE) - self.top_code == picked(tried, ids))
        below = np.bincount(graph.tails, found[graph.heads], minlength=len(found))
        return np.where(found > 0, found + below, 0)

    def displaced(self, rows: Records, ids: Positions) -> Mask:
        """The items at or below the component of a misplaced line."""
        if not self.misplaced.any():
            return np.zeros(len(ids), dtype=bool)
        start = self.items.marked(self.lines.component[self.misplaced])
        found: Mask = self.by_site(rows, lambda depths: depths.below(start)[ids])
        return found

    @shared
    def wrong(self) -> Mask:
        """Of those, the ones that no loop and no lost or misplaced line can account for."""
        if not self.unfit.any():
            return self.unfit
        placed = self.indented.by_order | self.indented.explicit | np.isnan(self.level)
        afloat = self.afloat(self.bom, self.anchors[0], retired=True)
        afloat = afloat | self.displaced(self.bom, self.anchors[0])
        return self.unfit & self.known & (placed | ~afloat)

    @shared
    def exceeds(self) -> Mask:
        """The rows that break 所在层次 <= 低层码."""
        if not (self.written.any() and self.holders and enabled(self.plant.settings, EXCEEDS)):
            return np.zeros(len(self.bom), dtype=bool)
        counted = self.written & (self.lines.edges | ~self.lines.linked)
        return counted & (self.level > self.line_codes - self.top_code)

    def afloat(self, rows: Records, ids: Positions, retired: bool = False) -> Mask:
        def answer(depths: Depths) -> Mask:
            codes = self.items.number(CODE, depths.site) - self.top_code
            return depths.afloat(self.level, codes, retired)[ids]

        found: Mask = self.by_site(rows, answer)
        return found

    @shared
    def _corroborated_items(self) -> Mask:
        """The items at a depth that the graph contradicts, but two stored values agree on.

        One wrong parent or extra line then explains the values better than two stale cells do.
        """
        lines, items = self.lines, self.items
        line_indices = np.flatnonzero(self.unfit)
        levels = self.level[line_indices]
        claims = [
            pd.DataFrame({"item": lines.parent[line_indices], "depth": levels - 1}),
            pd.DataFrame({"item": lines.component[line_indices], "depth": levels}),
        ]
        code_claims = self._stale_code_claims
        edges = np.flatnonzero(
            lines.edges & items.marked(code_claims["item"].to_numpy())[lines.parent]
        )
        children = pd.DataFrame({"item": lines.parent[edges], "child": lines.component[edges]})
        pairs = code_claims.merge(children, on="item")
        pairs = pairs.assign(depth=pairs["depth"] + 1).merge(
            code_claims.rename(columns={"item": "child"}), on=["child", "depth"]
        )
        all_claims = pd.concat([*claims, code_claims]).dropna()
        repeated = all_claims.loc[all_claims.duplicated(), "item"]
        return items.marked(np.concatenate([repeated, pairs["item"]]))

    def _find_disputed(self, depths: Depths) -> Mask:
        """Return the items at or below a corroborated item.

        An item with a stale code is exempt if the level of its line confirms the new parent.
        """
        corroborated, components = self._corroborated_items, self.lines.component
        if not corroborated.any():
            return corroborated
        is_confirming = self.written & ~self.unfit & (self.level == depths.deepest[components])
        confirmed = corroborated & self.items.marked(components[is_confirming])
        confirmed &= self.items.marked(self._stale_code_claims["item"].to_numpy())
        return depths.below(corroborated & ~depths.below(confirmed))

    @shared
    def _stale_code_claims(self) -> pd.DataFrame:
        """Each distinct `item` and stored `depth` of a code that the graph contradicts."""
        item_ids, depths = [np.empty(0, dtype=np.int64)], [np.empty(0)]
        for rows in self.holders:
            ids, stored = self.items.of(rows), usable(rows.number(CODE)) - self.top_code
            is_stale = np.abs(stored - self.deepest(rows, ids)) > 0
            is_stale &= self.listed if rows is self.bom else True
            item_ids.append(ids[is_stale])
            depths.append(stored[is_stale])
        claims = pd.DataFrame({"item": np.concatenate(item_ids), "depth": np.concatenate(depths)})
        return claims.drop_duplicates()

    def is_derivable(self, rows: Records, ids: Positions, field: str, is_lowered: Mask) -> Mask:
        """Whether `field` may be recomputed without a decision, given the items `ids` above it.

        A missing line always explains a stored depth beyond the graph's, so none is lowered.
        """
        suspect = self.indented.by_order
        if suspect.any():
            suspect = suspect & (self.wrong | self.bom.in_error("level"))
        own_ids = self.items.of(rows)

        def find_unproven(depths: Depths) -> Mask:
            return np.asarray(depths.doubtful(suspect)[ids] | self._find_disputed(depths)[own_ids])

        is_unproven = self.by_site(rows, find_unproven) | self.displaced(rows, ids)
        is_unproven |= rows.in_error(field) | is_lowered
        return np.asarray(~is_unproven & (not (self.bom.partial or self.items.master.partial)))
