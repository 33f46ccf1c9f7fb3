"""Which rows of a cleaned table need writing: what the target holds is read back and compared.

Nothing rests on a record of last night, so a table that someone has edited or emptied comes right.
A hash only pairs the rows. They count as the same when every cell is equal.
"""

from collections.abc import Iterable

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean.databases.cleaned import CleanedTable, Difference
from erpclean_rules.tables.keys import hashes, joined_text
from erpclean_rules.tables.stored import MIXED, Mask, Positions, as_text, mask_of, widened

# Below the one, or when more than the other share of rows must go, writing them all is quicker.
FEWEST_ROWS, MOST_STALE = 1000, 0.2


def find_difference(cleaned: CleanedTable, present: Iterable[pa.RecordBatch]) -> Difference | None:
    """None where the table is better written anew."""
    pairing = _Pairing(cleaned)
    fresh = np.ones(cleaned.table.length, dtype=bool)
    stale: list[pa.RecordBatch] = []
    # Without a key, no single row can be deleted.
    allowance = int(cleaned.table.length * MOST_STALE) if cleaned.key else 0
    for stored in present:
        # The rest is still read, since the connection goes on to other tables.
        if allowance < 0:
            continue
        try:
            old = cleaned.held(stored)
        except pa.ArrowInvalid:
            allowance = -1
            continue
        positions = pairing.positions(old)
        kept = _unchanged(cleaned, old, positions) & fresh[positions]
        if not cleaned.key:
            kept &= np.isin(np.arange(len(kept)), np.unique(positions, return_index=True)[1])
        fresh[positions[kept]] = False
        if not kept.all():
            stale.append(old.select(list(cleaned.key)).filter(pa.array(~kept)))
            allowance -= int((~kept).sum())
    return Difference(stale, fresh) if allowance >= 0 else None


class _Pairing:
    """Finds, for a row of the target, the row of this run that may be the same."""

    def __init__(self, cleaned: CleanedTable) -> None:
        self.names = list(cleaned.key or cleaned.holdings)
        slices = range(len(cleaned.table.slices))
        prints = np.concatenate([_prints(cleaned.columns(n, self.names)) for n in slices])
        ascending = bool((prints[1:] >= prints[:-1]).all())
        self.order = None if ascending else np.argsort(prints)
        self.prints = prints if self.order is None else prints[self.order]

    def positions(self, rows: pa.RecordBatch) -> Positions:
        places = np.searchsorted(self.prints, _prints(rows.select(self.names)))
        places = places.clip(max=len(self.prints) - 1)
        return np.asarray(places if self.order is None else self.order[places], dtype=np.int64)


def _prints(keys: pa.RecordBatch) -> npt.NDArray[np.int64]:
    if keys.schema.types == [pa.int64()]:
        return np.asarray(keys.column(0).fill_null(0).to_numpy())
    return hashes(joined_text([as_text(part).fill_null("") for part in keys.columns])).view(
        np.int64
    )


def _unchanged(cleaned: CleanedTable, old: pa.RecordBatch, positions: Positions) -> Mask:
    same = np.zeros(len(positions), dtype=bool)
    starts = np.array([part.start for part in cleaned.table.slices])
    numbers = np.searchsorted(starts, positions, side="right") - 1
    for number in np.flatnonzero(np.bincount(numbers)):
        here = np.flatnonzero(numbers == number)
        together = here[-1] - here[0] + 1 == len(here)
        before = old.slice(here[0], len(here)) if together else old.take(here)
        now = cleaned.rows(int(number), positions[here] - starts[number])
        same[here] = np.logical_and.reduce(
            list(map(_equal, before.columns, now.columns, strict=True))
        )
    return same


def _equal(old: pa.Array, new: pa.Array) -> Mask:
    if old.type != new.type or old.type == MIXED:
        parts = (widened(values, MIXED).flatten() for values in (old, new))
        return np.asarray(np.logical_and.reduce(list(map(_equal, *parts, strict=True))))
    if old.type == pa.float64():
        # By their bits, so that NaN is itself and the two zeros differ.
        old, new = old.view(pa.int64()), new.view(pa.int64())
    return mask_of(pc.coalesce(pc.equal(old, new), pc.and_(old.is_null(), new.is_null())))
