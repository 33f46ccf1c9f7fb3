"""Unchanged cells arrive exactly, in any pairing of databases."""

import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import erpclean
from servers import KINDS, run
from support import cli, found

AWKWARD = [
    "",
    " ",
    "a ",
    "NULL",
    r"\N",
    r"\.",
    "a\\",
    "it's",
    'a"b,',
    "),(",
    "\r\n",
    "\ufeff😀%s:x",
]
LONG = ["物" * 100, "x" * 70_000]
DECIMALS = [
    "99999999999999999999.999999999999999999",
    "0.000000000000000001",
    "-1.500000000000000000",
]
BIG = [2**63 - 1, -(2**63), 2**53 + 1]
FLOATS = [0.1, 0.1 + 0.2, 1e300, 5e-324, -123456789.125]
BLOBS = [b"", b"\0\xff'\\", bytes(range(256))]

# Each type, with values as they are inserted and, where that differs, as others are to hold them.
COMMON = {"BIGINT": BIG, "DOUBLE PRECISION": FLOATS, "VARCHAR(20)": AWKWARD}
EXACT = {"DECIMAL(38,18)": DECIMALS, "DECIMAL(12,2)": [Decimal("0.10"), Decimal("-7.00")]}
TYPES = {
    "sqlite": {
        **COMMON,
        "TEXT": [*LONG, *DECIMALS],
        "BLOB": BLOBS,
        "DECIMAL(12,2)": [0.1, 7],
        "DECIMAL(9,2)": [0.125, 7],
        "INTEGER": [1, 2.5, "0x1F"],
        "DATE": ["2026-02-28", "0000-00-00"],
        "DATETIME": ["2026-02-28 01:02:03.000004"],
        "TIMESTAMP": ["2026-02-28 01:02:03+08:00"],
        "BOOLEAN": [0, 1],
        "CHAR(4)": ["ab  ", "ab", "too long"],
    },
    "postgresql": {
        **COMMON,
        **EXACT,
        "TEXT": LONG,
        "BYTEA": BLOBS,
        "NUMERIC": ["NaN", "1" + "0" * 80],
        "FLOAT8": [float("inf"), float("nan")],
        "REAL": [0.1, 1234567.0],
        "DATE": ["2026-02-28", "infinity", "-infinity", "0044-03-15 BC"],
        "TIMESTAMP": ["2026-02-28 01:02:03.000004"],
        "TIMESTAMPTZ": {"2026-02-28 09:02:03+08": "2026-02-28 01:02:03+00"},
        "BOOLEAN": {True: 1, False: 0},
        "CHAR(4)": {"ab": "ab  "},
        "INTERVAL": ["1 mon 02:00:00"],
        "UUID": ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"],
        "JSON": ['{"a":  1.10}'],
        "INT[]": ["{1,NULL}"],
        "MONEY": {"1234.5": Decimal("1234.50")},
    },
    "mariadb": {
        **COMMON,
        **EXACT,
        "LONGTEXT": LONG,
        "BLOB": BLOBS,
        "BINARY(3)": {b"a": b"a\0\0"},
        "BIGINT UNSIGNED": [2**64 - 1, 1],
        "INT UNSIGNED": [2**32 - 1],
        "INT(5) ZEROFILL": [42],
        "FLOAT": [0.1, 1234567.0],
        "DATE": ["2026-02-28", "0000-00-00", "2026-00-00"],
        "DATETIME(6)": ["2026-02-28 01:02:03.000004"],
        "TIMESTAMP NULL": ["2026-02-28 01:02:03", "0000-00-00 00:00:00"],
        "TIME": ["-838:59:59"],
        "YEAR": [2026],
        "BIT(9)": [257, 0],
        "CHAR(4)": {"ab ": "ab"},
        "VARCHAR(9) CHARACTER SET gbk": ["物料"],
        "ENUM('a', '5%')": ["5%"],
        # MySQL normalises JSON when it stores it.
        "JSON": ['{"a": 1.5}'],
    },
}


def create(database, columns, key="id INT PRIMARY KEY"):
    """A table `t`, with a column for each type, and a row of NULLs at the end."""
    listed = ", ".join(f"c{number} {name}" for number, name in enumerate(columns))
    database.execute(f"CREATE TABLE t ({key}, {listed})")
    height = max(map(len, columns.values())) + 1
    rows = zip(range(height), *([*v, *[None] * height] for v in columns.values()), strict=False)
    database.insert("t", list(rows))


def column_of(database, table, name):
    """Through the driver, except for what it cannot give."""
    try:
        return [row[0] for row in database.query(f"SELECT {name} FROM {table} ORDER BY id")]
    except Exception:
        return [row[0] for row in database.query(f"SELECT {name}::text FROM {table} ORDER BY id")]


def same(got, wanted):
    if isinstance(got, date | datetime):
        return str(got) == wanted
    if isinstance(got, str) and not isinstance(wanted, str):
        return repr(float(got) if isinstance(wanted, float) else type(wanted)(got)) == repr(wanted)
    if isinstance(got, Decimal | float) and wanted == wanted:
        return Decimal(str(got)) == Decimal(str(wanted))
    return got == wanted or (got != got and wanted != wanted)


@pytest.mark.parametrize("into", KINDS)
@pytest.mark.parametrize("slice_rows", [2, 1000])
def test_unchanged_cells_arrive_exactly(database, new_database, into, slice_rows):
    target, columns = new_database(into), TYPES[database.kind]
    create(database, columns)

    run(database, target, slice_rows=slice_rows)

    for number, (name, values) in enumerate(columns.items()):
        got = column_of(target, "clean_t", f"c{number}")
        if into == database.kind and name != "MONEY":
            assert repr(got) == repr(column_of(database, "t", f"c{number}")), name
        else:
            wanted = list(values.values() if isinstance(values, dict) else values)
            assert all(map(same, got, wanted, strict=False)), (name, got)
            assert set(got[len(wanted) :]) == {None}, name


def published_types(target):
    layout = json.loads(target.query("SELECT layout FROM erpclean_table")[0][0])
    return [column["reported"].lower().partition(" collate")[0] for column in layout][1:]


@pytest.mark.parametrize(
    ("into", "expected"),
    [
        ("sqlite", "numeric(12,2) date varchar(20) text"),
        ("postgresql", "numeric(12,2) date charactervarying(20) numeric(38,18)"),
        ("mariadb", "decimal(12,2) date varchar(20) decimal(38,18)"),
    ],
)
def test_types_are_kept_where_they_are_exact(server_database, new_database, into, expected):
    target = new_database(into)
    columns = {"DECIMAL(12,2)": ["0.10"], "DATE": ["2026-02-28"], "VARCHAR(20)": ["a"]}
    create(server_database, columns | {"DECIMAL(38,18)": DECIMALS})

    run(server_database, target)

    assert [name.replace(" ", "") for name in published_types(target)] == expected.split()


@pytest.mark.parametrize("load_data", ["ON", "OFF"])
def test_any_text_survives_each_server(new_database, load_data):
    source, middle, last = map(new_database, ("sqlite", "mariadb", "postgresql"))
    source.execute("CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT)")
    text = st.none() | st.text("NUL\\'\",)(\n\r\t .\x1a\ufeff料😀", max_size=6)

    @settings(max_examples=8)
    @given(st.lists(st.tuples(text, text), min_size=20, max_size=40))
    def passes(cells):
        rows = [(number, *row) for number, row in enumerate(cells)]
        source.execute("DELETE FROM t")
        source.insert("t", rows)
        run(source, middle)
        run(middle, last, tables={"t": {"table": "clean_t"}})
        final = run(last, source, tables={"u": {"query": "SELECT a, b, id FROM clean_t"}})
        assert final.rows == {"u": len(rows)}
        assert source.query("SELECT id, a, b FROM clean_u ORDER BY id") == rows

    middle.execute(f"SET GLOBAL local_infile = {load_data}")
    try:
        passes()
    finally:
        middle.execute("SET GLOBAL local_infile = ON")


def test_a_lone_column_keeps_its_nulls_and_empty_texts(database):
    values = ["\ufeffa", None, "", r"\.", None]
    database.execute("CREATE TABLE t (x TEXT)")
    database.insert("t", [(value,) for value in values])

    run(database, database)

    assert [row[0] for row in database.query("SELECT x FROM clean_t")] == values


def test_text_with_a_nul_is_kept_as_bytes_in_postgresql(new_database):
    source, target = new_database("sqlite"), new_database("postgresql")
    create(source, {"TEXT": ["a\0b"]})

    result = run(source, target, tables={"t": {"columns": {"c0": {"values": ["a"]}}}})

    assert column_of(target, "clean_t", "c0") == [b"a\0b", None]
    assert found(result, "value") == [("0", "a\0b")]


def test_a_timestamp_keeps_its_moment_whatever_the_servers_zone(new_database):
    erp = new_database("mariadb")
    create(erp, {"TIMESTAMP(3) NULL": ["2026-02-28 01:02:03.004"]})
    erp.execute("SET GLOBAL time_zone = '+08:00'")
    try:
        run(erp, erp)
        assert column_of(erp, "clean_t", "c0") == column_of(erp, "t", "c0")
    finally:
        erp.execute("SET GLOBAL time_zone = '+00:00'")


def test_domains_enums_and_partitions_of_postgresql(new_database):
    source, target = new_database("postgresql"), new_database("postgresql")
    source.execute(
        "CREATE DOMAIN price AS numeric(9,2); CREATE TYPE mood AS ENUM ('ok')",
        "CREATE TABLE t (id int, p price, m mood) PARTITION BY RANGE (id)",
        "CREATE TABLE t1 PARTITION OF t DEFAULT; INSERT INTO t VALUES (1, 2.5, 'ok')",
    )

    assert run(source, target).rows == {"t": 1}
    assert published_types(target) == ["numeric(9,2)", "text"]


@pytest.mark.parametrize(
    ("declared", "value", "kept"),
    [
        ("DECIMAL(5,2)", "1.25", True),
        ("DECIMAL(5,2)", "1.255", False),
        ("DECIMAL(5,2)", "1000", False),
        ("SMALLINT", "32767", True),
        ("SMALLINT", "32768", False),
        ("VARCHAR(3)", "物料号", True),
        ("VARCHAR(3)", "1234", False),
    ],
)
def test_a_correction_that_outgrows_its_type_is_not_cut(server_database, declared, value, kept):
    erp = server_database
    create(erp, {declared: ["7"]})
    tables = {"t": {"columns": {"c0": {"values": [value]}}}}
    [finding] = run(erp, erp, tables=tables).findings["id"]
    before = published_types(erp)

    assert cli("decide", "correct", finding, "--value", value, "--target", erp.url).code == 0
    run(erp, erp, tables=tables)

    assert same(column_of(erp, "clean_t", "c0")[0], value if "CHAR" in declared else Decimal(value))
    assert (published_types(erp) == before) == kept


def test_long_chinese_and_odd_names(database):
    table, chinese = "t" * 63, "物料主文件的一个非常非常非常长的名字"
    database.execute(
        f'CREATE TABLE {table} ({"c" * 63} INT PRIMARY KEY, "5% :a?" INT, "order" INT)',
        f'CREATE TABLE "{chinese}名字名" ("{chinese}" INT)',
        f"INSERT INTO {table} VALUES (1, 2, 3)",
    )

    first, second = run(database, database), run(database, database)

    names = dict(database.query("SELECT table_name, published_name FROM erpclean_table"))
    assert first.rows == second.rows == {table: 1, f"{chinese}名字名": 0}
    assert (names[table] == f"clean_{table}") == (database.kind == "sqlite")
    assert database.query(f'SELECT "5% :a?", {"c" * 63} FROM {names[table]}') == [(2, 1)]


def test_a_files_headers_are_fitted_and_recorded(database):
    headers = ["id", "ID", "xmin", "长" * 70 + "一", "长" * 70 + "二", "😀"]
    Path("订单 %.csv").write_text(f"{','.join(headers)}\n007,b,c,d,e,f\n", "utf-8")

    erpclean.run({"source": "订单 %.csv", "target": database.url, "discover": False})

    layout = json.loads(database.query("SELECT layout FROM erpclean_table")[0][0])
    columns = ", ".join(f'"{column["published"]}"' for column in layout)
    assert [column["name"] for column in layout] == headers
    assert database.query(f'SELECT {columns} FROM "clean_订单 %"') == [("007", *"bcdef")]


def test_three_hundred_columns_of_text(new_database, server_database):
    source = new_database("sqlite")
    create(source, {f"VARCHAR({200 + number})": ["料"] for number in range(300)})

    run(source, server_database)

    assert server_database.query("SELECT c299 FROM clean_t WHERE id = 0") == [("料",)]


@pytest.mark.parametrize(
    ("codes", "keyed"),
    [(["ab", "AB", "ab ", "äb"], True), (["a", "a"], False), (["a", "料" * 3000], False)],
)
def test_a_key_is_kept_where_the_target_can_hold_it(server_database, new_database, codes, keyed):
    source = new_database("sqlite")
    source.execute("CREATE TABLE t (code TEXT)")
    source.insert("t", [(code,) for code in codes])

    run(source, server_database, tables={"t": {"key": "code"}})

    assert sorted(server_database.query("SELECT code FROM clean_t")) == sorted(zip(codes))
    assert server_database.key("clean_t") == (["code"] if keyed else [])


@pytest.mark.parametrize(
    ("kind", "declared", "orphans"),
    [
        ("mariadb", "VARCHAR(9)", ["4"]),
        ("mariadb", "VARCHAR(9) COLLATE utf8mb4_bin", ["1", "3", "4"]),
        ("sqlite", "VARCHAR(9) COLLATE NOCASE", ["2", "3", "4"]),
        ("postgresql", "CHAR(9)", ["1", "3", "4"]),
        ("postgresql", "VARCHAR(9)", ["1", "2", "3", "4"]),
    ],
)
def test_an_orphan_is_one_under_the_masters_collation(new_database, kind, declared, orphans):
    erp = new_database(kind)
    erp.execute(
        f"CREATE TABLE items (code {declared} PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, item VARCHAR(9))",
        "INSERT INTO items VALUES ('ab')",
        "INSERT INTO t VALUES (1, 'AB'), (2, 'ab '), (3, 'äb'), (4, 'ac')",
    )

    result = run(erp, erp, tables={"t": {"columns": {"item": {"references": "items.code"}}}})

    assert [key for (key,) in found(result)] == orphans
