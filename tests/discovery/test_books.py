"""Accounts, wages and lists of goods, as clerks keep them."""

import random
from datetime import timedelta

import pytest

from .test_relations import START, assert_mended, cents, judged, table

pytestmark = pytest.mark.filterwarnings("error")


def ledger(voucher):
    draw, owed, rows = random.Random(1), {}, []
    for number in range(1, 600):
        firm, amount = draw.choice(["东方", "长江", "大地", "红星"]), draw.randint(1200, 9800)
        billed = draw.random() < 0.6
        owed[firm] = owed.get(firm, 0) + (amount if billed else -amount)
        sides = (amount, "") if billed else ("", amount)
        rows.append((firm, voucher.format(number), START + timedelta(number), *sides, owed[firm]))
    return {"t": table(rows, "firm voucher day debit credit balance")}


@pytest.mark.parametrize("voucher", ["记-{:04}", "转字{}号", "INV {:05}"])
@pytest.mark.parametrize(("column", "wrong"), [("balance", "7"), ("day", "2025-04-11")])
def test_numbers_with_a_word_before_them_put_the_rows_in_order(voucher, column, wrong):
    assert_mended(ledger(voucher), "t", 100, column, wrong)


def test_names_that_end_in_a_size_are_no_key_and_still_show_the_size():
    kinds = ["圆钢", "方管", "角铁", "扁铝", "铜棒", "槽钢", "垫片", "螺杆", "轴套"]
    rows = [(f"{kinds[n % 9]}Φ{n}", n) for n in range(120, 420)]

    assert_mended({"t": table([*rows, rows[50]], "name size")}, "t", 5, "size", "")


@pytest.mark.parametrize("rate", [0.03, 0.13])
def test_a_long_sum_may_have_a_term_that_is_a_share_of_another(rate):
    draw, rows = random.Random(1), []
    for _ in range(300):
        net, freight, packing = (draw.randint(1000, 900_000) / 100 for _ in range(3))
        terms = net, cents(net * rate), freight, packing
        rows.append((*terms, cents(sum(terms))))

    assert_mended({"t": table(rows, "net tax freight packing due")}, "t", 7, "due", "")


@pytest.fixture
def goods():
    """Names of which many are one character apart, and some are seldom used."""
    often = [metal + form for metal in ("不锈钢", "碳素钢", "合金钢") for form in "板管棒带"]
    names = often * 40 + ["不锈钢丝", "碳素钢丝", "合金钢丝"] * 4
    return {"t": table([[name] for name in names], "name")}


@pytest.mark.parametrize("wrong", ["不绣钢板", "不锈刚板", "不锈钢钢板"])
def test_a_character_that_sounds_the_same_is_a_typo(goods, wrong):
    assert_mended(goods, "t", 0, "name", wrong)


def test_a_character_that_sounds_otherwise_is_another_thing(goods):
    goods["t"].at[0, "name"] = "不锈钢网"

    assert judged(goods) == []


def test_people_may_have_names_that_sound_the_same():
    names = [last + first for last in "张王李赵陈" for first in ("伟", "丽娟", "国强", "敏")]

    assert judged({"t": table([[n] for n in [*names * 20, "张玮", "王莉娟"]], "clerk")}) == []


@pytest.fixture
def weighings():
    draw = random.Random(1)
    rows = [(draw.randint(120, 9000) / 10, draw.randint(200, 900) / 100) for _ in range(200)]
    cells = [(f"{kg:g} kg", price, f"{cents(kg * price):g}元") for kg, price in rows]
    return {"t": table(cells, "weight price amount")}


@pytest.mark.parametrize(
    ("column", "wrong"),
    [("amount", ""), ("amount", lambda v: v.replace(".", "")), ("weight", str.upper)],
)
def test_a_unit_in_every_cell_is_read_past_and_proposed(weighings, column, wrong):
    assert_mended(weighings, "t", 3, column, wrong)


def test_another_unit_is_not_just_renamed(weighings):
    weights = weighings["t"][["weight"]].copy()
    weights.at[3, "weight"] = "500 g"

    assert judged({"t": weights}) == [("5", "t", "weight", None)]


def test_a_column_of_mixed_units_is_left_alone(weighings):
    weighings["t"].loc[::4, "weight"] = [f"{n * 50} g" for n in range(1, 51)]

    assert judged(weighings) == []


@pytest.fixture
def receipts():
    draw, rows = random.Random(1), []
    for _ in range(500):
        due, delay = START + timedelta(draw.randrange(600)), draw.randint(-9, 5)
        size = draw.randint(100, 900) / 10
        measured, low, high = (cents(size + n) for n in (draw.gauss(0, 0.35), -0.5, 0.5))
        flags = "late" if delay > 0 else "in time", "pass" if low <= measured <= high else "fail"
        rows.append((due, due + timedelta(delay), low, high, measured, *flags))
    return {"t": table(rows, "due came low high measured timing result")}


@pytest.mark.parametrize(
    ("column", "right", "wrong"),
    [("timing", "late", "in time"), ("result", "fail", "pass"), ("result", "pass", "fail")],
)
def test_a_flag_may_compare_two_columns_or_a_value_with_its_limits(receipts, column, right, wrong):
    row = receipts["t"].index[receipts["t"][column] == right][0]

    assert_mended(receipts, "t", row, column, wrong)


def test_concessions_that_recur_are_meant(receipts):
    frame = receipts["t"]
    frame.loc[frame.index[frame["result"] == "fail"][::6], "result"] = "pass"

    assert judged(receipts) == []


def test_zero_is_not_proposed_for_a_column_that_never_holds_it():
    draw = random.Random(1)
    counts = [draw.randint(11, 500) for _ in range(400)]
    done = [0 if n % 12 == 0 else c // 2 if n % 12 == 1 else c for n, c in enumerate(counts)]
    frame = table(zip(counts, done, strict=True), "quantity completed")
    frame.at[12, "quantity"] = "TBD"

    assert judged({"t": frame}) == [("14", "t", "quantity", None)]


@pytest.fixture
def sales():
    """Each item has a new price every 100 days, and few sales at any one price."""
    draw, items = random.Random(1), [f"IT-{n}" for n in range(10, 50)]
    prices = {(item, n): draw.randint(1000, 90_000) / 100 for item in items for n in range(5)}
    listed = [
        (item, START + timedelta(100 * n), START + timedelta(100 * n + 99), price)
        for (item, n), price in prices.items()
    ]
    sold = [(draw.choice(items), draw.randrange(500)) for _ in range(600)]
    lines = [(item, START + timedelta(day), prices[item, day // 100]) for item, day in sold]
    return {
        "prices": table(listed, "item valid_from valid_to list_price"),
        "lines": table(lines, "item day price"),
    }


@pytest.mark.parametrize("wrong", ["", "77.7"])
def test_a_line_has_the_price_that_the_list_had_in_force(sales, wrong):
    assert_mended(sales, "lines", 9, "price", wrong)


def test_a_line_after_the_last_price_ran_out_may_have_any(sales):
    sales["lines"].loc[600] = ["IT-10", str(START + timedelta(505)), "412.35"]

    assert judged(sales) == []
