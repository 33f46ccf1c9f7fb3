"""Typed views of one column's stored cells. Each view is computed once and shared by all checks."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables import dates, numbers, stored
from erpclean_rules.tables.kinds import Collation, Column, Kind, Spelling
from erpclean_rules.tables.stored import TEXT, Mask, mask_of, text_scalar

_YES = ["1", "true", "t", "yes", "y", "x", "是", "真", "√"]
_NO = ["0", "false", "f", "no", "n", "否", "假"]
# Hashing values that all differ costs more than any check, so this many cells are tried first.
_PROBED = 4096


class Cells:
    def __init__(self, column: Column, values: pa.Array) -> None:
        self.column = column
        self.stored = values

    @classmethod
    def written(cls, kind: Kind, values: Iterable[str | None]) -> Cells:
        """Values from a configuration or a decision, read as cells of that kind."""
        return cls(Column("", kind), pa.array(list(values), TEXT))

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def native(self) -> bool:
        """Stored as numbers, and not as their text."""
        return self.stored.type in stored.NATIVE

    @property
    def _timestamps(self) -> bool:
        """A DataFrame's datetimes, which need not go through text."""
        return bool(self.stored.type == dates.MOMENT)

    @cached_property
    def distinct(self) -> tuple[Cells, npt.NDArray[np.int32]] | None:
        """Each value once, and which of them each cell holds; None unless text repeats often."""
        if self.stored.type != TEXT or len(self) < 2 * _PROBED:
            return None
        probe = self.stored.take(np.arange(_PROBED) * (len(self) // _PROBED))
        if len(probe.unique()) > 0.8 * _PROBED:
            return None
        coded = self.stored.dictionary_encode(null_encoding="encode")
        return Cells(self.column, coded.dictionary), coded.indices.to_numpy()

    def where_values(self, test: Callable[[Cells], Mask]) -> Mask:
        """A test that looks at each cell alone, run once for each value where values repeat."""
        if self.distinct is None:
            return test(self)
        values, held = self.distinct
        passed = test(values)
        return passed.take(held) if passed.any() else np.zeros(len(self), dtype=bool)

    @cached_property
    def raw(self) -> pa.Array:
        """The stored text, untouched."""
        return stored.as_text(self.stored)

    @cached_property
    def blank(self) -> Mask:
        """Null, empty or only whitespace."""
        if self.native or self._timestamps:
            return mask_of(self.stored.is_null(nan_is_null=True))
        return stored.blanks(self.raw)

    @cached_property
    def _parsed(self) -> numbers.Parsed:
        spelling = Spelling() if self.native else self.column.spelling
        return numbers.parse_numbers(self.raw, spelling)

    @cached_property
    def numbers(self) -> npt.NDArray[np.float64]:
        """For arithmetic only; NaN where a cell is blank or no finite number."""
        if self.stored.type == pa.int64():
            return np.asarray(self.stored.to_numpy(zero_copy_only=False), dtype=np.float64)
        source = self.stored if self.native else self._parsed.floats
        values = source.to_numpy(zero_copy_only=False)
        infinite = np.isinf(values)
        return np.asarray(np.where(infinite, np.nan, values) if infinite.any() else values)

    @cached_property
    def moments(self) -> pa.Array:
        """Microseconds; null where a cell is blank or no date."""
        if self._timestamps:
            return self.stored
        return dates.parse_dates(self.raw, self.column.spelling, self.column.kind is Kind.DATE)

    @cached_property
    def dates(self) -> npt.NDArray[np.datetime64]:
        """The moments for NumPy, with NaT for null."""
        return np.asarray(self.moments.to_numpy(zero_copy_only=False), dtype="datetime64[us]")

    @cached_property
    def flags(self) -> npt.NDArray[np.float64]:
        """1 for yes, 0 for no, and NaN otherwise."""
        word = pc.utf8_lower(pc.utf8_trim_whitespace(self.raw))
        yes, no = (mask_of(pc.is_in(word, pa.array(side, TEXT))) for side in (_YES, _NO))
        return np.where(yes, 1.0, np.where(no, 0.0, np.nan))

    @cached_property
    def unparseable(self) -> Mask:
        """Filled, but not with a value of the column's kind."""
        kind = self.column.kind
        if kind.numeric and self.stored.type != pa.int64():
            whole = kind is Kind.INTEGER
            failed = self.numbers != np.floor(self.numbers) if whole else np.isnan(self.numbers)
        elif kind is Kind.DATE and not self._timestamps:
            failed = np.isnat(self.dates)
            if failed.any():
                failed[failed] = ~mask_of(dates.means_no_date(self.raw.filter(failed)))
        elif kind is Kind.BOOLEAN:
            failed = np.isnan(self.flags)
        else:
            return np.zeros(len(self), dtype=bool)
        return np.asarray(failed & ~self.blank if failed.any() else failed)

    @cached_property
    def text(self) -> pa.Array:
        """Canonical text: ISO dates, numbers without trailing zeros, codes verbatim.

        A blank is null, and a cell that does not parse keeps its text.
        """
        kind = self.column.kind
        if self._timestamps:
            return dates.canonical_dates(self.stored)
        if kind is Kind.DATE:
            text = pc.coalesce(dates.canonical_dates(self.moments), self.raw)
        elif kind is Kind.BOOLEAN:
            text = pc.coalesce(pa.array(self.flags, from_pandas=True).cast(TEXT), self.raw)
        elif self.stored.type == pa.int64() or (
            self.native and numbers.are_canonical_floats(self.raw)
        ):
            return self.raw
        elif kind.numeric or self.native:
            text = pc.coalesce(numbers.canonical_numbers(self._parsed.plain), self.raw)
        else:
            text = self.raw
        if np.count_nonzero(self.blank) == text.null_count:
            return text
        return pc.if_else(self.blank, text_scalar(None), text)

    @cached_property
    def unpadded(self) -> pa.Array:
        """Canonical text, less the blanks with which a CHAR column fills its width."""
        return pc.utf8_rtrim(self.text, " ") if self.column.padded else self.text

    def compared_as(self, collation: Collation) -> pa.Array:
        """Canonical text, less the differences that this collation overlooks."""
        text = self.text
        if collation.ignores_trailing_blanks:
            text = pc.utf8_rtrim(text, " ")
        if collation.accent_blind and not stored.all_bytes(text).isascii():
            text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKD"), r"\p{Mn}", "")
        return pc.utf8_upper(text) if collation.case_blind else text

    def to_store(self, texts: Iterable[str]) -> pa.Array:
        """New values, given as canonical text, in the form that this column stores. "" is null."""
        new = stored.from_python([self._one_to_store(text) if text else None for text in texts])
        moments = dates.parse_iso(new) if self._timestamps else None
        return new if moments is None else moments

    def _one_to_store(self, text: str) -> int | float | str:
        kind, spelling = self.column.kind, self.column.spelling
        if self.stored.type == pa.int64() and kind is Kind.DATE:
            return stored.number_from(text.replace("-", ""))
        if self.native or (self.stored.type == stored.MIXED and kind.numeric):
            number = stored.number_from(text)
            exact = isinstance(number, int) and abs(number) <= 2**53
            return float(number) if exact and self.stored.type == pa.float64() else number
        if kind.numeric:
            return numbers.spelled_number(text, spelling)
        return dates.spelled_date(text, spelling) if kind is Kind.DATE else text
