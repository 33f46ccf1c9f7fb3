"""The files that a run writes: their modes, and errors from a full disk."""

import os
import resource
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

import erpclean
from erpclean.audit.runs import Request
from erpclean.config.loading import load
from erpclean.steps.cleaning import clean
from erpclean_rules.core.executors import Executor
from support import cli, command, execute, write_config

CONFIG = {"source": "erp.db", "target": "out.db", "discover": False, "report": ""}
MAX_FILE_BYTES = 300_000


@pytest.fixture
def permissive_umask():
    previous_umask = os.umask(0)
    execute("erp.db", "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)")
    yield
    os.umask(previous_umask)


def get_target_modes():
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in Path().glob("out.db*")}


@pytest.mark.usefixtures("permissive_umask")
@pytest.mark.parametrize("interface", ["api", "command line"])
def test_sqlite_target_and_its_journals_are_private(interface):
    if interface == "api":
        erpclean.run(CONFIG)
    else:
        assert cli("run", "erp.db", "--target", "out.db").code == 0

    modes = {}
    with closing(sqlite3.connect("out.db")) as connection:
        for journal_mode in ("delete", "wal"):
            connection.execute(f"PRAGMA journal_mode = {journal_mode}").fetchall()
            connection.execute("DELETE FROM clean_t")
            modes |= get_target_modes()
            connection.rollback()

    assert set(modes) >= {"out.db", "out.db-journal", "out.db-wal", "out.db-shm"}
    assert set(modes.values()) == {0o600}


@pytest.mark.usefixtures("permissive_umask")
def test_lock_file_is_private():
    modes = {}

    clean(load(CONFIG), Request(), Executor(lambda *_: modes.update(get_target_modes())))

    assert modes["out.db.lock"] == 0o600


@pytest.mark.usefixtures("permissive_umask")
def test_existing_target_keeps_the_mode_that_its_owner_set():
    erpclean.run(CONFIG)
    Path("out.db").chmod(0o640)

    erpclean.run(CONFIG)

    assert get_target_modes()["out.db"] == 0o640


def run_with_file_size_limit():
    """Run in a process whose writes fail beyond `MAX_FILE_BYTES`, as they do on a full disk."""

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))

    return command("run", preexec_fn=limit_file_size)


@pytest.mark.parametrize(
    ("source_kind", "memory_mb"),
    [("sqlite", 100), ("postgresql", 0), ("postgresql", 100)],
    ids=["source copy", "slice file", "staging file"],
)
def test_full_work_directory_is_named(new_database, tmp_path, source_kind, memory_mb):
    source = new_database(source_kind)
    source.execute("CREATE TABLE t (id INT PRIMARY KEY, note TEXT)")
    source.insert("t", [(index, "x" * 1000) for index in range(600)])
    write_config(source=source.url, work_folder="work", memory_mb=memory_mb)

    result = run_with_file_size_limit()

    assert result.code == 2
    assert f"The work folder {tmp_path / 'work'} cannot be written" in result.err
    assert "source" not in result.err.replace(str(tmp_path), "")


def test_full_sqlite_temporary_directory_is_named():
    execute("erp.db", "CREATE TABLE t (id INT)")
    numbers = "WITH n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 5000)"
    query = f"{numbers} SELECT DISTINCT id, printf('%2000d', id) AS note FROM n"
    write_config(source="erp.db", tables={"q": {"query": query}})

    result = run_with_file_size_limit()

    assert result.code == 2
    assert "SQLITE_TMPDIR" in result.err
