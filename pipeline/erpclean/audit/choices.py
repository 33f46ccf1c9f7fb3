"""A decision as a user submits it, and its validation against the finding and the column."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from erpclean.audit.decision_records import MESSAGES, FindingState, quote_value
from erpclean.audit.reading import Published
from erpclean_rules.core.errors import ErpcleanError, suggestion
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.engine.snapshots import as_value, canonical
from erpclean_rules.tables.cells import Cells

ACTIONS = ("approve", "correct", "reject", "accept", "undo")
_MAX_LENGTHS = {"value": 32_767, "reason": 2_000, "name": 200}
_MAX_LISTED_PROBLEMS = 100


class Refused(ErpcleanError):
    """A decision cannot be recorded."""


class Stamp(NamedTuple):
    """The state of a finding and of the decision log that a page or a workbook displayed."""

    basis: str
    proposal_checksum: str
    last_decision_id: int
    # None in a workbook of log format 0001, which did not display the decisions in force.
    run_id: int | None

    @classmethod
    def parse(cls, text: str) -> Stamp:
        try:
            basis, checksum, last_decision_id, *run_ids = text.split("-", 3)
            return cls(basis, checksum, int(last_decision_id), int(run_ids[0]) if run_ids else None)
        except ValueError:
            raise Refused(MESSAGES("bad-stamp")) from None


def format_stamp(basis: str, proposal: str | None, last_decision_id: int, run_id: int) -> str:
    return f"{basis}-{_compute_checksum(proposal)}-{last_decision_id}-{run_id}"


def _compute_checksum(proposal: str | None) -> str:
    return f"{zlib.crc32((proposal or '').encode()):x}"


@dataclass(frozen=True)
class Choice:
    finding: str
    action: str
    value: str | None = None
    column: str | None = None
    reason: str | None = None
    # The result of `format_stamp` when the finding was displayed.
    seen: str | None = None
    # What to call it in a refusal, such as its row in a workbook.
    location: Text | None = None
    # Without a stamp: the id of the newest decision that the author has seen.
    seen_decision_id: int | None = None

    @property
    def stamp(self) -> Stamp | None:
        return Stamp.parse(self.seen) if self.seen else None


def create_refusal(problems: Sequence[Text]) -> Refused:
    text = MESSAGES("refused")
    for problem in problems[:_MAX_LISTED_PROBLEMS]:
        text = text + "\n  " + problem
    if len(problems) > _MAX_LISTED_PROBLEMS:
        text = text + "\n  " + MESSAGES("more", count=len(problems) - _MAX_LISTED_PROBLEMS)
    return Refused(text)


def validate_author(name: str) -> None:
    if not name.strip() or not _is_valid_text(name, "name"):
        raise create_refusal([MESSAGES("bad-name", most=_MAX_LENGTHS["name"])])


def _is_valid_text(text: str, field: str) -> bool:
    is_encodable = "\x00" not in text and text.encode(errors="replace").decode() == text
    return is_encodable and len(text) <= _MAX_LENGTHS[field]


class ValidatedValue(NamedTuple):
    """The value that a decision sets. A row-level finding's also has its column and old value."""

    value: str | None = None
    column_name: str | None = None
    old_value: str | None = None


def validate_choice(
    choice: Choice, finding: FindingState, published: Mapping[str, Published]
) -> ValidatedValue:
    """Return the value to record for `choice`, or raise `Refused`."""
    action = choice.action
    if not action and choice.value is not None:
        raise Refused(MESSAGES("value-alone"))
    if action not in ACTIONS:
        raise Refused(MESSAGES("bad-action", action=action, actions=listed(ACTIONS)))
    if finding.status == "fixed":
        raise Refused(MESSAGES("fixed"))
    for field in ("value", "reason"):
        if not _is_valid_text(getattr(choice, field) or "", field):
            raise Refused(MESSAGES(f"bad-{field}", most=_MAX_LENGTHS[field]))
    if stamp := choice.stamp:
        _validate_stamp(stamp, action, finding)
    if action == "correct":
        return _validate_correction(choice, finding, published[finding.table_name])
    if choice.value is not None and (action, choice.value) != ("approve", finding.suggestion):
        raise Refused(MESSAGES("unused-value", value=quote_value(choice.value)))
    if choice.column:
        raise Refused(MESSAGES("unused-column"))
    if action not in ("approve", "reject"):
        return ValidatedValue()
    if finding.suggestion is None or finding.column_name is None:
        raise Refused(MESSAGES("no-proposal"))
    if action == "reject":
        return ValidatedValue()
    _validate_storable(finding.suggestion, finding.column_name, published[finding.table_name])
    return ValidatedValue(finding.suggestion)


def _validate_stamp(stamp: Stamp, action: str, finding: FindingState) -> None:
    if stamp.basis != finding.basis:
        key = "stale-cell" if finding.column_name and finding.row_values else "stale"
        raise Refused(MESSAGES(key, column=finding.column_name, value=quote_value(finding.value)))
    has_new_proposal = stamp.proposal_checksum != _compute_checksum(finding.suggestion)
    if has_new_proposal and action in ("approve", "reject"):
        raise Refused(MESSAGES("stale-proposal", proposal=quote_value(finding.suggestion)))


def _validate_correction(choice: Choice, finding: FindingState, table: Published) -> ValidatedValue:
    if finding.row_values is None:
        raise Refused(MESSAGES("no-row"))
    cells, name = json.loads(finding.row_values), finding.column_name or choice.column
    if not name:
        raise Refused(MESSAGES("name-a-column", columns=listed(cells)))
    if choice.column not in (None, "", name):
        raise Refused(MESSAGES("other-column", column=name))
    if name not in cells:
        raise Refused(MESSAGES("no-column", column=name, hint=suggestion(name, cells)))
    if choice.value is None:
        raise Refused(MESSAGES("no-value"))
    column = table.column(name)
    value = Cells.written(column.kind, [choice.value]).text[0].as_py() or ""
    if choice.value and not value:
        raise Refused(MESSAGES("whitespace-value"))
    _validate_storable(choice.value, name, table)
    if finding.column_name and value == (finding.value or ""):
        raise Refused(MESSAGES("same-value"))
    if value == (canonical(column, [as_value(cells[name])])[0] or ""):
        raise Refused(MESSAGES("source-value", column=name, value=quote_value(value)))
    if finding.column_name:
        return ValidatedValue(value)
    return ValidatedValue(value, name, json.dumps(cells[name]))


def _validate_storable(value: str, column_name: str, table: Published) -> None:
    """A value that only exceeds the column's size is allowed: the cleaned column is widened."""
    if column_name not in table.layout:
        hint = suggestion(column_name, table.layout)
        raise Refused(MESSAGES("no-column", column=column_name, hint=hint))
    problem = table.find_storage_problems(column_name, [value]).get(value)
    if problem and not problem.exceeds_size:
        raise Refused(problem.message)
