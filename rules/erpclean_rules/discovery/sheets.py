"""A table as coded fields, and views of some of its rows in which cells can be changed on trial."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Literal

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Codes, Field, Floats, at, position_in
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import text_scalar
from erpclean_rules.tables.table import Rows

SAMPLE_ROWS = 20_000
Origin = Literal["master", "lines", "neighbours", "group", "part", "state"]


@dataclass
class Borrowed:
    """A value that is not in a cell of the row, but is reached through some of them."""

    # The columns, its own or borrowed, by which the row looks it up.
    via: tuple[str, ...]
    # Each row's place among the codes that `fetch` gives.
    places: Callable[[View], Codes]
    # Codes of `field`. Worked out again after a round of blame.
    fetch: Callable[[], Codes]
    field: Field
    origin: Origin

    def __post_init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        self.codes = self.fetch()


class Sheet:
    def __init__(self, rows: Rows, fields: Sequence[Field]) -> None:
        # Whether rows of the source may be absent, so that totals over it say nothing.
        self.partial = rows.table.partial or len(rows) < rows.table.length
        self.rows, self.name, self.length = rows, rows.table.name, len(rows)
        self.fields = {field.name: field for field in fields}
        # Without the client or the plant that every row has.
        self.varied = [field for field in fields if field.distinct > 1]
        self.borrowed: dict[str, Borrowed] = {}
        # The one column that tells the rows apart, declared or not.
        self.key: str | None = None
        # Every column by which another table might cite a row, with the key first.
        self.identifiers: list[str] = []

    def field(self, name: str) -> Field:
        return self.fields[name] if name in self.fields else self.borrowed[name].field

    def own(self, *names: str) -> tuple[str, ...]:
        """The row's own columns behind these names."""
        behind = (
            (name,) if name in self.fields else self.own(*self.borrowed[name].via) for name in names
        )
        return tuple(dict.fromkeys(chain(*behind)))

    def read_for(self, *names: str) -> set[str]:
        """These, and all by which they are looked up."""
        behind = (self.read_for(*self.borrowed[n].via) for n in names if n in self.borrowed)
        return set(names).union(*behind)

    def keyed_by(self, name: str, codes: Codes, field: Field, origin: Origin) -> Borrowed:
        """One value for each of that column's."""
        return Borrowed((name,), partial(View.codes, name=name), lambda: codes, field, origin)

    def origin(self, name: str) -> Origin | None:
        return None if name in self.fields else self.borrowed[name].origin

    def whole(self) -> View:
        return View(self, None)

    @cached_property
    def hashes(self) -> npt.NDArray[np.uint64]:
        """An order for drawing rows, in which their order in the table makes no difference."""
        fields = list(self.fields.values())
        unique = [field for field in fields if field.distinct == self.length][:1]
        hashes = np.zeros(self.length, np.uint64)
        for field in unique or fields:
            levels = np.arange(field.size) if field.sort == "text" else field.values
            hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(levels)[field.source]
        if not unique:
            # Rows that are alike in every cell are numbered, or they would be drawn in clumps.
            hashes += pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy(np.uint64)
        return pd.util.hash_array(hashes)

    @cached_property
    def sample(self) -> View:
        chosen = np.argpartition(self.hashes, min(SAMPLE_ROWS, self.length - 1))[:SAMPLE_ROWS]
        return View(self, chosen[np.argsort(self.hashes[chosen])])


class View:
    def __init__(
        self, sheet: Sheet, offsets: Codes | None, changed: Mapping[str, Codes] | None = None
    ) -> None:
        self.sheet, self.offsets, self.changed = sheet, offsets, dict(changed or {})
        self._stored: dict[str, Codes] = {}
        self._placed: dict[object, Codes] = {}

    def __len__(self) -> int:
        return self.sheet.length if self.offsets is None else len(self.offsets)

    def stored(self, name: str) -> Codes:
        """The codes of one of the sheet's own columns, without the changes on trial."""
        if name not in self._stored:
            codes = self.sheet.fields[name].codes
            self._stored[name] = codes if self.offsets is None else codes[self.offsets]
        return self._stored[name]

    def rows(self) -> Codes:
        return np.arange(self.sheet.length) if self.offsets is None else self.offsets

    def placed(self, places: Callable[[View], Codes]) -> Codes:
        if places not in self._placed:
            self._placed[places] = places(self)
        return self._placed[places]

    def codes(self, name: str) -> Codes:
        if name in self.changed:
            return self.changed[name]
        if borrowed := self.sheet.borrowed.get(name):
            return at(borrowed.codes, self.placed(borrowed.places), UNKNOWN)
        return self.stored(name)

    def numbers(self, name: str) -> Floats:
        return self.sheet.field(name).values.take(self.codes(name))

    def text(self, name: str) -> pa.Array:
        return self.sheet.field(name).text(self.codes(name))

    def take(self, chosen: Codes) -> View:
        offsets = chosen if self.offsets is None else self.offsets[chosen]
        return View(self.sheet, offsets, {n: codes[chosen] for n, codes in self.changed.items()})

    def head(self, count: int) -> View:
        return self if count >= len(self) else self.take(np.arange(count))

    def trying(self, name: str, codes: Codes) -> View:
        view = View(self.sheet, self.offsets, {**self.changed, name: codes})
        view._stored = self._stored
        return view


class Groups:
    """The rows that agree in some columns, numbered. Those with a gap there are in group 0."""

    def __init__(self, sheet: Sheet, by: Sequence[str]) -> None:
        self.by = tuple(by)
        self._sizes = [sheet.field(name).size for name in by]
        self._known: Codes | None = None
        self.count = self._sizes[0] if by else 2
        if len(by) > 1:
            whole = sheet.whole()
            self._known = np.union1d(joined_codes([whole.codes(n) for n in by], self._sizes), [0])
            self.count = len(self._known)

    def of(self, view: View) -> Codes:
        if not self.by:
            return np.ones(len(view), np.int64)
        return self.numbered([view.codes(name) for name in self.by])

    def numbered(self, parts: Sequence[Codes]) -> Codes:
        joined = joined_codes(parts, self._sizes)
        return joined if self._known is None else np.maximum(position_in(self._known, joined), 0)

    def steps(self, view: View) -> pa.Array:
        """For each row, a list of what puts it in its group."""
        parts = [joined_text([text_scalar(name), view.text(name)], " = ") for name in self.by]
        by_row = np.arange(len(parts) * len(view)).reshape(len(parts), -1).T.ravel()
        starts = np.arange(len(view) + 1, dtype=np.int32) * len(parts)
        return pa.ListArray.from_arrays(starts, pa.concat_arrays(parts).take(by_row))

    def text(self, view: View) -> pa.Array:
        return pc.binary_join(self.steps(view), text_scalar(", "))


def joined_codes(parts: Sequence[Codes], sizes: Sequence[int]) -> Codes:
    joined, valid = np.zeros(len(parts[0]), np.int64), np.ones(len(parts[0]), bool)
    for codes, size in zip(parts, sizes, strict=True):
        joined = joined * size + codes
        valid &= (codes >= FIRST) & (codes < size)
    return joined * valid


def spans(starts: Codes, counts: Codes) -> tuple[Codes, Codes]:
    """For each place in these spans, the number of its span, and the place."""
    which = np.repeat(np.arange(len(starts)), counts)
    return which, np.arange(len(which)) + (starts - np.cumsum(counts) + counts)[which]


def fellows(groups: Codes, most: int | None = None) -> tuple[Codes, Codes]:
    """Pairs of places whose rows are in one group, each with the next of that group."""
    rows = len(groups)
    ordered, order = np.divmod(np.sort(groups.astype(np.int64) * rows + np.arange(rows)), rows)
    found = np.flatnonzero((ordered[1:] == ordered[:-1]) & (ordered[1:] >= FIRST))
    found = found[:: len(found) // most + 1] if most else found
    return order[found], order[found + 1]


def overrides(field: Field, codes: Codes) -> Floats:
    """Of a relation's exceptions, mark those whose value recurs, and hardly ever as the rule."""
    _, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
    apart = counts[inverse] >= np.maximum(0.8 * field.frequency(codes), 3)
    return np.where(apart & (codes >= FIRST), -codes, np.nan)


class Tally:
    """How often each code occurs in each group, sorted by group and then by code."""

    def __init__(self, groups: Codes, codes: Codes, size: int) -> None:
        self._size = size
        self._pairs, self.counts = np.unique(
            (groups.astype(np.int64) * size + codes)[groups > 0], return_counts=True
        )
        self.groups, self.codes = np.divmod(self._pairs, size)

    def count(self, groups: Codes, codes: Codes) -> Codes:
        places = position_in(self._pairs, groups.astype(np.int64) * self._size + codes)
        counts = np.append(self.counts, 0)[places]
        return np.asarray(np.where(codes < self._size, counts, 0))

    def sizes(self, groups: int) -> Codes:
        return np.bincount(self.groups, self.counts, groups).astype(np.int64)

    def variants(self, groups: Codes, codes: Codes) -> Floats:
        """A number for each group and code; NaN where mistakes alone could make it that common."""
        sizes = self.sizes(int(groups.max()) + 1)[groups]
        # On a short list, two or three wrong picks are the same by chance.
        common = self.count(groups, codes) > np.maximum(
            0.003 * sizes, 3 * (self._size <= FIRST + 6)
        )
        return np.where(common, groups * float(self._size) + codes, np.nan)

    def modes(self, groups: int) -> tuple[Codes, Codes]:
        """Each group's commonest value, and its count."""
        best = np.zeros(groups, np.int64)
        real = self.codes >= FIRST
        np.maximum.at(best, self.groups[real], (self.counts * self._size + self.codes)[real])
        counts, codes = np.divmod(best, self._size)
        return np.where(counts > 0, codes, UNKNOWN), counts
