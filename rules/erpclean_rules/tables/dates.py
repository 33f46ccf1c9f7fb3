"""Dates and times written as text."""

import re
from datetime import datetime, timedelta

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables.kinds import Spelling
from erpclean_rules.tables.stored import TEXT, byte_view, matches, text_scalar

MOMENT = pa.timestamp("us")
# How every form begins: with a number, or with a month's name and then one.
_START = r"^([A-Za-z]{3,9}\.? )?\d"
_ISO = r"^\d{4}-\d\d-\d\d($|[ T]\d)"
# What ERPs write for "no date" or "for ever".
_NO_DATE = r"^\s*((0000[-/.]?00[-/.]?00|00[-/.]00[-/.]0000)( 00:00:00(\.0*)?)?|-?infinity)\s*$"

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
_MONTH_NAME = "(?P<m>(?i:sept|" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in _MONTHS) + "))"
_YEAR, _SHORT_YEAR = r"(?P<y>\d{4})", r"(?P<y>\d\d)"
_MONTH, _DAY = r"(?P<m>\d\d?)", r"(?P<d>\d\d?)"
_TIME = (
    r"(?:[ T]*(?P<before>[上下]午)? ?(?P<h>\d\d?)[:时](?P<n>\d\d?)"
    r"(?:[:分](?P<s>\d\d?)(?:[.,](?P<f>\d+))?)?[分秒]? ?(?P<after>[AaPp][Mm])?)?$"
)
_COMPACT_TIME = r"(?:[ T]?(?P<h>\d\d):?(?P<n>\d\d):?(?P<s>\d\d))?$"
# Digits as a date, where one is expected: Excel's days from 1954 to 2119, and its "for ever".
_SERIAL = r"^([2-7]\d{4}|401768|2958465)([.,]\d+)?$"
_SERIAL_ZERO = datetime(1899, 12, 30)

Moments = npt.NDArray[np.datetime64]


def _forms(spelling: Spelling, expected: bool) -> list[str]:
    """Patterns that Python and Arrow both understand, with a group for each part of a date."""
    forms = [
        rf"{_YEAR} ?[-/.年] ?{_MONTH} ?[-/.月] ?{_DAY} ?[日号]?",
        rf"{_DAY}[-. ] ?{_MONTH_NAME}\.?[- ]{_YEAR}",
        rf"{_DAY}-{_MONTH_NAME}-{_SHORT_YEAR}",
        rf"{_MONTH_NAME}\.? {_DAY},? {_YEAR}",
    ]
    if order := spelling.order:
        years = [_YEAR] * (order != "ymd") + [_SHORT_YEAR] * expected
        parts = [{"y": year, "m": _MONTH, "d": _DAY} for year in years]
        forms += ["[-/.]".join(own[letter] for letter in order) for own in parts]
    forms = [rf"^{form}\b{_TIME}" if form.endswith(")") else f"^{form}{_TIME}" for form in forms]
    return forms + [rf"^{_YEAR}(?P<m>\d\d)(?P<d>\d\d){_COMPACT_TIME}"] * expected


def parse_dates(text: pa.Array, spelling: Spelling, expected: bool = False) -> pa.Array:
    """Each date as a moment, in UTC if it names a zone; null where the text is no date.

    20240305, 45356 and 05.03.24 could as well be codes, so they count only if a date is expected.
    """
    if (moments := parse_iso(text)) is not None:
        return moments
    distinct = text.dictionary_encode()
    return _parse_leniently(distinct.dictionary, spelling, expected).take(distinct.indices)


def parse_iso(text: pa.Array) -> pa.Array | None:
    """The quick way, open where every cell is a date in ISO's form, without a zone."""
    try:
        # A cast that fails is slow, so a few cells go first.
        text[:100].cast(MOMENT)
        return text.cast(MOMENT)
    except pa.ArrowInvalid:
        return None


def _parse_leniently(text: pa.Array, spelling: Spelling, expected: bool) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    moments = np.full(len(text), np.datetime64("NaT", "us"))
    possible = matches(text, _START)
    if not possible.any():
        return pa.nulls(len(text), MOMENT)
    iso = matches(text, _ISO)
    if iso.any():
        moments[iso] = _iso_moments(text.filter(iso))
    for form in _forms(spelling, expected):
        if not len(waiting := np.flatnonzero(possible & np.isnat(moments))):
            break
        if len(fitting := waiting[matches(text.take(waiting), form)]):
            moments[fitting] = _assembled(pc.extract_regex(text.take(fitting), form))
    if expected and spelling.saved and (serial := matches(text, _SERIAL)).any():
        days = pc.replace_substring(text.filter(serial), ",", ".").cast(pa.float64()).to_numpy()
        milliseconds = np.rint(days * 86_400_000).astype("timedelta64[ms]")
        moments[serial] = np.datetime64(_SERIAL_ZERO) + milliseconds
    return pa.array(moments, MOMENT, from_pandas=True)


def _iso_moments(text: pa.Array) -> Moments:
    text = pc.replace_substring_regex(text, r"(\.\d{6})\d+", r"\1")
    moments = pd.to_datetime(text.to_pandas(), errors="coerce", format="ISO8601", utc=True)
    return np.asarray(moments.dt.tz_localize(None).dt.as_unit("us"))


def _assembled(found: pa.StructArray) -> Moments:
    parts = dict(zip(found.type.names, found.flatten(), strict=True))
    nothing = pa.repeat(text_scalar(""), len(found))

    def number(part: pa.Array) -> npt.NDArray[np.int64]:
        return np.asarray(pc.utf8_lpad(part, 1, "0").cast(pa.int64()))

    year, day, hour, minute, second = (number(parts[letter]) for letter in "ydhns")
    year = np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))
    names = pa.array([name[:3] for name in _MONTHS], TEXT)
    named = pc.index_in(pc.utf8_lower(pc.utf8_slice_codeunits(parts["m"], 0, 3)), names)
    month = number(parts["m"]) if named.null_count else np.asarray(named) + 1
    before, after = (parts.get(place, nothing) for place in ("before", "after"))
    late = matches(before, "下") | matches(after, "[Pp]")
    hour = np.where(matches(before, ".") | matches(after, "."), hour % 12 + 12 * late, hour)
    fraction = number(pc.utf8_rpad(pc.utf8_slice_codeunits(parts.get("f", nothing), 0, 6), 6, "0"))

    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    time = (((hour * 60 + minute) * 60 + second) * 10**6 + fraction).astype("timedelta64[us]")
    # Other years are more likely the start of a code, such as the account 6602.01.01.
    real = ((year >= 1753) & (year <= 2200)) | np.isin(year, (2999, 3000, 4712, 9998, 9999))
    real &= (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    real &= (hour < 24) & (minute < 60) & (second < 60)
    return np.where(real, days + time, np.datetime64("NaT", "us"))


def needing_order(text: pa.Array) -> pa.Array:
    """The cells that begin as 05/03/2024 or 5.3.24 does."""
    data, edges = byte_view(text)
    long = np.flatnonzero(np.diff(edges) >= 6)
    starts = edges[long]
    second, third, fourth, fifth, sixth = (data[starts + n] - ord("-") < 3 for n in range(1, 6))
    likely = ((second | third) & (fourth | fifth | sixth)) | (data[starts] == ord(" "))
    text = text.take(long[likely])
    return text.filter(matches(text, r"^\s*\d\d?[-/.]\d\d?[-/.]\d\d?(\d\d)?(\s|$)"))


def means_no_date(text: pa.Array) -> pa.Array:
    return pc.match_substring_regex(text, _NO_DATE)


def canonical_dates(moments: pa.Array) -> pa.Array:
    """ISO text, without a time at midnight and without zeros after the seconds."""
    text = pc.utf8_rtrim(pc.utf8_rtrim(moments.cast(TEXT), "0"), ".")
    return pc.replace_substring(text, " 00:00:00", "")


def spelled_date(canonical: str, spelling: Spelling) -> str:
    """In the form of the column's example, unless that would not read back as the same moment."""
    try:
        moment = datetime.fromisoformat(canonical)
    except ValueError:
        return canonical
    if moment.tzinfo or not spelling.example or re.match(_ISO, spelling.example):
        return canonical
    text = _like_example(moment, spelling) + "".join(canonical.partition(" ")[1:])
    [read] = parse_dates(pa.array([text], TEXT), spelling, expected=True).to_pylist()
    return text if read == moment else canonical


def _like_example(moment: datetime, spelling: Spelling) -> str:
    example = spelling.example
    if re.match(_SERIAL, example):
        return str((moment - _SERIAL_ZERO) // timedelta(days=1))
    found = next(filter(None, (re.match(form, example) for form in _forms(spelling, True))), None)
    if found is None:
        return ""
    width = min(len(found["m"]), len(found["d"]))
    named = _MONTHS[moment.month - 1][: 3 if len(found["m"]) < 5 else None].title()
    new = {
        "y": f"{moment.year:04}"[-len(found["y"]) :],
        "m": named if found["m"].isalpha() else f"{moment.month:0{width}}",
        "d": f"{moment.day:0{width}}",
    }
    text = example[: max(map(found.end, new))] + "日" * ("日" in example)
    for part in sorted(new, key=found.start, reverse=True):
        text = text[: found.start(part)] + new[part] + text[found.end(part) :]
    return text
