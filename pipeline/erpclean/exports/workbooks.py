"""Excel files. XlsxWriter lays a workbook out, and the rows are put into what it wrote.

Given the cells one by one, it would take a minute over a million rows.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from erpclean.exports.sheet_cells import SheetColumn, Style, rows_xml
from erpclean.files.own_outputs import AUTHOR
from erpclean.storage.slices import in_advance
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

_SHEET_ROWS = 1_048_575
# More would need a form of zip file that Excel does not always open.
_SHEET_BYTES = 2**31 - 1
_CELLS_AT_ONCE = 100_000
_FORMATS: dict[Style, str] = {"text": "@", "day": "yyyy-mm-dd", "moment": "yyyy-mm-dd hh:mm:ss"}


@dataclass(frozen=True)
class Sheet:
    name: str
    headers: Sequence[str]
    widths: Sequence[int]
    length: int
    # The columns of these rows.
    columns: Callable[[slice], Sequence[SheetColumn]]
    # By position: the columns to fill in, and the drop-down list of those that have one.
    inputs: Mapping[int, Sequence[str]] = field(default_factory=dict)
    frozen: int = 0


def write_workbook(out: IO[bytes], *sheets: Sheet) -> None:
    """More rows than a sheet holds go on to further sheets."""
    layout, pages = io.BytesIO(), {}
    with xlsxwriter.Workbook(layout, {"in_memory": True}) as book:
        book.set_properties({"author": AUTHOR})
        styles = {
            style: book.add_format({"num_format": code})._get_xf_index()
            for style, code in _FORMATS.items()
        }
        for sheet in sheets:
            for number, start in enumerate(range(0, sheet.length or 1, _SHEET_ROWS), 1):
                rows = range(start, min(start + _SHEET_ROWS, sheet.length))
                name = f"{sheet.name[:26]} {number}" if start else sheet.name
                _lay_out(book, sheet, name, len(rows))
                pages[f"xl/worksheets/sheet{len(book.worksheets())}.xml"] = (sheet, rows)
    with ZipFile(layout) as empty, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as full:
        for name in empty.namelist():
            xml = empty.read(name)
            with full.open(name, "w") as part:
                part.writelines(_filled(xml, *pages[name], styles) if name in pages else [xml])


def _lay_out(book: Any, sheet: Sheet, name: str, rows: int) -> None:
    page, last = book.add_worksheet(name), max(rows, 1)
    heading = book.add_format({"bold": True, "bg_color": "#E8EDF2", "num_format": "@"})
    to_fill = book.add_format({"num_format": "@", "bg_color": "#FFF9E5"})
    for place, (header, width) in enumerate(zip(sheet.headers, sheet.widths, strict=True)):
        page.set_column(place, place, width, to_fill if place in sheet.inputs else None)
        page.write_string(0, place, header, heading)
        if choices := sheet.inputs.get(place):
            rule = {"validate": "list", "source": list(choices)}
            page.data_validation(1, place, last, place, rule)
    page.freeze_panes(1, sheet.frozen)
    page.autofilter(0, 0, last, len(sheet.headers) - 1)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _filled(xml: bytes, sheet: Sheet, rows: range, styles: Mapping[Style, int]) -> Iterator[bytes]:
    def some(offset: int) -> bytes:
        own = rows[offset : offset + step]
        lines = range(offset + 2, offset + 2 + len(own))
        return rows_xml(sheet.columns(slice(own.start, own.stop)), lines, styles)

    step, size = _CELLS_AT_ONCE // len(sheet.headers), len(xml)
    corner = xl_rowcol_to_cell(len(rows), len(sheet.headers) - 1)
    above, end, below = xml.partition(b"</sheetData>")
    yield re.sub(rb'(?<=<dimension ref=")[^"]*', f"A1:{corner}".encode(), above)
    for part in in_advance(some, range(0, len(rows), step)):
        if (size := size + len(part)) > _SHEET_BYTES:
            raise ErpcleanError(words("too-large-for-excel", sheet=sheet.name))
        yield part
    yield end + below
