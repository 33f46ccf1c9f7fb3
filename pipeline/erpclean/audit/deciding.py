"""Records the decisions of one request: all of them or, if any is refused, none."""

import getpass
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.choices import (
    Choice,
    Refused,
    create_refusal,
    validate_author,
    validate_choice,
)
from erpclean.audit.decision_planner import ConflictError, DecisionPlanner, Outcome
from erpclean.audit.decision_records import MESSAGES, DecisionIndex, DecisionRecord, FindingState
from erpclean.audit.reading import Ledger, open_log, published_tables
from erpclean.config.locations import Location
from erpclean_rules.core.messages import Text

_log = tables.decision.c


@dataclass(frozen=True)
class Recorded:
    # The first and last id of the new records, which follow one another.
    first: int
    last: int
    # The number of findings decided, and of choices that were in force already.
    count: int
    repeated: int
    # Descriptions of the decisions that ended, and of those that an undo restored.
    ended: Sequence[Text]
    restored: Sequence[Text]
    # Why findings of a cause were left as they are.
    skipped: Sequence[Text]


def last_decision(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(_log.id))) or 0


def system_user() -> str:
    try:
        return getpass.getuser()
    except OSError, KeyError, ImportError:
        return "unknown"


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def decide(
    target: Location, choices: Sequence[Choice], by: str, *, whole_causes: bool = False
) -> Recorded:
    """Record `choices` under the log's write lock, so that no writer acts on a stale state."""
    with open_log(target, writing=True) as connection:
        return _record_choices(Ledger.of(connection), choices, by, whole_causes)


def take_back(target: Location, first: int, last: int, by: str) -> Recorded:
    """Undo the request that wrote the records `first` to `last`."""
    with open_log(target, writing=True) as connection:
        query = sa.select(_log.finding_id).where(_log.id.between(first, last))
        finding_ids = connection.scalars(query.where(_log.action != "undo").order_by(_log.id))
        choices = [Choice(id, "undo", seen_decision_id=last) for id in finding_ids]
        return _record_choices(Ledger.of(connection), choices, by, whole_causes=False)


def _record_choices(
    ledger: Ledger, choices: Sequence[Choice], by: str, whole_causes: bool
) -> Recorded:
    validate_author(by)
    connection, published = ledger.connection, published_tables(ledger.connection)
    findings = ledger.by_id([choice.finding for choice in choices if choice.finding.isalnum()])
    members = list(_expand_causes(ledger, choices, findings)) if whole_causes else []
    index = DecisionIndex.load(connection, findings.values())
    states = {id: FindingState.from_row(row) for id, row in findings.items()}
    previous = {id: index.get_finding_decision(state) for id, state in states.items()}
    planner, last_id, decided_at = DecisionPlanner(index), last_decision(connection), now()

    def create_record(choice: Choice, finding: FindingState) -> DecisionRecord:
        values = validate_choice(choice, finding, published)
        request = (ledger.run.id, by, decided_at, last_id)
        return DecisionRecord(
            finding, choice.action, finding.basis, *request, *values, choice.reason or None
        )

    outcomes: dict[str, Outcome] = {}
    verdicts: dict[str, object] = {}
    problems: list[Text] = []
    skipped: list[Text] = []
    for choice, member_id in [*((choice, None) for choice in choices), *members]:
        finding_id = member_id or choice.finding
        try:
            if finding_id not in states:
                raise Refused(MESSAGES("unknown"))
            if (choice.seen_decision_id or 0) > last_id:
                raise Refused(MESSAGES("unknown-decision", id=choice.seen_decision_id))
            finding, has_seen = states[finding_id], None
            if member_id:
                if choice.stamp and finding.since_run > (choice.stamp.run_id or 0):
                    raise Refused(MESSAGES("stale-cause"))
                record = create_record(replace(choice, seen=None), finding)
                has_seen = partial(_may_replace_member, choice, previous[choice.finding], record)
            else:
                record = create_record(choice, finding)
            if verdicts.setdefault(finding_id, record.verdict) != record.verdict:
                raise Refused(MESSAGES("twice"))
            outcomes.setdefault(finding_id, planner.apply(choice, record, has_seen))
        except Refused as error:
            problem = MESSAGES("problem", at=choice.location or finding_id, what=error.text)
            is_skipped = member_id and isinstance(error, ConflictError)
            (skipped if is_skipped else problems).append(problem)
    if problems:
        raise create_refusal(problems)
    if planner.new_records:
        rows = [record.to_insert_values() for record in planner.new_records]
        connection.execute(tables.decision.insert(), rows)
    counts = Counter(outcomes.values())
    return Recorded(
        first=last_id + 1,
        last=last_decision(connection),
        count=counts[Outcome.RECORDED],
        repeated=counts[Outcome.REPEATED],
        ended=list(dict.fromkeys(record.describe() for record in planner.ended)),
        restored=list(dict.fromkeys(r.describe() for r in planner.new_records if r.restored_id)),
        skipped=skipped,
    )


def _may_replace_member(
    choice: Choice, named: DecisionRecord | None, record: DecisionRecord, stored: DecisionRecord
) -> bool:
    """Whether `record`, on another finding of `choice`'s cause, may end the decision `stored`.

    `named` is the decision on the finding that `choice` names, the only one that was displayed.
    """
    if named and named.has_same_request(stored):
        return True
    # Users of the site share its default name, so there an equal name proves nothing.
    is_own = stored.decided_by == record.decided_by and stored.finding.id == record.finding.id
    return is_own and choice.seen is None


def _expand_causes(
    ledger: Ledger, choices: Sequence[Choice], findings: dict[str, sa.Row[Any]]
) -> Iterator[tuple[Choice, str]]:
    """Yield each choice with the ids of its cause's other findings, which join `findings`."""
    log = tables.finding.c
    for choice in choices:
        if (named := findings.get(choice.finding)) is None:
            continue
        query = ledger.select().where(log.cause == named.cause, log.status != "fixed")
        for other in ledger.connection.execute(query).all():
            if other.id not in findings and _applies_to_member(choice.action, named, other):
                findings[other.id] = other
                yield choice, other.id


def _applies_to_member(action: str, named: sa.Row[Any], other: sa.Row[Any]) -> bool:
    if action == "undo":
        return other.decision is not None
    # A finding that a decision or a derived repair has settled is not included.
    if other.settled and not (action == "reject" and other.decision is None):
        return False
    same_value = named.column_name and other.column_name and other.value == named.value
    if action == "approve":
        # A suggestion is approved in bulk only where it equals the one that was displayed.
        same_guess = same_value and named.suggestion is not None
        same_guess = same_guess and other.suggestion == named.suggestion
        return other.decision is None and bool(same_guess or other.repair == "derived")
    if action == "reject":
        return other.suggestion is not None
    return action == "accept" or bool(same_value)
