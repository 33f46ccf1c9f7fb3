"""Switching and tuning rules, users' own rules, questions, ranks and what is not checked."""

from pathlib import Path

import pytest

import erpclean
from erpclean_rules.manufacturing import running
from plants import judge, listing
from support import cli

ZEROS = "parent, component, quantity\n" + "".join(f"A, C{n}, 0\n" for n in range(30))
PLUGIN = """
from erpclean_rules.plugins import rule

@rule("too-many", role="bom", field="quantity", message="{parent} takes {value} of {component}.")
def too_many(lines):
    return lines["live"] & (lines["quantity"] > %s)
"""


def test_rules_are_switched_and_tuned_from_a_file_and_a_silenced_rule_fixes_nothing():
    Path("erp").mkdir()
    Path("erp/buy.csv").write_text(
        "n,item,price,due,closed\n3,C,1,2026-06-20,0\n4,C,1,never,0\n2,B,-1,,0\n"
    )
    config = """
source: erp
as_of: 2026-06-30
discover: false
conventions: {top_level: 0}
tables:
  buy: {key: n, role: purchase, fields: {item: item, price: price, due: due, closed: closed}}
"""
    Path("config.yaml").write_text(config)
    assert cli("run").code == 0
    tuned = "rules: {value-unparseable: off, price-not-positive: error, order-overdue: {days: 5}}"
    Path("config.yaml").write_text(config + tuned)

    assert cli("run").code == 0

    found = cli("findings", "--format", "json", "--all").json
    assert {(f["rule"], f["severity"], f["status"]) for f in found} == {
        ("value-unparseable", "error", "not-rechecked"),
        ("price-not-positive", "error", "open"),
        ("order-overdue", "warning", "new"),
    }


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"bom-cyle": "off"}, 'Did you mean "bom-cycle"'),
        ({"order-overdue": {"ratio": 2}}, "no such threshold"),
        ({"order-overdue": "fatal"}, "rules.order-overdue.severity"),
    ],
)
def test_a_wrong_rule_setting_is_explained(rules, expected):
    with pytest.raises(erpclean.ConfigError, match=expected):
        judge({"item": "item\nA"}, rules=rules)


def test_a_learned_rule_can_be_switched_off():
    table = {"readings": "size\n" + "5\n6\n" * 20 + "900"}
    sigma = {"readings": {"outliers": {"method": "sigma", "columns": "size"}}}

    assert listing(judge(table, sigma), "rule") == [("readings", 41, "outlier-sigma")]
    assert judge(table, sigma, rules={"outlier-sigma": "off", "date-unusual": "off"}).findings.empty


def test_rows_of_one_key_keep_their_own_ids_though_duplicates_are_not_reported():
    sales = {"sale": "item, price\nA, 0\nA, -1"}

    run = judge(sales, {"sale": {"key": "item"}}, rules={"key-duplicate": "off"})

    assert run.findings["id"].nunique() == 2


def test_where_most_rows_break_a_rule_one_question_is_asked():
    [(table, row, message)] = listing(judge({"bom": ZEROS}), "message")

    assert (table, row) == ("bom", 0)
    assert message.startswith("30 of 30 rows in bom.quantity")


@pytest.mark.parametrize(
    ("bom", "settings", "count"),
    [
        (ZEROS, {"rules": {"bom-quantity-invalid": {"every_row": True}}}, 30),
        (ZEROS + "".join(f"B, C{n}, 1\n" for n in range(30)), {}, 30),
        (ZEROS[: ZEROS.index("A, C9")], {}, 9),
        (ZEROS, {"tables": {"bom": {"columns": {"quantity": {"min": 1}}}}}, 31),
    ],
    ids=["asked for", "only half", "tiny", "declared"],
)
def test_no_question_stands_in_for_rows_that_should_be_listed(bom, settings, count):
    assert len(judge({"bom": bom}, **settings).findings) == count


def test_findings_that_were_held_back_for_a_question_are_all_listed_if_none_is_due(monkeypatch):
    monkeypatch.setattr(running, "_WORDED_AT_ONCE", 3)

    run = judge({"sale": "item, price\n" + "A, 0\nA, 1\nA, 1\n" * 10}, slice_rows=4)

    assert [row for _, row in listing(run)] == list(range(1, 30, 3))


def test_blockers_rank_first_and_then_what_more_products_and_orders_use():
    texts = {
        "bom": """parent, component, quantity
            P1, RARE, 1
            P2, COMMON, 1
            P3, COMMON, 1
            P4, BUSY, 1
            RARE, X, -1
            COMMON, X, -2
            BUSY, X, -3
            LOOP, LOOP, 1""",
        "work_order": "order, item, closed\n1, P4, 0\n2, P4, 0\n3, P1, 1\n4, P1, 1\n5, P1, 1",
    }

    assert judge(texts).findings["value"].tolist() == ["LOOP", "-3", "-2", "-1"]


def test_rules_without_their_fields_are_reported_once_and_only_for_roles_that_are_there():
    run = judge({"bom": "parent, component, quantity\nA, B, 1"})

    reasons = {skip.scope.rule: skip.reason.en for skip in run.not_checked}
    assert len(reasons) == len(run.not_checked)
    assert reasons["bom-scrap-out-of-range"].endswith(": scrap.")
    assert not reasons.keys() & {"bom-cycle", "bom-quantity-invalid", "stock-negative"}


def test_a_users_own_rule_runs_and_can_be_tuned():
    Path("mine.py").write_text(PLUGIN % 10)
    bom = "parent, component, quantity, active\nA, B, 11, 1\nA, C, 10, 1\nA, D, 11, 0"

    run = judge({"bom": bom}, plugins="mine.py", rules={"too-many": "error"})

    assert listing(run, "rule", "severity", "message") == [
        ("bom", 1, "too-many", "error", "A takes 11 of B.")
    ]


@pytest.mark.expects_logged_exception
def test_a_users_rule_that_fails_is_reported_as_not_checked():
    Path("mine.py").write_text(PLUGIN % "lines['typo']")

    run = judge({"bom": ZEROS}, plugins="mine.py")

    [reason] = [skip.reason.en for skip in run.not_checked if skip.scope.rule == "too-many"]
    assert "KeyError: 'typo'" in reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, "could not be loaded"),
        ("def (", "could not be loaded"),
        ("", "holds no rule"),
        (PLUGIN.replace('"quantity",', '"quantty",') % 1, 'Did you mean "quantity"'),
        (PLUGIN.replace("too-many", "bom-cycle") % 1, "already the id"),
    ],
)
def test_a_wrong_plugin_is_explained(text, expected):
    if text is not None:
        Path("mine.py").write_text(text)

    with pytest.raises(erpclean.ConfigError, match=expected):
        judge({"bom": ZEROS}, plugins="mine.py")
