"""Judging with no database, and the steps that a run shares with it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial

import pandas as pd

from erpclean.audit.ranking import priorities, ranked
from erpclean.audit.runs import Run
from erpclean.config.model import Config
from erpclean.databases.quality import unsettled_rows
from erpclean.steps.recognition import recognise
from erpclean.storage.secret_columns import (
    describe_secret_columns,
    find_secret_uses,
    mask_secret_columns,
)
from erpclean_rules.checks.findings import Note
from erpclean_rules.checks.protocol import Check, Dataset
from erpclean_rules.core.errors import ErpcleanError, Problem, speaking, suggestion
from erpclean_rules.core.executors import WORKERS, Executor
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.engine import planning
from erpclean_rules.engine.decisions import Decisions
from erpclean_rules.engine.repair import Repaired, judge_and_repair
from erpclean_rules.tables.table import Table

words = Catalogue(__file__, "common.messages.yaml")


def check_frames(frames: Mapping[str, pd.DataFrame], config: Config) -> Run:
    started, executor = datetime.now(UTC), Executor()
    with speaking(config.language):
        tables = executor.one("extract", partial(_frame_tables, frames, config))
        absent = [n for n, own in config.tables.items() if n not in tables and not own.optional]
        problems = [
            Problem(f"tables.{name}", words("no-frame", table=name, hint=suggestion(name, tables)))
            for name in absent
        ]
        judged = [name for name in config.tables or tables if name in tables]
        config, data, checks, notes = prepare(tables, judged, config, problems)
        repaired = judge_and_repair(data, checks, Decisions(), executor)
    rows = {name: tables[name].length for name in judged}
    found = repaired.findings[repaired.findings["table"].isin(judged)]
    ledger = ranked(found.assign(priority=priorities(found), status="new"))
    run = run_of(config, config.name or "", started, rows, repaired, ledger, notes, executor)
    run.tables = repaired.tables
    run.unsettled_rows = unsettled_rows(repaired.findings, repaired.affected_rows)
    run.frames = {name: frame.copy(deep=False) for name, frame in frames.items()}
    return run


def _frame_tables(frames: Mapping[str, pd.DataFrame], config: Config) -> dict[str, Table]:
    return {name: _frame_table(name, frame, config) for name, frame in frames.items()}


def _frame_table(name: str, frame: pd.DataFrame, config: Config) -> Table:
    if not isinstance(frame, pd.DataFrame) or not frame.columns.map(str).is_unique:
        raise ErpcleanError(words("not-a-frame", table=name))
    # A frame is in memory already, so its slices need only keep the threads busy.
    declared = "slice_rows" in config.model_fields_set
    rows = config.slice_rows if declared else max(config.slice_rows, -(-len(frame) // WORKERS))
    table = Table.from_frame(name, frame, rows)
    return planning.infer_kinds(mask_secret_columns(table, config.table_config(name)))


Prepared = tuple[Config, Dataset, list[Check], list[Note]]


def prepare(
    tables: Mapping[str, Table], judged: Collection[str], config: Config, problems: list[Problem]
) -> Prepared:
    """Check the configuration against the tables, and plan the checks."""
    missing = planning.missing_names(tables, config, judged)
    config.refuse([*problems, *missing, *find_secret_uses(tables, config)])
    config, notes = recognise(tables, config)
    notes += describe_secret_columns(tables[name] for name in judged)
    data = planning.bind(tables, config, judged)
    checks, problems = planning.plan(data)
    config.refuse(problems)
    return config, data, checks, notes


def run_of(
    config: Config,
    name: str,
    started: datetime,
    rows: Mapping[str, int],
    repaired: Repaired,
    ledger: pd.DataFrame,
    notes: Sequence[Note],
    executor: Executor,
) -> Run:
    verdict = repaired.verdict
    return Run(
        name=name,
        as_of=config.as_of,
        language=config.language,
        started_at=started,
        rows=rows,
        ledger=ledger,
        changes=repaired.changes[repaired.changes["table"].isin(list(rows))],
        not_checked=[skip for skip in verdict.not_checked if skip.scope.table in rows],
        notes=[*notes, *(note for note in verdict.notes if note.table in (None, *rows))],
        timings=executor.timings,
    )
