"""Items that are there twice, or that planning could not supply."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from erpclean_rules.manufacturing.items import at_site
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.rules.cumulative_times import supplier_times
from erpclean_rules.manufacturing.rules.routings import routed
from erpclean_rules.matching.near_codes import folded
from erpclean_rules.tables.lookup import Codes, Numbers, arrow, filled, groups, total
from erpclean_rules.tables.stored import Mask, is_plain
from erpclean_rules.tables.table import text_series

_YEAR = 365
# Zero days is a way of working once this many items, and this share of their kind, have it.
_USUAL_COUNT, _USUAL_SHARE = 5, 0.1


def _plain(text: Codes) -> Codes:
    distinct = arrow(text).dictionary_encode()
    spaceless = pc.replace_substring(folded(distinct.dictionary), " ", "")
    if not is_plain(spaceless):
        spaceless = pc.replace_substring(
            pc.replace_substring_regex(spaceless, r"\s+", ""), "×", "x"
        )
    alike = text_series(pc.replace_substring(spaceless, "*", "x"))
    alike = alike.where(~alike.isin(["", "-", "/", "n/a", "na", "none", "无"]))
    return text_series(arrow(alike).take(distinct.indices))


@judges("item-probable-duplicate", "item", "specification|part_number")
def no_item_twice(plant: Plant, rows: Records) -> Verdicts:
    """Flag codes that share a maker's part number, or a name, specification and unit."""
    items, ids = plant.items, plant.items.of_rows
    related = items.marked(items.components[filled(plant.bom.code("substitute_group"))])
    replaced = filled(items.text("successor", ids))
    judged = (ids >= 0) & ~(items.no("active") | related | items.yes("configured"))[ids] & ~replaced
    judged &= ~filled(items.text("template", ids))
    for say, field, facts in (
        ("same-part-number", "part_number", ("manufacturer", "part_number")),
        ("same-description", "specification", ("name", "specification")),
    ):
        if not rows.has(*facts):
            continue
        plain = [_plain(items.text(name, ids)) for name in facts]
        at = np.flatnonzero(judged & rows.mapped(field) & filled(plain[0]) & filled(plain[1]))
        apart = [
            items.text(name, ids) for name in ("revision", "unit")[: 1 + (field != "part_number")]
        ]
        alike = groups(*plain, *apart, rows.groups("site"))[at]
        shared = np.bincount(alike, minlength=1)[alike] > 1
        at, alike = at[shared], alike[shared]
        codes = rows.code("item").iloc[at].reset_index(drop=True)
        first, last = (codes.groupby(alike).transform(end) for end in ("min", "max"))
        twice = (first != last).to_numpy()
        other = last.where(codes == first, first)
        yield rows.flag(
            at[twice], "item", say, other=other[twice], cause=first[twice], at_source=True
        )


def made_here(plant: Plant, rows: Records) -> Mask:
    """Active items, each on the rows that say that it is made."""
    items, ids = plant.items, plant.items.of(rows)
    made = rows.yes("made", "phantom") if rows.has("made") else rows.yes("phantom")
    return (
        made
        & (ids >= 0)
        & plant.live(rows)
        & ~(items.no("active") | items.yes("configured", "unplanned"))[ids]
    )


def inherited(plant: Plant, has: Mask) -> Mask:
    """Those items, and their variants."""
    if not plant.has("item", "template"):
        return has
    everyone = np.append(np.arange(plant.items.count), -1)
    return has | has[plant.items.ids(plant.items.text("template", everyone))]


@judges("item-make-without-bom", "item bom", "made|phantom bom.component")
def made_items_have_a_bom(plant: Plant, rows: Records) -> Verdicts:
    items, lines, ids = plant.items, plant.lines, plant.items.of(rows)
    if rows.role == "bom" and plant.has("item", "made"):
        return
    made = made_here(plant, rows) & (rows.yes("made") | (rows.role == "item"))
    lacking = np.zeros(len(rows), dtype=bool)
    for site, there in lines.sites(rows):
        has = items.marked(lines.parent[lines.live & lines.linked & at_site(plant.bom, site)])
        lacking |= made & there & ~inherited(plant, has)[ids]
    field = "made" if rows.has("made") else "phantom"
    if plant.bom.partial or not lines.linked.any():
        yield rows.skip(lacking, field, words("bom-incomplete"))
    elif lacking.any():
        yield rows.flag(
            lacking,
            field,
            "no-bom",
            severity=np.where(plant.demand[ids], "error", "warning"),
            code=items.titles(ids),
            bom=plant.bom.name,
            cause=items.code(ids),
            out_of=int(made.sum()),
        )


@judges("routing-missing", "item", "made operation.item|operation.bom")
def made_items_have_a_routing(plant: Plant, rows: Records) -> Verdicts:
    items, ids, steps = plant.items, plant.items.of_rows, plant.whole("operation")
    made = made_here(plant, rows) & ~(items.phantom | items.yes("subcontracted"))[ids]
    by_site = rows.has("site") and steps.has("site")
    lacking = np.zeros(len(rows), dtype=bool)
    for site in rows.code("site").dropna().unique() if by_site else [None]:
        has = routed(plant, plant.live(steps) & at_site(steps, site))
        lacking |= made & at_site(rows, site) & ~inherited(plant, has)[ids] & has.any()
    if steps.has("bom") and not steps.has("item"):
        # Such steps hang from a BOM, and a missing BOM has its own finding.
        lacking &= items.marked(plant.lines.parent[plant.lines.live])[ids]
    if steps.partial:
        yield rows.skip(lacking, "made", words("extract-partial", table=steps.name))
    else:
        facts = {"code": items.titles(ids), "table": steps.name, "out_of": int(made.sum())}
        yield rows.flag(lacking, "made", "no-routing", **facts)


@judges("item-buy-without-source", "item", "made supplier|source.item")
def bought_items_have_a_source(plant: Plant, rows: Records) -> Verdicts:
    items, ids, sources = plant.items, plant.items.of_rows, plant.whole("source")
    sourced = items.marked(items.of(sources)[plant.live(sources)])
    sourced |= items.marked(ids[filled(rows.code("supplier"))])
    exempt = items.no("active") | items.phantom | items.yes("unplanned", "configured")
    bought = rows.no("made") & plant.live(rows) & ~exempt[ids]
    lacking = bought & ~inherited(plant, sourced)[ids]
    if not lacking.any():
        return
    lacking &= plant.demand[ids]
    if sources.partial:
        yield rows.skip(lacking, "made", words("extract-partial", table=sources.name))
        return
    own = rows.has("supplier") and rows.mapped("supplier")[lacking].all()
    yield rows.flag(
        lacking,
        "supplier" if own else "made",
        "no-source",
        code=items.titles(ids),
        proposed=_latest_suppliers(plant).reindex(ids).reset_index(drop=True) if own else None,
        out_of=int(bought.sum()),
    )


def _latest_suppliers(plant: Plant) -> Codes:
    latest = pd.DataFrame({"item": [], "day": [], "supplier": pd.Series(dtype="str")})
    for rows in plant.slices("purchase"):
        facts = {"item": plant.items.of(rows), "day": rows.number("ordered_on", 0)}
        own = pd.DataFrame(facts | {"supplier": rows.code("supplier")})[~rows.yes("cancelled")]
        latest = pd.concat([latest, own.dropna()]).sort_values(["day", "supplier"])
        latest = latest.drop_duplicates("item", keep="last")
    return latest.set_index("item")["supplier"]


@judges("item-lead-time-missing", "item", "lead_time")
def planned_items_have_a_lead_time(plant: Plant, rows: Records) -> Verdicts:
    items, ids = plant.items, plant.items.of_rows
    lead, made = rows.number("lead_time"), items.number("made")[ids]
    exempt = items.no("active") | items.phantom | items.yes("unplanned", "configured")
    planned = rows.mapped("lead_time") & (ids >= 0) & plant.live(rows) & ~exempt[ids]
    lacking = planned & (np.nan_to_num(lead) == 0) & ~rows.unreadable("lead_time")
    if not lacking.any():
        return
    steps = plant.whole("operation")
    timed = routed(plant, plant.live(steps) & (steps.number("run_time") > 0))
    lacking &= ~(timed | (supplier_times(plant) > 0))[ids]
    # Where nothing says how it is supplied, an assembly of zero days is most likely a phantom.
    assembly = items.assemblies[ids]
    lacking &= ~((lead == 0) & assembly & np.isnan(made) & (not rows.has("phantom")))
    kinds, zero = groups(made), lacking & (lead == 0)
    zeros = total(kinds, zero)
    usual = zero & (zeros >= _USUAL_COUNT) & (zeros >= _USUAL_SHARE * total(kinds, planned))
    if usual.any():
        plant.note(rows, words("same-day-usual", count=int(usual.sum())))
    family = groups(made, items.text("family", ids))
    typical = (
        pd.Series(np.where(planned & (lead > 0), lead, np.nan)).groupby(family).transform("median")
    )
    yield rows.flag(
        lacking & ~usual,
        "lead_time",
        "no-lead-time",
        code=items.titles(ids),
        proposed=typical.round().to_numpy() if rows.has("family") else None,
        out_of=int(planned.sum()),
    )


@judges(
    "item-lead-time-unrealistic",
    "item source",
    "lead_time purchase.ordered_on purchase.delivered_on",
)
def lead_times_match_receipts(plant: Plant, rows: Records) -> Verdicts:
    rule, ids, lead = "item-lead-time-unrealistic", plant.items.of(rows), rows.number("lead_time")
    share, days = plant.threshold(rule, "percent") / 100, plant.threshold(rule, "days")

    def far(taken: Numbers, stated: Numbers) -> Mask:
        return np.asarray(np.abs(taken - stated) > np.maximum(share * stated, days))

    judged = plant.live(rows) & (lead > 0) & (ids >= 0) & ~plant.items.yes("made")[ids]
    by_supplier = (
        rows.role == "source" and rows.has("supplier") and plant.has("purchase", "supplier")
    )
    on = ["item", "supplier"] if by_supplier else ["item"]
    stated = pd.DataFrame({"item": ids, "supplier": rows.code("supplier"), "lead": lead})
    receipts = plant.once("receipts", lambda: _receipts(plant))
    both = stated[judged].reset_index().merge(receipts, on=on)
    taken, asked, own = (both[name].to_numpy() for name in ("taken", "asked", "lead"))
    early = (asked > own) & far(asked, own) & (taken <= asked + days)
    found = both[~early].groupby("index")["taken"].agg(["median", "size"]).reindex(stated.index)
    median, count = found["median"].to_numpy(), found["size"].to_numpy()
    enough = count >= plant.threshold(rule, "peers")
    yield rows.flag(
        enough & far(median, lead),
        "lead_time",
        "lead-time-unrealistic",
        proposed=np.ceil(median),
        median=median,
        count=count,
        rests_on=lead,
        out_of=int(enough.sum()),
        evidence={"median": median, "peers": count},
    )


def _receipts(plant: Plant) -> pd.DataFrame:
    parts = []
    for rows in plant.slices("purchase"):
        ordered, came = rows.number("ordered_on"), rows.number("delivered_on")
        recent = (came > plant.today - _YEAR) & (came <= plant.today) & (came >= ordered)
        facts = {"item": plant.items.of(rows), "supplier": rows.code("supplier")}
        facts |= {"taken": came - ordered, "asked": rows.number("due") - ordered}
        parts.append(pd.DataFrame(facts)[recent & ~rows.yes("held", "cancelled")])
    return pd.concat(parts)
