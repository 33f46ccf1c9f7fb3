"""A run, from a SQLite source to the cleaned tables and the audit log."""

import json
from pathlib import Path

import pytest

import erpclean
from support import cli, execute, found, query, write_config

ERP = """
CREATE TABLE "物料 表" (code VARCHAR(9) PRIMARY KEY, name VARCHAR(20) NOT NULL);
INSERT INTO "物料 表" VALUES ('007', 'bolt'), ('NA', 'nut'), ('N/A', ' ');
CREATE TABLE orders (id INTEGER PRIMARY KEY, item VARCHAR(9) REFERENCES "物料 表", qty INTEGER);
INSERT INTO orders VALUES (1, '007', 5), (2, '8', 2.5), (3, 'NA', 'many'), (4, NULL, 0);
CREATE VIEW big AS SELECT id, qty FROM orders WHERE id > 2;
"""


@pytest.fixture(autouse=True)
def erp(own_folder):
    execute("erp.db", ERP)


def run(**config):
    return erpclean.run({"source": "sqlite:///erp.db", "discover": False} | config)


def test_reflection_gives_types_keys_not_null_and_references():
    assert found(run(), "table", "rule") == [
        ("2", "orders", "reference-missing"),
        ("2", "orders", "value-unparseable"),
        ("3", "orders", "value-unparseable"),
        ("N/A", "物料 表", "value-required-missing"),
    ]
    assert query("erpclean.db", "SELECT * FROM clean_orders") == [
        (1, "007", 5, "ok"),
        (2, "8", 2.5, "invalid"),
        (3, "NA", "many", "invalid"),
        (4, None, 0, "ok"),
    ]


@pytest.mark.parametrize(
    "declared", ["INTEGER", "DECIMAL(38, 18)", "TEXT", "REAL", "BLOB", "", "DATE"]
)
@pytest.mark.parametrize("slice_rows", [1, 2, 100])
def test_unchanged_cells_arrive_exactly(declared, slice_rows):
    values = (
        "9223372036854775807 0.1 1 1.0 '007' '' NULL x'00ff' 1e300 '1' 0.30000000000000004 9e999"
    )
    rows = ", ".join(f"({value})" for value in [*values.split(), "'a' || char(0) || 'b'"])
    execute("erp.db", f"CREATE TABLE t (x {declared}); INSERT INTO t VALUES {rows}")

    run(tables={"t": {}}, slice_rows=slice_rows, memory_mb=0)

    cells = "SELECT x, typeof(x) FROM {} ORDER BY rowid"
    assert query("erpclean.db", cells.format("clean_t")) == query("erp.db", cells.format("t"))


def test_views_filters_and_queries():
    positive = {"key": "id", "columns": {"qty": {"min": 1}}}
    tables = {
        "big": positive,
        "orders": {"filter": "id <> 2 AND ':x' <> '%' -- a comment"},
        "last": positive | {"query": "SELECT id, qty FROM orders WHERE id = 4;"},
    }

    assert run(tables=tables).rows == {"big": 2, "orders": 3, "last": 1}
    assert query("erpclean.db", "SELECT * FROM clean_last") == [(4, 0, "invalid")]


def test_a_query_cannot_write():
    with pytest.raises(erpclean.ConfigError):
        run(tables={"t": {"query": "DELETE FROM orders RETURNING id"}})
    assert query("erp.db", "SELECT count(*) FROM orders") == [(4,)]


def test_a_master_that_is_not_listed_is_read_but_not_published():
    assert ("2", "reference-missing") in found(run(tables={"orders": {}}), "rule")
    assert query("erpclean.db", "SELECT published_name FROM erpclean_table") == [("clean_orders",)]


def test_rows_outside_a_filtered_master_are_not_orphans():
    result = run(tables={"orders": {}, "物料 表": {"filter": "code = '007'"}})

    assert "reference-missing" not in set(result.findings["rule"])
    assert "2 rows refer to codes outside" in str(result.not_checked[0].reason)


def test_blank_as_the_erps_convention_is_not_a_thousand_findings():
    rows = ", ".join(["('')"] * 20)
    execute("erp.db", f"CREATE TABLE t (x VARCHAR(5) NOT NULL); INSERT INTO t VALUES {rows}")

    assert found(run(tables={"t": {}})) == []
    assert len(run(tables={"t": {"columns": {"x": {"required": True}}}}).findings) == 20


def test_writing_back_leaves_the_source_alone_and_never_cleans_its_own_tables():
    before = query("erp.db", "SELECT * FROM orders")

    first, second = (run(target="sqlite:///erp.db") for _ in range(2))

    assert query("erp.db", "SELECT * FROM orders") == before
    assert first.rows == second.rows == {"orders": 4, "物料 表": 3}
    assert found(first, "id") == found(second, "id")
    assert (set(first.findings["status"]), set(second.findings["status"])) == ({"new"}, {"open"})


def test_a_key_is_kept_where_the_data_satisfies_it_and_users_views_stay():
    keyed = "SELECT name FROM pragma_table_info('clean_orders') WHERE pk"
    run()
    execute("erpclean.db", "CREATE VIEW mine AS SELECT id FROM clean_orders")
    assert query("erpclean.db", keyed) == [("id",)]

    run(tables={"orders": {"key": "item"}})

    assert query("erpclean.db", keyed) == []
    assert len(query("erpclean.db", "SELECT * FROM mine")) == 4


def test_a_column_named_like_ours_is_renamed_and_recorded():
    execute("erp.db", "CREATE TABLE t (_quality TEXT); INSERT INTO t VALUES ('A')")

    run(tables={"t": {}})

    [column] = json.loads(query("erpclean.db", "SELECT layout FROM erpclean_table")[0][0])
    both = f"SELECT {column['published']}, _quality FROM clean_t"
    assert query("erpclean.db", both) == [("A", "ok")]


def test_a_table_that_erpclean_did_not_create_is_never_replaced():
    execute("erpclean.db", "CREATE TABLE CLEAN_orders (x); INSERT INTO clean_orders VALUES (1)")

    with pytest.raises(erpclean.ErpcleanError, match="did not create"):
        run()
    assert query("erpclean.db", "SELECT name FROM sqlite_master") == [("CLEAN_orders",)]


def test_a_target_belongs_to_one_name():
    run(name="plant-1")

    with pytest.raises(erpclean.ErpcleanError, match='--name "plant-1"'):
        run(name="plant-2")


def test_an_emptied_table_never_replaces_yesterdays():
    write_config(source="sqlite:///erp.db")
    cli("run")
    execute("erp.db", "DELETE FROM orders")

    refused = cli("run")

    assert (refused.code, "--allow-shrink" in refused.err) == (2, True)
    assert query("erpclean.db", "SELECT count(*) FROM clean_orders") == [(4,)]
    assert cli("run", "--allow-shrink").code == 0
    assert query("erpclean.db", "SELECT count(*) FROM clean_orders") == [(0,)]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("sqlite:///absent.db", "does not exist"),
        ("absent", "does not exist"),
        ("sqlite://", "names no file"),
        ("nosuch://user:hunter2@localhost/db", 'no database "nosuch"'),
        ("postgresql://user:hunter2@localhost:port/db", "not a database URL"),
        ("postgresql:/user:hunter2@localhost/db", "not a database URL"),
        ("sqlite:///notes.txt", "not a database"),
    ],
)
def test_a_wrong_source_exits_2_and_leaves_nothing(source, cause):
    Path("notes.txt").write_text("not a database, " * 20)

    result = cli("run", source)

    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert "hunter2" not in result.err
    assert [path.name for path in Path().glob("*.db")] == ["erp.db"]


def test_a_dry_run_writes_nothing():
    assert cli("run", "erp.db", "--dry-run", "--json").json["errors"] == 4
    assert [path.name for path in Path().iterdir()] == ["erp.db"]


def test_fail_on_sets_the_exit_status():
    assert cli("run", "erp.db").code == 0
    assert cli("run", "erp.db", "--fail-on", "error").code == 1


def test_the_summary_says_what_to_do_next():
    out = cli("run", "erp.db", "--target", "out.db").out

    assert "Errors: 4" in out
    assert str(Path("erpclean-report.html").resolve()) in out
    assert f"erpclean findings --target sqlite:///{Path('out.db').resolve()}" in out


def test_the_command_line_and_python_give_the_same_findings():
    frame = run().findings

    printed = cli("findings", "--format", "json").json

    assert printed == frame.astype(object).where(frame.notna(), None).to_dict("records")


def test_statuses_follow_the_source_from_run_to_run():
    def statuses(*options):
        listed = cli("findings", "--all", "--format", "json", *options).json
        return [f["status"] for f in listed if f["rule"] == "reference-missing"]

    write_config(source="erp.db")
    steps = [("", ()), ("", ()), ("", ("--table", "物料 表")), ("'007'", ()), ("'8'", ()), ("", ())]
    for item, options in steps:
        if item:
            execute("erp.db", f"UPDATE orders SET item = {item} WHERE id = 2")
        assert cli("run", *options).code == 0

    history = [status for number in range(1, 7) for status in statuses("--run", number)]
    assert history == ["new", "open", "not-rechecked", "fixed", "returned", "open"]
    assert query("erpclean.db", "SELECT count(*) FROM erpclean_finding") == [(6,)]


def test_the_log_records_the_run():
    run(as_of="2026-06-30")

    [(as_of, config, versions, timings)] = query(
        "erpclean.db", "SELECT as_of, config, versions, timings FROM erpclean_run"
    )
    assert as_of == json.loads(config)["as_of"] == "2026-06-30"
    assert "pandera" in json.loads(versions)
    assert {"extract", "judge", "publish"} <= json.loads(timings).keys()


def test_deleting_a_constraint_fixes_nothing():
    run(tables={"orders": {"columns": {"qty": {"min": 1}}}})

    later = found(run(tables={"orders": {}}), "rule", "status")

    assert ("4", "value-out-of-range", "not-rechecked") in later
