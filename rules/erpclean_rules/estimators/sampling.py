"""A training sample, and folds, that depend only on the values that a model sees."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pandas as pd

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.stored import Positions
from erpclean_rules.tables.table import Rows, Table

Hashes = npt.NDArray[np.uint64]


class Unfit(ErpcleanError):
    """The method cannot judge these rows. A run reports that as "not checked"."""


@dataclass(frozen=True)
class Sample:
    rows: Rows
    # Rows that are alike have consecutive tickets, starting from their fingerprint. So every fold
    # gets its share of them, and the fold of a fingerprint has always left one of them out.
    tickets: Hashes
    # Whether any row was left out for want of room.
    partial: bool


def fingerprints(columns: Iterable[Cells], seed: int) -> Hashes:
    mixed = np.array([seed], np.uint64)
    for cells in columns:
        if cells.column.kind.numeric:
            # Adding zero makes -0 into 0.
            own = np.nan_to_num(cells.numbers + 0.0, nan=np.inf).view(np.uint64)
        else:
            coded = cells.text.fill_null("").dictionary_encode()
            distinct = coded.dictionary.to_numpy(zero_copy_only=False)
            own = pd.util.hash_array(distinct, categorize=False)[coded.indices.to_numpy()]
        mixed = pd.util.hash_array(own ^ mixed)
    return mixed >> np.uint64(1)


def draw(table: Table, prints: Callable[[Rows], Hashes], size: int, without: Positions) -> Sample:
    """At most `size` rows, in an order that only their values decide."""
    every = np.concatenate([prints(rows) for rows in table.rows()])
    positions = np.delete(np.arange(len(every)), without)
    positions = positions[np.argsort(every[positions])]
    ascending = every[positions]
    earlier_copies = np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
    tickets = ascending + earlier_copies.astype(np.uint64)
    lots = pd.util.hash_array(tickets)
    drawn = np.argpartition(lots, size)[:size] if len(lots) > size else np.arange(len(lots))
    drawn = drawn[np.argsort(lots[drawn])]
    return Sample(table.take(positions[drawn]), tickets[drawn], len(lots) > size)
