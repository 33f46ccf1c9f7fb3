"""The codes by which tables name each other's rows."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from erpclean_rules.checks.comparison import REFERENCE_MESSAGES, comparable
from erpclean_rules.config.roles import roles
from erpclean_rules.manufacturing.mapping import OWN
from erpclean_rules.manufacturing.masters import Master
from erpclean_rules.manufacturing.plant import ORDERS, Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records, Skipped
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.views import View
from erpclean_rules.matching import near_codes
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column
from erpclean_rules.tables.lookup import Codes, among, arrow, filled
from erpclean_rules.tables.stored import Mask, mask_of
from erpclean_rules.tables.table import text_series

_EVERY_ROLE = " ".join([*roles(), "order_step"])
# What a spreadsheet makes of a long number, of 3-1, and of a failed formula.
_DAMAGED = (
    r"^(\d\.\d+E\+\d+|\d{1,2}-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\d{1,2}月\d{1,2}日"
    r"|\d{4}-\d\d-\d\d 00:00:00|#(N/A|REF!|VALUE!|NAME\?))$"
)


def _masters(plant: Plant, rows: Records) -> Iterator[tuple[str, Master]]:
    """Each mapped field that refers to a role of this plant, with that role's rows."""
    for name, field in roles()[rows.role].fields.items():
        if field.refers and rows.has(name) and plant.has(field.refers):
            yield name, plant.master(field.refers)


def _declared(view: View, join: str, column: str | None) -> bool:
    """The schema's check reports a declared reference, and one finding is enough."""
    table = view.reader.data.tables[view.binding.table_of(join)]
    data = view.reader.data
    checked = [own for own in table.references if own.table in data.tables]
    return table.name in data.judged and any(column in own.columns for own in checked)


def _unmatched(plant: Plant, rows: Records, name: str, listing: Master) -> Mask:
    codes, master, code = rows.code(name), listing.rows, listing.field
    if master.role == "item":
        missing = np.zeros(len(rows), dtype=bool)
        missing[plant.items.strays(rows, name)] = True
    else:
        missing = filled(codes) & (listing.lookup.first(arrow(codes)) < 0)
    for view, own in rows.each():
        if name not in view.binding.fields or not missing[own].any():
            continue
        column, to = view.column(name), master.views[0].column(code)
        if _declared(view, *view.binding.origin(view.binding.fields[name][-1])):
            missing[own] = False
        elif column.padded or to.padded or to.collation != Column("").collation:
            ours, theirs = (
                text_series(comparable(Cells(Column(""), arrow(side)), column, to))
                for side in (codes[own], master.code(code))
            )
            missing[own] &= ~among(ours, theirs)
    return missing


def _current(plant: Plant, rows: Records) -> Mask:
    """All but history, where a code of a since deleted master stops nothing."""
    if rows.role == "bom":
        return plant.lines.periods.live
    return ~rows.yes("cancelled") if rows.role in ORDERS else plant.live(rows)


@judges("reference-missing code-malformed", _EVERY_ROLE)
def codes_exist(plant: Plant, rows: Records) -> Verdicts:
    """Flag a code that its master lacks, or has only in another spelling."""
    for name, listing in _masters(plant, rows):
        master, chosen = listing.rows, _unmatched(plant, rows, name, listing)
        if not len(at := np.flatnonzero(chosen)):
            continue
        if not len(master):
            yield rows.skip(chosen, name, REFERENCE_MESSAGES("master-empty", master=master.name))
            continue
        if master.partial:
            yield rows.skip(chosen, name, words("master-partial", master=master.name))
            continue
        written = arrow(rows.code(name).iloc[at])
        meant, guessed = listing.meant(written)
        near = mask_of(meant.is_valid()) & ~guessed
        cause = master.name + " " + text_series(written)
        facts = {"master": master.name, "at_source": True}
        yield rows.flag(
            at[~near],
            name,
            "unknown-code",
            severity=np.where(_current(plant, rows)[at[~near]], "error", "warning"),
            cause=cause[~near],
            to=master.views[0].label(listing.field),
            proposed=meant.filter(~near),
            **facts,
        )
        only_blanks = mask_of(pc.equal(near_codes.trimmed(written), meant))
        yield rows.flag(
            at[near],
            name,
            REFERENCE_MESSAGES.template("near"),
            rule="code-malformed",
            meant=meant.filter(near),
            proposed=meant.filter(near),
            derived=only_blanks[near] & (not rows.partial),
            cause=cause[near],
            **facts,
        )
    yield from _unjoined(plant, rows)


def _unjoined(plant: Plant, rows: Records) -> Iterator[Flagged | Skipped]:
    """A line whose header or item id leads nowhere has no parent, component or item."""
    for view, own in rows.each():
        binding = view.binding
        naming = [s for n in ("parent", "component", "item") for s in binding.fields.get(n, ())[:1]]
        needed = {binding.first_hop(binding.origin(source)[0]) for source in naming} - {OWN}
        for name in sorted(needed):
            join, column = binding.joins[name], binding.link(name)
            if join.optional or join.only or _declared(view, OWN, column):
                continue
            broken, written = np.zeros(len(rows), dtype=bool), view.own_text([column])
            markers = plant.settings.tables[binding.table].columns.get(column)
            unset = ["", "0", *(markers.unset if markers else ())]
            broken[own] = (view.at[name] < 0) & ~written.isin(unset).to_numpy()
            master = plant.data.tables[binding.table_of(name)]
            at = np.flatnonzero(broken & ~rows.no("active"))
            if plant.data.incomplete(master.name) or not master.length:
                reason = words("master-partial", master=master.name)
                yield Skipped(rows, at, None, reason)
                continue
            value = written.iloc[at - own.start]
            yield rows.flag(
                at,
                None,
                "unknown-code",
                column=column,
                value=value,
                master=master.name,
                to=list(join.pairs)[-1],
                cause=master.name + " " + value,
            )


@judges("code-malformed", "item unit work_centre supplier customer")
def masters_spell_codes_as_cited(plant: Plant, rows: Records) -> Verdicts:
    """Flag a master's mistyped code once, in place of every row that cites the right one."""
    listing = plant.master(rows.role)
    if not len(at := np.flatnonzero(listing.cited_otherwise)):
        return
    written, meant = (arrow(codes(listing.field)).take(at) for codes in (rows.written, rows.code))
    alike = mask_of(near_codes.near_matches(written, meant).is_valid())
    yield rows.flag(
        at,
        listing.field,
        "cited-otherwise",
        severity=np.where(alike, "warning", "error"),
        value=written,
        meant=meant,
        count=listing.cited_otherwise[at],
        proposed=meant,
        rests_on=meant,
        at_source=True,
    )


@judges("code-malformed", "item")
def item_codes_are_clean(plant: Plant, items: Records) -> Verdicts:
    """Flag the master's own codes. Other tables may use them, so a mended one is only proposed."""
    codes = arrow(items.code("item"))
    clean = near_codes.visible(codes)
    yield items.flag(
        mask_of(pc.not_equal(codes, clean)),
        "item",
        "stray-characters",
        proposed=clean,
        at_source=True,
    )
    yield items.flag(mask_of(pc.match_substring_regex(codes, _DAMAGED)), "item", "damaged-code")


@judges("value-required-missing", "item bom")
def named_and_counted(plant: Plant, rows: Records) -> Verdicts:
    """Flag an item without a code, and a live line without a parent, component or quantity."""
    if rows.role == "item":
        yield rows.flag(~filled(rows.code("item")) & ~_joined(rows, "item"), "item", "required")
        return
    lines = plant.lines
    yield rows.flag(lines.has_missing_parent, "parent", "required")
    real = lines.live & ~lines.top & ~rows.yes("reference_only")
    counted = rows.number("quantity", 0) != 0
    nameless = real & counted & (lines.component < 0) & ~_joined(rows, "component")
    yield rows.flag(nameless, "component", "required")
    if rows.has("quantity"):
        blank = (
            real & lines.linked & np.isnan(rows.number("quantity")) & ~rows.unreadable("quantity")
        )
        yield rows.flag(
            blank & ~plant.items.yes("unplanned")[lines.component], "quantity", "required"
        )


def _joined(rows: Records, field: str) -> Mask:
    through = [view.binding.origin(view.binding.fields[field][-1])[0] != OWN for view in rows.views]
    return np.array(through)[rows.tables]


@judges("key-duplicate", "item")
def items_are_unique(plant: Plant, items: Records) -> Verdicts:
    yield items.flag(plant.items.repeated, "item", "item-repeated", cause=items.code("item"))


@judges(
    "reference-inactive",
    "bom operation order_step work_order purchase sale",
    "item.active|work_centre.active|supplier.active|customer.active",
)
def nothing_disabled_in_use(plant: Plant, rows: Records) -> Verdicts:
    """Flag what is live or open, yet uses something disabled."""
    for name, listing in _masters(plant, rows):
        master, code = listing.rows, listing.field
        # A disabled item's own BOM and routing are history.
        if name == "parent" or (name, rows.role) == ("item", "operation"):
            continue
        if not master.no("active").any():
            continue
        successor: Codes | None = None
        if master.role == "item":
            ids = plant.items.of(rows, name)
            disabled, successor = plant.items.no("active")[ids], plant.items.text("successor", ids)
            disabled &= ~(filled(successor) & _in_stock(plant)[ids])
        else:
            codes, off = master.code(code), master.no("active")
            disabled = among(rows.code(name), codes[off]) & ~among(rows.code(name), codes[~off])
        yield rows.flag(
            disabled & (live := _live_use(plant, rows)),
            name,
            "inactive",
            master=master.name,
            proposed=successor,
            cause=master.name + " " + rows.code(name),
            out_of=int(live.sum()),
        )


def _live_use(plant: Plant, rows: Records) -> Mask:
    if rows.role == "bom":
        return plant.lines.wanted
    if rows.has("work_order"):
        return np.isnan(rows.number("actual_end")) & rows.has("actual_end")
    retired = plant.items.no("active")[plant.items.of(rows)] & (rows.role == "operation")
    return plant.live(rows) & ~retired


def _in_stock(plant: Plant) -> Mask:
    stock = plant.whole("stock")
    held = (stock.number("quantity") > 0) & ~stock.yes("virtual")
    return plant.items.marked(plant.items.of(stock)[held])
