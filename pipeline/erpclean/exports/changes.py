"""The changes to carry into the ERP, and their reversal."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.decision_records import CellId, DecisionIndex, DecisionRecord
from erpclean.audit.reading import (
    Ledger,
    Published,
    changes_at,
    in_batches,
    published_tables,
)
from erpclean_rules.engine.snapshots import as_value, canonical
from erpclean_rules.tables import stored
from erpclean_rules.tables.cells import Cells

_CALCULATED = ("low-level-code", "bom-level", "cumulative-lead-time", "stock-reservation")
_BY_ROLE = {"bom": "revise", "operation": "revise", "stock": "adjust", "movement": "adjust"}
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Change(NamedTuple):
    id: str
    table: str
    # JSON, as a finding's.
    key: str
    # Set where the key is not the row's own.
    sheet_row: int | None
    column: str
    old: str | None
    new: str | None
    # derived, approved or corrected.
    basis: str
    # The old value, the new value and the key as the source stores them, in JSON's types.
    exact: dict[str, Any]
    rule: str = ""
    how: str = "edit"
    decided_by: str | None = None
    reason: str | None = None

    @property
    def row(self) -> tuple[str, str, int | None]:
        return self.table, self.key, self.sheet_row


def table_settings(ledger: Ledger) -> dict[str, dict[str, Any]]:
    """Each table's configuration in the run that last published it."""
    runs, listed = tables.run.c, tables.published.c
    names = ledger.connection.execute(sa.select(listed.table_name, listed.run_id)).all()
    wanted = sa.select(runs.id, runs.config).where(runs.id.in_(sa.select(listed.run_id)))
    configs = {
        id: json.loads(text).get("tables", {}) for id, text in ledger.connection.execute(wanted)
    }
    return {name: configs.get(run, {}).get(name, {}) for name, run in names}


@cache
def _way_to_change(rule: str, role: str | None) -> str:
    """How such a change is properly made in an ERP, as far as the rule and the role tell."""
    if any(part in rule for part in _CALCULATED):
        return "recalculate"
    return _BY_ROLE.get(role or "", "edit")


def unseen_decisions(ledger: Ledger) -> sa.Select[Any]:
    """The findings whose latest decision no run has acted on yet."""
    recent, log, shown = ledger.recent, tables.finding.c, ledger.c
    assert recent is not None
    # The cast is for Oracle, which compares no CLOB.
    differs = [
        sa.func.coalesce(sa.cast(shown[name], tables.COLUMN), "-")
        != sa.func.coalesce(sa.cast(log[name], tables.COLUMN), "-")
        for name in ("decision", "proposed")
    ]
    made = recent.c
    query = ledger.select("id", "row_key")
    unseen = sa.or_(made.run_id == ledger.run.id, *differs)
    return query.where(ledger.recently_decided, made.action.is_not(None), unseen)


def outstanding(ledger: Ledger) -> list[Change]:
    """What the cleaned tables hold by proof or approval, with the decisions made since."""
    held = changes_at(ledger.run.id).where(tables.change.c.reason != "predicted")
    changes: dict[CellId, Change] = {}
    for row in ledger.connection.execute(held):
        place = (row.table_name, row.row_key, row.sheet_row, row.column_name)
        values = (row.old_value, row.new_value, row.reason, json.loads(row.stored_values))
        changes[place] = Change(row.finding_id, *place, *values)
    if ledger.latest:
        _apply_unseen_decisions(ledger, changes)
    # Shorter keys first puts row 5 before row 21.
    ordered = sorted(changes.values(), key=lambda c: (c.table, len(c.key), c.key, c.column))
    return list(_explained(ledger, [change for change in ordered if change.old != change.new]))


def _apply_unseen_decisions(ledger: Ledger, changes: dict[CellId, Change]) -> None:
    """Update `changes` for each cell that was decided since the run, as the next run will."""
    unseen = ledger.connection.execute(unseen_decisions(ledger)).all()
    if not unseen:
        return
    published = published_tables(ledger.connection)
    index = DecisionIndex.load(ledger.connection, unseen)
    for cell in index.find_cells({finding.id for finding in unseen}):
        table, held = published[cell[0]], changes.pop(cell, None)
        if cell[3] not in table.layout:
            continue
        decisions = index.get_cell_decisions(cell)
        # A decision on the source's value blocks every derived repair of its cell.
        decided_values = {decision.finding.value for decision in decisions}
        if values := [decision for decision in decisions if decision.sets_value]:
            changes[cell] = _create_change(values[-1], cell, table)
        elif held and held.basis == "derived" and held.old not in decided_values:
            changes[cell] = held


def _create_change(decision: DecisionRecord, cell: CellId, table: Published) -> Change:
    name, cells = cell[3], json.loads(decision.finding.row_values or "{}")
    old = cells[name]
    column, was = table.column(name), stored.from_python([as_value(old)])
    declared = table.declared(name)
    if old is None and not any(word in declared.upper() for word in ("CHAR", "TEXT", "CLOB")):
        was = stored.widened(was, stored.MIXED)
    new = stored.to_python(Cells(column, was).to_store([decision.cell_value]))[0]
    exact = {"old": old, "new": new, "key": {part: cells.get(part) for part in table.origin["key"]}}
    basis = "approved" if decision.action == "approve" else "corrected"
    (shown,) = canonical(column, [as_value(old)])
    return Change(decision.finding.id, *cell, shown, decision.value or None, basis, exact)


def _explained(ledger: Ledger, changes: Sequence[Change]) -> Iterator[Change]:
    log, made, settings = tables.finding.c, tables.decision.c, table_settings(ledger)
    rules: dict[str, str] = {}
    people: dict[str, tuple[str, str | None]] = {}
    history = sa.select(made.finding_id, made.decided_by, made.reason).order_by(made.id)
    for ids in in_batches([change.id for change in changes]):
        found = sa.select(log.id, log.rule).where(log.id.in_(ids))
        rules.update(ledger.connection.execute(found).all())
        decided = history.where(made.finding_id.in_(ids), made.run_id <= ledger.run.id)
        people |= {id: (by, why) for id, by, why in ledger.connection.execute(decided).all()}
    for change in changes:
        rule = rules.get(change.id, "")
        by, why = (change.basis != "derived" and people.get(change.id)) or (None, None)
        how = _way_to_change(rule, settings.get(change.table, {}).get("role"))
        yield change._replace(rule=rule, how=how, decided_by=by, reason=why)


def by_row(changes: Sequence[Change]) -> list[list[Change]]:
    rows: dict[object, list[Change]] = {}
    for change in changes:
        rows.setdefault(change.row, []).append(change)
    return list(rows.values())


def reversal(changes: Sequence[Change]) -> list[Change]:
    """The changes that undo these. A row whose key was changed is found by its new key."""
    undone = []
    for row in by_row(changes):
        shown, exact = json.loads(row[0].key), dict(row[0].exact["key"])
        for change in row:
            if change.column in exact:
                exact[change.column] = change.exact["new"]
            if change.column in shown:
                shown[change.column] = change.new
        key = _as_json(shown)
        for change in row:
            back = {"old": change.exact["new"], "new": change.exact["old"], "key": exact}
            undone.append(change._replace(key=key, old=change.new, new=change.old, exact=back))
    return undone
