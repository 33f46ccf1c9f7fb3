"""What a finding's page shows beside the finding: its row, its cause and its history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.queue import Tally, cause_sizes
from erpclean.audit.reading import Ledger
from erpclean_rules.engine.snapshots import inputs_of, parse_row
from erpclean_rules.tables.stored import as_text, from_python

_KIN_SHOWN = 8
_EVENTS_SHOWN = 100


@dataclass(frozen=True)
class Event:
    at: datetime | None
    # A state that a run found, or a decision.
    state: sa.Row[*tuple[Any, ...]] | None = None
    decision: sa.Row[Any] | None = None


@dataclass(frozen=True)
class Details:
    cells: dict[str, str | None]
    # The columns that the finding rests on.
    inputs: Sequence[str]
    cause_size: int
    kin: Sequence[sa.Row[Any]]
    # The newest first.
    history: Sequence[Event]


def describe(ledger: Ledger, tally: Tally, finding: sa.Row[Any]) -> Details:
    log = tables.finding.c
    row = parse_row(finding.row_values)
    cells = dict(zip(row, as_text(from_python(list(row.values()))).to_pylist(), strict=True))
    kin = ledger.select().where(log.cause == finding.cause, log.id != finding.id)
    return Details(
        cells,
        [name for name in inputs_of(finding.evidence) or () if name in cells],
        cause_sizes(ledger, tally, {finding.cause})[finding.cause],
        ledger.connection.execute(kin.where(log.status != "fixed").limit(_KIN_SHOWN)).all(),
        _history(ledger.connection, finding.id),
    )


def _history(connection: sa.Connection, id: str) -> list[Event]:
    log, run, made = tables.finding.c, tables.run.c, tables.decision.c
    states = sa.select(log.since_run, log.status, log.value, log.applied, run.finished_at)
    states = states.outerjoin_from(tables.finding, tables.run, run.id == log.since_run)
    events = {
        (state.since_run, 0): Event(state.finished_at, state=state)
        for state in connection.execute(states.where(log.id == id))
    }
    for one in connection.execute(sa.select(tables.decision).where(made.finding_id == id)):
        events[one.run_id, one.id] = Event(one.decided_at, decision=one)
    return [events[place] for place in sorted(events, reverse=True)[:_EVENTS_SHOWN]]
