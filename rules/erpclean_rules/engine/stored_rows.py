"""Matches the rows that the audit log stores with findings against a table's current rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.engine.snapshots import Value, canonical, parse_row
from erpclean_rules.tables.stored import TEXT, Mask, Positions, unchunked
from erpclean_rules.tables.table import Rows, Table, text_series

# Dictionary indices: one array for each column, with -1 for a value that is not in the dictionary.
type Codes = npt.NDArray[np.int32]

_MAX_MATCH_COUNT = 16
# An odd constant: 2**64 divided by the golden ratio.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class StoredRows:
    """Stored rows of one table that have the same columns."""

    # Canonical text, "" for a blank, of the columns that the table still has. Indexed by finding.
    cells: pd.DataFrame
    # Including the columns that have since been removed or renamed.
    stored_column_count: int


def parse_stored_rows(row_values: pd.Series[str], table: Table) -> Iterator[StoredRows]:
    """Parse the JSON in `row_values`, and group the rows by the columns that they have."""
    rows_by_columns: dict[tuple[str, ...], dict[object, dict[str, Value]]] = defaultdict(dict)
    for finding_index, text in row_values.dropna().items():
        row = parse_row(text)
        rows_by_columns[tuple(row)][finding_index] = row
    for column_names, rows in rows_by_columns.items():
        index = pd.Index(list(rows))
        cells = {}
        for name in filter(table.columns.__contains__, column_names):
            texts = canonical(table.columns[name], (row[name] for row in rows.values()))
            cells[name] = text_series(pa.array(texts, TEXT).fill_null(""), index)
        yield StoredRows(pd.DataFrame(cells, index), len(column_names))


def read_cells(rows: Rows, column_names: Iterable[str]) -> pd.DataFrame:
    """Return `rows` in the form of `StoredRows.cells`, indexed by row index."""
    cells = {name: text_series(rows.cells(name).text.fill_null("")).array for name in column_names}
    return pd.DataFrame(cells, rows.index)


class RowMatcher:
    """Finds the rows of `slices` that equal stored rows, in all columns or in all but a few.

    `slices` is read once. `match_rows` may then ignore up to `max_ignored_count` columns.
    """

    def __init__(
        self, stored_cells: pd.DataFrame, slices: Iterable[Rows], max_ignored_count: int = 0
    ) -> None:
        self._stored_index = stored_cells.index
        encoded = {
            str(name): unchunked(pa.array(cells, TEXT)).dictionary_encode()
            for name, cells in stored_cells.items()
        }
        # The most selective column first, so that later ones are parsed for few rows.
        self._column_names = sorted(encoded, key=lambda name: -len(encoded[name].dictionary))
        self._dictionaries = [encoded[name].dictionary for name in self._column_names]
        self._stored_codes = np.zeros((len(encoded), len(stored_cells)), np.int32)
        for column_index, name in enumerate(self._column_names):
            self._stored_codes[column_index] = encoded[name].indices.to_numpy()
        parts = [(np.empty(0, np.int64), self._stored_codes[:, :0])]
        if not stored_cells.empty:
            parts += [self._encode_rows(rows, max_ignored_count) for rows in slices]
        self._row_indices = np.concatenate([row_indices for row_indices, _ in parts])
        self._codes = np.hstack([codes for _, codes in parts])

    def _encode_rows(self, rows: Rows, max_unknown_count: int) -> tuple[Positions, Codes]:
        """Drop the rows with too many values that no stored row has, and encode the others."""
        codes = np.empty((0, len(rows)), np.int32)
        for name, dictionary in zip(self._column_names, self._dictionaries, strict=True):
            column_codes = pc.index_in(rows.cells(name).text.fill_null(""), dictionary)
            codes = np.vstack([codes, column_codes.fill_null(-1).to_numpy()])
            is_candidate = (codes < 0).sum(axis=0) <= max_unknown_count
            if not is_candidate.all():
                rows, codes = rows.where(is_candidate), codes[:, is_candidate]
        return rows.index.to_numpy(), codes

    def match_rows(self, stored_mask: Mask, ignored_names: Collection[str] = ()) -> pd.Series[int]:
        """Return a row index for each match of a stored row in `stored_mask`, under its index.

        A stored row gets at most `_MAX_MATCH_COUNT` matches, so that many equal rows stay cheap.
        """
        is_compared = np.array([name not in ignored_names for name in self._column_names], bool)
        stored_hashes = _hash_codes(self._stored_codes[is_compared][:, stored_mask])
        hashes = _hash_codes(self._codes[is_compared])
        order = np.flatnonzero(np.isin(hashes, stored_hashes))
        order = order[np.argsort(hashes[order], kind="stable")]
        starts = np.searchsorted(hashes[order], stored_hashes, "left")
        stops = np.searchsorted(hashes[order], stored_hashes, "right")
        counts = np.minimum(stops - starts, _MAX_MATCH_COUNT)
        offsets = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
        index = self._stored_index[stored_mask].repeat(counts)
        return pd.Series(self._row_indices[order[offsets]], index).astype(int)


def _hash_codes(codes: Codes) -> npt.NDArray[np.uint64]:
    """Hash each row of a table, given one array of codes for each column."""
    hashes = np.zeros(codes.shape[1], np.uint64)
    for column_codes in codes:
        hashes = hashes * _HASH_MULTIPLIER + column_codes.astype(np.uint64)
    return hashes
