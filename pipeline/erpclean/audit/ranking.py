"""The order in which findings are shown. It is worked out on numbers, which sort faster."""

import binascii

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.tables.stored import TEXT, Positions, all_bytes, mask_of, unchunked

_LARGE_CAUSE, _LEADING, _RANKS = 10, 3, 4


def priorities(findings: pd.DataFrame) -> pd.Series[float]:
    """Errors before warnings, rules before models, and then by impact.

    A few findings speak for a large cause. The rest go last, where they hide no other cause.
    """
    impact = findings["impact"].to_numpy(float)
    rank = 2 * _is(findings["severity"], "error") + _is(findings["kind"], "rule")
    priority = rank + impact / (1 + impact)
    kin = 2 * pd.factorize(hash_numbers(findings["cause"]))[0] + findings["settled"].to_numpy(bool)
    crowded = np.flatnonzero(np.bincount(kin)[kin] > _LARGE_CAUSE)
    ids = hash_numbers(findings["id"])[crowded]
    crowded = crowded[_sorted_by(kin[crowded], -priority[crowded], ids)]
    behind = crowded[_LEADING:][kin[crowded[_LEADING:]] == kin[crowded[:-_LEADING]]]
    priority[behind] -= _RANKS
    return pd.Series(priority, findings.index, copy=False)


def ranking(findings: pd.DataFrame) -> Positions:
    """What still needs a person comes first, the most urgent on top."""
    return _sorted_by(
        findings["settled"].to_numpy(bool) | _is(findings["status"], "fixed"),
        -findings["priority"].to_numpy(float),
        *(_alphabetical(findings[name]) for name in ("table", "rule")),
        *(hash_numbers(findings[name]) for name in ("cause", "id")),
    )


def ranked(findings: pd.DataFrame) -> pd.DataFrame:
    return findings.take(ranking(findings)).reset_index(drop=True)


def hash_numbers(hashes: pd.Series[str]) -> npt.NDArray[np.uint64]:
    """Ids or causes as the numbers that their 16 hex digits spell."""
    numbers = np.frombuffer(binascii.unhexlify(all_bytes(_text(hashes))), ">u8")
    return numbers.astype(np.uint64).reshape(len(hashes))


def _text(column: pd.Series[str]) -> pa.Array:
    return unchunked(pa.array(column, TEXT))


def _is(column: pd.Series[str], value: str) -> npt.NDArray[np.bool_]:
    return mask_of(pc.equal(_text(column), pa.scalar(value, TEXT)))


def _alphabetical(names: pd.Series[str]) -> npt.NDArray[np.uint64]:
    coded = _text(names).dictionary_encode()
    return np.asarray(pc.rank(coded.dictionary).take(coded.indices))


def _sorted_by(*keys: npt.NDArray[np.generic]) -> Positions:
    batch = pa.record_batch({str(number): key for number, key in enumerate(keys)})
    order = pc.sort_indices(batch, [(name, "ascending") for name in batch.schema.names])
    return np.asarray(order, np.int64)
