"""Each finding's status from night to night, the size of the log, and pruning."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.versions import migrate, upgrade
from erpclean.config.loading import load
from erpclean.databases.connections import target_engine
from servers import run
from support import cli, write_config

CHECKED = {"a": {"columns": {"qty": {"min": 1}}}, "b": {}}


@pytest.fixture
def erp(database):
    database.execute(
        "CREATE TABLE a (id INT PRIMARY KEY, qty INT)",
        "CREATE TABLE b (id INT PRIMARY KEY)",
        "INSERT INTO a VALUES (1, 0), (2, 0), (3, 5)",
        "INSERT INTO b VALUES (1)",
    )
    write_config(source=database.url, target=database.url, tables=CHECKED, report="")
    return database


def night(erp, *changes, options=()):
    erp.execute(*changes, "SELECT 1")
    assert cli("run", *options).code == 0


def findings(*options):
    listed = cli("findings", "--all", "--format", "json", *options).json
    return {finding["key"]["id"]: finding for finding in listed}


def statuses(*options):
    return {key: finding["status"] for key, finding in findings(*options).items()}


def size(erp, table):
    return erp.query(f"SELECT count(*) FROM erpclean_{table}")[0][0]


def test_each_status_and_each_past_run(erp):
    write_config(source=erp.url, target=erp.url, tables={"a": {"checks": ["qty > 0"]}, "b": {}})
    night(erp)
    night(erp)
    night(erp, "UPDATE a SET qty = 1 WHERE id = 1", options=("--table", "b"))
    # A rule that is no longer run fixes nothing, though the fault has gone.
    run(erp, erp, tables={"a": {}, "b": {}})
    night(erp)
    night(erp, "UPDATE a SET qty = 0 WHERE id = 1")
    night(erp)

    unseen = ["not-rechecked"] * 2
    history = [statuses("--run", number) for number in range(1, 8)]
    assert [own["1"] for own in history] == ["new", "open", *unseen, "fixed", "returned", "open"]
    assert [own["2"] for own in history] == ["new", "open", *unseen, "open", "open", "open"]


def test_the_log_grows_only_with_what_changes(erp):
    night(erp)
    assert cli("decide", "correct", findings()["1"]["id"], "--value", "7").code == 0
    night(erp)
    before = size(erp, "finding"), size(erp, "change")

    for quantity in (6, 7, 8):
        night(erp, f"UPDATE a SET qty = {quantity} WHERE id = 3")
    assert (size(erp, "finding"), size(erp, "change")) == before == (3, 1)

    night(erp, "UPDATE a SET qty = 0 WHERE id = 3")
    assert size(erp, "finding") == 4


def test_pruning_keeps_decisions_changes_and_the_later_runs(erp):
    night(erp)
    assert cli("decide", "correct", findings()["1"]["id"], "--value", "7").code == 0
    night(erp)
    night(erp, "UPDATE a SET qty = 1", "INSERT INTO a VALUES (4, 0)")
    night(erp)
    night(erp)
    kept = findings("--run", 4)

    assert cli("prune").code == 2
    assert "Runs deleted: 0." in cli("prune", "--before", "2020-01-01").out
    assert "Runs to delete: 3." in cli("prune", "--keep", 2, "--dry-run").out
    assert size(erp, "run") == 5
    assert "Runs deleted: 3. Past states of findings deleted: 2." in cli("prune", "--keep", 2).out

    assert findings("--run", 4) == {key: kept[key] for key in "14"}
    assert "holds runs 4 to 5" in cli("findings", "--run", 3).err
    assert (size(erp, "decision"), size(erp, "change"), size(erp, "run_table")) == (1, 1, 4)
    assert "starts at run 5" in cli("prune", "--before", "2999-01-01").out
    # The correction was spent when the source was mended, and pruning has not revived it.
    night(erp, "UPDATE a SET qty = 0 WHERE id = 1")
    assert statuses() == {"1": "returned", "4": "open"}


def test_pruning_an_absent_log_creates_none(tmp_path):
    assert "holds no run" in cli("prune", "--keep", 1).err
    assert not (tmp_path / "erpclean.db").exists()


def test_a_new_log_is_exactly_what_the_migrations_give(database, new_database):
    migrated = new_database(database.kind)
    with engine_of(migrated).begin() as connection:
        migrate(connection)

    with engine_of(database).begin() as connection:
        upgrade(connection)
        # As a first attempt leaves it that is killed before its end.
        connection.execute(sa.table(tables.VERSION_TABLE).delete())
        next(iter(tables.finding.indexes)).drop(connection)
        upgrade(connection)

    def described(own):
        inspector = sa.inspect(own.engine)
        parts = (inspector.get_columns, inspector.get_pk_constraint)
        return own.query(f"SELECT * FROM {tables.VERSION_TABLE}"), {
            name: [repr(part(name)) for part in parts]
            + sorted(map(repr, inspector.get_indexes(name)))
            for name in own.tables()
            # Alembic creates this table in the database's default collation.
            if name != tables.VERSION_TABLE
        }

    assert described(database) == described(migrated)


def engine_of(database):
    return target_engine(load({"source": "erp.db", "target": database.url}).target_location)


def test_a_flood_of_findings_leaves_the_logs_indexes_in_place(erp):
    night(erp)
    night(erp, "CREATE INDEX mine ON erpclean_finding (severity)")
    night(erp, "INSERT INTO a VALUES " + ", ".join(f"({n}, 0)" for n in range(4, 30)))

    engine = engine_of(erp)
    present = {index["name"] for index in sa.inspect(engine).get_indexes("erpclean_finding")}
    assert present == {"mine", *(index.name for index in tables.finding.indexes)}
    assert size(erp, "finding") == 28


def test_sqlite_finds_fixed_findings_by_id_and_not_among_all_that_are_open():
    write_config(source="a.csv", tables={"a": {"key": "id", **CHECKED["a"]}}, report="")
    by_id = []

    def note(connection, cursor, sql, values, *_):
        if "erpclean_finding.id IN" in sql:
            by_id.append((sql, values))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        for qty in (0, 1):
            Path("a.csv").write_text("id,qty\n" + "".join(f"{n},{qty}\n" for n in range(20)))
            assert cli("run").code == 0
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)

    with closing(sqlite3.connect("erpclean.db")) as log:
        plans = [log.execute(f"EXPLAIN QUERY PLAN {sql}", own).fetchone()[3] for sql, own in by_id]
    assert plans
    assert all("(id=?)" in plan for plan in plans), plans
