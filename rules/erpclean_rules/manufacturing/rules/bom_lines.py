"""Lines of one BOM that repeat, overlap, lapse or do not add up."""

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.mapping import OWN
from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records, dated
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.views import View
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.lookup import Codes, filled, groups, highest, lowest, total
from erpclean_rules.tables.stored import Positions

# Fields that number a line, or describe its component, rather than say what the line is.
_INCIDENTAL = {"position", "row", "parent_row", "level", "low_level_code", "cumulative_lead_time"}
# In a table of this many rows, a column without a repeated value is an id.
_ID_ROWS = 50


def _remarks(view: View) -> list[str]:
    """The columns that no field maps, but that may tell lines apart: a cut length, a designator."""
    binding, table, rows = view.binding, view.rows.table, view.rows
    mapped = {binding.origin(s) for sources in binding.fields.values() for s in sources}
    keys = {name for key in (table.key, *table.unique) for name in key}

    def is_id(name: str) -> bool:
        kind = table.columns[name].kind
        if kind is Kind.DATE or (
            name in keys and (kind is Kind.INTEGER or (name,) in (table.key, *table.unique))
        ):
            return True
        if not rows.text(name).is_unique:
            return False
        steps = np.diff(np.sort(rows.cells(name).numbers))
        counts_up = kind is Kind.INTEGER and bool((steps == 1).all())
        return len(rows) >= _ID_ROWS or counts_up

    return [name for name in table.columns if (OWN, name) not in mapped and not is_id(name)]


def _remark_groups(bom: Records, at: Positions) -> Positions:
    found = np.zeros(len(bom), dtype=np.int64)
    for view, own in bom.each():
        inside = at[(at >= own.start) & (at < own.stop)]
        if len(inside) and (columns := _remarks(view)):
            found[inside] = groups(view.narrowed(inside - own.start).own_text(columns))
    return found[at]


@judges("bom-line-duplicate", "bom")
def no_line_twice(plant: Plant, bom: Records) -> Verdicts:
    lines, indented = plant.lines, plant.indentation
    at = np.flatnonzero(lines.live & lines.linked)
    pairs = lines.parent[at] * plant.items.count + lines.component[at]
    ordered = np.sort(pairs)
    at = at[np.isin(pairs, ordered[1:][ordered[1:] == ordered[:-1]])]
    if not len(at):
        return
    # An exploded BOM lists an assembly's lines once for each place where it is used.
    place = groups(lines.boms, indented.parent_rows, indented.levels)
    fields = {name for view in bom.views for name in view.binding.fields} - _INCIDENTAL
    facts = [np.asarray(pd.factorize(bom.values(name)[at])[0]) for name in sorted(fields)]
    alike = groups(place[at], *facts, _remark_groups(bom, at))
    count = total(alike, np.ones(len(at)))
    expected = _explosions(plant, place)[at] if bom.has("level") else 1
    twice = at[count > expected]
    yield bom.flag(
        twice,
        "component",
        "line-repeated",
        count=count[count > expected],
        cause=_line_name(plant, twice),
    )


def _explosions(plant: Plant, place: Positions) -> np.ndarray:
    """How often each line may rightly stand: as often as its parent and its rarest sibling."""
    lines, indented = plant.lines, plant.indentation
    copies = total(groups(place, lines.component), lines.live)
    rarest = lowest(np.where(lines.live, place, -1), copies, len(place))[place]
    spots = groups(
        np.concatenate([lines.component, lines.parent]),
        np.concatenate([indented.levels, indented.levels - 1]),
    )
    uses = total(spots, np.concatenate([lines.live, np.zeros(len(place))]))[len(place) :]
    return np.where(indented.parent_rows >= 0, 1, np.fmin(rarest, np.maximum(uses, 1)))


def _line_name(plant: Plant, at: Positions) -> Codes:
    lines, code = plant.lines, plant.items.code
    return code(lines.parent[at]) + " " + code(lines.component[at])


def _successions(plant: Plant, bom: Records) -> tuple[Positions, Positions]:
    def pair() -> tuple[Positions, Positions]:
        lines = plant.lines
        dated_lines = lines.linked & ~bom.no("active") & (lines.periods.first <= lines.periods.last)
        alone = dated_lines & ~filled(bom.code("substitute_group"))
        return lines.periods.successions(lines.slots, alone, bom.code("component"))

    return plant.once("successions", pair)


@judges("bom-effectivity-overlap", "bom", "valid_from valid_to")
def revisions_do_not_overlap(plant: Plant, bom: Records) -> Verdicts:
    """Flag the older of two revisions that both hold on some day from today on."""
    lines, periods = plant.lines, plant.lines.periods
    older, newer = _successions(plant, bom)
    both = lines.live[older] & lines.live[newer] & (periods.first[newer] <= periods.last[older])
    both &= (periods.first[older] < periods.first[newer]) | (
        periods.last[older] < periods.last[newer]
    )
    older, newer = older[both], newer[both]
    # Without a position, a second open line may be another cut of the same material.
    remarks = np.split(_remark_groups(bom, np.concatenate([older, newer])), 2)
    same = filled(bom.code("position"))[older] | np.isfinite(periods.last[older])
    same |= remarks[0] == remarks[1]
    older, newer = older[same], newer[same]
    # Two revisions with one start date cannot be separated by ending the first earlier.
    has_same_start = periods.first[older] == periods.first[newer]
    last_day = periods.last[older[has_same_start]]
    yield bom.flag(
        newer[has_same_start],
        "valid_from",
        "revisions-start-together",
        end=dated(last_day),
        proposed=dated(last_day + 1),
    )
    older, newer = older[~has_same_start], newer[~has_same_start]
    yield bom.flag(
        older,
        "valid_to",
        "revisions-overlap",
        start=dated(periods.first[newer]),
        proposed=dated(periods.first[newer] - (not periods.exclusive)),
    )


@judges("bom-effectivity-gap", "bom", "valid_to|bom_valid_to")
def lines_do_not_lapse(plant: Plant, bom: Records) -> Verdicts:
    lines, periods, items = plant.lines, plant.lines.periods, plant.items
    if not np.isfinite(periods.last).any():
        return
    horizon = plant.today + plant.threshold("bom-effectivity-gap", "days")
    in_use = ~items.no("active")[lines.parent]
    older, newer = _successions(plant, bom)
    lapse, resume = periods.last[older] + 1, periods.first[newer]
    gap = lapse < resume
    seasonal = total(lines.slots[older], gap) > 1
    # Another material that starts just then takes its place.
    starts = pd.MultiIndex.from_arrays([lines.boms, periods.first])
    replaced = pd.MultiIndex.from_arrays([lines.boms[older], lapse]).isin(starts)
    gap &= ~seasonal & (resume > plant.today) & (lapse <= horizon) & in_use[older]
    gap &= ~replaced | filled(bom.code("position"))[older]
    if bom.has("valid_from"):
        yield bom.flag(
            newer[gap],
            "valid_from",
            "line-lapses",
            start=dated(lapse[gap]),
            proposed=dated(lapse[gap]),
        )
    live = lines.live & lines.linked
    ends = highest(np.where(live, lines.parent, -1), periods.last, items.count)
    needed = highest(
        np.where(lines.consuming & in_use, lines.component, -1), periods.last, items.count
    )
    # An item whose uses end with its BOM is being phased out.
    wanted = (needed > ends) | (np.isnan(needed) & items.yes("made"))
    last = live & in_use & (periods.last == ends[lines.parent]) & (periods.last < horizon)
    last &= wanted[lines.parent] & ~items.bought()[lines.parent]
    last &= ~filled(items.text("successor", lines.parent))
    by_header = bom.number("bom_valid_to") - periods.exclusive == periods.last
    for field, chosen in (("bom_valid_to", by_header), ("valid_to", ~by_header)):
        yield bom.flag(last & chosen, field, "bom-expires", cause=bom.code("parent"))


@judges("bom-share-total-wrong", "bom", "share")
def shares_add_up(plant: Plant, bom: Records) -> Verdicts:
    lines, share = plant.lines, bom.number("share", 0)
    whole = 100.0 if (share > 1).any() else 1.0
    allowed = plant.threshold("bom-share-total-wrong", "percent")
    today = lines.periods.current & lines.linked
    place = groups(lines.boms, plant.indentation.parent_rows, plant.indentation.levels)
    copies = _explosions(plant, place) if bom.has("level") else 1
    substitutes = today & ~lines.output & filled(bom.code("substitute_group"))
    for say, chosen, least in (
        ("substitute-shares", substitutes, 100),
        ("by-product-shares", today & lines.output, 0),
    ):
        alike = groups(place, bom.code("substitute_group").where(substitutes))
        percent = total(alike, np.where(chosen, share * 100 / whole / copies, 0)).round(4)
        wrong = (percent > 0) & ((percent < least - 0.11) | (percent > 100.11 + allowed))
        cause = bom.key("parent", "bom", "site", "substitute_group")
        yield bom.flag(
            chosen & wrong, "share", say, percent=percent, cause=cause, out_of=int(chosen.sum())
        )
