"""From a grid to a table: its header found, its rows stored, and what was left out said."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean.config.files import FileSettings
from erpclean.files import limits, margins
from erpclean.files.grid import Grid, Row, filled, reach
from erpclean.files.names import column_names
from erpclean.storage.slices import SliceStore
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Spelling
from erpclean_rules.tables.spellings import MARKS, SYMBOLS, Clues
from erpclean_rules.tables.stored import TEXT, mask_of, text_scalar
from erpclean_rules.tables.table import SHEET_ROW, Slice, Table

words = Catalogue(__file__)

_SLICE_BYTES = 128 * 2**20


@dataclass(frozen=True)
class Heading:
    header: Row
    # The last row above the data.
    last: int
    notes: list[Text]


def heading(grid: Grid, settings: FileSettings) -> Heading:
    head = grid.head((settings.header_row or 0) + 3 * margins.TITLE_ROWS)
    if settings.header_row == 0:
        return Heading([f"column_{n + 1}" for n in range(max(map(reach, head), default=0))], 0, [])
    at = settings.header_row - 1 if settings.header_row else margins.header_offset(head)
    if at is None and len(head) < 3 * margins.TITLE_ROWS:
        return Heading([], 0, [])
    if at is None or at >= len(head) or not filled(head[at]):
        raise limits.refusal("no-header", grid.label, row=settings.header_row or len(head))
    notes = []
    if title := next(filter(filled, head[:at]), None):
        notes.append(words("title-left-out", file=grid.label, row=at + 1, text=_quoted(title)))
    if not settings.header_row and margins.looks_like_data(head[at]):
        notes.append(words("odd-header", file=grid.label, row=at + 1, text=_quoted(head[at])))
    if any(map(margins.is_underline, head[at + 1 : at + 2])):
        facts = {"row": at + 2, "text": _quoted(head[at + 1])}
        notes.append(words("underline-left-out", file=grid.label, **facts))
        return Heading(head[at], at + 2, notes)
    return Heading(head[at], at + 1, notes)


def _quoted(row: Row) -> str:
    return " ".join(" | ".join(filled(row)).split())[:80]


def shape(
    name: str, grid: Grid, settings: FileSettings, wanted: Iterable[str], store: SliceStore
) -> tuple[Table, Clues, list[Text]]:
    """`wanted` are the configuration's names for the columns."""
    top = heading(grid, settings)
    if not top.header:
        empty = Table(name, {}, store.keep([], []))
        return empty, Clues(), [words("empty", file=grid.label)]
    names, renamed = column_names(top.header, wanted)
    notes = [*top.notes, *(words("renamed", file=grid.label, **facts) for facts in renamed)]
    body = _Body(grid, top, names)
    slices = store.keep(_gathered(body.batches(), store.rows_for(names)), names)
    table = Table(name, {own: Column(own) for own in names}, slices)
    pointed = frozenset(names[n] for n in grid.pointed)
    clues = Clues(settings.decimal, settings.date_order, grid.delimiter, pointed)

    table, footer_notes, footers = _without_footers(table, grid.label)
    for row, count in grid.short.items():
        if row not in footers:
            raise limits.refusal(
                "ragged", grid.label, row=row, count=count, width=reach(top.header)
            )
    nameless = (own for own, cell in zip(names, top.header, strict=True) if not filled([cell]))
    unused = {own for own in nameless if all(rows.cells(own).blank.all() for rows in table.rows())}
    table = replace(table, columns={n: c for n, c in table.columns.items() if n not in unused})
    return table, clues, [*grid.notes, *notes, *body.notes(), *footer_notes]


class _Body:
    """The rows under a header, less empty ones and the header's repeats."""

    def __init__(self, grid: Grid, top: Heading, names: Sequence[str]) -> None:
        self.grid, self.top, self.names = grid, top, names
        self.repeats: list[int] = []
        self.empty = 0

    def batches(self) -> Iterator[pa.RecordBatch]:
        kept = 0
        for batch in self.grid.blocks(self.top.header, self.top.last):
            repeats = self._repeats(batch)
            self.repeats += batch.column(SHEET_ROW).take(repeats).to_pylist()
            if len(dropped := np.concatenate([self._empty(batch), repeats])):
                batch = batch.filter(np.bincount(dropped, minlength=len(batch)) == 0)
            if len(batch):
                kept += len(batch)
                last = batch.column(SHEET_ROW)[-1].as_py()
                self.empty = last - self.top.last - kept - sum(n < last for n in self.repeats)
                yield batch.rename_columns([*self.names, SHEET_ROW])

    def _empty(self, batch: pa.RecordBatch) -> np.ndarray:
        offsets = np.flatnonzero(Cells(Column(""), batch.column(0)).blank)
        for column in batch.columns[1:-1]:
            if len(offsets):
                offsets = offsets[Cells(Column(""), column.take(offsets)).blank]
        return offsets

    def _repeats(self, batch: pa.RecordBatch) -> np.ndarray:
        named = [(n, cell) for n, cell in enumerate(self.top.header) if filled([cell])]
        # In a single column, a value may well equal the column's name.
        same = np.full(len(batch), len(named) > 1)
        for n, cell in named:
            if same.any():
                same &= mask_of(pc.equal(batch.column(n), text_scalar(cell)))
        return np.flatnonzero(same)

    def notes(self) -> Iterator[Text]:
        if self.empty:
            yield words("empty-left-out", file=self.grid.label, count=self.empty)
        if self.repeats:
            yield words("repeats-left-out", file=self.grid.label, rows=listed(self.repeats))


def _gathered(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.RecordBatch]:
    """Small batches joined into slices, with row numbers only where they are not the usual."""
    start = 0
    for batch in _regrouped(batches, rows):
        numbers = batch.column(SHEET_ROW).to_numpy()
        usual = (numbers[0], numbers[-1]) == (start + 2, start + len(batch) + 1)
        start += len(batch)
        yield batch.drop_columns(SHEET_ROW) if usual else batch


def _regrouped(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.RecordBatch]:
    waiting: list[pa.RecordBatch] = []
    length = size = 0
    for batch in batches:
        if waiting and (length + len(batch) > rows or size > _SLICE_BYTES):
            yield pa.concat_batches(waiting)
            waiting, length, size = [], 0, 0
        waiting.append(batch)
        length, size = length + len(batch), size + batch.nbytes
    if waiting:
        yield pa.concat_batches(waiting) if len(waiting) > 1 else waiting[0]


def _without_footers(table: Table, file: str) -> tuple[Table, list[Text], set[int]]:
    tail = table.take(np.arange(max(table.length - margins.FOOTER_ROWS, 0), table.length))
    rows = zip(
        *(tail.stored(name).to_pylist() for name in (SHEET_ROW, *table.columns)), strict=True
    )
    notes: list[Text] = []
    left_out: set[int] = set()
    for number, *row in reversed(list(rows)):
        facts = {"file": file, "row": number, "text": _quoted(row)}
        above = _first_rows(table, table.length - 1)
        if margins.is_footer(row):
            notes.insert(0, words("footer-left-out", **facts))
        elif margins.is_totals(row, partial(_adds_up, above, row), above.length):
            return above, [words("totals-left-out", **facts), *notes], left_out | {number}
        else:
            notes[:0] = [words("totals-kept", **facts)] * margins.says_total(row)
            break
        table = above
        left_out.add(number)
    return table, notes, left_out


def _first_rows(table: Table, length: int) -> Table:
    slices = [part for part in table.slices if part.start < length] or [table.slices[0]]
    last = slices[-1]
    keep = length - last.start
    return replace(table, slices=[*slices[:-1], Slice(last.start, keep, last.load()[:keep])])


def _adds_up(above: Table, row: Row, position: int) -> bool | None:
    """Whether a cell is its column's sum, but for rounding; None if it is no number."""
    name, cell = list(above.columns)[position], row[position] or ""
    symbol = next((sign for sign in SYMBOLS if sign in cell), "")
    verdict = None
    # The column's decimal mark is not known yet, and either will do for a sum.
    for mark in MARKS:
        column = Column(name, spelling=Spelling(mark, saved=True, symbol=symbol))
        if not np.isnan(shown := Cells(column, pa.array([cell], TEXT)).numbers[0]):
            total = sum(np.nansum(Cells(column, r.stored(name)).numbers) for r in above.rows())
            rounding = 0.005 * above.length**0.5 if shown % 1 else 0.005
            verdict = bool(verdict or (shown and abs(total - shown) <= rounding))
    return verdict
