"""Fifteen checks on a table in memory, listing every failing key. Imports are not timed."""

from benchmarks import orders, peers
from benchmarks.harness import Comparison, call, stopwatch


def run(bench):
    for rows in (bench.sized(100_000), bench.sized(1_000_000)):
        sides = ("erpclean", "pointblank")
        trials = [lambda s=side, n=rows: call(measure, s, n, bench.seed) for side in sides]
        ours, pointblank = bench.best(*trials)
        work = f"15 checks, {rows:,} rows in memory"
        yield Comparison(work, "pointblank on polars", ours, pointblank, 2)


def measure(side, rows, seed):
    prepare = {"erpclean": _erpclean, "pointblank": _pointblank}[side]
    prepare(orders.orders(1_000, seed, failing=0.1)[0])()
    table, damaged = orders.orders(rows, seed)
    for name in ("start_at", "end_at"):
        table = table.set_column(
            table.column_names.index(name), name, table[name].cast("timestamp[us]")
        )
    seconds, failing = stopwatch(prepare(table))
    assert sorted(failing) == damaged.tolist()
    return {"seconds": seconds}


def _erpclean(table):
    import erpclean

    frames = {"orders": table.to_pandas(), "items": orders.items().to_pandas()}
    config = {"tables": orders.TABLES, "discover": False}
    return lambda: {int(key["id"]) for key in erpclean.check(frames, config).findings["key"]}


def _pointblank(table):
    import polars as pl

    frame, codes = pl.from_arrow(table), orders.items()["code"].to_pylist()
    return lambda: {key for ids in peers.pointblank_failures(frame, codes).values() for key in ids}
