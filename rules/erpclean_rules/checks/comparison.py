"""Compares cells with a master's keys and with the values that settings declare."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from erpclean_rules.config.constraints import ColumnSettings
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import Mask
from erpclean_rules.tables.table import text_series

if TYPE_CHECKING:
    pass

REFERENCE_MESSAGES = Catalogue(__file__, "comparison.messages.yaml")


def comparable(cells: Cells, own: Column, master: Column) -> pa.Array:
    """One side of a reference, as the master compares it. CHAR, on either side, ignores padding."""
    if cells.column.kind is not Kind.TEXT:
        return cells.text
    blind = master.collation.ignores_trailing_blanks or own.padded or master.padded
    return cells.compared_as(replace(master.collation, ignores_trailing_blanks=blind))


def _canonical(column: Column, values: tuple[str | None, ...]) -> list[str]:
    text = Cells.written(column.kind, values).text.drop_null().to_pylist()
    return [value.rstrip(" ") if column.padded else value for value in text]


def unset(cells: Cells, own: ColumnSettings) -> Mask:
    """The cells that hold a declared marker for "no value"."""
    if not own.unset:
        return np.zeros(len(cells), dtype=bool)
    return text_series(cells.unpadded).isin(_canonical(cells.column, own.unset)).to_numpy()
