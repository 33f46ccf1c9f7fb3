"""A worksheet's rows as XML, a column at a time. Text stays text, and never becomes a formula."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

from erpclean_rules.tables import dates
from erpclean_rules.tables.kinds import Spelling
from erpclean_rules.tables.stored import TEXT, all_bytes, is_plain, text_scalar

_LONGEST_CELL = 32_767
_DIGITS = 15
_NUMBER = r"^-?(0|[1-9]\d*)(\.\d+)?$"
_DATE = r"^(19[1-9]\d|[2-9]\d{3})-\d\d-\d\d( \d\d:\d\d:\d\d)?$"
_DAY_ZERO = np.datetime64("1899-12-30")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# What XML cannot hold is written as _x000D_, and so is an underscore that could be taken for that.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_HEX = "x[0-9A-Fa-f]{4}"
_TO_ESCAPE = re.compile(f"{_UNWRITABLE}|_(?={_HEX})")

Style = Literal["text", "day", "moment"]


@dataclass(frozen=True)
class Typed:
    """A column of numbers or dates, with text in the cells where Excel would change one."""

    numbers: pa.Array
    text: pa.Array
    # For dates: which of them have a time.
    timed: pa.Array | None = None


# An array is text, floats or booleans.
type SheetColumn = Typed | pa.Array


def as_numbers(canonical: pa.Array, text: pa.Array) -> Typed:
    digits = pc.binary_length(pc.utf8_ltrim(pc.replace_substring(canonical, ".", ""), "-0"))
    exact = pc.and_(pc.match_substring_regex(canonical, _NUMBER), pc.less_equal(digits, _DIGITS))
    return Typed(pc.if_else(exact, canonical, None), text)


def as_dates(canonical: pa.Array, text: pa.Array) -> Typed:
    held = pc.if_else(pc.match_substring_regex(canonical, _DATE), canonical, None)
    moments = dates.parse_dates(held, Spelling()).to_numpy(zero_copy_only=False)
    days = pa.array((moments - _DAY_ZERO) / np.timedelta64(1, "D"), from_pandas=True)
    return Typed(days.cast(TEXT), text, pc.match_substring(held, " "))


def rows_xml(columns: Sequence[SheetColumn], lines: range, styles: Mapping[Style, int]) -> bytes:
    """`lines` count from 1, and `styles` are the workbook's numbers for its formats."""
    line = pa.array(np.arange(lines.start, lines.stop)).cast(TEXT)
    cells = (
        _joined(f'<c r="{xl_col_to_name(place)}', line, '"', _content(column, styles))
        for place, column in enumerate(columns)
    )
    return all_bytes(_joined('<row r="', line, '">', *cells, "</row>", null_handling="replace"))


def _content(column: SheetColumn, styles: Mapping[Style, int]) -> pa.Array:
    """What follows a cell's address; null for an empty cell."""
    if isinstance(column, Typed):
        style: str | pa.Array = ""
        if column.timed is not None:
            moment, day = (f' s="{number}"' for number in (styles["moment"], styles["day"]))
            style = pc.if_else(column.timed, text_scalar(moment), text_scalar(day))
        numbers = _joined(style, "><v>", column.numbers, "</v></c>")
        if numbers.null_count == column.text.null_count:
            return numbers
        return pc.coalesce(numbers, _content(column.text, styles))
    if column.type == pa.bool_():
        return _joined(' t="b"><v>', column.cast(pa.int8()).cast(TEXT), "</v></c>")
    if column.type != TEXT:
        return _joined("><v>", column.cast(TEXT), "</v></c>")
    space = "" if is_plain(column) else ' xml:space="preserve"'
    opening = f' s="{styles["text"]}" t="inlineStr"><is><t{space}>'
    return _joined(opening, _escaped(column), "</t></is></c>")


def cut_to_fit(text: pa.Array) -> pa.Array:
    """Excel counts in UTF-16, where an emoji or a rare Chinese character is two."""
    long = pc.greater(pc.binary_length(text), _LONGEST_CELL).fill_null(False)
    if not long.true_count:
        return text
    units = (
        cell.encode("utf-16-le")[: 2 * _LONGEST_CELL] for cell in text.filter(long).to_pylist()
    )
    cells = [own.decode("utf-16-le", "ignore") for own in units]
    return pc.replace_with_mask(text, long, pa.array(cells, TEXT))


def _escaped(text: pa.Array) -> pa.Array:
    text = cut_to_fit(text)
    odd = pc.match_substring_regex(text, f"{_UNWRITABLE}|_{_HEX}").fill_null(False)
    if cells := text.filter(odd).to_pylist():
        cells = [_TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell) for cell in cells]
        text = pc.replace_with_mask(text, odd, pa.array(cells, TEXT))
    held = all_bytes(text)
    for character, entity in _ENTITIES.items():
        if character.encode() in held:
            text = pc.replace_substring(text, character, entity)
    return text


def _joined(*parts: str | pa.Array, null_handling: str = "emit_null") -> pa.Array:
    arrays = (text_scalar(part) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*arrays, null_handling=null_handling)
