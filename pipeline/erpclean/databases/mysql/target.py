"""MySQL and MariaDB as a target, where DDL commits and cannot be rolled back.

A table that needs DDL is built and filled under a name of ours, which holds the run's number. One
RENAME TABLE then both commits the run and puts all such tables in place, so that killing the run
cannot part the two. Should the server itself fail in between, the next run does the renaming.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import Any, ClassVar

import pyarrow as pa
import sqlalchemy as sa

from erpclean.databases.cleaned import Alteration, CleanedTable
from erpclean.databases.connections import Declared, Spares, run_sql
from erpclean.databases.log_schema import FINDING_TABLE, PREFIX
from erpclean.databases.mysql.catalog import (
    PRIMARY_INDEX,
    SURROGATE_KEY,
    ColumnDescription,
    MysqlCatalog,
)
from erpclean.databases.mysql.loading import Loader
from erpclean.databases.mysql.types import MysqlTypes
from erpclean.databases.names import short_hash
from erpclean.databases.target import LOCK_SECONDS, Batches, Target
from erpclean.databases.types import Types
from erpclean.storage.slices import in_advance
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "publish.messages.yaml")

_NEW, _OLD = f"{PREFIX}new_", f"{PREFIX}old_"

_ACCESS_DENIED_CODE = 1227
_LONG_TYPE = re.compile(r"(tiny|medium|long)?(text|blob)", re.IGNORECASE)
# With any of these settings on, the server refuses a table without a primary key, or adds one.
_PRIMARY_KEY_POLICIES = """SHOW VARIABLES WHERE value = 'ON' AND variable_name IN
    ('sql_require_primary_key', 'sql_generate_invisible_primary_key', 'innodb_force_primary_key')"""
# MySQL 8.0.23 runs the first comment, and MariaDB 10.3.3 the second.
_SURROGATE_KEY_TYPE = (
    "BIGINT UNSIGNED NOT NULL AUTO_INCREMENT /*!80023 INVISIBLE */ /*M!100303 INVISIBLE */"
    " PRIMARY KEY"
)
_ADD_SURROGATE_KEY = f"ADD COLUMN {SURROGATE_KEY} {_SURROGATE_KEY_TYPE}"


class MysqlTargetCatalog(MysqlCatalog):
    def is_surrogate_key(self, column: ColumnDescription) -> bool:
        """Also the key that the server generated for a cleaned table, which is not source data."""
        attributes = set(re.findall(r"\w+", column.attributes.lower()))
        return super().is_surrogate_key(column) or attributes >= {"auto_increment", "invisible"}

    def find_surrogate_key(self, table: str) -> str | None:
        columns = self.describe_columns(None, table)
        return next((column.name for column in columns if self.is_surrogate_key(column)), None)


class MysqlTarget(Target):
    catalog_class = MysqlTargetCatalog
    catalog: MysqlTargetCatalog
    reserved_columns = ("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id", SURROGATE_KEY)
    connect_args: ClassVar[dict[str, Any]] = {"local_infile": True}

    @cached_property
    def types(self) -> Types:
        listing = "SELECT collation_name FROM information_schema.collations"
        names = set(self.execute(listing).scalars())
        # MariaDB lists its newer collations without their character set.
        return MysqlTypes(self.dialect, names | {f"utf8mb4_{name}" for name in names})

    def session_settings(self) -> list[str]:
        if not self.engine.url.database:
            raise ErpcleanError(words("no-database", where=self.location))
        # Strict, yet taking the zero and impossible dates that a source may hold.
        modes = "STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION"
        settings = f"SET sql_mode = '{modes}', time_zone = '+00:00', sql_safe_updates = 0"
        return [f"{settings}, wait_timeout = 86400"]

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        with super().connect() as connection:
            try:
                # In strict mode InnoDB refuses a wide table whose largest possible row cannot fit.
                run_sql(connection, "SET innodb_strict_mode = 0")
            except sa.exc.OperationalError as error:
                # MySQL requires the privilege SESSION_VARIABLES_ADMIN for this setting.
                if error.orig is None or error.orig.args[0] != _ACCESS_DENIED_CODE:
                    raise
            connection.commit()
            yield connection

    def try_lock(self) -> bool:
        # A lock name has at most 64 characters, and MySQL 9.6 has no SHA1 function.
        database = self.execute("SELECT LOWER(DATABASE())").scalar_one()
        digest = hashlib.sha1(database.encode(), usedforsecurity=False).hexdigest()
        seconds = math.ceil(min(LOCK_SECONDS, self.location.timeout_seconds))
        return bool(self.execute(f"SELECT GET_LOCK('erpclean {digest}', {seconds})").scalar())

    def hold(self) -> None:
        super().hold()
        self._finish_last_run()
        self.at_end.push(self._clear_after_failure)

    def _finish_last_run(self) -> None:
        present = self.execute("SHOW TABLES").scalars().all()
        left = [name for name in present if name.startswith((_NEW, _OLD))]
        if not left:
            return
        logged = self.audit_log.read_history(self.connection).published.values()
        due = {_new_name(row.published_name, row.run_id): row.published_name for row in logged}
        self._drop([name for name in left if name not in due])
        folded = {name.casefold() for name in present}
        late = {new: name for new, name in due.items() if new in left}
        self._swap(late, [name for name in late.values() if name.casefold() in folded])
        self.release()

    def _clear_after_failure(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind and self._built and not self.connection.invalidated:
            with suppress(sa.exc.SQLAlchemyError):
                self.connection.rollback()
                self._finish_last_run()

    def table_fits(self, name: str) -> bool:
        # The table's file spells each unusual character in five.
        in_file = len(name) + 4 * len(re.findall(r"[^0-9A-Za-z_]", name))
        return self.column_fits(name) and in_file <= 240

    def column_fits(self, name: str) -> bool:
        return len(name) <= 64 and all(0 < ord(character) < 0x10000 for character in name)

    def views_of(self, table: str) -> list[str]:
        query = sa.text("SELECT view_definition FROM information_schema.views")
        name = "`" + table.replace("`", "``") + "`"
        return [text for text in self.connection.scalars(query) if name in (text or "")]

    @cached_property
    def _built(self) -> dict[str, CleanedTable]:
        return {}

    @cached_property
    def _run_id(self) -> int:
        return self.audit_log.read_history(self.connection).next_run

    def prepare(self, cleaned: CleanedTable) -> None:
        if not cleaned.needs_ddl:
            super().prepare(cleaned)
            return
        with self.turn:
            name = _new_name(cleaned.published, self._run_id)
            table = cleaned.definition(name, cleaned.key)
            self._built[name] = cleaned
            if cleaned.alteration is None:
                self._create_table(name, cleaned)
            else:
                self._create_altered_copy(name, cleaned, cleaned.alteration)
            cleaned.reported = self.catalog.declared(None, name)
            # A user's unique index could deadlock two loaders; without a key, order would be lost.
            alone = cleaned.alteration or not cleaned.key or len(cleaned.table.slices) == 1
            if alone:
                self._loader.insert(self.connection, table, cleaned.all_rows(), cleaned.published)
            self.release()
        if not alone:
            self._fill_side_by_side(table, cleaned)

    @cached_property
    def _requires_primary_key(self) -> bool:
        return bool(self.execute(_PRIMARY_KEY_POLICIES).all())

    def _create_table(self, name: str, cleaned: CleanedTable) -> None:
        table = cleaned.definition(name, cleaned.key)
        table.dialect_kwargs.update(self._table_options)
        if not cleaned.key and self._requires_primary_key:
            table.append_column(sa.Column(SURROGATE_KEY, Declared(_SURROGATE_KEY_TYPE)))
        self.execute(sa.schema.CreateTable(table))

    def _create_altered_copy(self, name: str, cleaned: CleanedTable, change: Alteration) -> None:
        """The copy has users' indexes. Views and grants go by name, and so pass to it."""
        published = self.quoted(cleaned.published)
        surrogate_key = self.catalog.find_surrogate_key(cleaned.published)
        has_primary_key = surrogate_key or self.catalog.key(None, cleaned.published)
        if self._requires_primary_key and not has_primary_key:
            # The table predates the setting, under which CREATE TABLE LIKE would fail.
            self.execute(f"ALTER TABLE {published} {_ADD_SURROGATE_KEY}")
            surrogate_key = SURROGATE_KEY
        clauses = ["DROP PRIMARY KEY"] if change.old_key or surrogate_key else []
        clauses += [f"DROP COLUMN {self.quoted(surrogate_key)}"] if surrogate_key else []
        clauses += self._get_column_clauses(cleaned, change)
        if not getattr(self.dialect, "is_mariadb", False):
            clauses += self._get_index_clauses(cleaned, change)
        if not cleaned.key and self._requires_primary_key:
            clauses.append(_ADD_SURROGATE_KEY)
        elif cleaned.key and change.old_key is not None:
            clauses.append(f"ADD PRIMARY KEY ({self.quoted(*cleaned.key)})")
        self.execute(f"CREATE TABLE {name} LIKE {published}")
        self.execute(f"ALTER TABLE {name} {', '.join(clauses)}")

    def _fill_side_by_side(self, table: sa.Table, cleaned: CleanedTable) -> None:
        """The server gives a connection one core. No one sees this table before its renaming."""
        connections = Spares(self.connect)

        def load(number: int) -> None:
            with connections.borrowed() as connection, connection.begin():
                self._loader.insert(connection, table, [cleaned.rows(number)], cleaned.published)

        with closing(connections):
            list(in_advance(load, range(len(cleaned.table.slices))))

    def stage(self, table: sa.Table, batches: Batches) -> None:
        """A new log is created meanwhile, while the tables are being filled."""
        if table.name == FINDING_TABLE:
            with self.turn:
                self.audit_log.upgrade(self.connection)
                self.release()
        super().stage(table, batches)

    @cached_property
    def _table_options(self) -> dict[str, str]:
        # Where it can, a table takes the database's collation, so that joins with others work.
        unicode = self.execute("SELECT @@character_set_database").scalar() == "utf8mb4"
        return {"mysql_engine": "InnoDB"} | ({} if unicode else {"mysql_charset": "utf8mb4"})

    def _get_column_clauses(self, cleaned: CleanedTable, change: Alteration) -> list[str]:
        clauses = [f"DROP COLUMN {self.quoted(name)}" for name in change.dropped]
        place = "FIRST"
        for name, holding in cleaned.holdings.items():
            verb = "ADD" if name in change.added else "MODIFY"
            sql_type = holding.sql_type.compile(self.dialect)
            required = " NOT NULL" if name in cleaned.key else ""
            clauses.append(f"{verb} COLUMN {self.quoted(name)} {sql_type}{required} {place}")
            place = f"AFTER {self.quoted(name)}"
        return clauses

    def _get_index_clauses(self, cleaned: CleanedTable, change: Alteration) -> Iterator[str]:
        """Limit users' indexes to a prefix of each column that becomes TEXT or BLOB.

        MySQL refuses the change of type otherwise. MariaDB adapts the index itself.
        """
        long_columns = {c for c in change.retyped if _LONG_TYPE.match(cleaned.declared[c])}
        for name, parts in self.catalog.describe_indexes(None, cleaned.published).items():
            lengths = {part.Column_name: part.Sub_part for part in parts}
            unbounded = {column for column in long_columns if lengths.get(column, 0) is None}
            has_expression = None in lengths
            is_btree = parts[0].Index_type == "BTREE"
            if name == PRIMARY_INDEX or has_expression or not (unbounded and is_btree):
                continue
            lengths |= dict.fromkeys(unbounded, MysqlTypes.key_length // len(parts))
            columns = ", ".join(
                self.quoted(column) + (f"({length})" if length else "")
                for column, length in lengths.items()
                if column not in change.dropped
            )
            index_kind = "INDEX" if int(parts[0].Non_unique) else "UNIQUE INDEX"
            yield f"DROP INDEX {self.quoted(name)}"
            yield f"ADD {index_kind} {self.quoted(name)} ({columns})"

    def before_transaction(self) -> None:
        if replaced := self._replaced():
            # A reader that would hold up the renaming stops the run now, before it commits.
            self.execute("LOCK TABLES " + ", ".join(f"{self.quoted(n)} WRITE" for n in replaced))
            self.execute("UNLOCK TABLES")
            self.release()

    def _replaced(self) -> list[str]:
        return [table.published for table in self._built.values() if table.alteration is not None]

    def publish(self, planned: Sequence[CleanedTable]) -> None:
        super().publish([cleaned for cleaned in planned if not cleaned.needs_ddl])

    def before_commit(self) -> None:
        self._swap({new: table.published for new, table in self._built.items()}, self._replaced())

    def _swap(self, built: Mapping[str, str], replaced: Sequence[str]) -> None:
        if not built:
            return
        old = {name: _OLD + short_hash(name) for name in replaced}
        moves = [f"{self.quoted(a)} TO {self.quoted(b)}" for a, b in (*old.items(), *built.items())]
        self.execute("RENAME TABLE " + ", ".join(moves))
        # The run stands by now. What cannot be dropped is left to the next.
        with suppress(sa.exc.OperationalError):
            self._drop(list(old.values()))

    def _drop(self, names: Sequence[str]) -> None:
        if names:
            self.execute(f"DROP TABLE {self.quoted(*names)}")

    def insert(self, table: sa.Table, batches: Iterable[pa.RecordBatch]) -> None:
        self._loader.insert(self.connection, table, batches, table.name)

    @cached_property
    def _loader(self) -> Loader:
        return Loader(self.store)


def _new_name(published: str, run_id: int) -> str:
    return f"{_NEW}{run_id}_{short_hash(published)}"
