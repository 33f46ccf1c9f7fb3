"""From SQLite to SQLite, a table is copied and compared inside SQLite.

The source's private copy has exactly the rows that were judged. Only their changes and grades pass
through Python. A cleaned row takes its source's row id, by which a later night pairs the two.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from erpclean.databases.cleaned import CleanedTable
from erpclean.databases.connections import driver_of, run_sql
from erpclean.databases.differences import MOST_STALE
from erpclean.databases.names import QUALITY
from erpclean.databases.sqlite.catalog import affinity
from erpclean.storage.source import Copy

# The names under which the source's copy and the staged rows are attached to the target.
SOURCE, STAGED = "source", "staged"
_LEAST, _MOST = -(2**63), 2**63 - 1


class _Mending(NamedTuple):
    """What a span of the target needs. Row ids are listed with commas between."""

    start: int
    gone: str | None
    rekeyed: str | None
    changed: str | None
    # The source's rows that are new, or have another key.
    fresh: str | None


class Mirror:
    def __init__(self, cleaned: CleanedTable, copy: Copy, quoted: Callable[..., str]) -> None:
        self.cleaned = cleaned
        self.copy = copy
        self._quoted = quoted
        self._name = quoted(cleaned.published)
        self._source = f"{SOURCE}.{quoted(str(cleaned.origin.table))}"
        patched = [name for name, own in cleaned.sources.items() if own in cleaned.table.patches]
        self._staged = [*patched, QUALITY]
        self._mendings: list[_Mending] = []
        self._allowance = cleaned.table.length * MOST_STALE

    @property
    def staging(self) -> str:
        """The DDL of the rows that are not simply ok. Types as in the target store them alike."""
        columns = (f"{self._quoted(name)} {self.cleaned.declared[name]}" for name in self._staged)
        return f"CREATE TABLE {self._name} (_rowid_ INTEGER PRIMARY KEY, {', '.join(columns)})"

    def staged_rows(self) -> Iterator[pa.RecordBatch]:
        positions = np.flatnonzero(self.cleaned.grades)
        row_ids = self.copy.row_ids(positions)
        for number, part in enumerate(self.cleaned.table.slices):
            low, high = np.searchsorted(positions, [part.start, part.start + part.length])
            if high > low:
                rows = self.cleaned.columns(number, self._staged, positions[low:high] - part.start)
                yield rows.add_column(0, "_rowid_", pa.array(row_ids[low:high]))

    @cached_property
    def _cells(self) -> dict[str, str]:
        """Each column's value, from the source's row `s` and the staged row `p`."""
        cells = dict.fromkeys(self.cleaned.holdings, "NULL")
        for name, own in self.cleaned.sources.items():
            # The source's copy has the values of a secret column, which was never read.
            if self.cleaned.table.columns[own].secret:
                continue
            cells[name] = f"s.{self._quoted(own)}"
            if name in self._staged:
                changed = f"p.{self._quoted(name)}"
                cells[name] = f"CASE WHEN p._rowid_ IS NULL THEN {cells[name]} ELSE {changed} END"
        return cells | {QUALITY: f"coalesce(p.{self._quoted(QUALITY)}, 'ok')"}

    @property
    def _rows(self) -> str:
        return f"{self._source} AS s LEFT JOIN {STAGED}.{self._name} AS p ON p._rowid_ = s._rowid_"

    def comparisons(self) -> Iterator[Callable[[sqlite3.Connection], None]]:
        """Work for several threads, after which only the rows that differ are written."""
        spans = self.copy.spans
        # The target may have row ids before, between and after the source's.
        lows = [_LEAST, *(span.first for span in spans[1:])]
        highs = [*(low - 1 for low in lows[1:]), _MOST]
        for span, *ends in zip(spans, lows, highs, strict=True):
            yield partial(self._compare, ends, span.rows)

    def _compare(self, ends: list[int], rows: int, connection: sqlite3.Connection) -> None:
        if self._allowance < 0:
            return
        own = f"main.{self._name} AS c"
        kept = f"c._rowid_ IS NOT NULL AND {self._differing(self.cleaned.key)} IS NULL"
        query = f"""SELECT count(*), count(c._rowid_),
                group_concat(CASE WHEN {kept} THEN s._rowid_ END),
                group_concat(CASE WHEN NOT ({kept}) THEN c._rowid_ END),
                group_concat(CASE WHEN NOT ({kept}) THEN s._rowid_ END)
            FROM {self._rows} LEFT JOIN {own} ON c._rowid_ = s._rowid_
            WHERE s._rowid_ BETWEEN ? AND ? AND {self._differing(list(self._cells))}"""
        [(differing, paired, changed, rekeyed, fresh)] = connection.execute(query, ends)
        within = f"FROM {own} WHERE c._rowid_ BETWEEN ? AND ?"
        [(present,)] = connection.execute(f"SELECT count(*) {within}", ends)
        surplus, gone = present - (rows - differing + paired), None
        if surplus:
            alone = f"NOT EXISTS (SELECT 1 FROM {self._source} AS s WHERE s._rowid_ = c._rowid_)"
            query = f"SELECT group_concat(c._rowid_) {within} AND {alone}"
            [(gone,)] = connection.execute(query, ends)
        self._allowance -= differing + surplus
        self._mendings.append(_Mending(ends[0], gone, rekeyed, changed, fresh))

    def _differing(self, names: Sequence[str]) -> str:
        """1 or NULL. A CASE, since SQLite allows fewer ORs in a row than columns in a table."""
        tests = []
        # From the last column, for which SQLite finds the places of all the others.
        for name in reversed(names):
            held, cell = f"c.{self._quoted(name)}", self._cells[name]
            # With a plus, SQLite does not first try to read a date as a number.
            tests.append(f"+{held} COLLATE BINARY IS NOT +{cell}")
            # Only a column with no affinity can hold both 1 and 1.0, which SQLite holds equal.
            if affinity(self.cleaned.declared[name]) == "blob":
                tests.append(f"typeof({held}) <> typeof({cell})")
        return f"CASE {' '.join(f'WHEN {test} THEN 1' for test in tests)} END" if tests else "NULL"

    def write(self, connection: sa.Connection) -> None:
        """Bring the target's table up to date."""
        if not self._mended(connection):
            run_sql(connection, f"DELETE FROM main.{self._name}")
            run_sql(connection, f"{self._insert} ORDER BY s._rowid_")

    @property
    def _insert(self) -> str:
        names, cells = self._quoted(*self._cells), ", ".join(self._cells.values())
        # Such a key is the row id itself.
        if [self.cleaned.declared[name].upper() for name in self.cleaned.key] != ["INTEGER"]:
            names, cells = f"_rowid_, {names}", f"s._rowid_, {cells}"
        return f"INSERT INTO main.{self._name} ({names}) SELECT {cells} FROM {self._rows}"

    @property
    def _update(self) -> str:
        """It leaves the key out, and with it the pages of the key's index."""
        cells = {name: cell for name, cell in self._cells.items() if name not in self.cleaned.key}
        row = f"SELECT {', '.join(cells.values())} FROM {self._rows} WHERE s._rowid_ = c._rowid_"
        return f"UPDATE main.{self._name} AS c SET ({self._quoted(*cells)}) = ({row})"

    def _mended(self, connection: sa.Connection) -> bool:
        """A span at a time, so that each page is written once."""
        if not self._mendings or self._allowance < 0:
            return False
        delete = f"DELETE FROM main.{self._name} WHERE _rowid_"
        update, insert = f"{self._update} WHERE _rowid_", f"{self._insert} WHERE s._rowid_"
        try:
            for _, gone, rekeyed, changed, fresh in sorted(self._mendings):
                steps = [(delete, gone), (delete, rekeyed), (update, changed), (insert, fresh)]
                for sql, row_ids in (step for step in steps if step[1]):
                    among = "IN (SELECT value FROM json_each(?))"
                    connection.exec_driver_sql(f"{sql} {among}", (f"[{row_ids}]",))
        except sa.exc.IntegrityError:
            # A key has passed to an earlier row; unless a user's trigger has undone the whole run.
            with driver_of(connection) as driver:
                undone = not driver.in_transaction
            if undone:
                raise
            return False
        return True
