"""From settings and extracted tables to typed tables and the checks to run on them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from types import ModuleType

import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.config.options import Use
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem, suggestion
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.core.threads import side_by_side
from erpclean_rules.discovery import plan as discovery
from erpclean_rules.manufacturing import plan as manufacturing
from erpclean_rules.matching.near_codes import trimmed
from erpclean_rules.schema import plan as schema
from erpclean_rules.statistical.classifiers import plan as classifiers
from erpclean_rules.statistical.outliers import plan as outliers
from erpclean_rules.tables.cells import Cells
from erpclean_rules.tables.inference import infer_column, tally
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.spellings import doubts
from erpclean_rules.tables.stored import TEXT, mask_of
from erpclean_rules.tables.table import Table

words = Catalogue(__file__, "common.messages.yaml")

# Each has `uses(settings)` and `checks(data)`; the latter also yields the problems that it sees.
_SUBJECTS: tuple[ModuleType, ...] = (schema, manufacturing, outliers, classifiers, discovery)

_WEAKER = {"operand": 1, "code": 2, "reference": 2}


def uses(settings: Settings) -> list[Use]:
    return [use for subject in _SUBJECTS for use in subject.uses(settings)]


def infer_kinds(table: Table) -> Table:
    def infer(column: Column) -> Column:
        return infer_column(column, partial(_slices, table, column.name))

    table = table.with_columns(side_by_side(infer, table.columns.values(), len(table.slices) > 1))
    codes = [name for names in (table.key, *table.unique) for name in names]
    return table.with_columns(_as_needed(table, Use("", table.name, n, "code")) for n in codes)


def _slices(table: Table, name: str) -> Iterator[Cells]:
    return (rows.cells(name) for rows in table.rows())


def missing_names(
    tables: Mapping[str, Table], settings: Settings, judged: Collection[str]
) -> Iterator[Problem]:
    yield from manufacturing.problems(settings)
    for use in uses(_narrowed(settings, judged)):
        if use.table not in tables:
            # The source reports a missing table that `tables` lists.
            if use.table not in settings.tables:
                hint = suggestion(use.table, tables)
                yield Problem(use.where, words("no-table", table=use.table, hint=hint))
        elif use.column not in (columns := tables[use.table].columns):
            hint = suggestion(use.column, columns)
            text = words("no-column", table=use.table, column=use.column, hint=hint)
            yield Problem(use.where, text)


def _narrowed(settings: Settings, judged: Collection[str]) -> Settings:
    own = {name: table for name, table in settings.tables.items() if name in judged}
    return settings.model_copy(update={"tables": own})


def bind(tables: Mapping[str, Table], settings: Settings, judged: Collection[str]) -> Dataset:
    """Lay the declared keys, references and kinds over the reflected and inferred ones."""
    settings = manufacturing.with_unset_markers(_narrowed(settings, judged), tables)
    bound = {name: schema.declare(table, settings) for name, table in tables.items()}
    declared = set(schema.declared_types(settings))
    # A kind that a setting needs goes before the weaker needs.
    needs = sorted(uses(settings), key=lambda use: _WEAKER.get(str(use.need), 0))
    for use in needs:
        if use.need and use.table in bound and (use.table, use.column) not in declared:
            table = bound[use.table]
            bound[use.table] = table.with_columns([_as_needed(table, use)])
    return Dataset(bound, settings, tuple(judged))


def _as_needed(table: Table, use: Use) -> Column:
    column = table.columns[use.column]
    if isinstance(use.need, Kind):
        if column.typed and column.kind is Kind.INTEGER and use.need is Kind.NUMBER:
            return column
        return replace(column, kind=use.need, typed=True)
    if use.need == "code" and column.kind is Kind.NUMBER and not column.typed:
        written = table.stored_types(column.name) != {pa.float64()}
        return (
            replace(column, kind=Kind.TEXT) if written and not _floated(table, column) else column
        )
    if use.need in ("code", "reference") and _has_stray_blanks(table, column):
        return replace(column, kind=Kind.TEXT)
    if use.need == "operand" and column.kind is Kind.TEXT:
        kind = tally(_slices(table, column.name)).kind(share=0.5)
        if kind is not Kind.TEXT:
            return replace(column, kind=Kind.NUMBER if kind.numeric else kind, typed=True)
    return column


def _has_stray_blanks(table: Table, column: Column) -> bool:
    """Codes of digits, a few with a blank beside them, which reading them as numbers would hide."""
    if column.typed or column.kind is not Kind.INTEGER:
        return False
    if table.stored_types(column.name) != {TEXT}:
        return False
    stray = filled = 0
    for cells in _slices(table, column.name):
        stray += int((mask_of(pc.not_equal(cells.raw, trimmed(cells.raw))) & ~cells.blank).sum())
        filled += int((~cells.blank).sum())
    # More than that is how the export aligns its columns.
    return 0 < stray <= max(filled / 10, min(2, filled / 3)) and not _floated(table, column)


def _floated(table: Table, column: Column) -> bool:
    """Whole numbers that an export wrote as 749.0, because their column has blanks."""
    every = _slices(table, column.name)
    return all((mask_of(pc.ends_with(cells.raw, ".0")) | cells.blank).all() for cells in every)


def plan(data: Dataset) -> tuple[list[Check], list[Problem]]:
    if unsure := list(doubts(data.tables)):
        return [], unsure
    planned = [found for subject in _SUBJECTS for found in subject.checks(data)]
    return (
        [found for found in planned if isinstance(found, Check)],
        [found for found in planned if isinstance(found, Problem)],
    )
