"""How well a run with no configuration finds keying mistakes, and how quiet it is without them."""

import random
import sqlite3
import string
from contextlib import closing

import pandas as pd

from benchmarks.accuracy import planting, scoring
from benchmarks.harness import ROOT, Bench
from erpclean.demo.building import build

DATA = ROOT.parent / "shared" / "data"


def run(bench: Bench):
    seeds = range(bench.seed, bench.seed + bench.repeats)
    yield from planted("Demo factory", demo_tables(bench), planting.targets("demo.yaml"), seeds)
    if not DATA.exists():
        yield "Accuracy needs the reference data in ../shared."
        return
    frames = scoring.read_folder(DATA / "adventureworks" / "tables")
    yield from planted("AdventureWorks", frames, planting.targets("adventureworks.yaml"), seeds)
    for name in ("hospital", "beers", "flights"):
        folder = DATA / "cell-errors" / name
        dirty, clean = (scoring.read_text(folder / f"{side}.csv") for side in ("dirty", "clean"))
        yield _scored(name, dirty, clean)
        if name == "hospital":
            yield _scored("hospital, random typos", retyped(dirty, clean, bench.seed), clean)


def demo_tables(bench: Bench):
    """The factory without its faults, as a user would export it: text, with no keys."""
    path = bench.folder / "demo.db"
    demo = build(seed=bench.seed, faults=False)
    demo.write_database(path)
    with closing(sqlite3.connect(path)) as connection:
        read = {name: connection.execute(f"SELECT * FROM {name}") for name in demo.factory.tables}
        return {
            name: pd.DataFrame(
                [["" if cell is None else str(cell) for cell in row] for row in rows],
                columns=[column for column, *_ in rows.description],
            )
            for name, rows in read.items()
        }


def planted(name, frames, targets, seeds):
    before = scoring.findings(frames)
    yield f"{name}, untouched: {(before['kind'] == 'learned').sum()} learned findings"
    yield from _trials(name, frames, targets, before, seeds, planting.often)
    # So few mistakes a run need more runs.
    more = range(seeds.start, seeds.start + 2 * len(seeds))
    yield from _trials(f"{name}, 1 in 10,000", frames, targets, before, more, planting.seldom)


def _trials(name, frames, targets, before, seeds, count):
    trials = []
    for seed in seeds:
        damaged, mistakes = planting.plant(frames, targets, seed, count)
        trials.append(scoring.compare(before, scoring.findings(damaged), mistakes))
    mistakes, new = (pd.concat(side) for side in zip(*trials, strict=True))
    for held_out, own in mistakes.groupby("held_out"):
        yield (
            f"{name}, {'held-out' if held_out else 'tuning'} columns: {len(own)} mistakes, "
            f"{own['found'].mean():.1%} found, {own['mended'].mean():.1%} with the right value"
        )
    false = new.loc[~new["true"], "kind"]
    sure = new[(new["confidence"] >= 0.95) & new["proposed"].notna()]
    yield (
        f"{name}: {new['true'].sum()} new findings on damaged rows; on others, "
        f"{(false == 'learned').sum()} learned and {(false == 'rule').sum()} from rules; "
        f"{(new['applied'] & ~new['mends']).sum()} wrong applied changes; "
        f"{sure['mends'].mean():.1%} of {len(sure)} proposals at 0.95 or more are right"
    )


def retyped(dirty, clean, seed):
    """The same cells damaged, but with a random letter for each wrong one."""
    chance, dirty = random.Random(seed), dirty.copy()
    for row, column in zip(*(dirty != clean).to_numpy().nonzero(), strict=True):
        wrong, right = dirty.iat[row, column], clean.iat[row, column]
        if len(wrong) == len(right):
            dirty.iat[row, column] = "".join(
                a if a == b else chance.choice(string.ascii_lowercase.replace(b, ""))
                for a, b in zip(wrong, right, strict=True)
            )
    return dirty


def _scored(name, dirty, clean):
    scores = scoring.cell_scores(dirty, clean)
    return f"{name}: " + ", ".join(f"{measure} {value:.3f}" for measure, value in scores.items())
