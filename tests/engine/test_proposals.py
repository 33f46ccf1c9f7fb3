"""A proposal can be stored in its column, and violates no rule."""

import pytest

from erpclean_rules.engine.proposals.trials import TrialEvaluator
from plants import configure, judge, listing
from servers import run
from support import check, cli, found


def create_usage_outlier(database, quantity_type):
    database.execute(
        "CREATE TABLE bom (n INT PRIMARY KEY, parent VARCHAR(9), component VARCHAR(9), "
        f"quantity {quantity_type})"
    )
    database.insert("bom", [(n, f"P{n}", "BOLT", 800 if n == 1 else 1) for n in range(1, 21)])
    return configure({"bom": ["parent", "component", "quantity"]})


@pytest.mark.parametrize(
    ("quantity_type", "expected"), [("INTEGER", None), ("DECIMAL(9,2)", "0.8")]
)
def test_a_fraction_is_not_proposed_for_an_integer_column(database, quantity_type, expected):
    result = run(database, database, **create_usage_outlier(database, quantity_type))

    assert listing(result, "rule", "proposed") == [("bom", 1, "value-outlier", expected)]
    assert ("whole numbers" in result.findings["message"][0]) == (expected is None)


def test_a_derived_value_that_exceeds_the_scale_is_not_applied(server_database):
    server_database.execute(
        "CREATE TABLE item (n INT PRIMARY KEY, item VARCHAR(9), lead_time DECIMAL(5,2), "
        "cumulative_lead_time DECIMAL(5,1))",
        "INSERT INTO item VALUES (1, 'A', 1, 2), (2, 'B', 5.25, NULL)",
        "CREATE TABLE bom (n INT PRIMARY KEY, parent VARCHAR(9), component VARCHAR(9))",
        "INSERT INTO bom VALUES (1, 'A', 'B')",
    )
    fields = {"item": ["item", "lead_time", "cumulative_lead_time"], "bom": ["parent", "component"]}
    config = configure(fields, conventions={"purchase_lead_time": "counted"})

    result = run(server_database, server_database, **config)

    assert listing(result, "proposed", "repair") == [("item", 1, None, "none")]
    assert result.changes.empty


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "1"),
        ({"columns": {"factor": {"min": 2}}}, None),
        ({"columns": {"factor": {"min": 500}}}, None),
        ({"checks": ["factor <> 1 OR from_unit = 'kg'"]}, None),
    ],
    ids=["no constraint", "new violation", "persistent violation", "check"],
)
def test_a_proposal_that_violates_a_declared_constraint_is_withdrawn(settings, expected):
    tables = {"unit_conversion": "from_unit, to_unit, factor\npcs, pcs, 200"}

    result = judge(tables, {"unit_conversion": settings})

    assert listing(result, "proposed", rule="uom-conversion-inconsistent") == [
        ("unit_conversion", 1, expected)
    ]


def test_a_rule_that_is_off_withdraws_nothing():
    tables = {"unit_conversion": "from_unit, to_unit, factor\npcs, pcs, 200"}
    settings = {"unit_conversion": {"columns": {"factor": {"min": 2}}}}

    result = judge(tables, settings, rules={"value-out-of-range": "off"})

    assert listing(result, "proposed") == [("unit_conversion", 1, "1")]


def test_a_proposal_that_closes_a_loop_is_withdrawn():
    items = "item, active, successor\nPUMP-100\nCASE-100\nBOLT-100\nOLD-100, 0, PUMP-100"
    bom = "parent, component\nPUMP-100, CASE-100\nCASE-100, OLD-100\nCASE-100, BOLT-1O0"

    result = judge({"item": items, "bom": bom})

    assert listing(result, "rule", "proposed") == [
        ("bom", 2, "reference-inactive", None),
        ("bom", 3, "reference-missing", "BOLT-100"),
    ]


def test_violations_in_other_tables_are_traced_in_few_evaluations(monkeypatch):
    """Each item code has a hidden character, and orders refer to every seventh one as it is."""
    codes = [f"A-{n:04}\u200b" for n in range(500)]
    tables = {"item": {"n": range(500), "item": codes}, "orders": {"item": codes[::7]}}
    config = {
        "item": {"key": "n", "role": "item", "fields": {"item": "item"}},
        "orders": {"columns": {"item": {"references": "item.item"}}},
    }
    evaluate, calls = TrialEvaluator._evaluate, []
    monkeypatch.setattr(TrialEvaluator, "_evaluate", lambda *a: calls.append(a) or evaluate(*a))

    result = check(tables, config, rules={"code-malformed": {"every_row": True}})

    withdrawn = {int(key) for key, proposed in found(result, "proposed") if proposed is None}
    assert len(result.findings) == 500
    assert withdrawn == set(range(0, 500, 7))
    assert len(calls) <= 12


def test_a_prediction_that_violates_a_check_is_not_applied():
    grades = ["A"] * 150 + ["B"] * 150
    terms = ["cash"] * 150 + ["credit"] * 150
    terms[:2] = ["credit", "credit"]
    frame = {"id": range(300), "grade": grades, "terms": terms}
    classify = {"column": "terms", "from": ["grade"], "method": "tree", "apply_above": 0.5}
    settings = {"key": "id", "classify": classify, "checks": ["id > 0 OR terms = 'credit'"]}

    result = check({"t": frame}, {"t": settings})

    assert found(result, "proposed", "applied") == [("0", None, False), ("1", "cash", True)]


def test_the_demos_proposals_violate_no_rule():
    assert cli("demo").code == 0
    findings = cli("findings", "--format", "json").json
    lines = [(f["key"]["line"], f["rule"], f["proposed"]) for f in findings if "line" in f["key"]]
    [gap] = [f for f in findings if f["rule"] == "bom-effectivity-gap"]
    [(_, level_rule, _)] = [line for line in lines if line[0] == "21"]
    unused_items = [f for f in findings if f["column"] == "low_level_code" and f["value"] == "0"]

    assert level_rule == "bom-level-inconsistent"
    assert f"from {gap['proposed']}, when the one before has ended" in gap["message"]
    assert {f["proposed"] for f in unused_items} == {None}
