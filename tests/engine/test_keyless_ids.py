"""Findings on a table with no key keep their ids and decisions when its columns change."""

from pathlib import Path

import pandas as pd
import pytest

from support import cli, query, write_config

# The ids that erpclean gave to the findings on `stock` when it wrote format 0001.
FORMAT_0001_IDS = ["6def2122f5683491", "e22b9ee2638b8dc7", "0d349c0fe584ca03", "f5dc3de96f4b3419"]
LAYOUT_CHANGES = {
    "add-empty": lambda frame: frame.assign(comment=None),
    "add-filled": lambda frame: frame.assign(plant="P1"),
    "remove-empty": lambda frame: frame.drop(columns="unused"),
    "remove-filled": lambda frame: frame.drop(columns="lot"),
    "rename": lambda frame: frame.rename(columns={"lot": "batch"}),
    "reorder": lambda frame: frame[frame.columns[::-1]],
}


@pytest.fixture
def stock():
    """Has an empty column, a blank cell, and two identical rows."""
    return pd.DataFrame(
        {
            "item": ["A", "B", "C", "C", "D"],
            "bin": ["1", "1", "2", "2", "3"],
            "lot": ["L1", None, "L3", "L3", "L4"],
            "qty": [-1, -1, -3, -3, 8],
            "unused": None,
        }
    )


def run_on(stock, **column_settings):
    stock.to_csv(Path("stock.csv"), index=False)
    tables = {"stock": {"columns": {"qty": {"min": 0}} | column_settings}}
    write_config(source="stock.csv", layout="none", report="", tables=tables)
    assert cli("run").code == 0
    findings = cli("findings", "--all", "--format", "json").json
    return sorted(findings, key=lambda finding: int(finding["key"]["_row"]))


def decide_findings(findings):
    assert cli("decide", "correct", findings[0]["id"], "--value", "11").code == 0
    assert cli("decide", "accept", findings[1]["id"]).code == 0
    assert cli("decide", "correct", findings[3]["id"], "--value", "33").code == 0


def test_ids_are_those_of_format_0001(stock):
    assert [finding["id"] for finding in run_on(stock)] == FORMAT_0001_IDS


@pytest.mark.parametrize("change_name", LAYOUT_CHANGES)
def test_decisions_survive_a_layout_change(stock, change_name):
    original_findings = run_on(stock)
    decide_findings(original_findings)

    for frame in (*[LAYOUT_CHANGES[change_name](stock)] * 2, stock):
        findings = run_on(frame)

        assert [f["id"] for f in findings] == [f["id"] for f in original_findings]
        assert [f["status"] for f in findings] == ["approved", "accepted", "open", "approved"]
        cleaned = query("erpclean.db", "SELECT qty FROM clean_stock")
        assert [row[0] for row in cleaned] == ["11", "-1", "-3", "33", "8"]


def test_decision_follows_its_row_when_rows_are_reordered_too(stock):
    decide_findings(run_on(stock))

    run_on(stock.assign(comment=None).iloc[[4, 1, 0, 2, 3]])

    cleaned = query("erpclean.db", "SELECT item, qty FROM clean_stock WHERE item < 'C'")
    assert dict(cleaned) == {"A": "11", "B": "-1"}


def test_decision_does_not_move_to_a_different_row(stock):
    decide_findings(run_on(stock))

    run_on(pd.DataFrame({"part": list("VWXYZ"), "qty": stock["qty"]}))

    assert query("erpclean.db", "SELECT count(*) FROM clean_stock WHERE qty = '11'") == [(0,)]


def test_renaming_the_flagged_column_fixes_nothing(stock):
    for column_name in ("qty", "on_hand"):
        stock[:2].rename(columns={"qty": column_name}).to_csv("stock.csv", index=False)
        tables = {"stock": {"role": "stock", "fields": {"item": "item", "quantity": column_name}}}
        write_config(source="stock.csv", report="", tables=tables)
        summary = cli("run", "--json").json

    assert (summary["new"], summary["fixed"]) == (2, 0)


def test_decisions_survive_when_a_column_becomes_secret(stock):
    decide_findings(run_on(stock))

    findings = run_on(stock, lot={"semantic_type": "secret"})

    assert [f["status"] for f in findings] == ["approved", "accepted", "open", "approved"]
