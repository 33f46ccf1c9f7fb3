"""Accuracy with no configuration on two invented factories that no tuning has seen."""

import pandas as pd

import erpclean
from benchmarks.accuracy.scoring import compare
from benchmarks.harness import Bench
from benchmarks.unseen import lighting, medicines
from benchmarks.unseen.sites import plant


def run(bench: Bench):
    everything = []
    for name, factory in {"Lighting": lighting, "Medicines": medicines}.items():
        tables, trials = factory.build(bench.seed), []
        before = _findings(tables, bench.folder / name)
        yield f"{name}, untouched: {(before['kind'] == 'learned').sum()} learned findings"
        for seed in range(bench.seed, bench.seed + bench.repeats):
            damaged, mistakes = plant(tables, factory.SITES, seed)
            trials.append(compare(before, _findings(damaged, bench.folder / name), mistakes))
        yield _figures(name, trials)
        everything += trials
    yield _figures("Both", everything)


def _findings(tables, folder):
    """Of a run on a folder of CSV files, with `row`: the offset in its file."""
    folder.mkdir(exist_ok=True)
    for name, frame in tables.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    config = {"source": str(folder), "target": f"sqlite:///{folder.with_suffix('.db')}"}
    done = erpclean.run(config, dry_run=True)
    return done.findings.merge(done.ledger[["id", "row"]], on="id")


def _figures(name, trials):
    mistakes, new = (pd.concat(side) for side in zip(*trials, strict=True))
    sure = new.loc[(new["confidence"] >= 0.95) & new["proposed"].notna(), "mends"]
    return (
        f"{name}: {len(mistakes)} mistakes, {mistakes['found'].mean():.1%} found, "
        f"{mistakes['mended'].mean():.1%} with the right cell and value; "
        f"{(~new['true']).sum()} false findings to {new['true'].sum()} true; "
        f"{(new['applied'] & ~new['mends']).sum()} wrong applied changes; "
        f"{sure.mean():.1%} of {len(sure)} proposals at 0.95 or more are right"
    )
