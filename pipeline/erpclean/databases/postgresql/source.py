"""PostgreSQL, read as the server's own text: COPY, through Arrow's CSV reader."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, cast

import pyarrow as pa
import pyarrow.csv
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql
from sqlalchemy.engine.interfaces import ReflectedForeignKeyConstraint
from sqlalchemy.types import NullType, TypeEngine
lazy from psycopg import errors, pq
lazy from psycopg.postgres import types

from erpclean.config.model import TableConfig
from erpclean.databases.connections import driver_of, quoted, run_sql, sql_text
from erpclean.databases.reflection import Catalog, Columns
from erpclean.databases.source import Database, Field
from erpclean.storage.slices import READ_BYTES, in_advance
from erpclean.storage.source import Extract
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.tables.kinds import Collation, Kind
from erpclean_rules.tables.stored import BYTES, TEXT, from_arrow

words = Catalogue(__file__, "sources.messages.yaml")

# Types that are not stored as text, or that a query's column should be known by.
_TYPES: dict[str, tuple[TypeEngine[Any], pa.DataType]] = {
    "int2": (sa.SmallInteger(), pa.int64()),
    "int4": (sa.Integer(), pa.int64()),
    "int8": (sa.BigInteger(), pa.int64()),
    "float4": (sa.Double(), pa.float64()),
    "float8": (sa.Double(), pa.float64()),
    "bool": (sa.Boolean(), pa.bool_()),
    "bytea": (sa.LargeBinary(), TEXT),
    "numeric": (sa.Numeric(), TEXT),
    "money": (sa.Numeric(), TEXT),
    "date": (sa.Date(), TEXT),
    "timestamp": (sa.DateTime(), TEXT),
    "timestamptz": (sa.DateTime(timezone=True), TEXT),
    "bpchar": (sa.CHAR(), TEXT),
    "varchar": (sa.Text(), TEXT),
    "text": (sa.Text(), TEXT),
}
_OTHER = (NullType(), TEXT)
_NON_BLOCKING = 1

# A domain gives its base type. Any other type of the user's own may be absent from a target.
_COLUMNS = """
    WITH RECURSIVE typed AS (
        SELECT attnum, attname, atttypid AS id, atttypmod AS size, attcollation FROM pg_attribute
        WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, attname, typbasetype, typtypmod, attcollation
        FROM typed JOIN pg_type ON oid = id WHERE typtype = 'd'
    )
    SELECT attname,
        CASE WHEN typname = 'money' THEN 'numeric'
            WHEN typnamespace = 'pg_catalog'::regnamespace AND typname NOT LIKE 'reg%%'
            THEN format_type(id, size) ELSE '' END,
        typname = 'citext' OR NOT coalesce(collisdeterministic, true)
    FROM typed JOIN pg_type ON pg_type.oid = id
        LEFT JOIN pg_collation ON pg_collation.oid = attcollation
    WHERE typtype <> 'd' ORDER BY attnum
"""
_TABLES = """
    SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname <> 'pg_catalog'
        AND coalesce(nspname = %s, pg_table_is_visible(pg_class.oid))
        AND has_schema_privilege(relnamespace, 'USAGE')
        AND has_table_privilege(pg_class.oid, 'SELECT')
    ORDER BY relname
"""
# A foreign key to a partitioned table has a child constraint for each partition, which is skipped.
_FOREIGN_KEYS = """
    SELECT conname AS name, relname AS referred_table,
        CASE WHEN nspname = %s OR NOT pg_table_is_visible(confrelid) THEN nspname
        END AS referred_schema,
        ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY AS part (attnum, position)
            JOIN pg_attribute USING (attnum) WHERE attrelid = conrelid ORDER BY position
        ) AS constrained_columns,
        ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY AS part (attnum, position)
            JOIN pg_attribute USING (attnum) WHERE attrelid = confrelid ORDER BY position
        ) AS referred_columns
    FROM pg_constraint JOIN pg_class ON pg_class.oid = confrelid
        JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE contype = 'f' AND conrelid = %s::regclass AND (conislocal OR NOT relispartition)
    ORDER BY conname
"""
# Whether the account has a permissive policy USING (true) on a table, and no restrictive policy.
_SHOWS_ALL = """
    SELECT bool_and(polpermissive) AND bool_or(pg_get_expr(polqual, polrelid) = 'true')
    FROM pg_policy
    WHERE polrelid = %s::regclass AND polcmd IN ('r', '*') AND EXISTS (
        SELECT FROM unnest(polroles) AS role_id
        WHERE CASE role_id WHEN 0 THEN true ELSE pg_has_role(role_id, 'USAGE') END
    )
"""


class PostgresqlCatalog(Catalog):
    def tables(self, schema: str | None) -> list[str]:
        """Those that the account may read. A partition's rows come with its parent's."""
        return list(self.connection.exec_driver_sql(_TABLES, (schema,)).scalars())

    def columns(self, schema: str | None, table: str) -> Columns:
        columns, types = super().columns(schema, table)
        for name, _, blind in self._described(schema, table):
            if blind:
                columns[name] = replace(columns[name], collation=Collation(case_blind=True))
            if isinstance(types[name], postgresql.MONEY):
                columns[name] = replace(columns[name], kind=Kind.NUMBER, typed=True)
                types[name] = sa.Numeric()
        return columns, types

    def declared(self, schema: str | None, table: str) -> dict[str, str]:
        return {name: declared for name, declared, _ in self._described(schema, table)}

    def foreign_keys(self, schema: str | None, table: str) -> list[ReflectedForeignKeyConstraint]:
        """SQLAlchemy parses each constraint's text, which fails on a name with a newline."""
        parameters = (schema, self._quote_table(schema, table))
        rows = self.connection.exec_driver_sql(_FOREIGN_KEYS, parameters)
        return [cast(ReflectedForeignKeyConstraint, dict(row)) for row in rows.mappings()]

    def may_hide_rows(self, schema: str | None, table: str) -> bool:
        """Whether row-level security restricts the account's reads of a table or view."""
        if not self._has_row_security:
            return False
        name = self._quote_table(schema, table)
        savepoint = self.connection.begin_nested()
        try:
            # The server then refuses a query that a policy would affect, also through a view.
            run_sql(self.connection, f"SET LOCAL row_security = off; SELECT FROM {name} LIMIT 0")
            is_affected = False
        except sa.exc.ProgrammingError:
            is_affected = True
        savepoint.rollback()
        return is_affected and not self.connection.exec_driver_sql(_SHOWS_ALL, (name,)).scalar()

    @cached_property
    def _has_row_security(self) -> bool:
        query = "SELECT EXISTS (SELECT FROM pg_class WHERE relrowsecurity)"
        return bool(run_sql(self.connection, query).scalar())

    def _described(self, schema: str | None, table: str) -> Sequence[sa.Row[str, str, bool]]:
        return self.connection.exec_driver_sql(_COLUMNS, (self._quote_table(schema, table),)).all()

    def _quote_table(self, schema: str | None, table: str) -> str:
        return ".".join(quoted(part, self.connection.dialect) for part in (schema, table) if part)


class PostgresqlDatabase(Database):
    catalog_class = PostgresqlCatalog
    catalog: PostgresqlCatalog

    @contextmanager
    def guarded(self) -> Iterator[None]:
        with self.turn, self.connection.begin_nested():
            yield

    def read(self, name: str, options: TableConfig, only: Collection[str] | None) -> Extract:
        """A table whose rows a security policy may hide is partial, like one with a filter."""
        extract = super().read(name, options, only)
        schema, table = extract.origin.schema, extract.origin.table
        with self.turn:
            if table is None or not self.catalog.may_hide_rows(schema, table):
                return extract
        notes = (*extract.notes, words("row-security", table=name))
        return replace(extract, table=replace(extract.table, partial=True), notes=notes)

    def describe(self, query: sa.Select[Any]) -> list[Field]:
        sql = sql_text(query.where(sa.false()), self.connection.dialect)
        fields = []
        with run_sql(self.connection, sql) as result:
            for name, oid, *_ in result.cursor.description:
                known = types.get(cast(int, oid))
                code = known.name if known and known.oid == oid else ""
                fields.append(Field(name, _TYPES.get(code, _OTHER)[0], code))
        return fields

    def fetch(self, query: sa.Select[Any], names: Sequence[str]) -> Generator[pa.RecordBatch]:
        with self.turn:
            fields = self.describe(query)
            # Money is written in the server's locale, with a currency sign.
            columns = [
                sa.cast(column, sa.Numeric()) if field.code == "money" else column
                for column, field in zip(query.selected_columns, fields, strict=True)
            ]
            sql = sql_text(query.with_only_columns(*columns), self.connection.dialect)
            with closing(self._copy(sql, self.store.rows_for(names))) as texts:
                yield from in_advance(partial(_parse, fields, names), texts)

    def _copy(self, sql: str, rows: int) -> Generator[bytearray]:
        with (
            driver_of(self.connection) as driver,
            driver.cursor() as cursor,
            cursor.copy(f"COPY ({sql}) TO STDOUT (FORMAT csv)"),
        ):
            # Straight from libpq: psycopg's own loop takes ten times as long for each row.
            next_row, length = driver.pgconn.get_copy_data, 0
            while length >= 0:
                # A first line, so that Arrow takes no cell's first character for a byte order mark.
                text = bytearray(b"-\n")
                for _ in range(rows):
                    length, row = next_row(_NON_BLOCKING)
                    while not length:
                        driver.wait_for_input()
                        length, row = next_row(_NON_BLOCKING)
                    text += row
                    if length < 0 or len(text) > READ_BYTES:
                        break
                if len(text) > 2:
                    yield text
            for result in driver.fetch_results():
                if result.status != pq.ExecStatus.COMMAND_OK:
                    raise errors.error_from_result(result)


def _parse(fields: Sequence[Field], names: Sequence[str], text: bytearray) -> pa.RecordBatch:
    types = {str(n): _TYPES.get(str(field.code), _OTHER)[1] for n, field in enumerate(fields)}
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text),
        pyarrow.csv.ReadOptions(
            column_names=list(types), skip_rows=1, block_size=len(text), use_threads=False
        ),
        pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            true_values=["t"],
            false_values=["f"],
        ),
    )
    columns = [
        _from_hex(values) if field.code == "bytea" else from_arrow(values)
        for field, values in zip(fields, table.columns, strict=True)
    ]
    return pa.record_batch(columns, names=list(names))


def _from_hex(text: pa.ChunkedArray) -> pa.Array:
    return pa.array([value and bytes.fromhex(value[2:]) for value in text.to_pylist()], BYTES)
