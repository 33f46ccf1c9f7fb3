"""A table as checks see it: a description, and rows that come in slices."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from erpclean_rules.core.threads import side_by_side
from erpclean_rules.tables import stored
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import TEXT, Mask, Positions

# A slice may carry, under this name, the row that a spreadsheet shows.
SHEET_ROW = "erpclean:row"

_STR = pd.StringDtype("pyarrow", np.nan)


@dataclass(frozen=True)
class Reference:
    columns: tuple[str, ...]
    table: str
    to: tuple[str, ...]


@dataclass(frozen=True)
class Slice:
    """Rows `start` to `start + length`, in memory or in an Arrow file."""

    start: int
    length: int
    data: pa.RecordBatch | Path

    def load(self) -> pa.RecordBatch:
        if isinstance(self.data, Path):
            return pa.ipc.open_stream(pa.memory_map(str(self.data))).read_next_batch()
        return self.data


@dataclass(frozen=True)
class Patch:
    """New values for one column, as canonical text, at ascending positions."""

    positions: Positions
    values: Sequence[str]


class Rows:
    """Some rows of a table. Each Series is indexed by the rows' positions in the whole table."""

    def __init__(self, table: Table, index: pd.Index[int]) -> None:
        self.table = table
        self.index = index
        self._cells: dict[str, Cells] = {}

    def __len__(self) -> int:
        return len(self.index)

    def stored(self, name: str) -> pa.Array:
        raise NotImplementedError

    def cells(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells(self.table.columns[name], self.stored(name))
        return self._cells[name]

    def text(self, name: str) -> pd.Series[str]:
        """Canonical text; missing where blank."""
        return text_series(self.cells(name).text, self.index)

    def raw(self, name: str) -> pd.Series[str]:
        return text_series(self.cells(name).raw, self.index)

    def numbers(self, name: str) -> pd.Series[float]:
        return pd.Series(self.cells(name).numbers, self.index, copy=False)

    def dates(self, name: str) -> pd.Series[pd.Timestamp]:
        return pd.Series(self.cells(name).dates, self.index, copy=False)

    def flags(self, name: str) -> pd.Series[float]:
        """1 for yes, 0 for no, NaN otherwise."""
        return pd.Series(self.cells(name).flags, self.index, copy=False)

    def where(self, chosen: Mask | Positions) -> Rows:
        """The rows under a mask, or at these offsets from the first."""
        offsets = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.int64)
        return _ChosenRows(self, offsets)


class _SliceRows(Rows):
    def __init__(self, table: Table, part: Slice) -> None:
        super().__init__(table, pd.RangeIndex(part.start, part.start + part.length))
        # Mapped once, however many columns are read.
        self._part = Slice(part.start, part.length, part.load())

    def stored(self, name: str) -> pa.Array:
        return self.table.stored(self._part, name)


class _ChosenRows(Rows):
    def __init__(self, among: Rows, offsets: Positions) -> None:
        index = among.index
        chosen = index.start + offsets if isinstance(index, pd.RangeIndex) else index[offsets]
        super().__init__(among.table, pd.Index(chosen, copy=False))
        self._among = among
        self._offsets = pa.array(offsets)

    def stored(self, name: str) -> pa.Array:
        return self._among.stored(name).take(self._offsets)


class _AllRows(Rows):
    def __init__(self, table: Table) -> None:
        super().__init__(table, pd.RangeIndex(table.length))

    def stored(self, name: str) -> pa.Array:
        return stored.joined([self.table.stored(part, name) for part in self.table.slices])


class _GatheredRows(Rows):
    """Rows from several slices. A column is read, slice by slice, when it is first asked for."""

    def __init__(self, table: Table, positions: Positions) -> None:
        super().__init__(table, pd.Index(positions))
        distinct, order = np.unique(positions, return_inverse=True)
        cuts = np.searchsorted(distinct, [part.start for part in table.slices[1:]])
        shares = zip(table.slices, np.split(distinct, cuts), strict=True)
        self._picks = [(part, pa.array(own - part.start)) for part, own in shares if len(own)]
        self._picks = self._picks or [(table.slices[0], pa.array(distinct))]
        self._order = pa.array(order)

    def stored(self, name: str) -> pa.Array:
        parts = [self.table.stored(part, name).take(offsets) for part, offsets in self._picks]
        return stored.joined(parts).take(self._order)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Mapping[str, Column]
    # Never empty: a table without rows has one slice of none.
    slices: Sequence[Slice]
    key: tuple[str, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    references: tuple[Reference, ...] = ()
    # Read through a filter or a query, so rows of the source may be absent.
    partial: bool = False
    patches: Mapping[str, Patch] = field(default_factory=dict)

    @property
    def length(self) -> int:
        return sum(part.length for part in self.slices)

    def slice(self, number: int) -> Rows:
        return _SliceRows(self, self.slices[number])

    def rows(self) -> Iterator[Rows]:
        """Each slice in turn: the way through a table of any size."""
        return map(self.slice, range(len(self.slices)))

    def map[Result](self, work: Callable[[Rows], Result]) -> list[Result]:
        """What each slice gives."""
        count = len(self.slices)
        return side_by_side(lambda number: work(self.slice(number)), range(count), count > 1)

    def whole(self) -> Rows:
        """All rows at once, for master data. Keep the result: it holds the typed views."""
        return _AllRows(self)

    def take(self, positions: Positions) -> Rows:
        positions = np.asarray(positions, dtype=np.int64)
        if len(self.slices) == 1:
            return _ChosenRows(self.slice(0), positions)
        return _GatheredRows(self, positions)

    def stored_types(self, name: str) -> set[pa.DataType]:
        return {self.stored(part, name).type for part in self.slices}

    def stored(self, part: Slice, name: str) -> pa.Array:
        """One slice of one column, with its patch."""
        batch = part.load()
        if name == SHEET_ROW and name not in batch.schema.names:
            return pa.array(np.arange(part.length) + part.start + 2)
        values = batch.column(name)
        if patch := self.patches.get(name):
            low, high = np.searchsorted(patch.positions, [part.start, part.start + part.length])
            if high > low:
                new = Cells(self.columns[name], values).to_store(patch.values[int(low) : int(high)])
                return stored.replaced(values, patch.positions[low:high] - part.start, new)
        return values

    def with_columns(self, columns: Iterable[Column]) -> Table:
        return replace(self, columns={**self.columns, **{c.name: c for c in columns}})

    @classmethod
    def from_frame(cls, name: str, frame: pd.DataFrame, slice_rows: int = 250_000) -> Table:
        columns = [_frame_column(str(label), values) for label, values in frame.items()]
        batch = pa.record_batch([a for _, a in columns], names=[c.name for c, _ in columns])
        starts = range(0, max(len(frame), 1), slice_rows)
        parts = [batch.slice(start, slice_rows) for start in starts]
        slices = [Slice(s, part.num_rows, part) for s, part in zip(starts, parts, strict=True)]
        return cls(name, {column.name: column for column, _ in columns}, slices)


def patch_tables(
    tables: Mapping[str, Table], cells: pd.DataFrame, value_column: str
) -> dict[str, Table]:
    """Return `tables` with new values laid over their patches.

    cells: one row for each cell: `table`, `column`, `row`, and canonical text in `value_column`.
    """
    patched = dict(tables)
    for (table_name, column_name), group in cells.groupby(["table", "column"]):
        table = patched[str(table_name)]
        values = group.set_index("row")[value_column]
        if previous := table.patches.get(str(column_name)):
            values = values.combine_first(pd.Series(previous.values, previous.positions, _STR))
        values = values.sort_index()
        patch = Patch(values.index.to_numpy(), values.tolist())
        patched[str(table_name)] = replace(
            table, patches={**table.patches, str(column_name): patch}
        )
    return patched


def _frame_column(name: str, values: pd.Series) -> tuple[Column, pa.Array]:
    array = _in_arrow(values)
    if array is None:
        cells = values.astype(object).where(values.notna(), None).tolist()
        return Column(name), stored.from_python(cells)
    if array.type == pa.timestamp("us"):
        return Column(name, Kind.DATE, typed=True), array
    if pa.types.is_timestamp(array.type) or pa.types.is_date(array.type):
        return Column(name, Kind.DATE, typed=True), stored.from_arrow(array)
    if pa.types.is_boolean(array.type):
        return Column(name, Kind.BOOLEAN, typed=True), stored.from_arrow(array)
    return Column(name), stored.from_arrow(array)


def _in_arrow(values: pd.Series) -> pa.Array | None:
    """None for Python objects, and for dtypes such as sparse, period and interval."""
    if values.dtype == object:
        return None
    try:
        array = stored.unchunked(pa.array(values, from_pandas=True))
    except pa.ArrowException, OverflowError:
        return None
    array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
    return None if isinstance(array.type, pa.BaseExtensionType) else array


def text_series(values: pa.Array, index: pd.Index[int] | None = None) -> pd.Series[str]:
    """Arrow text as a pandas `str` Series, without a copy."""
    # `pd.array` would take three times as long to arrive at this.
    array = pd.arrays.ArrowStringArray(values.cast(TEXT), dtype=_STR)  # type: ignore[call-arg]
    return pd.Series(array, index, copy=False)
