"""A database that makes no progress ends the run after `timeout_seconds`."""

import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager

import pytest
import sqlalchemy as sa

import erpclean
from erpclean.audit.runs import Request
from erpclean.config.loading import load
from erpclean.databases.connections import TransientError
from erpclean.steps.cleaning import clean
from erpclean_rules.core.executors import Executor
from orchestration.rig import Inbox
from servers import run
from support import cli, write_config

TABLES = ("a", "b", "c", "d", "e", "f")
# One timeout of 1 second, the client's margin of 1 second, and an allowance for a busy machine.
MAX_ELAPSED_SECONDS = 5


def create_tables(database):
    for name in TABLES:
        database.execute(f"CREATE TABLE {name} (id INT)", f"INSERT INTO {name} VALUES (1)")


@contextmanager
def lock_tables(database, names):
    """Hold an exclusive lock on `names` in another session, as a running ALTER TABLE does."""
    if database.kind == "sqlite":
        with closing(sqlite3.connect(sa.make_url(database.url).database)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            yield
        return
    statements = {
        "postgresql": f"BEGIN; LOCK TABLE {', '.join(names)}",
        "mariadb": "LOCK TABLES " + ", ".join(f"{name} WRITE" for name in names),
    }
    with database.engine.connect() as connection:
        connection.exec_driver_sql(statements[database.kind])
        yield


@contextmanager
def expect_timeout(message_pattern):
    start = time.monotonic()
    with pytest.raises(TransientError, match=message_pattern):
        yield
    assert 1 <= time.monotonic() - start < MAX_ELAPSED_SECONDS


def test_locked_source_exits_2_sends_the_notice_and_releases_the_target(database, new_database):
    target = new_database(database.kind)
    create_tables(database)

    with Inbox() as inbox, lock_tables(database, ["c"]):
        write_config(source=database.url, target=target.url, timeout_seconds=1, notify=inbox.url)
        result = cli("run")

    assert result.code == 2
    assert "The source" in result.err and "longer than timeout_seconds (1)" in result.err
    [notice] = inbox.notices
    assert notice["type"] == "failure" and "timeout_seconds" in notice["message"]
    assert run(database, target, timeout_seconds=1).id == 1


def test_many_locked_tables_cost_one_timeout(server_database, new_database):
    create_tables(server_database)

    with lock_tables(server_database, TABLES), expect_timeout("The source.*held a lock"):
        run(server_database, new_database("sqlite"), timeout_seconds=1)


def test_locked_target_times_out_and_keeps_the_last_run(database, new_database):
    source = new_database("sqlite")
    create_tables(source)
    run(source, database)
    source.execute("INSERT INTO a VALUES (2)")

    with lock_tables(database, ["clean_a"]), expect_timeout("The target.*held a lock"):
        run(source, database, timeout_seconds=1)

    assert database.query("SELECT id FROM clean_a") == [(1,)]
    assert run(source, database).id == 2


def test_frozen_server_times_out_while_connecting(server_database, new_database):
    with server_database.server.suspend_processes(), expect_timeout("The source.*not respond"):
        run(server_database, new_database("sqlite"), timeout_seconds=1)


@pytest.mark.parametrize(("step", "side"), [("extract", "source"), ("publish", "target")])
def test_server_that_freezes_during_a_run_times_out(server_database, step, side):
    create_tables(server_database)
    url = server_database.url
    config = {"source": url, "target": url, "discover": False, "report": "", "timeout_seconds": 1}
    suspension_times = []

    with ExitStack() as suspension:

        def suspend_server(current_step, *_):
            if current_step == step and not suspension_times:
                suspension.enter_context(server_database.server.suspend_processes())
                suspension_times.append(time.monotonic())

        with pytest.raises(TransientError, match=f"The {side}.*not respond"):
            clean(load(config), Request(), Executor(suspend_server))
        assert time.monotonic() - suspension_times[0] < MAX_ELAPSED_SECONDS

    server_database.wait_until_alone()
    assert erpclean.run(config).id == 1


def create_slow_query(database, delays):
    """Return a query whose rows each follow a delay in seconds and fill the send buffer."""
    database.execute("CREATE TABLE t (id INT PRIMARY KEY, delay FLOAT)")
    database.insert("t", list(enumerate(delays)))
    sleep = {"postgresql": "pg_sleep(delay)::text", "mariadb": "SLEEP(delay)"}[database.kind]
    return {"q": {"query": f"SELECT id, {sleep} AS slept, REPEAT('x', 40000) AS padding FROM t"}}


def test_slow_read_that_makes_progress_does_not_time_out(server_database, new_database):
    tables = create_slow_query(server_database, [0.3] * 10)
    start = time.monotonic()

    result = run(server_database, new_database("sqlite"), tables=tables, timeout_seconds=1)

    assert time.monotonic() - start > 3
    assert result.rows == {"q": 10}


def test_read_that_stalls_between_rows_times_out(server_database, new_database):
    tables = create_slow_query(server_database, [0, 0, 0, 6])

    with expect_timeout("The source.*not respond"):
        run(server_database, new_database("sqlite"), tables=tables, timeout_seconds=1)


@pytest.mark.parametrize("value", [0, -1, "never", 10**9, float("nan")])
def test_invalid_timeout_is_refused(value):
    write_config(source="erp.db", timeout_seconds=value)

    with pytest.raises(erpclean.ConfigError, match="timeout_seconds: must be"):
        load("config.yaml").refuse([])
