"""Whole runs with no configuration on an invented plant, from CSV files, at two sizes."""

import shutil

import numpy as np
import pandas as pd

from benchmarks.cases.bom import invent_bom
from benchmarks.harness import Comparison, erpclean

TODAY = np.datetime64("2026-06-30")
DAY = np.timedelta64(1, "D")


def _numbered(prefix, numbers, width):
    return prefix + pd.Series(numbers).astype("str").str.zfill(width)


def invent_plant(lines, seed):
    """For each BOM line: a quarter of an item and of a balance, and half a step and an order."""
    random = np.random.default_rng(seed)
    items, bom = invent_bom(lines, 8, 4, seed)
    codes, count = items["item"].to_numpy(), len(items)
    made = items["item"].isin(bom["parent"]).to_numpy()
    items = items.set_axis(
        ["item_code", "lead_time", "low_level_code", "cumulative_lead_time"], axis=1
    )
    items = items.assign(
        name=_numbered("Part ", np.arange(count), 1).array,
        specification=_numbered("M", random.integers(2, 40, count), 1).array,
        unit="PC",
        make_buy=np.where(made, "Make", "Buy"),
    )
    bom = bom.assign(quantity=random.integers(1, 5, len(bom)), unit="PC", valid_from="2024-01-01")
    steps = np.repeat(codes[made], 2)
    routings = {
        "item_code": steps,
        "operation_no": np.tile([10, 20], made.sum()),
        "work_centre": _numbered("WC", random.integers(1, 40, len(steps)), 2),
        "run_time": random.integers(50, 120, len(steps)) / 10,
    }
    orders = lines // 4
    start = TODAY - random.integers(0, 700, orders) * DAY
    ordered, closed = random.integers(1, 50, orders) * 10, start < TODAY - 20 * DAY
    work_orders = {
        "order_no": _numbered("WO-", np.arange(orders), 8),
        "item_code": random.choice(codes[made], orders),
        "quantity": ordered,
        "completed_qty": ordered * closed,
        "status": np.where(closed, "closed", "open"),
        "start_date": start,
        "due_date": start + 14 * DAY,
    }
    bought = random.choice(np.flatnonzero(~made), orders)
    price = (random.lognormal(2, 1, count)[bought] * random.uniform(1, 1.1, orders)).round(2) + 0.01
    purchases = {
        "po_no": _numbered("PO-", np.arange(orders) // 4, 8),
        "item_code": codes[bought],
        "supplier": _numbered("S", bought % 200, 3),
        "quantity": ordered,
        "price": price.round(2),
        "amount": (price * ordered).round(2),
        "order_date": start,
    }
    moved, amounts = np.repeat(np.arange(count), 2), random.integers(1, 500, 2 * count)
    place = _numbered("W", np.arange(count) % 7, 1).to_numpy()
    movements = {"item_code": codes[moved], "warehouse": place[moved], "quantity": amounts}
    stock = {"item_code": codes, "warehouse": place, "on_hand": np.bincount(moved, amounts)}
    tables = {
        "items": items,
        "bom": bom,
        "routings": routings,
        "work_orders": work_orders,
        "purchase_orders": purchases,
        "stock": stock,
        "stock_movements": movements,
    }
    tables = {name: pd.DataFrame(own).reset_index(drop=True) for name, own in tables.items()}
    for name, table in tables.items():
        column = "component" if name == "bom" else "item_code"
        mistyped = random.choice(len(table), len(table) // 10_000 + 1, replace=False)
        table.loc[mistyped, column] = table.loc[mistyped, column].str.replace("0", "O", n=1)
    return tables


def write_tables(folder, tables):
    folder.mkdir()
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def small_tables(count, seed):
    """A plant whose BOM, routings and orders were exported piece by piece, about 50 rows each."""
    tables = invent_plant(count * 25, seed)
    by = {"bom": "parent", "routings": "item_code", "work_orders": "order_no"}
    for name, column in (by | {"purchase_orders": "po_no"}).items():
        whole = tables.pop(name)
        pieces = whole.groupby(pd.factorize(whole[column])[0] % (count // 4))
        tables |= {f"{name}_{number}": piece for number, piece in pieces}
    return tables


def _run(folder):
    work = folder.with_suffix(".run")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    return erpclean("run", folder, "--as-of", TODAY, cwd=work)


def run(bench):
    lines, count = bench.sized(1_000_000), bench.sized(500)
    for work, make, size in (
        (f"A plant of {lines:,} BOM lines", invent_plant, lines),
        (f"{count} small tables", small_tables, count),
    ):
        folders = [
            write_tables(bench.folder / f"{make.__name__}-{n}", make(n, bench.seed))
            for n in (size, size // 10)
        ]
        whole, tenth = bench.best(*(lambda folder=folder: _run(folder) for folder in folders))
        yield Comparison(f"{work}, no configuration", "A tenth of it", whole, tenth, goal=1 / 12)
