"""What the rows before and after show: in the order of the numbers, or of time within an item."""

import re
from functools import partial

import numpy as np

from erpclean_rules.discovery.fields import FIRST, STAMP, UNKNOWN, Codes, Field
from erpclean_rules.discovery.keys import is_code
from erpclean_rules.discovery.sheets import Borrowed, Sheet, View

_FEWEST_ROWS = 50
_MOST_DATES = 6


def borrow_dates(sheet: Sheet, cited: set[str]) -> None:
    """Numbers are given out in order of time, so a row's date is near those of the next numbers."""
    dates = [
        field for field in sheet.fields.values() if field.sort == "date" and field.distinct >= 15
    ]
    dates = [field for field in dates if not re.search(STAMP, field.name)][:_MOST_DATES]
    if not dates or not sheet.varied:
        return
    number = sheet.fields[sheet.key or sheet.varied[0].name]
    if min(sheet.length, 2 * number.distinct) < _FEWEST_ROWS or not is_code(number):
        return
    for field in dates if sheet.key or number.name not in cited else ():
        places = partial(View.stored, name=number.name)
        lent = Borrowed(
            (number.name,), places, partial(_around, number, field), field, "neighbours"
        )
        sheet.borrowed[f"{field.name}[{number.name} ± 2]"] = lent


def _around(number: Field, field: Field) -> Codes:
    """The middle date of the two numbers before and the two after, where those are in order."""
    codes = np.full(number.size + 4, UNKNOWN, np.int32)
    known = (field.codes >= FIRST) & (field.codes < field.size) & (number.source >= FIRST)
    np.maximum.at(
        codes,
        number.places[number.source] + 2,
        np.where(known, field.codes, UNKNOWN).astype(np.int32),
    )
    a, b, c, d = codes[:-4], codes[1:-3], codes[3:-1], codes[4:]
    lower = np.maximum(np.minimum(a, b), np.minimum(c, d))
    upper = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.where(
        np.arange(number.size) >= FIRST, np.minimum(lower, upper)[number.places], UNKNOWN
    )


def in_time(view: View, by: str, clock: str) -> Codes:
    """The places of the rows that have a group and a time, in order of both."""
    groups, times = view.codes(by).astype(np.int64), view.codes(clock)
    rows = np.flatnonzero((groups >= FIRST) & (times >= FIRST))
    rows = rows[np.argsort(view.sheet.hashes[view.rows()[rows]])]
    moments = groups[rows] * view.sheet.field(clock).grown + times[rows]
    return np.asarray(rows[np.argsort(moments, kind="stable")])


def in_force(sheet: Sheet, field: Field, by: str, clock: str) -> Borrowed:
    """The value on which the group's two rows before and two rows after agree."""
    whole, span = sheet.whole(), sheet.fields[clock].size
    order = in_time(whole, by, clock)
    groups, codes = (np.pad(whole.codes(name)[order], 3) for name in (by, field.name))
    moments = groups[3:-3].astype(np.int64) * span + whole.codes(clock)[order]
    place = np.zeros(sheet.length, np.int32)
    place[order] = np.arange(len(order))

    def expected(view: View) -> Codes:
        own, times = view.codes(by), view.codes(clock)
        before = after = place[view.rows()] + 3
        moved = (own != view.stored(by)) | (times != view.stored(clock))
        if moved.any():
            # On trial the row lies among other rows.
            there = np.searchsorted(moments, own.astype(np.int64) * span + times) + 3
            before, after = np.where(moved, there, before), np.where(moved, there - 1, after)
        a, b, c, d = codes[before - 2], codes[before - 1], codes[after + 1], codes[after + 2]
        agreed = (a == b) & (b == c) & (c == d) & (a >= FIRST) & (times >= FIRST) & (times < span)
        return np.where(
            agreed & (groups[before - 2] == own) & (groups[after + 2] == own), a, UNKNOWN
        )

    return Borrowed((by, clock), expected, partial(np.arange, field.size), field, "neighbours")
