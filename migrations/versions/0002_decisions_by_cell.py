"""Links each decision to those that it replaced, and leaves each cell with one decided value."""

import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import context, op

revision = "0002"
down_revision = "0001"

_TEXT = (
    sa.Text().with_variant(sa.Text(2**24), "mysql", "mariadb").with_variant(sa.NVARCHAR(), "mssql")
)
_NEW_COLUMNS: dict[str, sa.types.TypeEngine[Any]] = {
    "seen_id": sa.Integer(),
    "replaced_ids": _TEXT,
    "restored_id": sa.Integer(),
}
_VALUE_ACTIONS = ("approve", "correct")
_REASON = "Log format 0002: the cell has the value of decision {id}."


def upgrade() -> None:
    is_offline = context.is_offline_mode()
    # MySQL and Oracle cannot roll DDL back, so an interrupted attempt may have added some.
    existing = [] if is_offline else sa.inspect(op.get_bind()).get_columns("erpclean_decision")
    for name, column_type in _NEW_COLUMNS.items():
        if all(column["name"] != name for column in existing):
            op.add_column("erpclean_decision", sa.Column(name, column_type))
    if not is_offline:
        connection, metadata = op.get_bind(), sa.MetaData()
        decision, finding, run = (
            sa.Table(f"erpclean_{name}", metadata, autoload_with=connection)
            for name in ("decision", "finding", "run")
        )
        _link_replaced_decisions(connection, decision)
        last_run_id = connection.scalar(sa.select(sa.func.max(run.c.id)))
        for records in _load_cell_decisions(connection, decision, finding):
            _resolve_contradictions(connection, decision, records, last_run_id)


def _link_replaced_decisions(connection: sa.Connection, decision: sa.Table) -> None:
    """Set `replaced_ids` where a decision followed another on the same finding and values."""
    log = decision.c
    latest: dict[str, sa.Row[*tuple[Any, ...]]] = {}
    links = []
    query = sa.select(log.id, log.finding_id, log.action, log.basis, log.value).order_by(log.id)
    link_by_id: dict[int, str] = {}
    for record in connection.execute(query).all():
        previous, latest[record.finding_id] = latest.get(record.finding_id), record
        if previous is None or "undo" in (previous.action, record.action):
            continue
        # A double click was recorded twice. Its undo must skip the duplicate.
        is_duplicate = tuple(previous)[1:] == tuple(record)[1:]
        link = link_by_id.get(previous.id) if is_duplicate else json.dumps([previous.id])
        if link and previous.basis == record.basis:
            link_by_id[record.id] = link
            links.append({"record_id": record.id, "replaced_ids": link})
    if links:
        connection.execute(decision.update().where(log.id == sa.bindparam("record_id")), links)


def _load_cell_decisions(
    connection: sa.Connection, decision: sa.Table, finding: sa.Table
) -> list[list[sa.Row[*tuple[Any, ...]]]]:
    """Group the decisions in force by their cell and by the value that they were made on."""
    log, later, ended = decision.c, decision.alias("later").c, finding.alias("ended").c
    state = finding.c
    is_replaced = sa.exists().where(later.finding_id == log.finding_id, later.id > log.id)
    was_fixed = sa.exists().where(
        ended.id == log.finding_id, ended.status == "fixed", ended.since_run > log.run_id
    )
    cell = (state.table_name, state.row_key, state.sheet_row, state.column_name, state.value)
    query = sa.select(*(column.label(f"cell_{n}") for n, column in enumerate(cell)), decision)
    query = query.add_columns(state.suggestion).where(
        state.id == log.finding_id,
        state.basis == log.basis,
        state.until_run.is_(None),
        state.status != "fixed",
        state.column_name.is_not(None),
        log.action != "undo",
        ~is_replaced,
        log.action.not_in(_VALUE_ACTIONS) | ~was_fixed,
    )
    groups = defaultdict(list)
    for record in connection.execute(query.order_by(log.id)):
        groups[tuple(record)[: len(cell)]].append(record)
    return [records for records in groups.values() if len(records) > 1]


def _resolve_contradictions(
    connection: sa.Connection,
    decision: sa.Table,
    records: list[sa.Row[*tuple[Any, ...]]],
    run_id: int,
) -> None:
    """Make `records` agree with the latest decided value, which the cleaned table holds."""
    values = [record for record in records if record.action in _VALUE_ACTIONS]
    if not values:
        return
    winner = values[-1]
    losers = [record for record in records if _contradicts(record, winner.value)]
    if not losers:
        return
    replaced_ids = json.dumps(json.loads(winner.replaced_ids or "[]") + [r.id for r in losers])
    common = {"run_id": run_id, "decided_by": winner.decided_by, "decided_at": winner.decided_at}
    common["reason"] = _REASON.format(id=winner.id)
    for loser in losers:
        row = {"finding_id": loser.finding_id, "basis": loser.basis, "action": "undo"}
        if loser.action in _VALUE_ACTIONS:
            row |= {"action": "correct", "value": winner.value, "replaced_ids": replaced_ids}
        connection.execute(decision.insert().values(row | common))
    update = decision.update().where(decision.c.id == winner.id)
    connection.execute(update.values(replaced_ids=replaced_ids))


def _contradicts(record: sa.Row[*tuple[Any, ...]], value: str) -> bool:
    if record.action == "reject":
        return bool(record.suggestion == value)
    return record.action == "accept" or bool(record.value != value)
