"""Findings out to a workbook, and the decisions in it back."""

import sys
from collections.abc import Callable, Sequence
from itertools import repeat
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from erpclean.audit.choices import ACTIONS, Choice, format_stamp
from erpclean.audit.deciding import last_decision
from erpclean.audit.decision_records import DecisionIndex
from erpclean.audit.reading import Ledger, published_tables
from erpclean.exports.listing import listed_findings
from erpclean.exports.sheet_cells import SheetColumn
from erpclean.exports.shown import shown_columns
from erpclean.exports.workbooks import Sheet, write_workbook
from erpclean.files.names import folded
from erpclean.files.sheets import Workbook
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import LANGUAGES, Catalogue, Text
from erpclean_rules.tables.stored import TEXT

words = Catalogue(__file__)

_INPUTS = {"decision": 11, "corrected_value": 16, "corrected_column": 17, "reason": 20}
_SHOWN = {"in_force": 30, "severity": 9, "status": 9, "table": 16, "key": 22, "column": 14}
_SHOWN |= {"value": 14, "proposed": 14, "message": 70, "rule": 26, "kind": 8, "repair": 10}
_SHOWN |= {"confidence": 11, "applied": 8, "cause": 18}
_WIDTHS = {"id": 18, **_INPUTS, **_SHOWN, "stamp": 10}


def workbook_writer(ledger: Ledger, language: str, with_fixed: bool) -> Callable[[IO[bytes]], None]:
    """Reads the findings now, and gives what writes them, which needs the log no more."""

    def say(key: str) -> str:
        return words(key)[language]

    extra_columns = ("basis", "suggestion", "sheet_row")
    findings = listed_findings(ledger, language, with_fixed, also=extra_columns)
    published = published_tables(ledger.connection)
    # An earlier run shows no later decision, so every one is news to its reader.
    seen = last_decision(ledger.connection) if ledger.latest else 0
    index = DecisionIndex.load(ledger.connection) if ledger.latest else DecisionIndex()

    def columns(span: slice) -> list[SheetColumn]:
        rows = findings[span]
        bases, proposals = (rows[name].to_pylist() for name in ("basis", "suggestion"))
        stamps = map(format_stamp, bases, proposals, repeat(seen), repeat(ledger.run.id))
        rows = rows.append_column("stamp", pa.array(stamps, TEXT))
        rows = rows.append_column("in_force", _describe_decisions(rows, index, language))
        # "approve" uses the check's proposal, even where a correction is in force.
        proposed = pc.coalesce(rows["suggestion"], rows["proposed"])
        rows = rows.drop_columns("proposed").append_column("proposed", proposed)
        return shown_columns(rows, [*_WIDTHS], published, language)

    inputs: dict[int, list[str]] = {place + 1: [] for place in range(len(_INPUTS))}
    inputs[1] = [say(f"do-{action}") for action in ACTIONS]
    headers, widths = [say(f"field-{name}") for name in _WIDTHS], [*_WIDTHS.values()]
    listed = Sheet(say("sheet-findings"), headers, widths, len(findings), columns, inputs, 2)
    return lambda out: write_workbook(out, listed, _guide(say))


def _describe_decisions(rows: pa.RecordBatch, index: DecisionIndex, language: str) -> pa.Array:
    """Return, for each finding, the decisions in force that a new one could replace."""
    is_decided = pc.is_in(rows["key"], pa.array(index.get_row_keys(), TEXT))
    decided_rows = rows.select(["table", "key", "sheet_row", "id", "column"]).filter(is_decided)
    texts = []
    for table, key, sheet_row, id, column in zip(*decided_rows.to_pydict().values(), strict=True):
        descriptions = index.describe_decisions((table, key, sheet_row), id, column)
        texts.append("; ".join(text[language] for text in descriptions) or None)
    return pc.replace_with_mask(pa.nulls(len(rows), TEXT), is_decided, pa.array(texts, TEXT))


def _guide(say: Callable[[str], str]) -> Sheet:
    lines = [(say(f"do-{action}"), say(f"guide-{action}")) for action in ACTIONS]
    lines += [("", say(f"guide-{topic}")) for topic in ("in_force", "blank", "import")]

    def columns(span: slice) -> list[pa.Array]:
        return [pa.array(cells, TEXT) for cells in zip(*lines[span], strict=True)]

    titles = [say("guide-choice"), say("guide-meaning")]
    return Sheet(say("sheet-guide"), titles, [14, 110], len(lines), columns)


def _spellings(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {folded(words(f"{prefix}-{n}")[own]): n for n in names for own in LANGUAGES}


def read_choices(path: Path) -> list[Choice]:
    """The rows that have a decision, in either language, wherever their columns now stand."""
    fields, actions = _spellings("field", list(_WIDTHS)), _spellings("do", ACTIONS)
    blank_markers = {words("blank-marker")[language] for language in LANGUAGES}
    choices, found = [], False
    book = Workbook(path)
    for title in book.sheets:
        headers: list[str | None] = []
        for number, cells in enumerate(book.sheet(title).head(sys.maxsize), 1):
            if "id" not in headers or "decision" not in headers:
                headers = [fields.get(folded(cell or "")) for cell in cells]
                continue
            row = {name: cell for name, cell in zip(headers, cells, strict=False) if name and cell}
            place: Text = words("workbook-row", sheet=title, row=number, id=row.get("id", ""))
            action = row.get("decision", "").strip()
            value = row.get("corrected_value")
            if action or value is not None:
                choices.append(
                    Choice(
                        row.get("id", "").strip(),
                        actions.get(folded(action), action),
                        "" if value in blank_markers else value,
                        row.get("corrected_column"),
                        row.get("reason"),
                        row.get("stamp", "?") if "stamp" in headers else None,
                        place,
                    )
                )
        found |= "id" in headers and "decision" in headers
    if not found:
        raise ErpcleanError(words("not-our-workbook", path=path))
    return choices
