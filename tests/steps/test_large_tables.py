"""Large tables take short cuts, which must find what a plain loop finds."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from support import check, found

ROWS = 30_011
COLUMNS = {
    "unit": {"required": True, "values": ["EA", "箱"], "unset": ["-"]},
    "item": {"pattern": r"IT-\d+", "references": "items.code"},
    "number": {"unique": True},
    "serial": {"unique": True, "min": 0},
}


def blank(cell):
    return cell is None or not str(cell).strip()


@pytest.mark.parametrize("slice_rows", [250_000, 9_001])
@pytest.mark.parametrize("seed", range(3))
def test_each_failing_cell_is_found_and_no_other(seed, slice_rows):
    random = np.random.default_rng(seed)
    table = {
        "id": list(range(ROWS)),
        "unit": random.choice(["EA", "箱"], ROWS).tolist(),
        "item": [f"IT-{n}" for n in random.integers(0, 50, ROWS)],
        "number": [f"WO-{n:012}" for n in random.permutation(ROWS)],
        "serial": list(range(ROWS)),
    }
    damage = {
        "unit": [None, "", " ", "\u3000", "\t", "-", "ea", "EA "],
        "item": [None, "", "IT-77", "XT-1"],
        "number": [None, "", " ", "twice", table["number"][5]],
        "serial": [None, -1, -2, 0, 7],
    }
    for name, values in damage.items():
        for row in random.choice(ROWS, 25):
            table[name][row] = values[random.integers(len(values))]
    items = {"code": [f"IT-{n}" for n in range(50)]}
    numbers, serials = Counter(table["number"]), Counter(table["serial"])
    expected = []
    for row in pd.DataFrame(table, dtype=object).itertuples():
        no_unit = blank(row.unit) or row.unit == "-"
        fails = {
            ("unit", "value-required-missing"): no_unit,
            ("unit", "value-out-of-range"): not no_unit and row.unit not in ("EA", "箱"),
            ("item", "value-out-of-range"): row.item and not re.fullmatch(r"IT-\d+", row.item),
            ("item", "reference-missing"): row.item and row.item not in items["code"],
            ("number", "key-duplicate"): not blank(row.number) and numbers[row.number] > 1,
            ("serial", "key-duplicate"): row.serial is not None and serials[row.serial] > 1,
            ("serial", "value-out-of-range"): (row.serial or 0) < 0,
        }
        expected += [(str(row.id), *own) for own, failed in fails.items() if failed]

    config = {"orders": {"key": "id", "columns": COLUMNS}}
    run = check({"orders": table, "items": items}, config, slice_rows=slice_rows)

    assert found(run, "column", "rule") == sorted(expected, key=str)
