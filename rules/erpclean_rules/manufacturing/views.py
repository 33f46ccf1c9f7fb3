"""One table's rows under the names of a role's fields, joins included."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.comparison import comparable, unset
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.constraints import ColumnSettings
from erpclean_rules.config.manufacturing import FieldSource
from erpclean_rules.manufacturing.mapping import COMPOSITE, OWN, Binding
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import joined_text, row_text
from erpclean_rules.tables.kinds import Column, Kind, Spelling
from erpclean_rules.tables.lookup import Lookup, Numbers, picked
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of, text_scalar
from erpclean_rules.tables.table import Rows, text_series
lazy from erpclean_rules.expressions.conditions import Condition
lazy from erpclean_rules.expressions.evaluation import BoundCondition

# Dates outside these stand for "no date" or "for ever".
_EARLIEST, _LATEST = (np.datetime64(day).astype(int) for day in ("1901-01-01", "2099-01-01"))
_KINDS = {"number": Kind.NUMBER, "date": Kind.DATE}
# What a column says in place of yes and no.
_WORDS = {
    "made": (
        "make made m manufactured 自制 自制件 生产 制造",
        "buy bought b purchase purchased 外购 外购件 采购",
    ),
    "active": (
        "active enabled released 启用 有效 在用 已审核",
        "inactive disabled obsolete blocked 停用 禁用 无效 失效 作废",
    ),
}


@dataclass(frozen=True)
class Place:
    """Where findings about one field go, for the rows under `chosen`."""

    chosen: Mask
    table: str
    column: str | None
    positions: Positions
    # The cell holds the field's own value, so a new one can be proposed.
    editable: bool


class Reader:
    """Holds what the slices of one table share: its joined tables and its conditions."""

    def __init__(self, binding: Binding, data: Dataset) -> None:
        self.binding, self.data = binding, data
        self.table = data.tables[binding.table]
        self.joined = {name: data.tables[binding.table_of(name)].whole() for name in binding.joins}
        self._lookups: dict[str, Lookup] = {}
        self._conditions: dict[tuple[str, str], Any] = {}
        self._joined_values: dict[tuple[str, FieldSource], Any] = {}

    @property
    def partial(self) -> bool:
        return any(map(self.data.incomplete, self.binding.tables))

    def slices(self) -> Iterator[View]:
        return map(self.view, self.table.rows())

    def view(self, rows: Rows) -> View:
        only = self.binding.only
        own = np.flatnonzero(self.holds(only, rows)) if only else np.arange(len(rows))
        view = View(self, rows, {OWN: own}, plain=len(own) == len(rows))
        for name in self.binding.joins:
            left, right = self._lookup(name).join(view.link(name))
            plain = len(left) == len(own) == len(rows)
            view = View(self, rows, {**view.narrowed(left).at, name: right}, plain)
        return view.distinct() if len(view) > len(own) else view

    def pairs(self, name: str) -> Iterator[tuple[str, Column, Column]]:
        """A join's columns: the join that leads to it, its column there, and the one matched."""
        for theirs, ours in self.binding.joins[name].pairs.items():
            before, column = self.binding.split(ours)
            own = self.data.tables[self.binding.table_of(before)].columns[column]
            yield before, own, self.joined[name].table.columns[theirs]

    def _lookup(self, name: str) -> Lookup:
        if name not in self._lookups:
            join, rows = self.binding.joins[name], self.joined[name]
            pairs = self.pairs(name)
            keys = _key([comparable(rows.cells(to.name), own, to) for _, own, to in pairs])
            if join.only:
                keys = pc.if_else(self.holds(join.only, rows), keys, text_scalar(None))
            self._lookups[name] = Lookup(keys)
        return self._lookups[name]

    def holds(self, text: str, rows: Rows) -> Mask:
        """As in a WHERE clause: NULL is not true."""
        if (rows.table.name, text) not in self._conditions:
            negated = Condition(f"NOT ({text}\n)")
            bound = BoundCondition.bind(negated, rows.table, self.data.settings.as_of)
            self._conditions[rows.table.name, text] = bound
        return np.asarray(self._conditions[rows.table.name, text].false_for(rows))

    def values(self, field: str, source: FieldSource, join: str, own: Rows) -> Any:
        if join == OWN:
            return self._read(field, source, own)
        if (field, source) not in self._joined_values:
            self._joined_values[field, source] = self._read(field, source, self.joined[join])
        return self._joined_values[field, source]

    def _read(self, field: str, source: FieldSource, rows: Rows) -> Any:
        kind = self.binding.field(field).kind
        if source.when:
            return self.holds(source.when, rows).astype(np.float64)
        if source.column is None:
            constant = Cells.written(_KINDS.get(kind, Kind.TEXT), [source.value])
            return picked(_typed(constant, field, kind), np.zeros(len(rows), dtype=np.int64))
        name = self.binding.split(source.column)[1]
        cells, markers = rows.cells(name), source.unset
        if source.is_test:
            return (
                _is_among(cells, source.among or source.not_among or ())
                == (source.not_among is None)
            ) * 1.0
        if (own := self.data.settings.tables.get(rows.table.name)) and name in own.columns:
            markers += own.columns[name].unset
        values = _typed(cells, field, kind)
        if not markers:
            return values
        marked = unset(cells, ColumnSettings(unset=markers))
        return picked(values, np.where(marked, -1, np.arange(len(rows))))


def _key(parts: list[pa.Array]) -> pa.Array:
    """Null only where every part is blank: a blank plant or variant is part of a wider key."""
    if len(parts) == 1:
        return parts[0]
    whole = joined_text([part.fill_null("") for part in parts], " / ")
    return pc.if_else(pc.coalesce(*parts).is_valid(), whole, text_scalar(None))


def _typed(cells: Cells, field: str, kind: str) -> Any:
    if kind == "number":
        return cells.numbers
    if kind == "flag":
        return _flags(cells, field)
    if kind != "date":
        return cells.unpadded
    days = cells.dates.astype("datetime64[D]").astype(np.int64)
    real = (days >= _EARLIEST) & ((days < _LATEST) | field.endswith("_from"))
    return np.where(real, days, np.nan)


def _is_among(cells: Cells, values: Iterable[str | None]) -> Mask:
    listed = Cells(replace(cells.column, spelling=Spelling()), pa.array(values, TEXT)).unpadded
    return mask_of(pc.is_in(cells.unpadded, listed))


def _flags(cells: Cells, field: str) -> Numbers:
    flags = np.where(np.isin(cells.numbers, (0, 1, -1)), np.abs(cells.numbers), cells.flags)
    if field in _WORDS and np.isnan(flags).any():
        word = pc.utf8_lower(pc.utf8_trim_whitespace(cells.raw))
        for meaning, side in zip((1, 0), _WORDS[field], strict=True):
            flags[mask_of(pc.is_in(word, pa.array(side.split(), TEXT)))] = meaning
    return flags


class View:
    """`at` holds, for the table and each join, the offset of the row behind each of the view's."""

    def __init__(
        self, reader: Reader, rows: Rows, at: dict[str, Positions], plain: bool = False
    ) -> None:
        self.reader, self.binding, self.rows, self.at = reader, reader.binding, rows, at
        # It has each of the rows once, in their order.
        self._plain = plain

    def __len__(self) -> int:
        return len(self.at[OWN])

    @property
    def extent(self) -> tuple[str, int, int]:
        """The same for each view that a reader makes of one slice."""
        return self.binding.where, int(self.rows.index[0]) if len(self.rows) else 0, len(self.rows)

    def narrowed(self, offsets: Positions) -> View:
        return View(self.reader, self.rows, {join: at[offsets] for join, at in self.at.items()})

    def distinct(self) -> View:
        values = {name: self.values(name) for name in self.binding.fields}
        repeats = pa.table({OWN: self.at[OWN], **values}).to_pandas().duplicated()
        return self.narrowed(np.flatnonzero(~repeats))

    def _rows(self, join: str) -> Rows:
        return self.rows if join == OWN else self.reader.joined[join]

    def _aligned(self, values: Any, join: str) -> Any:
        return values if join == OWN and self._plain else picked(values, self.at[join])

    def link(self, join: str) -> pa.Array:
        """Each row's key into a joined table."""
        return _key(
            [
                self._aligned(comparable(self._rows(before).cells(own.name), own, to), before)
                for before, own, to in self.reader.pairs(join)
            ]
        )

    def column(self, field: str) -> Column:
        """The column that a field comes from; the last, if there are several."""
        join, name = self.binding.origin(self.binding.fields[field][-1])
        return self._rows(join).table.columns[name] if name else Column(field)

    def _parts(self, field: str) -> list[Any]:
        parts = []
        for source in self.binding.fields[field]:
            join = self.binding.split(source.column)[0] if source.column else source.of or OWN
            values = self._aligned(self.reader.values(field, source, join, self.rows), join)
            parts.append(np.nan_to_num(values) if source.is_test else values)
        return parts

    def values(self, field: str) -> Any:
        """Text as an Arrow array. Numbers, days since 1970 and flags as floats."""
        parts = self._parts(field)
        if len(parts) == 1:
            return parts[0]
        if field in COMPOSITE:
            return _key(parts)
        if isinstance(parts[0], pa.Array):
            return pc.coalesce(*parts)
        if self.binding.field(field).kind == "flag":
            return np.fmin.reduce(parts)
        return pd.DataFrame(np.column_stack(parts)).bfill(axis=1)[0].to_numpy()

    def unreadable_flags(self) -> Iterator[tuple[str, str, str]]:
        """Each flag whose column says something else than yes or no, with one such value."""
        for field, sources in self.binding.fields.items():
            for source in sources if self.binding.field(field).kind == "flag" else ():
                if source.column and not source.is_test:
                    join, name = self.binding.split(source.column)
                    unknown = np.isnan(self.reader.values(field, source, join, self.rows))
                    if value := pc.min(self._rows(join).cells(name).text.filter(unknown)).as_py():
                        yield field, name, value

    def own_text(self, columns: list[str]) -> pd.Series[str]:
        """These columns of the table itself, mapped or not, as one value."""
        return text_series(row_text(self.rows.where(self.at[OWN]), columns))

    def label(self, field: str) -> str:
        """The user's name for a field."""
        sources = self.binding.fields.get(field)
        return (self.binding.origin(sources[-1])[1] if sources else None) or field

    def in_error(self, fields: tuple[str, ...]) -> Mask:
        """The rows where an earlier rule found an error in one of these fields, or in the key."""
        binding, found = self.binding, np.zeros(len(self), dtype=bool)
        origins = [binding.origin(s) for field in fields for s in binding.fields.get(field, ())]
        for join, at in self.at.items():
            rows = self._rows(join)
            columns = [column for own, column in origins if own == join and column]
            errors = self.reader.data.errors(rows.table.name, [*columns, *rows.table.key])
            if len(errors):
                found |= (at >= 0) & rows.index.isin(errors)[at]
        return found

    def places(self, field: str | None, at_source: bool) -> Iterator[Place]:
        left = np.ones(len(self), dtype=bool)
        own = Place(left, self.rows.table.name, None, self._positions(OWN), editable=False)
        if field is None:
            yield own
            return
        binding, sources = self.binding, self.binding.fields[field]
        # A wrong item on a line is the line's fault, though its code lies in another table.
        stays = binding.field(field).refers == "item" and not at_source
        one_of = field not in COMPOSITE and binding.field(field).kind != "flag"
        if one_of and len(sources) > 1:
            given = [mask_of(pa.array(p, from_pandas=True).is_valid()) for p in self._parts(field)]
            choices = list(zip(sources, [*given[:-1], left], strict=True))
        else:
            choices = [(sources[-1], left)]
        for source, has_value in choices:
            chosen, left = left & has_value, left & ~has_value
            join, column = binding.origin(source)
            editable = bool(source.column) and not source.is_test and (one_of or len(sources) == 1)
            table = binding.table_of(join)
            if join != OWN:
                there = (self.at[join] >= 0) & (table in self.reader.data.judged and not stays)
                yield replace(own, chosen=chosen & ~there, column=binding.link(join))
                chosen = chosen & there
            yield Place(chosen, table, column, self._positions(join), editable)

    def _positions(self, join: str) -> Positions:
        return self.rows.index[self.at[OWN]].to_numpy() if join == OWN else self.at[join]
