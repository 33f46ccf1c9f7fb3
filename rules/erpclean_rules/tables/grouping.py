"""Findings table by table, without the millisecond that pandas spends on each group."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from erpclean_rules.tables.stored import Positions, unchunked


def groups(*columns: pa.Array | pa.ChunkedArray) -> Iterator[tuple[tuple[Any, ...], Positions]]:
    """Each combination of values, and the offsets that hold it, in ascending order."""
    arrays = [unchunked(column) for column in columns]
    codes = np.zeros(len(arrays[0]), dtype=np.int64)
    for array in arrays:
        coded = array.dictionary_encode(null_encoding="encode")
        codes = codes * len(coded.dictionary) + coded.indices.to_numpy()
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    values = zip(*(array.take(order[starts]).to_pylist() for array in arrays), strict=True)
    return zip(values, np.split(order, starts)[1:], strict=True)


def regrouped(joined: Any, offsets: Sequence[Positions]) -> Any:
    """What was worked out group by group and joined, back in the order of the rows."""
    order = np.empty(len(joined), dtype=np.int64)
    if offsets:
        order[np.concatenate(offsets)] = np.arange(len(joined))
    return joined.take(order)
