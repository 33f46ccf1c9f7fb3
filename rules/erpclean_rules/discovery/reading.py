"""Reads a column as numbers, dates or text, and what its stray cells were meant to say."""

from dataclasses import replace

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.discovery.fields import (
    BLANK,
    FIRST,
    STRAY,
    UNKNOWN,
    Codes,
    Field,
    Floats,
    Sort,
    microseconds,
    moments,
    ranked,
)
from erpclean_rules.discovery.mistakes import dated
from erpclean_rules.matching.near_codes import LOOKALIKES
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import MIXED, TEXT, Mask, as_text, mask_of
from erpclean_rules.tables.table import Rows

_PLACEHOLDER = (
    r"(?i)^\s*(n/?a|n\.a\.|#n/a|#value!|#ref!|#div/0!|null|none|nil|nan|tb[acd]|unknown|missing"
    r"|x+|[-—–_?？/\\.*]+|无|暂无|待定|未知|不详|空)\s*$"
)
# A number with a currency before it or a unit after it.
_DRESSED = r"^\s*(?:[$€£¥￥~≈约]|[A-Z]{3} )?\s*(?P<number>[-+]?[\d.,]*\d)\s*(?:[^\d.,]\D{0,11})?$"
_PLAIN = r"^\s*-?(?:0|[1-9][\d,]*)(?:\.\d+)?"
_MEASURED = (
    rf"{_PLAIN}(?P<unit> ?(?:万?元(?:/\p{{Han}}{{1,2}})?|[千公]?[克斤]|吨"
    r"|[毫厘平立]?方?米|毫?升|件|个|只|套|台|箱|小时|分钟|天|℃"
    r"|(?i:[km]?g|t|lbs?|oz|[kcm]?m|m?l|pcs|ea|h|min|days|kwh|eur|usd)|€))\s*$"
)
_FEWEST_MEASURES = 25
_PROBED = 200


def read_field(rows: Rows, name: str, unset: tuple[str | None, ...] = ()) -> Field:
    column, stored = rows.table.columns[name], rows.stored(name)
    encoded = (as_text(stored) if stored.type == MIXED else stored).dictionary_encode("encode")
    cells, cell_of = Cells(column, encoded.dictionary), encoded.indices.to_numpy()
    weights = np.bincount(cell_of, minlength=len(cells))
    sort = _sort_of(cells, weights)
    marked = np.zeros(len(cells), bool)
    if unset:
        marked = mask_of(pc.is_in(cells.text, Cells.written(column.kind, unset).text.drop_null()))
    if sort != "date" and (days := _eight_digit_days(cells, weights, sort)) is not None:
        return _of_days(name, days, cells, marked, cell_of)
    if unit := _unit_of(cells, weights) if sort == "text" else "":
        bare = pc.replace_substring_regex(cells.raw, rf"(\d){unit}\s*$", r"\1")
        cells, sort = Cells(column, bare), "number"
    if sort == "text":
        order = pc.rank(cells.text, tiebreaker="dense").to_numpy().astype(np.int32)
        valid = np.flatnonzero(mask_of(cells.text.is_valid()))
        levels = cells.text.take(valid[np.unique(order[valid], return_index=True)[1]])
        codes = np.where(cells.blank, BLANK, np.where(marked, UNKNOWN, order - 1 + FIRST))
        return Field(name, sort, levels, codes.astype(np.int32)[cell_of])
    values = cells.numbers if sort == "number" else microseconds(cells.dates)
    stray = np.isnan(values) & ~cells.blank & ~marked
    if sort == "date":
        stray &= Cells(replace(column, kind=Kind.DATE), cells.stored).unparseable
        marked = marked | _means_never(cells.dates)
    placeholder = _matching(cells, stray, _PLACEHOLDER)
    # A placeholder that is everywhere is this table's way of writing a blank.
    usual = placeholder & (weights >= max(0.1 * len(cell_of), 10))
    stray &= ~usual
    levels, codes = ranked(np.where(marked, np.nan, values), UNKNOWN)
    codes[cells.blank | usual], codes[stray] = BLANK, STRAY
    field = Field(name, sort, levels, codes[cell_of])
    field.unit, field.one_width = unit, sort == "number" and not unit and _one_width(field)
    if stray.any():
        offsets = np.flatnonzero(stray[cell_of])
        read, text = np.full((2, len(cells)), np.nan), cells.raw.filter(stray)
        if sort == "date":
            read[:, stray] = _dates_meant(column, text)
        else:
            read[0, stray] = Cells(column, _retyped(text)).numbers
            read[1, stray] = _undressed(column, text) if field.measure else np.nan
            # A letter O is no unit.
            read[1, _matching(cells, stray, r"\d[oO]+$")] = np.nan
            if unit:
                # 1200g among kilograms is not 1200kg.
                read[1, ~_matching(cells, stray, rf"(?i)\d\s*{unit.strip()}\s*$")] = np.nan
        field.strays = (offsets, read[:, cell_of[offsets]])
        field.placeholders = offsets[placeholder[cell_of[offsets]]]
    return field


def _unit_of(cells: Cells, weights: Codes) -> str:
    """The unit that nearly every cell has. A short list of sizes, such as 25kg, stays text."""
    if len(cells) < _FEWEST_MEASURES:
        return ""
    if not (found := pc.extract_regex(cells.raw[:_PROBED], _MEASURED).drop_null()):
        return ""
    unit = max(units := found.field("unit").to_pylist(), key=units.count)
    counted = ~cells.blank & ~_matching(cells, ~cells.blank, _PLACEHOLDER)
    own = _matching(cells, counted, rf"{_PLAIN}{unit}\s*$")
    return str(unit) if weights[own].sum() >= 0.97 * weights[counted].sum() else ""


def _eight_digit_days(cells: Cells, weights: Codes, sort: Sort) -> Floats | None:
    """Dates as 20250131, which is how SAP and many exports write them."""
    if sort == "text" and not _matching(cells, np.arange(len(cells)) < 20, r"^(19|20)\d{6}$").any():
        return None
    numbers = cells.numbers
    written = ~cells.blank & (numbers != 0) & (numbers != 99991231)
    if weights[(numbers > 19e6) & (numbers < 21e6)].sum() <= 0.9 * weights[written].sum():
        return None
    days = dated(numbers // 10_000, numbers // 100 % 100, numbers % 100, np.zeros(len(cells)))
    real = np.isfinite(days) & (numbers % 1 == 0) & (numbers % 100 > 0)
    # Serial numbers run through the hundred, where days stop at 31.
    enough = real[written].mean() >= 0.85 and weights[real].sum() >= 0.95 * weights[written].sum()
    return np.where(real, days, np.nan) if enough and real.sum() >= 3 else None


def _of_days(name: str, days: Floats, cells: Cells, marked: Mask, cell_of: Codes) -> Field:
    marked = marked | _means_never(moments(days))
    levels, codes = ranked(np.where(marked, np.nan, days), STRAY)
    codes[marked], codes[cells.blank | (cells.numbers == 0)] = UNKNOWN, BLANK
    field = Field(name, "date", levels, codes[cell_of])
    field.eight_digits = True
    offsets = np.flatnonzero(field.codes == STRAY)
    field.strays = (offsets, np.full((2, len(offsets)), np.nan))
    return field


def _sort_of(cells: Cells, weights: Codes) -> Sort:
    """A column of text that is mostly numbers or dates is read as those, with strays."""
    kind = cells.column.kind
    if kind is Kind.DATE:
        return "date"
    if kind.numeric:
        return "text" if (np.abs(cells.numbers) >= 1e15).any() else "number"
    if kind is not Kind.TEXT:
        return "text"
    if len(cells) > 2000:
        # Far quicker than parsing, and enough to tell most text.
        digits = mask_of(pc.match_substring_regex(cells.raw, r"^\s*[-+.]?\d"))
        if weights[digits].sum() < 0.3 * weights[~cells.blank].sum():
            return "text"
    numeric = ~np.isnan(cells.numbers)
    others = ~numeric & ~cells.blank
    others &= ~_matching(cells, others, _PLACEHOLDER)
    count, rest = weights[numeric].sum(), weights[others].sum()
    if count > rest:
        padded = weights[_matching(cells, numeric, r"^\s*0\d")].sum() > 0.02 * count
        words = weights[others & ~_matching(cells, others, _DRESSED)].sum()
        exact = (np.abs(cells.numbers[numeric]) < 1e15).all()
        return "number" if words <= 0.08 * count and exact and not padded else "text"
    dated = _matching(cells, others, r"^\s*\d{1,4}[-/.年]\d{1,2}[-/.月]\d")
    if weights[dated].sum() > 0.9 * rest and weights[~np.isnat(cells.dates)].sum() > 0.9 * rest:
        return "date"
    return "text"


def _matching(cells: Cells, among: Mask, pattern: str) -> Mask:
    found = np.zeros(len(cells), bool)
    if among.any():
        found[among] = mask_of(pc.match_substring_regex(cells.raw.filter(among), pattern))
    return found


def _retyped(text: pa.Array) -> pa.Array:
    """With digits for the letters that look like them, and one point for what was typed instead."""
    text = pc.utf8_normalize(text, "NFKC")
    for letter, digit in LOOKALIKES.items():
        text = pc.replace_substring(text, letter, digit)
    text = pc.replace_substring_regex(text, r"(\d) (\d{3})\b", r"\1\2")
    return pc.replace_substring_regex(text, r"。|\.\.", ".")


def _dates_meant(column: Column, text: pa.Array) -> list[Floats]:
    crossed = pc.replace_substring_regex(text, r"^(\d{4}\D)(\d+)(\D)(\d+)", r"\1\4\3\2")
    as_date = replace(column, kind=Kind.DATE)
    return [microseconds(Cells(as_date, own).dates) for own in (_retyped(text), crossed)]


def _undressed(column: Column, text: pa.Array) -> Floats:
    plain = pc.utf8_normalize(text, "NFKC")
    number = pc.struct_field(pc.extract_regex(plain, _DRESSED), "number").cast(TEXT)
    group, mark = (",", ".") if column.spelling.decimal == "." else (".", ",")
    grouped = pc.match_substring_regex(number, rf"^[-+]?\d{{1,3}}(\{group}\d{{3}})+(\{mark}\d*)?$")
    number = pc.if_else(grouped, *(pc.replace_substring(number, group, new) for new in ("", mark)))
    return Cells(column, number).numbers


def _means_never(dates: npt.NDArray[np.datetime64]) -> Mask:
    """New Year's Eve or Day, long ago or far ahead."""
    days = dates.astype("datetime64[D]")
    next_day = days + np.timedelta64(1, "D")
    turn = (days == days.astype("datetime64[Y]")) | (next_day == next_day.astype("datetime64[Y]"))
    distant = (days <= np.datetime64("1970-01-01")) | (days >= np.datetime64("2049-12-31"))
    return np.asarray((turn & distant) | (days >= np.datetime64("9999-01-01")))


def _one_width(field: Field) -> bool:
    """Long whole numbers of one width, and not round ones, as amounts would be."""
    values, counts = field.values[FIRST:], field.counts[FIRST:]
    if field.distinct < 2 or (values % 1 != 0).any() or values[0] < 0:
        return False
    magnitudes = np.log10(np.maximum(values, 1))
    widths = np.bincount(magnitudes.astype(int), counts)
    fixed = widths.argmax() >= 4 and widths.max() >= 0.98 * field.filled
    return bool(fixed and (values % 10 == 0).mean() < 0.8)
