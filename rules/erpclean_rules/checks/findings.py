"""What a check gives back: findings as a frame, what it could not check, and what it assumed."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from string import Formatter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.core.messages import LANGUAGES, Catalogue, Text
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import TEXT, Positions, text_scalar, unchunked
from erpclean_rules.tables.table import text_series

# The position of a finding that is about a whole table.
WHOLE_TABLE = -1
# These rules find that cells of a row disagree, and cannot tell which of them was mistyped.
OF_SEVERAL_CELLS = [
    *("line-amount-mismatch", "date-order-reversed", "work-order-quantity-inconsistent"),
    *("uom-conversion-inconsistent", "item-planning-limits-conflict", "stock-value-inconsistent"),
]
# A message quotes no more of a cell than this; the finding's value is whole.
_QUOTED_CHARACTERS = 400
_NOTHING = text_scalar("")

# One value for all flagged rows; or an array with one for each; or a Series indexed by position,
# from which the flagged rows' values are picked.
PerRow = Any


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Repair(StrEnum):
    DERIVED = "derived"
    SUGGESTED = "suggested"
    NONE = "none"


class Message:
    """A catalogue entry and its values, each a `PerRow`, a `Text` or another `Message`."""

    def __init__(self, words: Catalogue, key: str, /, **values: PerRow) -> None:
        self.template = words.template(key)
        self.values = values

    def render(self, positions: Positions, language: str) -> pa.Array:
        parts: list[str | pa.Array] = []
        for part in self._parts(positions, language):
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            else:
                parts.append(part)
        if len(parts) == 1:
            return _texts(parts[0], positions)
        arrays = (text_scalar(part) if isinstance(part, str) else part for part in parts)
        return pc.binary_join_element_wise(*arrays, _NOTHING)

    def _parts(self, positions: Positions, language: str) -> Iterator[str | pa.Array]:
        yield ""
        for literal, name, _, _ in Formatter().parse(self.template[language]):
            yield literal
            value = self.values[name] if name else ""
            if isinstance(value, Message):
                yield from value._parts(positions, language)
            elif isinstance(value, Text):
                yield value[language]
            else:
                yield _quoted(value[language] if isinstance(value, dict) else value, positions)


def _quoted(value: PerRow, positions: Positions) -> str | pa.Array:
    if isinstance(value, str) and len(value) <= _QUOTED_CHARACTERS:
        return str(value)
    text = _texts(value, positions)
    text = text.fill_null(_NOTHING) if text.null_count else text
    if (pc.max(pc.binary_length(text)).as_py() or 0) <= _QUOTED_CHARACTERS:
        return text
    start = pc.utf8_slice_codeunits(text, 0, _QUOTED_CHARACTERS)
    cut = pc.binary_join_element_wise(start, text_scalar("…"), _NOTHING)
    return pc.if_else(pc.equal(start, text), text, cut)


def _values(value: PerRow, positions: Positions) -> pa.Array:
    if isinstance(value, pa.Array):
        return value
    if isinstance(value, pd.Series):
        aligned = len(value) == len(positions) and np.array_equal(value.index, positions)
        value = value if aligned else value.loc[pd.Index(positions)]
    elif not isinstance(value, np.ndarray | list | pd.Index):
        return pa.repeat(str(value) if isinstance(value, str) else value, len(positions))
    return unchunked(pa.array(value, from_pandas=True))


def _texts(value: PerRow, positions: Positions) -> pa.Array:
    """Values as canonical text. Round a computed number before it gets here."""
    if value is None or isinstance(value, str):
        return pa.repeat(text_scalar(value and str(value)), len(positions))
    array = _values(value, positions)
    if pa.types.is_floating(array.type):
        return Cells(Column("", Kind.NUMBER), array.cast(pa.float64())).text
    if pa.types.is_timestamp(array.type):
        return Cells(Column("", Kind.DATE), array.cast(TEXT)).text
    return array.cast(TEXT)


SCHEMA = pa.schema(
    {
        "table": TEXT,
        "row": pa.int64(),
        "column": TEXT,
        "rule": TEXT,
        "variant": TEXT,
        "kind": TEXT,
        "severity": TEXT,
        "proposed": TEXT,
        "repair": TEXT,
        "confidence": pa.float64(),
        "apply": pa.bool_(),
        "cause": TEXT,
        "rests_on": TEXT,
        "impact": pa.float64(),
        "evidence": TEXT,
        **{f"message_{language}": TEXT for language in LANGUAGES},
    }
)
# Two findings that agree in these are the same.
PLACE = ["table", "row", "column", "rule", "variant"]
_NAMES = SCHEMA.names
_NONE = SCHEMA.empty_table()


@dataclass(frozen=True)
class Findings:
    """One row for each finding, with the columns of `SCHEMA`."""

    data: pa.Table

    def __len__(self) -> int:
        return len(self.data)

    @property
    def frame(self) -> pd.DataFrame:
        frame: pd.DataFrame = self.data.to_pandas()
        return frame

    @staticmethod
    def concat(parts: Iterable[Findings]) -> Findings:
        return Findings(pa.concat_tables([part.data for part in parts if len(part)] or [_NONE]))


@dataclass(frozen=True)
class Withdrawn:
    """Findings on cells, by an earlier stage, that a later one has moved to the cell at fault."""

    findings: Findings


def flag(
    table: str,
    rows: pd.Series[bool] | pd.Index[int] | Positions,
    rule: str,
    message: Message,
    *,
    column: PerRow = None,
    variant: str = "",
    learned: bool = False,
    severity: PerRow = Severity.ERROR,
    proposed: PerRow = None,
    derived: PerRow = False,
    confidence: PerRow = 1.0,
    apply: PerRow = False,
    cause: PerRow = None,
    rests_on: PerRow = None,
    impact: PerRow = 0.0,
    evidence: Mapping[str, PerRow] | None = None,
) -> Findings:
    """Make a finding for each of `rows`: a boolean Series, or positions.

    variant: tells apart two checks of one rule on one cell, such as two of a user's conditions.
    proposed: the right value; missing for none, "" to blank the cell.
    derived: the proposal is provably right, and goes into the cleaned table.
    apply: the user asked for this guess to go into the cleaned table.
    cause: equal for the findings, in any table, that one fault explains.
    rests_on: what else than the cell's value makes a decision lapse when it changes.
    impact: what the fault would stop; a higher one ranks first within a severity.
    evidence: facts for a report to draw, stored as a JSON object; tuples hold for all rows.
    """
    chosen = rows.index[rows.to_numpy(dtype=bool)] if isinstance(rows, pd.Series) else rows
    positions = np.asarray(chosen, dtype=np.int64)
    if not len(positions):
        return Findings(_NONE)
    proposals = _texts(proposed, positions)
    repair, applied = Repair.NONE, False
    if proposed is not None:
        offered = proposals.is_valid()
        proven = pc.and_(offered, _values(derived, positions))
        guess = pc.if_else(offered, Repair.SUGGESTED.value, Repair.NONE.value)
        repair = pc.if_else(proven, Repair.DERIVED.value, guess)
        applied = pc.or_(proven, pc.and_(offered, _values(apply, positions)))
    texts = {
        "table": table,
        "column": column,
        "rule": rule,
        "variant": variant,
        "kind": "learned" if learned else "rule",
        "severity": severity,
        "repair": repair,
        "cause": cause,
        "rests_on": rests_on,
        "evidence": _json(evidence, positions) if evidence else None,
    }
    columns = {name: _texts(value, positions) for name, value in texts.items()}
    columns |= {f"message_{own}": message.render(positions, own) for own in LANGUAGES}
    columns |= {
        "row": pa.array(positions),
        "proposed": proposals,
        "apply": _values(applied, positions),
        "confidence": _values(confidence, positions).cast(pa.float64()),
        "impact": _values(impact, positions).cast(pa.float64()),
    }
    return Findings(pa.Table.from_arrays([columns[name] for name in _NAMES], schema=SCHEMA))


def _json(evidence: Mapping[str, PerRow], positions: Positions) -> str | pa.Array:
    if all(isinstance(value, tuple) for value in evidence.values()):
        return json.dumps(evidence, ensure_ascii=False)
    frame = pa.table({name: _values(v, positions) for name, v in evidence.items()}).to_pandas()
    lines = frame.to_json(orient="records", lines=True, force_ascii=False, date_format="iso")
    return pa.array(lines.split("\n")[:-1], TEXT)


def shown(value: PerRow, positions: Positions) -> pd.Series[str]:
    """Values as a message would show them, for building longer text."""
    return text_series(_texts(value, positions), pd.Index(positions))


@dataclass(frozen=True)
class Scope:
    """The findings of one rule in one table: of any column or variant, unless one is named."""

    table: str
    rule: str
    column: str | None = None
    variant: str | None = None

    def enclosing(self) -> set[Scope]:
        """This scope, and each wider one that takes it in."""
        columns, variants = (None, self.column), (None, self.variant)
        return {Scope(self.table, self.rule, c, v) for c in columns for v in variants}


@dataclass(frozen=True, eq=False)
class NotChecked:
    """Why a scope, or just some of its rows, was not judged. Its old findings are not fixed."""

    scope: Scope
    reason: Text
    rows: Positions | None = None
    # The check raised an exception, so the run does not pass `--fail-on`.
    has_failed: bool = False


@dataclass(frozen=True)
class Note:
    """Something that the run assumed or learned, such as a convention, for the report."""

    table: str | None
    text: Text
    # For the report alone: the closing summary has room only for what may be news.
    quiet: bool = False
