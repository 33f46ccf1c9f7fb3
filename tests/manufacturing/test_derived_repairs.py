"""A value that a missing, blank or wrong other cell explains is never rewritten."""

import pytest

from plants import judge, listing, skipped

ITEMS = "item, low_level_code\nPUMP, 0\nCASING, 1\nSHAFT, 1\nSTEEL, 2\nSEAL, 1"
BOM = "parent, component, quantity\nPUMP, CASING, 1\nPUMP, SHAFT, 1\nPUMP, SEAL, 2\nSHAFT, STEEL, 3"
CONVENTIONS = {"top_level": 0, "purchase_lead_time": "counted", "amounts_computed": True}
TIMES = "item, lead_time, cumulative_lead_time\n"


def list_repairs(tables, rule=None, **settings):
    run = judge(tables, conventions=CONVENTIONS | settings)
    return listing(run, "column", "proposed", "repair", rule=rule), len(run.changes)


@pytest.mark.parametrize(
    ("bom", "expected_codes"),
    [
        (BOM.replace("PUMP, SHAFT, 1\n", ""), {3: "0", 4: "1"}),
        (BOM.replace("SHAFT, STEEL", "PUMP, STEEL"), {4: "1"}),
        (BOM.replace("PUMP, SHAFT", "CASING, SHAFT"), {3: "2", 4: "3"}),
        (BOM.partition("\nPUMP, SEAL")[0], {4: "0", 5: "0"}),
    ],
    ids=["missing line", "shallower parent", "deeper parent", "truncated"],
)
def test_a_bom_error_does_not_rewrite_low_level_codes(bom, expected_codes):
    expected = [("item", n, "low_level_code", v, "suggested") for n, v in expected_codes.items()]

    assert list_repairs({"item": ITEMS, "bom": bom}) == (expected, 0)


def test_codes_that_were_never_calculated_are_raised():
    items = "item, low_level_code\nPUMP, 0\nCASING, 0\nSHAFT, 0\nSTEEL, 0\nSEAL, 0"

    assert list_repairs({"item": items, "bom": BOM})[1] == 4


@pytest.mark.parametrize(
    ("lines", "expected_repair"),
    [
        ("B, C, 1", "derived"),
        ("B, C, 3", "suggested"),
        ("B, C, 1\nB, D, 1", "suggested"),
        ("B, C, 1\nC, D, 2", "suggested"),
        ("B, C, 1\nB, C, 2", "suggested"),
    ],
    ids=["raised", "lowered", "sibling agrees", "child agrees", "exploded twice"],
)
def test_a_level_is_raised_only_if_no_other_value_agrees_with_it(lines, expected_repair):
    bom = f"parent, component, level\nA, B, 1\nA, E, 1\nA, F, 1\n{lines}"

    repairs, change_count = list_repairs({"bom": bom}, "bom-level-inconsistent")

    assert repairs[0] == ("bom", 4, "level", "2", expected_repair)
    assert change_count == (expected_repair == "derived")


def test_a_level_and_a_code_that_agree_are_not_raised():
    bom = "parent, component, level, low_level_code\nA, B, 1, 1\nA, D, 1, 1\nB, C, 1, 1"

    repairs, change_count = list_repairs({"bom": bom})

    assert [repair[-1] for repair in repairs] == ["suggested", "suggested"]
    assert change_count == 0


@pytest.mark.parametrize(
    ("items", "expected_repairs"),
    [
        ("A, 1, 5\nB, 2, 7\nC, 5, 5", ["derived"]),
        ("A, 1, 9\nB, 2, 7\nC, 5, 5", ["suggested"]),
        ("A, 1, 8\nB, 2, 7\nC, 50,", ["suggested", "suggested"]),
    ],
    ids=["too short", "too long", "wrong lead time below"],
)
def test_a_cumulative_time_is_lengthened_only_if_it_alone_is_stale(items, expected_repairs):
    tables = {"item": TIMES + items, "bom": "parent, component\nA, B\nB, C"}

    repairs, change_count = list_repairs(tables, "item-cumulative-lead-time-stale")

    assert [repair[-1] for repair in repairs] == expected_repairs
    assert change_count == expected_repairs.count("derived")


def test_a_conversion_of_a_unit_to_itself_is_flagged_and_unchanged():
    conversions = "from_unit, to_unit, factor\nbox, pcs, 100\npcs, pcs, 200"

    assert list_repairs({"unit_conversion": conversions}) == (
        [("unit_conversion", 2, "factor", "1", "suggested")],
        0,
    )


def test_an_amount_that_a_blank_discount_explains_is_not_recomputed():
    sales = "item, quantity, price, discount, amount\nA, 10, 5, , 45\nB, 10, 5, 0, 45"

    assert list_repairs({"sale": sales}, discount="percent") == (
        [("sale", 1, "amount", "50", "suggested"), ("sale", 2, "amount", "50", "derived")],
        1,
    )


@pytest.mark.parametrize(
    ("bom", "row_number"),
    [
        (BOM.replace("PUMP, SHAFT", ", SHAFT"), 2),
        (BOM.replace("PUMP, SEAL", ", SEAL"), 3),
        (BOM.replace("PUMP, SEAL", ", SEAL") + "\n, PUMP, 1\n, FAN, 1\nFAN, CASING, 1", 3),
    ],
    ids=["assembly", "part", "among top rows"],
)
def test_a_blank_parent_is_the_only_finding(bom, row_number):
    run = judge({"item": ITEMS + "\nFAN, 0", "bom": bom}, conventions=CONVENTIONS)

    assert listing(run, "rule", "column") == [
        ("bom", row_number, "value-required-missing", "parent")
    ]
    assert run.changes.empty


def test_levels_at_and_below_a_blank_parent_are_not_checked():
    bom = "parent, component, level\nPUMP, SEAL, 1\n, SHAFT, 1\nSHAFT, STEEL, 2"

    run = judge({"bom": bom}, conventions=CONVENTIONS)

    assert listing(run, "column") == [("bom", 2, "parent")]
    assert skipped(run, "bom-level-inconsistent") == [("bom", 2), ("bom", 3)]


def test_top_rows_need_no_parent():
    assert list_repairs({"item": ITEMS, "bom": BOM + "\n, PUMP, 1"}) == ([], 0)


def test_a_declared_top_marker_is_not_a_blank_parent():
    bom = "parent, component\nROOT, PUMP\nPUMP, SEAL\nFAN, SEAL"

    run = judge(
        {"bom": bom}, {"bom": {"columns": {"parent": {"unset": "ROOT", "required": False}}}}
    )

    assert run.findings.empty


def test_revisions_with_one_start_date_overlap():
    bom = """parent, component, position, valid_from, valid_to
        A, B, 10, 2025-01-01, 2026-07-31
        A, B, 10, 2025-01-01,"""

    assert list_repairs({"bom": bom}, "bom-effectivity-overlap") == (
        [("bom", 2, "valid_from", "2026-08-01", "suggested")],
        0,
    )
