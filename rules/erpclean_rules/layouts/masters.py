"""Whether a table is an item master, and by which column a master's rows are known."""

from collections.abc import Sequence
from functools import cache

from erpclean_rules.config.roles import roles
from erpclean_rules.layouts.drafts import Draft
from erpclean_rules.layouts.sheets import MOST, Sheet, best
from erpclean_rules.layouts.shelf import Shelf
from erpclean_rules.layouts.vocabulary import Patterns, vocabulary

# The roles that others refer to. Each is known by the first field that it needs.
MASTERS = ("item", "work_order", "work_centre", "unit", "supplier", "customer")
_PLANNING_FIELDS = {"lead_time", "cumulative_lead_time", "low_level_code", "made"}
_MOST_ROWS_AN_ITEM = 20
# A table named "inv" or "parts" may hold balances, and list only the items that have one.
_BALANCE = ("onhand|available stock? quantity|units?", "quantity stock|item?", "units stock")


def read_item_masters(candidates: Sequence[Sheet], sheets: Shelf) -> list[Draft]:
    drafts = [Draft(sheet, "item") for sheet in candidates]
    drafts = [draft for draft in drafts if _is_item_master(draft, sheets)]
    if any(_describes(draft) for draft in drafts):
        drafts = [d for d in drafts if _describes(d) or not d.sheet.has(*_BALANCE)]
    # A table that is named as the master outweighs one that merely lists items.
    if any(draft.sheet.subject == "item" for draft in drafts):
        return [d for d in drafts if d.sheet.subject == "item" or _plans(d)]
    return drafts


def _plans(draft: Draft) -> bool:
    return bool(draft.fields.keys() & _PLANNING_FIELDS)


def _describes(draft: Draft) -> bool:
    return _plans(draft) or "name" in draft.fields


def _is_item_master(draft: Draft, sheets: Shelf) -> bool:
    sheet = draft.sheet
    if sheet.subject not in ("item", "stock", "") or _is_structure(sheet, sheets):
        return False
    if sheet.subject != "item" and sheet.has("workorder", "order purchase|sale|work?", "operation"):
        return False
    if not choose_key(draft, sheets):
        return False
    draft.fill()
    named, counted = "name" in draft.fields, sheet.has("quantity usage?")
    if sheet.subject == "item":
        is_stock = sheet.has("location") and sheet.has(*_BALANCE)
        return _describes(draft) or not (counted or is_stock)
    keyed = sheet.says(*draft.own("item"), "item", "part", "product")
    return keyed and (_plans(draft) or (named and not counted and sheet.subject == ""))


def _is_structure(sheet: Sheet, sheets: Shelf) -> bool:
    """In a BOM without shared parts each item occurs once too."""
    parents = sheet.candidates(vocabulary().patterns(["parent thing?"]), "code")
    # "Assembly" may also be a yes or no.
    parent, level = not all(sheet.holds(c, "flag") for c in parents), sheet.has("level bom?")
    counted = sheet.has("quantity|usage quantity? unit?")
    if sheet.subject != "item":
        return parent or level or (counted and sheet.has("bom"))
    if parent:
        return counted or level
    return counted and level and "bom" not in sheets.subjects


def choose_key(draft: Draft, sheets: Shelf) -> bool:
    """Of the columns that identify a master's rows, take the one that other tables use."""
    sheet, role = draft.sheet, roles()[draft.role]
    narrowing = [name for name in ("site", "revision") if name in role.fields]
    apart = [column for name in narrowing for column in best(draft.options(name))]
    options = {
        column: rank
        for column, rank in draft.options(role.needs[0]).items()
        if sheet.identifies(column, *apart)
        and sheet.distinct(column) * _MOST_ROWS_AN_ITEM >= sheet.table.length
    }
    if not options:
        return False

    def rank(column: str) -> tuple[int, bool, int]:
        used = _users(draft, column, sheets) if len(options) > 1 else 0
        return -used, sheet.says(column, "id"), options[column]

    key = min(options, key=rank)
    draft.take(role.needs[0], key)
    draft.key = [key, *(c for c in apart if sheet.distinct(key, c) > sheet.distinct(key))]
    return True


def _users(master: Draft, key: str, sheets: Shelf) -> int:
    """How many columns say in their header that they name the master's rows, and hold this key."""
    patterns = _referring(master.role)
    found = sheets.overlaps(
        master.sheet.codes(key), ("users", master.role), lambda s: s.candidates(patterns, "code")
    )
    return sum(
        sheet is not master.sheet and count >= MOST * len(sheet.codes(column))
        for sheet, column, count in found
    )


@cache
def _referring(master: str) -> Patterns:
    return tuple(
        pattern
        for role, signs in vocabulary().roles.items()
        for name, own in signs.fields.items()
        if roles()[role].fields[name].refers == master
        for pattern in own
        if all("code" not in choice for choice in pattern.required)
    )
