"""A directed graph on whole arrays. Each pass visits an edge once, however much is shared."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import call
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from erpclean_rules.core.caching import shared
from erpclean_rules.core.threads import are_many, side_by_side
from erpclean_rules.tables.lookup import Numbers, spans
from erpclean_rules.tables.stored import Mask, Positions

Bits = npt.NDArray[np.uint64]
_WIDE = 32


class Layer(NamedTuple):
    edges: Positions
    tails: Positions
    heads: Positions


@dataclass(frozen=True, eq=False)
class Graph:
    tails: Positions
    heads: Positions
    # Every edge into a node comes in a layer before the edges out of it.
    layers: Sequence[Layer]
    # False for the nodes of loops and all that they lead to. No layer holds their edges.
    settled: Mask

    @classmethod
    def of(cls, size: int, tails: Positions, heads: Positions) -> Graph:
        def sorted_edges() -> Positions:
            # Sorting numbers is several times as fast as sorting their places.
            by_tail = tails << 32
            by_tail |= np.arange(len(tails), dtype=np.int32)
            by_tail.sort()
            by_tail &= 2**32 - 1
            return by_tail

        def degrees() -> Any:
            # `bincount` would first copy a locked array.
            found = np.zeros((2, size), dtype=np.int64)
            for counts, ends in zip(found, (tails, heads), strict=True):
                np.add.at(counts, ends, 1)
            return found

        by_tail, (counts, waiting) = side_by_side(
            call, (sorted_edges, degrees), are_many(len(tails))
        )
        starts = np.cumsum(counts) - counts
        ready, layers = np.flatnonzero(waiting == 0), []
        while len(edges := by_tail.take(spans(starts[ready], counts[ready]))):
            reached = heads.take(edges)
            layers.append(Layer(edges, np.repeat(ready, counts[ready]), reached))
            np.subtract.at(waiting, reached, 1)
            # A wide layer is done sooner by looking at every node.
            wide = len(reached) * _WIDE > size
            waiting[ready] = -1
            ready = (
                np.flatnonzero(waiting == 0) if wide else _distinct(reached[waiting[reached] == 0])
            )
        return cls(tails, heads, layers, waiting <= 0)

    @property
    def size(self) -> int:
        return len(self.settled)

    @shared
    def roots(self) -> Mask:
        found = np.ones(self.size, dtype=bool)
        found[self.heads] = False
        return found

    def reversed(self, kept: Mask) -> Graph:
        """The edges under `kept`, each turned around."""
        if not self.settled.all():
            return Graph.of(self.size, self.heads[kept], self.tails[kept])
        layers = [Layer(edges, heads, tails) for edges, tails, heads in reversed(self.layers)]
        if kept.all():
            return Graph(self.heads, self.tails, layers, self.settled)
        numbers = np.cumsum(kept) - 1
        stay = (kept[layer.edges] for layer in layers)
        layers = [
            Layer(numbers[edges[own]], tails[own], heads[own])
            for (edges, tails, heads), own in zip(layers, stay, strict=True)
        ]
        return Graph(self.heads[kept], self.tails[kept], layers, self.settled)

    def depths(self) -> Numbers:
        """The number of edges on the longest path to each node; NaN where it is not settled.

        Not for a reversed graph, whose layers need not lie one below another.
        """
        found = np.zeros(self.size)
        for depth, layer in enumerate(self.layers, 1):
            found[layer.heads] = depth
        return np.where(self.settled, found, np.nan)

    def longest(self, weights: Numbers, least: Numbers | None = None) -> Numbers:
        """The heaviest path to each node, and never less than its `least`, or zero."""
        found = np.zeros(self.size) if least is None else least.copy()
        for edges, tails, heads in self.layers:
            np.maximum.at(found, heads, found.take(tails) + weights.take(edges))
        return np.where(self.settled, found, np.nan)

    def reach(self, start: Mask) -> Mask:
        """These nodes, and all that they lead to."""
        found = start.copy()
        for _, tails, heads in self.layers if start.any() else ():
            found[heads[found.take(tails)]] = True
        return found

    def totals(self, start: Numbers) -> Numbers:
        """Each node's own amount and those of the nodes that lead to it, up to the grand total."""
        found, most = start.copy(), start.sum()
        for _, tails, heads in self.layers:
            np.add.at(found, heads, np.minimum(found.take(tails), most))
        return np.asarray(np.minimum(found, most))

    def occurrences(self, depths: Numbers, tops: Mask) -> Bits:
        """Bit k is set where a path from a top item is k edges shorter than the node's longest."""
        deepest = np.nan_to_num(depths).astype(np.uint64)
        found = (tops | self.roots).astype(np.uint64) << deepest
        for _, tails, heads in self.layers:
            shortfall = deepest[heads] - deepest[tails] - np.uint64(1)
            np.bitwise_or.at(found, heads, found[tails] << shortfall)
        return found


def _distinct(nodes: Positions) -> Positions:
    nodes = np.sort(nodes)
    return nodes[np.diff(nodes, prepend=-1) > 0]


def strong_groups(tails: Positions, heads: Positions) -> Positions:
    """For each edge that lies on a loop, its strongly connected group; otherwise -1."""
    nodes, ends = np.unique(np.concatenate([tails, heads]), return_inverse=True)
    if not len(nodes):
        return np.empty(0, dtype=np.int64)
    tails, heads = np.split(ends, 2)
    matrix = coo_array((np.ones(len(tails)), (tails, heads)), shape=(len(nodes), len(nodes)))
    group = connected_components(matrix.tocsr(), connection="strong")[1]
    return np.asarray(np.where(group[tails] == group[heads], group[tails], -1).astype(np.int64))


def loop_days(tails: Positions, heads: Positions, first: Numbers, last: Numbers) -> Numbers:
    """The first day on which each edge lies on a loop of edges that all hold then; or NaN.

    A loop first closes on a day when one of its edges starts. Halving the range of those days
    drops, at each step, the edges that lie on no loop in it.
    """
    found = np.full(len(tails), np.nan)
    waiting = [(np.arange(len(tails)), np.unique(first))] if len(tails) else []
    while waiting:
        edges, days = waiting.pop()
        edges = edges[(first[edges] <= days[-1]) & (last[edges] >= days[0])]
        edges = edges[strong_groups(tails[edges], heads[edges]) >= 0]
        if len(days) == 1:
            found[edges] = np.fmin(found[edges], days[0])
        elif np.isnan(found[edges]).any():
            waiting += [(edges, half) for half in reversed(np.array_split(days, 2))]
    return found
