"""Each `clean_T`: its columns and key in the target, and how that differs from what is there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import sqlalchemy as sa

from erpclean.databases.exactness import converted
from erpclean.databases.quality import Grades, quality_of
from erpclean.databases.types import Holding
from erpclean.storage.source import Origin
from erpclean_rules.tables.stored import TEXT, Mask, Positions
from erpclean_rules.tables.table import Table


@dataclass(frozen=True)
class Alteration:
    """What a table in the target needs to take this run's rows."""

    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    retyped: tuple[str, ...] = ()
    # The key that it has, if that is to change.
    old_key: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Difference:
    """The keys of the rows to delete from the target, and which of this run's rows to insert."""

    stale: list[pa.RecordBatch]
    fresh: Mask


@dataclass(eq=False)
class CleanedTable:
    table: Table
    origin: Origin
    grades: Grades
    dialect: sa.Dialect
    published: str
    # By published name: the source's columns in order, `_quality`, and those kept for a view.
    holdings: Mapping[str, Holding]
    key: tuple[str, ...]
    # None where the target has no such table.
    alteration: Alteration | None
    # None where all rows are written.
    difference: Difference | None = None
    # Each column's type as the target reports it. The next run sees from this if it was altered.
    reported: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def needs_ddl(self) -> bool:
        return self.alteration != Alteration()

    @cached_property
    def sources(self) -> dict[str, str]:
        """The source's name for each of its columns, by published name."""
        return dict(zip(self.holdings, self.table.columns, strict=False))

    @cached_property
    def declared(self) -> dict[str, str]:
        return {name: holding.written(self.dialect) for name, holding in self.holdings.items()}

    @property
    def retired(self) -> list[str]:
        """Columns that the source has lost, which stay, empty, for users' views."""
        return list(self.holdings)[len(self.table.columns) + 1 :]

    @cached_property
    def sql(self) -> sa.Table:
        return self.definition(self.published, self.key)

    def definition(self, name: str, key: tuple[str, ...]) -> sa.Table:
        columns = [
            sa.Column(column, holding.sql_type, autoincrement=False)
            for column, holding in self.holdings.items()
        ]
        return sa.Table(name, sa.MetaData(), *columns, sa.PrimaryKeyConstraint(*key))

    def all_rows(self) -> Iterator[pa.RecordBatch]:
        return (self.rows(number) for number in range(len(self.table.slices)))

    def rows_to_write(self) -> Iterator[pa.RecordBatch]:
        if self.difference is None:
            yield from self.all_rows()
            return
        for number, part in enumerate(self.table.slices):
            fresh = self.difference.fresh[part.start : part.start + part.length]
            if fresh.any():
                yield self.rows(number, fresh.nonzero()[0])

    def rows(self, number: int, offsets: Positions | None = None) -> pa.RecordBatch:
        """One slice, or some rows of it, as the target holds them."""
        return self.columns(number, list(self.holdings), offsets)

    def columns(
        self, number: int, names: list[str], offsets: Positions | None = None
    ) -> pa.RecordBatch:
        rows = self.table.slice(number)
        rows = rows if offsets is None else rows.where(offsets)

        def stored(name: str) -> pa.Array:
            if name in self.sources:
                return rows.stored(self.sources[name])
            if name in self.retired:
                return pa.nulls(len(rows), TEXT)
            return quality_of(self.grades[rows.index.to_numpy()])

        return self.held(pa.record_batch([stored(name) for name in names], names))

    def held(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        names = batch.schema.names
        arrays = [converted(batch.column(name), self.holdings[name].storage) for name in names]
        return pa.record_batch(arrays, names)
