"""The checks that `outliers` entries call for."""

from collections.abc import Iterator

from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.config.options import Use
from erpclean_rules.config.outliers import OutlierSettings
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem
from erpclean_rules.statistical.classifiers.inputs import code_columns, read_columns
from erpclean_rules.statistical.classifiers.plan import model_problems, model_uses
from erpclean_rules.statistical.outliers.messages import words
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.table import Table
lazy from erpclean_rules.statistical.outliers.check import NetworkCheck, RowsCheck, SigmaCheck


def uses(settings: Settings) -> Iterator[Use]:
    for table, own in settings.tables.items():
        for number, entry in enumerate(own.outliers):
            at = f"tables.{table}.outliers[{number}]"
            yield from (Use(f"{at}.by", table, name) for name in entry.by)
            for name in entry.columns:
                yield Use(f"{at}.columns", table, name, "operand")
                yield from model_uses(settings, at, table, name, entry)


def checks(data: Dataset) -> Iterator[Check | Problem]:
    for name, own in data.settings.tables.items():
        for number, entry in enumerate(own.outliers):
            yield from _planned(data, f"tables.{name}.outliers[{number}]", data.tables[name], entry)


def _planned(
    data: Dataset, at: str, table: Table, entry: OutlierSettings
) -> Iterator[Check | Problem]:
    # Late, so that a run which declares no detector does not load them.
    unmeasured = {*code_columns(table), *entry.by, *entry.inputs}
    numeric = [n for n, c in table.columns.items() if c.kind.numeric and n not in unmeasured]
    columns = tuple(dict.fromkeys(entry.columns or numeric))
    if not columns and table.length:
        yield Problem(at, words("no-measures", table=table.name))
    for name in columns:
        kind = table.columns[name].kind
        if not kind.numeric and kind is not Kind.BOOLEAN and _has_values(table, name):
            yield Problem(f"{at}.columns", words("not-numbers", column=name))
    if entry.method == "bp":
        yield from _networks(data, at, table, entry, columns)
    elif entry.method == "sigma":
        for name in columns:
            read = tuple((table.name, own) for own in (name, *entry.by))
            yield SigmaCheck(table.name, read, entry.model_copy(update={"columns": (name,)}))
    elif columns:
        read = tuple((table.name, own) for own in (*columns, *entry.by))
        yield RowsCheck(table.name, read, entry.model_copy(update={"columns": columns}))


def _has_values(table: Table, name: str) -> bool:
    return not all(rows.cells(name).blank.all() for rows in table.rows())


def _networks(
    data: Dataset, at: str, table: Table, entry: OutlierSettings, columns: tuple[str, ...]
) -> Iterator[Check | Problem]:
    """Each column is predicted from `from` or, without it, from the other columns listed."""
    inputs = entry.inputs or (columns if len(columns) > 1 else ())
    inputs = (*inputs, *entry.by) if inputs else ()
    if entry.apply_above and len(columns) > 1 and set(inputs) & set(columns):
        yield Problem(f"{at}.apply_above", words("apply-to-which"))
    for name in columns:
        narrowed = entry.model_copy(update={"columns": (name,), "inputs": inputs})
        yield from model_problems(data, at, table.name, name, narrowed)
        yield NetworkCheck(table.name, tuple(read_columns(table, name, narrowed)), narrowed)
