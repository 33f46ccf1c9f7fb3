"""The change lists that were handed over, kept so that each can be reversed."""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.deciding import now
from erpclean.audit.reading import Ledger, open_log
from erpclean.config.locations import Location
from erpclean.exports.changes import Change, outstanding
from erpclean.output.phrases import local_time
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, Text

MESSAGES = Catalogue(__file__)

_log = tables.handover.c


def list_handovers(connection: sa.Connection, limit: int) -> Sequence[sa.Row[*tuple[Any, ...]]]:
    """Return each list's number, run, author, time and `change_count`, newest first."""
    columns = (_log.number, _log.run_id, _log.written_by, _log.written_at)
    query = sa.select(*columns, sa.func.count().label("change_count")).group_by(*columns)
    return connection.execute(query.order_by(_log.number.desc()).limit(limit)).all()


def _load_lines(
    connection: sa.Connection, run_id: int | None = None, number: int | None = None
) -> Sequence[sa.Row[Any]]:
    """Load list `number` or, if that is None, the last list of run `run_id` or of any run."""
    if number is None:
        query = sa.select(sa.func.max(_log.number))
        number = connection.scalar(query if run_id is None else query.where(_log.run_id == run_id))
    lines = sa.select(tables.handover).where(_log.number == (number or 0)).order_by(_log.line)
    return connection.execute(lines).all()


def _parse_changes(lines: Sequence[sa.Row[Any]]) -> list[Change]:
    return [Change(**json.loads(line.change_facts)) for line in lines]


def _get_identities(changes: Sequence[Change]) -> set[object]:
    return {(c.table, c.key, c.column, c.old, c.new) for c in changes}


def find_changes_to_reverse(
    connection: sa.Connection, run_id: int | None, list_number: int | None
) -> tuple[list[Change], list[Text]]:
    """Return the changes that a reversal undoes, and notes that say which list they are.

    With neither `run_id` nor `list_number`, that is the list last written or, if values have
    been approved since, the current list.
    """
    lines = _load_lines(connection, run_id, list_number)
    if not lines and list_number is not None:
        raise ErpcleanError(MESSAGES("no-such-list", number=list_number))
    if not lines:
        return outstanding(Ledger.of(connection, run_id)), [MESSAGES("reversing-present")]
    head, written = lines[0], _parse_changes(lines)
    written_at = local_time(head.written_at)
    notes = [
        MESSAGES(
            "reversing", number=head.number, by=head.written_by, at=written_at, run=head.run_id
        )
    ]
    # The list outlasts its run, which may have been pruned.
    if run_id is not None or list_number is not None:
        return written, notes
    current, known = outstanding(Ledger.of(connection)), _get_identities(written)
    decision = tables.decision.c
    later_ids = sa.select(decision.finding_id).where(decision.id > head.last_decision)
    decided_ids = set(connection.scalars(later_ids))
    if _get_identities([change for change in current if change.id in decided_ids]) - known:
        hint = MESSAGES("earlier-list", run=head.run_id)
        return current, [MESSAGES("reversing-present"), hint]
    if count := len(_get_identities(current) - known):
        notes.append(MESSAGES("not-yet-listed", count=count))
    return written, notes


def count_unlisted(connection: sa.Connection, changes: Sequence[Change]) -> int:
    """Count those of `changes` that the last list lacks."""
    listed = _parse_changes(_load_lines(connection))
    return len(_get_identities(changes) - _get_identities(listed))


def record_handover(
    target: Location, run_id: int, last_decision_id: int, changes: Sequence[Change], by: str
) -> None:
    """Keep `changes` for their reversal. A subset of the last list is no new list."""
    if not changes:
        return
    with open_log(target, writing=True) as connection:
        if not count_unlisted(connection, changes):
            return
        number = (connection.scalar(sa.select(sa.func.max(_log.number))) or 0) + 1
        common = {"number": number, "run_id": run_id, "last_decision": last_decision_id}
        encode = json.JSONEncoder(ensure_ascii=False).encode
        lines = [
            {"line": line, "change_facts": encode(change._asdict())}
            for line, change in enumerate(changes)
        ]
        statement = tables.handover.insert().values(**common, written_at=now(), written_by=by)
        connection.execute(statement, lines)
