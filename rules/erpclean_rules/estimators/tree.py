"""ID3: multiway splits on the highest information gain, grown a whole level at a time.

A column of integers holds codes from 0, and a column of floats holds numbers, which are split at a
threshold. The tree depends on which rows it is given, and not on their order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import numpy.typing as npt

from erpclean_rules.estimators.arrays import Codes, Columns, Floats
from erpclean_rules.tables.stored import Mask

LEAF = -1
BELOW, ABOVE, BLANK = 0, 1, 2
_DEEPEST = 40
# Past this many branches, a split gains much by chance alone.
_MANY_BRANCHES = 20
# Quinlan's pruning expects an error rate at its upper 25% confidence limit.
_CONFIDENCE, _Z = 0.25, 0.6745
_BRANCHES = 2**32


@dataclass(frozen=True)
class Tree:
    """One entry for each node, level by level, and in each level by parent and branch."""

    parent: Codes
    branch: Codes
    size: Codes
    # The commonest class, and the rows that have it.
    best: Codes
    hits: Codes
    entropy: Floats
    feature: Codes
    # Each column's gain in bits; NaN where it cannot split the node.
    gains: Floats
    # The training values on either side of a threshold.
    gap: Floats
    threshold: Floats

    def reached(self, columns: Columns) -> Codes:
        """Each row's leaf, or the node that has no branch for its value."""
        nodes = np.zeros(len(columns[0]), np.int64)
        keys = self.parent * _BRANCHES + self.branch
        moving = np.arange(len(nodes))
        while len(moving := moving[self.feature[nodes[moving]] != LEAF]):
            here = nodes[moving]
            branches = _branches(columns, moving, self.feature[here], self.threshold[here])
            wanted = here * _BRANCHES + branches
            child = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            found = keys[child] == wanted
            moving = moving[found]
            nodes[moving] = child[found]
        return nodes

    def route(self, columns: Columns) -> tuple[Codes, Mask]:
        """As `reached`, and whether a number lay near a threshold, where no training row did."""
        nodes = self.reached(columns)
        in_gap = np.zeros(len(nodes), bool)
        for number in self.thresholded():
            in_gap |= columns[number] < self.bounds(number, ABOVE, self.gap[:, 1])[nodes]
            in_gap |= columns[number] > self.bounds(number, BELOW, self.gap[:, 0])[nodes]
        return nodes, in_gap

    def thresholded(self) -> list[int]:
        """The columns that are split at a threshold."""
        return sorted(set(self.feature[~np.isnan(self.threshold)].tolist()) - {LEAF})

    def bounds(self, feature: int, side: int, figures: Floats) -> Floats:
        """For each node, the figure of the last split by a column with it on this side, or NaN."""
        own = (self.feature[self.parent] == feature) & (self.branch == side) & (self.parent >= 0)
        source = np.where(own | (self.parent < 0), np.arange(len(own)), self.parent)
        for _ in range(_DEEPEST.bit_length()):
            source = source[source]
        return np.where(own[source], figures[self.parent[source]], np.nan)

    def path(self, node: int) -> list[tuple[int, int]]:
        """From the root down to a node: each node passed, and the branch taken."""
        steps = []
        while node:
            steps.append((int(self.parent[node]), int(self.branch[node])))
            node = int(self.parent[node])
        return steps[::-1]

    def children(self, node: int) -> range:
        return range(*np.searchsorted(self.parent, [node, node + 1]))


def grow(columns: Columns, classes: Codes, prune: bool = True, deepest: int = _DEEPEST) -> Tree:
    classes = classes.astype(np.int64)
    ranks = [np.unique(c, return_inverse=True)[1] if _numeric(c) else c for c in columns]
    rows, nodes = np.arange(len(classes)), np.zeros(len(classes), np.int64)
    parent, branch = np.array([-1]), np.array([0])
    levels: list[Tree] = []
    first = 0
    while len(parent):
        level = _unsplit(parent, branch, nodes, classes[rows], len(columns))
        levels.append(level)
        mixed = (level.hits < level.size)[nodes] & (len(levels) <= deepest)
        rows, nodes = rows[mixed], nodes[mixed]
        if len(rows):
            _choose_splits(level, columns, ranks, rows, nodes, classes[rows], prune)
        splitting = level.feature[nodes] != LEAF
        rows, nodes = rows[splitting], nodes[splitting]
        taken = _branches(columns, rows, level.feature[nodes], level.threshold[nodes])
        width = int(taken.max(initial=0)) + 1
        keys = nodes * width + taken
        children, nodes = _numbered(keys)
        parent, branch = first + children // width, children % width
        first += len(level.size)
    tree = Tree(*(np.concatenate([getattr(v, f.name) for v in levels]) for f in fields(Tree)))
    return _pruned(tree, [len(level.size) for level in levels]) if prune else tree


def _numeric(column: npt.NDArray[Any]) -> bool:
    return column.dtype.kind == "f"


def _n_log_n(counts: npt.NDArray[Any]) -> Floats:
    positive_counts = np.maximum(counts, 1)
    terms = counts * np.log2(positive_counts)
    return np.asarray(terms)


def _counted(keys: Codes) -> tuple[Codes, Codes]:
    """The distinct keys, ascending, and how often each occurs."""
    if keys.max(initial=0) > 8 * len(keys) + 1024:
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    distinct = np.flatnonzero(counts)
    return distinct, counts[distinct]


def _numbered(keys: Codes) -> tuple[Codes, Codes]:
    """The distinct keys, ascending, and each key's place among them."""
    if keys.max(initial=0) > 8 * len(keys) + 1024:
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def _starts(ascending: Codes) -> Codes:
    return np.flatnonzero(np.diff(ascending, prepend=-1))


def _unsplit(parent: Codes, branch: Codes, nodes: Codes, classes: Codes, width: int) -> Tree:
    kinds, count = int(classes.max()) + 1, len(parent)
    cells, counts = _counted(nodes * kinds + classes)
    starts = _starts(cells // kinds)
    size = np.add.reduceat(counts, starts)
    # Of two classes that are equally common, the first wins.
    hits, rest = np.divmod(
        np.maximum.reduceat(counts * kinds + kinds - 1 - cells % kinds, starts), kinds
    )
    bits = (_n_log_n(size) - np.add.reduceat(_n_log_n(counts), starts)) / size
    unknown = (np.full(shape, np.nan) for shape in ((count, width), (count, 2), count))
    return Tree(parent, branch, size, kinds - 1 - rest, hits, bits, np.full(count, LEAF), *unknown)


def _choose_splits(
    level: Tree,
    columns: Columns,
    ranks: Columns,
    rows: Codes,
    nodes: Codes,
    classes: Codes,
    wary: bool,
) -> None:
    """Fill in a level's gains and splits. A wary choice discounts what chance would gain."""
    highest = np.full(len(level.size), -np.inf)
    for number, (column, rank) in enumerate(zip(columns, ranks, strict=True)):
        gap = np.full((len(highest), 2), np.nan)
        if _numeric(column):
            left, cuts = _threshold_bits(column[rows], rank[rows], nodes, classes, gap)
            chance = np.log2(np.maximum(cuts, 1)) / level.size
        else:
            left, cuts = _branch_bits(column[rows], nodes, classes, len(highest))
            # About what random branches would gain: all the entropy, if each row has its own.
            share = np.where(cuts >= _MANY_BRANCHES, cuts / level.size, 0)
            chance = np.log2(1 + (2**level.entropy - 1) * share)
        gain = np.where(cuts > 0, np.maximum(level.entropy - left / level.size, 0), np.nan)
        level.gains[:, number] = gain
        # Rounded, so that the first of two equal gains wins.
        merit = np.round(gain - chance * wary, 9)
        better = (merit > highest) & ((merit > 0) | (not _numeric(column)))
        highest[better] = merit[better]
        level.feature[better] = number
        level.gap[better] = gap[better]
    level.threshold[:] = _roundest(level.gap[:, 0], level.gap[:, 1])


def _branch_bits(codes: Codes, nodes: Codes, classes: Codes, count: int) -> tuple[Floats, Codes]:
    """For each node: the bits that its rows keep after a split by code, and its extra branches."""
    width, kinds = int(codes.max()) + 1, int(classes.max()) + 1
    cells, counts = _counted((nodes * width + codes) * kinds + classes)
    starts = _starts(cells // kinds)
    bits = _n_log_n(np.add.reduceat(counts, starts)) - np.add.reduceat(_n_log_n(counts), starts)
    owner = cells[starts] // (kinds * width)
    return np.bincount(owner, bits, count).astype(float), np.bincount(owner, None, count) - 1


def _threshold_bits(
    values: Floats, ranks: Codes, nodes: Codes, classes: Codes, gap: Floats
) -> tuple[Floats, Codes]:
    """As `_branch_bits`, for each node's best threshold, with the number of thresholds tried."""
    count, kinds, blank = len(gap), int(classes.max()) + 1, np.isnan(values)
    bits = np.zeros(count)
    if blank.any():
        bits, _ = _branch_bits(np.zeros(blank.sum(), np.int64), nodes[blank], classes[blank], count)
        values = values[~blank]
        ranks, nodes, classes = (own[~blank] for own in (ranks, nodes, classes))
    if not len(values):
        return bits, np.zeros(count, np.int64)
    order = np.argsort((nodes * (ranks.max() + 1) + ranks) * kinds + classes)
    values, nodes, classes = values[order], nodes[order], classes[order]
    # Moving one row to the left of the cut changes one term of each side's sum over its classes.
    by_class = np.argsort(classes.astype(np.min_scalar_type(kinds)), kind="stable")
    before, after = np.empty_like(nodes), np.empty_like(nodes)
    before[by_class], after[by_class] = _places((classes * count + nodes)[by_class])
    step = np.diff(_n_log_n(np.arange(len(values) + 1)))
    left, right = _places(nodes)
    change = step[left] - step[right] - step[before] + step[after]
    running = np.cumsum(change)
    starts = _starts(nodes)
    running -= np.repeat(running[starts] - change[starts], right[starts] + 1)
    unsplit = np.bincount(nodes, step[left] - step[before], count)
    cut = np.flatnonzero((right[:-1] > 0) & (values[1:] > values[:-1]))
    owners, saved = nodes[cut], np.round(running[cut], 7)
    cuts = np.bincount(owners, None, count)
    lowest = np.zeros(count)
    if len(cut):
        lowest[cuts > 0] = np.minimum.reduceat(saved, _starts(owners))
        winners = cut[saved == lowest[owners]]
        winners = winners[_starts(nodes[winners])]
        gap[nodes[winners]] = np.column_stack([values[winners], values[winners + 1]])
        lowest[nodes[winners]] = running[winners]
    return bits + unsplit + lowest, cuts


def _places(ascending: Codes) -> tuple[Codes, Codes]:
    """How many equal keys come before each key, and how many after."""
    starts = _starts(ascending)
    sizes = np.diff(starts, append=len(ascending))
    before = np.arange(len(ascending)) - np.repeat(starts, sizes)
    return before, np.repeat(sizes, sizes) - before - 1


def _roundest(low: Floats, high: Floats) -> Floats:
    """The number with the fewest digits above `low` and up to `high`: policies use round ones."""
    chosen = high.copy()
    own = np.flatnonzero(~np.isnan(high))
    low, high = low[own], high[own]
    for digits in range(9, -13, -1) if len(own) else ():
        rounded = np.round((low + high) / 2, digits)
        fits = (rounded > low) & (rounded <= high)
        chosen[own[fits]] = rounded[fits]
    return chosen


def _branches(columns: Columns, rows: Codes, features: Codes, thresholds: Floats) -> Codes:
    taken = np.zeros(len(rows), np.int64)
    for number in np.flatnonzero(np.bincount(features)).tolist():
        own = np.flatnonzero(features == number)
        values = columns[number][rows[own]]
        if _numeric(values):
            values = np.where(np.isnan(values), BLANK, values >= thresholds[own])
        taken[own] = values
    return taken


def _expected_errors(size: Codes, errors: Codes) -> Floats:
    rate = np.minimum((errors + 0.5) / size, 1)
    spread = _Z * np.sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2))
    limit = (rate + _Z**2 / (2 * size) + spread) / (1 + _Z**2 / size)
    return np.asarray(size * np.where(errors, limit, 1 - _CONFIDENCE ** (1 / size)))


def _pruned(tree: Tree, widths: Sequence[int]) -> Tree:
    """Make a leaf of each node whose branches are not expected to make fewer errors."""
    expected = _expected_errors(tree.size, tree.size - tree.hits)
    ends = np.cumsum(widths)
    levels = [slice(end - width, end) for end, width in zip(ends, widths, strict=True)]
    for upper, lower in zip(levels[-2::-1], levels[:0:-1], strict=True):
        below = np.bincount(
            tree.parent[lower] - upper.start, expected[lower], upper.stop - upper.start
        )
        stays = (tree.feature[upper] != LEAF) & (below < expected[upper] - 0.1)
        expected[upper][stays] = below[stays]
        tree.feature[upper][~stays] = LEAF
    kept = np.ones(len(expected), bool)
    for level in levels[1:]:
        kept[level] = kept[tree.parent[level]] & (tree.feature[tree.parent[level]] != LEAF)
    tree.parent[1:] = (np.cumsum(kept) - 1)[tree.parent[1:]]
    return Tree(*(getattr(tree, field.name)[kept] for field in fields(Tree)))
