"""Matching and grouping rows by their values, without a Python object a row."""

from itertools import count
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.core.caching import shared
from erpclean_rules.tables.keys import hashes
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of, unchunked

Numbers = npt.NDArray[np.float64]
Codes = pd.Series
_FEWER = 4
# Keys are sorted once there are this many, and they have been gone through this often.
_SMALL, _SCANS = 10_000, 8


def arrow(codes: Codes | pa.Array) -> pa.Array:
    return unchunked(pa.array(codes, TEXT, from_pandas=True) if isinstance(codes, Codes) else codes)


def filled(codes: Codes) -> Mask:
    return codes.notna().to_numpy()


def differ(left: Codes, right: Codes) -> Mask:
    """Both are filled, and not alike."""
    return mask_of(pc.not_equal(arrow(left), arrow(right)))


def among(codes: Codes, known: Codes) -> Mask:
    return mask_of(pc.is_in(arrow(codes), arrow(known), skip_nulls=True))


def index_in(codes: Codes | pa.Array, known: Codes | pa.Array) -> Positions:
    """Where each code first stands in `known`, or -1."""
    codes, known = arrow(codes), arrow(known)
    if len(codes) == codes.null_count:
        return np.full(len(codes), -1)
    if len(codes) * _FEWER < len(known):
        # Putting a code into a hash table costs several times as much as looking one up.
        at = np.flatnonzero(mask_of(pc.is_in(known, codes)))
        return np.asarray(
            np.append(at, -1)[_positions(pc.index_in(codes, known.take(at), skip_nulls=True))]
        )
    return _positions(pc.index_in(codes, known, skip_nulls=True))


def _positions(indices: pa.Array) -> Positions:
    return np.asarray((indices.fill_null(-1) if indices.null_count else indices), dtype=np.int64)


def numbered(
    first: Codes | pa.Array, then: Codes | pa.Array
) -> tuple[Positions, Positions, pa.Array]:
    """Both columns' codes as numbers, in the order met; and the code of each number."""
    both = pa.chunked_array([arrow(first), arrow(then)], TEXT).dictionary_encode()
    ids = both.chunks
    before = _positions(ids[0].indices) if len(first) else np.empty(0, dtype=np.int64)
    after = _positions(ids[-1].indices) if len(then) else np.empty(0, dtype=np.int64)
    return before, after, ids[-1].dictionary if ids else pa.nulls(0, TEXT)


def picked(values: Any, at: Positions) -> Any:
    """Numbers or codes at these offsets; missing at -1."""
    if isinstance(values, np.ndarray):
        return np.where(at >= 0, values[at], np.nan) if len(values) else np.full(len(at), np.nan)
    if isinstance(values, pd.Series):
        return pd.Series(values.array.take(at, allow_fill=True))
    return values.take(pa.array(at, mask=at < 0))


def spans(starts: Positions, counts: Positions) -> Positions:
    """The ranges from each start, one after another."""
    ends = np.cumsum(counts)
    shifts = np.repeat(starts - ends + counts, counts)
    shifts += np.arange(len(shifts))
    return np.asarray(shifts)


def groups(*columns: Any) -> Positions:
    """A small number for each combination of values. A blank is a value like any other."""
    ids, size = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column in columns:
        codes, kinds = _small_numbers(column)
        if kinds > 1:
            if size * kinds >= 2**62:
                ids, size = _small_numbers(ids)
            ids, size = ids * kinds + codes, size * kinds
    return ids if size <= len(ids) else _small_numbers(ids)[0]


def _small_numbers(column: Any) -> tuple[Positions, int]:
    """A number for each value, below the count that is given too."""
    ids = isinstance(column, np.ndarray) and column.dtype == np.int64
    if ids and len(column) and column.min() >= -1 and (most := int(column.max())) < len(column):
        return column + 1, most + 2
    codes, distinct = pd.factorize(column)
    return (codes + 1, len(distinct) + 1) if (codes < 0).any() else (codes, len(distinct))


def total(ids: Positions, values: Any) -> Numbers:
    """For each row, the sum over its group."""
    sums = np.bincount(ids, np.nan_to_num(values), minlength=1).astype(np.float64)
    return sums.round(9).take(ids)


def highest(ids: Positions, values: Numbers, size: int) -> Numbers:
    """The greatest value of each id below `size`, and then a NaN for the id -1."""
    found = np.full(size + 1, np.nan)
    np.fmax.at(found, ids, values.astype(np.float64, copy=False))
    found[-1] = np.nan
    return found


def lowest(ids: Positions, values: Numbers, size: int) -> Numbers:
    return -highest(ids, -values, size)


class Lookup:
    """A table's keys. A large one's are hashed and sorted once, so a slice costs only its size."""

    def __init__(self, keys: pa.Array) -> None:
        self._keys, self._scans = keys, count()

    @shared
    def _sorted(self) -> tuple[Positions, npt.NDArray[np.uint64]]:
        valid = np.flatnonzero(mask_of(self._keys.is_valid()))
        hashed = hashes(self._keys.take(valid))
        order = np.argsort(hashed)
        return valid[order], hashed[order]

    @shared
    def _unique(self) -> bool:
        return bool(len(self._keys.unique().drop_null()) == len(self._keys) - self._keys.null_count)

    def _is_small(self, keys: pa.Array) -> bool:
        return len(self._keys) <= max(_FEWER * len(keys), _SMALL) or next(self._scans) < _SCANS

    def _matches(self, keys: pa.Array) -> tuple[Positions, Positions]:
        distinct = keys.dictionary_encode()
        hashed, ids = hashes(distinct.dictionary), distinct.indices.fill_null(-1).to_numpy()
        rows, known = self._sorted
        # Searching in order keeps to the processor's cache.
        order = np.argsort(hashed)
        low, high = np.zeros((2, len(hashed) + 1), dtype=np.int64)
        low[order], high[order] = (known.searchsorted(hashed[order], s) for s in ("left", "right"))
        low, counts = low[ids], (high - low)[ids]
        left, right = np.repeat(np.arange(len(keys)), counts), rows[spans(low, counts)]
        # Different keys may share a hash.
        equal = mask_of(pc.equal(keys.take(left), self._keys.take(right)))
        return left[equal], right[equal]

    def first(self, keys: pa.Array) -> Positions:
        if not len(keys) or self._is_small(keys):
            return index_in(keys, self._keys)
        found, (left, right) = np.full(len(keys), len(self._keys)), self._matches(keys)
        np.minimum.at(found, left, right)
        return np.where(found < len(self._keys), found, -1)

    def join(self, keys: pa.Array) -> tuple[Positions, Positions]:
        """A left join: the offsets of both sides, with -1 where a key matches nothing."""
        if self._is_small(keys) and self._unique:
            return np.arange(len(keys)), index_in(keys, self._keys)
        left, right = self._matches(keys)
        counts = np.bincount(left, minlength=len(keys))
        everyone = np.repeat(np.arange(len(keys)), np.maximum(counts, 1))
        matched = np.full(len(everyone), -1)
        matched[counts[everyone] > 0] = right
        return everyone, matched
