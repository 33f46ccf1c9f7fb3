"""Each column's type, blanks, bounds, values and pattern, as a pandera schema.

pandera is given typed views, in which a blank, an "unset" marker or a cell that does not parse
does not count. So each of those is reported once, and hides no other failure in its column.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandera.pandas as pandera

from erpclean_rules.checks.comparison import _canonical, unset
from erpclean_rules.checks.findings import Message, NotChecked, Scope, flag
from erpclean_rules.checks.protocol import Check, Dataset, Judge, Outcome
from erpclean_rules.config.constraints import ColumnSettings, bound_value
from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import prefixed
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import Mask, mask_of
from erpclean_rules.tables.table import Rows, Table, text_series

words = Catalogue(__file__)

MISSING = "value-required-missing"
UNPARSEABLE = "value-unparseable"
OUT_OF_RANGE = "value-out-of-range"
_UNDECLARED = ColumnSettings()

View = Literal["blank", "unparseable", "number", "date", "code", "written"]


@dataclass(frozen=True)
class Constraint:
    view: View
    # The arguments of a pandera check: the name of a built-in one and its operand, or a function.
    test: tuple[str, object] | Callable[[pd.Series[str]], pd.Series[bool]]
    rule: str
    wording: str
    facts: Mapping[str, object] = field(default_factory=dict)


@dataclass
class ColumnsCheck(Check):
    table: str
    columns: Mapping[str, Column]
    declared: Mapping[str, ColumnSettings]

    def covers(self) -> Iterator[Scope]:
        for name, column in self.columns.items():
            for constraint in _constraints(column, self.declared.get(name, _UNDECLARED)):
                yield Scope(self.table, constraint.rule, name)

    def reads(self) -> list[tuple[str, str]]:
        return [(self.table, name) for name in self.columns]

    def learn(self, data: Dataset) -> Iterator[Outcome | Judge]:
        table = data.tables[self.table]
        for name, column in table.columns.items():
            own = self.declared.get(name, _UNDECLARED)
            if column.required and not own.required and (blanks := _usual_blanks(table, column)):
                reason = words("blank-is-usual", column=name, blanks=blanks)
                yield NotChecked(Scope(self.table, MISSING, name), reason)
                column = replace(column, required=False)
            if constraints := list(_constraints(column, own)):
                yield Judge(self.table, _ColumnJudge(name, own, constraints))


@dataclass
class _ColumnJudge:
    name: str
    own: ColumnSettings
    constraints: Sequence[Constraint]

    @cached_property
    def schema(self) -> pandera.Column:
        # The first use imports pandera, which takes longer than a small run that needs no check.
        checks = [
            pandera.Check(test) if callable(test) else getattr(pandera.Check, test[0])(test[1])
            for test in (constraint.test for constraint in self.constraints)
        ]
        return pandera.Column(checks=checks, name=self.name)

    def __call__(self, rows: Rows) -> Iterator[Outcome]:
        cells = rows.cells(self.name)
        for number, constraint in enumerate(self.constraints):
            fails, on_text = partial(self._fails, number), constraint.view in ("code", "written")
            failed = cells.where_values(fails) if on_text else fails(cells)
            if failed.any():
                yield self._flag(rows.where(failed), constraint)

    def _fails(self, number: int, cells: Cells) -> Mask:
        view = self.constraints[number].view
        counted = _counted(cells, view, self.own)
        if not counted.any():
            return counted
        # Only each check's verdicts are asked for: `validate` gathers a report that nothing here
        # reads, and an environment variable can switch it off in silence.
        check, values = self.schema.checks[number], _view(cells, view, self.own)
        passed = check.get_backend(values)(check).apply(values)
        return np.asarray(counted & ~passed.to_numpy(dtype=bool))

    def _flag(self, bad: Rows, constraint: Constraint) -> Outcome:
        value, rule, table = bad.cells(self.name).text, constraint.rule, bad.table.name
        said = Message(words, constraint.wording, column=self.name, value=value, **constraint.facts)
        # One value that is off the list is one fault, however many rows have it.
        off_list = constraint.view == "code"
        cause = prefixed(f"{rule} {table} {self.name} ", value) if off_list else None
        return flag(table, bad.index, rule, said, column=self.name, cause=cause)


def _usual_blanks(table: Table, column: Column) -> int:
    """Many ERPs make every text NOT NULL and write "" for none: a convention, not a fault."""
    if column.kind is not Kind.TEXT or table.key == (column.name,):
        return 0
    blanks = sum(int(rows.cells(column.name).blank.sum()) for rows in table.rows())
    return blanks if blanks >= max(5, table.length / 10) else 0


def _constraints(column: Column, own: ColumnSettings) -> Iterator[Constraint]:
    if column.required:
        yield Constraint("blank", ("eq", False), MISSING, "required")
    if column.typed and column.kind not in (Kind.TEXT, Kind.BINARY):
        expected = {"expected": words.template(f"a-{column.kind}")}
        yield Constraint("unparseable", ("eq", False), UNPARSEABLE, "unparseable", expected)
    bounded: View = "date" if own.bound_kind is Kind.DATE else "number"
    if own.min is not None:
        least = _limit(own.min, upper=False)
        yield Constraint(bounded, ("ge", least), OUT_OF_RANGE, "below", {"bound": own.min})
    if own.max is not None:
        most = _limit(own.max, upper=True)
        yield Constraint(bounded, ("le", most), OUT_OF_RANGE, "above", {"bound": own.max})
    if own.values is not None:
        allowed = _canonical(column, own.values)
        facts = {"allowed": listed(allowed)}
        yield Constraint("code", ("isin", allowed), OUT_OF_RANGE, "not-listed", facts)
    if own.pattern is not None:
        # `str_matches` would be content with a prefix.
        whole = partial(_matches_whole, own.pattern)
        yield Constraint("written", whole, OUT_OF_RANGE, "pattern", {"pattern": own.pattern})


def _limit(bound: str, upper: bool) -> float | datetime:
    value = bound_value(bound)
    if isinstance(value, Decimal):
        return float(value)
    # A last day takes in the whole of that day.
    return datetime.combine(value, time.max) if upper and value.time() == time.min else value


def _matches_whole(pattern: str, text: pd.Series[str]) -> pd.Series[bool]:
    matches = pc.match_substring_regex(pa.array(text), f"^(?:{pattern})$")
    return pd.Series(mask_of(matches), text.index, copy=False)


def _counted(cells: Cells, view: View, own: ColumnSettings) -> Mask:
    """The cells that could fail a check on this view."""
    marked = unset(cells, own)
    if view == "blank":
        return cells.blank | marked
    if view == "unparseable":
        return cells.unparseable & ~marked
    missing = cells.blank
    if view == "date":
        missing = np.isnat(cells.dates)
    elif view == "number" and cells.stored.type != pa.int64():
        missing = np.isnan(cells.numbers)
    return ~(missing | cells.unparseable | marked)


def _view(cells: Cells, view: View, own: ColumnSettings) -> pd.Series[Any]:
    if view in ("blank", "unparseable"):
        return pd.Series(_counted(cells, view, own), copy=False)
    if view in ("number", "date"):
        return pd.Series(
            cells.dates if view == "date" else _clear_of_bounds(cells, own), copy=False
        )
    canonical = view == "code" or cells.column.kind is Kind.TEXT
    return text_series(cells.unpadded if canonical else cells.raw)


def _clear_of_bounds(cells: Cells, own: ColumnSettings) -> np.ndarray:
    """The numbers. One that, as a float, only rounds to a bound is moved to its true side of it."""
    bounds = [Decimal(text) for text in (own.min, own.max) if text is not None]
    if cells.native and all(abs(b) < 2**53 and Decimal(repr(float(b))) == b for b in bounds):
        return np.asarray(cells.stored.to_numpy(zero_copy_only=False))
    numbers = cells.numbers
    for bound in bounds:
        ties = np.flatnonzero(cells.numbers == float(bound))
        digits = Cells(cells.column, cells.stored.take(ties)).text.dictionary_encode()
        sides = np.array([int(Decimal(d).compare(bound)) for d in digits.dictionary.to_pylist()])
        if sides.any():
            side = sides[digits.indices.to_numpy()]
            numbers = numbers.copy()
            numbers[ties] += side * np.abs(np.spacing(float(bound)))
    return numbers
