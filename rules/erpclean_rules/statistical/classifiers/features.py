"""Columns as a model sees them: codes for categories and bins, floats for numbers and dates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.config.classifiers import EVERY_COLUMN, Encoding, ModelSettings
from erpclean_rules.core.messages import Text
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.statistical.classifiers.inputs import Input, code_columns
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.inference import tally
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.stored import TEXT
from erpclean_rules.tables.table import Rows

UNSEEN = -1
# Whole numbers with no more values than this are categories, such as grades or warehouses.
_FEW_VALUES = 12
# The squares of numbers beyond these would overflow or vanish.
_LARGEST, _SMALLEST = 1e100, 1e-100
_EPOCH = np.datetime64("1970-01-01", "us")
_DAY = np.timedelta64(1, "D")


def measures(cells: Cells) -> Floats:
    """Numbers, or dates as days; NaN where there is neither."""
    if cells.column.kind is Kind.DATE:
        return np.asarray((cells.dates - _EPOCH) / _DAY)
    numbers = np.clip(cells.numbers, -_LARGEST, _LARGEST)
    numbers[np.abs(numbers) < _SMALLEST] = 0
    return numbers


def is_measure(cells: Cells) -> bool:
    """A column of numbers stays one though a few cells hold a word."""
    kind = cells.column.kind
    return kind.numeric or (kind is Kind.TEXT and tally([cells]).kind(share=0.75).numeric)


def plain(number: float) -> str:
    return np.format_float_positional(number, precision=12, fractional=False, trim="-")


@dataclass(frozen=True)
class Feature:
    source: Input
    # None for a number. A blank has the code after the last label's.
    labels: tuple[str, ...] | None = None
    edges: tuple[float, ...] = ()
    encoding: Encoding = "one-hot"
    dated: bool = False

    @property
    def name(self) -> str:
        return self.source.name

    def values(self, rows: Rows) -> npt.NDArray[Any]:
        cells = self.source.cells(rows)
        if self.labels is not None and not self.edges:
            return codes(cells, self.labels)
        numbers = measures(cells)
        if not self.edges:
            return numbers
        bins = np.searchsorted(self.edges, numbers, side="right")
        return np.where(np.isnan(numbers), len(self.edges) + 1, bins)

    def written(self, number: float) -> str:
        if not self.dated:
            return plain(number)
        return str(
            np.datetime_as_string(_EPOCH + np.timedelta64(round(number * 86400), "s"), "auto")
        )

    def condition(self, label: str | None) -> Text:
        """What a branch with this label says of a row."""
        if label is None:
            return words("is-blank", column=self.name)
        if self.labels is not None and not self.edges:
            return words("has-value", column=self.name, value=label)
        compared = label.replace(">=", "≥ ").replace(",<", ", < ").replace("<", "< ")
        return words("compared", column=self.name, comparison=" ".join(compared.split()))


def codes(cells: Cells, labels: Sequence[str]) -> Codes:
    found = pc.index_in(cells.unpadded, pa.array([*labels, None], TEXT))
    return np.asarray(found.fill_null(UNSEEN).to_numpy(), dtype=np.int64)


def categories(cells: Cells, first: Sequence[str] = ()) -> tuple[str, ...]:
    """The distinct values: those given, then the others in ascending order."""
    distinct = Cells(cells.column, cells.unpadded.unique().drop_null())
    order = pa.array(distinct.numbers) if cells.column.kind.numeric else distinct.stored
    ascending = distinct.stored.take(pc.array_sort_indices(order)).to_pylist()
    return tuple(dict.fromkeys([*first, *ascending]))


def describe(source: Input, rows: Rows, settings: ModelSettings) -> Feature:
    """How to read a column, going by the training rows."""
    name, cells = source.name, source.cells(rows)
    ranked = name in settings.bin or name in settings.order
    usual = settings.encoding.get(EVERY_COLUMN, "thermometer" if ranked else "one-hot")
    feature = Feature(source, encoding=settings.encoding.get(name, usual))
    if edges := settings.bin.get(name):
        cuts = [plain(edge) for edge in edges]
        between = [f">={low},<{high}" for low, high in pairwise(cuts)]
        return replace(feature, labels=(f"<{cuts[0]}", *between, f">={cuts[-1]}"), edges=edges)
    if not ranked and cells.column.kind is Kind.DATE:
        return replace(feature, dated=True)
    if not ranked and name not in code_columns(rows.table) and is_continuous(cells):
        return feature
    order = Cells.written(cells.column.kind, settings.order.get(name, ())).text.to_pylist()
    return replace(feature, labels=categories(cells, order))


def is_continuous(cells: Cells, few: int = _FEW_VALUES) -> bool:
    if not is_measure(cells):
        return False
    distinct = np.unique(cells.numbers[~np.isnan(cells.numbers)])
    return len(distinct) > min(few, max(len(cells) // 3, 3))
