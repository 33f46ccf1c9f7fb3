"""The roles beside items and BOMs: routings, orders, stock, prices and partners."""

from collections.abc import Sequence

import numpy as np

from erpclean_rules.config.roles import roles
from erpclean_rules.layouts.drafts import Draft
from erpclean_rules.layouts.masters import MASTERS, choose_key
from erpclean_rules.layouts.sheets import NEARLY_ALL, Sheet, best
from erpclean_rules.layouts.shelf import Shelf
from erpclean_rules.layouts.vocabulary import vocabulary
from erpclean_rules.tables.lookup import index_in

ORDERS = ("work_order", "purchase", "sale")
_SIGNS_OF_PROGRESS = {"completed", "delivered", "actual_end", "delivered_on"}


def read_records(sheet: Sheet, sheets: Shelf, is_item_master: bool) -> list[Draft]:
    """Every role that fits the table best: by its name or, where that is silent, its headers."""
    known = [role for role in vocabulary().roles if role not in ("item", "bom")]
    subject = sheet.subject
    if subject == "item" and not is_item_master and sheet.has("location"):
        # "inv" is short for the items in one ERP, and for their stock in another.
        subject = "stock"
    if is_item_master:
        # It may hold the stock too.
        wanted = ["stock"]
    elif subject and subject in known:
        wanted = [subject]
    else:
        wanted = {"": known, "order": [*ORDERS], "item": ["stock"]}.get(subject or "", [])
    drafts = [Draft(sheet, role) for role in wanted if subject is not None]
    drafts = [draft for draft in drafts if _fits(draft, sheets, named=draft.role == subject)]
    # An order's steps and materials have its number, item and quantity too.
    return [draft for draft in drafts if draft.role in ("operation", "requirement")] or drafts


def _fits(draft: Draft, sheets: Shelf, named: bool) -> bool:
    sheet, role = draft.sheet, draft.role
    signs = vocabulary().roles[role]
    if not named and not signs.telling:
        return False
    if not sheet.fitting(signs.fields[roles()[role].needs[0]], "code"):
        return False
    if signs.link:
        draft.find_header(sheets)
    if not named:
        told = any(one and one.fitting(signs.telling) for one in (sheet, draft.header))
        if not told or (role in ORDERS and not draft.options("order")):
            return False
    if role in MASTERS and not choose_key(draft, sheets):
        return False
    draft.fill()
    if role == "operation" and not draft.fields.keys() & {"routing", "item", "work_order"}:
        return False
    return draft.is_complete() and (role != "stock" or _is_balance(draft))


def _is_balance(stock: Draft) -> bool:
    """Unlike a ledger, whose rows are often negative and no fault."""
    sheet = stock.sheet
    places = [
        column
        for place in vocabulary().patterns(["location", "bin"])
        for column in best(sheet.candidates((place,), "code"))[:1]
    ]
    if len(places) > 1:
        stock.fields["location"] = places
    if sheet.has("movement type|date|quantity?"):
        return False
    if sheet.says(*stock.own("quantity"), "available") and "reserved" in stock.fields:
        # What is left after reservations may rightly be negative.
        return False
    if sheet.says(*stock.own("quantity"), "onhand"):
        return True
    once = sheet.identifies(*stock.own("item", "site", "lot", "serial"), *places)
    return not sheet.has("order", "workorder") and (once or not sheet.has("date"))


def adds_up(parts: Draft, stocks: Sequence[Draft]) -> bool:
    """Whether movements make the stock, or reservations its reserved part, for nearly all items.

    A ledger that covers only some months, or has no signs, would make every balance look wrong.
    """
    total = "quantity" if parts.role == "movement" else "reserved"
    stocks = [stock for stock in stocks if len(stock.own("item", total)) == 2]
    if len(stocks) != 1:
        return False
    (stock,) = stocks
    items, stated = stock.sheet.totals(*stock.own("item", total))
    keys, sums = parts.sheet.totals(*parts.own("item", "quantity"))
    at = index_in(keys, items)
    summed = np.bincount(at + 1, sums, minlength=len(items) + 1)[1:].astype(np.float64)
    if total == "quantity" and stock.own("opening"):
        summed = summed + stock.sheet.totals(*stock.own("item", "opening"))[1]
    stated, summed = np.append(stated, np.zeros((at < 0).sum())), np.append(summed, sums[at < 0])
    in_use = (stated != 0) | (summed != 0)
    return bool(in_use.any() and np.isclose(stated, summed)[in_use].mean() >= NEARLY_ALL)


def tells_what_is_open(order: Draft) -> bool:
    """Otherwise every order of the past would be overdue."""
    fields = order.fields.keys()
    if "closed" in fields or not fields & {"due", "planned_end"}:
        return True
    return not order.unread and bool(fields & _SIGNS_OF_PROGRESS)
