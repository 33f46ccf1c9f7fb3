"""Runs that are killed, or lose their server or connection, at random moments.

    python -m benchmarks.faults [--runs 50] [--seed N] [sqlite postgresql mariadb]

After each, the target must hold one whole run. The next must succeed, and clear what was left.
"""

import argparse
import multiprocessing
import random
import secrets
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

from erpclean.audit.runs import Request
from erpclean.config.loading import load
from erpclean.databases.connections import TransientError
from erpclean.steps.cleaning import clean
from erpclean_rules.core.executors import Executor

ROWS = 1200
FIRST_DAY = date(2026, 1, 1)
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        __name__,
        "psycopg",
        "pymysql",
        "erpclean.databases.postgresql.target",
        "erpclean.databases.mysql.target",
    ]
)


@dataclass
class Plant:
    """An ERP that is cleaned into its own database, and changes from night to night."""

    database: object
    folder: Path
    night: int = 0
    # What each night's run is to publish.
    expected: dict = field(default_factory=dict)

    def __post_init__(self):
        self.database.execute(
            "CREATE TABLE orders (id INT PRIMARY KEY, quantity INT NOT NULL, night INT)",
            "CREATE TABLE shifting (id INT PRIMARY KEY, c0 INT)",
            "INSERT INTO shifting VALUES (1, 0)",
        )
        self.database.insert("orders", [(number, 1, 0) for number in range(ROWS)])
        self.tables = ["orders", "shifting"]

    def next_night(self):
        """Some rows change and one fault moves; at times a column is swapped, or a table added."""
        night = self.night = self.night + 1
        self.database.execute(
            f"UPDATE orders SET night = {night} WHERE id % 20 = {night % 20}",
            f"UPDATE orders SET quantity = CASE id WHEN {night} THEN 0 ELSE 1 END",
        )
        if night % 2 == 0:
            self.database.execute(
                f"ALTER TABLE shifting ADD COLUMN c{night} INT DEFAULT {night}",
                f"ALTER TABLE shifting DROP COLUMN c{night - 2}",
            )
        if night % 9 == 3:
            self.database.execute(f"CREATE TABLE t{night} AS SELECT {night} AS id")
            self.tables.append(f"t{night}")
        self.expected[night] = {
            f"clean_{name}": [
                (*row, "invalid" if name == "orders" and row[0] == night else "ok")
                for row in self.database.query(f"SELECT * FROM {name} ORDER BY id")
            ]
            for name in self.tables
        }

    @property
    def config(self):
        tables = {name: {} for name in self.tables} | {
            "orders": {"columns": {"quantity": {"min": 1}}}
        }
        return {
            "source": self.database.url,
            "target": self.database.url,
            "as_of": FIRST_DAY + timedelta(self.night),
            "work_folder": str(self.folder),
            "tables": tables,
            "discover": False,
            "report": "",
        }

    def published_night(self):
        """Checks that tables and log are those of one run, and tells which; 0 before the first."""
        query, names = self.database.query, self.database.tables()
        runs = (
            query("SELECT id, as_of FROM erpclean_run ORDER BY id")
            if "erpclean_run" in names
            else []
        )
        night = (date.fromisoformat(str(runs[-1][1])) - FIRST_DAY).days if runs else 0
        held = {
            # A server puts a new column last, after _quality.
            name: [sorted(row, key=lambda v: isinstance(v, str)) for row in rows]
            for name in names
            if name.startswith("clean_")
            for rows in [query(f"SELECT * FROM {name} ORDER BY id")]
        }
        assert held == {n: list(map(list, r)) for n, r in self.expected.get(night, {}).items()}
        if runs:
            open_now = "until_run IS NULL AND status <> 'fixed'"
            faults = query(f"SELECT row_key FROM erpclean_finding WHERE {open_now}")
            assert faults == [(f'{{"id": "{night}"}}',)]
            assert set(query("SELECT run_id FROM erpclean_table")) == {runs[-1][:1]}
            assert query("SELECT max(run_id) FROM erpclean_run_table") == [runs[-1][:1]]
        return night

    def awaits_renaming(self):
        """Whether MariaDB itself failed between the two halves of its RENAME TABLE."""
        names = self.database.tables()
        if "erpclean_run" not in names:
            return False
        [(last,)] = self.database.query("SELECT max(id) FROM erpclean_run")
        return any(name.startswith(f"erpclean_new_{last}_") for name in names)

    def recover(self):
        """The next run, and that nothing is left of the one before."""
        clean(load(self.config), Request(), Executor())
        assert self.published_night() == self.night
        left = [n for n in self.database.tables() if n.startswith(("erpclean_new", "erpclean_old"))]
        assert left + [path for path in self.folder.glob("*/*") if path.stat().st_size] == []


def _run(config, steps):
    def progress(step, done, planned):
        if not done:
            steps.send(step)

    try:
        clean(load(config), Request(), Executor(progress))
    except TransientError:
        sys.exit(2)
    steps.send("finished")


def interrupted(plant, fault, step, delay):
    """Brings a fault on a run, some seconds into a step. Gives its status and those seconds."""
    steps, sending = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_run, args=(plant.config, sending))
    process.start()
    sending.close()
    while steps.recv() != step:
        pass
    started, server = time.perf_counter(), plant.database.server
    process.join(delay)
    seconds = time.perf_counter() - started
    if fault == "kill":
        process.kill()
    elif fault == "cut":
        server.cut_connections()
    elif fault == "stop":
        server.stop()
    process.join()
    if fault == "stop":
        server.start()
    plant.database.wait_until_alone()
    return process.exitcode, seconds


def trials(database, folder, faults, seed):
    """Counts how each fault ended. Two in three are timed to fall in the publishing."""
    chance, plant, outcomes = random.Random(seed), Plant(database, folder), Counter()
    lasts = {"extract": 0.4, "publish": 0.1}
    for fault in faults:
        plant.next_night()
        step = chance.choice(["extract", "publish", "publish"]) if plant.night > 1 else "publish"
        status, seconds = interrupted(plant, fault, step, chance.uniform(0, lasts[step]))
        # The window follows how long the runs really take.
        lasts[step] = seconds * 1.1 if status == 0 and fault == "kill" else lasts[step] * 1.05
        assert status in ((0, -9) if fault == "kill" else (0, 2)), (fault, status)
        outcomes[fault, _ending(plant, fault, status)] += 1
        plant.recover()
    return outcomes


def _ending(plant, fault, status):
    if fault != "kill" and plant.awaits_renaming():
        return "NOT WHOLE until the next run renames its tables"
    night = plant.published_night()
    assert night == plant.night or (status and night == plant.night - 1)
    return "finished first" if not status else "new run" if night == plant.night else "old run"


def main():
    from tests.servers import KINDS, SERVERS, Database

    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults")
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    for kind in options.kinds:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            faults = ["kill"] * options.runs
            database = Database(kind, f"sqlite:///{folder / 'erp.db'}")
            if kind in SERVERS:
                database = stack.enter_context(SERVERS[kind]()).new_database()
                faults += ["cut", "stop"] * (options.runs // 5)
            outcomes = trials(database, folder / "work", faults, options.seed)
        for (fault, ending), count in sorted(outcomes.items()):
            print(f"{kind}: {fault}, {ending}: {count}", flush=True)


if __name__ == "__main__":
    main()
