"""The private SQLite file that ADBC fills before a SQLite target's transaction begins.

ADBC has its own build of SQLite, which must stay away from the locks on the user's file.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import adbc_driver_manager
import pyarrow as pa

from erpclean.databases.sqlite.source import adbc_connection
from erpclean_rules.tables.stored import MIXED

# Larger pages write a whole table faster, and smaller ones its scattered changes.
PAGE_BYTES = 8192


class StagingFile:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self._opened = ExitStack()
        self._connection = self._opened.enter_context(adbc_connection(str(path)))
        settings = {"encoding": f"'{encoding}'", "page_size": PAGE_BYTES, "cache_size": -32_000}
        for name, value in (settings | {"journal_mode": "OFF", "synchronous": "OFF"}).items():
            self._execute(f"PRAGMA {name} = {value}")
        self._execute("BEGIN")

    def fill(self, ddl: str, name: str, batches: Iterable[pa.RecordBatch]) -> None:
        self._execute(ddl)
        for rows in (batch for batch in batches if batch.num_rows):
            slots = ("coalesce(?, ?, ?, ?)" if t == MIXED else "?" for t in rows.schema.types)
            flat = [p for a in rows.columns for p in (a.flatten() if a.type == MIXED else [a])]
            values = pa.record_batch(flat, names=[str(number) for number in range(len(flat))])
            self._execute(f"INSERT INTO {name} VALUES ({', '.join(slots)})", values)

    def finish(self) -> None:
        self._execute("COMMIT")
        self.close()

    def close(self) -> None:
        self._opened.close()

    def _execute(self, sql: str, values: pa.RecordBatch | None = None) -> None:
        with adbc_driver_manager.AdbcStatement(self._connection) as statement:
            statement.set_sql_query(sql)
            if values is not None:
                statement.bind(values)
            statement.execute_update()
