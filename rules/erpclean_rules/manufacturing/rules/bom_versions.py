"""An item's several BOMs: which one planning picks, and which one a line asks for."""

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Records, key
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import among, filled, groups, picked


@judges("bom-parent-mismatch", "bom", "parent bom")
def lines_name_their_boms_parent(plant: Plant, bom: Records) -> Verdicts:
    """Flag the one line, or the header, that names another parent than the rest of its BOM."""
    items, live = plant.items, plant.lines.periods.live
    for field, wrong in (("parent", items.strayed), ("header_parent", items.misheaded)):
        if len(at := np.flatnonzero(wrong & live)):
            meant, written = items.code(items.parents[at]), bom.written(field).iloc[at]
            facts = {"value": written, "meant": meant, "proposed": meant}
            yield bom.flag(at, field, "foreign-parent", at_source=True, **facts)


@judges("bom-default-ambiguous", "bom", "bom default|priority|bom_valid_from|lot_from")
def one_bom_is_picked(plant: Plant, bom: Records) -> Verdicts:
    lines = plant.lines
    today = lines.periods.current & lines.linked & ~plant.items.no("active")[lines.parent]
    newest_wins = plant.settings.conventions.newest_bom_wins
    facts = {
        "bom": lines.boms,
        "item": groups(lines.parent, bom.groups("site"), bom.tables),
        "default": bom.yes("default") | ~bom.mapped("default"),
        "rank": bom.number("priority", np.inf),
        "age": -bom.number("bom_valid_from", 0) * bool(newest_wins),
        "low": bom.number("lot_from", 0),
        "high": np.where(bom.number("lot_to") > 0, bom.number("lot_to"), np.inf),
    }
    boms = pd.DataFrame(facts)[today].drop_duplicates("bom")
    picks = boms[boms["default"]]
    for preference in ("rank", "age"):
        best = picks.groupby(["item", "low", "high"])[preference].transform("min")
        picks = picks[picks[preference] == best]
    rivals = picks[picks["item"].duplicated(keep=False)]
    pairs = rivals.merge(rivals, on=["item", "rank", "age"])
    clash = (pairs["low_x"] < pairs["high_y"]) & (pairs["low_y"] < pairs["high_x"])
    several = pairs["bom_x"][clash & (pairs["bom_x"] != pairs["bom_y"])]
    none = boms["bom"][~boms["item"].isin(picks["item"])]
    field = next(
        name for name in ("default", "priority", "bom_valid_from", "lot_from") if bom.has(name)
    )
    for say, chosen in (("several-defaults", several), ("no-default", none)):
        wrong = today & np.isin(lines.boms, chosen)
        if say == "no-default" and bom.partial:
            yield bom.skip(wrong, field, words("extract-partial", table=bom.name))
        else:
            yield bom.flag(wrong, field, say, cause=bom.key("parent", "site"))


@judges("bom-child-link-wrong", "bom", "bom child_bom")
def links_lead_to_the_components_bom(plant: Plant, bom: Records) -> Verdicts:
    lines, items, link = plant.lines, plant.items, bom.code("child_bom")
    judged = lines.edges & ~items.no("active")[lines.parent] & ~items.unknown[lines.component]
    live = lines.live & lines.linked
    offered = key(items.code(lines.parent), bom.code("bom"))[live]
    owners = (items.code(lines.component), items.text("template", lines.component))
    right = np.logical_or.reduce([among(key(owner, link), offered) for owner in owners])
    usual = live & (bom.yes("default") | ~bom.mapped("default"))
    choices = bom.code("bom")[usual].groupby(lines.parent[usual]).agg(["min", "max"])
    only = choices["min"][choices["min"] == choices["max"]]
    proposed = picked(
        only.reset_index(drop=True), only.index.get_indexer(pd.Index(lines.component))
    )
    wrong = judged & filled(link) & ~right
    if bom.partial:
        unseen = wrong & ~among(link, bom.code("bom"))
        yield bom.skip(unseen, "child_bom", words("extract-partial", table=bom.name))
        wrong &= ~unseen
    yield bom.flag(
        wrong, "child_bom", "child-bom-wrong", proposed=proposed, out_of=int(filled(link).sum())
    )
    assembly = (
        judged
        & items.marked(lines.parent[live])[lines.component]
        & ~items.bought()[lines.component]
    )
    yield bom.flag(
        assembly & ~filled(link),
        "child_bom",
        "child-bom-blank",
        severity="warning",
        proposed=proposed,
        out_of=int(assembly.sum()),
    )
