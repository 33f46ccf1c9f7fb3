"""`erpclean changes`: the lists, the SQL and its reversal."""

import csv
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st

from erpclean.exports.dialects import dialect_named
from reviewing import (
    DERIVED,
    HOSTILE,
    SUGGESTED,
    TOO_HIGH,
    TOO_LOW,
    WHOLE_ROW,
    apply_script,
    changes,
    decide,
    findings,
    run,
)
from support import cli, execute, query, write_config


def listed(*options):
    return list(csv.DictReader(io.StringIO(changes(*options).removeprefix("\ufeff"))))


@pytest.mark.parametrize("run_between", [True, False])
def test_the_sql_fixes_the_source_and_its_reversal_restores_it(any_plant, run_between):
    before = any_plant.dump()
    decide("approve", SUGGESTED)
    decide("correct", TOO_LOW, "--value", 5)
    decide("correct", WHOLE_ROW, "--column", "end_at", "--value", "2026-01-09")
    decide("accept", TOO_HIGH)
    if run_between:
        run()
    apply_script(any_plant.database, changes("--format", "sql"))
    run()
    fixed = {place for place, f in findings("--all").items() if f["status"] == "fixed"}
    assert fixed == {DERIVED, SUGGESTED, TOO_LOW, WHOLE_ROW}
    assert not any(finding["applied"] for finding in findings("--all").values())
    run()
    assert listed() == []
    apply_script(any_plant.database, changes("--format", "sql", "--reverse"))
    assert any_plant.dump() == before


def test_the_list_says_how_each_change_is_made_and_follows_decisions_at_once(plant):
    decide("correct", TOO_LOW, "--value", 5, "--by", "Li")
    facts = ("table", "old", "new", "basis", "how", "decided_by")
    assert [tuple(row[name] for name in facts) for row in listed()] == [
        ("item", "1", "2", "derived", "recalculate", ""),
        ("orders", "-5", "5", "corrected", "edit", "Li"),
    ]
    assert [(row["old"], row["new"]) for row in listed("--reverse")] == [("2", "1"), ("5", "-5")]
    run()
    decide("reject", DERIVED)
    decide("undo", TOO_LOW)
    assert listed() == []


def test_a_reversal_undoes_the_last_list_and_no_earlier_one(plant):
    apply_script(plant.database, changes("--format", "sql"))
    run()
    decide("correct", TOO_LOW, "--value", 5)
    run()
    assert [row["table"] for row in listed("--reverse")] == ["orders"]
    apply_script(plant.database, changes("--format", "sql"))
    run()
    assert [row["table"] for row in listed("--reverse")] == ["orders"]
    assert [row["table"] for row in listed("--reverse", "--run", 1)] == ["item"]


def test_a_reversal_says_which_list_it_undoes_and_outlasts_pruning(plant):
    assert "would list now" in cli("changes", "--reverse").err
    before = plant.dump()
    script = changes("--format", "sql")
    apply_script(plant.database, script)
    plant.execute("UPDATE item SET llc = 0 WHERE code = 'SEAL'")
    run()
    said = cli("changes", "--reverse").err
    assert "after run 1" in said
    assert "are not in this reversal: 1" in said
    decide("correct", TOO_LOW, "--value", 5)
    assert "add --run 1" in cli("changes", "--reverse").err
    assert cli("prune", "--keep", 1).code == 0
    apply_script(plant.database, changes("--reverse", "--run", 1, "--format", "sql"))
    plant.execute("UPDATE item SET llc = 1 WHERE code = 'SEAL'")
    assert plant.dump() == before


def test_a_value_that_the_column_cannot_hold_gets_no_statement(database):
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(4), price DECIMAL(5, 2), n SMALLINT)",
        "INSERT INTO t VALUES (1, 'x', 1, 1), (2, 'x', 1, 1), (3, 'A', -1, 1), (4, 'A', -1, 1)",
        "INSERT INTO t VALUES (5, 'A', -1, 1), (6, 'A', 1, -1), (7, 'A', 1, -1)",
    )
    columns = {"code": {"pattern": "[^x]+"}, "price": {"min": 0}, "n": {"min": 0}}
    write_config(source=database.url, discover=False, tables={"t": {"columns": columns}})
    run()
    values = ["水泵外壳", "ABCDE", "999.99", "1000", "1.255", "32767", "32768"]
    for id, value in enumerate(values, 1):
        decide("correct", ("t", str(id)), "--value", value)
    before = database.query("SELECT * FROM t ORDER BY id")
    done = cli("changes", "--format", "sql")
    apply_script(database, done.out)
    after = database.query("SELECT * FROM t ORDER BY id")
    changed = [old[0] for old, new in zip(before, after, strict=True) if old != new]
    if database.kind == "sqlite":
        assert changed == [1, 2, 3, 4, 5, 6, 7]
    else:
        assert changed == [1, 3, 6]
        assert "cut or round the new value: 4" in done.err
    apply_script(database, changes("--format", "sql", "--reverse"))
    assert database.query("SELECT * FROM t ORDER BY id") == before


def test_odd_text_and_types_go_in_and_come_back_exactly(database):
    single = "FLOAT" if database.kind == "mariadb" else "REAL"
    database.execute(
        f"""CREATE TABLE "a 100% t" (code VARCHAR(20) PRIMARY KEY, "it's" VARCHAR(99),
        weight {single}, price DECIMAL(12, 3), done BOOLEAN)"""
    )
    dialect = dialect_named(database.kind.replace("mariadb", "mysql"))
    for number, text in enumerate(HOSTILE):
        cell = dialect.literal(text, "TEXT")
        database.execute(
            f"""INSERT INTO "a 100% t" VALUES ('k{number}', {cell}, -0.1, -1.25, NULL)"""
        )
    columns = {"code": {"pattern": r"K-\d"}, "it's": {"values": ["ok"]}, "done": {"required": True}}
    columns |= {"weight": {"min": 0}, "price": {"min": 0}}
    write_config(source=database.url, tables={"a 100% t": {"columns": columns}})
    run()

    def rows():
        return [tuple(row) for row in database.query('SELECT * FROM "a 100% t" ORDER BY 1')]

    before = rows()
    assert [row[1] for row in before] == HOSTILE
    for finding in cli("findings", "--format", "json").json:
        number = int(finding["key"]["code"][1])
        value = {"code": f"K-{number}", "it's": HOSTILE[number - 1], "done": "1"}
        done = cli(
            "decide", "correct", finding["id"], "--value", value.get(finding["column"], "0.3")
        )
        assert done.code == 0, done.err
    run()
    script = changes("--format", "sql")
    apply_script(database, script)
    after = [(code, text, round(w, 5), float(p), bool(done)) for code, text, w, p, done in rows()]
    assert after == [(f"K-{n}", HOSTILE[n - 1], 0.3, 0.3, True) for n in range(len(HOSTILE))]
    apply_script(database, changes("--format", "sql", "--reverse"))
    assert rows() == before


def test_a_statement_spares_a_value_that_has_changed_since_even_in_case_or_blanks(database):
    database.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, unit VARCHAR(9))",
        "INSERT INTO t VALUES (1, 'pc'), (2, 'pc'), (3, 'pc')",
    )
    write_config(source=database.url, tables={"t": {"columns": {"unit": {"values": ["EA"]}}}})
    run()
    cli("decide", "correct", *(f["id"] for f in findings().values()), "--value", "EA")
    script = changes("--format", "sql")
    database.execute(
        "UPDATE t SET unit = 'PC' WHERE id = 1", "UPDATE t SET unit = 'pc ' WHERE id = 2"
    )
    apply_script(database, script)
    assert [unit for (unit,) in database.query("SELECT unit FROM t ORDER BY id")] == [
        "PC",
        "pc ",
        "EA",
    ]


def test_only_a_row_with_a_key_of_its_own_is_named_in_sql():
    execute(
        "erp.db",
        """CREATE TABLE loose (n INTEGER); INSERT INTO loose VALUES (-1);
        CREATE TABLE twins (k TEXT, site TEXT, n INTEGER);
        INSERT INTO twins VALUES ('a', 'x', -1), ('a', 'x', 4), ('b', 'x', -1), ('b', 'y', -1)""",
    )
    positive = {"columns": {"n": {"min": 0}}}
    twins = {"key": ["k"], "filter": "site = 'x'", **positive}
    write_config(source="erp.db", tables={"loose": positive, "twins": twins})
    run()
    low = [f["id"] for f in cli("findings", "--format", "json").json if f["column"] == "n"]
    cli("decide", "correct", *low, "--value", 1)
    run()
    done = cli("changes", "--format", "sql")
    assert "no key of its own: 2" in done.err
    assert len(listed()) == 3
    execute("erp.db", done.out)
    assert query("erp.db", "SELECT n FROM twins UNION ALL SELECT n FROM loose") == [
        (n,) for n in (-1, 4, 1, -1, -1)
    ]


def test_keys_that_move_along_a_chain_do_not_collide():
    execute("erp.db", "CREATE TABLE t (k TEXT PRIMARY KEY); INSERT INTO t VALUES ('a'), ('b')")
    write_config(source="erp.db", tables={"t": {"columns": {"k": {"values": ["c"]}}}})
    run()
    decide("correct", ("t", "a"), "--value", "b")
    decide("correct", ("t", "b"), "--value", "c")
    for options, keys in (([], [("b",), ("c",)]), (["--reverse"], [("a",), ("b",)])):
        execute("erp.db", changes("--format", "sql", *options))
        assert query("erp.db", "SELECT k FROM t ORDER BY rowid") == keys


def test_a_file_gets_a_list_but_no_sql():
    Path("t.csv").write_text("id,n\n1,-1\n2,3\n")
    write_config(source="t.csv", tables={"t": {"key": "id", "columns": {"n": {"min": 0}}}})
    run()
    decide("correct", ("t", "1"), "--value", 1)
    done = cli("changes", "--format", "sql")
    assert "UPDATE" not in done.out
    assert "their source is a file: 1" in done.err
    assert [row["new"] for row in listed()] == ["1"]


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1) | st.just("a\n" * 2000))
def test_any_text_is_one_line_of_sql_that_gives_it_back(text):
    literal = dialect_named("sqlite").literal(text, "TEXT")
    assert len(literal.splitlines()) == 1
    with closing(sqlite3.connect(":memory:")) as connection:
        assert connection.execute(f"SELECT {literal}").fetchone() == (text,)


@pytest.mark.parametrize(("name", "grammar"), [("mssql", "tsql"), ("oracle", "oracle")])
def test_sql_server_and_oracle_get_conditions_that_parse(name, grammar):
    dialect = dialect_named(name)
    for text in [*HOSTILE, "R&D $(x)"]:
        condition = dialect.holds('a]"b', text, "VARCHAR(99)")
        assert len(sqlglot.parse(f"SELECT 1 FROM t WHERE {condition}", grammar)) == 1
        assert {"mssql": "$(", "oracle": "&"}[name] not in condition
    assert (
        dialect.holds(
            "due", "2026-01-31 08:00:00.120000", "DATETIME" if name == "mssql" else "DATE"
        )
        == {
            "mssql": "[due] = '2026-01-31T08:00:00.12'",
            "oracle": "\"DUE\" = TIMESTAMP '2026-01-31 08:00:00.120000'",
        }[name]
    )
