"""Quantities and run times that stand far from those of comparable rows."""

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Flagged, Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import Numbers, filled, groups, highest, lowest, total
from erpclean_rules.tables.stored import Mask, Positions

RULE = "value-outlier"
# Makes a median absolute deviation comparable with a standard deviation.
_CONSISTENCY = 0.6745
# A value that this many different items have was meant.
_SHARED = 3


@judges(RULE, "bom", "quantity")
def usages_are_alike(plant: Plant, bom: Records) -> Verdicts:
    lines = plant.lines
    peers = lines.component
    if bom.has("unit") or plant.has("item", "family"):
        peers = groups(peers, bom.groups("unit"), plant.items.text("family", lines.parent))
    yield _outliers(plant, bom, "quantity", lines.usage, lines.consuming, peers, lines.parent)


@judges(RULE, "operation", "run_time work_centre")
def run_times_are_alike(plant: Plant, steps: Records) -> Verdicts:
    batch = steps.number("batch_size", 1)
    each = steps.number("run_time") / np.where(batch > 0, batch, np.nan)
    peers = groups(steps.code("work_centre"), plant.items.text("family", plant.items.of(steps)))
    judged = plant.live(steps) & filled(steps.code("work_centre"))
    yield _outliers(
        plant, steps, "run_time", each, judged, peers, steps.groups("routing", "bom", "item")
    )


def roughly(values: Numbers) -> Numbers:
    """Four significant digits, for a message."""
    return np.char.mod("%.4g", values).astype(np.float64) if len(values) else values


def among_peers(median: Numbers, ratio: float, count: Numbers) -> dict[str, Numbers]:
    return {"median": median, "low": median / ratio, "high": median * ratio, "peers": count}


def decimal_slip(value: Numbers, ratio: Numbers) -> Numbers:
    """The value with its decimal point moved, where that would bring it near the usual one."""
    places = np.log10(ratio).round()
    near = (places != 0) & (np.abs(np.log10(ratio) - places) < 0.15)
    return np.where(near, (value / 10**places).round(9), np.nan)


def _outliers(
    plant: Plant,
    rows: Records,
    field: str,
    each: Numbers,
    judged: Mask,
    peers: Positions,
    owners: Positions,
) -> Flagged:
    least, ratio = plant.threshold(RULE, "peers"), plant.threshold(RULE, "ratio")
    at = np.flatnonzero(judged & (each > 0))
    ids, size = peers[at], int(peers.max()) + 1
    spread = highest(ids, each[at], size) / lowest(ids, each[at], size)
    at = at[((spread[:-1] >= ratio) & (np.bincount(ids, minlength=size) >= least))[ids]]
    if not len(at):
        return rows.flag(at, field, "")
    frame = pd.DataFrame(
        {"peers": peers[at], "owner": owners[at], "log": np.log(each[at]).round(9)}
    )
    # An exploded BOM repeats its lines, and each should count once.
    once = frame.drop_duplicates()
    median = once.groupby("peers")["log"].median()
    deviation = (once["log"] - once["peers"].map(median)).abs().groupby(once["peers"]).median()
    count, usual, mad = (
        frame["peers"].map(facts).to_numpy(dtype=np.float64)
        for facts in (once["peers"].value_counts(), median, deviation)
    )
    away = frame["log"].to_numpy() - usual
    odd = (count >= least) & (np.abs(away) >= np.log(ratio) - 1e-6)
    odd &= _CONSISTENCY * np.abs(away) > plant.threshold(RULE, "score") * mad
    alike = groups(peers[at][odd], frame["log"][odd])
    odd[odd] = total(alike, ~frame[odd].duplicated().to_numpy()) < _SHARED
    at, times = at[odd], np.exp(away[odd])
    typical = roughly(rows.number(field)[at] / times)
    return rows.flag(
        at,
        field,
        "odd-usage" if rows.role == "bom" else "odd-run-time",
        proposed=decimal_slip(rows.number(field)[at], times),
        median=typical,
        count=count[odd],
        rests_on=each[at].round(9),
        evidence=among_peers(typical, ratio, count[odd]),
    )
