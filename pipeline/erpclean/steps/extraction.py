"""The extract step: which tables a run needs, and reading them."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from erpclean.config.model import Config, TableConfig
from erpclean.steps.recognition import choose_tables, with_layout
from erpclean.storage.secret_columns import drop_secret_references
from erpclean.storage.source import Extract, MissingTable, Source, UnreadableTable
from erpclean_rules.checks.findings import Note
from erpclean_rules.config.options import Use
from erpclean_rules.core.errors import ErpcleanError, Problem, suggestion
from erpclean_rules.core.executors import Executor, Job
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.engine import planning

words = Catalogue(__file__, "common.messages.yaml")


@dataclass(frozen=True)
class Extraction:
    extracts: dict[str, Extract]
    # Read whole and judged. The others were read only to look values up in.
    judged: tuple[str, ...]
    published: tuple[str, ...]
    notes: list[Note]
    problems: list[Problem]
    # Tables that earlier runs published and that the account may no longer read, with the reason.
    inaccessible: dict[str, Text]


def extract(
    source: Source,
    config: Config,
    asked: Sequence[str],
    executor: Executor,
    earlier_tables: Collection[str] = (),
) -> Extraction:
    """`asked` narrows the run to those tables and what they need.

    `earlier_tables` are the tables that earlier runs published.
    """
    chosen, notes = choose_tables(source, config, asked, earlier_tables)
    if not chosen:
        raise ErpcleanError(words("no-tables", where=config.source_location))
    for name in asked:
        if name not in chosen:
            raise ErpcleanError(words("not-in-run", table=name, hint=suggestion(name, chosen)))
    # What recognition or discovery makes of one table depends on all the others.
    narrowed = asked if config.tables and not config.discover else ()
    mapped = with_layout(source, config) if config.tables else config
    wanted = _needed(source, mapped, chosen, narrowed or chosen)
    jobs = [Job(name, partial(_read, source, config, name, only)) for name, only in wanted.items()]
    extracts, problems = {}, []
    for name, result in zip(wanted, executor.map("extract", jobs), strict=True):
        if isinstance(result, Extract):
            extracts[name] = _with_config_names(result, config)
            notes += [Note(name, text) for text in result.notes]
        elif isinstance(result, MissingTable) and config.table_config(name).optional:
            notes.append(Note(name, words("optional-absent", table=name)))
        elif name in config.tables:
            problems.append(Problem(f"tables.{name}", result.text))
        elif name in chosen:
            raise result
        elif not isinstance(result, MissingTable):
            notes.append(Note(name, result.text))
    judged = tuple(name for name in chosen if name in extracts)
    published = tuple(name for name in judged if name in (asked or chosen))
    tables = {name: read.table for name, read in extracts.items()}
    extracts = {
        name: replace(read, table=drop_secret_references(read.table, tables))
        for name, read in extracts.items()
    }
    absent = [] if config.tables else [name for name in earlier_tables if name not in chosen]
    inaccessible = _find_inaccessible_tables(source, absent) if config.source_location.url else {}
    return Extraction(extracts, judged, published, notes, problems, inaccessible)


def _find_inaccessible_tables(source: Source, names: Sequence[str]) -> dict[str, Text]:
    """Return the database's reason for each of `names` that exists, but refuses a SELECT."""
    reasons = {}
    for name in names:
        try:
            source.read(name, TableConfig(filter="1 = 0"), None)
        except MissingTable:
            continue
        except UnreadableTable as error:
            reasons[name] = error.text
    return reasons


def _read(
    source: Source, config: Config, name: str, only: Collection[str] | None
) -> Extract | UnreadableTable:
    try:
        read = source.read(name, config.table_config(name), only)
    except UnreadableTable as error:
        return error
    not_null = frozenset(name for name, column in read.table.columns.items() if column.required)
    origin = replace(read.origin, not_null=not_null)
    return replace(read, table=planning.infer_kinds(read.table), origin=origin)


def _needed(
    source: Source, config: Config, chosen: Sequence[str], asked: Sequence[str]
) -> dict[str, set[str] | None]:
    """Each table to read: whole, or only the columns that other tables look up."""
    uses = _uses_by_table(config)
    roles = [name for name, own in config.tables.items() if own.role or own.also]
    waiting, whole = deque(asked), set(chosen)
    needed: dict[str, set[str] | None] = {}
    while waiting:
        name = waiting.popleft()
        if name in needed:
            continue
        needed[name] = None
        lookups = [(use.table, {use.column}) for use in uses.get(name, ())]
        try:
            masters = source.masters(name, config.table_config(name))
        except UnreadableTable:
            masters = {}
        lookups += [(_config_name(master, config), set(to)) for master, to in masters.items()]
        waiting += roles if name in roles else []
        for master, columns in lookups:
            if master in whole:
                waiting.append(master)
            else:
                needed[master] = (needed.get(master) or set()) | columns
    return needed


def _uses_by_table(config: Config) -> dict[str, list[Use]]:
    """What each table's settings use of other tables. A table's name may have dots in it."""
    uses: dict[str, list[Use]] = {}
    for use in planning.uses(config):
        place = use.where.removeprefix("tables.")
        while place := place.rpartition(".")[0]:
            if place in config.tables and place != use.table:
                uses.setdefault(place, []).append(use)
    return uses


def _config_name(in_source: str, config: Config) -> str:
    if in_source in config.tables:
        return in_source
    for name, own in config.tables.items():
        spelled = ".".join(filter(None, [own.schema_name, own.table or name]))
        if spelled == in_source:
            return name
    return in_source


def _with_config_names(read: Extract, config: Config) -> Extract:
    references = (replace(r, table=_config_name(r.table, config)) for r in read.table.references)
    return replace(read, table=replace(read.table, references=tuple(references)))
