"""Each item's usual price, year by year, from order lines that come in slices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from erpclean_rules.manufacturing import conventions
from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.keys import hashes, joined_text
from erpclean_rules.tables.lookup import Numbers, arrow, filled, groups, picked
from erpclean_rules.tables.stored import Positions, text_scalar

# Sets of peers, the values that they have, and how many rows have each.
Counts = tuple[Positions, Numbers, Positions]


class NetPrices(NamedTuple):
    """The lines that have a price, which is given for one stock unit, less any discount."""

    offsets: Positions
    # One number for an item, currency, unit and year. The next year has the next number.
    peers: Positions
    net: Numbers
    quantity: Numbers

    @classmethod
    def of(cls, plant: Plant, rows: Records) -> NetPrices:
        factor = rows.number("conversion_factor", 1)
        per = rows.number("price_unit", 1) * factor
        rate = np.nan_to_num(conventions.discount_rate(plant, rows))
        net = rows.number("price") * (1 - rate) / np.where(per > 0, per, np.nan)
        at = np.flatnonzero((net > 0) & filled(rows.code("item")) & ~rows.yes("free", "cancelled"))
        unconverted = np.isnan(rows.number("conversion_factor"))
        unit = pc.if_else(unconverted, arrow(rows.code("unit")), text_scalar(None))
        terms = (arrow(plant.items.meant(rows)), arrow(rows.code("currency")), unit)
        alike = hashes(joined_text([term.fill_null("") for term in terms])).view(np.int64)
        years = rows.number("ordered_on", plant.today).astype("M8[D]").astype("M8[Y]")
        quantity = np.abs(rows.number("quantity")) * factor
        return cls(at, (alike + years.astype(np.int64))[at], net[at].round(9), quantity[at])


class Medians:
    """For each set of peers, the lower median over its year and the one before."""

    def __init__(self, counts: Sequence[Counts]) -> None:
        peers, values, rows = (np.concatenate(part * 2) for part in zip(*counts, strict=True))
        peers[len(peers) // 2 :] += 1
        ids, distinct = pd.factorize(peers)
        by_value = np.argsort(values)
        order = by_value[np.sort(ids[by_value] << 32 | np.arange(len(ids))) & 2**32 - 1]
        self._peers, self._rows = pd.Index(distinct), np.bincount(ids, rows).astype(np.float64)
        middle = np.cumsum(rows[order]).searchsorted(np.cumsum(self._rows) - self._rows / 2)
        self._medians = values[order[middle]]
        # Built now, as several threads will ask.
        self._peers.get_indexer(self._peers[:1])

    def of(self, peers: Positions) -> tuple[Numbers, Numbers]:
        """The median, and of how many rows."""
        at = self._peers.get_indexer(pd.Index(peers))
        return picked(self._medians, at), picked(self._rows, at)


def _counted(peers: Positions, values: Numbers) -> Counts:
    known = np.flatnonzero(~np.isnan(values))
    ids = groups(peers[known], values[known])
    rows = np.bincount(ids)
    one = np.zeros(len(rows), dtype=np.int64)
    one[ids] = known
    return peers[one[rows > 0]], values[one[rows > 0]], rows[rows > 0]


def usual_prices(plant: Plant, role: str) -> tuple[Medians, Medians]:
    """Of the net prices, and of the quantities."""
    prices, sizes = [], []
    for rows in plant.slices(role):
        lines = NetPrices.of(plant, rows)
        prices.append(_counted(lines.peers, lines.net))
        # Only a quantity's size matters, and few sizes keep the counts small.
        positive_quantity = np.maximum(lines.quantity, 1e-9)
        size = np.exp2(np.log2(positive_quantity).round())
        sizes.append(_counted(lines.peers, size))
    return Medians(prices), Medians(sizes)
