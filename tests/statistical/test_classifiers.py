"""The classifiers, as a configuration declares them."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from erpclean import ConfigError
from support import check, cli, found, query, write_config

INPUTS = {"column": "discount", "from": ["credit", "payment", "quantity"]}
BINNED = INPUTS | {"bin": {"quantity": 3000}}

pytestmark = pytest.mark.filterwarnings("error")


def orders(count=600, seed=0):
    random = np.random.default_rng(seed)
    credit, payment = random.choice(list("ABC"), count), random.choice(["cash", "account"], count)
    quantity = random.integers(1, 61, count) * 100
    steps = (credit == "A") * 1 + (payment == "cash") + (quantity >= 3000) * (credit != "C")
    discount = np.array(["none", "low", "mid", "high"])[steps]
    columns = {"credit": credit, "payment": payment, "quantity": quantity, "discount": discount}
    return pd.DataFrame({"id": range(count), **columns})


def spoiled(frame):
    frame = frame.copy()
    frame.loc[0] = [0, "C", "account", 500, "high"]
    return frame


def judge(frame, entry, others=None, **more):
    return check({"t": frame, **(others or {})}, {"t": {"key": "id", "classify": entry}}, **more)


@pytest.mark.parametrize("method", ["tree", "bp", "bayes", "auto"])
@pytest.mark.parametrize("entry", [INPUTS, BINNED], ids=["threshold", "binned"])
def test_a_wrong_value_is_found_and_only_proposed(method, entry):
    run = judge(spoiled(orders()), entry | {"method": method})
    assert found(run, "rule", "proposed", "repair", "applied") == [
        ("0", f"mismatch-{method}", "none", "suggested", False)
    ]


def test_the_finding_gives_the_counts_behind_it():
    frame = spoiled(orders())
    alike = len(frame.query("credit == 'C' and payment == 'account'"))
    ((_, message),) = found(judge(frame, BINNED), "message")
    assert message.startswith(f"discount is high, but {alike - 1} of the {alike} rows with ")
    assert "credit C" in message and "payment account" in message


def test_a_row_does_not_vouch_for_itself_even_without_a_key():
    frame = spoiled(orders())[["credit", "payment", "quantity", "discount"]]
    frame["quantity"] = np.where(frame["quantity"] >= 3000, "many", "few")
    run = check({"t": frame}, {"t": {"classify": INPUTS | {"prune": False}}})
    assert found(run, "proposed") == [("2", "none")]


def test_an_identifier_among_the_inputs_is_left_out():
    frame = spoiled(orders()).assign(number=lambda f: "SO-" + f["id"].astype(str))
    run = judge(frame, {"column": "discount"})
    assert found(run) == [("0",)]
    assert "number is left out" in run.notes[0].text.en


def test_an_input_with_many_values_does_not_win_by_chance():
    random = np.random.default_rng(0)
    first, second = random.integers(0, 8, (2, 3000))
    # Neither input says much alone.
    grade = (first + second % 7) % 8
    grade[0] = (grade[0] + 1) % 8
    columns = {"a": first, "b": second, "grade": grade, "item": random.integers(0, 450, 3000)}
    frame = pd.DataFrame(columns).map("K{}".format).assign(id=range(3000))
    assert found(judge(frame, {"column": "grade"})) == [("0",)]


@pytest.mark.parametrize("method", ["tree", "bp", "bayes"])
def test_a_rare_value_that_nothing_predicts_is_not_flagged(method):
    frame = orders().assign(discount=lambda f: np.where(f["id"] % 25, "none", "special"))
    run = judge(frame, BINNED | {"method": method})
    assert found(run) == []
    assert "do not predict" in run.not_checked[0].reason.en


def test_a_case_with_two_usual_values_is_left_alone():
    frame = spoiled(orders())
    frame.loc[(frame["credit"] == "B") & (frame["id"] % 4 == 0), "discount"] = "negotiated"
    assert found(judge(frame, BINNED)) == [("0",)]


def test_an_omission_gets_a_proposal_but_a_usual_blank_does_not():
    frame = orders()
    frame.loc[frame["credit"] == "B", "discount"] = None
    frame.loc[0] = [0, "A", "cash", 5000, None]
    assert found(judge(frame, BINNED), "value", "proposed") == [("0", None, "high")]


def test_a_blank_input_is_a_value_of_its_own():
    frame = spoiled(orders()).astype({"quantity": float})
    frame.loc[300:, ["quantity", "discount"]] = [np.nan, "quoted"]
    frame.loc[400, "discount"] = "low"
    assert found(judge(frame, INPUTS), "proposed") == [("0", "none"), ("400", "quoted")]


@pytest.mark.parametrize("method", ["tree", "bp", "bayes"])
def test_an_unseen_category_is_not_checked(method):
    frame = spoiled(orders(20, seed=1))
    frame.loc[1, "credit"] = "D"
    run = judge(frame, BINNED | {"method": method, "train": "good"}, {"good": orders()})
    assert found(run) == [("0",)]
    assert [list(skip.rows) for skip in run.not_checked] == [[1]]


@pytest.mark.parametrize(
    ("frame", "entry", "reason"),
    [
        (orders().assign(discount="none"), {}, "no two different values"),
        (orders(1), {}, "too few"),
        (orders(), {"method": "bp", "epochs": 2}, "did not converge"),
        (orders().assign(discount=lambda f: f["id"] * 1.5), {}, "not classes"),
    ],
)
def test_what_cannot_be_learned_says_why(frame, entry, reason):
    run = judge(frame, BINNED | entry)
    assert found(run) == []
    assert reason in run.not_checked[0].reason.en


@pytest.mark.parametrize("share", [0.01, 0.08])
def test_confidence_in_replacing_a_recurring_value_is_the_held_out_accuracy(share):
    frame = orders(4000)
    wrong = frame.index[: int(4000 * share)]
    frame.loc[wrong, "discount"] = [f"slip {number % 5}" for number in wrong]
    run = judge(frame, BINNED)
    assert len(run.findings) == len(wrong)
    assert run.findings["confidence"].mean() == pytest.approx(1 - share, abs=0.01)


@pytest.mark.parametrize(("above", "kept"), [(0.99, "none"), (1, "high")])
def test_apply_above_repairs_from_a_referenced_table_and_audits_it(above, kept):
    frame = spoiled(orders(3000))
    customers = pd.DataFrame({"code": list("abc"), "credit": list("ABC")})
    frame["customer"] = frame.pop("credit").str.lower()
    with closing(sqlite3.connect("erp.db")) as connection:
        frame.to_sql("orders", connection, index=False)
        customers.to_sql("customers", connection, index=False)
    inputs = {"from": ["customers.credit", "payment", "quantity"], "apply_above": above}
    table = {"key": "id", "columns": {"customer": {"references": "customers.code"}}}
    write_config(
        source="sqlite:///erp.db", tables={"orders": table | {"classify": BINNED | inputs}}
    )
    assert cli("run").code == 0
    assert query("erpclean.db", "SELECT discount FROM clean_orders WHERE id = 0") == [(kept,)]
    changes = query("erpclean.db", "SELECT old_value, new_value FROM erpclean_change")
    assert changes == [("high", "none")] * (kept == "none")
    shown = cli(
        "analyze",
        "tree",
        "orders",
        "--column",
        "discount",
        "--from",
        "customers.credit,payment,quantity",
        "--json",
    )
    assert [own["key"] for own in shown.json["outliers"]] == ["0"]


@pytest.mark.parametrize("method", ["tree", "bp", "bayes"])
def test_row_order_and_slice_size_change_nothing(method):
    frame, entry = spoiled(orders(300)), INPUTS | {"method": method, "seed": 7}
    fields = ("id", "message", "confidence", "proposed")
    whole = found(judge(frame, entry), *fields)
    assert whole
    shuffled = frame.sample(frac=1, random_state=1)
    assert found(judge(shuffled, entry, slice_rows=110), *fields) == whole


@pytest.mark.parametrize(
    "given", [{"quantity": 3000}, {"quantity": ["3000"]}, "quantity=3000", ["quantity = 3000"]]
)
def test_bins_may_be_written_in_any_natural_way(given):
    frame = orders()
    frame.loc[0] = [0, "A", "cash", 2999, "high"]
    ((_, message),) = found(
        judge(frame, INPUTS | {"bin": given, "order": "credit=C,B,A"}), "message"
    )
    assert "quantity < 3000" in message


@pytest.mark.parametrize(("order", "notes"), [("C,B,A", []), ("C,B,a", ["does not list A,"])])
def test_a_value_that_an_order_leaves_out_is_named(order, notes):
    run = judge(orders(), INPUTS | {"order": {"credit": order}})
    assert all(said in note.text.en for said, note in zip(notes, run.notes, strict=True))


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"bin": "quantity"}, "COLUMN=VALUE"),
        ({"bin": {"quantty": 1}}, 'Did you mean "quantity"'),
        ({"from": ["discount"]}, "column to predict"),
        ({"from": ["customers.credit"]}, "refers to no table"),
        ({"train": "absent"}, 'no table "absent"'),
        ({"encoding": "gray"}, "thermometer"),
    ],
)
def test_a_wrong_setting_is_refused(entry, said):
    with pytest.raises(ConfigError, match=said):
        judge(orders(20), INPUTS | entry)


def with_exceptions(value, among=lambda frame: frame["id"] % 40 == 0):
    frame = orders(4000)
    frame["discount"] = frame["discount"].mask(among(frame), value)
    return frame


@pytest.mark.parametrize("method", ["tree", "bp"])
def test_other_rows_wrong_picks_do_not_keep_a_sure_proposal_from_being_applied(method):
    right = orders(4000)["discount"]
    frame = with_exceptions(right.map({"none": "mid", "low": "high", "mid": "none", "high": "low"}))
    run = judge(frame, BINNED | {"method": method, "apply_above": 0.99})
    assert (run.cleaned("t")["discount"] != right).sum() < 20


def test_a_recurring_value_of_its_own_is_not_replaced():
    run = judge(with_exceptions("negotiated"), BINNED | {"apply_above": 0.99})
    assert len(run.findings) == 100 and not run.findings["applied"].any()


def test_nor_are_the_exceptions_that_one_kind_of_row_has():
    frame = with_exceptions("high", lambda f: (f["credit"] == "C") & (f["id"] % 25 == 0))
    run = judge(frame, BINNED | {"apply_above": 0.99})
    assert len(run.findings) and not run.findings["applied"].any()
