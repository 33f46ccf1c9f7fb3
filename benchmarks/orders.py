"""A table of orders, 12 columns wide, with fifteen checks and a known set of rows that fail."""

import sqlite3
from contextlib import closing

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

DAY = np.timedelta64(1, "D")
STATUSES = ["planned", "released", "started", "done", "closed"]
UNITS = ["EA", "KG", "M", "BOX"]
PLANTS = ["P100", "P200", "P300"]
ITEMS = 5_000

DDL = [
    "CREATE TABLE items (code VARCHAR(12) PRIMARY KEY)",
    """CREATE TABLE orders (
        id BIGINT PRIMARY KEY, number VARCHAR(16), item VARCHAR(12), plant VARCHAR(8),
        status VARCHAR(12), unit VARCHAR(4), quantity INTEGER, scrapped INTEGER,
        price DECIMAL(12, 2), start_at DATE, end_at DATE, note VARCHAR(200))""",
]

# Fifteen checks: the key, twelve on columns and two conditions.
TABLES = {
    "orders": {
        "key": ["id"],
        "columns": {
            "number": {"required": True, "unique": True, "pattern": r"WO-\d{8}"},
            "item": {"required": True, "references": "items.code"},
            "plant": {"values": PLANTS},
            "status": {"values": STATUSES},
            "unit": {"values": UNITS},
            "quantity": {"min": 1, "max": 100_000},
            "scrapped": {"min": 0},
            "price": {"min": 0},
        },
        "checks": ["start_at <= end_at", "scrapped <= quantity"],
    }
}
FAULTS = [
    ("number", None),
    ("number", "WO-1"),
    ("item", None),
    ("item", "X-404"),
    ("plant", "P999"),
    ("status", "dne"),
    ("unit", "ea."),
    ("quantity", 0),
    ("quantity", 999_999),
    ("scrapped", -1),
    ("scrapped", 200_000),
    ("price", -1.5),
    ("end_at", "2020-01-01"),
]


def _coded(prefix, numbers, width):
    digits = pc.utf8_lpad(pa.array(numbers).cast(pa.string()), width, "0")
    return pc.binary_join_element_wise(prefix, digits, "")


def items():
    return pa.table({"code": _coded("IT-", np.arange(ITEMS), 6)})


def orders(rows, seed, failing=0.005, first=1, notes=("", "rush", "export packing", "加急订单")):
    """The table, and the ids of the rows that were damaged."""
    random = np.random.default_rng([seed, first])
    ids = np.arange(first, first + rows)
    item = random.integers(0, ITEMS, rows)
    quantity = random.integers(10, 5_000, rows)
    start = np.datetime64("2024-01-01") + random.integers(0, 900, rows) * DAY

    def pick(values):
        return pa.array(list(values)).take(random.integers(0, len(values), rows))

    columns = {
        "id": pa.array(ids),
        "number": _coded("WO-", ids, 8),
        "item": items()["code"].combine_chunks().take(item),
        "plant": pick(PLANTS),
        "status": pick(STATUSES),
        "unit": pa.array(UNITS).take(item % len(UNITS)),
        "quantity": pa.array(quantity),
        "scrapped": pa.array(random.binomial(quantity, 0.01)),
        "price": pa.array(np.round((5 + item % 400) * random.uniform(0.9, 1.1, rows), 2)),
        "start_at": pa.array(start).cast(pa.string()),
        "end_at": pa.array(start + random.integers(0, 30, rows) * DAY).cast(pa.string()),
        "note": pick([note or None for note in notes]),
    }
    fault = np.where(random.random(rows) < failing, random.integers(0, len(FAULTS), rows), -1)
    for number, (name, value) in enumerate(FAULTS):
        values = columns[name]
        columns[name] = pc.if_else(fault == number, pa.scalar(value, values.type), values)
    return pa.table(columns), ids[fault >= 0]


def in_parts(rows, seed, **options):
    for first in range(1, rows + 1, 500_000):
        yield orders(min(500_000, rows + 1 - first), seed, first=first, **options)


def write_sqlite(path, rows, seed, **options):
    """Returns the ids of the damaged rows."""
    from adbc_driver_sqlite import dbapi

    damaged = []
    with dbapi.connect(str(path)) as connection, connection.cursor() as cursor:
        for statement in DDL:
            cursor.execute(statement)
        cursor.adbc_ingest("items", items(), mode="append")
        for part, ids in in_parts(rows, seed, **options):
            cursor.adbc_ingest("orders", part, mode="append")
            damaged += ids.tolist()
        connection.commit()
    return damaged


def invalid_ids(path):
    with closing(sqlite3.connect(path)) as connection:
        found = connection.execute("SELECT id FROM clean_orders WHERE _quality = 'invalid'")
        return sorted(row[0] for row in found)
