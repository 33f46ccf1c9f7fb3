"""A condition, fitted to the kinds of one table's columns and worked out on its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.expressions.conditions import Condition
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.keys import evaluate
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.stored import NATIVE, Mask, mask_of
from erpclean_rules.tables.table import Rows, Table

# Floats that need more decimal places than this were computed, not typed.
_TYPED_PLACES = 9
_INEXACT = 99


class ConditionError(Exception):
    """DuckDB could not evaluate a condition."""


class _Operand(NamedTuple):
    # Its name in the SQL, which is the same in every condition on one table.
    slot: str
    column: str
    as_text: bool
    # Empty and whitespace-only text is passed as NULL.
    blank_is_null: bool


@dataclass(frozen=True)
class BoundCondition:
    """A condition, ready for any slice of one table."""

    sql: str
    operands: tuple[_Operand, ...]
    # The columns that must parse for it to be judged.
    typed: tuple[str, ...]

    @classmethod
    def bind(cls, condition: Condition, table: Table, today: date) -> BoundCondition:
        operands: list[_Operand] = []
        decimals = {name: _decimal_type(table, name) for name in condition.columns}

        def operand(name: str, as_text: bool, is_null_tested: bool) -> str:
            # A column without values has no kind, and must fit whatever it is compared with.
            if not as_text and not _has_values(table, name):
                return "NULL"
            exact = decimals[name] if not as_text else None
            from_text = exact is not None and not table.stored_types(name) <= NATIVE
            slot = f"c{list(table.columns).index(name)}{'t' if as_text or from_text else 'v'}"
            slot += "n" if is_null_tested else ""
            operands.append(_Operand(slot, name, as_text or from_text, is_null_tested))
            return f"TRY_CAST({slot} AS {exact})" if exact else slot

        sql = condition.sql(operand, today)
        typed = tuple(name for name, as_text in condition.columns.items() if not as_text)
        return cls(sql, tuple(operands), typed)

    def false_for(self, rows: Rows) -> Mask:
        return false_for_each([self], rows)[0]

    def clash(self, table: Table) -> str | None:
        """Why it does not fit the types of its columns, as a trial on no rows shows."""
        none = _given([self], table.take(np.empty(0, dtype=np.int64)))
        return _clash(self, tuple((slot, values.type) for slot, values in none.items()))


def false_for_each(conditions: Sequence[BoundCondition], rows: Rows) -> list[Mask]:
    """In one query, whose planning costs a small table more than its rows."""
    falses = _falses(conditions, _given(conditions, rows), len(rows))
    for condition, false in zip(conditions, falses, strict=True):
        # A cell that does not parse has its own finding.
        for name in condition.typed if false.any() else ():
            false &= ~rows.cells(name).unparseable
    return falses


def _given(conditions: Sequence[BoundCondition], rows: Rows) -> dict[str, pa.Array]:
    operands = dict.fromkeys(own for condition in conditions for own in condition.operands)
    return {o.slot: _operand(rows.cells(o.column), o.as_text, o.blank_is_null) for o in operands}


def _falses(
    conditions: Sequence[BoundCondition], given: Mapping[str, pa.Array], length: int
) -> list[Mask]:
    sql = ", ".join(f"({own.sql}) AS v{number}" for number, own in enumerate(conditions))
    try:
        results = evaluate(sql, given or {"none": pa.nulls(length)})
    except duckdb.Error as error:
        reason = str(error).splitlines()[0].partition(": ")[2].partition(" - an explicit")[0]
        for slot, name, *_ in (own for condition in conditions for own in condition.operands):
            reason = reason.replace(f"column {slot}", f"column {name}")
        raise ConditionError(reason.partition(". You might")[0].rstrip(".")) from None
    for own, verdicts in zip(conditions, results, strict=True):
        if verdicts.type != pa.bool_() and (own.operands or verdicts.null_count < len(verdicts)):
            raise ConditionError("the result is not true or false")
    return [mask_of(pc.invert(verdicts.cast(pa.bool_()))) for verdicts in results]


@lru_cache(maxsize=1024)
def _clash(condition: BoundCondition, types: tuple[tuple[str, pa.DataType], ...]) -> str | None:
    try:
        _falses([condition], {slot: pa.nulls(0, own) for slot, own in types}, 0)
    except ConditionError as error:
        return str(error)
    return None


def _has_values(table: Table, name: str) -> bool:
    first = Cells(table.columns[name], table.stored(table.slices[0], name)[:1])
    return not (first.blank.all() and all(rows.cells(name).blank.all() for rows in table.rows()))


def _decimal_type(table: Table, name: str) -> str | None:
    """The SQL type in which a column's sums are exact, as 0.1 + 0.2 = 0.3 must be."""
    kind = table.columns[name].kind
    if not kind.numeric or table.stored_types(name) == {pa.int64()}:
        return None
    places = max(_places(rows.cells(name)) for rows in table.rows())
    return "DOUBLE" if places > 18 else f"DECIMAL(38, {places})"


def _places(cells: Cells) -> int:
    numbers = cells.numbers[~np.isnan(cells.numbers)]
    if len(numbers) and np.abs(numbers).max() >= 1e19:
        return _INEXACT
    if not cells.native:
        text = cells.text.filter(~np.isnan(cells.numbers)).unique()
        fractions = pc.replace_substring_regex(text, r"^[^.]*\.?", "")
        return int(pc.max(pc.utf8_length(fractions)).as_py() or 0)
    for places in range(_TYPED_PLACES + 1):
        numbers = numbers[np.abs(numbers.round(places) - numbers) > 4 * np.spacing(np.abs(numbers))]
        if not len(numbers):
            return places
    return _INEXACT


def _operand(cells: Cells, as_text: bool, blank_is_null: bool) -> pa.Array:
    kind = cells.column.kind
    if kind in (Kind.TEXT, Kind.BINARY):
        # An ERP stores "no value" as NULL, '' or ' '. In a comparison, a blank stays a value.
        if blank_is_null:
            return cells.unpadded
        return pc.utf8_rtrim(cells.raw, " ") if cells.column.padded else cells.raw
    if as_text:
        return cells.text
    if kind is Kind.DATE:
        return cells.moments
    if kind is Kind.BOOLEAN:
        return pa.array(cells.flags, from_pandas=True).cast(pa.bool_())
    return (
        cells.stored
        if cells.stored.type == pa.int64()
        else pa.array(cells.numbers, from_pandas=True)
    )
