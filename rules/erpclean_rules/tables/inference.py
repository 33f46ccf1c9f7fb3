"""The kind of a column that has no type, as in a file, read from all of its values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables import dates, numbers
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.spellings import counted, digit_shapes
from erpclean_rules.tables.stored import BYTES, all_bytes, is_plain, mask_of, matches

# Digits with a leading zero are a code, and so are digits around an E: 007, 12E3.
_CODE = r"^\s*(0\d|\d+[eE]\d+\s*$)"
# Not 1,200 or 5-: a column of those may be one of codes, which an integer's text would change.
_WHOLE = r"^\s*[+-]?\d+\s*$"
_NATIVE_KINDS = {pa.int64(): Kind.INTEGER, pa.float64(): Kind.NUMBER, BYTES: Kind.BINARY}


@dataclass(frozen=True)
class Tally:
    """How many filled cells could be of each kind. Tallies of slices add up."""

    filled: int = 0
    numbers: int = 0
    integers: int = 0
    dates: int = 0
    codes: int = 0
    # As in 316.0, which is how pandas writes whole numbers beside a blank, and SQL a DECIMAL.
    floated: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def kind(self, share: float = 1.0) -> Kind:
        """The kind that at least this share of the filled cells has."""
        enough = max(share * self.filled, 1)
        if self.numbers >= enough and not self.codes:
            return Kind.INTEGER if self.numbers in (self.integers, self.floated) else Kind.NUMBER
        return Kind.DATE if self.dates >= enough else Kind.TEXT


def tally(slices: Iterable[Cells]) -> Tally:
    return sum(map(_tally_slice, slices), Tally())


def _tally_slice(cells: Cells) -> Tally:
    text, spelling = cells.raw, cells.column.spelling
    filled = len(text) - text.null_count
    if spelling.doubt and spelling.doubt.about is Kind.DATE:
        # Whoever would compare these as dates must meet the doubt, and not compare them as text.
        return Tally(filled, dates=len(dates.needing_order(text)))
    if bare := numbers.parse_bare(text, spelling.decimal):
        fractions = all_bytes(bare.plain).count(b".")
        floated = _floated(bare) if fractions else 0
        return Tally(filled, filled, filled - fractions, 0, numbers.zero_padded(text), floated)
    if dates.parse_iso(text) is not None:
        return Tally(filled, dates=filled)
    as_text = replace(cells.column, kind=Kind.TEXT)
    values, weights = counted(digit_shapes(text))
    # A shape says nothing of a date, or of whether an exponent overflows.
    if np.isnan(Cells(as_text, values).numbers).any() or matches(values, "[eE]").any():
        values, weights = counted(text)
    distinct = Cells(as_text, values)
    numeric = ~np.isnan(distinct.numbers)
    coded = numeric & matches(distinct.raw, _CODE)
    dated = ~np.isnat(distinct.dates) | mask_of(dates.means_no_date(distinct.raw))
    return Tally(
        filled=int(weights[~distinct.blank].sum()),
        numbers=int(weights[numeric].sum()),
        integers=int(weights[matches(distinct.raw, _WHOLE)].sum()),
        dates=int(weights[dated & ~numeric].sum()),
        codes=int(weights[coded].sum()),
        floated=int(weights[matches(distinct.raw, rf"^-?\d*[{spelling.decimal}]0+$")].sum()),
    )


def _floated(bare: numbers.Parsed) -> int:
    whole = bare.plain.filter(pc.equal(bare.floats, pc.floor(bare.floats)))
    return int(matches(whole, r"\.0+$").sum())


def infer_column(column: Column, slices: Callable[[], Iterable[Cells]]) -> Column:
    """Give an untyped column the kind that every one of its values has, and spot padding."""
    if not column.typed:
        types = {cells.stored.type for cells in slices()}
        native = _NATIVE_KINDS.get(types.pop()) if len(types) == 1 else None
        doubt = column.spelling.doubt
        column = replace(column, kind=Kind.TEXT if doubt else native or _kind_of_text(slices))
    if column.kind is Kind.TEXT and not column.padded:
        return replace(column, padded=_is_padded(slices))
    return column


def _kind_of_text(slices: Callable[[], Iterable[Cells]]) -> Kind:
    # One word among the first few values settles it.
    first = next(iter(slices()))
    start = Cells(replace(first.column, kind=Kind.DATE), first.stored[:100])
    if (start.unparseable & np.isnan(start.numbers)).any():
        return Kind.TEXT
    found = tally(slices())
    if found.filled > found.dates >= found.filled / 2:
        # Among dates, 20240305 and 45356 are dates too.
        as_dates = (Cells(start.column, cells.stored) for cells in slices())
        return Kind.TEXT if any(cells.unparseable.any() for cells in as_dates) else Kind.DATE
    return found.kind()


def _is_padded(slices: Callable[[], Iterable[Cells]]) -> bool:
    """All values have one width, and too many end in a blank for that to be a slip."""
    if all(is_plain(cells.raw) for cells in slices()):
        return False
    first = next(iter(slices()))
    if len(_widths(Cells(first.column, first.stored[:100]))) > 1:
        return False
    if sum(np.count_nonzero(mask_of(pc.ends_with(cells.raw, " "))) for cells in slices()) < 3:
        return False
    return len({width for cells in slices() for width in _widths(cells)}) == 1


def _widths(cells: Cells) -> set[int]:
    return set(pc.utf8_length(cells.text).unique().to_pylist()) - {None}
