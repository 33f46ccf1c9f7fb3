"""The table to analyse, read as a run reads it, and which of its columns take part."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import ValidationError

from erpclean.config.model import Config, TableConfig
from erpclean.config.problems import describe
from erpclean.databases.name_matching import match_source_names
from erpclean.steps.source_opening import open_source
from erpclean.storage.slices import SliceStore
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.options import Options
from erpclean_rules.core.errors import ErpcleanError, suggestion
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.engine import planning
from erpclean_rules.statistical.classifiers.features import is_measure
from erpclean_rules.statistical.classifiers.inputs import code_columns
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.stored import TEXT
from erpclean_rules.tables.table import SHEET_ROW, Rows, Slice, Table
lazy from erpclean.steps.cleaning import prepare_extraction
lazy from erpclean.steps.extraction import extract
lazy from erpclean_rules.core.executors import Executor

words = Catalogue(__file__)

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|number|code|row|line|index|serial)\W*$)|[a-z](Id|ID|No)$|号$|编码$|代码$"
)
_ROWS_GLANCED_AT = 1000


@dataclass(frozen=True)
class Choice:
    """What the command line asked for."""

    file: str
    check: str | None
    sheet: str | None
    config: Path | None
    key: Sequence[str]
    columns: Sequence[str]
    ignore: Sequence[str]
    # The method's settings, by their keys in the configuration.
    options: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class _HeldTable(Table):
    """Keeps its slices' typed views, since an analysis goes through them several times."""

    held: dict[int, Rows] = field(default_factory=dict, init=False)

    def slice(self, number: int) -> Rows:
        if number not in self.held:
            self.held[number] = super().slice(number)
        return self.held[number]


@dataclass(frozen=True)
class Subject:
    data: Dataset
    # The table to learn from, and the one to judge: the same, unless there is one to check.
    table: Table
    judged: Table
    key: tuple[str, ...]
    # Named by --column; and every column that is neither that, a row's name, nor ignored.
    named: tuple[str, ...]
    others: tuple[str, ...]
    options: Mapping[str, Any]
    notes: Sequence[Text]

    @property
    def checking(self) -> bool:
        return self.judged is not self.table

    def measures(self) -> tuple[str, ...]:
        """The columns named or, if none is, all those that measure something."""
        for name in self.named:
            if not self.table.columns[name].kind.numeric:
                raise ErpcleanError(sum(self.notes, words("not-numbers", column=name)))
        codes = {*code_columns(self.table), *self.options.get("by", ())}
        numeric = (n for n in self.others if self.table.columns[n].kind.numeric and n not in codes)
        if not (columns := self.named or tuple(numeric)):
            raise ErpcleanError(sum(self.notes, words("no-numbers", table=self.table.name)))
        return columns

    def need(self, columns: Sequence[str]) -> None:
        """The table to check must have these columns too."""
        _resolve(columns, self.judged)

    def settings[Settings: Options](self, kind: type[Settings], **fixed: object) -> Settings:
        try:
            return kind.model_validate({**self.options, **fixed})
        except ValidationError as error:
            problem = describe(error.errors()[0])
            at = f"--{problem.where}: " * bool(problem.where)
            raise ErpcleanError(Text(at, at) + problem.what) from None

    def keys(self, rows: Rows) -> list[str]:
        """Each row's name: its key, or the row that a spreadsheet shows."""
        if self.key and set(self.key) <= rows.table.columns.keys():
            return list(row_text(rows, self.key, ", ").to_pylist())
        return list(rows.stored(SHEET_ROW).cast(TEXT).to_pylist())

    def distinct_keys(self, rows: Rows) -> list[str]:
        """As `keys`, with the row added to a key that occurs twice."""
        keys = self.keys(rows)
        if len(counts := Counter(keys)) == len(keys):
            return keys
        numbered = zip(keys, rows.stored(SHEET_ROW).to_pylist(), strict=True)
        return [key if counts[key] == 1 else f"{key} #{row}" for key, row in numbered]


def read_subject(choice: Choice, config: Config | None, store: SliceStore) -> Subject:
    tables, name, notes = _read(choice.file, choice.sheet, config, store)
    table = _with_measures(tables[name])
    if not table.length:
        raise ErpcleanError(words("no-rows", table=name))
    options = dict(choice.options)
    for option in options.keys() & {"by", "from"}:
        options[option] = _resolve(options[option], table, referenced=option == "from")
    key, named, ignored = (_resolve(n, table) for n in (choice.key, choice.columns, choice.ignore))
    used = {*named, *options.get("by", ()), *options.get("from", ())}
    ids = [] if key or table.key else list(_row_ids(table, used))
    key = key or table.key or tuple(ids[:1])
    others = tuple(n for n in table.columns if n not in {*key, *ids, *named, *ignored})
    notes += [words("row-ids", columns=listed(ids))] * bool(ids)
    judged = tables[name] = table
    if choice.check:
        more, other, more_notes = _read(choice.check, None, config, store)
        judged = _like(table, more[other], other + "′" * (other == name))
        tables, notes = more | tables | {judged.name: judged}, notes + more_notes
    data = Dataset(tables, config or Config(), (judged.name,))
    return Subject(data, table, judged, key, named, others, options, notes)


def _read(
    given: str, sheet: str | None, config: Config | None, store: SliceStore
) -> tuple[dict[str, Table], str, list[Text]]:
    """A file's table, or a configured one with those that it refers to."""
    if config and not Path(given).is_file():
        with open_source(config, store) as source:
            config = match_source_names(source, config)
            extraction = extract(source, config, [given], Executor())
        data = prepare_extraction(extraction, config)[1]
        return dict(data.tables), given, []
    if not Path(given).is_file():
        raise ErpcleanError(words("no-file", file=given))
    with open_source(Config(source=str(Path(given).absolute())), store) as source:
        names = [Path(given).stem] if sheet else source.names() or [Path(given).stem]
        if len(names) > 1:
            raise ErpcleanError(words("which-sheet", file=given, tables=listed(names)))
        read = source.read(
            names[0], TableConfig(table=Path(given).name if sheet else None, sheet=sheet), None
        )
    return {names[0]: planning.infer_kinds(read.table)}, names[0], list(read.notes)


def _held(table: Table) -> Table:
    return _HeldTable(**{name: getattr(table, name) for name in Table.__dataclass_fields__})


def _with_measures(table: Table) -> Table:
    """A column of numbers stays one though a few cells hold a word."""
    first = table.take(np.arange(min(table.length, _ROWS_GLANCED_AT)))
    texts = [c for c in table.columns.values() if c.kind is Kind.TEXT and not c.spelling.doubt]
    mostly = [
        c for c in texts if c.name not in code_columns(table) and is_measure(first.cells(c.name))
    ]
    return _held(table.with_columns(replace(column, kind=Kind.NUMBER) for column in mostly))


def _like(table: Table, checked: Table, name: str) -> Table:
    """The table to check, with the kinds of the one that was learned from."""
    shared = [c for c in checked.columns.values() if c.name in table.columns]
    checked = checked.with_columns(replace(c, kind=table.columns[c.name].kind) for c in shared)
    return _held(replace(checked, name=name, references=table.references))


def with_blank_column(table: Table, column: Column) -> Table:
    """A table to check need not have the column that is to be predicted."""
    if column.name in table.columns:
        return table
    slices = [
        Slice(
            own.start, own.length, own.load().append_column(column.name, pa.nulls(own.length, TEXT))
        )
        for own in table.slices
    ]
    return replace(table.with_columns([column]), slices=slices)


def _resolve(given: Sequence[str], table: Table, referenced: bool = False) -> tuple[str, ...]:
    """Names of columns, each option holding one, or several with commas between."""
    split = ([own] if own in table.columns else re.split("[,，]", own) for own in given)
    names = tuple(dict.fromkeys(name.strip() for own in split for name in own))
    for name in names:
        if name not in table.columns and not (referenced and table.references and "." in name):
            hint = suggestion(name, table.columns)
            raise ErpcleanError(
                planning.words("no-column", table=table.name, column=name, hint=hint)
            )
    return names


def _row_ids(table: Table, used: set[str]) -> Iterator[str]:
    """Columns that only tell rows apart: by their name, or a first column that counts or labels."""
    for place, (name, column) in enumerate(table.columns.items()):
        by_name = bool(_ID_NAME.search(name))
        plausible = (by_name or place == 0) and column.kind is not Kind.NUMBER
        if name in used or len(table.columns) == 1 or not plausible:
            continue
        cells = table.whole().cells(name)
        distinct = len(cells.raw.filter(~cells.blank).unique())
        counts_rows = column.kind is not Kind.INTEGER or np.ptp(cells.numbers) < 1.25 * distinct
        if distinct >= 0.95 * table.length if by_name else distinct == table.length and counts_rows:
            yield name
