"""The publish step's one transaction: cleaned tables and audit log, together or not at all."""

import json
import platform
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.frames import as_batches
from erpclean.audit.history import Reconciled, Revision
from erpclean.audit.reading import in_batches, is_present
from erpclean.audit.runs import Request, Run
from erpclean.config.model import Config
from erpclean.databases.cleaned import CleanedTable
from erpclean.databases.target import Target
from erpclean.steps.table_planning import layout_of

_PACKAGES = ("erpclean", "pandas", "pandera", "pyarrow", "sqlalchemy", "numpy", "duckdb")


def recorded_settings(given: Config, completed: Config, request: Request) -> dict[str, Any]:
    """What the run worked by and, so that it can be started again, what it was given."""
    file = given.file and str(given.file.absolute())
    return completed.recorded() | {"given": given.recorded(), "file": file, "only": request.tables}


def stage_log(target: Target, reconciled: Reconciled) -> None:
    target.stage(tables.finding, lambda: as_batches(reconciled.findings.added, tables.finding))
    target.stage(tables.change, lambda: as_batches(reconciled.changes.added, tables.change))


def record_run(
    target: Target,
    settings: Mapping[str, Any],
    run: Run,
    reconciled: Reconciled,
    cleaned: Sequence[CleanedTable],
) -> None:
    started, run_id = time.perf_counter(), reconciled.run_id
    with target.transaction() as connection:
        target.publish(cleaned)
        _register(connection, cleaned, run_id)
        _revise(target, tables.finding, "id", reconciled.findings, run_id)
        _revise(target, tables.change, "finding_id", reconciled.changes, run_id)
        publishing = run.timings["publish"] + time.perf_counter() - started
        row = _run_row(settings, run, {**run.timings, "publish": publishing})
        connection.execute(tables.run.insert().values(id=run_id, **row))
    run.id, run.target = run_id, str(target.location)


def _register(connection: sa.Connection, cleaned: Sequence[CleanedTable], run_id: int) -> None:
    log, published, read = tables.published, [], []
    for own in cleaned:
        origin = own.origin
        facts = {"table_name": own.name, "run_id": run_id, "row_count": own.table.length}
        source = {"dialect": origin.dialect, "schema": origin.schema, "table": origin.table}
        described = {"origin": source | {"key": own.table.key}, "layout": layout_of(own)}
        texts = {name: dump_json(value) for name, value in described.items()}
        published.append(facts | texts | {"published_name": own.published})
        read.append(facts | {"read_at": _utc(origin.read_at)})
    for names in in_batches([own.name for own in cleaned]):
        connection.execute(log.delete().where(log.c.table_name.in_(names)))
    if cleaned:
        connection.execute(log.insert(), published)
        connection.execute(tables.run_table.insert(), read)


def _revise(target: Target, log: sa.Table, id_name: str, revision: Revision, run_id: int) -> None:
    present, ids = is_present(log), log.c[id_name]
    with target.revising(log):
        for some in in_batches(revision.closed):
            target.connection.execute(
                log.update().where(present, ids.in_(some)).values(until_run=run_id)
            )
        for some in in_batches(revision.replaced):
            target.connection.execute(log.delete().where(present, ids.in_(some)))
        target.load(log)


def _run_row(settings: Mapping[str, Any], run: Run, timings: dict[str, float]) -> dict[str, Any]:
    summary = run.summary()
    not_checked = [
        entry | {"reason": vars(skip.reason)}
        for entry, skip in zip(summary["not_checked"], run.not_checked, strict=True)
    ]
    return {
        "name": run.name,
        "started_at": _utc(run.started_at),
        "finished_at": _utc(datetime.now(UTC)),
        "as_of": run.as_of,
        "language": run.language,
        "errors": summary["errors"],
        "warnings": summary["warnings"],
        "new_findings": summary["new"],
        "fixed_findings": run.fixed,
        "changes": len(run.changes),
        "config": dump_json(settings),
        "versions": dump_json(
            {"python": platform.python_version(), **{p: version(p) for p in _PACKAGES}}
        ),
        "timings": dump_json({step: round(seconds, 3) for step, seconds in timings.items()}),
        "not_checked": dump_json(not_checked),
        "notes": dump_json([{"table": note.table, "text": vars(note.text)} for note in run.notes]),
    }


def _utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None, microsecond=0)


def dump_json(value: object) -> str:
    """Return `value` as the audit log stores JSON, with non-ASCII text unescaped."""
    return json.dumps(value, ensure_ascii=False)
