"""Every SQL Server and Oracle type, through a source, a target and the SQL script, on mocks."""

# The tables of cases have one case on each line.
# ruff: noqa: E501

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
import sqlglot
import yaml
from sqlalchemy.dialects.mssql.base import MSDialect
from sqlalchemy.dialects.oracle.base import OracleDialect

from databases.mock_servers import MockColumn, MockMssql, MockOracle
from erpclean.demo.building import build
from erpclean.exports.dialects import dialect_named
from support import cli, execute, query, write_config


@dataclass(frozen=True)
class TypeCase:
    declared: str
    kind: str
    value: object
    # The cleaned table's type in a target of the same dialect.
    target_type: str
    # The script's test that the cell, `c`, still has `value`.
    condition: str | None


def create_mssql_text_condition(literal, *, is_comparable=True):
    exact = f"CAST([c] AS NVARCHAR(MAX)) + N'|' = {literal} + N'|' COLLATE Latin1_General_BIN2"
    return f"[c] = {literal} AND {exact}" if is_comparable else exact


CHINESE = "COLLATE Chinese_PRC_CI_AS"
TEXT_CONDITION = create_mssql_text_condition("N'物料'")
LARGE_TEXT_CONDITION = create_mssql_text_condition("N'物料'", is_comparable=False)
MICROSECONDS = "DATEADD(NANOSECOND, -(DATEPART(NANOSECOND, [c]) % 1000), [c]) = "
GUID = "6F9619FF-8B86-D011-B42D-00C04FC964FF"
WIDE_DECIMAL = "12345678901234567890.123456789012345678"
MSSQL_CASES = [
    TypeCase("int", "integer", -(2**31), "INTEGER", "[c] = -2147483648"),
    TypeCase("bigint", "integer", 2**63 - 1, "BIGINT", "[c] = 9223372036854775807"),
    TypeCase("smallint", "integer", -7, "SMALLINT", "[c] = -7"),
    TypeCase("tinyint", "integer", 255, "TINYINT", "[c] = 255"),
    TypeCase(f"varchar(4) {CHINESE}", "text", "物料", f"VARCHAR(4) {CHINESE}", TEXT_CONDITION),
    TypeCase("nvarchar(2)", "text", "物料", "NVARCHAR(2)", TEXT_CONDITION),
    TypeCase("nvarchar(max)", "text", "物料", "NVARCHAR(max)", TEXT_CONDITION),
    TypeCase(f"char(4) {CHINESE}", "text", "物料", f"CHAR(4) {CHINESE}", TEXT_CONDITION),
    TypeCase("nchar(2)", "text", "物料", "NCHAR(2)", TEXT_CONDITION),
    TypeCase(f"text {CHINESE}", "text", "物料", f"TEXT {CHINESE}", LARGE_TEXT_CONDITION),
    TypeCase("ntext", "text", "物料", "NTEXT", LARGE_TEXT_CONDITION),
    TypeCase("xml", "text", "物料", "XML", LARGE_TEXT_CONDITION),
    TypeCase("decimal(38, 18)", "number", WIDE_DECIMAL, "DECIMAL(38, 18)", f"[c] = {WIDE_DECIMAL}"),
    TypeCase("numeric(5, 2)", "number", "-1.50", "NUMERIC(5, 2)", "[c] = -1.50"),
    TypeCase("money", "number", "922337203685477.5807", "MONEY", "[c] = 922337203685477.5807"),
    TypeCase("smallmoney", "number", "2.5000", "SMALLMONEY", "[c] = 2.5000"),
    TypeCase("float", "number", 1 / 3, "FLOAT(53)", "[c] = 0.3333333333333333"),
    TypeCase("double precision", "number", 0.1, "DOUBLE PRECISION", "[c] = 0.1"),
    TypeCase("real", "number", 0.1, "REAL", "[c] = CAST(0.1 AS REAL)"),
    TypeCase("bit", "boolean", 1, "BIT", "[c] = 1"),
    TypeCase("date", "date", "2026-01-31", "DATE", "[c] = '20260131'"),
    TypeCase("datetime", "date", "2026-01-31 08:00:00.997000", "DATETIME", "[c] = '2026-01-31T08:00:00.997'"),
    TypeCase("smalldatetime", "date", "2026-01-31 08:01:00", "SMALLDATETIME", "[c] = '2026-01-31T08:01:00'"),
    TypeCase("datetime2", "date", "2026-01-31 08:00:00.123456", "DATETIME2", f"{MICROSECONDS}'2026-01-31T08:00:00.123456'"),
    TypeCase("datetimeoffset", "date", "2026-01-31 08:00:00+08:00", "DATETIMEOFFSET", f"{MICROSECONDS}'2026-01-31T08:00:00+08:00'"),
    TypeCase("time", "text", "08:30:00.000001", "TIME", f"{MICROSECONDS}N'08:30:00.000001'"),
    TypeCase("binary(2)", "binary", b"\0\xff", "BINARY(2)", "[c] = 0x00ff"),
    TypeCase("varbinary(max)", "binary", b"\0\xff", "VARBINARY(max)", "[c] = 0x00ff"),
    TypeCase("image", "binary", b"\0\xff", "IMAGE", "CAST([c] AS VARBINARY(MAX)) = 0x00ff"),
    TypeCase("timestamp", "binary", b"\0" * 7 + b"\xff", "BINARY(8)", "[c] = 0x00000000000000ff"),
    TypeCase("uniqueidentifier", "text", GUID, "UNIQUEIDENTIFIER", f"[c] = N'{GUID}'"),
    TypeCase("sql_variant", "text", "物料", "NVARCHAR(max)", "[c] = N'物料'"),
    TypeCase("hierarchyid", "text", "/1/2/", "NVARCHAR(max)", create_mssql_text_condition("N'/1/2/'", is_comparable=False)),
]  # fmt: skip

THIRD = "0." + "3" * 38
ZONED = "2026-01-31 08:00:00.000001+08:00"
UTC_TIME = "2026-01-31 00:00:00.000001+00:00"
INTERVAL = "+01 02:00:00.000000"
ORACLE_CASES = [
    TypeCase("NUMBER(12, 4)", "number", "0.1250", "NUMBER(12, 4)", '"C" = 0.1250'),
    TypeCase("NUMBER(2, 5)", "number", "0.00012", "NUMBER(2, 5)", '"C" = 0.00012'),
    TypeCase("NUMBER(5, -2)", "integer", 1200, "NUMBER(5, -2)", '"C" = 1200'),
    TypeCase("NUMBER(10, 0)", "integer", 9_999_999_999, "NUMBER(10, 0)", '"C" = 9999999999'),
    TypeCase("NUMBER(38, 0)", "integer", "9" * 38, "NUMBER(38, 0)", f'"C" = {"9" * 38}'),
    TypeCase("NUMBER", "number", THIRD, "NUMBER", f'"C" = {THIRD}'),
    TypeCase("INTEGER", "integer", 2**40, "INTEGER", '"C" = 1099511627776'),
    TypeCase("FLOAT(100)", "number", THIRD[:30], "FLOAT(100)", f'"C" = {THIRD[:30]}'),
    TypeCase("DOUBLE PRECISION", "number", THIRD, "DOUBLE PRECISION", f'"C" = {THIRD}'),
    TypeCase("REAL", "number", THIRD[:20], "REAL", f'"C" = {THIRD[:20]}'),
    TypeCase("BINARY_DOUBLE", "number", 1 / 3, "BINARY_DOUBLE", '"C" = 0.3333333333333333d'),
    TypeCase("BINARY_FLOAT", "number", 0.1, "BINARY_FLOAT", '"C" = 0.1f'),
    TypeCase("VARCHAR2(2)", "text", "物料", "VARCHAR(2 CHAR)", "\"C\" = '物料'"),
    TypeCase("NVARCHAR2(2)", "text", "物料", "NVARCHAR2(2)", "\"C\" = '物料'"),
    TypeCase("CHAR(3)", "text", "物料 ", "VARCHAR2(3 CHAR)", "\"C\" = '物料 '"),
    TypeCase("NCHAR(2)", "text", "物料", "NCHAR(2)", "\"C\" = '物料'"),
    TypeCase("CLOB", "text", "物料", "CLOB", "DBMS_LOB.COMPARE(\"C\", TO_CLOB('物料')) = 0"),
    TypeCase("NCLOB", "text", "物料", "NCLOB", "DBMS_LOB.COMPARE(\"C\", TO_NCLOB('物料')) = 0"),
    TypeCase("LONG", "text", "物料", "CLOB", None),
    TypeCase("ROWID", "text", "AAAR3sAAEAAAACXAAA", "ROWID", "\"C\" = 'AAAR3sAAEAAAACXAAA'"),
    TypeCase("DATE", "date", "2026-01-31 08:00:01", "DATE", "\"C\" = TIMESTAMP '2026-01-31 08:00:01'"),
    TypeCase("TIMESTAMP", "date", ZONED[:26], "TIMESTAMP", f"\"C\" = TIMESTAMP '{ZONED[:26]}'"),
    TypeCase("TIMESTAMP WITH TIME ZONE", "date", ZONED, "TIMESTAMP WITH TIME ZONE", f"\"C\" = TIMESTAMP '{ZONED[:26]} +08:00'"),
    TypeCase("TIMESTAMP WITH LOCAL TIME ZONE", "date", UTC_TIME, "TIMESTAMP WITH LOCAL TIME ZONE", f"\"C\" = TIMESTAMP '{UTC_TIME[:26]} +00:00'"),
    TypeCase("INTERVAL DAY TO SECOND", "text", INTERVAL, "CLOB", f"\"C\" = TO_DSINTERVAL('{INTERVAL}')"),
    TypeCase("INTERVAL YEAR TO MONTH", "text", "+01-02", "CLOB", "\"C\" = '+01-02'"),
    TypeCase("RAW(2)", "binary", b"\0\xff", "RAW(2)", "\"C\" = HEXTORAW('00ff')"),
    TypeCase("BLOB", "binary", b"\0\xff", "BLOB", "DBMS_LOB.COMPARE(\"C\", TO_BLOB(HEXTORAW('00ff'))) = 0"),
    TypeCase("BFILE", "text", "DRAWINGS/a.pdf", "CLOB", None),
    TypeCase("BOOLEAN", "boolean", 1, "SMALLINT", '"C" = 1'),
    TypeCase("JSON", "text", '{"a":1.5}', "CLOB", "JSON_EQUAL(\"C\", TO_CLOB('{\"a\":1.5}'))"),
    TypeCase("VECTOR", "text", "[1.5,2]", "CLOB", "DBMS_LOB.COMPARE(FROM_VECTOR(\"C\" RETURNING CLOB), TO_CLOB('[1.5,2]')) = 0"),
]  # fmt: skip

SERVER_CLASSES = {"mssql": MockMssql, "oracle": MockOracle}
CASES = {"mssql": MSSQL_CASES, "oracle": ORACLE_CASES}
for_each_dialect = pytest.mark.parametrize("dialect", CASES)


@pytest.fixture
def server(dialect, tmp_path, monkeypatch):
    return SERVER_CLASSES[dialect](tmp_path / "server.db", monkeypatch)


def run_successfully(*arguments):
    result = cli(*arguments)
    assert result.code == 0, result.err
    return result


def create_table_of_all_types(server, cases):
    """Row 1 has a value of each type, and row 2 has NULLs."""
    types = {"ID": "INTEGER NOT NULL"} | {f"C{n}": case.declared for n, case in enumerate(cases)}
    rows = [(1, *(case.value for case in cases)), (2, *[None] * len(cases))]
    server.create_table("T", types, ["ID"], rows)


@pytest.mark.parametrize(("dialect", "base"), [("mssql", MSDialect), ("oracle", OracleDialect)])
def test_cases_cover_every_type_of_the_dialect(dialect, base):
    covered = {MockColumn("c", case.declared).type_name for case in CASES[dialect]}

    assert {name.upper() for name in base.ischema_names} <= covered


@for_each_dialect
def test_every_type_is_read_exactly_with_its_kind_and_script_condition(dialect, server):
    cases = CASES[dialect]
    create_table_of_all_types(server, cases)
    write_config(source=server.url)

    run_successfully("run")

    [(layout_json,)] = query("erpclean.db", "SELECT layout FROM erpclean_table")
    layout = json.loads(layout_json)[1:]
    values, nulls = (row[1:-1] for row in query("erpclean.db", "SELECT * FROM clean_t"))
    assert set(nulls) == {None}
    for case, column, value in zip(cases, layout, values, strict=True):
        assert column["kind"] == case.kind, case
        # SQLite holds a decimal of up to 15 digits as a number.
        assert value == (float(case.value) if isinstance(value, float) else case.value), case
        if case.condition:
            condition = dialect_named(dialect).holds("c", case.value, column["source_type"] or "")
            assert condition == case.condition


@for_each_dialect
def test_every_type_is_written_exactly_to_the_same_dialect(dialect, server):
    cases = CASES[dialect]
    create_table_of_all_types(server, cases)
    write_config(source=server.url, target=server.url)

    run_successfully("run")
    run_successfully("run")

    [table] = (table for name, table in server.tables.items() if name.lower() == "clean_t")
    target_types = [column.declared.removesuffix(" NULL") for column in table.columns.values()]
    assert target_types[1:-1] == [case.target_type for case in cases]
    values, nulls = (row[1:-1] for row in server.query("SELECT * FROM clean_t"))
    assert list(map(str, values)) == [str(case.value) for case in cases]
    assert set(nulls) == {None}
    assert sum(statement.startswith("ALTER TABLE") for statement in server.statements) == 0


@pytest.mark.parametrize(("source_dialect", "dialect"), [("mssql", "oracle"), ("oracle", "mssql")])
def test_every_type_is_written_exactly_to_the_other_dialect(
    source_dialect, server, tmp_path, monkeypatch
):
    source = SERVER_CLASSES[source_dialect](tmp_path / "source.db", monkeypatch)
    cases = CASES[source_dialect]
    create_table_of_all_types(source, cases)
    write_config(source=source.url, target=server.url)

    run_successfully("run")

    values, nulls = (row[1:-1] for row in server.query("SELECT * FROM clean_t"))
    assert set(nulls) == {None}
    for case, value in zip(cases, values, strict=True):
        assert str(value).removesuffix(" 00:00:00") == str(case.value), case


@pytest.mark.parametrize(
    ("dialect", "declared", "old", "new", "target_type", "assignment"),
    [
        ("mssql", "money", "1.0000", "2.5", "MONEY", "[C] = 2.5"),
        ("mssql", "tinyint", 1, "200", "TINYINT", "[C] = 200"),
        ("mssql", "tinyint", 1, "-1", "SMALLINT", None),
        ("mssql", "float", 1.0, "0.123456789", "FLOAT(53)", "[C] = 0.123456789"),
        ("mssql", "varchar(9)", "a", "物料", "NVARCHAR(18)", "[C] = N'物料'"),
        ("mssql", "datetime", "2026-01-01 00:00:00", "2026-02-03", "DATETIME", "[C] = '20260203'"),
        ("mssql", "datetime", "2026-01-01 00:00:00", "2026-02-03 04:05:06.123456", "DATETIME2", None),
        ("mssql", "smalldatetime", "2026-01-01 00:00:00", "2026-02-03 04:05:06", "DATETIME2", None),
        ("oracle", "NUMBER(5, 2)", "1.00", "2.25", "NUMBER(5, 2)", '"C" = 2.25'),
        ("oracle", "NUMBER(5, 2)", "1.00", "2.255", "NUMERIC(38, 10)", None),
        ("oracle", "NUMBER(2, 0)", 1, "100", "INTEGER", None),
        ("oracle", "NUMBER", 1, "2.5", "NUMBER", '"C" = 2.5'),
        ("oracle", "DATE", "2026-01-01 00:00:00", "2026-02-03", "DATE", "\"C\" = TIMESTAMP '2026-02-03 00:00:00'"),
        ("oracle", "DATE", "2026-01-01 00:00:00", "2026-02-03 04:05:06.123456", "TIMESTAMP", None),
        ("oracle", "VARCHAR2(2)", "a", "too long", "CLOB", None),
    ],
)  # fmt: skip
def test_correction_is_stored_exactly(server, declared, old, new, target_type, assignment):
    server.create_table("T", {"ID": "INTEGER", "C": declared}, ["ID"], [(1, old)])
    column = "C" if isinstance(server, MockMssql) else "c"
    table = "T" if isinstance(server, MockMssql) else "t"
    tables = {table: {"columns": {column: {"values": [new]}}}}
    write_config(source=server.url, target=server.url, tables=tables)
    run_successfully("run")
    [(finding_id,)] = server.query("SELECT id FROM erpclean_finding")

    run_successfully("decide", "correct", finding_id, f"--value={new}")
    run_successfully("run")

    [cleaned] = (table for name, table in server.tables.items() if name.lower() == "clean_t")
    assert cleaned.columns["C"].declared.removesuffix(" NULL") == target_type
    [(value,)] = server.query("SELECT c FROM clean_t")
    assert str(value).removesuffix(" 00:00:00").rstrip("0") == new.rstrip("0")
    if assignment:
        script = run_successfully("changes", "--format", "sql").out
        [update] = (line for line in script.splitlines() if line.startswith("UPDATE"))
        assert f" SET {assignment} WHERE " in update
        assert isinstance(sqlglot.parse_one(update, server.grammar), sqlglot.exp.Update)


def test_long_clob_literal_stays_within_oracle_limits():
    literal = dialect_named("oracle").literal("物" * 3000, "CLOB")

    assert literal.count("物") == 3000
    assert max(len(line.encode()) for line in literal.splitlines()) < 2499


@pytest.mark.parametrize(
    ("dialect", "type_names"),
    [
        ("oracle", {"INTEGER": "NUMBER(10, 0)", "DECIMAL": "NUMBER", "REAL": "NUMBER(23, 10)"}),
        ("mssql", {"DECIMAL": "money", "REAL": "float", "DATE": "datetime", "BOOLEAN": "bit"}),
    ],
)
def test_demo_has_the_same_findings_as_on_sqlite(server, type_names):
    demo = build()
    demo.write_database(Path("factory.db"))
    with closing(sqlite3.connect("factory.db")) as factory, factory:
        for (table,) in factory.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            described = factory.execute(f"PRAGMA table_info({table})").fetchall()
            types = {}
            for _, column, declared, *_ in described:
                type_name = declared.partition("(")[0]
                types[column] = declared.replace(type_name, type_names.get(type_name, type_name))
                # Only SQLite can hold the demo's planted text in a column of numbers or dates.
                if type_name != "VARCHAR":
                    is_text = f"typeof({column}) = 'text' AND date({column}) IS NULL"
                    factory.execute(f"UPDATE {table} SET {column} = NULL WHERE {is_text}")
            if isinstance(server, MockOracle):
                types = {column.upper(): declared for column, declared in types.items()}
            rows = factory.execute(f"SELECT * FROM {table}").fetchall()
            name = table.upper() if isinstance(server, MockOracle) else table
            server.create_table(name, types, [next(iter(types))], rows)
    config = yaml.safe_load(demo.config_text(".")) | {"discover": True, "report": False}
    findings = []
    for number, source in enumerate(["factory.db", server.url]):
        write_config(**config | {"source": source, "target": f"target-{number}.db"})
        run_successfully("run")
        listed = cli("findings", "--format", "json").json
        # Oracle's reserved words, such as LEVEL, stay in upper case as column names.
        fields = ("rule", "table", "column", "key", "value", "proposed")
        findings.append(sorted(str([f[name] for name in fields]).lower() for f in listed))

    assert len(findings[0]) > len(demo.faults) / 2
    assert findings[1] == findings[0]


@for_each_dialect
def test_unchanged_large_table_is_compared_without_being_rewritten(server):
    server.allows_snapshots = False
    execute(
        "erp.db",
        """CREATE TABLE t (id INT PRIMARY KEY, due DATE, price DECIMAL(9, 2));
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
        INSERT INTO t SELECT i, '2026-01-31', 1.5 FROM n""",
    )
    write_config(source="erp.db", target=server.url)
    run_successfully("run")
    execute("erp.db", "UPDATE t SET price = 2 WHERE id = 1")
    server.statements.clear()

    run_successfully("run")

    assert sum(sql.startswith("INSERT INTO clean_t") for sql in server.statements) == 1
    assert server.query("SELECT count(*), sum(price) FROM clean_t") == [(1000, 1500.5)]


@pytest.mark.parametrize(
    ("dialect", "declared", "old", "storable", "unstorable"),
    [
        ("mssql", "datetime", "2026-01-01 00:00:00", "2026-02-03 04:05:06.997", "2026-02-03 04:05:06.123456"),
        ("mssql", "smalldatetime", "2026-01-01 00:00:00", "2026-02-03 04:05:00", "2026-02-03 04:05:06"),
        ("mssql", "varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS", "a", "é", "物料"),
        ("mssql", f"varchar(4) {CHINESE}", "a", "物料", "原物料"),
        ("oracle", "DATE", "2026-01-01 00:00:00", "2026-02-03 04:05:06", "2026-02-03 04:05:06.5"),
    ],
)  # fmt: skip
def test_script_omits_a_value_that_the_source_would_alter(
    server, declared, old, storable, unstorable
):
    server.create_table("T", {"ID": "INTEGER", "C": declared}, ["ID"], [(1, old), (2, old)])
    write_config(source=server.url, tables={"T": {"columns": {"C": {"values": [storable]}}}})
    run_successfully("run")
    findings = cli("findings", "--format", "json").json
    for finding, value in zip(findings, (storable, unstorable), strict=True):
        run_successfully("decide", "correct", finding["id"], f"--value={value}")

    script = run_successfully("changes", "--format", "sql").out

    assert script.count("UPDATE ") == 1
    assert f"-- {findings[0]['id']} " in script
