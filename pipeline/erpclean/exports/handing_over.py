"""Writes the list of changes in any format, for the command line and the site alike."""

from collections.abc import Mapping, Sequence
from typing import IO, Literal

import pyarrow as pa
import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.deciding import last_decision
from erpclean.audit.reading import Ledger, Published, open_log, published_tables
from erpclean.config.locations import Location
from erpclean.exports import changes, handover_log
from erpclean.exports.csv_files import write_csv
from erpclean.exports.sheet_cells import SheetColumn
from erpclean.exports.shown import shown_columns
from erpclean.exports.workbooks import Sheet, write_workbook
from erpclean.output import phrases
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.tables.stored import TEXT
lazy from erpclean.exports.script import sql_script

words = Catalogue(__file__)

_WIDTHS = {"id": 18, "table": 18, "key": 26, "column": 18, "old": 16, "new": 16, "basis": 11}
_WIDTHS |= {"how": 30, "rule": 30, "decided_by": 14, "reason": 30}


def count_unseen(ledger: Ledger) -> int:
    unseen = changes.unseen_decisions(ledger).subquery()
    return ledger.connection.scalar(sa.select(sa.func.count()).select_from(unseen)) or 0


def write_changes(
    out: IO[bytes],
    target: Location,
    format: Literal["csv", "xlsx", "sql"],
    language: str,
    by: str,
    reverse: bool = False,
    run_id: int | None = None,
    list_number: int | None = None,
) -> list[Text]:
    """Gives what the reader of the list should know."""
    script = None
    with open_log(target) as connection:
        published, last_decision_id = published_tables(connection), last_decision(connection)
        if reverse:
            listed, notes = handover_log.find_changes_to_reverse(connection, run_id, list_number)
            oldest = connection.scalar(sa.select(sa.func.min(tables.run.c.id)))
            ledger = Ledger.of(connection, run_id and max(run_id, oldest or 0))
        else:
            ledger = Ledger.of(connection, run_id)
            listed, notes = changes.outstanding(ledger), []
            if ledger.latest and (count := count_unseen(ledger)):
                notes.append(phrases.words("unchecked-decisions", count=count))
        if format == "sql":
            script = sql_script(ledger, listed, reverse, language)
            notes += script.gaps
    # Before a line is written: no list may leave without a way back.
    if not reverse:
        handover_log.record_handover(target, ledger.run.id, last_decision_id, listed, by)
    shown = changes.reversal(listed) if reverse else listed
    if script:
        out.write(script.text.encode())
    elif format == "xlsx":
        _as_workbook(out, shown, published, language)
    else:
        write_csv(out, list(_WIDTHS), [_rows(shown)], lambda rows: rows.columns)
    return notes


def _rows(listed: Sequence[changes.Change]) -> pa.RecordBatch:
    return pa.record_batch({n: pa.array([getattr(c, n) for c in listed], TEXT) for n in _WIDTHS})


def _as_workbook(
    out: IO[bytes],
    listed: Sequence[changes.Change],
    published: Mapping[str, Published],
    language: str,
) -> None:
    def columns(span: slice) -> list[SheetColumn]:
        return shown_columns(_rows(listed[span]), list(_WIDTHS), published, language)

    name, headers = (
        words("sheet-changes")[language],
        [words(f"field-{n}")[language] for n in _WIDTHS],
    )
    write_workbook(out, Sheet(name, headers, list(_WIDTHS.values()), len(listed), columns))
