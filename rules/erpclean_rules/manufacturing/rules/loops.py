"""Items that go into themselves."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from erpclean_rules.manufacturing.graph import strong_groups
from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.trails import SHOWN, arrowed
from erpclean_rules.tables.lookup import arrow
from erpclean_rules.tables.stored import TEXT

# In a tangle of more lines than this, all of them name the same loop.
_TRACED = 200


@judges("bom-cycle", "bom")
def loops(plant: Plant, bom: Records) -> Verdicts:
    """Flag every line of a loop whose lines all hold on one day, at one site."""
    lines = plant.lines
    if not lines.has_loops():
        return
    chosen = np.flatnonzero(~np.isnan(lines.loops))
    facts = {
        "parent": plant.items.code(lines.parent[chosen]),
        "component": plant.items.code(lines.component[chosen]),
        "day": lines.loops[chosen],
        "first": lines.periods.first[chosen],
        "last": lines.periods.last[chosen],
        "group": strong_groups(lines.parent[chosen], lines.component[chosen]),
        "line": chosen,
    }
    looping = pd.DataFrame(facts).sort_values(["group", "parent", "component", "day"])
    _, starts, sizes = np.unique(looping["group"], return_index=True, return_counts=True)
    every = list(zip(*(looping[name].tolist() for name in list(facts)[:5]), strict=True))
    named = [p for s, size in zip(starts, sizes, strict=True) for p in _paths(every[s : s + size])]
    # A tangle's one path is repeated for each of its lines.
    traced = np.repeat(sizes <= _TRACED, sizes)
    own = np.cumsum(traced | np.isin(np.arange(len(chosen)), starts)) - 1
    paths = pa.array(named, pa.list_(TEXT))
    for say, at in (("loop", traced), ("tangle", ~traced)):
        yield bom.flag(
            looping["line"].to_numpy()[at],
            "component",
            say,
            path=arrowed(paths).take(own[at]),
            cause=looping["parent"].iloc[np.repeat(starts, sizes)[at]],
            evidence={
                "loop": pa.array([path[:-1] for path in named], paths.type).take(own[at]),
                "item": arrow(looping["parent"][at]),
            },
        )


def _paths(tangle: Sequence[tuple[str, str, float, float, float]]) -> Iterator[list[str]]:
    """For each line the shortest loop through it, from its first code and back."""
    for parent, component, day, _, _ in tangle if len(tangle) <= _TRACED else tangle[:1]:
        children: dict[str, list[str]] = {}
        for tail, head, _, first, last in tangle:
            if first <= day <= last:
                children.setdefault(tail, []).append(head)
        loop = _shortest(children, component, parent)
        start = loop.index(min(loop))
        loop = loop[start:] + loop[:start]
        yield [*loop[:SHOWN], *["…"] * (len(loop) > SHOWN), loop[0]]


def _shortest(children: Mapping[str, list[str]], start: str, goal: str) -> list[str]:
    before, waiting = {start: start}, deque([start])
    while goal not in before:
        item = waiting.popleft()
        for child in children.get(item, ()):
            if child not in before:
                before[child] = item
                waiting.append(child)
    path = [goal]
    while path[-1] != start:
        path.append(before[path[-1]])
    return path[::-1]
