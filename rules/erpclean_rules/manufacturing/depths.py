"""Where each item lies in the BOM, and how far that can be trusted."""

import numpy as np

from erpclean_rules.core.caching import shared
from erpclean_rules.manufacturing.graph import Bits
from erpclean_rules.manufacturing.items import at_site
from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.tables.lookup import Numbers, lowest
from erpclean_rules.tables.stored import Mask, Positions

_WIDTH = 64


class Depths:
    """At one site, or at all. Top items lie at 0. Each array ends in a blank for the id -1."""

    def __init__(self, plant: Plant, site: str | None, expired: bool) -> None:
        self.plant, self.site, self.lines, self.items = plant, site, plant.lines, plant.items
        self.graph, self.edges = self.lines.graph(site, expired)
        self.deepest: Numbers = np.append(self.graph.depths(), np.nan)
        self._here = at_site(plant.bom, site)
        self._tops = self.items.marked(self.lines.component[self.lines.top & self.lines.live])

    def below(self, start: Mask) -> Mask:
        return np.append(self.graph.reach(start[:-1]), False)

    @shared
    def _bits(self) -> Bits:
        bits = self.graph.occurrences(self.deepest[:-1], self._tops[:-1])
        return np.append(bits, np.uint64(0))

    def occurs(self, ids: Positions, depths: Numbers) -> Mask:
        """Whether each item lies at that depth. Far above its deepest place, any depth passes."""
        shortfall = self.deepest[ids] - depths
        possible = (shortfall >= 0) & (depths >= 0) & (shortfall % 1 == 0)
        shift = np.where(possible, np.minimum(shortfall, _WIDTH), 0).astype(np.uint64)
        return np.asarray(possible & (((self._bits[ids] >> shift) & 1 == 1) | (shift == _WIDTH)))

    def only_once(self, ids: Positions) -> Mask:
        return np.asarray(self._bits[ids] == 1)

    def nearest(self, ids: Positions, depths: Numbers) -> Numbers:
        """Of each item's depths, the nearest to a wrong one."""
        found = self.deepest[ids]
        for shortfall in range(1, int(np.bitwise_or.reduce(self._bits[ids])).bit_length()):
            other = self.deepest[ids] - shortfall
            better = self.occurs(ids, other) & (np.abs(other - depths) < np.abs(found - depths))
            found = np.where(better, other, found)
        return found

    def doubtful(self, suspect: Mask) -> Mask:
        """The items below a line that has an error, or that is `suspect`."""
        lines = self.lines
        left_out = lines.edges.copy()
        left_out[self.edges] = False
        flawed = (lines.doubtful | left_out | suspect) & self._here
        return self.below(self.items.marked(lines.component[flawed]) | self.items.in_error())

    def afloat(self, levels: Numbers, codes: Numbers, retired: bool) -> Mask:
        """The items that may well lie deeper than the graph shows, as a line above them is lost.

        That is so below a seeming top item whose stored `levels` or `codes` put it just where a
        lost line ends. With `retired`, also below one whose last use has expired.
        """
        lines, items = self.lines, self.items
        seeming = np.append(self.graph.roots, False) & ~self._tops
        adrift = items.unknown.copy()
        if lines.lost.any() or lines.rows.partial:
            ends = np.concatenate([self.deepest[lines.parent[lines.lost]] + 1, levels[lines.lost]])
            hung = lowest(lines.parent[self.edges], levels[self.edges] - 1, items.count)
            for stored in (hung, codes):
                adrift |= (stored > 0) & (np.isin(stored, ends) | lines.rows.partial)
        if retired:
            adrift |= items.marked(lines.component[lines.linked & ~lines.live])
        is_unfollowed = (lines.live & lines.linked & ~lines.edges) | lines.has_missing_parent
        unfollowed = items.marked(lines.component[is_unfollowed])
        return self.below((seeming & adrift) | unfollowed)
