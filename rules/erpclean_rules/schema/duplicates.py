"""Rows that share a unique key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import Message, Scope, flag
from erpclean_rules.checks.protocol import Check, Dataset, Outcome
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.keys import evaluate, key_text, row_text
from erpclean_rules.tables.stored import Positions, mask_of
from erpclean_rules.tables.table import Rows, Table, text_series

words = Catalogue(__file__)
RULE = "key-duplicate"
# Up to this many rows, keys are compared as they are.
_FEW = 20_000

Keys = Callable[[Rows], pa.Array]


@dataclass
class UniqueCheck(Check):
    table: str
    columns: tuple[str, ...]

    def covers(self) -> list[Scope]:
        return [Scope(self.table, RULE, variant=self._variant)]

    def reads(self) -> list[tuple[str, str]]:
        return [(self.table, name) for name in self.columns]

    @property
    def _variant(self) -> str:
        return ", ".join(self.columns)

    def learn(self, data: Dataset) -> Iterator[Outcome]:
        table = data.tables[self.table]
        if not len(repeated := repeated_rows(table, self.columns)):
            return
        rows = table.take(repeated)
        key = text_series(row_text(rows, self.columns, ", "), rows.index)
        count = key.groupby(key).transform("size")
        yield flag(
            self.table,
            rows.index,
            RULE,
            Message(words, "duplicate", columns=self._variant, value=key, count=count),
            column=self.columns[0] if len(self.columns) == 1 else None,
            variant=self._variant,
            cause=f"{RULE} {self.table} {self._variant} " + key,
            rests_on=count,
        )


def repeated_rows(table: Table, columns: Sequence[str]) -> Positions:
    """The rows whose key another row has too. Memory holds eight bytes a row, not the keys."""
    keys = _reader(table, columns)
    suspects = table.whole() if table.length <= _FEW else table.take(_suspects(table, keys))
    coded = keys(suspects).dictionary_encode().indices
    counts = np.bincount(coded.drop_null().to_numpy())
    if counts.max(initial=0) < 2:
        return np.empty(0, dtype=np.int64)
    return np.asarray(suspects.index[mask_of(pc.take(counts > 1, coded))], dtype=np.int64)


def _reader(table: Table, columns: Sequence[str]) -> Keys:
    """As in SQL, a blank repeats nothing; in the table's own key it is a part like any other."""
    if len(columns) == 1 and table.stored_types(columns[0]) == {pa.int64()}:
        return lambda rows: rows.stored(columns[0])
    blank_counts = len(columns) > 1 and tuple(columns) == table.key
    return partial(row_text if blank_counts else key_text, columns=columns)


def _suspects(table: Table, keys: Keys) -> Positions:
    """The rows whose key has the fingerprint of another's."""
    parts = table.map(lambda rows: _fingerprints(keys(rows), rows.index[0]))
    ordered = np.concatenate(parts)
    if not (ordered[1:] > ordered[:-1]).all():
        ordered.sort()
        if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
            shared = [pd.Series(prints, copy=False).isin(twice) for prints in parts]
            return np.flatnonzero(np.concatenate(shared))
    return np.empty(0, dtype=np.int64)


def _fingerprints(keys: pa.Array, start: int) -> npt.NDArray[np.int64]:
    if keys.type == pa.int64():
        prints = np.asarray((keys.fill_null(0) if keys.null_count else keys).to_numpy())
    else:
        # A collision costs only a second look, so the quickest hash will do.
        prints = evaluate("hash(key)", {"key": keys})[0].to_numpy().view(np.int64)
    if keys.null_count:
        # Each blank gets a fingerprint of its own.
        blank = np.flatnonzero(mask_of(keys.is_null()))
        prints = prints.copy()
        prints[blank] = -1 - start - blank
    return prints
