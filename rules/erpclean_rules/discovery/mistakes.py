"""Which slip of the hand would turn a right value into the one that is stored."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from rapidfuzz.distance import OSA
lazy from rapidfuzz.process import cpdist

from erpclean_rules.discovery.fields import (
    BLANK,
    DAY,
    FIRST,
    STRAY,
    Codes,
    Field,
    Floats,
    microseconds,
    moments,
    significant,
)
from erpclean_rules.matching import near_codes
from erpclean_rules.matching.near_codes import LOOKALIKES
from erpclean_rules.tables.stored import Mask


class Mistake(IntEnum):
    OTHER = 0
    PICK = 1
    BLANK = 2
    TEXT = 3
    # In a short number, any other value is likely to differ by just one digit.
    SHORT_DIGIT = 4
    DIGIT = 5
    UNIT = 6
    SIGN = 7
    DECIMAL = 8
    SWAPPED = 9
    DAY_MONTH = 10
    YEAR = 11
    TYPO = 12
    LOOKALIKE = 13
    SEPARATOR = 14
    CASE = 15

    @property
    def label(self) -> str:
        return self.name.lower().removeprefix("short_").replace("_", "-")


# For each kind: how much likelier it makes a candidate, as log odds; and the chance that a true
# exception happens to look like it.
_TRAITS = {
    Mistake.SHORT_DIGIT: (1.5, 1.0),
    Mistake.DIGIT: (3.0, 0.05),
    Mistake.UNIT: (2.5, 0.05),
    Mistake.SIGN: (3.0, 0.2),
    Mistake.DECIMAL: (3.0, 0.03),
    Mistake.SWAPPED: (3.0, 0.03),
    Mistake.DAY_MONTH: (3.5, 0.02),
    Mistake.YEAR: (4.0, 0.01),
    Mistake.TYPO: (3.0, 0.05),
    Mistake.LOOKALIKE: (6.0, 0.008),
    Mistake.SEPARATOR: (5.0, 0.008),
    Mistake.CASE: (6.0, 0.005),
}
LIKELIHOOD, COINCIDENCE = np.array([_TRAITS.get(kind, (0.0, 1.0)) for kind in Mistake]).T

DECIMAL_FACTORS = (10.0, 100.0, 1e4)
# Kilo and milli, dozens, hours and minutes, days and hours, inches, pounds.
UNIT_FACTORS = (1e3, 12.0, 60.0, 24.0, 25.4, 2.54, 2.20462)
_DIGITS = re.compile("[0-9]+")
_SEPARATORS = re.compile("[-_/–—]")
_ALIKE = str.maketrans({letter.lower(): digit for letter, digit in LOOKALIKES.items()})


def classify(field: Field, stored: Codes, right: Codes) -> Codes:
    kinds = np.full(len(stored), Mistake.OTHER)
    both = (stored >= FIRST) & (right >= FIRST)
    if both.any():
        span = int(right.max()) + 1
        pairs, inverse = np.unique(
            stored[both].astype(np.int64) * span + right[both], return_inverse=True
        )
        tell = {"number": _of_numbers, "date": _of_dates, "text": _of_texts}[field.sort]
        kinds[both] = tell(field, *np.divmod(pairs, span))[inverse]
    kinds[stored == BLANK], kinds[stored == STRAY] = Mistake.BLANK, Mistake.TEXT
    return kinds


def coincidence(field: Field, mistakes: Codes, right: Codes) -> Floats:
    """The chance that a true exception looks like this slip. Each further digit makes it less."""
    chance = COINCIDENCE[mistakes]
    if field.sort == "number":
        values = field.values[right]
        for digits in (2, 3, 4):
            chance = chance * np.where(
                (chance < 1) & (significant(values, digits) != values), 0.3, 1
            )
    return np.asarray(chance)


def _of_numbers(field: Field, stored: Codes, right: Codes) -> Codes:
    wrong, true = field.values[stored], field.values[right]
    swapped, digit, long = _digit_slips(wrong, true)
    one_digit = np.where(long, Mistake.DIGIT, Mistake.SHORT_DIGIT)
    if field.identifies:
        unseen = field.frequency(stored) <= 1
        return np.select(
            [swapped & unseen, digit & unseen], [Mistake.SWAPPED, one_digit], Mistake.PICK
        )

    def scaled(factors: tuple[float, ...]) -> Mask:
        # A value that was divided may have been rounded to the column's places.
        slack = np.minimum(0.51 * 10.0**-field.decimals, 0.004 * np.abs(wrong))
        ratios = np.array([*factors, *(1 / factor for factor in factors)])[:, None]
        close = np.abs(true * ratios - wrong) <= np.maximum(slack, np.abs(wrong) * 1e-9)
        return np.asarray(close.any(axis=0))

    return np.select(
        [wrong == -true, scaled(DECIMAL_FACTORS), scaled(UNIT_FACTORS), swapped, digit],
        [Mistake.SIGN, Mistake.DECIMAL, Mistake.UNIT, Mistake.SWAPPED, one_digit],
        Mistake.OTHER,
    )


def _digit_slips(wrong: Floats, true: Floats) -> tuple[Mask, Mask, Mask]:
    """Whether two neighbouring digits changed places; whether one was changed, added or lost;
    and whether enough digits after it are unchanged to rule out chance.
    """
    larger = np.maximum(np.abs(wrong), np.abs(true))
    scale = 10.0 ** np.clip(13 - np.ceil(np.log10(larger + 1)), 0, 6)
    scaled = [np.abs(values) * scale for values in (wrong, true)]
    a, b = (np.minimum(np.round(values), 1e17).astype(np.int64) for values in scaled)
    powers = 10 ** np.arange(16, dtype=np.int64)[:, None]
    first, second = a // powers % 10, b // powers % 10
    differ = first != second
    crossed = differ[1:] & (first[1:] == second[:-1]) & (first[:-1] == second[1:])
    changed = differ.sum(axis=0)
    unit = scale.astype(np.int64)
    longer, shorter = np.maximum(a, b), np.minimum(a, b)
    without = longer // (powers * 10) * powers + longer % powers
    dropped = ((without == shorter) & (powers >= unit)).any(axis=0)
    several = (second != 0).sum(axis=0) >= 2
    after = ((np.cumsum(second, axis=0) > 0) & (np.cumsum(differ, axis=0) == 0)).sum(axis=0)
    return (changed == 2) & crossed.any(axis=0), ((changed == 1) | dropped) & several, after >= 2


def swapped_towards(values: Floats, near: Floats, decimals: int) -> Floats:
    """Each number with the two neighbouring digits swapped that bring it closest to another."""
    whole, powers = np.round(values * 10.0**decimals), 10.0 ** np.arange(12)[:, None]
    low, high = (np.trunc(np.abs(whole) / (powers * step)) % 10 for step in (1, 10))
    swapped = (whole + np.sign(whole) * 9 * powers * (low - high)) / 10.0**decimals
    best = np.nan_to_num(np.abs(swapped - near)).argmin(axis=0)
    return np.asarray(swapped[best, np.arange(len(values))])


def calendar(values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The year, month, day and time of day."""
    dates = moments(values)
    months = dates.astype("datetime64[M]")
    year, month = np.divmod(np.where(np.isnan(values), np.nan, months.astype(np.int64)), 12)
    day, time = np.divmod(values - microseconds(months), DAY)
    return year + 1970, month + 1, day + 1, time


def dated(year: Floats, month: Floats, day: Floats, time: Floats) -> Floats:
    """The reverse of `calendar`; NaN where there is no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    values = microseconds(months) + (day - 1) * DAY + time
    exists = (month >= 1) & (month <= 12) & (values < microseconds(months + np.timedelta64(1, "M")))
    return np.where(exists & (year >= 1) & (year <= 9999), values, np.nan)


def _crossed(digits: Floats) -> Floats:
    return np.asarray(digits % 10 * 10 + digits // 10)


def years_undone(values: Floats) -> Iterator[Floats]:
    """With the year's last digits in the other order, in another decade, or in this century."""
    year, *rest = calendar(values)
    for meant in (
        _crossed(year % 100) + year // 100 * 100,
        year - 10,
        year + 10,
        2000 + year % 100,
    ):
        yield dated(meant, *rest)


def dates_undone(values: Floats, near: Floats, closely: bool) -> Iterator[Floats]:
    """The dates that a slip could have turned into these, given dates that they should be near."""
    year, month, day, time = calendar(values)
    years = (near - values) / (365.2425 * DAY)
    yield dated(year + np.round(years), month, day, time)
    yield dated(year, day, month, time)
    if closely:
        yield dated(year, month, _crossed(day), time)
        yield dated(year, month + np.round(12 * years), day, time)


def _of_dates(field: Field, stored: Codes, right: Codes) -> Codes:
    wrong, true = (calendar(field.values[codes]) for codes in (stored, right))
    year, month, day, time = (a == b for a, b in zip(wrong, true, strict=True))
    crossed = year & time & (wrong[1] == true[2]) & (wrong[2] == true[1])
    usual = field.frequency(stored) > 3 + 0.05 * field.filled
    swapped = year & month & time & (wrong[2] == _crossed(true[2]))
    return np.select(
        [month & day & time, usual, crossed, swapped, year & time & (month | day)],
        [Mistake.YEAR, Mistake.OTHER, Mistake.DAY_MONTH, Mistake.SWAPPED, Mistake.SHORT_DIGIT],
        Mistake.OTHER,
    )


def folded(texts: pa.Array) -> list[str]:
    """Without what a reader overlooks: case, width, blanks and invisible characters."""
    return list(pc.replace_substring_regex(near_codes.folded(texts), r"[\s\p{Z}]", "").to_pylist())


def _of_texts(field: Field, stored: Codes, right: Codes) -> Codes:
    wrong, true = (folded(field.texts.take(codes)) for codes in (stored, right))
    distance = cpdist(wrong, true, scorer=OSA.distance)
    lengths = np.array([len(text) for text in true])
    # A value that many rows hold was picked, not mistyped, however alike the two are.
    rare = field.frequency(stored) <= 1 + 0.1 * field.frequency(right) + field.tells_apart
    unheard_of = field.frequency(stored) <= 0.002 * field.frequency(right)
    near = distance <= np.maximum(lengths / 2, unheard_of)
    # Values numbered in a series are all near each other, and one Chinese character says much.
    pairs = list(zip(wrong, true, strict=True))
    series, joined = (
        np.array([ignored.sub("", a) == ignored.sub("", b) for a, b in pairs])
        for ignored in (_DIGITS, _SEPARATORS)
    )
    alike = np.array([a.translate(_ALIKE) == b.translate(_ALIKE) for a, b in pairs])
    terse = np.array([not text.isascii() for text in true])
    near &= ~series | ((distance == 1) & (field.frequency(stored) <= 2))
    near &= ~terse | (distance <= 1 + lengths // 8)
    return np.select(
        [distance == 0, alike & rare, joined & rare, near & rare],
        [Mistake.CASE, Mistake.LOOKALIKE, Mistake.SEPARATOR, Mistake.TYPO],
        Mistake.PICK,
    )
