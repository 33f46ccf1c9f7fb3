"""SQLite as a target. It copies its rows from private files, which are attached to it."""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import adbc_driver_manager
import filelock
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.types import TypeEngine

from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import Declared, Spares, driver_of, sql_text
from erpclean.databases.exactness import storage_of
from erpclean.databases.names import mentions
from erpclean.databases.sqlite.catalog import SqliteCatalog
from erpclean.databases.sqlite.snapshot import file_uri
from erpclean.databases.sqlite.staging import PAGE_BYTES, StagingFile
from erpclean.databases.sqlite.synchronization import SOURCE, STAGED, Mirror
from erpclean.databases.target import Batches, Target
from erpclean.databases.types import Holding, SourceColumn, Types
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.executors import threads
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.stored import BYTES, TEXT

words = Catalogue(__file__, "publish.messages.yaml")

_CACHE_KILOBYTES = 64_000
_LOCK_FILE_MODE = 0o600
# Copying this much of a file takes as long as comparing a cell saves over writing it.
_BYTES_WORTH_A_CELL = 100
_SHARE_WORTH_SORTING = 0.25


class SqliteTypes(Types):
    """A declared type only decides what SQLite turns a value into, so it must turn none."""

    key_length = longest_varchar = sys.maxsize

    def can_be_key(self, column: SourceColumn) -> bool:
        # Such a key stands for the row id, and takes nothing else.
        row_id = column.origin.declared.get(column.name, "").upper() == "INTEGER"
        alone = len(column.table.key) == 1 and column.origin.dialect == "sqlite"
        return not (row_id and alone) or column.stored_types() <= {pa.int64()}

    def as_in_source(self, column: SourceColumn) -> str | None:
        # A query's column has no declared type, and then keeps each value as it comes.
        return column.origin.declared.get(column.name, "")

    def spelled(self, sql_type: TypeEngine[Any], column: SourceColumn) -> Holding | None:
        name, storage = sql_type.compile(self.dialect), storage_of(sql_type)
        match sql_type:
            case sa.Integer():
                name = "INTEGER"
            case sa.Numeric(scale=0):
                storage = pa.int64()
            case sa.Numeric():
                storage = pa.float64()
            case sa.Date() | sa.DateTime():
                return None
        return Holding(Declared(name), storage)

    def text(self, column: SourceColumn) -> Holding:
        wanted = column.sql_type
        # Dates are kept as they were written, even those that are none, such as 0000-00-00.
        if isinstance(wanted, sa.Date | sa.DateTime) and not column.any_match(r"^[\s\d.]*$"):
            return Holding(Declared("DATE" if isinstance(wanted, sa.Date) else "DATETIME"), TEXT)
        length = wanted.length if isinstance(wanted, sa.String) else None
        name = "CHAR" if isinstance(wanted, sa.CHAR) else "VARCHAR"
        return Holding(Declared(f"{name}({length})" if length else "TEXT"), TEXT)

    def binary(self, column: SourceColumn) -> Holding:
        return Holding(Declared("BLOB"), BYTES)


class SqliteTarget(Target):
    catalog_class = SqliteCatalog
    catalog: SqliteCatalog
    _file: StagingFile | None = None

    @property
    def _path(self) -> Path:
        assert self.location.path is not None
        return self.location.path

    @cached_property
    def _mirrors(self) -> dict[str, Mirror]:
        return {}

    @cached_property
    def types(self) -> Types:
        return SqliteTypes(self.dialect)

    @property
    def exists(self) -> bool:
        """Connecting would create the file, which a refused run must not leave behind."""
        return self._path.exists()

    def try_lock(self) -> bool:
        """The system drops the lock when its process dies."""
        if not self._path.parent.is_dir():
            raise ErpcleanError(words("no-folder", folder=self._path.parent))
        try:
            lock = filelock.FileLock(f"{self._path}.lock", timeout=0, mode=_LOCK_FILE_MODE)
            self.at_end.enter_context(lock)
        except filelock.Timeout:
            return False
        except OSError as error:
            text = words("cannot-lock", where=self._path, reason=error.strerror)
            raise ErpcleanError(text) from None
        return True

    def column_fits(self, name: str) -> bool:
        return "\0" not in name

    def session_settings(self) -> list[str]:
        return [f"PRAGMA cache_size = -{_CACHE_KILOBYTES}"]

    @cached_property
    def _encoding(self) -> str:
        """Files can be attached to each other only if they have one."""
        encoding = self.catalog.encoding if self.exists else "UTF-8"
        self.release()
        return encoding

    def prepare(self, cleaned: CleanedTable) -> None:
        copy = cleaned.origin.copy
        with self.turn:
            fits = copy is not None and copy.encoding == self._encoding
            # Someone may have made the table anew, WITHOUT ROWID.
            fits = fits and (cleaned.needs_ddl or self.catalog.shows_row_ids(cleaned.published))
        if copy is None or not fits:
            super().prepare(cleaned)
            return
        with self._staging_file() as file:
            mirror = self._mirrors[cleaned.published] = Mirror(cleaned, copy, self.quoted)
            file.fill(mirror.staging, self.quoted(cleaned.published), mirror.staged_rows())

    def worth_comparing(self, cleaned: CleanedTable) -> bool:
        """Reading a table back begins with a copy of the whole file."""
        cells = cleaned.table.length * len(cleaned.holdings)
        worth = super().worth_comparing(cleaned)
        return worth and cells * _BYTES_WORTH_A_CELL > self._path.stat().st_size

    def stage(self, table: sa.Table, batches: Batches) -> None:
        ddl = sql_text(sa.schema.CreateTable(table), self.dialect)
        with self._staging_file() as file:
            file.fill(ddl, self.quoted(table.name), batches())

    @contextmanager
    def _staging_file(self) -> Iterator[StagingFile]:
        with self.turn, self.store.translate_write_errors(adbc_driver_manager.Error):
            if self._file is None:
                self._file = StagingFile(self.store.new_file(".db"), self._encoding)
                self.at_end.callback(self._file.close)
            yield self._file

    def before_transaction(self) -> None:
        with self._staging_file() as file:
            file.finish()
        # Past SQLAlchemy, which would begin the transaction that these must precede.
        with driver_of(self.connection) as driver:
            # It takes effect only in a new file.
            driver.execute(f"PRAGMA main.page_size = {PAGE_BYTES}")
            self._attach(driver)

    def _attach(self, connection: sqlite3.Connection) -> None:
        assert self._file is not None
        sources = {(SOURCE, mirror.copy.path) for mirror in self._mirrors.values()}
        for name, path in (*sources, (STAGED, self._file.path)):
            connection.execute(f"ATTACH ? AS {name}", (str(path),))
            # Or the commit would be one across several files.
            connection.execute(f"PRAGMA {name}.synchronous = OFF")

    def before_writing(self) -> None:
        """No one else can write by now, and until this run does, its other threads can read."""
        worth = super().worth_comparing
        mirrors = [own for own in self._mirrors.values() if worth(own.cleaned)]
        readers = Spares(self._reader)

        def compare(comparison: Callable[[sqlite3.Connection], None]) -> None:
            with readers.borrowed() as connection:
                comparison(connection)

        with closing(readers), threads() as pool:
            list(pool.map(compare, (part for own in mirrors for part in own.comparisons())))

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        uri = f"{file_uri(self._path)}?mode=ro"
        timeout = self.location.timeout_seconds
        connection = sqlite3.connect(uri, timeout=timeout, uri=True, check_same_thread=False)
        with closing(connection):
            self._attach(connection)
            yield connection

    def create(self, cleaned: CleanedTable) -> None:
        """Written out here: SQLAlchemy would take longer than a small table's rows."""
        parts = [
            f"{self.quoted(name)} {declared}" + (" NOT NULL" if name in cleaned.key else "")
            for name, declared in cleaned.declared.items()
        ]
        parts += [f"PRIMARY KEY ({self.quoted(*cleaned.key)})"] if cleaned.key else []
        body = ",\n\t".join(parts)
        self.execute(f"CREATE TABLE main.{self.quoted(cleaned.published)} (\n\t{body}\n)")

    def fill(self, cleaned: CleanedTable) -> None:
        self.refill(cleaned)

    def refill(self, cleaned: CleanedTable) -> None:
        if mirror := self._mirrors.get(cleaned.published):
            mirror.write(self.connection)
        else:
            super().refill(cleaned)

    def alter(self, cleaned: CleanedTable, change: Alteration) -> None:
        """SQLite cannot retype a column. Its views go by name, so they outlast a new table."""
        attached = """SELECT sql FROM main.sqlite_master AS own
            WHERE tbl_name = ? AND type IN ('index', 'trigger') AND sql IS NOT NULL"""
        users = self.connection.exec_driver_sql(attached, (cleaned.published,)).scalars().all()
        self.execute(f"DROP TABLE main.{self.quoted(cleaned.published)}")
        self.create(cleaned)
        for sql in users:
            # As on a server, an index goes with the column that it was on.
            if not any(mentions(sql.partition("(")[2], name) for name in change.dropped):
                self.execute(sql)

    def load(self, table: sa.Table) -> None:
        name = self.quoted(table.name)
        present = list(self.catalog.declared(None, table.name))
        # Whole records are copied only for a bare *, which needs the columns in one order.
        columns = "*" if present == table.columns.keys() else self.quoted(*present)
        self.execute(f"INSERT INTO main.{name} SELECT {columns} FROM {STAGED}.{name}")

    @contextmanager
    def revising(self, log: sa.Table) -> Iterator[None]:
        """Where much of it changes, sorting its indexes anew is quicker than mending them."""
        last = "SELECT coalesce(max(_rowid_), 0) FROM"
        added, held = (
            self.execute(f"{last} {own}.{log.name}").scalar_one() for own in (STAGED, "main")
        )
        names = {index.name for index in log.indexes if added > held * _SHARE_WORTH_SORTING}
        present = self.execute("SELECT name, sql FROM main.sqlite_master WHERE type = 'index'")
        indexes = {name: sql for name, sql in present if name in names}
        for name in indexes:
            self.execute(f"DROP INDEX main.{name}")
        yield
        for sql in indexes.values():
            self.execute(sql)
