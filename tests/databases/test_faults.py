"""Kills, lost servers, rival runs and busy writers leave one whole run."""

import errno
import itertools
import os
import stat
import threading
from pathlib import Path

import pytest
import sqlalchemy as sa
from benchmarks import faults

import erpclean
from erpclean.audit.runs import Request
from erpclean.config.loading import load
from erpclean.databases.connections import DatabaseError, TransientError
from erpclean.steps.cleaning import clean
from erpclean_rules.core.executors import Executor
from servers import PASSWORD, Database, run
from support import cli, write_config


def run_with(config, during, act):
    """A run that stops to act once, as a step begins."""
    acts = iter([act])

    def progress(step, done, planned):
        if step == during:
            next(acts, lambda: None)()

    return clean(load(config), Request(), Executor(progress))


@pytest.fixture
def plant(database, tmp_path):
    plant = faults.Plant(database, tmp_path / "work")
    plant.next_night()
    return plant


def test_runs_that_are_killed_or_cut_off_leave_one_whole_run(database, tmp_path):
    kinds = ["kill"] * 3 + (["cut", "stop"] if database.server else [])

    outcomes = faults.trials(database, tmp_path / "work", kinds, seed=1)

    assert outcomes.total() == len(kinds)


def test_a_connection_lost_before_any_write_leaves_one_whole_run(plant):
    """On a night that refills one table, reshapes another and adds a third."""
    plant.recover()
    plant.next_night()
    plant.next_night()
    writes = ("INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP", "RENAME", "LOCK")

    class Lost(BaseException):
        pass

    def lose(connection, cursor, statement, *_):
        if statement.lstrip().startswith(writes) and next(count) == spared:
            connection.invalidate()
            raise Lost

    spared = -1
    while plant.published_night() < 3:
        count, spared = itertools.count(), spared + 1
        sa.event.listen(sa.Engine, "before_cursor_execute", lose)
        try:
            erpclean.run(plant.config)
        except Lost:
            pass
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", lose)

    assert spared > 5
    plant.recover()


def test_mariadb_failing_between_commit_and_rename_is_made_good(new_database, tmp_path):
    plant = faults.Plant(new_database("mariadb"), tmp_path / "work")

    def fail(connection, cursor, statement, *_):
        if statement.startswith("RENAME"):
            cursor.execute("COMMIT")
            plant.database.server.cut_connections()

    for night in (1, 2):
        plant.next_night()
        sa.event.listen(sa.Engine, "before_cursor_execute", fail)
        with pytest.raises(TransientError):
            erpclean.run(plant.config)
        sa.event.remove(sa.Engine, "before_cursor_execute", fail)

        assert plant.awaits_renaming()

        # Even a run that is then refused puts the tables in place.
        with pytest.raises(erpclean.ErpcleanError, match="--name"):
            erpclean.run(plant.config | {"name": "another"})
        assert plant.published_night() == night


def test_a_second_run_is_kept_out(plant, monkeypatch):
    for module in ("postgresql", "mysql"):
        monkeypatch.setattr(f"erpclean.databases.{module}.target.LOCK_SECONDS", 1)

    def rival():
        with pytest.raises(TransientError, match="Another run"):
            erpclean.run(plant.config)
        [folder] = plant.folder.iterdir()
        assert os.name == "nt" or stat.S_IMODE(folder.stat().st_mode) == 0o700

    assert run_with(plant.config, "judge", rival).id == 1
    assert list(plant.folder.iterdir()) == []


def test_a_full_work_folder_ends_the_run(plant, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pyarrow.ipc.new_stream", full)
    write_config(**plant.config, memory_mb=0, slice_rows=10)

    result = cli("run")

    assert (result.code, plant.published_night()) == (2, 0)
    assert "No space left" in result.err


def test_the_snapshot_is_released_before_the_judging(plant):
    alter = "ALTER TABLE shifting ADD COLUMN later INT"

    run_with(plant.config, "judge", lambda: plant.database.execute(alter))

    assert plant.published_night() == 1


def test_orders_that_arrive_with_their_lines_make_no_orphans(database):
    arrive_while_running(database)


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_large_sqlite_file_is_copied_at_one_moment_too(new_database, monkeypatch, journal):
    monkeypatch.setattr("erpclean.databases.sqlite.snapshot._LARGE_BYTES", 0)
    erp = new_database("sqlite")
    erp.execute(f"PRAGMA journal_mode = {journal}")

    arrive_while_running(erp)


def arrive_while_running(database):
    database.execute(
        "CREATE TABLE heads (id INT PRIMARY KEY)",
        "CREATE TABLE parts (id INT PRIMARY KEY, head INT, quantity INT)",
        "CREATE TABLE tails (id INT PRIMARY KEY)",
    )
    references = {"head": {"references": "heads.id"}, "id": {"references": "tails.id"}}
    parts = {"columns": references | {"quantity": {"min": 1}}}
    stop, started = threading.Event(), threading.Event()

    def write():
        with database.engine.connect() as connection:
            for n in itertools.takewhile(lambda _: not stop.wait(0.002), itertools.count()):
                rows = {"heads": n, "tails": n, "parts": f"{n}, {n}, {n % 2}"}
                inserts = [f"INSERT INTO {name} VALUES ({row})" for name, row in rows.items()]
                for statement in ("BEGIN", *inserts, "COMMIT"):
                    connection.exec_driver_sql(statement)
                started.set()

    writer, counts = threading.Thread(target=write), []
    writer.start()
    try:
        assert started.wait(30)
        for _ in range(5):
            result = run(database, database, tables={"heads": {}, "parts": parts, "tails": {}})
            assert len(set(result.rows.values())) == 1
            assert "reference-missing" not in set(result.findings["rule"])
            published = database.query("SELECT quantity, _quality FROM clean_parts")
            assert len(published) == result.rows["parts"]
            assert set(published) <= {(0, "invalid"), (1, "ok")}
            counts.append(len(published))
        assert writer.is_alive()
    finally:
        stop.set()
        writer.join()
    assert counts[0] < counts[-1]


def test_the_source_is_read_only(server_database):
    erp = server_database
    body = "BEGIN INSERT INTO t VALUES (2); RETURN 1; END"
    function = {"postgresql": f"LANGUAGE plpgsql AS '{body}'", "mariadb": body}[erp.kind]
    erp.execute("CREATE TABLE t (id INT)", f"CREATE FUNCTION f() RETURNS INT {function}")

    with pytest.raises(erpclean.ConfigError, match=r"(?i)read.only"):
        run(erp, erp, tables={"q": {"query": "SELECT f() AS x"}})
    assert erp.query("SELECT * FROM t") == []


def test_each_faulty_filter_or_query_is_named(server_database):
    erp = server_database
    erp.execute("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1), (2)")
    tables = {
        "a": {"table": "t", "filter": "absent = 1"},
        "b": {"query": "SELECT (SELECT id FROM t) AS x FROM t"},
        "t": {"filter": "id % 2 = 1 AND ':x' <> '%s'"},
    }

    with pytest.raises(erpclean.ConfigError) as refused:
        run(erp, erp, tables=tables)

    assert [problem.where for problem in refused.value.problems] == ["tables.a", "tables.b"]
    assert run(erp, erp, tables={"t": tables["t"]}).rows == {"t": 1}


@pytest.mark.parametrize("side", ["source", "target"])
def test_only_passing_faults_are_transient_and_none_shows_the_password(server_database, side):
    erp, server = server_database, server_database.server
    erp.execute("CREATE TABLE t (id INT)")

    def failure(url):
        with pytest.raises(DatabaseError) as raised:
            erpclean.run({"source": erp.url, "target": "out.db", side: url})
        assert PASSWORD not in str(raised.value)
        return type(raised.value)

    assert failure(erp.url.replace(PASSWORD, PASSWORD + "x")) is DatabaseError
    assert failure(server.url("absent")) is DatabaseError
    server.stop()
    try:
        assert failure(erp.url) is TransientError
    finally:
        server.start()


def test_the_password_is_in_no_output_report_or_log(server_database):
    erp = server_database
    erp.execute("CREATE TABLE t (id INT)")

    result = cli("run", erp.url, "--target", erp.url)

    log = [erp.query(f"SELECT * FROM {name}") for name in erp.tables()]
    assert result.code == 0
    assert PASSWORD not in f"{result}{log}" + Path("erpclean-report.html").read_text("utf-8")


def test_the_target_may_be_the_source_by_another_spelling(server_database):
    erp = server_database
    erp.execute(
        "CREATE TABLE t (id INT)", "CREATE TABLE clean_u (id INT)", "INSERT INTO t VALUES (1)"
    )
    scheme = {"postgresql": "postgres", "mariadb": "mysql+mysqldb"}[erp.kind]
    alias = Database(erp.kind, scheme + erp.url.removeprefix(erp.kind) + "?connect_timeout=9")

    assert run(erp, alias).rows == run(erp, alias).rows == {"clean_u": 0, "t": 1}

    erp.execute("CREATE TABLE u (id INT)")
    with pytest.raises(erpclean.ErpcleanError, match="clean_u, which erpclean did not create"):
        run(erp, alias)


def test_a_table_without_snapshots_is_noted(new_database):
    erp = new_database("mariadb")
    erp.execute("CREATE TABLE old (id INT) ENGINE = MyISAM", "CREATE TABLE new (id INT)")

    assert [note.table for note in run(erp, erp).notes if "MyISAM" in str(note.text)] == ["old"]
