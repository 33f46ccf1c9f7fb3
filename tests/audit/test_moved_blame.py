"""A decision on a rule's finding that discovery moved, when it is not moved on a later night."""

from pathlib import Path

import pandas as pd
import pytest

from support import cli, write_config


@pytest.fixture
def lines():
    """Row 41 has 37 typed as 73, and its tax bears the amount out."""
    quantity = pd.Series([37 if row == 41 else 5 + row * 37 % 91 for row in range(200)])
    price = pd.Series([10 + row * 53 % 89 for row in range(200)])
    frame = pd.DataFrame({"line": range(200), "quantity": quantity, "price": price, "note": "a"})
    frame["item"] = [f"A{row}" for row in range(200)]
    frame["amount"] = quantity * price
    frame["tax"] = frame["amount"] / 4
    frame.at[41, "quantity"] = 73
    return frame


def night(lines, discover):
    Path("erp").mkdir(exist_ok=True)
    lines.to_csv("erp/lines.csv", index=False)
    fields = {name: name for name in ("quantity", "price", "amount", "item")}
    tables = {"lines": {"key": "line", "role": "sale", "fields": fields}}
    write_config(source="erp", discover=discover, report="", layout="none", tables=tables)
    assert cli("run").code == 0
    found = cli("findings", "--all", "--format", "json").json
    return {own["column"]: own for own in found if own["rule"] == "line-amount-mismatch"}


@pytest.mark.parametrize(("discover", "column"), [(True, "quantity"), (False, "amount")])
def test_an_approval_stands_when_the_blame_moves(lines, discover, column):
    assert cli("decide", "approve", night(lines, discover)[column]["id"]).code == 0
    lines.at[41, "note"] = "b"

    for _ in range(2):
        after = night(lines, not discover)
        assert after.keys() == {"quantity", "amount"}
        assert after[column]["status"] == "approved"
        assert [name for name, own in after.items() if own["applied"]] == [column]


def test_it_lapses_when_a_value_that_the_rule_used_changes(lines):
    assert cli("decide", "approve", night(lines, True)["quantity"]["id"]).code == 0
    lines.at[41, "price"] += 1

    after = night(lines, False)

    assert (after["amount"]["status"], after["quantity"]["applied"]) == ("new", False)


def test_no_discount_is_spoken_of_where_the_table_has_none(lines):
    assert "discount" not in night(lines, False)["amount"]["message"]
