"""What stands inside a cell: a date's month, a code's first part or date, a colour in a name."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.discovery.fields import (
    FIRST,
    UNKNOWN,
    Codes,
    Field,
    Floats,
    microseconds,
    moments,
)
from erpclean_rules.discovery.keys import is_code, is_worded
from erpclean_rules.discovery.sheets import Sheet
from erpclean_rules.tables.stored import TEXT

_PROBES = 30
_FEWEST_ROWS = 40
# Each part is cut from every distinct value, so a column with more is left whole.
_MOST_VALUES = 300_000
_MOST_STATES = 10
STATES = pa.array(["−", "0", "+", "∅"], TEXT)
_NUMBERS = {"first": r"(?P<part>\d+(?:\.\d+)?)", "last": r"(?P<part>\d+(?:\.\d+)?)\D*$"}
_PREFIX = r"^(?P<part>\pL+|\d+[-._])"
_DAY = r"(?:^|\D)(?:20)?(?P<part>[0-4]\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))"


def borrow_parts(sheet: Sheet) -> None:
    if sheet.length < _FEWEST_ROWS:
        return
    for field in [field for field in sheet.fields.values() if _has_states(field)][:_MOST_STATES]:
        _state(sheet, field)
    fields = [f for f in sheet.fields.values() if 12 <= f.distinct <= _MOST_VALUES]
    dates = [field for field in fields if field.sort == "date"]
    for field in dates[:2]:
        _month(sheet, field)
    for field in [field for field in fields if field.sort == "text"][:6]:
        probes = field.texts.take(sheet.sample.codes(field.name)[:_PROBES]).drop_null()
        if len(probes) < _PROBES / 2:
            continue
        if is_worded(field):
            _mentions(sheet, field)
            _measurements(sheet, field)
        if not is_code(field):
            continue
        if len(_part(probes, _PREFIX).drop_null().unique()) >= 2:
            _lend_text(sheet, field, f"prefix({field.name})", _part(field.texts, _PREFIX))
        if dates and _part(probes, _DAY).null_count <= 0.1 * len(probes):
            days = pc.strptime(_part(field.texts, _DAY), "%y%m%d", "us", error_is_null=True)
            name = f"date({field.name})"
            part = Field.of_numbers(name, "date", microseconds(days.to_numpy(zero_copy_only=False)))
            sheet.borrowed[name] = sheet.keyed_by(field.name, part.codes, part, "part")


def _states(field: Field) -> Codes:
    states = np.full(field.size, 2)
    if field.measure:
        states = np.sign(np.nan_to_num(field.values[: field.size])).astype(np.int64) + 1
    states[:FIRST] = 3, UNKNOWN - FIRST, UNKNOWN - FIRST
    return np.asarray(states + FIRST)


def _has_states(field: Field) -> bool:
    """A column that is now and then blank, zero or negative, which a flag may tell."""
    counts = np.bincount(_states(field), field.counts) if field.distinct >= 8 else np.zeros(0)
    return bool(np.count_nonzero(counts[FIRST:] >= 10) >= 2)


def _state(sheet: Sheet, field: Field) -> None:
    states = _states(field)
    part = Field("", "text", STATES, states)
    sheet.borrowed[f"sign({field.name})"] = sheet.keyed_by(field.name, states, part, "state")


def _part(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.extract_regex(texts, pattern).flatten()[0].cast(TEXT)


def _month(sheet: Sheet, field: Field) -> None:
    months, codes = np.unique(
        moments(field.values[FIRST:]).astype("datetime64[M]"), return_inverse=True
    )
    _lend(sheet, field, f"month({field.name})", pa.array(months.astype(str), TEXT), codes)


def _lend_text(sheet: Sheet, field: Field, name: str, parts: pa.Array) -> None:
    encoded = parts[FIRST:].dictionary_encode()
    codes = encoded.indices.fill_null(UNKNOWN - FIRST).to_numpy()
    _lend(sheet, field, name, encoded.dictionary, codes)


def _lend(sheet: Sheet, field: Field, name: str, levels: pa.Array, numbers: Codes) -> None:
    if 2 <= len(levels) <= field.distinct / 2:
        codes = np.concatenate([np.full(FIRST, UNKNOWN), numbers + FIRST])
        part = Field(name, "text", levels, codes)
        sheet.borrowed[name] = sheet.keyed_by(field.name, codes, part, "part")


def _mentions(sheet: Sheet, field: Field) -> None:
    """A short list whose value the row's description spells out, such as its colour or size."""
    view = sheet.sample.head(4 * _PROBES)
    lists = [f for f in sheet.fields.values() if f.sort == "text" and 3 <= f.variety <= 40]
    for own in [own for own in lists if own.distinct < field.distinct / 2][:12]:
        values = pc.utf8_trim_whitespace(view.text(own.name))
        pairs = zip(values.to_pylist(), view.text(field.name).to_pylist(), strict=True)
        named = [value in text for value, text in pairs if value and text]
        if len(named) < 20 or np.mean(named) < 0.5:
            continue
        codes = FIRST + np.flatnonzero(own.counts[FIRST:] >= 3)
        known = pc.utf8_trim_whitespace(own.texts.take(codes))
        choices = "|".join(map(re.escape, sorted(known.to_pylist(), key=len, reverse=True)))
        # The last that stands as a word of its own: "Black" and not the "L" in "XL".
        pattern = rf"^(?:.*[^A-Za-z0-9])?(?P<part>{choices})(?:[^A-Za-z0-9]|$)"
        found = pc.index_in(_part(field.texts, pattern), known).fill_null(-1).to_numpy()
        mentioned = np.append(codes, UNKNOWN)[found]
        sheet.borrowed[f"{own.name}({field.name})"] = sheet.keyed_by(
            field.name, mentioned, own, "part"
        )


def _measurements(sheet: Sheet, field: Field) -> None:
    """A size that stands in the description too, as in Φ30×486."""
    view = sheet.sample.head(_PROBES)
    columns = [view.numbers(f.name) for f in sheet.fields.values() if f.measure and f.distinct > 3]
    for place, pattern in _NUMBERS.items() if columns else ():
        if ((_numbers(view.text(field.name), pattern) == columns).mean(axis=1) >= 0.6).any():
            name = f"{place}({field.name})"
            part = Field.of_numbers(name, "number", _numbers(field.texts, pattern))
            sheet.borrowed[name] = sheet.keyed_by(field.name, part.codes, part, "part")


def _numbers(texts: pa.Array, pattern: str) -> Floats:
    return np.asarray(_part(texts, pattern).cast(pa.float64()).to_numpy(zero_copy_only=False))
