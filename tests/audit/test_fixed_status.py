"""A finding is `fixed` only if the run checked its row and the fault has left the source."""

import random
import re
from pathlib import Path

import pandas as pd
import pytest

import erpclean
from erpclean_rules.discovery import learning
from support import cli, query, write_config

POSITIVE_QUANTITY = {"columns": {"qty": {"min": 0}}}
BOM_CONFIG = {
    "key": "line",
    "role": "bom",
    "fields": {"parent": "parent", "component": "component"},
}


def run_on(frames, *options, **config):
    """Write `frames` as the source, run, and return the JSON summary."""
    Path("erp").mkdir(exist_ok=True)
    for table_name, frame in frames.items():
        frame.to_csv(f"erp/{table_name}.csv", index=False)
    write_config(**{"source": "erp", "layout": "none", "report": ""} | config)
    return cli("run", "--json", *options).json


def get_findings():
    return cli("findings", "--all", "--format", "json").json


def get_statuses():
    return sorted(finding["status"] for finding in get_findings())


def create_stock(row_count, negative_index):
    frame = pd.DataFrame({"item": [f"P{index}" for index in range(row_count)], "bin": "B1"})
    return frame.assign(qty=[-4 if index == negative_index else 7 for index in range(row_count)])


@pytest.fixture(params=[{"key": "item"}, {}], ids=["keyed", "keyless"])
def stock_config(request):
    return {"stock": POSITIVE_QUANTITY | request.param}


def test_lost_rows_are_reported_and_fix_nothing(stock_config):
    stock = create_stock(200, 180)
    run_on({"stock": stock}, tables=stock_config)

    summary = run_on({"stock": stock[:112]}, tables=stock_config, report="report.html")

    assert (summary["fixed"], get_statuses()) == (0, ["not-rechecked"])
    assert "88 rows (44%) have gone" in summary["notes"][0]["text"]
    assert "88 rows (44%) have gone" in Path("report.html").read_text("utf-8")
    # The next run has no loss to report, but still has not seen the row.
    assert run_on({"stock": stock[:112]}, tables=stock_config)["fixed"] == 0
    assert cli("prune", "--keep", 1).code == 0
    assert run_on({"stock": stock[:112]}, tables=stock_config)["fixed"] == 0
    run_on({"stock": stock}, tables=stock_config)
    assert get_statuses() == ["open"]
    stock[:112].to_csv("erp/stock.csv", index=False)
    assert "stock: 88 rows (44%) have gone" in cli("run").out


@pytest.mark.parametrize("is_deleted", [True, False])
def test_finding_is_fixed_once_the_extract_is_complete_again(stock_config, is_deleted):
    stock = create_stock(200, 197)
    run_on({"stock": stock}, tables=stock_config)
    assert run_on({"stock": stock[:195]}, tables=stock_config)["fixed"] == 0

    corrected = stock.drop(197) if is_deleted else stock.assign(qty=7)

    assert run_on({"stock": corrected}, tables=stock_config)["fixed"] == 1


def test_corrected_row_is_fixed_while_other_rows_leave(stock_config):
    stock = create_stock(200, 3)
    run_on({"stock": stock}, tables=stock_config)

    assert run_on({"stock": stock.assign(qty=7)[:190]}, tables=stock_config)["fixed"] == 1


def test_deleted_duplicates_are_fixed(stock_config):
    stock = create_stock(60, None)
    config = {"stock": stock_config["stock"] | {"unique": [["item"]]}}
    assert run_on({"stock": pd.concat([stock, stock[:20]])}, tables=config)["errors"] == 40

    assert run_on({"stock": stock}, tables=config)["fixed"] == 40


@pytest.mark.parametrize(
    ("deleted_count", "expected_status"),
    [(1, "fixed"), (4, "not-rechecked"), (40, "not-rechecked")],
)
def test_loop_is_fixed_by_deleting_its_line_but_not_by_truncation(deleted_count, expected_status):
    lines = [("A", "B"), ("B", "C"), *(("A", f"R{index}") for index in range(97)), ("C", "A")]
    bom = pd.DataFrame(lines, columns=["parent", "component"]).reset_index(names="line")
    run_on({"bom": bom}, tables={"bom": BOM_CONFIG})

    run_on({"bom": bom[:-deleted_count]}, tables={"bom": BOM_CONFIG})

    assert get_statuses() == [expected_status] * 3


def test_rows_lost_from_another_table_fix_nothing():
    stock = create_stock(50, None)
    movements = pd.concat([stock, stock[-1:].assign(qty=2)], ignore_index=True)
    fields = {"item": "item", "quantity": "qty"}
    tables = {
        "stock": {"key": "item", "role": "stock", "fields": fields},
        "movements": {"role": "movement", "fields": fields},
    }
    run_on({"stock": stock, "movements": movements}, tables=tables)
    assert [finding["rule"] for finding in get_findings()] == ["stock-ledger-mismatch"]

    run_on({"movements": pd.concat([movements[:30], movements[49:50]])}, tables=tables)

    assert "fixed" not in get_statuses()


@pytest.mark.parametrize("edit", [{"qty": -5}, {"bin": "B2"}])
def test_edit_to_a_keyless_row_that_leaves_the_fault_fixes_nothing(edit):
    stock = create_stock(20, 3)
    run_on({"stock": stock}, tables={"stock": POSITIVE_QUANTITY})
    stock.loc[3, list(edit)] = list(edit.values())

    run_on({"stock": stock}, tables={"stock": POSITIVE_QUANTITY})

    assert get_statuses() == ["new"]


def test_declaring_a_key_fixes_nothing():
    frames = {"stock": create_stock(20, 3)}
    run_on(frames, tables={"stock": POSITIVE_QUANTITY})

    assert run_on(frames, tables={"stock": POSITIVE_QUANTITY | {"key": "item"}})["fixed"] == 0


def test_smaller_mass_fault_is_not_fixed():
    stock = create_stock(40, None).assign(qty=-1)
    tables = {"stock": {"role": "stock", "fields": {"item": "item", "quantity": "qty"}}}
    assert run_on({"stock": stock}, tables=tables)["findings"] == 1
    stock.loc[10:, "qty"] = 1

    summary = run_on({"stock": stock}, tables=tables)

    assert (summary["findings"], summary["fixed"]) == (10, 0)


def create_orders():
    """Return orders and their lines. The total and tax of order 5003 are ten times too high."""
    generator = random.Random(2)
    lines = pd.DataFrame({"line": range(1, 401), "order_no": [*range(5000, 5100)] * 4})
    lines["amount"] = [generator.randint(1000, 90000) / 100 for _ in range(400)]
    orders = lines.groupby("order_no")["amount"].sum().round(2).reset_index(name="total")
    orders.loc[3, "total"] = round(orders.loc[3, "total"] * 10, 2)
    return {"orders": orders.assign(tax=(orders["total"] * 0.13).round(2)), "lines": lines}


def test_partitioned_discovery_fixes_nothing_that_it_no_longer_checks(monkeypatch):
    frames = create_orders()
    run_on(frames, discover=True)
    assert ("orders", "total") in {(f["table"], f["column"]) for f in get_findings()}
    monkeypatch.setattr(learning, "PART_ROWS", 300)

    summary = run_on(frames, discover=True)

    assert summary["fixed"] == 0
    assert any("over 300 rows" in note["text"] for note in summary["notes"])


def test_discovered_finding_is_fixed_by_an_edit_to_another_table():
    frames = create_orders()
    frames["orders"] = frames["orders"].drop(columns="tax")
    run_on(frames, discover=True)
    frames["lines"].loc[frames["lines"]["order_no"] == 5003, "amount"] *= 10

    run_on({"lines": frames["lines"].round(2)}, discover=True)

    assert [f["status"] for f in get_findings() if f["table"] == "orders"] == ["fixed"]


def test_refitted_model_does_not_fix_an_unchanged_value():
    stock = create_stock(60, None).assign(qty=[500, *(10 + index % 5 for index in range(59))])
    tables = {"stock": {"key": "item", "outliers": [{"columns": ["qty"]}]}}
    assert run_on({"stock": stock}, tables=tables)["warnings"] == 1
    stock.loc[1:, "qty"] += 488

    assert run_on({"stock": stock}, tables=tables)["fixed"] == 0
    assert get_statuses() == []
    stock.loc[1:, "qty"] -= 488
    run_on({"stock": stock}, tables=tables)
    assert get_statuses() == ["returned"]
    stock.loc[0, "qty"] = 12
    assert run_on({"stock": stock}, tables=tables)["fixed"] == 1


@pytest.mark.parametrize("bad_value", [-9, 300], ids=["same-cell", "other-check"])
@pytest.mark.parametrize("action", ["undo", "export"])
def test_bad_correction_is_not_fixed_when_it_is_undone_or_exported(action, bad_value):
    stock = create_stock(20, 3).assign(capacity=100)
    tables = {"stock": POSITIVE_QUANTITY | {"key": "item", "checks": ["qty <= capacity"]}}
    run_on({"stock": stock}, tables=tables)
    [finding] = get_findings()
    assert cli("decide", "correct", finding["id"], f"--value={bad_value}").code == 0
    assert run_on({"stock": stock}, tables=tables)["findings"] == 2

    if action == "undo":
        assert cli("decide", "undo", finding["id"]).code == 0
    else:
        stock.loc[3, "qty"] = bad_value
    summary = run_on({"stock": stock}, tables=tables)

    # An exported 300 does remove the negative quantity, and only that, from the source.
    is_original_fixed = (action, bad_value) == ("export", 300)
    fixed_ids = [other["id"] for other in get_findings() if other["status"] == "fixed"]
    assert fixed_ids == [finding["id"]] * is_original_fixed
    assert (summary["findings"], summary["errors"]) == (1, 1)


@pytest.mark.parametrize("starts_with_discovery", [True, False])
def test_alternating_blame_keeps_one_finding(starts_with_discovery):
    lines = pd.DataFrame({"line": range(200), "item": [f"A{index}" for index in range(200)]})
    lines["quantity"], lines["price"] = 5 + lines.index * 37 % 91, 10 + lines.index * 53 % 89
    lines["amount"] = lines["quantity"] * lines["price"]
    lines["tax"] = lines["amount"] / 4
    correct_lines = lines.copy()
    lines.loc[41, "price"] *= 10
    fields = {name: name for name in ("item", "quantity", "price", "amount")}
    tables = {"lines": {"key": "line", "role": "sale", "fields": fields}}

    history = []
    for run_index in range(4):
        discover = run_index % 2 != starts_with_discovery
        run_on({"lines": lines}, tables=tables, discover=discover)
        [finding] = get_findings()
        history.append(finding)

    # The blame moves once to the cell with the better evidence, and then stays there.
    assert history[0]["column"] == ("price" if starts_with_discovery else "amount")
    assert {(f["id"], f["column"]) for f in history[1:]} == {(history[1]["id"], "price")}
    assert [finding["status"] for finding in history[2:]] == ["open", "open"]
    assert cli("decide", "approve", history[-1]["id"]).code == 0
    run_on({"lines": lines}, tables=tables)
    expected_price = str(correct_lines.loc[41, "price"])
    cleaned = query("erpclean.db", "SELECT price, _quality FROM clean_lines WHERE line = '41'")
    assert cleaned == [(expected_price, "fixed")]
    run_on({"lines": correct_lines}, tables=tables)
    assert set(get_statuses()) == {"fixed"}


def test_trend_does_not_fall_when_findings_are_not_rechecked():
    frames = {"stock": create_stock(200, 180), "spares": create_stock(10, 2)}
    config = {"tables": dict.fromkeys(frames, POSITIVE_QUANTITY), "report": "report.html"}
    run_on(frames, **config)
    run_on(frames, "--table", "spares", **config)
    run_on({"stock": frames["stock"][:150]}, **config)
    run_on({"stock": frames["stock"].assign(qty=1)}, **config)

    totals = re.findall(r'<b>(\d+)</b><i class="warning"', Path("report.html").read_text("utf-8"))

    assert totals == ["2", "2", "2", "1"]


@pytest.mark.parametrize("slice_rows", [1000, 7])
def test_rows_behind_a_table_level_finding_are_not_ok(slice_rows):
    stock = create_stock(40, None).assign(qty=[-1] * 30 + [5] * 10)
    tables = {"stock": {"role": "stock", "fields": {"item": "item", "quantity": "qty"}}}
    config = {"tables": tables, "slice_rows": slice_rows, "discover": False}

    def read_quality():
        run_on({"stock": stock}, **config)
        return [row[0] for row in query("erpclean.db", "SELECT _quality FROM clean_stock")]

    published_quality = read_quality()

    [finding] = get_findings()
    expected = [{"error": "invalid", "warning": "suspect"}[finding["severity"]]] * 30 + ["ok"] * 10
    assert finding["key"] == {}
    assert published_quality == expected
    assert list(erpclean.check({"stock": stock}, config).cleaned("stock")["_quality"]) == expected
    assert cli("decide", "accept", finding["id"]).code == 0
    assert read_quality() == ["ok"] * 40


def test_accepted_finding_on_a_lost_row_stays_settled_until_undone():
    stock, tables = create_stock(200, 180), {"stock": POSITIVE_QUANTITY}
    run_on({"stock": stock}, tables=tables)
    run_on({"stock": stock[:150]}, tables=tables)
    [finding] = get_findings()

    for action, expected_settled in (("accept", 1), ("undo", 0)):
        assert cli("decide", action, finding["id"]).code == 0
        assert [run_on({}, tables=tables)["fixed"] for _ in range(2)] == [0, 0]
        sql = "SELECT status, settled FROM erpclean_finding WHERE until_run IS NULL"
        assert query("erpclean.db", sql) == [("not-rechecked", expected_settled)]
