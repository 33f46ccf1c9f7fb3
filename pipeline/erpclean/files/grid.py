"""Rows of text as a spreadsheet shows them, before anything is known to be a header."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy.typing as npt
import pyarrow as pa

from erpclean_rules.core.messages import Text
from erpclean_rules.tables.table import SHEET_ROW

Row = Sequence[str | None]


class Grid(ABC):
    # Empty for a sheet.
    delimiter = ""

    def __init__(self, label: str) -> None:
        # The file, and the sheet, as messages name them.
        self.label = label
        self.notes: list[Text] = []
        # Rows with too few cells, each with how many it has. Only a footer may be one.
        self.short: dict[int, int] = {}
        # Columns in which the reader itself wrote a fraction.
        self.pointed: set[int] = set()

    @abstractmethod
    def head(self, rows: int) -> list[Row]:
        """The first rows, empty ones included."""

    @abstractmethod
    def blocks(self, header: Row, after: int) -> Iterator[pa.RecordBatch]:
        """The rows below row `after`, in the header's width, each with its `SHEET_ROW`."""


def block(columns: Sequence[pa.Array], rows: npt.ArrayLike) -> pa.RecordBatch:
    names = [*map(str, range(len(columns))), SHEET_ROW]
    return pa.record_batch([*columns, pa.array(rows, pa.int64())], names=names)


def filled(row: Row) -> list[str]:
    return [text for cell in row if cell and (text := cell.strip())]


def reach(row: Row) -> int:
    """The row's width, less the empty cells at its end."""
    return next((n for n in range(len(row), 0, -1) if (row[n - 1] or "").strip()), 0)
