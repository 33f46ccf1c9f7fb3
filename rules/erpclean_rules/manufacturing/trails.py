"""The paths that findings show as their evidence."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.manufacturing.graph import Graph
from erpclean_rules.tables.lookup import Codes, Numbers, arrow
from erpclean_rules.tables.stored import TEXT, Positions, text_scalar

# The most items that a path names.
SHOWN = 20


def arrowed(paths: pa.Array) -> pa.Array:
    return pc.binary_join(paths.cast(pa.large_list(TEXT)), text_scalar(" → "))


def longest_paths(
    graph: Graph, heaviest: Numbers, weights: Numbers | float, ends: Positions, codes: Codes
) -> Positions:
    """A row for each of `ends`, which goes back along its heaviest path and then holds -1.

    Of equal paths it takes the first in the alphabet. A row that is cut short ends in `graph.size`.
    """
    before = _forerunners(graph, heaviest, weights, ends, arrow(codes))
    steps = [ends]
    while (steps[-1] >= 0).any() and len(steps) <= SHOWN:
        steps.append(before[steps[-1]])
    steps[-1] = np.where(steps[-1] >= 0, graph.size, -1)
    return np.column_stack(steps)


def _forerunners(
    graph: Graph, heaviest: Numbers, weights: Numbers | float, ends: Positions, codes: pa.Array
) -> Positions:
    """The node before each one that the paths to `ends` show; -1 for any other."""
    each, before = np.broadcast_to(weights, graph.tails.shape), np.full(graph.size + 1, -1)
    # How many more steps are shown from each node.
    left = np.zeros(graph.size + 1, dtype=np.int8)
    left[ends] = SHOWN
    for layer in reversed(graph.layers):
        if not len(at := np.flatnonzero(left.take(layer.heads) > 0)):
            continue
        edges, tails, heads = (part[at] for part in layer)
        tight = np.abs(heaviest[tails] + each[edges] - heaviest[heads]) < 1e-7
        tails, heads = tails[tight], heads[tight]
        met = heads[before[heads] >= 0]
        tails, heads = np.concatenate([tails, before[met]]), np.concatenate([heads, met])
        order = pc.sort_indices(codes.take(tails)).to_numpy()
        reached, first = np.unique(heads[order], return_index=True)
        before[reached] = tails[order[first]]
        np.maximum.at(left, before[reached], left[reached] - 1)
    return before


def along(paths: Positions, values: Numbers | pa.Array) -> pa.Array:
    """Each path as a list of its items' values."""
    offsets = np.concatenate([[0], np.cumsum((paths >= 0).sum(axis=1))])
    return pa.LargeListArray.from_arrays(offsets, pa.array(values).take(paths[paths >= 0]))


def named(paths: Positions, codes: Codes) -> pa.Array:
    return along(paths, pa.concat_arrays([arrow(codes), pa.array(["…"], TEXT)]))
