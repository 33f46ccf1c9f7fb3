"""The records of the decision log, indexed by the row and the cell that they belong to."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.reading import MAX_IN_LIST_LENGTH, is_in_force, is_present
from erpclean_rules.core.messages import Catalogue, Text

MESSAGES = Catalogue(__file__, "deciding.messages.yaml")

_MAX_QUOTED_LENGTH = 200

# The table, the key as JSON, and the row number if the key is not unique.
type RowId = tuple[str, str, int | None]
type CellId = tuple[str, str, int | None, str]


class FindingState(NamedTuple):
    """The columns of a finding's current state that its decisions depend on."""

    id: str
    table_name: str
    row_key: str
    sheet_row: int | None
    column_name: str | None
    value: str | None
    suggestion: str | None
    basis: str
    status: str
    since_run: int
    row_values: str | None

    @classmethod
    def from_row(cls, row: sa.Row[Any]) -> FindingState:
        return cls(*(getattr(row, name) for name in cls._fields))

    @property
    def row_id(self) -> RowId:
        return self.table_name, self.row_key, self.sheet_row


@dataclass(frozen=True, eq=False)
class DecisionRecord:
    """A row of `erpclean_decision` with its finding. `id` is None until it is inserted."""

    finding: FindingState
    action: str
    basis: str
    run_id: int
    decided_by: str
    decided_at: datetime
    seen_id: int | None
    value: str | None = None
    column_name: str | None = None
    old_value: str | None = None
    reason: str | None = None
    replaced_ids: str | None = None
    restored_id: int | None = None
    id: int | None = None

    @property
    def sets_value(self) -> bool:
        return self.action in ("approve", "correct")

    @property
    def cell(self) -> CellId | None:
        """None for a table-level finding, and for a row-level one unless it is corrected."""
        column = self.finding.column_name or self.column_name
        return (*self.finding.row_id, column) if column and self.finding.row_values else None

    @property
    def verdict(self) -> tuple[str, str | None, str | None]:
        return self.action, self.value, self.column_name

    @property
    def cell_value(self) -> str:
        """The value that the cell holds under this decision, or "" for NULL."""
        return (self.value if self.sets_value else self.finding.value) or ""

    @property
    def is_current(self) -> bool:
        """Whether the finding still has the values that the decision was made on."""
        if self.finding.status == "fixed" or self.basis != self.finding.basis:
            return False
        if self.column_name is None or self.old_value is None:
            return True
        cells = json.loads(self.finding.row_values or "{}")
        return self.column_name in cells and cells[self.column_name] == json.loads(self.old_value)

    def contradicts(self, other: DecisionRecord) -> bool:
        """Whether no value of one cell satisfies both decisions."""
        if self.cell is None or self.cell != other.cell:
            return False
        for rejection, decision in ((self, other), (other, self)):
            if rejection.action == "reject":
                return decision.sets_value and decision.value == rejection.finding.suggestion
        return self.cell_value != other.cell_value

    def has_same_request(self, other: DecisionRecord) -> bool:
        """Whether one command, form or import wrote both records."""
        names = ("seen_id", "decided_by", "decided_at")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def describe(self) -> Text:
        """Return a clause with the author's name and the cell's value, without a full stop."""
        has_value = self.cell is not None and self.action != "undo"
        return MESSAGES(
            f"did-{self.action}" if has_value else f"did-{self.action}-finding",
            by=self.decided_by,
            column=self.finding.column_name or self.column_name,
            value=quote_value(self.cell_value),
            proposal=quote_value(self.finding.suggestion),
        )

    def to_insert_values(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in _RECORD_COLUMNS if name != "id"}
        return values | {"finding_id": self.finding.id}


_RECORD_COLUMNS = [field.name for field in fields(DecisionRecord) if field.name != "finding"]


def quote_value(value: str | None) -> Text:
    if not value:
        return MESSAGES("blank-value")
    is_long = len(value) > _MAX_QUOTED_LENGTH
    return MESSAGES("quoted-value", value=value[:_MAX_QUOTED_LENGTH] + "…" * is_long)


class DecisionIndex:
    """The decision records of some rows, and those of them that are in force."""

    def __init__(self) -> None:
        # By row, oldest first.
        self._history: dict[RowId, list[DecisionRecord]] = defaultdict(list)
        # By row and finding id, oldest first.
        self._active: dict[RowId, dict[str, DecisionRecord]] = defaultdict(dict)

    @classmethod
    def load(
        cls, connection: sa.Connection, findings: Iterable[Any] | None = None
    ) -> DecisionIndex:
        """Load the records on the rows of `findings`, or on every row if it is None."""
        decision, finding = tables.decision.c, tables.finding.c
        query = sa.select(
            sa.case((is_in_force(tables.decision), 1), else_=0),
            *(finding[name] for name in FindingState._fields),
            *(decision[name] for name in _RECORD_COLUMNS),
        ).join_from(tables.decision, tables.finding, finding.id == decision.finding_id)
        # The subquery makes the planner start from the decisions, which are far fewer.
        decided_ids = sa.select(tables.decision.alias("decided").c.finding_id)
        query = query.where(finding.id.in_(decided_ids), is_present(tables.finding))
        if findings is not None:
            query = _filter_by_row_key(query, {row.row_key for row in findings}, connection)
        index, split = cls(), len(FindingState._fields)
        for in_force, *values in connection.execute(query.order_by(decision.id)).all():
            record_values = dict(zip(_RECORD_COLUMNS, values[split:], strict=True))
            record = DecisionRecord(FindingState(*values[:split]), **record_values)
            index.add(record, bool(in_force) and record.is_current)
        return index

    def add(self, record: DecisionRecord, in_force: bool = True) -> None:
        """Append `record`, which ends the earlier decision on its finding."""
        row_id = record.finding.row_id
        self._history[row_id].append(record)
        self._active[row_id].pop(record.finding.id, None)
        if in_force and record.action != "undo":
            self._active[row_id][record.finding.id] = record

    def get_row_keys(self) -> list[str]:
        return [row_key for _, row_key, _ in self._history]

    def get_row_history(self, row_id: RowId) -> list[DecisionRecord]:
        return self._history.get(row_id, [])

    def get_finding_history(self, finding: FindingState) -> list[DecisionRecord]:
        return [r for r in self.get_row_history(finding.row_id) if r.finding.id == finding.id]

    def get_row_decisions(self, row_id: RowId) -> list[DecisionRecord]:
        """Return the decisions in force on the row, oldest first."""
        return list(self._active.get(row_id, {}).values())

    def get_finding_decision(self, finding: FindingState) -> DecisionRecord | None:
        return self._active.get(finding.row_id, {}).get(finding.id)

    def get_cell_decisions(self, cell: CellId) -> list[DecisionRecord]:
        return [record for record in self.get_row_decisions(cell[:3]) if record.cell == cell]

    def find_cells(self, finding_ids: Collection[str]) -> set[CellId]:
        """Return the cells on which these findings have, or have had, a decision."""
        records = (r for history in self._history.values() for r in history)
        return {r.cell for r in records if r.finding.id in finding_ids and r.cell}

    def describe_decisions(self, row_id: RowId, finding_id: str, column: str | None) -> list[Text]:
        """Describe each decision in force that a decision on the finding could replace.

        A row-level finding, whose `column` is None, can be corrected in any cell of its row.
        """
        descriptions = (
            record.describe()
            for record in self.get_row_decisions(row_id)
            if record.finding.id == finding_id or (record.cell and column in (None, record.cell[3]))
        )
        return list(dict.fromkeys(descriptions))


def _filter_by_row_key(
    query: sa.Select[Any], row_keys: Collection[str], connection: sa.Connection
) -> sa.Select[Any]:
    """Filter only where that is possible in one IN list. Oracle cannot compare a CLOB."""
    if len(row_keys) > MAX_IN_LIST_LENGTH or connection.dialect.name == "oracle":
        return query
    return query.where(tables.finding.c.row_key.in_(row_keys))
