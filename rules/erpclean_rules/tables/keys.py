"""Several cells of a row as one value: to compare keys, hash rows and draw samples."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
lazy import duckdb
lazy from duckdb import DuckDBPyConnection

from erpclean_rules.tables.stored import text_scalar
from erpclean_rules.tables.table import Rows, Table

_SEPARATOR = "\x1f"


def joined_text(parts: Sequence[pa.Array | pa.Scalar], separator: str = _SEPARATOR) -> pa.Array:
    if len(parts) == 1:
        return parts[0]
    return pc.binary_join_element_wise(*parts, text_scalar(separator))


def prefixed(prefix: str, text: pa.Array) -> pa.Array:
    return joined_text([text_scalar(prefix), text], "")


def key_text(rows: Rows, columns: Sequence[str], separator: str = _SEPARATOR) -> pa.Array:
    """The canonical text of a key; null where any part is blank."""
    return joined_text([rows.cells(name).text for name in columns], separator)


def row_text(rows: Rows, columns: Sequence[str], separator: str = _SEPARATOR) -> pa.Array:
    """As `key_text`, but a blank counts as a value."""
    return joined_text([rows.cells(name).text.fill_null("") for name in columns], separator)


def hashes(text: pa.Array) -> npt.NDArray[np.uint64]:
    """64-bit hashes that depend on the text alone. A new DuckDB may change them."""
    # DuckDB hashes eight bytes at a time, and a change in the last byte of one block can cancel
    # one in the next. Shifted by a byte, the same change cannot.
    [hashed] = evaluate("hash(text, '.' || text)", {"text": text})
    # A copy, since Arrow's buffer is read-only.
    return np.array(hashed.to_numpy(), dtype=np.uint64)


def row_hashes(rows: Rows, columns: Sequence[str] | None = None) -> npt.NDArray[np.uint64]:
    """Hash each row by these columns: by default its key or, without one, all of them."""
    return hashes(row_text(rows, columns or rows.table.key or list(rows.table.columns)))


def sample(table: Table, size: int, columns: Sequence[str] | None = None) -> Rows:
    """The rows with the lowest hashes, in that order, so that row order makes no difference."""
    lowest, positions = np.empty(0, np.uint64), np.empty(0, np.int64)
    for rows in table.rows():
        lowest = np.concatenate([lowest, row_hashes(rows, columns)])
        positions = np.concatenate([positions, rows.index.to_numpy()])
        if len(lowest) > size:
            kept = np.argpartition(lowest, size)[:size]
            lowest, positions = lowest[kept], positions[kept]
    return table.take(positions[np.argsort(lowest)])


def evaluate(expressions: str, columns: Mapping[str, pa.Array]) -> list[pa.ChunkedArray]:
    """SQL on each row, in a DuckDB that reaches no file, network, extension or Python variable."""
    with _database().cursor() as engine:
        rows = engine.from_arrow(pa.table(columns).__arrow_c_stream__())
        return list(rows.project(expressions).to_arrow_table().columns)


@cache
def _database() -> DuckDBPyConnection:
    return duckdb.connect(
        config={
            "enable_external_access": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            # Slices already run side by side, and one thread keeps sums in one order.
            "threads": 1,
            "lock_configuration": True,
        }
    )
