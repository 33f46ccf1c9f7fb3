"""A table that is named as a BOM, but whose headers do not say which column is the parent."""

from collections.abc import Iterator, Sequence

from erpclean_rules.layouts.boms import bom_between
from erpclean_rules.layouts.drafts import Draft
from erpclean_rules.layouts.sheets import MOST, NEARLY_ALL, Sheet, share
from erpclean_rules.layouts.vocabulary import folded, vocabulary
from erpclean_rules.tables.lookup import index_in, picked


def read_by_values(sheet: Sheet, masters: Sequence[Draft]) -> Draft | None:
    """Just two columns must hold items, and all that tells up from down must agree."""
    if sheet.subject != "bom" or len(masters) != 1 or not masters[0].own("item"):
        return None
    keys = masters[0].codes("item")
    # Where items are numbered, so are lines and quantities.
    counting = ("quantity", "level", "lowlevel", "row", "position", "sequence", "counter")
    ends = [
        column
        for column in sheet.meanings
        if sheet.holds(column, "code")
        and share(sheet.codes(column), keys) >= NEARLY_ALL
        and not (sheet.is_integer(column) and sheet.says(column, *counting))
        and not (sheet.is_integer(column) and sheet.distinct(column) == sheet.table.length)
    ]
    if len(ends) != 2 or sheet.alike(ends):
        return None
    ways = [(ends[0], ends[1]), (ends[1], ends[0])]
    told = [way for way in ways if any(_signs_of_parent(sheet, *way, masters[0]))]
    return bom_between(sheet, *told[0]) if len(told) == 1 else None


def _signs_of_parent(sheet: Sheet, upper: str, lower: str, master: Draft) -> Iterator[bool]:
    yield folded(upper).startswith("p") and folded(lower) == "c" + folded(upper)[1:]
    key = master.own("item")[0]
    for column in master.own("made"):
        made = master.sheet.codes_where(key, column, vocabulary().states["supply"], "made")
        yield share(sheet.codes(upper), made) >= NEARLY_ALL > share(sheet.codes(lower), made)
    for column in master.own("low_level_code"):
        (items, codes), rows = master.sheet.totals(key, column), sheet.table.whole()
        above, below = (picked(codes, index_in(rows.text(end), items)) for end in (upper, lower))
        yield bool((above < below).mean() > MOST)
