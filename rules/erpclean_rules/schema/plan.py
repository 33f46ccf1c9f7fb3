"""The checks that a table's declared and reflected constraints call for."""

from collections.abc import Iterator
from dataclasses import replace

from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.config.constraints import SchemaSettings
from erpclean_rules.config.options import Use
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem
from erpclean_rules.schema.columns import ColumnsCheck
from erpclean_rules.schema.completeness import CompletenessCheck
from erpclean_rules.schema.duplicates import UniqueCheck
from erpclean_rules.schema.references import ReferenceCheck
from erpclean_rules.tables.table import Reference, Table
lazy from erpclean_rules.expressions.conditions import Condition
lazy from erpclean_rules.schema.user_checks import plan_conditions


def _references(own: SchemaSettings) -> Iterator[tuple[str, Reference]]:
    for name, column in own.columns.items():
        if column.references:
            master, _, to = column.references.rpartition(".")
            yield f"columns.{name}.references", Reference((name,), master, (to,))
    for number, wide in enumerate(own.references):
        yield f"references[{number}]", Reference(wide.columns, wide.table, wide.to or wide.columns)


def uses(settings: Settings) -> Iterator[Use]:
    for table, own in settings.tables.items():
        at = f"tables.{table}"
        yield from (Use(f"{at}.key", table, name, "code") for name in own.key)
        yield from (Use(f"{at}.unique", table, n, "code") for names in own.unique for n in names)
        for name, column in own.columns.items():
            yield Use(f"{at}.columns.{name}", table, name, column.bound_kind)
            if column.unique:
                yield Use(f"{at}.columns.{name}", table, name, "code")
        for where, reference in _references(own):
            yield from (Use(f"{at}.{where}", table, n, "reference") for n in reference.columns)
            yield from (Use(f"{at}.{where}", reference.table, n, "code") for n in reference.to)
        for number, text in enumerate(own.checks):
            for name, as_text in Condition(text).columns.items():
                yield Use(f"{at}.checks[{number}]", table, name, None if as_text else "operand")


def declared_types(settings: Settings) -> Iterator[tuple[str, str]]:
    for table, own in settings.tables.items():
        yield from ((table, name) for name, column in own.columns.items() if column.type)


def declare(table: Table, settings: Settings) -> Table:
    """What is declared replaces what was reflected."""
    own = settings.tables.get(table.name, SchemaSettings())
    key = own.key or table.key
    columns = []
    for name, column in table.columns.items():
        # A blank may be a real part of a wider key, such as "no variant".
        required = column.required or key == (name,)
        if declared := own.columns.get(name):
            required = required if declared.required is None else declared.required
            if declared.kind:
                column = replace(column, kind=declared.kind, typed=True)
        columns.append(replace(column, required=required))
    singles = [(name,) for name, column in own.columns.items() if column.unique]
    references = {r.columns: r for r in (*table.references, *(r for _, r in _references(own)))}
    return replace(
        table.with_columns(columns),
        key=key,
        unique=tuple(u for u in dict.fromkeys([*table.unique, *own.unique, *singles]) if u != key),
        references=tuple(references.values()),
    )


def checks(data: Dataset) -> Iterator[Check | Problem]:
    for name in data.judged:
        table = data.tables[name]
        own = data.settings.tables.get(name, SchemaSettings())
        yield CompletenessCheck(name, own, listed=name in data.settings.tables)
        yield ColumnsCheck(name, table.columns, own.columns)
        yield from (UniqueCheck(name, names) for names in (table.key, *table.unique) if names)
        yield from (ReferenceCheck(name, reference) for reference in table.references)
        if own.checks:
            yield from plan_conditions(table, own.checks, data.settings.as_of)
