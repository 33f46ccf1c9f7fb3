"""Writes the demo factory: its database, its configuration and the list of its faults."""

import csv
import random
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from erpclean.demo.business import trade
from erpclean.demo.factory import Factory, words
from erpclean.demo.faults import Fault, plant_faults
from erpclean.demo.products import design_products
from erpclean_rules.core.messages import Language

# The faults need about thirty models to themselves.
MODELS = 40


@dataclass(frozen=True)
class Demo:
    factory: Factory
    faults: Sequence[Fault]

    def name(self, english: str) -> str:
        """A table's or a column's name in the factory's language."""
        return _chinese_names()[english] if self.factory.language == "zh" else english

    def write_database(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as connection, connection:
            for table, (_, columns) in _schema().items():
                key, *others = (f'"{self.name(c)}" {kind}' for c, (_, kind) in columns.items())
                layout = ", ".join([f"{key} PRIMARY KEY", *others])
                connection.execute(f'CREATE TABLE "{self.name(table)}" ({layout})')
                rows = ([*map(row.get, columns)] for row in self.factory.tables[table])
                slots = ", ".join("?" * len(columns))
                connection.executemany(f'INSERT INTO "{self.name(table)}" VALUES ({slots})', rows)

    def fault_list(self) -> list[dict[str, Any]]:
        """Each fault's rule or detector, table, row key and, for one cell, its right value."""
        return [
            {
                "rule": fault.rule,
                "table": self.name(fault.table),
                "key": fault.row and str(fault.row[next(iter(_schema()[fault.table][1]))]),
                "column": fault.column and self.name(fault.column),
                "value": fault.row.get(fault.column) if fault.row and fault.column else None,
                "right_value": fault.right,
            }
            for fault in self.faults
        ]

    def write_faults(self, path: Path) -> None:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.DictWriter(file, ["rule", "table", "key", "column", "value", "right_value"])
            table.writeheader()
            table.writerows(self.fault_list())

    def config_text(self, folder: str) -> str:
        """The template marks names as <name>, values as <'value>, and has `# English || 中文`."""
        language = self.factory.language
        text = Path(__file__).with_name("config.template").read_text("utf-8")
        text = re.sub(r"# (.*) \|\| (.*)", r"# \2" if language == "zh" else r"# \1", text)
        text = text.replace("<folder>", folder).replace("<language>", language)
        text = re.sub(r"<'([\w-]+)>", lambda match: words(match[1])[language], text)
        return re.sub(r"<(\w+)>", lambda match: self.name(match[1]), text)


def build(
    size: int = 1,
    seed: int = 1,
    language: Language = "en",
    faults: bool = True,
    today: date | None = None,
) -> Demo:
    """A factory of about 11,000 rows for each step of `size`, whose year ends today."""
    factory = Factory(language, today or date.today(), random.Random(seed))
    design_products(factory, MODELS * size)
    trade(factory)
    return Demo(factory, plant_faults(factory) if faults else [])


@cache
def _schema() -> dict[str, Any]:
    return dict(yaml.load(Path(__file__).with_name("schema.yaml").read_bytes(), yaml.CSafeLoader))


@cache
def _chinese_names() -> dict[str, str]:
    tables = {table: name for table, (name, _) in _schema().items()}
    return tables | {
        c: name for _, columns in _schema().values() for c, (name, _) in columns.items()
    }
