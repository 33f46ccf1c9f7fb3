"""Running balances, measures in proportion, and a rule's suggestion that the data refutes."""

import random

import pandas as pd
import pytest

import erpclean
from support import found

pytestmark = pytest.mark.filterwarnings("error")


def judged(frame, *fields):
    return found(erpclean.check({"t": frame}, {"layout": "none"}), "column", "proposed", *fields)


def ledger(items=1, unused=""):
    draw, left, rows = random.Random(2), {}, []
    for number in range(400):
        item, moved = f"IT-{draw.randrange(items)}", round(draw.lognormvariate(5, 1.3), 2)
        sign = draw.choice([1, -1])
        left[item] = round(left.get(item, 90_000) + sign * moved, 2)
        sides = (moved, unused)[::sign]
        rows.append((number + 1, item, *sides, left[item]))
    return pd.DataFrame(rows, columns=["entry", "item", "received", "issued", "left"]).astype(str)


@pytest.mark.parametrize("column", ["received", "issued", "left"])
@pytest.mark.parametrize(("items", "unused"), [(1, "0"), (12, "")])
def test_a_slip_in_a_ledger_is_blamed_once_in_any_row_order(column, items, unused):
    frame = ledger(items, unused)
    assert judged(frame) == []
    row = next(n for n in range(200, 400) if frame.at[n, column] != unused)
    right = frame.at[row, column]
    frame.at[row, column] = right[1] + right[0] + right[2:]

    for rows in (frame, frame.sample(frac=1, random_state=0)):
        ((_, *cell, message),) = judged(rows, "message")
        assert cell == [column, right.removesuffix(".0")]
        assert "previous left + received − issued" in message


def test_a_count_may_set_the_balance_anew():
    frame = ledger(unused="0")
    left = frame["left"].astype(float)
    frame.loc[200, ["received", "issued"]] = "0"
    frame.loc[200:, "left"] = (left[200:] + 17).round(2).astype(str)
    assert judged(frame) == []


def test_rows_that_are_backdated_or_left_out_are_no_slips():
    frame = ledger().drop([100, 300])
    frame.loc[[50, 51], "entry"] = ["52", "51"]
    assert judged(frame) == []


def work():
    draw = random.Random(3)
    pace = {f"IT-{number}": draw.uniform(0.1, 2) for number in range(20)}
    orders = [(draw.choice(list(pace)), draw.choice([20, 50, 150, 400, 900])) for _ in range(400)]
    rows = [(*own, round(own[1] * pace[own[0]] * draw.uniform(0.85, 1.15), 1)) for own in orders]
    return pd.DataFrame(rows, columns=["item", "quantity", "hours"])


@pytest.mark.parametrize("factor", [10, 2])
def test_hours_out_of_proportion_tenfold_are_a_slip_but_a_slow_job_is_not(factor):
    frame = work()
    row = frame.index[frame["quantity"] == 50][0]
    right = frame.at[row, "hours"]
    frame.at[row, "hours"] = round(right * factor, 1)
    assert judged(frame.astype(str)) == [(str(row + 2), "hours", f"{right:g}")] * (factor == 10)


@pytest.mark.parametrize(("word", "proposals"), [("Britol", ["Bristol"]), ("Boston", [])])
def test_a_typo_shows_in_a_short_table(word, proposals):
    frame = pd.DataFrame({"city": ["Bristol", "Nantes", "Porto", "Leeds"] * 6 + [word]})
    assert [proposed for *_, proposed in judged(frame)] == proposals


@pytest.mark.parametrize("column", ["quantity", "amount"])
def test_a_right_amount_is_not_bent_to_fit_a_mistyped_quantity(shop, column):
    lines = shop["lines"]
    right = lines.at[41, column]
    lines.at[41, column] = f"{float(right) * 10:g}"
    fields = {name: name for name in ("item", "quantity", "price", "amount")}
    config = {"tables": {"lines": {"key": "line", "role": "sale", "fields": fields}}}

    findings = erpclean.check({"lines": lines}, config).findings

    assert findings[["rule", "severity", "column", "proposed"]].to_numpy().tolist() == [
        ["line-amount-mismatch", "error", column, right]
    ]
