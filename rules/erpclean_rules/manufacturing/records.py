"""What a rule is given, the rows of one role, and what it gives back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from erpclean_rules.config.roles import roles
from erpclean_rules.core.caching import once
from erpclean_rules.core.messages import Text
from erpclean_rules.manufacturing.views import View
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.lookup import Codes, Numbers, arrow, groups
from erpclean_rules.tables.stored import TEXT, Mask, Positions
from erpclean_rules.tables.table import text_series


class Records:
    """The rows of a role's tables, one table after another. A field that is not mapped is blank."""

    def __init__(self, views: Sequence[View]) -> None:
        self.views = views
        self._supplied: dict[str, Codes] = {}
        self._length = sum(map(len, views))

    def __len__(self) -> int:
        return self._length

    @property
    def partial(self) -> bool:
        return any(view.reader.partial for view in self.views)

    @property
    def role(self) -> str:
        return self.views[0].binding.role if self.views else ""

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(view.binding.table for view in self.views))

    @property
    def tables(self) -> Positions:
        """For each row, the number of its table."""
        return np.repeat(np.arange(len(self.views)), [len(view) for view in self.views])

    def each(self) -> Iterator[tuple[View, slice]]:
        start = 0
        for view in self.views:
            yield view, slice(start, start + len(view))
            start += len(view)

    def has(self, *fields: str) -> bool:
        return all(any(name in view.binding.fields for view in self.views) for name in fields)

    def mapped(self, field: str) -> Mask:
        """The rows of the tables that have this field."""
        has = np.array([field in view.binding.fields for view in self.views], dtype=bool)
        if len(has) == 1:
            return np.full(len(self), has[0])
        return np.repeat(has, [len(view) for view in self.views])

    def code(self, field: str) -> Codes:
        return self._supplied[field] if field in self._supplied else self.written(field)

    def written(self, field: str) -> Codes:
        """The code in the cell, even where another is supplied."""

        def read() -> Codes:
            parts = [
                view.values(field) if field in view.binding.fields else pa.nulls(len(view), TEXT)
                for view in self.views
            ]
            whole = parts[0] if len(parts) == 1 else pa.concat_arrays([pa.nulls(0, TEXT), *parts])
            return text_series(whole)

        return once(self, ("code", field), read)

    def number(self, field: str, blank: float | None = None) -> Numbers:
        """Also a date, as days since 1970, and a flag, as 1, 0 or NaN."""
        if not self.has(field):
            return np.broadcast_to(np.nan if blank is None else float(blank), len(self))

        def read() -> Numbers:
            found = np.full(len(self), np.nan)
            for view, own in self.each():
                if field in view.binding.fields:
                    found[own] = view.values(field)
            return found

        numbers = once(self, ("number", field), read)
        return numbers if blank is None else np.where(np.isnan(numbers), blank, numbers)

    def yes(self, *fields: str) -> Mask:
        """The rows where any of these flags is set."""
        found = np.zeros(len(self), dtype=bool)
        for name in filter(self.has, fields):
            found |= self.number(name) == 1
        return found

    def no(self, field: str) -> Mask:
        return self.number(field) == 0 if self.has(field) else np.zeros(len(self), dtype=bool)

    def values(self, field: str) -> Any:
        kind = self.views[0].binding.field(field).kind
        return self.code(field) if kind in ("code", "text") else self.number(field)

    def frame(self) -> pd.DataFrame:
        """Every field of the role, with dates as dates and flags as true or false."""
        typed: dict[str, Callable[[str], Any]] = {
            "date": lambda name: dated(self.number(name)).to_pandas(),
            "flag": lambda name: ~self.no(name) if name == "active" else self.yes(name),
        }
        fields = roles()[self.role].fields.items()
        return pd.DataFrame({n: typed.get(field.kind, self.values)(n) for n, field in fields})

    def supply(self, field: str, values: Codes) -> None:
        """Give a field that the table only implies, or has mistyped."""
        self._supplied[field] = values

    def groups(self, *fields: str) -> Positions:
        mapped = [self.values(name) for name in fields if self.has(name)]
        return groups(*mapped) if mapped else np.zeros(len(self), dtype=np.int64)

    def key(self, *fields: str) -> Codes:
        """Several codes as one, to match them with another table's."""
        return key(*map(self.code, fields))

    def in_error(self, *fields: str) -> Mask:
        return np.concatenate([np.zeros(0, bool), *(view.in_error(fields) for view in self.views)])

    def unreadable(self, field: str) -> Mask:
        """Filled with no number or date. That has a finding of its own, and is not a blank."""
        if not self.has(field) or self.views[0].binding.field(field).kind not in ("number", "date"):
            return np.zeros(len(self), dtype=bool)
        blank = np.isnan(self.number(field))
        return blank & self.in_error(field) if blank.any() else blank

    def flag(
        self, chosen: Mask | Positions, field: str | None, say: str | Text, **facts: Any
    ) -> Flagged:
        """Each fact is one value, or one for each row of a mask, or one for each position."""
        if chosen.dtype == bool:
            chosen = np.flatnonzero(chosen)
            facts = part(facts, chosen)
        facts = {n: arrow(v) if isinstance(v, pd.Series) else v for n, v in facts.items()}
        named = {name: facts.pop(name) for name in Flagged.__annotations__ if name in facts}
        return Flagged(self, np.asarray(chosen, np.int64), field, say, values=facts, **named)

    def skip(self, chosen: Mask, field: str, reason: Text, rule: str | None = None) -> Skipped:
        return Skipped(self, np.flatnonzero(chosen), field, reason, rule)


def key(*codes: Codes) -> Codes:
    return text_series(joined_text([arrow(own).fill_null("") for own in codes]))


def part(value: Any, offsets: Positions) -> Any:
    if isinstance(value, dict):
        return {name: part(own, offsets) for name, own in value.items()}
    if isinstance(value, pd.Series):
        return arrow(value.iloc[offsets])
    if isinstance(value, np.ndarray):
        return value[offsets]
    return arrow(value.take(offsets)) if isinstance(value, pa.Array | pa.ChunkedArray) else value


def dated(days: Numbers) -> pa.Array:
    """Days since 1970 as dates, for a message or a proposal."""
    real = np.isfinite(days)
    return pa.array(np.where(real, days, 0).astype("datetime64[D]").astype("M8[us]"), mask=~real)


@dataclass(frozen=True, eq=False)
class Flagged:
    """Rows that break a rule. `say` names the message, which may quote any field."""

    records: Records
    offsets: Positions
    field: str | None
    say: str | Text
    values: dict[str, Any]
    # For a function that judges several rules at once.
    rule: str | None = None
    severity: Any = None
    proposed: Any = None
    derived: Any = False
    cause: Any = None
    # The values that the message quotes, unless some of them drift.
    rests_on: Any = None
    # How many rows could have broken the rule, where that is not all of them.
    out_of: int | None = None
    at_source: bool = False
    evidence: Any = None
    # For a column that is no field, such as a join's.
    column: str | None = None


@dataclass(frozen=True, eq=False)
class Skipped:
    records: Records
    offsets: Positions
    field: str | None
    reason: Text
    rule: str | None = None
    has_failed: bool = False
