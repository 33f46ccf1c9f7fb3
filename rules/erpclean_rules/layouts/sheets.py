"""A table as recognition sees it: which headers fit a field, and whether the values agree."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.config.roles import FieldKind
from erpclean_rules.core.caching import once
from erpclean_rules.layouts.reading import Entry
from erpclean_rules.layouts.vocabulary import (
    Meanings,
    Pattern,
    Patterns,
    State,
    common_prefix,
    folded,
    header_meanings,
    mentions,
    vocabulary,
)
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.lookup import Numbers
from erpclean_rules.tables.stored import TEXT, unchunked
from erpclean_rules.tables.table import Table

# Dirty data is the point: a header is believed if half of its values bear it out.
MOST = 0.5
NEARLY_ALL = 0.8
_MOST_STATES = 50
_MAY_ADD: dict[str, Meanings] = {
    "code": frozenset({"code", "id"}),
    "date": frozenset({"date", "time"}),
    "flag": frozenset({"flag"}),
}


@lru_cache(maxsize=100_000)
def _rank(ways: tuple[Meanings, ...], patterns: Patterns, kind: str) -> int:
    also = _MAY_ADD.get(kind, frozenset())
    fitting = (n for n, one in enumerate(patterns) if any(one.fits(way, also) for way in ways))
    return next(fitting, -1)


class Headers:
    """What can be told without reading a row."""

    def __init__(self, name: str, columns: Collection[str]) -> None:
        self.name = name
        self.subject = vocabulary().subject(name)
        self.is_copy = "copy" in mentions(name)
        prefix = common_prefix(columns)
        self.meanings = {column: header_meanings(column, prefix) for column in columns}
        self._readable = [(column, ways) for column, ways in self.meanings.items() if ways]

    def fitting(self, patterns: Patterns, kind: str = "") -> dict[str, int]:
        """Each column that fits, with the number of its pattern, best first."""
        ranks = ((_rank(ways, patterns, kind), column) for column, ways in self._readable)
        found = sorted((pair for pair in ranks if pair[0] >= 0), key=itemgetter(0))
        return {column: rank for rank, column in found}

    def says(self, column: str, *meanings: str) -> bool:
        return any(way & set(meanings) for way in self.meanings[column])

    def has(self, *patterns: str) -> bool:
        return bool(self.fitting(vocabulary().patterns(patterns), "code"))


class Sheet(Headers):
    def __init__(self, table: Table) -> None:
        super().__init__(table.name, table.columns)
        self.table = table

    def _encoded(self, column: str) -> tuple[pa.Table, npt.NDArray[np.int32]]:
        """The column's counts, and each row's place in them from 1; 0 for a blank."""

        def encode() -> tuple[pa.Table, npt.NDArray[np.int32]]:
            text = pa.chunked_array([rows.cells(column).text for rows in self.table.rows()], TEXT)
            encoded = unchunked(text).dictionary_encode()
            places = encoded.indices.fill_null(-1).to_numpy() + 1
            rows = np.bincount(places, minlength=len(encoded.dictionary) + 1)[1:]
            return pa.table({"value": encoded.dictionary, "rows": rows}), places

        return once(self, ("encoded", column), encode)

    def counts(self, column: str) -> pa.Table:
        """Each distinct `value` of a column, and its `rows`. Blanks are left out."""
        return self._encoded(column)[0]

    def distinct(self, *columns: str) -> int:
        if len(columns) == 1:
            return len(self.counts(*columns))
        together = np.zeros(self.table.length, dtype=np.uint64)
        for counts, places in map(self._encoded, columns):
            together = together * np.uint64(len(counts) + 1) + places.astype(np.uint64)
        return 1 + int(np.count_nonzero(np.diff(np.sort(together))))

    def combinations(self, *columns: str) -> pa.Array:
        texts = (row_text(rows, columns) for rows in self.table.rows())
        return once(self, ("combined", columns), lambda: pa.chunked_array(texts, TEXT).unique())

    def filled(self, column: str) -> int:
        return int(pc.sum(self.counts(column)["rows"]).as_py() or 0)

    def identifies(self, *columns: str) -> bool:
        """Unique, but for a few faults."""
        distinct, length = self.distinct(*columns), self.table.length
        return distinct >= NEARLY_ALL * length or distinct >= max(length - 2, length / 2)

    def codes(self, column: str) -> pa.Array:
        """Its distinct values, less what a spreadsheet or a typist does to a code."""
        return once(self, column, lambda: _plain(unchunked(self.counts(column)["value"])))

    def codes_where(self, key: str, column: str, state: State, kind: str) -> pa.Array:
        """The codes of the rows whose state is of this kind."""
        seen = self.counts(column)["value"].to_pylist()
        wanted = pa.array([value for value in seen if state.kinds.get(folded(value)) == kind], TEXT)
        rows = self.table.whole()
        return _plain(rows.cells(key).text.filter(pc.is_in(rows.cells(column).text, wanted)))

    def totals(self, key: str, column: str) -> tuple[pa.Array, Numbers]:
        """Each key, and a column's sum for it."""
        counts, places = self._encoded(key)
        numbers = np.concatenate([rows.cells(column).numbers for rows in self.table.rows()])
        sums = np.bincount(places, np.nan_to_num(numbers), minlength=len(counts) + 1)
        return unchunked(counts["value"]), sums[1:].astype(np.float64)

    def is_integer(self, column: str) -> bool:
        return self.table.columns[column].kind is Kind.INTEGER

    def candidates(self, patterns: Patterns, kind: FieldKind) -> dict[str, int]:
        fitting = self.fitting(patterns, kind)
        return {column: rank for column, rank in fitting.items() if self.holds(column, kind)}

    def holds(self, name: str, kind: FieldKind) -> bool:
        return once(self, ("holds", name, kind), lambda: self._holds(name, kind))

    def _holds(self, name: str, kind: FieldKind) -> bool:
        column = self.table.columns[name]
        if column.kind in (Kind.DATE, Kind.BINARY):
            return kind == "date" and column.kind is Kind.DATE
        if all(rows.cells(name).blank.all() for rows in self.table.rows()):
            # An end date that no row has yet is as it should be.
            return kind == "date"
        if kind in ("code", "text") or (kind == "number" and column.kind.numeric):
            return True
        counts = self.counts(name)
        cells = Cells(replace(column, kind=Kind.DATE), counts["value"].combine_chunks())
        if kind == "date":
            # A flag such as "effective: 1" is no spreadsheet's day number.
            good = ~cells.unparseable & ~(np.abs(cells.numbers) == 1)
        else:
            good = ~np.isnan(cells.flags if kind == "flag" else cells.numbers)
        rows = counts["rows"].to_numpy()
        return bool(rows[good].sum() >= (NEARLY_ALL if kind == "flag" else MOST) * rows.sum())

    def alike(self, columns: Sequence[str]) -> bool:
        """Whether the columns say the same in other words, as an id and its code do."""
        return self.distinct(*columns) <= 1.1 * min(map(self.distinct, columns))

    def flag(self, column: str, pattern: Pattern, field: str) -> str | Entry:
        """A yes-or-no column as a field."""
        if not pattern.opposite:
            return column
        values = self.counts(column)["value"].combine_chunks()
        flags = Cells(self.table.columns[column], values).flags
        yes, no = (values.filter(flags == side).to_pylist() for side in (0, 1))
        return _listing(column, yes, no, field)

    def state(self, column: str, state: State) -> dict[str, Entry] | None:
        """The flags that a column of words such as "Make" or "已完工" gives, if it can be read."""
        counts = self.counts(column)
        if len(counts) > _MOST_STATES:
            return None
        rows = dict(zip(*counts.to_pydict().values(), strict=True))
        kinds = {
            value: state.kinds[folded(value)] for value in rows if folded(value) in state.kinds
        }
        readable = sum(rows[value] for value in kinds) >= NEARLY_ALL * sum(rows.values())
        flags = {}
        for field, true in state.flags.items():
            yes = [value for value, kind in kinds.items() if kind in true]
            no = [value for value in kinds if value not in yes]
            # One kind of value speaks for itself; the first flag must sort all rows.
            if readable if field == next(iter(state.flags)) else yes:
                flags[field] = _listing(column, yes, no, field)
        if readable and state.unclear and "open" in kinds.values():
            flags |= self._unclear(column, kinds, state)
        return flags if kinds and flags else None

    def _unclear(self, column: str, kinds: dict[str, str], state: State) -> dict[str, Any]:
        """Beside a word for "open", a mistyped status or a rare blank says nothing."""
        blanks = self.table.length - self.filled(column)
        rare = 0 < blanks <= (1 - NEARLY_ALL) * self.table.length
        if not rare and len(kinds) == self.distinct(column):
            return {}
        clear = [value for value, kind in kinds.items() if kind not in state.flags[state.unclear]]
        return {state.unclear: {"column": column, "not_among": sorted(clear + [""] * (not rare))}}


def _plain(codes: pa.Array) -> pa.Array:
    plain = pc.utf8_ltrim(pc.utf8_lower(pc.utf8_trim_whitespace(codes)), "0")
    return plain.filter(pc.not_equal(plain, "")).unique()


def _listing(column: str, yes: Iterable[str], no: Iterable[str], field: str) -> Entry:
    """A blank, or a value not seen, leaves a row active and every other flag false."""
    yes, no = sorted(yes), sorted(no)
    if field == "active":
        return {"column": column, **({"not_among": no} if no else {"among": ["", *yes]})}
    return {"column": column, **({"among": yes} if yes else {"not_among": ["", *no]})}


def share(values: pa.Array, among: pa.Array) -> float:
    """How many of the values are among the others. Neither side repeats one."""
    more, fewer = sorted((values, among), key=len, reverse=True)
    return pc.is_in(more, fewer).true_count / len(values) if len(values) else 0.0


def united(arrays: Iterable[pa.Array]) -> pa.Array:
    """The values of several arrays, none of which repeats one."""
    every = list(arrays)
    return every[0] if len(every) == 1 else pa.chunked_array(every, TEXT).unique()


def best[Choice](ranks: Mapping[Choice, Any]) -> list[Choice]:
    """The choices that share the lowest rank."""
    lowest = min(ranks.values(), default=None)
    return [column for column, rank in ranks.items() if rank == lowest]
