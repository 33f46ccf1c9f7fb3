"""`executor: dask`."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from benchmarks import orders

from orchestration.rig import (
    ONE_SERVER,
    Background,
    alive,
    erpclean_in_background,
    findings,
    holders,
    until,
    unused_port,
)
from support import command, write_config

pytestmark = ONE_SERVER

# Loaded by a worker. It stops for good in the middle of its second slice, to be killed there.
STALLING = """
import pathlib, time
from erpclean_rules.tables.table import Slice

loaded = set()

def dask_setup(worker):
    global load
    load, Slice.load = Slice.load, stalling

def stalling(part):
    if isinstance(part.data, pathlib.Path):
        loaded.add(part.data)
    if len(loaded) == 2:
        pathlib.Path("stalled").write_text(str(part.data))
        time.sleep(3600)
    return load(part)
"""


@pytest.fixture
def on_threads(served, monkeypatch):
    for name, value in served.variables.items():
        monkeypatch.setenv(name, value)
    damaged = orders.write_sqlite("orders.db", 6_000, seed=1, failing=0.02)
    write_config("threads.yaml", source="orders.db", target="threads.db", tables=orders.TABLES)
    assert command("run", "--config", "threads.yaml", env=_without_prefect()).code == 0
    assert orders.invalid_ids("threads.db") == damaged
    return findings("threads.db")


def _without_prefect():
    return {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}


def configure(**settings):
    dask = {"executor": "dask", "slice_rows": 250, "work_folder": "shared"}
    write_config(source="orders.db", tables=orders.TABLES, **dask | settings)


def dask(name, *arguments):
    line = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", "scheduler.json"]
    line += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    return Background(line, f"{name}.err", env=_without_prefect())


def test_a_cluster_finds_the_same_though_a_worker_is_killed_midway(on_threads, inbox):
    Path("stalling.py").write_text(STALLING)
    worker = ("worker", "--no-nanny", "--nthreads", "1")
    with ExitStack() as cluster:
        cluster.enter_context(dask("scheduler", "scheduler", "--port", "0"))
        steady = cluster.enter_context(dask("steady", *worker))
        doomed = cluster.enter_context(dask("doomed", *worker, "--preload", "stalling.py"))
        for one in (steady, doomed):
            one.says("Registered to")
        address = json.loads(Path("scheduler.json").read_text())["address"]
        configure(dask_scheduler=address, notify=inbox.url)

        with erpclean_in_background("run") as run:
            until(lambda: Path("stalled").exists() or run.process.poll() is not None)
            assert run.process.poll() is None, run.err
            assert list(Path("shared").rglob("*.jobs"))
            # A worker reads a row's values from its slice, and is not sent them.
            kinds = {path.suffix for path in holders("WO-00005000", "shared")}
            assert ".arrow" in kinds and ".jobs" not in kinds
            assert holders("t0ken-of-the-hook", "shared") == []
            doomed.process.kill()
            assert (run.process.wait(300), run.err) == (0, "")

    assert Path("shared").resolve() in Path(Path("stalled").read_text()).parents
    assert findings("erpclean.db") == on_threads
    assert not [path for path in Path("shared").rglob("*") if path.is_file()]


def test_without_a_scheduler_dask_runs_here_and_leaves_no_process(on_threads):
    configure()
    seen = set()

    with erpclean_in_background("run") as run:
        until(lambda: seen.update(run.family()) or run.process.poll() is not None)

    assert (run.process.returncode, run.err) == (0, "")
    assert findings("erpclean.db") == on_threads
    assert len(seen) > 1
    until(lambda: not alive(seen))


def test_a_dead_scheduler_is_named(served):
    with unused_port() as closed:
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        served.amend(executor="dask", dask_scheduler=address)
        done = command("run", "--config", served.config)

    assert done.code == 2 and len(done.err.splitlines()) == 1
    assert done.err.startswith(f"The Dask scheduler at {address} does not answer.")
    assert not Path("log.db").exists()
