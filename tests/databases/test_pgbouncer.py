"""PostgreSQL behind PgBouncer, whose server connections outlive a run."""

from contextlib import ExitStack

import pytest
import sqlalchemy as sa

import erpclean
from erpclean.audit.runs import Request
from erpclean.config.loading import load
from erpclean.databases.connections import TransientError
from erpclean.steps.cleaning import clean
from erpclean_rules.core.executors import Executor
from servers import Database, NotInstalled, Pgbouncer, run

LOCK_HOLDERS = """SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_catalog"""


@pytest.fixture
def direct_database(new_database):
    database = new_database("postgresql")
    for index in range(8):
        database.execute(f"CREATE TABLE t{index} AS SELECT generate_series(1, 1000) AS id")
    return database


@pytest.fixture(params=["transaction", "session"])
def pooled_database(request, direct_database):
    with ExitStack() as stack:
        try:
            pooler = stack.enter_context(Pgbouncer(direct_database.server, request.param))
        except NotInstalled as error:
            pytest.skip(str(error))
        yield Database("postgresql", pooler.url(sa.make_url(direct_database.url).database))


def run_with_callback(database, callback):
    """Run from `database` to itself, and call `callback` once while the run lock is held."""
    callbacks = [callback]

    def report_progress(step, *_):
        if step == "reconcile" and callbacks:
            callbacks.pop()()

    config = {"source": database.url, "target": database.url, "discover": False, "report": ""}
    return clean(load(config), Request(), Executor(report_progress))


def test_lock_ends_with_the_run(pooled_database, direct_database):
    for expected_id in (1, 2):
        assert run(pooled_database, pooled_database).id == expected_id
        assert direct_database.query(LOCK_HOLDERS) == []


def test_lock_ends_with_a_failed_run(pooled_database, direct_database):
    with pytest.raises(erpclean.ConfigError):
        run(pooled_database, pooled_database, tables={"absent": {}})

    assert direct_database.query(LOCK_HOLDERS) == []


def test_second_run_is_refused(pooled_database):
    def start_second_run():
        with pytest.raises(TransientError, match="Another run"):
            run(pooled_database, pooled_database, timeout_seconds=0.5)

    assert run_with_callback(pooled_database, start_second_run).id == 1


def test_no_session_state_reaches_the_next_client(pooled_database):
    query = """SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
        AND setting <> reset_val UNION ALL SELECT name FROM pg_prepared_statements"""
    run(pooled_database, pooled_database)

    # Open transactions occupy different server connections, and so cover the whole pool.
    with ExitStack() as stack:
        for _ in range(4):
            connection = stack.enter_context(pooled_database.engine.connect())
            connection.exec_driver_sql("BEGIN")
            assert connection.exec_driver_sql(query).all() == []


def test_lock_holder_does_not_delay_vacuum(direct_database):
    query = f"SELECT backend_xmin FROM pg_stat_activity WHERE pid IN ({LOCK_HOLDERS})"
    rows = []

    run_with_callback(direct_database, lambda: rows.extend(direct_database.query(query)))

    assert rows == [(None,)]


def test_run_that_loses_its_lock_publishes_nothing(direct_database):
    terminate = f"SELECT pg_terminate_backend(pid, 5000) FROM ({LOCK_HOLDERS}) AS holders"

    with pytest.raises(TransientError, match="Nothing was published"):
        run_with_callback(direct_database, lambda: direct_database.execute(terminate))

    assert "clean_t0" not in direct_database.tables()
