"""Fifteen checks, from a SQLite table to a cleaned table and an audit log, as a whole process."""

from benchmarks import peers
from benchmarks.harness import Comparison, call
from benchmarks.nights import Nights


def run(bench):
    yield compare(bench, bench.sized(100_000), goal=2)
    yield compare(bench, bench.sized(1_000_000), goal=5)


def compare(bench, rows, goal):
    nights = Nights(bench, rows)
    source, theirs = nights.source, nights.theirs

    def script():
        theirs.unlink(missing_ok=True)
        return call(peers.pandera_script, f"sqlite:///{source}", f"sqlite:///{theirs}")

    timings = bench.best(nights.first, script)
    nights.verify()
    return Comparison(
        f"15 checks, {rows:,} rows, SQLite", "read_sql, pandera, to_sql", *timings, goal
    )
