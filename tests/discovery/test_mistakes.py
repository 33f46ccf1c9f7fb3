"""Each kind of mistake is found once, with its value; its near miss is left alone."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pandas as pd
import pytest

import erpclean
from support import found


def learned(frames, *fields, **config):
    run = erpclean.check(frames, {"layout": "none"} | config)
    assert not run.findings["applied"].any()
    return found(run, "table", "column", *fields)


def times(factor):
    return lambda value: format((Decimal(value) * Decimal(factor)).normalize(), "f")


def test_the_untouched_tables_have_no_findings(shop):
    assert learned(shop) == []


@pytest.mark.parametrize(
    ("table", "column", "damage", "rule", "words"),
    [
        ("lines", "price", times("100"), "formula-broken", "a decimal slip"),
        ("lines", "quantity", times("1000"), "formula-broken", "a mix-up of units"),
        ("lines", "amount", lambda v: v[1] + v[0] + v[2:], "formula-broken", "swapped digits"),
        ("lines", "quantity", lambda v: v + " kg", "value-not-plain", "text typed"),
        ("lines", "price", lambda v: "待定", "value-not-plain", "plain number"),
        ("lines", "amount", lambda v: "", "value-unexpectedly-blank", "is blank"),
        ("lines", "unit", lambda v: "KG" if v != "KG" else "PC", "dependency-broken", "wrong pick"),
        ("lines", "due", lambda v: "2023" + v[4:], "date-unusual", "a wrong year"),
        ("lines", "item", lambda v: v.replace("1", "l", 1), "reference-unmatched", "a digit"),
        ("orders", "total", times("10"), "formula-broken", "a decimal slip"),
        ("orders", "tax", times("0.1"), "formula-broken", "0.13 × total"),
        ("orders", "ordered", lambda v: "2025" + v[4:], "date-unusual", "a wrong year"),
        ("orders", "status", lambda v: v[:2] + v[3:], "spelling-variant", "a typo"),
        ("orders", "status", str.upper, "spelling-variant", "case"),
        ("items", "item", lambda v: v.replace("-", "_"), "pattern-broken", "AA-9999"),
    ],
)
def test_one_mistake_gives_one_finding_with_the_right_value(
    shop, table, column, damage, rule, words
):
    right = shop[table].at[41, column]
    shop[table].at[41, column] = damage(right)

    ((*place, message),) = learned(shop, "rule", "kind", "severity", "proposed", "message")

    assert place == ["43", table, column, rule, "learned", "warning", right.removesuffix(".0")]
    assert words in message


def test_a_large_order_is_no_error_but_a_price_100_times_the_usual_is(shop):
    lines = shop["lines"]
    right = lines.at[9, "price"]
    for row, column in [(7, "quantity"), (9, "price")]:
        for name in (column, "amount"):
            lines.at[row, name] = times("100")(lines.at[row, name])

    assert learned({"lines": lines}, "rule", "proposed") == [
        ("11", "lines", "price", "number-unusual", right)
    ]


def test_a_header_total_that_differs_from_its_lines_is_found(shop):
    orders = shop["orders"] = shop["orders"].drop(columns="tax")
    right, orders.at[20, "total"] = orders.at[20, "total"], "777.77"

    assert learned(shop, "proposed") == [("22", "orders", "total", right)]


@pytest.mark.parametrize("damage", [times("10"), lambda v: "N/A"])
def test_the_line_is_blamed_when_a_slip_in_it_explains_its_header(shop, damage):
    shop["orders"] = shop["orders"].drop(columns="tax")
    lines = shop["lines"] = shop["lines"][["line", "order_no", "amount"]].copy()
    right = lines.at[41, "amount"]
    lines.at[41, "amount"] = damage(right)

    assert learned(shop, "proposed") == [("43", "lines", "amount", right.removesuffix(".0"))]


def test_each_group_may_keep_a_rate_and_a_term_of_its_own():
    draw = random.Random(1)
    terms = {"North": (0.13, 30), "South": (0.09, 45), "East": (0.06, 60), "West": (0.03, 14)}
    rows = []
    for supplier in draw.choices(list(terms), k=400):
        net, billed = draw.randint(10_000, 900_000) / 100, date(2024, 1, 1)
        billed += timedelta(draw.randint(0, 700))
        rate, days = terms[supplier]
        rows.append((supplier, net, round(net * rate, 2), billed, billed + timedelta(days)))
    frame = pd.DataFrame(rows, columns=["supplier", "net", "tax", "billed", "due"]).astype(str)
    tax, due = frame.at[3, "tax"], frame.at[8, "due"]
    frame.at[3, "tax"], frame.at[8, "due"] = times("10")(tax), "2031" + due[4:]

    assert learned({"t": frame}, "proposed") == [("10", "t", "due", due), ("5", "t", "tax", tax)]


def test_a_tree_finds_a_discount_that_three_columns_decide():
    draw = random.Random(1)
    rows = [
        (draw.choice("ABC"), draw.choice(["cash", "bill"]), draw.randint(1, 60)) for _ in range(900)
    ]
    frame = pd.DataFrame([("A", "cash", 50), *rows], columns=["credit", "payment", "quantity"])
    steps = (frame["credit"] == "A") * 1 + (frame["payment"] == "cash") + (frame["quantity"] >= 30)
    frame["discount"] = 5 * steps
    frame.at[0, "discount"] = 5

    ((*place, message),) = learned({"t": frame}, "proposed", "message")

    assert place == ["2", "t", "discount", "15"]
    assert "quantity ≥ 30" in message


def test_exceptions_that_come_in_one_batch_are_no_mistakes(shop):
    orders = shop["orders"]
    orders.loc[100:105, "tax"] = (orders["total"].astype(float) * 0.09).round(2).astype(str)

    assert learned(shop) == []


def test_a_rare_spelling_that_another_column_confirms_is_no_typo():
    towns = {f"C{n:02}": ["Hamburg", "Dresden", "Leipzig"][n % 3] for n in range(30)}
    rows = [(customer, town) for customer, town in towns.items() for _ in range(15)]
    frame = pd.DataFrame([*rows, *[("C30", "Homburg")] * 4], columns=["customer", "town"])
    frame.at[0, "town"] = "Hamburk"

    assert learned({"t": frame}, "proposed") == [("2", "t", "town", "Hamburg")]


def test_two_columns_together_decide_a_third():
    rates = {
        (a, b): (3 * n + 7 * m) % 20 for n, a in enumerate("ABCD") for m, b in enumerate("xyz")
    }
    frame = pd.DataFrame(
        [(*key, rate) for key, rate in rates.items()] * 25, columns=["grade", "terms", "rate"]
    )
    frame.at[4, "rate"] = 11

    assert learned({"t": frame}, "proposed") == [("6", "t", "rate", "10")]


def test_a_stray_price_is_odd_only_for_an_item_whose_price_never_varies():
    draw = random.Random(1)
    rows = [
        (f"P{n}", round(10.37 * n + (draw.randint(1, 6) if n % 2 else 0), 2))
        for n in range(1, 21)
        for _ in range(80)
    ]
    frame = pd.DataFrame(rows, columns=["item", "price"])
    frame.loc[[0, 80], "price"] = [19.99, 27.74]

    assert learned({"t": frame}, "proposed") == [("82", "t", "price", "20.74")]


def test_a_word_among_a_masters_numeric_keys_is_a_code():
    codes = [*map(str, range(30001, 30060)), "NA"]
    tables = {"items": pd.DataFrame({"item": codes}), "stock": pd.DataFrame({"item": codes * 3})}

    assert learned(tables) == []


def test_a_repeated_key_is_found_though_none_is_declared(shop):
    lines = shop["lines"]
    lines.at[300, "line"] = "17"

    assert learned({"lines": lines}, "rule") == [
        ("18", "lines", "line", "key-repeated"),
        ("302", "lines", "line", "key-repeated"),
    ]


def test_the_finding_is_explained_in_chinese(shop):
    shop["lines"].at[0, "amount"] = times("10")(right := shop["lines"].at[0, "amount"])

    ((*_, message),) = learned(shop, "message", language="zh")

    assert "在 600 行中有 599 行满足：amount = quantity × price" in message
    assert message.endswith(f"改为“{right}”即可吻合，疑似小数点错位。")


def test_a_rule_that_names_no_value_is_given_the_one_that_fits(shop):
    right, shop["lines"].at[5, "quantity"] = shop["lines"].at[5, "quantity"], "N/A"
    typed = {"lines": {"columns": {"quantity": {"type": "integer"}}}}

    assert learned(shop, "rule", "repair", "proposed", tables=typed) == [
        ("7", "lines", "quantity", "value-unparseable", "suggested", right)
    ]


def test_a_rule_that_only_reports_is_given_it_too(shop):
    right, shop["lines"].at[5, "quantity"] = shop["lines"].at[5, "quantity"], ""
    required = {"lines": {"columns": {"quantity": {"required": True}}}}

    assert learned(shop, "rule", "severity", "repair", "proposed", tables=required) == [
        ("7", "lines", "quantity", "value-required-missing", "error", "suggested", right)
    ]


def test_a_declared_check_stays_where_the_user_put_it(shop):
    shop["lines"].at[5, "quantity"] = times("10")(shop["lines"].at[5, "quantity"])
    checked = {"lines": {"checks": ["abs(quantity * price - amount) < 0.01"]}}

    findings = erpclean.check(shop, {"layout": "none", "tables": checked}).findings

    assert findings.loc[findings["kind"] == "rule", "rule"].tolist() == ["check-failed"]
    assert findings.loc[findings["kind"] == "rule", "column"].isna().all()


def test_a_cell_that_a_rule_flagged_is_left_to_it(shop):
    shop["lines"].at[5, "quantity"] = "5000"
    limited = {"lines": {"columns": {"quantity": {"max": 100}}}}

    assert learned(shop, "rule", tables=limited) == [
        ("7", "lines", "quantity", "value-out-of-range")
    ]


def test_a_name_is_not_spaced_anew_to_fit_the_others():
    first, second = ["Dale", "Crane", "Holt", "Brook"], ["Mills", "Weavers", "Yarns"]
    names = [f"{first[n % 4]} {second[n % 3]} {n + 10}" for n in range(57)]
    names += ["Elm Mills 122", "Elm Weavers 43", "Elm Trims 10"]

    assert not any(p for *_, p in learned({"t": pd.DataFrame({"name": names})}, "proposed"))
