"""The checks that `classify` entries call for."""

from collections.abc import Iterator

from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.config.classifiers import ModelSettings
from erpclean_rules.config.options import Use
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem, suggestion
from erpclean_rules.statistical.classifiers.inputs import read_columns, referenced
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.tables.kinds import Kind
lazy from erpclean_rules.statistical.classifiers.check import ClassifyCheck


def uses(settings: Settings) -> Iterator[Use]:
    for table, own in settings.tables.items():
        for number, entry in enumerate(own.classify):
            at = f"tables.{table}.classify[{number}]"
            yield Use(f"{at}.column", table, entry.column)
            yield from model_uses(settings, at, table, entry.column, entry)


def model_uses(
    settings: Settings, at: str, table: str, column: str, entry: ModelSettings
) -> Iterator[Use]:
    own = settings.tables[table]
    masters = {*settings.tables, *(reference.table for reference in own.references)}
    masters |= {(c.references or "").rpartition(".")[0] for c in own.columns.values()} - {""}
    if entry.train:
        yield Use(f"{at}.train", entry.train, column)
    for name, key in (dict.fromkeys(entry.inputs, "from") | entry.described).items():
        need = Kind.NUMBER if name in entry.bin else None
        master, dot, there = name.rpartition(".")
        if master in masters:
            yield Use(f"{at}.{key}", master, there, need)
        # Whether any other dot is part of a column's name is known only once the table is read.
        elif not dot:
            yield Use(f"{at}.{key}", table, name, need)
            if entry.train:
                yield Use(f"{at}.train", entry.train, name, need)


def model_problems(
    data: Dataset, at: str, name: str, column: str, entry: ModelSettings
) -> Iterator[Problem]:
    table = data.tables[name]
    for own in entry.inputs:
        if own not in table.columns and not referenced(table, own):
            hint = suggestion(own, table.columns)
            yield Problem(f"{at}.from", words("no-input", table=name, column=own, hint=hint))
            return
    for holder, own in dict.fromkeys(read_columns(table, column, entry)):
        # An optional table that is absent leaves the check undone, and is no fault of the settings.
        absent = holder == entry.train and holder not in data.tables
        if not absent and (holder not in data.tables or own not in data.tables[holder].columns):
            yield Problem(at, words("column-unread", table=holder, column=own))


def checks(data: Dataset) -> Iterator[Check | Problem]:
    for name, own in data.settings.tables.items():
        for number, entry in enumerate(own.classify):
            # Late, so that a run which declares no model does not load them.
            at = f"tables.{name}.classify[{number}]"
            yield from model_problems(data, at, name, entry.column, entry)
            read = read_columns(data.tables[name], entry.column, entry)
            yield ClassifyCheck(name, tuple(read), entry)
