"""How each column of a file spells its numbers and dates.

A setting goes first, then the column's own values, the file's other columns, and its separator.
What only the last two settle is said in a note. What nothing settles becomes the column's `Doubt`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.core.errors import Problem
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.core.threads import side_by_side
from erpclean_rules.tables import dates, numbers
from erpclean_rules.tables.kinds import Doubt, Kind, Mark, Order, Spelling
from erpclean_rules.tables.stored import TEXT, Positions, all_bytes, byte_view, mask_of, matches
from erpclean_rules.tables.table import SHEET_ROW, Table

words = Catalogue(__file__)

MARKS: tuple[Mark, ...] = get_args(Mark)
_ORDERS: tuple[Order, ...] = get_args(Order)
SYMBOLS = "%$€£¥￥"
_BEGINS_VALUE = f"0123456789+-−.,( \t\xa0{SYMBOLS}"
_ONES = bytes.maketrans(b"23456789", b"11111111")
# A fraction with three decimals, or thousands.
_EITHER = r"^\D*[1-9]\d?\d?[{}]\d{{3}}\D*$"
_NO_WORD = r"^[^A-DF-Za-df-z:/]+$"
# Also how some plants write their codes, so it proves no decimal comma.
_DOTTED = r"^\s*\d+(\.\d{3}){2,}\s*$"


@dataclass(frozen=True)
class Clues:
    """What is known of a file before its values are looked at."""

    decimal: Mark | None = None
    order: Order | None = None
    delimiter: str = ""
    # Columns that hold fractions written by the reader itself, from a workbook's true numbers.
    pointed: frozenset[str] = frozenset()


@dataclass
class _Survey:
    """Counts of one column's cells."""

    filled: int = 0
    symbol: str = ""
    # Mostly numbers. A few among names or codes say nothing about the file.
    numeric: bool = False
    # Numbers with this decimal mark only.
    proving: Counter[Mark] = field(default_factory=Counter)
    # Numbers such as 1,234, by the mark that they hold.
    either: Counter[Mark] = field(default_factory=Counter)
    # Dates that need an order, and how many each order can read.
    unordered: int = 0
    dotted: int = 0
    # With a year of two digits. These may be codes, such as 01.02.03.
    short: int = 0
    readable: Counter[Order] = field(default_factory=Counter)

    @property
    def mark(self) -> Mark | None:
        points, commas = self.proving["."], self.proving[","]
        return None if points == commas else "." if points > commas else ","

    @property
    def orders(self) -> list[Order]:
        """The orders that read most of its dates."""
        most = max(self.readable.values(), default=0)
        return [order for order in _ORDERS if self.readable[order] == most > 0]


def infer_spellings(table: Table, clues: Clues) -> tuple[Table, list[Text]]:
    """The table with a spelling for each column of text, and what the user should be told."""
    names = [
        name
        for name, column in table.columns.items()
        if not column.typed and table.stored_types(name) == {TEXT}
    ]
    surveyed = side_by_side(partial(_survey, table, clues), names, len(table.slices) > 1)
    surveys = dict(zip(names, surveyed, strict=True))
    file_mark = _file_mark(surveys, clues)
    proven = {own.orders[0] for own in surveys.values() if _proves_order(own)}
    columns, notes = [], []
    borrowed: dict[tuple[str, Mark | Order], list[str]] = {}
    for name, survey in surveys.items():
        mark, own_mark = _choose_mark(survey, file_mark, clues, name in clues.pointed)
        order, own_order = _choose_order(survey, proven, file_mark, clues)
        doubt = None
        if mark is None:
            doubt = _doubt(table, name, Kind.NUMBER, _EITHER.format(".,"))
        elif not own_mark:
            borrowed.setdefault(("decimal", mark), []).append(name)
        if order is None and survey.orders:
            unsure = _doubt(table, name, Kind.DATE, r"^\s*\d\d?[-/.]\d\d?[-/.]\d")
            # A few such cells among others are findings, and no reason to stop.
            if survey.unordered * 2 >= survey.filled:
                doubt = unsure
            elif not survey.short:
                notes.append(unsure.reason)
        elif order and not own_order:
            borrowed.setdefault(("order", order), []).append(name)
        if doubt and (survey.numeric if doubt.about is Kind.NUMBER else not survey.short):
            notes.append(words("read-as-text", reason=doubt.reason))
        example = _example(table, name)
        spelling = Spelling(mark or ".", order, True, survey.symbol, example, doubt)
        columns.append(replace(table.columns[name], spelling=spelling))
    for (what, choice), own in borrowed.items():
        how = words(f"choice-{choice}")
        notes.append(words(f"borrowed-{what}", table=table.name, columns=listed(own), choice=how))
    return table.with_columns(columns), notes


def doubts(tables: Mapping[str, Table]) -> Iterator[Problem]:
    """A problem for each column that a check needs as numbers or dates, but that is ambiguous."""
    for table in tables.values():
        for column in table.columns.values():
            doubt = column.spelling.doubt
            if doubt and doubt.about is (Kind.NUMBER if column.kind.numeric else column.kind):
                yield Problem("", doubt.reason)


def _slices(table: Table, name: str) -> Iterator[pa.Array]:
    return (rows.stored(name) for rows in table.rows())


def _survey(table: Table, clues: Clues, name: str) -> _Survey:
    survey = _Survey()
    seen: Counter[str] = Counter()
    for text in _slices(table, name):
        survey.filled += len(text) - text.null_count
        data = all_bytes(text) if may_begin_with(text, _BEGINS_VALUE) else b""
        signs = "%$" if data.isascii() else SYMBOLS
        seen.update({sign: data.count(sign.encode()) for sign in signs if sign.encode() in data})
        seen.update(mark for mark in ",./-" if mark.encode() in data)
    survey.symbol = next((sign for sign in SYMBOLS if seen[sign] * 2 > survey.filled), "")
    if not clues.decimal and (seen["."] or seen[","]):
        _count_numbers(survey, _slices(table, name))
    if not clues.order and (seen["."] or seen["/"] or seen["-"]):
        _count_dates(survey, _slices(table, name))
    return survey


def may_begin_with(text: pa.Array, characters: str) -> bool:
    """False only if no cell does. It looks at first bytes, which is quicker than a pattern."""
    data, edges = byte_view(text)
    wanted = np.zeros(256, dtype=bool)
    wanted[[character.encode()[0] for character in characters]] = True
    return len(data) > 0 and bool(wanted.take(data.take(edges[:-1], mode="clip")).any())


def _count_numbers(survey: _Survey, slices: Iterator[pa.Array]) -> None:
    numeric = 0
    for text in slices:
        if bare := next((mark for mark in MARKS if numbers.parse_bare(text, mark)), None):
            either = int(matches(_with_three_decimals(text, bare), _EITHER.format(bare)).sum())
            survey.either[bare] += either
            survey.proving[bare] += all_bytes(text).count(bare.encode()) - either
            numeric += len(text) - text.null_count
            continue
        distinct, weights = counted(digit_shapes(text.filter(matches(text, _NO_WORD))))
        spellings = (Spelling(mark, saved=True, symbol=survey.symbol) for mark in MARKS)
        point, comma = (
            mask_of(numbers.parse_numbers(distinct, s).plain.is_valid()) for s in spellings
        )
        numeric += int(weights[point | comma].sum())
        survey.proving["."] += int(weights[point & ~comma].sum())
        survey.proving[","] += int(weights[comma & ~point & ~matches(distinct, _DOTTED)].sum())
        for mark in MARKS:
            either_way = point & comma & matches(distinct, _EITHER.format(mark))
            survey.either[mark] += int(weights[either_way].sum())
    survey.numeric = numeric * 2 >= survey.filled


def digit_shapes(text: pa.Array) -> pa.Array:
    """With 1 for each digit but 0. That leaves few distinct numbers, each spelled as it was."""
    data, edges = byte_view(text)
    buffers = (edges, data.tobytes().translate(_ONES))
    shapes = pa.LargeStringArray.from_buffers(len(text), *map(pa.py_buffer, buffers))
    return shapes.filter(text.is_valid()) if text.null_count else shapes


def counted(text: pa.Array) -> tuple[pa.Array, Positions]:
    """Each distinct value, and how many cells hold it."""
    counts = pc.value_counts(text)
    return counts.field("values"), counts.field("counts").to_numpy()


def _with_three_decimals(text: pa.Array, mark: Mark) -> pa.Array:
    data, edges = byte_view(text)
    long = np.flatnonzero(np.diff(edges) > 4)
    return text.take(long[data[edges[long + 1] - 4] == ord(mark)])


def _count_dates(survey: _Survey, slices: Iterator[pa.Array]) -> None:
    for text in filter(len, map(dates.needing_order, slices)):
        distinct, weights = counted(text)
        survey.unordered += len(text)
        survey.dotted += int(weights[matches(distinct, r"^\s*\d+\.")].sum())
        survey.short += int(weights[~matches(distinct, r"^\S*\d{4}")].sum())
        for order in _ORDERS:
            read = dates.parse_dates(distinct, Spelling(order=order), expected=True)
            survey.readable[order] += int(weights[mask_of(read.is_valid())].sum())


def _file_mark(surveys: Mapping[str, _Survey], clues: Clues) -> Mark | None:
    numeric = [own for name, own in surveys.items() if own.numeric and name not in clues.pointed]
    marks = {own.mark for own in numeric}
    if clues.delimiter == ";" and "," in marks:
        return ","
    proving = sum((own.proving for own in numeric), Counter[Mark]())
    return _Survey(proving=proving).mark


def _choose_mark(
    survey: _Survey, file_mark: Mark | None, clues: Clues, pointed: bool
) -> tuple[Mark | None, bool]:
    """The decimal mark, if it can be told, and whether the column needed no help with it."""
    if clues.decimal or pointed:
        return clues.decimal or ".", True
    if survey.mark == "," and clues.delimiter != ";":
        # One 2,5 is a slip where the file has points, and must not turn 1.125 into 1125.
        if file_mark == "." and survey.proving[","] * 10 < survey.filled:
            return ".", True
        if survey.either["."] > survey.proving[","]:
            return None, False
    if survey.mark:
        return survey.mark, True
    if not survey.either.total():
        return file_mark or ".", True
    if not survey.either[","] and clues.delimiter == ",":
        return ".", True
    if file_mark:
        return file_mark, file_mark == "." and not survey.either[","]
    if clues.delimiter == ";":
        # Spreadsheets use semicolons where the comma is the decimal mark; programs do anywhere.
        return (None if survey.either["."] else ","), False
    return (None, False) if survey.either[","] else (".", True)


def _proves_order(survey: _Survey) -> bool:
    most = max(survey.readable.values(), default=0)
    return len(survey.orders) == 1 and most * 2 > survey.filled and not survey.short


def _choose_order(
    survey: _Survey, proven: set[Order], file_mark: Mark | None, clues: Clues
) -> tuple[Order | None, bool]:
    """The order of a date's parts, if it can be told, and whether the column needed no help."""
    orders = survey.orders
    if clues.order or len(orders) < 2:
        return clues.order or next(iter(orders), None), True
    if survey.short:
        return None, False
    if len(proven) == 1 and proven <= set(orders):
        return next(iter(proven)), False
    # Nobody who writes dates with points, or decimals with commas, puts the month first.
    continental = survey.dotted == survey.unordered or file_mark == ","
    if (
        "dmy" in orders
        and not proven
        and (continental or (clues.delimiter == ";" and not file_mark))
    ):
        return "dmy", False
    return None, False


def _doubt(table: Table, name: str, about: Kind, pattern: str) -> Doubt:
    hits = ((rows, np.flatnonzero(matches(rows.stored(name), pattern))) for rows in table.rows())
    first = next(rows.where(found[:1]) for rows, found in hits if len(found))
    value, row = (first.stored(column)[0].as_py() for column in (name, SHEET_ROW))
    facts = {"table": table.name, "column": name, "value": value.strip(), "row": row}
    return Doubt(about, words(f"ambiguous-{about}", **facts))


def _example(table: Table, name: str) -> str:
    """Of the first values, the shortest in the commonest shape: 3/5/2024 shows more than 12/25."""
    first: list[str] = []
    for text in _slices(table, name):
        first += (text[:30] if text.null_count == 0 else text.drop_null()[:30]).to_pylist()
        if len(first) >= 30:
            break
    shapes: dict[str, list[str]] = {}
    for value in (value.strip()[:40] for value in first[:30]):
        shapes.setdefault(re.sub(r"[0-9A-Za-z]+", "0", value), []).append(value)
    commonest = max(shapes.values(), key=len) if shapes else [""]
    return min(commonest, key=len)
