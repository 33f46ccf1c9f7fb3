"""What surrounds a table in an export: titles above the header, and totals and footers below."""

import re
from collections.abc import Callable, Sequence
from statistics import median

from erpclean.files.grid import Row, filled

# How far down a header is looked for, and how many rows may follow the data.
TITLE_ROWS = 40
FOOTER_ROWS = 10

# A number or a date. A bare year may well head a column.
_VALUE = re.compile(r"(?!(19|20)\d\d$)[-+(]?[.,]?\d[\d\s.,:/年月日%)-]*$")
_UNIT = re.compile(r"[-=]+|[$€£¥%]|[(\[（][^\d]{1,12}[)\]）]")
_TOTAL = re.compile(
    r"((grand |overall )?totals?|sum|(gesamt)?summe|gesamt(ergebnis)?|total général|totale|\*+"
    r"|[总合總]\s*[计計]|汇\s*总|总\s*和|总\s*合\s*计)\s*[:：]?",
    re.I,
)
_FOOTER = re.compile(
    r"\(\d+ rows?( affected)?\)$|\(\d+ 行受影响\)$|\d+ (rows?|records?)( selected| exported)?\.?$"
    r"|page \d+ of \d+$|(printed|exported|generated|prepared)( (by|on|at)\b|:)|completion time:"
    r"|total (rows|records):|end of (report|list)$|```$|\x1a$|[-=]{5,}$"
    r"|[总合]?[共计]\s*\d+\s*[条行页]|第\s*\d+\s*页|(制表|制单|审核|打印|导出|完成)(人|时间|日期)?\s*[:：]",
    re.I,
)


def header_offset(head: Sequence[Row]) -> int | None:
    """The first row with anything in it, unless a later one shows that to be a title."""
    offsets = [offset for offset, row in enumerate(head) if filled(row)]
    if not offsets:
        return None
    rows = [head[offset] for offset in offsets]
    cells = [filled(row) for row in rows]
    header, widest = 0, len(cells[0])
    for n in range(1, min(len(rows), TITLE_ROWS)):
        if len(cells[n]) >= widest:
            apart = offsets[n] - offsets[n - 1] > 1
            above, below = cells[header:n], cells[n + 1 :]
            if _heads(cells[n], above, below, apart) or _ends_title(
                rows[header:], n - header, apart
            ):
                header = n
            widest = len(cells[n])
    return offsets[header]


def _ends_title(rows: Sequence[Row], at: int, apart: bool) -> bool:
    """Whether the way in which a text file's lines split shows those above this one to be prose."""
    above, row, below = rows[:at], rows[at], rows[at + 1 :]
    if at > 3 or not below or len(filled(row)) < 2 or _values(filled(row)):
        return False
    if all(len(line) == 1 for line in above):
        return median(map(len, below)) >= len(row)
    # As in "Parts list, plant 1".
    prose = all(_is_prose(line) for line in above) and not _is_prose(row)
    wordy = any(len(" ".join(filled(line)).split()) > len(line) for line in above)
    return apart and prose and (wordy or any(_values(filled(line)) for line in below[:1]))


def _is_prose(row: Row) -> bool:
    return all(cell and cell.startswith(" ") for cell in row[1:])


def _heads(cells: list[str], above: list[list[str]], below: list[list[str]], apart: bool) -> bool:
    """Whether these cells are a header, and the rows above them no part of the table."""
    widest, values = max(map(len, above)), _values(cells)
    captioned = _values(above[0]) > 0 or above[0][0].endswith((":", "："))
    if len(cells) == widest:
        lone_title = widest == 1 and len(above) == 1 and " " in above[0][0] and " " not in cells[0]
        return apart and not values and (captioned or lone_title)
    # One long row in a file of a single column is a ragged row, and no header.
    if below and median(map(len, below)) < 2 and not (apart and len(above) <= 3):
        return False
    if len(cells) >= 2 * widest and (not values or (widest == 1 and values * 2 < len(cells))):
        return bool(below) or apart or len(above) == 1
    names_groups = len(above) == 1 and any(map(_values, below[:1]))
    return not values and (apart or captioned or names_groups)


def _values(cells: list[str]) -> int:
    return sum(bool(_VALUE.match(cell)) for cell in cells)


def looks_like_data(row: Row) -> bool:
    return _values(filled(row)) * 3 >= len(filled(row))


def is_underline(row: Row) -> bool:
    """Dashes, or units in brackets, as stand directly under some headers."""
    cells = filled(row)
    return len(row) > 1 and bool(cells) and all(_UNIT.fullmatch(cell) for cell in cells)


def is_footer(row: Row) -> bool:
    """A signature, a page number or a count of rows."""
    cells = filled(row)
    sparse = len(cells) * 2 <= len(row) or all(_FOOTER.match(cell) for cell in cells)
    return sparse and bool(_FOOTER.match(cells[0]))


def says_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(filled(row)[0]))


def is_totals(row: Row, adds_up: Callable[[int], bool | None], above: int) -> bool:
    """`adds_up` tells whether a column's cell is the total of the rows above; None if no number."""
    used = [n for n, cell in enumerate(row) if cell and cell.strip()]
    if says_total(row):
        sums = [adds_up(n) for n in used[1:]]
        # Under one row, any row that repeats a number would add up.
        return None not in sums and any(sums) and (above > 1 or len(used) < len(row))
    return used[0] > 0 and above > 2 and all(map(adds_up, used))
