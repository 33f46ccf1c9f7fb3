"""A pump works with no faults: its tables, as rows that can still be changed."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from erpclean_rules.core.messages import Catalogue, Language

words = Catalogue(__file__, "names.messages.yaml")
Row = dict[str, Any]


@dataclass
class Factory:
    language: Language
    today: date
    random: random.Random
    tables: defaultdict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    items: dict[str, Row] = field(default_factory=dict)
    lines: defaultdict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    # For each pump model, its own items by what they are: "pump", "shaft" and so on.
    models: list[dict[str, Row]] = field(default_factory=list)

    def say(self, key: str, **values: object) -> str:
        return words(key, **values)[self.language]

    def day(self, offset: int) -> str:
        return (self.today + timedelta(days=offset)).isoformat()

    def add(self, table: str, /, **row: Any) -> Row:
        """Append a row, numbered in `id` for the tables that have one."""
        self.tables[table].append(row | {"id": len(self.tables[table]) + 1})
        return self.tables[table][-1]

    def rows(self, table: str, /, **equal: Any) -> list[Row]:
        return [row for row in self.tables[table] if equal.items() <= row.items()]

    def about(self, value: float, spread: float, places: int = 2) -> float:
        return round(value * self.random.uniform(1 - spread, 1 + spread), places)
