"""A column, factorised once: a small integer for each cell, and each distinct value once."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import shown
from erpclean_rules.tables.lookup import index_in
from erpclean_rules.tables.stored import TEXT

Codes = npt.NDArray[np.integer[Any]]
Floats = npt.NDArray[np.float64]
Sort = Literal["number", "date", "text"]

# The codes below FIRST stand for no value: a blank, words in a column of numbers or dates, and a
# cell of which nothing can be said, such as the date 9999-12-31.
BLANK, STRAY, UNKNOWN, FIRST = range(4)
DAY = 86_400e6
# Times this close are those of one act, such as the saving of a document's lines.
MOMENT = DAY / 24
# Names the time of a record's last change, which is out of step whenever it is edited.
STAMP = r"(?i)modif|updated|changed|write_|修改|更新"


class Field:
    """Codes follow the order of the values, so nothing depends on the order of the rows."""

    def __init__(self, name: str, sort: Sort, levels: Floats | pa.Array, codes: Codes) -> None:
        self.name, self.sort = name, sort
        # As the source holds them, and with the mistakes mended that have been found so far.
        self.source = self.codes = codes
        if isinstance(levels, np.ndarray):
            self.values = np.concatenate([np.full(FIRST, np.nan), levels])
        else:
            self.texts = pa.concat_arrays([pa.nulls(FIRST, TEXT), levels])
        # Values that trials add later come after these.
        self.size = FIRST + len(levels)
        self.counts = np.bincount(codes, minlength=self.size).astype(np.int32)
        self.filled = len(codes) - int(self.counts[:FIRST].sum())
        # A key or a reference; and digits of one width, which are a code too.
        self.keyed = self.one_width = False
        # Whether its dates are written as 20250131.
        self.eight_digits = False
        # What follows the number in nearly every cell, such as 元.
        self.unit = ""
        # The code that each mended one became.
        self.mended: dict[int, int] = {}
        # For each stray cell: its offset, and two readings of it, where it has any.
        self.strays: tuple[Codes, Floats] = (np.empty(0, np.int64), np.empty((2, 0)))
        self.placeholders: Codes = np.empty(0, np.int64)

    @classmethod
    def of_numbers(cls, name: str, sort: Sort, numbers: Floats, absent: int = UNKNOWN) -> Field:
        levels, codes = ranked(numbers, absent)
        return cls(name, sort, levels, codes)

    @property
    def distinct(self) -> int:
        return self.size - FIRST

    @cached_property
    def listed(self) -> Codes:
        """Its codes without the few stray ones, so that mistakes do not lengthen a short list."""
        counts = self.counts[FIRST:]
        stray = counts <= max(2, self.filled // 2000)
        few = counts[stray].sum() <= 0.04 * self.filled
        return FIRST + np.flatnonzero(~(stray & few))

    @cached_property
    def variety(self) -> int:
        return len(self.listed) if self.distinct <= 1000 else self.distinct

    @property
    def grown(self) -> int:
        """The number of codes, with those that trials have added."""
        return len(self.texts if self.sort == "text" else self.values)

    @property
    def identifies(self) -> bool:
        return self.keyed or self.one_width

    @property
    def tells_apart(self) -> bool:
        return not self.measure and self.sort != "date" and self.distinct > 0.9 * self.filled

    @property
    def measure(self) -> bool:
        return self.sort == "number" and not self.identifies

    @cached_property
    def decimals(self) -> int:
        """How many places all but a few of the values keep to."""
        step = max(self.distinct // 2000, 1)
        values, counts = (a[FIRST : self.size : step] for a in (self.values, self.counts))
        for places in range(9):
            longer = np.abs(values.round(places) - values) > np.abs(values) * 1e-13
            rare = counts[longer].sum() <= 0.03 * counts.sum() and (counts[longer] <= 2).all()
            if rare:
                return places
        return 9

    @cached_property
    def trimmed(self) -> pa.Array:
        return _trimmed(self, np.arange(self.size))

    @cached_property
    def places(self) -> Codes:
        """Each code's place when they are counted through, so that GR9 comes before GR10."""
        places = np.arange(self.size)
        if self.sort == "text":
            lengths = pc.binary_length(self.texts[: self.size]).fill_null(-1).to_numpy()
            places[np.argsort(lengths, kind="stable")] = places.copy()
        return places

    @cached_property
    def rows_up_to(self) -> Codes:
        return np.cumsum(self.counts, dtype=np.int32)

    def mend(self, offsets: Codes, codes: Codes) -> None:
        """Take these cells to be otherwise from now on. The counts stay those of the source."""
        self.mended |= zip(self.codes[offsets].tolist(), codes.tolist(), strict=True)
        self.codes = self.codes.copy()
        self.codes[offsets] = codes

    def known(self) -> Codes:
        """For other rows to look up. One more comes last, where -1 finds it."""
        return np.append(np.where(self.codes >= FIRST, self.codes, UNKNOWN), np.int32(UNKNOWN))

    def lowest(self, count: int) -> Codes:
        """The offsets of about so many rows: all those that have one of the first values."""
        last = np.searchsorted(self.rows_up_to, count + self.rows_up_to[FIRST])
        return np.flatnonzero((self.codes >= FIRST) & (self.codes <= last))

    def frequency(self, codes: Codes) -> Codes:
        return at(self.counts, codes, 0)

    def coded(self, values: Floats | pa.Array) -> Codes:
        """The code of each value, which is added if it is new. UNKNOWN for a missing one."""
        if not isinstance(values, np.ndarray):
            new = values.filter(_places(values, self.texts) == UNKNOWN).drop_null().unique()
            self.texts = pa.concat_arrays([self.texts, new]) if len(new) else self.texts
            return _places(values, self.texts)
        codes = self.find(values)
        fresh = (codes == UNKNOWN) & np.isfinite(values)
        if fresh.any():
            added = np.setdiff1d(values[fresh], self.values[self.size :])
            self.values = np.concatenate([self.values, added])
            order = np.argsort(self.values[self.size :])
            places = np.searchsorted(self.values[self.size :], values[fresh], sorter=order)
            codes[fresh] = self.size + order[places]
        return codes

    def find(self, values: Floats) -> Codes:
        """The code of each number that the column holds; UNKNOWN for any other."""
        places = position_in(self.values[FIRST : self.size], values)
        return np.where(places < 0, UNKNOWN, places + FIRST)

    def levels(self, codes: Codes) -> Floats | pa.Array:
        return self.texts.take(codes) if self.sort == "text" else self.values[codes]

    def text(self, codes: Codes) -> pa.Array:
        """Canonical text; null for no value."""
        if self.sort == "text":
            return self.texts.take(codes)
        values = self.values[codes]
        typed = moments(values) if self.sort == "date" else values
        text = pa.array(shown(typed, np.arange(len(codes))), TEXT)
        if self.unit:
            return pc.replace_substring_regex(text, r"\d$", rf"\0{self.unit}")
        return pc.replace_substring(text, "-", "") if self.eight_digits else text


def _places(wanted: pa.Array, texts: pa.Array) -> Codes:
    """The first place of each among the texts, or UNKNOWN."""
    places = index_in(wanted, texts)
    return np.where(places < 0, UNKNOWN, places)


def _trimmed(field: Field, codes: Codes) -> pa.Array:
    return pc.utf8_rtrim(field.text(codes), " ")


def matching(field: Field, codes: Codes, other: Field) -> Codes:
    """The codes that these values have in another column; UNKNOWN for those it lacks."""
    if field.sort == other.sort != "text":
        return other.find(field.values[codes])
    return _places(_trimmed(field, codes), other.trimmed)


def recoded(field: Field, codes: Codes, other: Field) -> Codes:
    """As `matching`, but a value that the other column lacks is added to it."""
    found = matching(field, codes, other)
    if other.sort == "text":
        lacking = field.text(np.where(found < FIRST, codes, UNKNOWN)).cast(TEXT)
        return np.where(found < FIRST, other.coded(lacking), found)
    if field.sort == other.sort:
        return other.coded(field.values[codes])
    return found


def at(table: npt.NDArray[Any], codes: Codes, default: object) -> npt.NDArray[Any]:
    """`table[codes]`, also for the codes that were added after the table was made."""
    if not len(codes) or codes.max() < len(table):
        return np.asarray(table.take(codes))
    return np.asarray(np.append(table, np.asarray(default)).take(codes, mode="clip"))


def position_in(ordered: npt.NDArray[Any], wanted: npt.NDArray[Any]) -> Codes:
    """Where each wanted value is in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def moments(values: Floats) -> npt.NDArray[np.datetime64]:
    return values.astype("datetime64[us]")


def microseconds(dates: npt.NDArray[np.datetime64]) -> Floats:
    return np.where(np.isnat(dates), np.nan, dates.astype("datetime64[us]").astype(np.int64))


def significant(values: Floats, digits: int = 12) -> Floats:
    """Without the noise that arithmetic leaves in the last places."""
    places = digits - 1 - np.floor(np.log10(np.abs(values)))
    scale = 10.0 ** np.clip(np.nan_to_num(places, posinf=0), 0, 20)
    return np.asarray(np.round(values * scale) / scale)


def ranked(numbers: Floats, absent: int) -> tuple[Floats, Codes]:
    valid = ~np.isnan(numbers)
    levels, inverse = np.unique(numbers[valid] + 0.0, return_inverse=True)
    codes = np.full(len(numbers), absent, np.int32)
    codes[valid] = inverse + FIRST
    return levels, codes
