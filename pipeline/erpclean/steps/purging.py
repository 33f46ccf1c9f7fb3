"""Removes from the target the values of secret columns that earlier runs stored."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.reading import Published, in_batches, published_tables
from erpclean.config.model import Config
from erpclean.databases.connections import driver_of
from erpclean.databases.target import Target
from erpclean.steps.recording import dump_json
from erpclean.storage.secret_columns import (
    find_secret_columns,
    get_secret_columns,
    is_secret_name,
    words,
)
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.messages import listed
from erpclean_rules.tables.kinds import Column
from erpclean_rules.tables.table import Table

# Secret column names, by table name.
type SecretColumns = Mapping[str, Collection[str]]


def purge_stored_secrets(
    target: Target, config: Config, source_tables: Mapping[str, Table], run_id: int
) -> list[Note]:
    """Clear secret values from the cleaned tables and the audit log, and return notes on it.

    Covers the tables that this run leaves out too. It commits on its own, before run `run_id`
    reads the log. Each column's `secret` flag in `erpclean_table.layout` records that it is done.
    """
    published = published_tables(target.connection)
    secrets = {
        name: _find_published_secrets(table, config, source_tables.get(name))
        for name, table in published.items()
    }
    # Format 0001 has no flags, and its findings may hold a column that the layout no longer has.
    pending = [
        table
        for name, table in published.items()
        if any(
            "secret" not in column or (column_name in secrets[name] and not column["secret"])
            for column_name, column in table.layout.items()
        )
    ]
    relations = {name.casefold() for name in target.relations()} if pending else set()
    target.release()
    if not pending:
        return []
    with target.connection.execution_options(writing=True).begin():
        cleared = {
            table.name: _clear_cleaned_table(target, table, secrets[table.name], relations)
            for table in pending
        }
        is_log_redacted = _LogRedactor(target.connection, config, secrets).redact_log(run_id)
    target.connection.execution_options(writing=False)
    if is_log_redacted or any(cleared.values()):
        _erase_free_pages(target, config)
    return [
        Note(name, words("purged", columns=listed(columns, most=len(columns))))
        for name, columns in cleared.items()
        if columns
    ]


def _find_published_secrets(table: Published, config: Config, source: Table | None) -> set[str]:
    """Return the secret columns of `table`. `source` is that table as this run read it, if so."""
    columns = [replace(table.column(name), typed=True) for name in table.layout]
    names = set(find_secret_columns(table.name, columns, config.table_config(table.name)))
    if source is None:
        return names
    return (names - source.columns.keys()) | set(get_secret_columns(source))


def _clear_cleaned_table(
    target: Target, table: Published, secrets: Collection[str], relations: Collection[str]
) -> list[str]:
    """Set the `secrets` of one cleaned table to NULL, and return those not cleared before."""
    layout = table.layout
    names = [name for name in layout if name in secrets and not layout[name].get("secret")]
    exists = names and table.published_name.casefold() in relations
    present = target.column_types(table.published_name) if exists else {}
    if columns := [layout[name] for name in names if layout[name]["published"] in present]:
        nulls = {column["published"]: sa.null() for column in columns}
        cleaned = sa.table(table.published_name, *map(sa.column, nulls))
        # A primary key cannot be NULL. The table is filled again when it is next published.
        is_key = any(column["key"] is not None for column in columns)
        target.connection.execute(cleaned.delete() if is_key else cleaned.update().values(nulls))
    flagged = [column | {"secret": name in secrets} for name, column in layout.items()]
    row = tables.published.update().where(tables.published.c.table_name == table.name)
    target.connection.execute(row.values(layout=dump_json(flagged)))
    return names


class _LogRedactor:
    """Rewrites the rows of the audit log that hold or quote a secret value."""

    def __init__(self, connection: sa.Connection, config: Config, secrets: SecretColumns) -> None:
        self._connection = connection
        self._config = config
        self._secrets = secrets
        self._find_secrets = cache(self._find_secrets_uncached)
        # A message may quote a column of another table, looked up through a reference.
        self._global_names = {
            name for names in secrets.values() for name in names if is_secret_name(name)
        }

    def redact_log(self, run_id: int) -> bool:
        """Return whether a row changed. What concerns a secret cell ends with run `run_id`."""
        finding_ids, update_count = self._redact_findings(run_id)
        finding_ids |= self._redact_changes(run_id)
        decision = tables.decision
        named = sa.select(decision.c.id, decision.c.finding_id, decision.c.column_name)
        decision_ids = [
            row.id
            for row in self._connection.execute(named)
            if row.finding_id in finding_ids or row.column_name in self._global_names
        ]
        for batch in in_batches(decision_ids):
            # No finding has an empty basis, so the decision never applies again.
            update = decision.update().values(value=None, old_value=None, basis="-")
            self._connection.execute(update.where(decision.c.id.in_(batch)))
        return bool(self._delete_handover_lines() or update_count or finding_ids or decision_ids)

    def _find_secrets_uncached(self, table_name: str, names: tuple[str, ...]) -> set[str]:
        columns = [Column(name) for name in names]
        inferred = find_secret_columns(table_name, columns, self._config.table_config(table_name))
        return {*inferred, *self._secrets.get(table_name, ())}

    def _is_secret_cell(self, table_name: str, column_name: str | None, row_key: str) -> bool:
        """Return whether the cell's column, or a column of its row's key, is secret."""
        names = (*json.loads(row_key), column_name or "")
        return not self._find_secrets(table_name, names).isdisjoint(names)

    def _redact_findings(self, run_id: int) -> tuple[set[str], int]:
        """Return the ids of the findings on secret cells, and the number of rows updated."""
        log, redacted = tables.finding, words("redacted")
        finding_ids, updates = set(), []
        for row in self._connection.execute(sa.select(log).execution_options(yield_per=10_000)):
            cells = json.loads(row.row_values or "{}")
            secrets = self._find_secrets(row.table_name, tuple(cells))
            stored = {name: cells[name] for name in secrets if cells.get(name) is not None}
            values: dict[str, Any] = {}
            if stored:
                values["row_values"] = dump_json(cells | dict.fromkeys(stored))
            quotable = [*secrets, *self._global_names, *map(str, stored.values())]
            texts = (row.message_en, row.message_zh, row.evidence or "")
            is_secret_cell = self._is_secret_cell(row.table_name, row.column_name, row.row_key)
            if is_secret_cell or any(
                part in text for part in filter(None, quotable) for text in texts
            ):
                # Another `detail` makes a run that still has the finding write its message anew.
                values |= {"message_en": redacted.en, "message_zh": redacted.zh}
                values |= {"evidence": None, "detail": "-"}
            if is_secret_cell:
                finding_ids.add(row.id)
                values |= dict.fromkeys(("value", "proposed", "suggestion"))
                values |= {"row_key": "{}", "until_run": row.until_run or run_id}
            if values:
                updates.append(((row.id, row.since_run), values))
        self._update_rows(log, updates)
        return finding_ids, len(updates)

    def _redact_changes(self, run_id: int) -> set[str]:
        """Return the finding ids of the changes to secret cells."""
        stored_values = dump_json({"old": None, "new": None, "key": {}})
        values = {"old_value": None, "new_value": None, "row_key": "{}"}
        updates = [
            (
                (row.finding_id, row.since_run),
                values | {"stored_values": stored_values, "until_run": row.until_run or run_id},
            )
            for row in self._connection.execute(sa.select(tables.change))
            if self._is_secret_cell(row.table_name, row.column_name, row.row_key)
        ]
        self._update_rows(tables.change, updates)
        return {finding_id for (finding_id, _), _ in updates}

    def _delete_handover_lines(self) -> int:
        """Delete the lines on secret cells: redacted, their reversal would blank the ERP's cell."""
        log, deleted_count = tables.handover, 0
        for row in self._connection.execute(sa.select(log)).all():
            change = json.loads(row.change_facts)
            if self._is_secret_cell(change["table"], change["column"], change["key"]):
                line = log.delete().where(log.c.number == row.number, log.c.line == row.line)
                deleted_count += self._connection.execute(line).rowcount
        return deleted_count

    def _update_rows(
        self, log: sa.Table, updates: Iterable[tuple[tuple[str, int], Mapping[str, Any]]]
    ) -> None:
        for key, values in updates:
            matches = (column == part for column, part in zip(log.primary_key, key, strict=True))
            self._connection.execute(log.update().where(*matches), values)


def _erase_free_pages(target: Target, config: Config) -> None:
    """Rebuild a SQLite target, whose free pages keep deleted values. Never the ERP's own file."""
    if target.location.path not in (None, config.source_location.path):
        with driver_of(target.connection) as driver:
            driver.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
