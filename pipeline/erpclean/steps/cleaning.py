"""The order of the steps, written once, for threads and for Prefect."""

from datetime import UTC, datetime
from functools import partial

from erpclean.audit.runs import Request, Run
from erpclean.audit.targets import open_target, read_history
from erpclean.config.model import Config
from erpclean.databases.name_matching import match_source_names
from erpclean.databases.target import Target
from erpclean.report.writing import write_after_run
from erpclean.steps.checking import Prepared, prepare, run_of
from erpclean.steps.extraction import Extraction, extract
from erpclean.steps.purging import purge_stored_secrets
from erpclean.steps.recording import record_run, recorded_settings, stage_log
from erpclean.steps.source_opening import open_source
from erpclean.steps.stale_tables import describe_stale_tables, raise_if_access_lost
from erpclean.steps.table_planning import layout_notes, plan_tables, reshaped_tables
from erpclean.storage.work_directory import workspace
from erpclean_rules.core.errors import speaking
from erpclean_rules.core.executors import Executor, Job
from erpclean_rules.engine.repair import judge_and_repair

_FEW_ROWS = 5_000


def clean(given: Config, request: Request, executor: Executor) -> Run:
    started = datetime.now(UTC)
    with speaking(given.language), workspace(given) as store:
        with open_target(given, store, writing=not request.dry_run) as target:
            earlier_tables = _get_earlier_tables(target, given)
            with open_source(given, store) as source:
                given = match_source_names(source, given)
                extraction = extract(source, given, request.tables, executor, earlier_tables)
            config, data, checks, notes = prepare_extraction(extraction, given)
            history = read_history(target)
            history.refuse_other_owner(config.owner, target.location)
            if history.last_run and not request.dry_run:
                notes += purge_stored_secrets(target, config, data.tables, history.next_run)
            rows = {name: data.tables[name].length for name in extraction.published}
            history.refuse_shrinkage(rows, request.allow_shrink)
            rows_before = history.row_counts(rows, narrowed=bool(request.tables))
            if not request.allow_shrink:
                raise_if_access_lost(extraction, rows_before)
            if not request.tables:
                notes += describe_stale_tables(target, history, extraction, config)
            decisions, stored_ids = history.decisions, history.read_stored_ids()
            target.release()
            origins = {name: read.origin for name, read in extraction.extracts.items()}
            repaired = judge_and_repair(data, checks, decisions, executor, stored_ids, origins)
            reconciled = executor.one("reconcile", partial(history.reconcile, repaired, rows))
            cleaned = executor.one(
                "publish", partial(plan_tables, target, history, extraction, repaired)
            )
            notes = [*reconciled.notes, *notes, *layout_notes(cleaned)]
            run = run_of(
                config, config.owner, started, rows, repaired, reconciled.ledger, notes, executor
            )
            run.fixed = reconciled.fixed
            run.rows_before = rows_before
            run.reshaped = reshaped_tables(history, cleaned)
            target.release()
            if request.dry_run:
                return run
            jobs = [
                Job(c.name, partial(target.prepare, c), c.table.length < _FEW_ROWS) for c in cleaned
            ]
            executor.map("publish", [*jobs, Job("", partial(stage_log, target, reconciled))])
            settings = recorded_settings(given, config, request)
            executor.one("publish", partial(record_run, target, settings, run, reconciled, cleaned))
        executor.one("report", partial(write_after_run, config, run))
    return run


def _get_earlier_tables(target: Target, config: Config) -> list[str]:
    """Return the names of the source tables that earlier runs published to `target`."""
    if config.has_problems or config.tables:
        return []
    names = list(read_history(target).published)
    target.release()
    return names


def prepare_extraction(extraction: Extraction, config: Config) -> Prepared:
    tables = {name: read.table for name, read in extraction.extracts.items()}
    config, data, checks, notes = prepare(tables, extraction.judged, config, extraction.problems)
    return config, data, checks, [*extraction.notes, *notes]
