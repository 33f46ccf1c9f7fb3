"""Ten million rows in SQLite, on a first and on a later night, against a tuned script."""

from benchmarks import peers
from benchmarks.harness import Comparison, call
from benchmarks.nights import Nights

MOST_MEGABYTES = 2048


def run(bench):
    rows = bench.sized(10_000_000)
    nights = Nights(bench, rows)

    def tuned():
        nights.theirs.unlink(missing_ok=True)
        return call(peers.tuned_script, nights.source, nights.theirs)

    first, later, script = bench.best(nights.first, nights.later, tuned)
    nights.verify()
    work, peer = f"15 checks, {rows:,} rows, SQLite", "ADBC, pointblank on polars, ADBC"
    yield Comparison(work, peer, first, script, 1)
    yield Comparison(f"{work}, a later night", peer, later, script, 2)
    assert max(first.megabytes, later.megabytes) < MOST_MEGABYTES
