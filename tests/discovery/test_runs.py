"""Discovery from run to run, in any row order, and on whatever a table may hold."""

from pathlib import Path

import pandas as pd
import pytest
from benchmarks.accuracy import planting, quiet, scoring
from benchmarks.cases.accuracy import retyped
from hypothesis import given, settings
from hypothesis import strategies as st

import erpclean
from erpclean_rules.discovery import learning, plan
from support import cli, found, shared, write_config


def run_on(frames, **config):
    Path("erp").mkdir(exist_ok=True)
    for name, frame in frames.items():
        frame.to_csv(f"erp/{name}.csv", index=False)
    write_config(source="erp", discover=True, report="", layout="none", **config)
    assert cli("run").code == 0
    return cli("findings", "--all", "--format", "json").json


@pytest.fixture
def slipped(shop):
    """The orders alone, with one tax ten times too high, and what it should be."""
    orders = shop["orders"][["order_no", "total", "tax"]].copy()
    right = orders.at[3, "tax"]
    orders.at[3, "tax"] = str(round(float(right) * 10, 2))
    return orders, right


def test_a_finding_is_fixed_when_the_source_is(shop, slipped):
    orders, right = slipped
    (before,) = run_on({"orders": orders})
    orders.at[3, "tax"] = right
    (after,) = run_on({"orders": orders})

    assert (after["id"], after["status"]) == (before["id"], "fixed")


def test_a_struck_relation_finds_nothing_and_fixes_nothing(slipped):
    run_on({"orders": slipped[0]})
    (after,) = run_on({"orders": slipped[0]}, relations={"orders: tax = 0.13 × total": False})

    assert after["status"] == "not-rechecked"


def test_a_proposal_is_applied_only_once_approved(slipped):
    orders, right = slipped
    (finding,) = run_on({"orders": orders})
    assert cli("decide", "approve", finding["id"]).code == 0
    (after,) = run_on({"orders": orders})

    assert (finding["applied"], after["applied"], after["proposed"]) == (False, True, right)


def test_a_rules_finding_that_moved_to_the_wrong_cell_can_be_approved_and_fixed(shop):
    lines = shop["lines"]
    right = lines.at[41, "quantity"]
    lines.at[41, "quantity"] = right + "0"
    fields = {name: name for name in ("item", "quantity", "price", "amount")}
    tables = {"lines": {"key": "line", "role": "sale", "fields": fields}}
    (moved,) = run_on({"lines": lines}, tables=tables)
    assert cli("decide", "approve", moved["id"]).code == 0
    (approved,) = run_on({"lines": lines}, tables=tables)
    lines.at[41, "quantity"] = right
    (fixed,) = run_on({"lines": lines}, tables=tables)

    assert (moved["rule"], moved["column"]) == ("line-amount-mismatch", "quantity")
    assert (approved["id"], approved["applied"], approved["proposed"]) == (moved["id"], True, right)
    assert (fixed["id"], fixed["status"]) == (moved["id"], "fixed")


@pytest.mark.expects_logged_exception
def test_a_failure_of_discovery_is_told_and_costs_no_other_check(shop, monkeypatch):
    monkeypatch.setattr(plan, "_discover", lambda data: 1 / 0)
    limit = {"items": {"columns": {"lead_time": {"max": 29}}}}

    run = erpclean.check(shop, {"layout": "none", "tables": limit})

    assert set(run.findings["rule"]) == {"value-out-of-range"}
    assert ["ZeroDivisionError" in skip.reason.en for skip in run.not_checked] == [True]


def damaged(shop):
    for row, column, value in [
        (5, "price", "0.07"),
        (77, "unit", "pc"),
        (410, "due", "2019-01-05"),
    ]:
        shop["lines"].at[row, column] = value
    shop["orders"].at[9, "status"] = "clsoed"
    return shop


def test_row_order_and_slice_size_change_no_finding(shop):
    fields = ["id", "proposed", "confidence", "message"]
    shuffled = {name: f.sample(frac=1, random_state=2) for name, f in damaged(shop).items()}

    first = erpclean.check(shop, {"layout": "none"}).findings[fields]
    second = erpclean.check(shuffled, {"layout": "none", "slice_rows": 100}).findings[fields]

    assert len(first) >= 4
    assert sorted(first.fillna("").values.tolist()) == sorted(second.fillna("").values.tolist())


def test_a_long_table_is_judged_in_parts(shop, monkeypatch):
    monkeypatch.setattr(learning, "PART_ROWS", 300)
    lines = shop["lines"]
    right = lines.loc[[10, 250, 590], "amount"].str.removesuffix(".0").tolist()
    lines.loc[[10, 250, 590], "amount"] = "N/A"

    assert found(erpclean.check(shop, {"layout": "none"}), "proposed") == list(
        zip(["12", "252", "592"], right, strict=True)
    )


@pytest.mark.parametrize("rows", [500, 5000])
def test_tables_without_mistakes_stay_quiet(rows):
    assert found(erpclean.check(quiet.tables(5, rows), {"layout": "none"}), "message") == []


CELLS = st.sampled_from(
    [
        [None, "", " ", "N/A"],
        [0, 0, 0, 1, -1, 2**62, None],
        [0.0, 0.5, 1e-300, 1e300, -7.25, float("inf"), None],
        [1, 2, 3, 4, 6, 12, 100, "12 kg", "-"],
        ["2024-01-31", "2024-02-29", "2023-02-28", "9999-12-31", "0001-02-01", "soon", None],
        ["AB-1", "AB-2", "ab-1", "AB-l", "ＡＢ－１", "ß9", "\u200b", "{0}", "螺栓", None],
        [b"\x00", "x", 1, 2.5],
        [True, False, None],
    ]
)


@settings(max_examples=20)
@given(
    st.lists(CELLS, min_size=1, max_size=6), st.integers(0, 120), st.randoms(use_true_random=True)
)
@pytest.mark.filterwarnings("error")
def test_any_table_is_judged_with_at_most_one_finding_a_cell(pools, rows, draw):
    def column(pool):
        return draw.choices(pool, [draw.random() ** 4 for _ in pool], k=rows)

    frame = pd.DataFrame({f"c{{{n}}}": column(p) for n, p in enumerate(pools)}, dtype=object)
    tables = {"t": frame.assign(t_id=range(rows)), "u": frame.assign(t_id=column(range(rows + 1)))}

    run = erpclean.check(tables, {"layout": "none"})

    cells = found(run, "table", "column")
    assert len(cells) == len(set(cells))
    assert run.findings["confidence"].between(0, 1).all()


@pytest.mark.parametrize(("seed", "part_rows"), [(1, 200), (2, 200), (3, 10**6), (4, 10**6)])
@pytest.mark.filterwarnings("error")
def test_mistakes_in_every_column_and_key_at_once(shop, monkeypatch, seed, part_rows):
    monkeypatch.setattr(learning, "PART_ROWS", part_rows)
    kinds = {"item": "code", "unit": "choice", "family": "word", "status": "word"}
    kinds |= dict.fromkeys(["ordered", "due", "pay_by"], "date")
    targets = [
        planting.Target(table, column, kinds.get(column, "number"), "always", (), False)
        for table, frame in shop.items()
        for column in frame
    ]
    broken, planted = planting.plant(shop, targets, seed, lambda rows: rows // 10)

    after = scoring.findings(broken, {"layout": "none"})

    planted, new = scoring.compare(after[:0], after, planted)
    assert planted["found"].mean() >= 0.6
    assert new["true"].mean() >= 0.6


@pytest.mark.parametrize("seed", [None, 1])
def test_hospital(seed):
    folder = shared("cell-errors/hospital")
    dirty, clean = (scoring.read_text(folder / f"{side}.csv") for side in ("dirty", "clean"))

    scores = scoring.cell_scores(retyped(dirty, clean, seed) if seed else dirty, clean)

    assert scores["detection F1"] >= 0.98
    assert scores["repair F1"] >= 0.96


def test_adventureworks_is_quiet_until_mistakes_are_planted():
    frames = scoring.read_folder(shared("adventureworks/tables"))
    before = scoring.findings(frames, {"layout": "none"})
    broken, planted = planting.plant(frames, planting.targets("adventureworks.yaml"), seed=1)

    planted, new = scoring.compare(before, scoring.findings(broken, {"layout": "none"}), planted)

    assert (before["kind"] == "learned").sum() <= 100
    assert planted["found"].mean() >= 0.97
    assert planted["mended"].mean() >= 0.9
    assert (~new["true"]).sum() <= 0.1 * new["true"].sum()


def test_a_rules_finding_moves_though_another_formula_explains_the_cell():
    quantity = pd.Series([37 if row == 41 else 5 + row * 37 % 91 for row in range(200)])
    price = pd.Series([40 + row * 53 % 29 for row in range(200)])
    lines = pd.DataFrame({"line": range(200), "item": "A", "quantity": quantity, "price": price})
    lines = lines.assign(amount=quantity * price, weight=quantity * 2.5)
    lines.at[41, "quantity"] = 73
    fields = {name: name for name in ("item", "quantity", "price", "amount")}
    tables = {"lines": {"key": "line", "role": "sale", "fields": fields}}

    (only,) = run_on({"lines": lines}, tables=tables)

    assert (only["severity"], only["column"], only["proposed"]) == ("error", "quantity", "37")
