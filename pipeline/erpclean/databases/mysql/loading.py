"""Sends rows to MySQL or MariaDB, and refuses any that the server would change."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from erpclean.databases.connections import DatabaseError, Declared, driver_of, quoted
from erpclean.storage.slices import SliceStore, in_advance
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import (
    BYTES,
    MIXED,
    NATIVE,
    TEXT,
    all_bytes,
    as_text,
    byte_view,
    text_scalar,
)

words = Catalogue(__file__, "publish.messages.yaml")

_STATEMENT_BYTES = 500_000
_ROUNDED = 1265
_LOADING_IS_OFF = {1148, 3948, 4166}
_LOAD = r"""LOAD DATA LOCAL INFILE {file} INTO TABLE {table}
    CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' ENCLOSED BY '\'' ESCAPED BY '\\'
    LINES STARTING BY '(' TERMINATED BY '),' ({columns})"""


class Loader:
    def __init__(self, store: SliceStore) -> None:
        self._store = store
        self._may_load = True

    def insert(
        self,
        connection: sa.Connection,
        table: sa.Table,
        batches: Iterable[pa.RecordBatch],
        known_as: str,
    ) -> None:
        name = quoted(table.name, connection.dialect)
        columns = ", ".join(quoted(column.name, connection.dialect) for column in table.c)
        bits = any(isinstance(c.type, Declared) and c.type.text.startswith("bit") for c in table.c)
        for batch, rows in in_advance(_with_literals, (b for b in batches if b.num_rows)):
            # Only a statement can spell a value as bytes or bits.
            plain = BYTES not in batch.schema.types and not bits
            if not (plain and self._load_file(connection, name, columns, rows, known_as)):
                into = f"INSERT INTO {name} ({columns}) VALUES ".encode()
                for values in _in_statements(rows):
                    _write(connection, into + values, known_as)

    def _load_file(
        self, connection: sa.Connection, table: str, columns: str, rows: pa.Array, known_as: str
    ) -> bool:
        """Twice as quick as statements, where the server allows it."""
        if not self._may_load:
            return False
        path = self._store.new_file(".sql")
        with self._store.translate_write_errors():
            path.write_bytes(byte_view(rows)[0].data)
        (file,) = _literals(pa.array([path.as_posix()], TEXT)).to_pylist()
        sql = _LOAD.format(file=file, table=table, columns=columns)
        try:
            _write(connection, sql.encode(), known_as)
        except sa.exc.DBAPIError as error:
            if error.orig is None or error.orig.args[0] not in _LOADING_IS_OFF:
                raise
            self._may_load = False
            return False
        path.unlink()
        return True


def _write(connection: sa.Connection, sql: bytes, table: str) -> None:
    with driver_of(connection) as driver, driver.cursor() as cursor:
        cursor.execute(sql)
        # Where the server cuts a value or passes over a row, it only warns.
        warnings = driver.show_warnings() if cursor.warning_count else ()
    warnings = [text for level, code, text in warnings if level != "Note" or code == _ROUNDED]
    if warnings:
        raise DatabaseError(words("would-change", table=table, reason=warnings[0]))


def _with_literals(batch: pa.RecordBatch) -> tuple[pa.RecordBatch, pa.Array]:
    """Each row as `(1,'a',NULL),`, which both INSERT and LOAD DATA read."""
    cells = joined_text([_literals(values).fill_null("NULL") for values in batch.columns], ",")
    return batch, joined_text([text_scalar("("), cells, text_scalar("),")], "")


def _literals(values: pa.Array) -> pa.Array:
    if values.type == MIXED:
        return pc.coalesce(*map(_literals, values.flatten()))
    text = as_text(values)
    if values.type in NATIVE:
        return text
    if values.type == TEXT and any(mark in all_bytes(text) for mark in (b"'", b"\\")):
        text = pc.replace_substring(pc.replace_substring(text, "\\", "\\\\"), "'", "\\'")
    opening = "X'" if values.type == BYTES else "'"
    return joined_text([text_scalar(opening), text, text_scalar("'")], "")


def _in_statements(rows: pa.Array) -> Iterator[bytes]:
    octets, edges = byte_view(rows)
    ends = np.flatnonzero(np.diff(edges[1:] // _STATEMENT_BYTES)) + 1
    for some in np.split(octets, edges[ends]):
        yield some[:-1].tobytes()
