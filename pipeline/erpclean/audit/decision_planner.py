"""Computes the records that a decision appends to the log, and detects conflicts.

Invariant: the decisions in force on a cell agree on its value. A decision ends those that it
contradicts, and lists them in `replaced_ids` so that an undo can restore them. It may end only
the decisions that its author has seen.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from erpclean.audit.choices import Choice, Refused
from erpclean.audit.decision_records import MESSAGES, DecisionIndex, DecisionRecord, quote_value


class Outcome(Enum):
    RECORDED = auto()
    # The log already says the same, so nothing is appended.
    REPEATED = auto()


class ConflictError(Refused):
    """A decision would end another that its author has not seen."""


type SeenPredicate = Callable[[DecisionRecord], bool]


@dataclass
class DecisionPlanner:
    """Applies the choices of one request to `index`, and collects the records to insert."""

    index: DecisionIndex
    new_records: list[DecisionRecord] = field(default_factory=list)
    # The stored decisions that `new_records` end.
    ended: list[DecisionRecord] = field(default_factory=list)

    def apply(
        self, choice: Choice, record: DecisionRecord, has_seen: SeenPredicate | None = None
    ) -> Outcome:
        """Plan `record`, the validated form of `choice`, or raise `Refused` and plan nothing.

        `has_seen` overrides the test of whether the author has seen a stored decision.
        """
        current = self.index.get_finding_decision(record.finding)
        if outcome := self._detect_repetition(choice, record, current):
            return outcome
        if record.action == "undo":
            if current is None:
                raise Refused(MESSAGES("nothing-to-undo"))
            added = self._find_replaced(current)
        else:
            self._validate_flagged_value(record)
            added = [record]
        ended = self._find_ended(record, current, added)
        self._validate_seen(choice, record, ended, has_seen)
        if record.action == "undo":
            self._append_undo(record, ended, added)
        else:
            self._append_decision(record, ended)
        self.ended += ended
        return Outcome.RECORDED

    def _detect_repetition(
        self, choice: Choice, record: DecisionRecord, current: DecisionRecord | None
    ) -> Outcome | None:
        """Detect a double click, a second import, or a choice that this request has covered."""
        if record.action != "undo":
            if current is None or current.verdict != record.verdict:
                return None
            if current.id is None:
                return Outcome.RECORDED
            return Outcome.REPEATED if record.reason in (None, current.reason) else None
        history = self.index.get_finding_history(record.finding)
        if any(r.id is None and r.action == "undo" for r in history):
            return Outcome.RECORDED
        seen_id = _get_seen_id(choice)
        if seen_id is None:
            return Outcome.REPEATED if history and history[-1].action == "undo" else None
        unseen = [r for r in history if r.restored_id is None and (r.id or 0) > seen_id]
        return Outcome.REPEATED if [r.action for r in unseen] == ["undo"] else None

    def _validate_flagged_value(self, record: DecisionRecord) -> None:
        """Refuse a decision on a corrected value that the cell no longer holds.

        The next run would not reproduce its finding, so the decision would have no effect.
        """
        finding = record.finding
        if finding.column_name is None or record.cell is None:
            return

        def get_values(records: Sequence[DecisionRecord]) -> set[str]:
            others = (r for r in records if r.cell == record.cell and r.finding.id != finding.id)
            return {r.cell_value for r in others if r.sets_value and r.basis == r.finding.basis}

        history = self.index.get_row_history(finding.row_id)
        flagged_value = finding.value or ""
        changed_since_run = any(r.run_id == record.run_id for r in history if r.id)
        if not changed_since_run or flagged_value not in get_values(history):
            return
        values = get_values(self.index.get_row_decisions(finding.row_id))
        if flagged_value not in values and not (values and record.sets_value):
            raise ConflictError(MESSAGES("stale-correction", value=quote_value(flagged_value)))

    def _find_replaced(self, record: DecisionRecord) -> list[DecisionRecord]:
        """Return the decisions that `record` replaced and that still apply to their findings."""
        replaced_ids = json.loads(record.replaced_ids or "[]")
        history = self.index.get_row_history(record.finding.row_id)
        return [r for r in history if r.id in replaced_ids and r.is_current]

    def _find_ended(
        self,
        record: DecisionRecord,
        current: DecisionRecord | None,
        added: Sequence[DecisionRecord],
    ) -> list[DecisionRecord]:
        """Return the decisions that end if `added` comes into force in place of `current`."""
        active = self.index.get_row_decisions(record.finding.row_id)
        added_ids = {r.finding.id for r in added}
        ended = [
            r
            for r in active
            if r is current or r.finding.id in added_ids or any(map(r.contradicts, added))
        ]
        # A finding on a corrected value disappears with that value, and so does its decision.
        remaining = [r for r in active if r not in ended]
        removed_values = {(r.cell, r.cell_value) for r in ended if r.sets_value}
        removed_values -= {(r.cell, r.cell_value) for r in (*remaining, *added) if r.sets_value}
        return ended + [
            r
            for r in remaining
            if r.finding.column_name and (r.cell, r.finding.value or "") in removed_values
        ]

    def _validate_seen(
        self,
        choice: Choice,
        record: DecisionRecord,
        ended: Sequence[DecisionRecord],
        has_seen: SeenPredicate | None,
    ) -> None:
        if any(r.id is None for r in ended):
            raise ConflictError(MESSAGES("twice"))
        seen_id, stamp = _get_seen_id(choice), choice.stamp
        if seen_id is not None:
            # An undo is in force as no decision, but must not be overruled unseen either.
            latest = self.index.get_finding_history(record.finding)[-1:]
            if newer := [r for r in (*ended, *latest) if (r.id or 0) > seen_id]:
                message = MESSAGES("conflict-newer", decision=self._get_successor(newer).describe())
                raise ConflictError(message)
        were_displayed = seen_id is not None and (stamp is None or stamp.run_id is not None)
        has_seen = has_seen or (lambda r: were_displayed or self._is_known(r, record))
        if unseen := [r for r in ended if not has_seen(r)]:
            message = MESSAGES("conflict", decision=unseen[-1].describe())
            if stamp is None:
                message += MESSAGES("conflict-option", id=max(r.id or 0 for r in ended))
            elif stamp.run_id is None:
                message += MESSAGES("conflict-export")
            raise ConflictError(message)

    def _get_successor(self, records: Sequence[DecisionRecord]) -> DecisionRecord:
        """Return the first of `records` or, for an undo, the decision now on its cell."""
        record = records[0]
        if record.action != "undo" or record.cell is None:
            return record
        return (self.index.get_cell_decisions(record.cell) or [record])[-1]

    def _is_known(self, stored: DecisionRecord, record: DecisionRecord) -> bool:
        """Infer whether the author of `record` knows `stored`, though nothing displayed it."""
        history = self.index.get_finding_history(record.finding)
        # An undo presupposes a decision. If the finding has had only one, it means that one.
        if record.action == "undo" and history == [stored]:
            return True
        is_flagged_value = stored.cell_value == (record.finding.value or "")
        if stored.sets_value and record.finding.column_name and is_flagged_value:
            return True
        # Until a run applies a decision, the other findings of its cell show no sign of it.
        is_visible = stored.run_id < record.run_id or any(map(stored.has_same_request, history))
        return stored.decided_by == record.decided_by and is_visible

    def _append_decision(self, record: DecisionRecord, ended: Sequence[DecisionRecord]) -> None:
        replaced_ids = json.dumps([r.id for r in ended]) if ended else None
        record = replace(record, replaced_ids=replaced_ids)
        for other in (r for r in ended if r.finding.id != record.finding.id):
            if other.sets_value and record.sets_value:
                # `record`'s finding may exist only because `other` changed the cell.
                # Ending `other` would then remove both values, so it takes the new one.
                update = replace(record, finding=other.finding, basis=other.basis, action="correct")
                self._append(
                    replace(update, column_name=other.column_name, old_value=other.old_value)
                )
            else:
                self._append(_create_undo(record, other))
        self._append(record)

    def _append_undo(
        self,
        record: DecisionRecord,
        ended: Sequence[DecisionRecord],
        restored: Sequence[DecisionRecord],
    ) -> None:
        for other in ended:
            self._append(_create_undo(record, other))
        for original in restored:
            self._append(replace(original, id=None, restored_id=original.id, run_id=record.run_id))

    def _append(self, record: DecisionRecord) -> None:
        self.index.add(record)
        self.new_records.append(record)


def _create_undo(cause: DecisionRecord, ended: DecisionRecord) -> DecisionRecord:
    """Return the record by which the author of `cause` ends the decision `ended`."""
    undo = replace(cause, finding=ended.finding, basis=ended.basis, action="undo", value=None)
    return replace(undo, column_name=None, old_value=None, replaced_ids=None)


def _get_seen_id(choice: Choice) -> int | None:
    stamp = choice.stamp
    return stamp.last_decision_id if stamp else choice.seen_decision_id
