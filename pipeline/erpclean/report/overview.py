"""What a report says, gathered from the audit log. Totals are by cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import pandas as pd
import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.reading import Ledger, changes_at

_RUNS_SHOWN = 30
_ROWS_OF_A_CAUSE = 8


@dataclass(frozen=True)
class Cause:
    # The most urgent findings that it explains, of `size` in all.
    findings: Sequence[sa.Row[Any]]
    size: int


@dataclass(frozen=True)
class Heading:
    """One rule's causes in one table."""

    table: str
    rule: str
    severity: str
    causes: int
    shown: Sequence[Cause]


@dataclass(frozen=True)
class Attention:
    causes: int
    findings: int
    errors: int
    new: int
    not_rechecked: int
    # Each table's `causes` and `errors`, the most first.
    by_table: Sequence[Any]
    headings: Sequence[Heading]
    headings_left_out: int
    newest: Sequence[Cause]


def needing_attention(ledger: Ledger, ranked: pd.DataFrame, room: int) -> Attention:
    """`room` is how many causes may be shown. Each heading gets its share of it."""
    waiting = ranked.loc[~ranked["settled"], ["id", "table", "rule", "severity", "status", "cause"]]
    waiting = waiting.assign(cause=waiting["cause"].factorize()[0])
    # A cause stands under the heading of its most urgent finding.
    causes = waiting.drop_duplicates("cause").set_index("cause")
    causes["size"] = waiting["cause"].value_counts()
    causes["new"] = causes.index.isin(waiting["cause"][waiting["status"].isin(["new", "returned"])])
    groups = causes.groupby(["table", "rule"], sort=False)
    totals = groups.agg(severity=("severity", "first"), causes=("size", "size"))
    errors = (causes["severity"] == "error").groupby(causes["table"])
    by_table = pd.DataFrame({"causes": errors.size(), "errors": errors.sum()})
    by_table = by_table.nlargest(min(room, 24), "causes")
    shown = causes[groups.ngroup() < room].assign(turn=groups.cumcount())
    shown = shown[shown["turn"] < 25].sort_values("turn", kind="stable").head(room)
    newest = causes.index[causes["new"]][: 0 if causes["new"].all() else min(room, 10)]
    members = waiting[waiting["cause"].isin(shown.index.union(newest))]
    members = members.groupby("cause").head(_ROWS_OF_A_CAUSE)
    whole = ledger.by_id(members["id"].tolist())
    rows: dict[int, list[sa.Row[Any]]] = {}
    for cause, id in zip(members["cause"], members["id"], strict=True):
        rows.setdefault(cause, []).append(whole[id])
    described = {cause: Cause(own, int(causes["size"][cause])) for cause, own in rows.items()}
    under: dict[tuple[str, str], list[Cause]] = {}
    for cause, table, rule in zip(shown.index, shown["table"], shown["rule"], strict=True):
        under.setdefault((table, rule), []).append(described[cause])
    lines: list[Any] = totals.head(room).reset_index().to_dict("records")
    return Attention(
        causes=len(causes),
        findings=len(waiting),
        errors=int((causes["severity"] == "error").sum()),
        new=int(causes["new"].sum()),
        not_rechecked=int((ranked["status"] == "not-rechecked").sum()),
        by_table=by_table.reset_index().to_dict("records"),
        headings=[Heading(**line, shown=under[line["table"], line["rule"]]) for line in lines],
        headings_left_out=max(len(totals) - room, 0),
        newest=[described[cause] for cause in newest],
    )


def recent_runs(ledger: Ledger, count: int = _RUNS_SHOWN) -> list[Any]:
    """Up to this run, the oldest first.

    `errors` and `warnings` count every unsettled finding, so that they do not fall in a run that
    left out a table or skipped a rule. `erpclean_run` counts only those that the run rechecked.
    """
    log = tables.run.c
    figures = (log.new_findings, log.fixed_findings, log.changes)
    query = sa.select(log.id, log.started_at, log.finished_at, *figures)
    query = query.where(log.id <= ledger.run.id).order_by(log.id.desc()).limit(count)
    runs = list(ledger.connection.execute(query))[::-1]
    states = _count_unsettled_states(ledger.connection, runs[0].id)

    def count_unsettled(run_id: int, severity: str) -> int:
        return sum(
            state_count
            for since_run, until_run, state_severity, state_count in states
            if state_severity == severity and since_run <= run_id < (until_run or run_id + 1)
        )

    return [
        SimpleNamespace(
            **run._asdict(),
            errors=count_unsettled(run.id, "error"),
            warnings=count_unsettled(run.id, "warning"),
        )
        for run in runs
    ]


def _count_unsettled_states(connection: sa.Connection, first_run_id: int) -> Sequence[Any]:
    """Count the unsettled states that held in `first_run_id` or later, by span and severity."""
    log = tables.finding.c
    group = (log.since_run, log.until_run, log.severity)
    is_recent = log.until_run.is_(None) | (log.until_run > first_run_id)
    query = sa.select(*group, sa.func.count()).where(is_recent, log.settled == 0).group_by(*group)
    return connection.execute(query).all()


def tables_read(ledger: Ledger) -> Sequence[sa.Row[Any]]:
    log = tables.run_table.c
    query = sa.select(tables.run_table).where(log.run_id == ledger.run.id).order_by(log.table_name)
    return ledger.connection.execute(query).all()


def changes_made(ledger: Ledger, count: int) -> Sequence[sa.Row[Any]]:
    """The newest first."""
    log = tables.change.c
    order = (log.since_run.desc(), log.table_name, log.column_name, log.finding_id)
    query = changes_at(ledger.run.id).order_by(None).order_by(*order)
    return ledger.connection.execute(query.limit(count)).all()


def recent_decisions(ledger: Ledger, count: int) -> list[tuple[sa.Row[Any], sa.Row[Any]]]:
    """The last decisions, the newest first, each with its finding."""
    log = tables.decision.c
    before = ledger.run.id + ledger.latest
    query = sa.select(tables.decision).where(log.run_id < before).order_by(log.id.desc())
    made = ledger.connection.execute(query.limit(count)).all()
    findings = ledger.by_id([decision.finding_id for decision in made])
    return [(one, findings[one.finding_id]) for one in made if one.finding_id in findings]
