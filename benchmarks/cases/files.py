"""Reading exports into exact text, beside the quickest ways in which pandas does the same."""

import csv
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import xlsxwriter

from benchmarks.harness import Comparison, call, stopwatch

HEADER = ["line", "order", "item", "name", "quantity", "price", "unit", "due"]


def _rows(count, seed):
    random = np.random.default_rng(seed)
    names = ["六角螺栓 M8", "Washer, flat", "Größe 4", 'Pipe 2"', "Bearing"]
    draws = random.integers(1, 50_000, (count, 3)).tolist()
    for line, (item, quantity, cents) in enumerate(draws, 1):
        due = date(2024, 1, 1) + timedelta(cents % 900)
        name = names[item % len(names)]
        yield [line, f"WO-{line // 5:08}", f"{item:06}", name, quantity, cents / 100, "EA", due]


def _digest(seconds, columns):
    """What was read: the rows, a code with its zeros, and a sum that needs every row."""
    items, quantities = columns("item"), columns("quantity")
    return {"seconds": seconds, "read": [len(items), min(items), sum(map(int, quantities))]}


def ours(path):
    from erpclean.files.folder import read_tables

    seconds, tables = stopwatch(lambda: read_tables(Path(path)))
    return _digest(seconds, tables["orders"].table.whole().raw)


def theirs(path, engine):
    import pandas as pd

    read = pd.read_excel if path.endswith("xlsx") else pd.read_csv
    seconds, frame = stopwatch(
        lambda: read(path, dtype="str", keep_default_na=False, engine=engine)
    )
    return _digest(seconds, frame.get)


def run(bench):
    text, workbook = bench.folder / "orders.csv", bench.folder / "orders.xlsx"
    lines, rows = bench.sized(2_000_000), bench.sized(200_000)
    with text.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(HEADER)
        csv.writer(file).writerows(_rows(lines, bench.seed))
    with xlsxwriter.Workbook(workbook, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *_rows(rows, bench.seed)]):
            sheet.write_row(number, 0, row)
    # pandas reads through Arrow and calamine too, so against those the goal is to keep up.
    trials = [
        (f"Read a CSV file of {lines:,} rows", text, {"c": 2, "pyarrow": 1}),
        (f"Read a workbook of {rows:,} rows", workbook, {"openpyxl": 2, "calamine": 1}),
    ]
    for work, path, goals in trials:
        peers = (partial(call, theirs, path, engine) for engine in goals)
        own, *others = bench.best(partial(call, ours, path), *peers)
        for (engine, goal), other in zip(goals.items(), others, strict=True):
            assert own.result["read"] == other.result["read"], (engine, own.result, other.result)
            yield Comparison(work, f"pandas, {engine} engine", own, other, goal)
