"""The columns that a model reads: a table's own, and those at the end of its references."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.classifiers import ModelSettings
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import key_text
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.table import Reference, Rows, Table


@dataclass(frozen=True)
class Input:
    """A column of the table itself."""

    name: str

    def cells(self, rows: Rows) -> Cells:
        return rows.cells(self.name)

    @property
    def own_columns(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True)
class ReferencedInput(Input):
    """A column of the table that some of this one's columns refer to."""

    through: tuple[str, ...]
    keys: pa.Array
    values: Cells

    def cells(self, rows: Rows) -> Cells:
        found = pc.index_in(key_text(rows, self.through), self.keys, skip_nulls=True)
        return Cells(self.values.column, self.values.stored.take(found))

    @property
    def own_columns(self) -> tuple[str, ...]:
        return self.through


def code_columns(table: Table) -> set[str]:
    """The columns that name something, even when they hold digits."""
    keys = [table.key, *table.unique, *(reference.columns for reference in table.references)]
    return {name for key in keys for name in key}


def referenced(table: Table, name: str) -> tuple[Reference, str] | None:
    """The reference that TABLE.COLUMN follows, and the column at its end."""
    for reference in table.references:
        if name not in table.columns and name.startswith(f"{reference.table}."):
            return reference, name.removeprefix(f"{reference.table}.")
    return None


def input_names(table: Table, column: str, settings: ModelSettings) -> tuple[str, ...]:
    if settings.inputs:
        return tuple(dict.fromkeys(name for name in settings.inputs if name != column))
    unusable = {column, *(key[0] for key in (table.key, *table.unique) if len(key) == 1)}
    return tuple(
        name
        for name, own in table.columns.items()
        if name not in unusable and own.kind not in (Kind.BINARY, Kind.DATE)
    )


def read_columns(table: Table, column: str, settings: ModelSettings) -> Iterator[tuple[str, str]]:
    """Each table and column that predicting a column reads."""
    own = [column]
    for name in input_names(table, column, settings):
        if found := referenced(table, name):
            reference, there = found
            own += reference.columns
            yield from ((reference.table, to) for to in (*reference.to, there))
        else:
            own.append(name)
    yield from ((holder, name) for holder in (table.name, settings.train) if holder for name in own)


def open_input(data: Dataset, table: Table, name: str) -> Input:
    if not (found := referenced(table, name)):
        return Input(name)
    reference, column = found
    master = data.tables[reference.table].whole()
    # Of master rows that share a key, the same one must answer in any row order.
    master = master.where(pc.array_sort_indices(master.cells(column).text).to_numpy())
    keys = key_text(master, reference.to)
    return ReferencedInput(name, reference.columns, keys, master.cells(column))
