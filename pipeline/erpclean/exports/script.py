"""Changes as a SQL script. erpclean writes it, and never runs it."""

import graphlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from erpclean.audit import tables
from erpclean.audit.reading import Ledger, Published, published_tables
from erpclean.databases.names import mentions
from erpclean.exports.changes import Change, by_row, reversal, table_settings
from erpclean.exports.dialects import Standard, dialect_named
from erpclean.output import phrases
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.engine.snapshots import as_value
from erpclean_rules.schema.duplicates import RULE as DUPLICATE

words = Catalogue(__file__)
Row = Sequence[Change]


@dataclass(frozen=True)
class Script:
    text: str
    # Why some changes got no statement.
    gaps: Sequence[Text]


def sql_script(ledger: Ledger, changes: Sequence[Change], reverse: bool, language: str) -> Script:
    """One statement for each row, so that its changes are made together or not at all."""
    published, settings = published_tables(ledger.connection), table_settings(ledger)
    log = tables.finding.c
    repeats = ledger.select("table_name", "row_key").where(log.rule == DUPLICATE)
    repeats = repeats.where(ledger.c["settled"] == 0)
    clashing = {(row.table_name, row.row_key) for row in ledger.connection.execute(repeats)}
    # SQLite stores any value, so an earlier script may have set one that is now left out.
    is_sqlite = all(table.origin["dialect"] == "sqlite" for table in published.values())
    unstorable = set() if reverse and is_sqlite else _find_unstorable_values(changes, published)
    rows: list[Row] = []
    left_out: dict[str, list[Change]] = {}
    row: Row
    for row in by_row(changes):
        if obstacle := _obstacle(row, published[row[0].table], clashing, unstorable):
            left_out.setdefault(obstacle, []).extend(row)
        else:
            rows.append(row)
    rows, tangled = _in_order(rows)
    if tangled:
        left_out.setdefault("key-clash", []).extend(tangled)
    if reverse:
        rows = [reversal(row) for row in reversed(rows)]
    notes = [words("script-reversal" if reverse else "script-changes"), words("script-guard")]
    gaps = [words(f"no-sql-{why}", count=len(own), id=own[0].id) for why, own in left_out.items()]
    lines = [f"-- {note[language]}" for note in (*notes, *gaps)]
    if rows:
        dialect = dialect_named(published[rows[0][0].table].origin["dialect"])
        lines += dialect.opening
        for row in rows:
            name = row[0].table
            ways = (phrases.words(f"is-{change.how}")[language] for change in row)
            facts = ", ".join(f"{c.id} ({way})" for c, way in zip(row, ways, strict=True))
            lines += [
                f"-- {facts}",
                _update(row, published[name], settings[name], dialect, reverse),
            ]
        lines += dialect.closing
    return Script("\n".join(lines) + "\n", gaps)


def _find_unstorable_values(
    changes: Sequence[Change], published: Mapping[str, Published]
) -> set[tuple[str, str, str]]:
    """Return the table, column and new value of each change that the source cannot store."""
    values_by_column: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        values_by_column.setdefault((change.table, change.column), []).append(change.new or "")
    return {
        (table, column, value)
        for (table, column), values in values_by_column.items()
        for value in published[table].find_storage_problems(column, values)
    }


def _obstacle(
    row: Row,
    table: Published,
    clashing: set[tuple[str, str]],
    unstorable: set[tuple[str, str, str]],
) -> str | None:
    first = row[0]
    if table.origin["dialect"] is None:
        return "file"
    if table.origin["table"] is None:
        return "query"
    if first.sheet_row is not None or not first.exact["key"]:
        return "keyless"
    # The server would fail the whole script, or store a value that the reversal does not name.
    if any((change.table, change.column, change.new or "") in unstorable for change in row):
        return "too-large"
    # With a key that another row has too, the reversal could not tell the two apart.
    rekeyed = any(change.column in first.exact["key"] for change in row)
    return "key-clash" if rekeyed and (first.table, first.key) in clashing else None


def _in_order(rows: Sequence[Row]) -> tuple[list[Row], list[Change]]:
    """A row takes a key only once another has given it up. Those that swap keys cannot."""

    def key(change: Change) -> tuple[str, str]:
        return change.table, json.dumps(change.exact["key"])

    holders = {key(row[0]): number for number, row in enumerate(rows)}
    order = graphlib.TopologicalSorter[int]()
    for number, row in enumerate(rows):
        rekeyed = any(change.column in change.exact["key"] for change in row)
        holder = holders.get(key(reversal(row)[0]), number) if rekeyed else number
        order.add(number, *{holder} - {number})
    # The sorter still gives all that the cycles do not block.
    with suppress(graphlib.CycleError):
        order.prepare()
    ordered: list[Row] = []
    blocked = dict(enumerate(rows))
    while ready := order.get_ready():
        ordered += [blocked.pop(number) for number in sorted(ready)]
        order.done(*ready)
    return ordered, [change for row in blocked.values() for change in row]


def _update(
    row: Row, table: Published, settings: Mapping[str, Any], dialect: Standard, reverse: bool
) -> str:
    declared = table.declared
    assigned = (
        dialect.name(c.column)
        + " = "
        + dialect.literal(as_value(c.exact["new"]), declared(c.column))
        for c in row
    )
    expected = row[0].exact["key"] | {change.column: change.exact["old"] for change in row}
    tests = [dialect.holds(name, as_value(cell), declared(name)) for name, cell in expected.items()]
    # A declared key may be unique only among the rows that the filter lets through.
    within = settings.get("filter") if settings.get("key") else None
    if within and not (reverse and any(mentions(within, change.column) for change in row)):
        tests.append(f"({within}\n)" if "--" in within or "#" in within else f"({within})")
    place = filter(None, [table.origin["schema"], table.origin["table"]])
    name = ".".join(map(dialect.name, place))
    return f"UPDATE {name} SET {', '.join(assigned)} WHERE {' AND '.join(tests)};"
