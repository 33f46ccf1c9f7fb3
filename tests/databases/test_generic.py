"""SQL Server and Oracle, which no test meets: their SQL is compiled, and parsed by sqlglot.

The code that they go through is also run, against PostgreSQL.
"""

import io
import re

import pytest
import sqlalchemy as sa
import sqlglot
from alembic import command
from alembic.config import Config
from sqlalchemy.dialects import mssql, oracle
from sqlalchemy.sql import operators, visitors

from erpclean.config.model import TableConfig
from erpclean.databases.connections import sql_text
from erpclean.databases.mssql.target import MssqlTypes
from erpclean.databases.oracle.target import OracleTypes
from erpclean.databases.reflection import Shape
from erpclean.databases.source import Database, select
from erpclean.databases.target import Target
from erpclean.storage.source import Origin
from servers import run
from support import ROOT, check, cli, execute, write_config

DIALECTS = {"tsql": mssql.dialect(), "oracle": oracle.dialect()}
dialects = pytest.mark.parametrize("name", DIALECTS)


def compared_long_text(statement):
    """Oracle cannot compare, sort or group a CLOB."""
    for part in visitors.iterate(statement):
        used = []
        if isinstance(part, sa.Select):
            used = [*part._order_by_clauses, *part._group_by_clauses]
            used += part.selected_columns if part._distinct else []
        elif isinstance(part, sa.BinaryExpression):
            used = [] if part.operator in (operators.is_, operators.is_not) else [part.left]
        yield from (str(column) for column in used if isinstance(column.type, sa.Text))


@pytest.mark.filterwarnings("ignore:Column .* is marked as a member of the primary key")
def test_every_statement_on_the_audit_log_compiles():
    statements = []

    def keep(connection, statement, *_):
        if isinstance(statement, sa.Select | sa.UpdateBase):
            statements.append(statement)

    execute(
        "erp.db", "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1,0), (2,0)"
    )
    write_config(source="erp.db", tables={"t": {"columns": {"n": {"min": 1}}}})
    sa.event.listen(sa.Engine, "before_execute", keep)
    try:
        assert cli("run").code == 0
        first = cli("findings", "--format", "json").json[0]["id"]
        execute("erp.db", "INSERT INTO t VALUES (3, 0)")
        for line in (f"decide correct {first} --value 1", "run", "changes", "changes --reverse"):
            assert cli(*line.split()).code == 0, line
        for line in ("findings --run 1 --all", "report", "export out", "prune --keep 1"):
            assert cli(*line.split()).code == 0, line
    finally:
        sa.event.remove(sa.Engine, "before_execute", keep)

    assert {type(s).__name__ for s in statements} == {"Select", "Insert", "Update", "Delete"}
    compared = {column for statement in statements for column in compared_long_text(statement)}
    # The filter on `row_key` is omitted on Oracle, which test_dialect_types.py checks.
    assert compared <= {"erpclean_finding.row_key"}
    for name, dialect in DIALECTS.items():
        own = type(dialect)(paramstyle="qmark")
        for sql in {str(statement.compile(dialect=own)) for statement in statements}:
            sqlglot.parse_one(re.sub(r"__\[POSTCOMPILE_\w+]", "1", sql), name)


@dialects
def test_the_migrations_compile(name):
    script = io.StringIO()
    config = Config(output_buffer=script, attributes={"dialect": DIALECTS[name].name})
    config.set_main_option("script_location", str(ROOT / "migrations"))

    command.upgrade(config, "head", sql=True)

    statements = [part for part in script.getvalue().split("\n\n") if part.startswith("CREATE")]
    created = [sqlglot.parse_one(part, name) for part in statements]
    assert all(isinstance(statement, sqlglot.exp.Create) for statement in created)
    assert [statement.kind for statement in created].count("TABLE") == 8
    assert "IF NOT EXISTS" not in script.getvalue()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tsql", "SELECT [order], [物料] FROM [Sales].[T] WHERE (n > ':x' )"),
        ("oracle", """SELECT "order", "物料" FROM "Sales"."T" WHERE (n > ':x' )"""),
    ],
)
def test_reading_compiles(name, expected):
    query = select(Shape("Sales", "T"), TableConfig(filter="n > ':x'"), ["order", "物料"])

    assert " ".join(sql_text(query, DIALECTS[name]).split()) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "tsql",
            "NVARCHAR(18) COLLATE Latin1_General_100_BIN2|NUMERIC(38, 18)|DATETIME2"
            "|NVARCHAR(max)|VARBINARY(max)|DOUBLE PRECISION",
        ),
        ("oracle", "VARCHAR2(9 CHAR)|NUMERIC(38, 18)|TIMESTAMP|CLOB|BLOB|BINARY_DOUBLE"),
    ],
)
def test_cleaned_tables_get_exact_types(name, expected):
    columns = [
        (sa.String(9), "物料"),
        (sa.Numeric(38, 18), "0.000000000000000001"),
        (sa.DateTime(), "2026-02-28 01:02:03.000004"),
        (sa.Date(), "0000-00-00"),
        (sa.LargeBinary(), b"\0"),
        (sa.Double(), 0.1),
    ]
    frames = {"t": {f"c{n}": [value] for n, (_, value) in enumerate(columns)}}
    table = check(frames, {"t": {"key": "c0"}}).tables["t"]
    origin = Origin("mysql", types={f"c{n}": kind for n, (kind, _) in enumerate(columns)})

    types_class = {"tsql": MssqlTypes, "oracle": OracleTypes}[name]
    holdings, key = types_class(DIALECTS[name]).choose(table, origin)

    assert "|".join(h.sql_type.compile(DIALECTS[name]) for h in holdings) == expected
    assert key == ("c0",)


def test_the_generic_path_works_on_a_real_server(new_database, monkeypatch):
    monkeypatch.setattr("erpclean.databases.targets.PostgresqlTarget", Target)
    monkeypatch.setattr("erpclean.databases.sources.PostgresqlDatabase", Database)
    erp = new_database("postgresql")
    erp.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, n NUMERIC(38,18), at TIMESTAMP, b BYTEA, s TEXT)",
        "INSERT INTO t SELECT n, n / 7.0, now(), 'x', '料' FROM generate_series(1, 1100) AS n",
    )

    for change in (
        "SELECT 1",
        "UPDATE t SET s = NULL WHERE id = 1",
        "ALTER TABLE t ALTER n TYPE TEXT",
    ):
        erp.execute(change)
        run(erp, erp)
        cleaned = erp.query("SELECT id, n, at, b, s FROM clean_t ORDER BY id")
        assert cleaned == erp.query("SELECT * FROM t ORDER BY id")
