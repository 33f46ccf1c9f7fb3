"""Reads the audit log: any run, with its findings and changes as they were then."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd
import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.frames import read_frame
from erpclean.audit.versions import stored_version, upgrade
from erpclean.config.locations import Location
from erpclean.databases.connections import explained, target_engine
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.engine.decisions import KEPT, OUTCOMES
from erpclean_rules.tables.kinds import Column, Kind, Spelling
from erpclean_rules.tables.storability import StorageProblem, find_storage_problems

words = Catalogue(__file__)

SETTLING = ("accepted", "approved")
# Oracle takes 1,000 values in an IN list.
MAX_IN_LIST_LENGTH = 900
# An engine keeps the statements that it has compiled, and no connection.
_engine = lru_cache(maxsize=4)(target_engine)


@contextmanager
def open_log(target: Location, writing: bool = False) -> Iterator[sa.Connection]:
    """A connection to a target that has had a run, in one transaction, which sees one run.

    Writers take turns, and each sees what the one before it wrote.
    """
    if target.path is not None and not target.path.is_file():
        raise ErpcleanError(words("no-runs", where=target))
    with (
        explained(target, "cannot-write-log" if writing else "cannot-read-log"),
        _engine(target).connect() as connection,
    ):
        connection.execution_options(writing=writing)
        if writing and target.path is None:
            connection.execution_options(isolation_level="READ COMMITTED")
        with connection.begin():
            if (version := stored_version(connection)) is None:
                raise ErpcleanError(words("no-runs", where=target))
            if writing:
                turn = sa.table(tables.VERSION_TABLE, sa.column("version_num"))
                connection.execute(sa.select(turn).with_for_update())
            if writing and version != tables.HEAD:
                upgrade(connection)
            if writing or version == tables.HEAD:
                yield connection
                return
    # A reader has the log upgraded under the write lock, which serializes concurrent upgrades.
    with open_log(target, writing=True):
        pass
    with open_log(target) as connection:
        yield connection


def find_run(connection: sa.Connection, run_id: int | None = None) -> sa.Row[Any]:
    """That run, or the latest."""
    first, last = connection.execute(
        sa.select(sa.func.min(tables.run.c.id), sa.func.max(tables.run.c.id))
    ).one()
    if last is None:
        raise ErpcleanError(words("no-runs", where=words("the-target")))
    if run_id is not None and not first <= run_id <= last:
        raise ErpcleanError(words("no-such-run", run=run_id, first=first, last=last))
    return connection.execute(
        sa.select(tables.run).where(tables.run.c.id == (run_id or last))
    ).one()


def in_batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (
        ids[start : start + MAX_IN_LIST_LENGTH] for start in range(0, len(ids), MAX_IN_LIST_LENGTH)
    )


def is_present(log: sa.Table) -> sa.ColumnElement[bool]:
    """Not IS NULL, which would tempt SQLite to walk the queue's whole index for a few ids."""
    return sa.func.coalesce(log.c.until_run, 0) == 0


def _held_at(table: sa.Table, run_id: int) -> sa.ColumnElement[bool]:
    ended = table.c.until_run
    return sa.and_(table.c.since_run <= run_id, sa.or_(ended.is_(None), ended > run_id))


def is_in_force(decisions: sa.FromClause) -> sa.ColumnElement[bool]:
    """Whether a decision is its finding's last and, if it sets a value, is not spent.

    It is spent once a run has marked its finding fixed, or has withdrawn it.
    """
    made, later = decisions.c, tables.decision.alias("later").c
    ended_states = tables.finding.alias("ended")
    ended, successor = ended_states.c, tables.finding.alias("successor").c
    replaced = sa.exists().where(later.finding_id == made.finding_id, later.id > made.id)
    has_successor = sa.exists().where(
        successor.id == ended.id, successor.since_run == ended.until_run
    )
    was_fixed = (ended.status == "fixed") & (ended.since_run > made.run_id)
    was_withdrawn = (ended.until_run > made.run_id) & ~has_successor.correlate(ended_states)
    spent = sa.exists().where(ended.id == made.finding_id, was_fixed | was_withdrawn)
    lasting = made.action.not_in(["approve", "correct"])
    return ~replaced.correlate(decisions) & (lasting | ~spent.correlate(decisions))


@dataclass(frozen=True)
class Ledger:
    """One run's findings. The latest run's show also the decisions that no run has seen yet."""

    connection: sa.Connection
    run: sa.Row[Any]
    latest: bool
    # The stored columns, with those that a decision or a later run changes worked out.
    c: dict[str, sa.ColumnElement[Any]]
    # The recent decisions. Laying one over a finding that already holds it changes nothing.
    recent: sa.FromClause | None
    # The first run whose decisions are recent.
    since: int = 0

    @classmethod
    def of(cls, connection: sa.Connection, run_id: int | None = None) -> Ledger:
        last = find_run(connection)
        if run_id not in (None, last.id):
            run = find_run(connection, run_id)
            return cls(connection, run, False, _columns(run.id, None), None)
        # A decision made while a run was going belongs to the run before.
        oldest = connection.scalar(sa.select(sa.func.min(tables.published.c.run_id))) or 0
        # Not a subquery, which SQLite would scan whole for each finding.
        recent = tables.decision.alias("decided")
        return cls(connection, last, True, _columns(last.id, recent), recent, oldest - 1)

    def as_stored(self) -> Ledger:
        return replace(self, c=_columns(self.run.id, None), recent=None)

    @cached_property
    def recently_decided(self) -> sa.ColumnElement[bool]:
        made = tables.decision.alias("lately").c
        ids = sa.select(made.finding_id).where(made.run_id >= self.since)
        # Given the ids themselves, MariaDB looks them up even while its statistics are stale.
        few = self.connection.scalars(ids.limit(MAX_IN_LIST_LENGTH)).all()
        return tables.finding.c.id.in_(few if len(few) < MAX_IN_LIST_LENGTH else ids)

    def select(self, *names: str) -> sa.Select[Any]:
        """These columns, or all, of every finding, the fixed among them."""
        log = tables.finding
        query = sa.select(*(self.c[name].label(name) for name in names or self.c)).select_from(log)
        if (recent := self.recent) is not None:
            same = (recent.c.finding_id == log.c.id) & (recent.c.basis == log.c.basis)
            standing = (recent.c.run_id >= self.since) & is_in_force(recent)
            # A run that has seen a decision, and has not found its finding, has not applied it.
            standing &= (log.c.status != "not-rechecked") | (recent.c.run_id >= log.c.since_run)
            query = query.outerjoin(recent, same & (log.c.status != "fixed") & standing)
        return query.where(is_present(log) if self.latest else _held_at(log, self.run.id))

    def by_id(self, ids: Sequence[str]) -> dict[str, sa.Row[Any]]:
        found: dict[str, sa.Row[Any]] = {}
        for some in in_batches(ids):
            query = self.select().where(tables.finding.c.id.in_(some))
            found |= {row.id: row for row in self.connection.execute(query)}
        return found

    def first(self, count: int, with_fixed: bool) -> tuple[int, list[sa.Row[Any]]]:
        """How many findings there are, and the first of them as `ranked` has them."""
        log = tables.finding.c
        listed = self.select("id").where(sa.true() if with_fixed else log.status != "fixed")
        total = self.connection.scalar(sa.select(sa.func.count()).select_from(listed.subquery()))
        order = (
            sa.case((log.status == "fixed", 1), else_=self.c["settled"]),
            log.priority.desc(),
            log.table_name,
            log.rule,
            log.cause,
            log.id,
        )
        ids = self.connection.scalars(listed.order_by(*order).limit(count)).all()
        whole = self.by_id(ids)
        return total or 0, [whole[id] for id in ids]

    def frame(self, names: Sequence[str], with_fixed: bool = False) -> pd.DataFrame:
        """With these columns and those that `ranking` needs, in no order."""
        ranking = ["id", "table_name", "rule", "cause", "status", "settled", "priority"]
        query = self.select(*dict.fromkeys([*names, *ranking]))
        present = query if with_fixed else query.where(tables.finding.c.status != "fixed")
        return read_frame(self.connection, present)


def _columns(run_id: int, recent: sa.FromClause | None) -> dict[str, sa.ColumnElement[Any]]:
    log, read = tables.finding.c, tables.run_table.c
    columns: dict[str, sa.ColumnElement[Any]] = dict(log.items())
    columns["applied"] = sa.case((log.status != "fixed", log.applied), else_=0)
    left_out = log.table_name.not_in(sa.select(read.table_name).where(read.run_id == run_id))
    statuses: list[tuple[sa.ColumnElement[bool], Any]] = [
        (log.status == "fixed", log.status),
        (left_out, "not-rechecked"),
        (log.status.in_(["new", "returned"]) & (log.since_run < run_id), "open"),
    ]
    if recent is not None:
        action, outcome = recent.c.action, sa.case(OUTCOMES, value=recent.c.action)
        settles, changes = outcome.in_(SETTLING), outcome == "approved"
        statuses.insert(1, (settles & ((recent.c.run_id == run_id) | ~left_out), outcome))
        statuses.append((action.is_not(None) & log.status.in_(SETTLING), "open"))
        repaired = (action == "undo") & (log.applied == 1) & (log.repair == "derived")
        seen = sa.func.coalesce(outcome, "none") == sa.func.coalesce(log.decision, "none")
        settled = sa.case((action.is_(None) | seen, log.settled), (settles | repaired, 1), else_=0)
        columns["settled"] = sa.type_coerce(settled, sa.SmallInteger)
        columns["decision"] = sa.case((action.is_(None), log.decision), else_=outcome)
        columns["proposed"] = sa.case(
            (changes, recent.c.value), (action.is_(None) | seen, log.proposed), else_=log.suggestion
        )
    return columns | {"status": sa.case(*statuses, else_=log.status)}


def changes_at(run_id: int) -> sa.Select[Any]:
    """The changes that the cleaned tables held after that run."""
    log = tables.change
    order = (log.c.table_name, log.c.column_name, log.c.finding_id)
    return sa.select(log).where(_held_at(log, run_id)).order_by(*order)


def standing_decisions() -> sa.Select[Any]:
    """For `Decisions`: each decision in force and, if it has not ended, its finding."""
    made, log = tables.decision.c, tables.finding.c
    same = (log.id == made.finding_id) & (log.basis == made.basis) & log.until_run.is_(None)
    names = [*KEPT, "value", "cause", "suggestion", "row_values"]
    return (
        sa.select(
            made.finding_id.label("id"),
            made.basis,
            made.action,
            made.id.label("sequence"),
            made.value.label("decided_value"),
            made.column_name.label("decided_column"),
            made.old_value.label("decided_old"),
            *(log[tables.STORED_NAMES.get(name, name)] for name in names),
        )
        .outerjoin_from(tables.decision, tables.finding, same & (log.status != "fixed"))
        .where(made.action != "undo", is_in_force(tables.decision))
    )


@dataclass(frozen=True)
class Published:
    """A cleaned table, and where its source is."""

    name: str
    published_name: str
    run_id: int
    origin: dict[str, Any]
    layout: dict[str, dict[str, Any]]
    # By column and value. A decision on a whole cause checks the same value many times.
    _storage_problems: dict[str, dict[str, StorageProblem | None]] = field(
        default_factory=dict, compare=False, repr=False
    )

    def declared(self, name: str) -> str:
        """The column's type in the source, or "" where that is unknown."""
        return self.layout.get(name, {}).get("source_type") or ""

    def column(self, name: str | None) -> Column:
        facts = self.layout.get(name or "", {})
        spelling = replace(Spelling(**facts.get("spelling", {})), doubt=None)
        kind, is_required = Kind(facts.get("kind", Kind.TEXT)), facts.get("required", False)
        return Column(name or "", kind, spelling=spelling, required=is_required)

    def find_storage_problems(self, name: str, values: Iterable[str]) -> dict[str, StorageProblem]:
        """Return those of `values` that the source's column `name` cannot store, and why."""
        cache, distinct_values = self._storage_problems.setdefault(name, {}), set(values)
        if unchecked := [value for value in distinct_values if value not in cache]:
            column, dialect = self.column(name), self.origin["dialect"]
            problems = find_storage_problems(unchecked, column, self.declared(name), dialect)
            cache.update(zip(unchecked, problems, strict=True))
        return {value: problem for value in distinct_values if (problem := cache[value])}


def published_tables(connection: sa.Connection) -> dict[str, Published]:
    return {
        row.table_name: Published(
            row.table_name,
            row.published_name,
            row.run_id,
            json.loads(row.origin),
            {column["name"]: column for column in json.loads(row.layout)},
        )
        for row in connection.execute(sa.select(tables.published))
    }
