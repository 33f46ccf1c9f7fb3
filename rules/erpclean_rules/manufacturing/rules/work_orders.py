"""Work orders against their BOMs and their materials."""

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing import conventions
from erpclean_rules.manufacturing.plant import MARGIN, Plant, open_orders, words
from erpclean_rules.manufacturing.records import Records, key
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import Lookup, among, arrow, filled, index_in, picked
from erpclean_rules.tables.stored import Mask, Positions

MISMATCH = "work-order-bom-mismatch"
_REQUIRED = "requirement.quantity work_order.item work_order.quantity bom.quantity"


@judges(MISMATCH, "work_order", "item bom bom.bom")
def orders_use_their_items_bom(plant: Plant, orders: Records) -> Verdicts:
    judged = open_orders(orders) & ~orders.yes("rework") & filled(orders.code("item"))
    if not judged.any():
        return
    bom, items = plant.bom, plant.items
    known = plant.once(
        "boms", lambda: key(items.code(items.parents), bom.code("bom")).drop_duplicates()
    )
    owners = (items.meant(orders), items.text("template", items.of(orders)))
    own = np.logical_or.reduce([among(key(owner, orders.code("bom")), known) for owner in owners])
    yield orders.flag(
        judged & among(orders.code("bom"), bom.code("bom")) & ~own,
        "bom",
        "order-bom-foreign",
        out_of=int(judged.sum()),
    )


def _orders_of(plant: Plant, rows: Records) -> tuple[Records, Positions]:
    orders = plant.master("work_order")
    return orders.rows, orders.lookup.first(arrow(rows.code("work_order")))


@judges("work-order-status-conflict", "requirement", "reserved work_order.closed")
def closed_orders_reserve_nothing(plant: Plant, rows: Records) -> Verdicts:
    orders, at = _orders_of(plant, rows)
    closed = np.append(orders.yes("closed", "cancelled"), False)[at]
    yield rows.flag(
        closed & (rows.number("reserved") > 0),
        "reserved",
        "closed-with-reservation",
        proposed=0,
        cause=rows.code("work_order"),
    )


@judges(MISMATCH, "requirement", _REQUIRED)
def materials_follow_the_bom(plant: Plant, rows: Records) -> Verdicts:
    """Flag a material whose total on an open order is not what the order's own BOM gives."""
    wanted, lookup = _materials(plant)
    at = lookup.first(arrow(rows.key("work_order", "component")))
    found = {
        name: picked(wanted[name].to_numpy(np.float64), at)
        for name in ("right", "held", "wrong", "rows", "meant", "line_changed")
    }
    changed = found["line_changed"] == 1
    yield rows.skip(changed, "quantity", words("bom-changed"))
    yield rows.flag(
        (found["wrong"] == 1) & np.isnan(found["meant"]) & ~changed & ~rows.yes("substitute"),
        "quantity",
        "requirement-differs",
        right=found["right"],
        held=found["held"],
        proposed=np.where(found["rows"] == 1, found["right"], np.nan),
        out_of=int((at >= 0).sum()),
    )


@judges(MISMATCH, "work_order", f"item quantity {_REQUIRED}")
def orders_are_for_what_their_materials_make(plant: Plant, orders: Records) -> Verdicts:
    """Flag an order's quantity once, where all of its materials agree on another."""
    wanted, _ = _materials(plant)
    if len(wanted := wanted[wanted["meant"].notna()]):
        codes = plant.whole("work_order").code("order").iloc[wanted["order"].to_numpy()]
        meant = picked(wanted["meant"].to_numpy(), index_in(orders.code("order"), codes))
        yield orders.flag(~np.isnan(meant), "quantity", "made-for", meant=meant, proposed=meant)


def _materials(plant: Plant) -> tuple[pd.DataFrame, Lookup]:
    def compare() -> tuple[pd.DataFrame, Lookup]:
        wanted = _compared(plant)
        made = wanted["held"] / wanted["usual"]
        whole_order = _off_alike(wanted, made, ["order"], 2)
        usage = wanted["held"] / wanted["ordered"]
        changed = _off_alike(wanted, usage, ["version", "component"], MARGIN) & ~whole_order
        meant = made.groupby(wanted["order"]).transform("median").round(6).where(whole_order)
        return wanted.assign(meant=meant, line_changed=changed), Lookup(arrow(wanted["key"]))

    return plant.once("materials", compare)


def _off_alike(wanted: pd.DataFrame, values: pd.Series[float], by: list[str], least: int) -> Mask:
    """The groups of at least so many materials that are all wrong, and agree on a value."""
    own = values.where(wanted["wrong"] & (values > 0), -np.inf).groupby([wanted[n] for n in by])
    low, high, count = (own.transform(name) for name in ("min", "max", "size"))
    return np.asarray((count >= least) & (low > 0) & (high <= low * 1.001))


def _held(plant: Plant) -> pd.DataFrame:
    """The total of each material on each open order that nobody has altered by hand."""
    orders, parts = plant.whole("work_order"), []
    judged = np.append(open_orders(orders) & ~orders.yes("rework"), False)
    for rows in plant.slices("requirement"):
        at = _orders_of(plant, rows)[1]
        facts = {
            "key": rows.key("work_order", "component"),
            "order": at,
            "component": plant.items.of(rows, "component"),
            "held": rows.number("quantity"),
        }
        parts.append(pd.DataFrame(facts)[judged[at] & ~np.isnan(rows.number("quantity"))])
        judged[at[rows.yes("substitute")]] = False
    every = pd.concat(parts).groupby(["key", "order", "component"], as_index=False)
    held: pd.DataFrame = every.agg(held=("held", "sum"), rows=("held", "size"))
    at = held["order"].to_numpy()
    started = np.fmin(orders.number("planned_start"), orders.number("actual_start"))
    held = held.assign(
        parent=plant.items.of(orders)[at],
        ordered=orders.number("quantity")[at],
        day=np.nan_to_num(started, nan=plant.today)[at],
        own_bom=orders.code("bom").array[at],
    )
    return held.take(np.flatnonzero(judged[at]))


def _compared(plant: Plant) -> pd.DataFrame:
    """For each material of each open order: what the order holds, and what its BOM gives."""
    both = _held(plant).merge(_usages(plant), on=["parent", "component"])
    unnamed = (both["own_bom"].isna() | both["bom"].isna()) & both["selected"]
    both = both[(both["own_bom"] == both["bom"]) | unnamed]
    share = plant.threshold(MISMATCH, "percent") / 100
    fits = (both["first"] > both["day"]) | (both["last"] < both["day"])
    for reading in ("usual", "other"):
        right = both[reading] * both["ordered"]
        gap = (both["held"] - right).abs()
        rounded = (gap < 1) & (both["held"] % 1 == 0)
        fits |= (gap <= share * right.abs() + 0.005) | rounded | ~(right > 0)
    wrong = ~fits.groupby(both["key"]).transform("max").astype(bool)
    both = both.assign(right=(both["usual"] * both["ordered"]).round(6), wrong=wrong)
    return both.sort_values("right").drop_duplicates("key", ignore_index=True)


def _usages(plant: Plant) -> pd.DataFrame:
    """What one of the parent takes of each component, by either formula for scrap."""
    bom, lines = plant.bom, plant.lines
    whole = conventions.scrap_whole(plant, bom)
    scrap, yielded = bom.number("scrap", 0) / whole, bom.number("yield") / whole
    usage = lines.usage * bom.number("conversion_factor", 1) / np.where(yielded > 0, yielded, 1)
    added, divided = usage * (1 + scrap), usage / np.where(scrap < 1, 1 - scrap, np.nan)
    formula = plant.settings.conventions.scrap_formula
    facts = {
        "version": lines.boms,
        "component": lines.component,
        "parent": lines.parent,
        "bom": bom.code("bom"),
        "selected": lines.selected,
        "first": lines.periods.first,
        "last": lines.periods.last,
        "usual": divided if formula == "divide" else added,
        "other": added if formula == "multiply" else divided,
    }
    alone = lines.linked & ~lines.output & ~bom.no("active") & ~filled(bom.code("substitute_group"))
    # The order must fall in the period of every line: it may have taken any other revision.
    merged = dict.fromkeys(["parent", "bom", "selected"], "first") | {"first": "max", "last": "min"}
    each = pd.DataFrame(facts)[alone].groupby(["version", "component"], as_index=False)
    return each.agg(merged | {"usual": "sum", "other": "sum"})
