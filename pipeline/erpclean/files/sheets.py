"""A workbook's sheets, with each cell as the text that a CSV file of the same data would hold."""

import io
import threading
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from erpclean.files import limits
from erpclean.files.grid import Grid, Row, block
from erpclean.files.names import file_name
from erpclean.files.xlsx_parts import Merge, Padding, XlsxParts
from erpclean_rules.tables import dates
from erpclean_rules.tables.kinds import Mark
from erpclean_rules.tables.numbers import canonical_number
from erpclean_rules.tables.stored import TEXT, all_bytes, mask_of

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BLOCK_CELLS = 100_000
_DAMAGE = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError)


def is_workbook(path: Path) -> bool:
    """By its content: many an ERP's ".xls" is text with tabs."""
    with limits.opening(file_name(path)), path.open("rb") as file:
        return file.read(4) in (_ZIP, _OLE)


class Workbook:
    """Read into memory at once, so that no file stays open while Excel wants it."""

    def __init__(self, path: Path) -> None:
        self.file = file_name(path)
        with limits.opening(self.file):
            data = path.read_bytes()
        with self._reading():
            self._parts = XlsxParts(self.file, data) if data.startswith(_ZIP) else None
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._merges = path.suffix.lower() != ".ods"
        self._lock = threading.Lock()
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except calamine.PasswordError:
            raise limits.refusal("password", self.file) from None
        except (*_DAMAGE, KeyError, ValueError, RuntimeError, OSError):
            raise limits.refusal("broken-workbook", self.file) from None

    def sheet(self, name: str) -> Sheet:
        label = self.file if len(self.sheets) == 1 else f"{self.file} [{name}]"
        with self._lock, self._reading():
            if self._parts and (part := self._parts.part(name)):
                self._parts.refuse_sparse(part, label)
                # calamine parses outside the interpreter's lock.
                with ThreadPoolExecutor(1) as pool:
                    loading = pool.submit(
                        self._book.get_sheet_by_name, name, load_merged_cells=False
                    )
                    merged, padding = self._parts.merges(part), self._parts.padding(part)
                cells = loading.result()
            else:
                cells = self._book.get_sheet_by_name(name, load_merged_cells=self._merges)
                ranges = cells.merged_cell_ranges if self._merges else []
                merged, padding = [(left, top, end) for (top, left), (end, _) in ranges], {}
        if cells.end:
            limits.check_columns(label, cells.end[0] + 1, cells.width)
        return Sheet(label, cells, merged, padding)


class Sheet(Grid):
    # The mark with which true numbers are written, to agree with numbers that are held as text.
    decimal: Mark = "."

    def __init__(
        self,
        label: str,
        cells: calamine.CalamineSheet,
        merged: Sequence[Merge],
        padding: Padding,
    ) -> None:
        super().__init__(label)
        self.cells, self.padding = cells, padding
        self.left = cells.start[1] if cells.start else 0
        # A cell merged downwards stands for each of its rows. One merged sideways is one value.
        self.spans: dict[int, list[tuple[int, int]]] = {}
        for left, top, bottom in merged:
            if bottom > top and 0 <= left - self.left < cells.width:
                self.spans.setdefault(top, []).append((left - self.left, bottom))

    @property
    def size(self) -> int:
        return self.cells.height * self.cells.width

    def _rows(self) -> Iterator[list[Any]]:
        if self.cells.start is None:
            return iter(())
        rows = self.cells.iter_rows(preserve_errors=True, empty_as_none=True)
        return self._as_shown(rows) if self.spans or self.padding else rows

    def _as_shown(self, rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
        running: dict[int, tuple[int, object]] = {}
        for number, row in enumerate(rows):
            for column, digits in self.padding.get(number, {}).items():
                at = column - self.left
                if 0 <= at < len(row) and type(row[at]) in (int, float) and row[at] % 1 == 0:
                    row[at] = _text(row[at]).zfill(digits)
            if running and any(cell is not None for cell in row):
                for column, (bottom, value) in running.items():
                    if number <= bottom and row[column] is None:
                        row[column] = value
            running |= {at: (bottom, row[at]) for at, bottom in self.spans.get(number, ())}
            yield row

    def head(self, rows: int) -> list[Row]:
        return [[_text(cell) or None for cell in row] for row in islice(self._rows(), rows)]

    def blocks(self, header: Row, after: int) -> Iterator[pa.RecordBatch]:
        rows = islice(self._rows(), after, None)
        while part := list(islice(rows, _BLOCK_CELLS // len(header))):
            columns = [self._column(n, cells) for n, cells in enumerate(zip(*part, strict=True))]
            for column in (own for own in columns if own.nbytes > limits.CELL_CHARACTERS):
                long = mask_of(pc.greater(pc.utf8_length(column), limits.CELL_CHARACTERS))
                if long.any():
                    row = after + int(long.argmax()) + 1
                    raise limits.refusal(
                        "long-cell", self.label, row=row, limit=limits.CELL_CHARACTERS
                    )
            yield block(columns, np.arange(after, after + len(part)) + 1)
            after += len(part)

    def _column(self, position: int, cells: Sequence[Any]) -> pa.Array:
        with suppress(pa.ArrowTypeError):
            text = pa.array(cells, TEXT)
            return pc.if_else(pc.binary_length(text).cast(pa.bool_()), text, None)
        types = set(map(type, cells)) - {type(None)}
        if types == {date}:
            return pa.array(cells, pa.date32()).cast(TEXT)
        if types == {datetime}:
            return dates.canonical_dates(pa.array(cells, dates.MOMENT))
        if types == {float}:
            text = _number_texts(pa.array(cells, pa.float64()))
            if b"." in all_bytes(text):
                self.pointed.add(position)
            return text if self.decimal == "." else pc.replace_substring(text, ".", self.decimal)
        if any(type(cell) is float and cell % 1 for cell in cells):
            self.pointed.add(position)
        return pa.array([_text(cell, self.decimal) or None for cell in cells], TEXT)


def _number_texts(numbers: pa.Array) -> pa.Array:
    text = numbers.cast(TEXT)
    if (
        all_bytes(text).translate(None, b"0123456789.-")
        or pc.max(pc.binary_length(text)).as_py() > 16
    ):
        return pa.array([_text(number) or None for number in numbers.to_pylist()], TEXT)
    return text


def _text(cell: object, decimal: Mark = ".") -> str:
    match cell:
        case None:
            return ""
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            # Excel shows 15 digits. Beyond them lies the noise of 0.1 + 0.2.
            shown = f"{cell:.15g}" if cell % 1 else cell
            return canonical_number(shown).replace(".", decimal)
        case datetime():
            text = cell.isoformat(" ").removesuffix(" 00:00:00")
            return text.rstrip("0") if cell.microsecond else text
        case date() | time():
            return cell.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case calamine.CellError():
            return cell.value
    return str(cell)
