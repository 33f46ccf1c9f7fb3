"""A column's statistics in each group of rows, the same in any row order and slice size."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.statistical.classifiers.features import measures
from erpclean_rules.tables.keys import joined_text, row_text
from erpclean_rules.tables.stored import Positions, text_scalar
from erpclean_rules.tables.table import Rows, Table


@dataclass(frozen=True)
class Groups:
    by: tuple[str, ...]
    keys: pa.Array

    @classmethod
    def of(cls, table: Table, by: tuple[str, ...]) -> Groups:
        if not by:
            return cls(by, pa.array([""]))
        distinct = [row_text(rows, by).unique() for rows in table.rows()]
        return cls(by, pa.chunked_array(distinct).unique())

    def numbers(self, rows: Rows) -> Codes:
        """Each row's group, or the one after the last if it is none of these."""
        if not self.by:
            return np.zeros(len(rows), np.int64)
        found = pc.index_in(row_text(rows, self.by), self.keys).fill_null(len(self.keys))
        return np.asarray(found.to_numpy(), dtype=np.int64)

    def named(self, rows: Rows) -> pa.Array:
        parts = [
            joined_text([text_scalar(name), rows.cells(name).text.fill_null("∅")], " = ")
            for name in self.by
        ]
        return joined_text(parts, ", ")


@dataclass(frozen=True)
class Grouped:
    """Numbers in ascending order of group, and of value within it: sums then keep one order."""

    values: Floats
    groups: Codes
    counts: Codes

    @classmethod
    def read(cls, table: Table, column: str, groups: Groups, without: Positions) -> Grouped:
        parts = [(measures(rows.cells(column)), groups.numbers(rows)) for rows in table.rows()]
        values, numbers = (np.concatenate(own) for own in zip(*parts, strict=True))
        usable = ~np.isnan(values)
        usable[without] = False
        return cls.sorted(values[usable], numbers[usable], len(groups.keys) + 1)

    @classmethod
    def sorted(cls, values: Floats, groups: Codes, count: int) -> Grouped:
        order = np.argsort(values)
        order = order[np.argsort(groups[order].astype(np.min_scalar_type(count)), kind="stable")]
        return cls(values[order], groups[order], np.bincount(groups, minlength=count))

    def with_values(self, values: Floats) -> Grouped:
        return Grouped.sorted(values, self.groups, len(self.counts))

    def mean(self, values: Floats, lost: int = 0) -> Floats:
        sums = np.bincount(self.groups, values, len(self.counts))
        return np.asarray(sums / np.maximum(self.counts - lost, 1))

    def quantile(self, share: float) -> Floats:
        """NaN for a group without numbers."""
        padded = np.append(self.values, np.nan)
        place = np.cumsum(self.counts) - self.counts + share * (self.counts - 1)
        place = np.where(self.counts > 0, place, -1)
        below, above = padded[np.floor(place).astype(int)], padded[np.ceil(place).astype(int)]
        return np.asarray(below + (above - below) * (place % 1))
