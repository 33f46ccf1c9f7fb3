"""All the tables of a source, indexed so that none has to be compared with every other."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from erpclean_rules.core.caching import once
from erpclean_rules.layouts.sheets import Sheet
from erpclean_rules.tables.lookup import Lookup
from erpclean_rules.tables.stored import TEXT, Positions

Origin = tuple[Sheet, str]


class Pool:
    """Several sets of values. Asking what they share with another costs only what they share."""

    def __init__(self, sets: Sequence[pa.Array]) -> None:
        self.sizes = np.array([len(values) for values in sets], dtype=np.int64)
        self._owners = np.repeat(np.arange(len(sets)), self.sizes)
        self._lookup = Lookup(pa.concat_arrays([pa.nulls(0, TEXT), *sets]))

    def shared(self, values: pa.Array) -> Positions:
        """For each set, how many of these values it has."""
        _, found = self._lookup.join(values)
        return np.bincount(self._owners[found[found >= 0]], minlength=len(self.sizes))


class Shelf:
    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self._sheets = list(sheets)
        self.subjects = {sheet.subject for sheet in self._sheets}

    def __iter__(self) -> Iterator[Sheet]:
        return iter(self._sheets)

    def overlaps(
        self, codes: pa.Array, purpose: object, columns: Callable[[Sheet], Iterable[str]]
    ) -> Iterator[tuple[Sheet, str, int]]:
        """The columns that have any of these codes, with how many. One `purpose` has one choice."""

        def index() -> tuple[list[Origin], Pool]:
            origins = [(sheet, column) for sheet in self for column in columns(sheet)]
            return origins, Pool([sheet.codes(column) for sheet, column in origins])

        origins, pool = once(self, purpose, index)
        shared = pool.shared(codes)
        return ((*origins[at], int(shared[at])) for at in np.flatnonzero(shared))
