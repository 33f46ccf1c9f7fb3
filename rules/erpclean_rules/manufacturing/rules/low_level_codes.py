"""Low-level codes, wherever they are stored: with the item, or on each of its BOM rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from erpclean_rules.manufacturing.depths import Depths
from erpclean_rules.manufacturing.numbering import CODE, EXCEEDS, Numbering, usable
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records, Skipped
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.trails import arrowed, longest_paths, named
from erpclean_rules.tables.lookup import Numbers, highest, lowest
from erpclean_rules.tables.stored import Mask, Positions

STALE = "item-low-level-code-stale"
HAS_CODES = "low_level_code|item.low_level_code"


@judges(STALE, "bom", HAS_CODES)
def code_is_deepest_level(plant: Plant, bom: Records) -> Verdicts:
    """Flag a low-level code that is not the longest path from a top item."""
    return [verdict for verdict in code_verdicts(plant) if verdict.rule == STALE]


def code_verdicts(plant: Plant) -> list[Flagged | Skipped]:
    """Where a stale code is why a level exceeds it, the verdict is that rule's."""
    numbering = Numbering.of(plant)
    every = (verdict for rows in numbering.holders for verdict in _judge(numbering, rows))
    return plant.once(STALE, partial(list, every))


def _judge(numbering: Numbering, rows: Records) -> Iterator[Flagged | Skipped]:
    items, lines, ids = numbering.items, numbering.lines, numbering.items.of(rows)
    stored, right = usable(rows.number(CODE)), numbering.deepest(rows, ids) + numbering.top_code
    judged = ~np.isnan(stored) & (ids >= 0) & ~items.unknown[ids]
    if rows is numbering.bom:
        judged &= numbering.listed
    if not lines.linked.any():
        yield rows.skip(judged, CODE, words("no-structure"), STALE)
        return
    judged &= lines.in_use[ids] | ~(items.no("active")[ids] | (stored == 0))
    yield rows.skip(judged & np.isnan(right), CODE, words("below-loop"), STALE)
    stale = judged & (stored != right) & ~np.isnan(right)
    if not stale.any():
        return
    afloat = stale & (stored > right) & numbering.afloat(rows, ids)
    yield rows.skip(afloat, CODE, words("line-lost"), STALE)
    absent = stale & (items.lack_bom & ~items.parts)[ids] & (stored > right)
    yield rows.skip(absent, CODE, words("not-in-bom"), STALE)
    displaced = stale & numbering.displaced(rows, ids)
    yield rows.skip(displaced, CODE, words("line-misplaced"), STALE)
    stale &= ~absent & ~displaced
    seen = _exceeding_levels(numbering, rows)
    exceeded = seen - numbering.top > stored - numbering.top_code
    derived = numbering.code_sure and numbering.is_derivable(rows, ids, CODE, stored > right)
    for site, there in lines.sites(rows):
        depths = numbering.depths(site)
        unused = depths.deepest[ids] == 0
        for rule, say, chosen in (
            (EXCEEDS, "code-below-level", exceeded),
            (STALE, "code-stale", ~exceeded & ~unused),
            (STALE, "code-of-top", ~exceeded & unused),
        ):
            if not len(at := np.flatnonzero(stale & ~afloat & there & chosen)):
                continue
            upward = longest_paths(depths.graph, depths.deepest, 1, ids[at], items.codes)
            paths = named(upward[:, ::-1], items.codes)
            harmless = _in_order(depths, ids[at], stored[at]) & (rule == STALE)
            yield rows.flag(
                at,
                CODE,
                say,
                rule=rule,
                severity=np.where(harmless, "warning", "error"),
                proposed=right[at],
                derived=np.broadcast_to(derived, len(rows))[at],
                cause=items.code(ids[at]),
                out_of=int(judged.sum()),
                code=items.code(ids[at]),
                right=right[at],
                seen=seen[at],
                path=arrowed(paths),
                rests_on=right[at],
                evidence={"path": paths, "first_level": numbering.top_code},
            )


def _exceeding_levels(numbering: Numbering, rows: Records) -> Numbers:
    """For each of these rows, a level that is not wrong itself, yet exceeds the row's code."""
    bom, items = numbering.bom, numbering.items
    sound = numbering.exceeds & ~numbering.wrong
    if rows is bom:
        return np.where(sound, numbering.indented.levels, np.nan)
    sound &= ~bom.mapped(CODE)
    levels = highest(items.components[sound], numbering.indented.levels[sound], items.count)
    return levels[items.of_rows]


def _in_order(depths: Depths, ids: Positions, stored: Numbers) -> Mask:
    """Planning still comes to each item after its parents, and before its components."""
    codes, graph = usable(depths.items.number(CODE, depths.site)), depths.graph
    asked = depths.items.marked(ids)
    into, out_of = (np.flatnonzero(asked[ends]) for ends in (graph.heads, graph.tails))
    above = highest(graph.heads[into], codes[graph.tails[into]], graph.size)[ids]
    below = lowest(graph.tails[out_of], codes[graph.heads[out_of]], graph.size)[ids]
    return ~(stored <= above) & ~(stored >= below)
