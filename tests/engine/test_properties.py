"""What holds for any data, on small random plants with faults of many kinds."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import erpclean
from support import check, found, query

CODES = ["007", "7", "NA", "A", "B", "轴承", "C 1"]
CONFIG = {
    "items": {
        "key": "code",
        "role": "item",
        "fields": {
            "item": "code",
            "low_level_code": "llc",
            "lead_time": "days",
            "cumulative_lead_time": "total",
        },
    },
    "bom": {
        "key": "id",
        "role": "bom",
        "fields": {"parent": "parent", "component": "child", "quantity": "qty", "level": "level"},
    },
    "orders": {
        "columns": {
            "item": {"references": "items.code"},
            "number": {"unique": True},
            "qty": {"type": "integer", "min": 1},
        },
        "checks": ["price * qty <= 50"],
        "outliers": [{"method": "sigma", "columns": ["price"]}],
    },
}
SETTINGS = {"conventions": {"top_level": 0}, "as_of": "2026-06-30"}
FIELDS = ("id", "rule", "column", "value", "proposed", "applied", "cause", "message")


@st.composite
def plants(draw):
    small, codes = st.integers(0, 3), st.sampled_from(CODES)
    items = [(code, draw(small), draw(small), draw(small)) for code in CODES]
    # Lines mostly point down the list, so that many plants have no loop and get repaired.
    downward = st.lists(codes, min_size=2, max_size=2, unique=True).map(
        lambda pair: sorted(pair, key=CODES.index)
    )
    pairs = draw(st.lists(downward, min_size=1, max_size=8))
    pairs += draw(st.sampled_from([[], [], [], [["B", "007"]], [["A", "gone"]], [["7", " B"]]]))
    bom = [
        (n, *pair, draw(st.sampled_from([1, 2, 0.5, -1])), draw(small))
        for n, pair in enumerate(pairs)
    ]
    order = st.tuples(
        st.sampled_from(["1", "2", "3", "4", None]),
        st.sampled_from([*CODES, "gone", None]),
        st.sampled_from([1, 2, 0, 2.5, "N/A", None]),
        st.sampled_from([*[9.9, 10.1] * 8, 400.0]),
    )
    orders = draw(st.lists(order, min_size=1, max_size=20))
    return {
        "items": pd.DataFrame(items, columns=["code", "llc", "days", "total"]),
        "bom": pd.DataFrame(bom, columns=["id", "parent", "child", "qty", "level"]),
        "orders": pd.DataFrame(orders, columns=["number", "item", "qty", "price"], dtype=object),
    }


@given(plants())
def test_cleaning_a_cleaned_table_changes_nothing(plant):
    first = check(plant, CONFIG, **SETTINGS)
    cleaned = {name: first.cleaned(name).drop(columns="_quality") for name in plant}

    assert check(cleaned, CONFIG, **SETTINGS).changes.empty


@given(plants(), st.integers(0, 99))
def test_row_order_changes_no_finding_or_id(plant, seed):
    shuffled = {name: frame.sample(frac=1, random_state=seed) for name, frame in plant.items()}

    runs = [check(tables, CONFIG, **SETTINGS) for tables in (plant, shuffled)]

    # A row with no key is located by its number, which moves with it.
    before, after = (sorted(finding[1:] for finding in found(run, *FIELDS)) for run in runs)
    assert before == after


@given(plants())
def test_three_slices_give_what_one_gives(plant):
    third = -(-len(plant["orders"]) // 3)

    whole, sliced = (check(plant, CONFIG, slice_rows=rows, **SETTINGS) for rows in (1000, third))

    assert found(whole, *FIELDS) == found(sliced, *FIELDS)
    for name in plant:
        assert whole.cleaned(name).to_csv() == sliced.cleaned(name).to_csv()


@given(plants())
def test_replaying_the_audited_changes_on_the_source_gives_the_cleaned_table(plant):
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "erp.db"), Path(folder, "out.db")
        with closing(sqlite3.connect(source)) as erp:
            for name, frame in plant.items():
                frame.to_sql(name, erp, index=False)
            settings = {"source": source, "target": target, "discover": False, "report": None}
            erpclean.run(settings | SETTINGS | {"tables": CONFIG})

            logged = (
                "SELECT table_name, column_name, row_key, old_value, new_value FROM erpclean_change"
            )
            for table, column, key, old, new in query(target, logged):
                [(name, value)] = json.loads(key).items()
                update = f"UPDATE {table} SET {column} = ? WHERE {name} = ? AND {column} IS ?"
                assert erp.execute(update, (new, value, old)).rowcount == 1
            for name in plant:
                cleaned = [row[:-1] for row in query(target, f"SELECT * FROM clean_{name}")]
                replayed = erp.execute(f"SELECT * FROM {name}").fetchall()
                assert sorted(cleaned, key=repr) == sorted(replayed, key=repr)
