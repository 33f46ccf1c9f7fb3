"""Forgets old runs. Decisions, changes and the lists handed to the ERP are never pruned."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.targets import open_target, read_history
from erpclean.config.model import Config
from erpclean.storage.work_directory import workspace
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)


@dataclass(frozen=True)
class Pruned:
    runs: int
    finding_rows: int
    first_kept: int


def prune(config: Config, keep: int, before: datetime | None, dry_run: bool) -> Pruned:
    """Keep the last `keep` runs, and any that started on or after `before`."""
    with workspace(config) as store, open_target(config, store, writing=not dry_run) as target:
        if read_history(target).last_run is None:
            raise ErpcleanError(words("no-runs", where=target.location))
        target.release()
        connection = target.connection.execution_options(writing=not dry_run)
        first = _first_to_keep(connection, keep, before)
        counts = {}
        for table, old in older_than(first).items():
            counting = sa.select(sa.func.count()).select_from(table).where(old)
            counts[table] = connection.execute(counting).scalar_one()
            if not dry_run:
                connection.execute(table.delete().where(old))
        connection.commit()
    return Pruned(counts[tables.run], counts[tables.finding], first)


def _first_to_keep(connection: sa.Connection, keep: int, before: datetime | None) -> int:
    log = tables.run.c
    runs = connection.execute(sa.select(log.id, log.started_at).order_by(log.id)).all()
    recent = [run for run in runs if before and run.started_at >= before]
    return int(min(run.id for run in (*runs[-keep:], *recent)))


def older_than(first: int) -> dict[sa.Table, sa.ColumnElement[bool]]:
    """The rows that no run from `first` on needs. A decided finding keeps its whole history."""
    log = tables.finding.c
    over = (log.until_run <= first) | ((log.status == "fixed") & (log.since_run < first))
    decided = sa.exists().where(tables.decision.c.finding_id == log.id)
    return {
        tables.finding: over & ~decided,
        tables.run_table: tables.run_table.c.run_id < first,
        tables.run: tables.run.c.id < first,
    }
