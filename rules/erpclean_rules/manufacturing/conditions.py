"""Runs the rules of `conditions.yaml`, which are the product's own SQL, in DuckDB."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.catalog import rules
from erpclean_rules.config.roles import roles
from erpclean_rules.core.caching import once
from erpclean_rules.core.resources import read_yaml
from erpclean_rules.manufacturing import conventions
from erpclean_rules.manufacturing.plant import ORDERS, Plant
from erpclean_rules.manufacturing.records import Flagged, Records
from erpclean_rules.manufacturing.registry import Part
from erpclean_rules.tables.keys import evaluate
from erpclean_rules.tables.stored import mask_of

# Keywords are in capitals, and a function has its bracket.
_NAME = re.compile(r"\b[a-z_]+\b(?!\()")
_OFFERED: dict[str, Callable[[Plant, Records], Any]] = {
    "today": lambda plant, rows: plant.today,
    "live": lambda plant, rows: plant.live(rows),
    "active": lambda plant, rows: ~rows.no("active"),
    "is_order": lambda plant, rows: rows.role in ORDERS,
    "top": lambda plant, rows: plant.lines.top,
    "consuming": lambda plant, rows: plant.lines.consuming,
    "scrap_whole": conventions.scrap_whole,
    "scrap_divides": conventions.scrap_divides,
    "discount_rate": conventions.discount_rate,
}


@dataclass(frozen=True)
class RowRule:
    rule: str
    roles: str
    field: str
    when: str
    check: str
    say: str
    needs: str = ""
    severity: str | None = None
    propose: str = "NULL"
    # Further names, for the message, of fields.
    quotes: dict[str, str] | None = None

    def judge(self, plant: Plant, rows: Records) -> Iterator[Flagged]:
        query, names = _query(self.when, self.check, self.propose)
        given = {name: self._operand(plant, rows, name) for name in names}
        judged, failed, proposed = evaluate(query, given)
        broken = mask_of(failed) & rows.mapped(self.field)
        if broken.any():
            broken &= ~rows.unreadable(self.field)
        yield rows.flag(
            broken,
            self.field,
            self.say,
            severity=self.severity,
            proposed=proposed,
            out_of=int(mask_of(judged).sum()),
            quotes=self.quotes or {},
            result=proposed,
            **{name: plant.threshold(self.rule, name) for name in rules()[self.rule].thresholds},
        )

    def _operand(self, plant: Plant, rows: Records, name: str) -> pa.Array:
        if name in rules()[self.rule].thresholds:
            return pa.repeat(float(plant.threshold(self.rule, name)), len(rows))
        return once(rows, ("operand", name), lambda: _field(plant, rows, name))


def _field(plant: Plant, rows: Records, name: str) -> pa.Array:
    values: Any
    if name in _OFFERED:
        values = _OFFERED[name](plant, rows)
    elif _is_flag(name):
        values = rows.yes(name)
    elif (fact := name.removeprefix("item_")) != name:
        values = plant.has("item", fact) and plant.items.yes(fact)[plant.items.of(rows)]
    elif rows.has(name):
        values = rows.values(name)
    else:
        return pa.nulls(len(rows), pa.float64())
    if np.isscalar(values):
        return pa.repeat(values, len(rows))
    return pa.array(values, from_pandas=True)


@cache
def _is_flag(name: str) -> bool:
    return any(name in r.fields and r.fields[name].kind == "flag" for r in roles().values())


@cache
def _query(when: str, check: str, propose: str) -> tuple[str, tuple[str, ...]]:
    outputs = f"{when}, ({when}) AND NOT ({check}), round(CAST({propose} AS DOUBLE), 9)"
    return _NAME.sub(r'"\g<0>"', outputs), tuple(dict.fromkeys(_NAME.findall(outputs)))


def parts() -> Iterator[Part]:
    for rule, listed in read_yaml(__file__).items():
        for own in (RowRule(rule, **facts) for facts in listed):
            having = [r for r in own.roles.split() if own.field in _fields(r)]
            yield Part((rule,), tuple(having), (own.field, *own.needs.split()), own.judge)


def _fields(subject: str) -> Mapping[str, object]:
    return roles()["operation" if subject == "order_step" else subject].fields
