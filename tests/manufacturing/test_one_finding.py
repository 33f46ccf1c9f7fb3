"""One mistake gives one finding, on the cell that was mistyped; and the near misses of that."""

import pytest

from plants import judge, listing, skipped

TOP = {"conventions": {"top_level": 0}}
SEEN = ("rule", "column", "proposed")


def plant(third):
    return {
        "item": f"item, made\nAB-101, 1\nAB-102, 1\n{third}, 1\nAB-400, 0",
        "bom": "parent, component\nAB-101, AB-102\nAB-102, AB-350\nAB-350, AB-400",
        "operation": "item, sequence\nAB-101, 10\nAB-102, 10\nAB-350, 10",
        "sale": "item\nAB-350\nAB-350",
    }


@pytest.mark.parametrize(
    ("typed", "severity"),
    [("ab-350", "warning"), ("AB-350␣", "warning")]
    + [(typed, "error") for typed in ("AB-3S0", "AB350", "AB_350", "AB-35", "AB-3500", "A-B350")],
)
def test_a_masters_mistyped_code_is_blamed_once(typed, severity):
    run = judge(plant(typed), slice_rows=1)

    assert listing(run, *SEEN, "severity", "applied") == [
        ("item", 3, "code-malformed", "item", "AB-350", severity, False)
    ]
    assert "cited 5 times" in run.findings["message"][0]


@pytest.mark.parametrize("other", ["AB-351", "AB-305", "AB-350B", "spare"])
def test_a_missing_item_is_an_error_on_each_line_though_a_like_one_is_unused(other):
    assert listing(judge(plant(other)), "severity", "proposed", rule="reference-missing") == [
        (table, row, "error", None)
        for table, row in [("bom", 2), ("bom", 3), ("operation", 3), ("sale", 1), ("sale", 2)]
    ]


def test_a_spelling_that_some_row_cites_is_the_masters_own():
    tables = plant("ab-350") | {"stock": "item, quantity\nab-350, 1"}

    assert "item" not in {table for table, *_ in listing(judge(tables))}


def test_with_the_masters_rule_off_the_lines_are_flagged():
    run = judge(plant("AB-3S0"), rules={"code-malformed": "off"})

    assert len(listing(run, rule="reference-missing")) == 5


def test_any_master_can_be_the_mistyped_side():
    steps = "item, sequence, work_centre\nA, 1, WC01\nA, 2, WC02\nA, 3, WC03\nA, 4, WC03"

    run = judge({"work_centre": "work_centre\nWC01\nWC02\nWCO3", "operation": steps})

    assert listing(run, *SEEN) == [("work_centre", 3, "code-malformed", "work_centre", "WC03")]


def test_a_step_with_a_mistyped_item_still_counts_for_that_item():
    tables = plant("AB-350") | {
        "operation": "item, sequence\nAB-101, 10\nAB-1O1, 20\nab-102, 10\nAB 350, 10",
        "bom": "parent, component, operation\nAB-101, AB-102, 20\nAB-102, AB-350\nAB-350, AB-400",
    }

    assert listing(judge(tables), "rule", "proposed") == [
        ("operation", 2, "reference-missing", "AB-101"),
        ("operation", 3, "code-malformed", "AB-102"),
        ("operation", 4, "reference-missing", "AB-350"),
    ]


ITEMS = """item, lead_time, cumulative_lead_time, low_level_code
    A, 1, 4, 0
    B, 1, 3, 1
    C, 1, 2, 2
    D, 1, 1, 3
    E, 1, 3, 1
    F, 2, 2, 2"""
LEVELS = "parent, component, level\n, A, 0\nA, B, 1\nB, C, 2\nC, D, 3\n{}, E, {}\nE, F, 2"
DECLARED = {"conventions": {"top_level": 0, "purchase_lead_time": "counted"}}


@pytest.mark.parametrize("parent", ["C", "D", ""])
def test_a_parent_that_level_and_codes_contradict_shifts_nothing_below_it(parent):
    run = judge({"item": ITEMS, "bom": LEVELS.format(parent, 1)}, **DECLARED)

    assert listing(run, "rule", "applied") == [("bom", 5, "bom-level-inconsistent", False)]
    assert "parent may be the wrong one" in run.findings["message"][0]
    assert skipped(run, "item-low-level-code-stale") == [("item", 5), ("item", 6)]


def test_a_line_that_was_moved_with_its_level_makes_all_below_it_stale():
    run = judge({"item": ITEMS, "bom": LEVELS.format("C", 3)}, **DECLARED)

    assert run.cleaned("item")["low_level_code"].tolist()[4:] == ["3", "4"]


def test_a_line_in_anothers_bom_is_blamed_alone_and_nothing_below_is_repaired():
    lines = [f"{p}/1, {p}, {p}{n}, 1" for p in "VWXYZ" for n in "123"]
    lines += ["V1/1, V1, L, 2", "V1/1, V1, M, 2", "V1/1, W, N, 2", "N/1, N, O, 7"]

    run = judge({"bom": "bom, parent, component, low_level_code\n" + "\n".join(lines)}, **TOP)

    assert listing(run, "rule", "proposed", "applied") == [
        ("bom", 18, "bom-parent-mismatch", "V1", False),
        ("bom", 19, "item-low-level-code-stale", "3", False),
    ]


STOCK = "item, location, quantity, reserved\nA, {}, 7, 2\nB, W1, 1, 0\nC, W2, 1, 0"
MOVES = "item, location, quantity\nA, W1, 10\nA, {}, -3\nB, W1, 1\nC, W2, 1"
LEDGER, HELD = "stock-ledger-mismatch", "stock-reservation-mismatch"


@pytest.mark.parametrize("typed", ["w1", "W2", ""])
@pytest.mark.parametrize(
    ("table", "row", "rule"),
    [("stock", 1, LEDGER), ("movement", 2, LEDGER), ("reservation", 1, HELD)],
)
def test_a_mistyped_place_is_blamed_and_not_the_quantity(table, row, rule, typed):
    texts = {"stock": STOCK, "movement": MOVES, "reservation": "item, location, quantity\nA, {}, 2"}

    run = judge(
        {n: t.format(typed if n == table else "W1") for n, t in texts.items()}, slice_rows=2
    )

    assert listing(run, *SEEN) == [(table, row, rule, "location", "W1")]


def test_a_movements_blank_quantity_is_blamed_and_not_the_balance():
    run = judge({"stock": STOCK.format("W1"), "movement": MOVES.format("W1").replace("-3", "")})

    assert listing(run, *SEEN) == [("movement", 2, LEDGER, "quantity", "-3")]


def test_a_blank_place_is_not_borne_out_by_one_blank_movement():
    moves = MOVES.format("W1") + "\nA, W1, 2\nA, W1, 4\nA, , -6"

    run = judge({"stock": STOCK.format(""), "movement": moves})

    assert listing(run, "proposed") == [("movement", 7, "W1"), ("stock", 1, "W1")]


def test_a_transfer_that_the_balances_missed_is_their_fault():
    moves = MOVES.format("W1") + "\nA, W1, -4\nA, W2, 4"

    run = judge({"stock": STOCK.format("W1"), "movement": moves})

    assert listing(run, *SEEN) == [("stock", 1, LEDGER, "quantity", "3")]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("3, 8.13, 0, 5.49", [("price-outlier", "price", "1.83")]),
        ("3, 0, 0, 5.49", [("price-not-positive", "price", None)]),
        ("3, 1.83, 500, 5.22", [("discount-out-of-range", "discount", None)]),
        ("3, 1.83, 0, 54.9", [("line-amount-mismatch", "amount", "5.49")]),
        (
            "3, 18, 0, 99",
            [("line-amount-mismatch", "amount", "54"), ("price-outlier", "price", "1.8")],
        ),
    ],
)
def test_an_amount_is_not_flagged_for_an_input_that_is(line, found):
    sales = "item, quantity, price, discount, amount\n" + "A, 10, 1.8, 10, 16.2\n" * 6

    assert listing(judge({"sale": f"{sales}A, {line}"}), *SEEN) == [("sale", 7, *f) for f in found]


@pytest.mark.parametrize(
    ("line", "proposed"), [("3, 1.8126, 54.378", "5.4378"), ("3, 18.126, 5.4378", "1.8126")]
)
def test_a_proposal_keeps_the_places_of_its_column(line, proposed):
    sales = "item, quantity, price, amount\n" + "A, 2, 1.8126, 3.6252\n" * 6

    assert listing(judge({"sale": f"{sales}A, {line}"}), "proposed") == [("sale", 7, proposed)]


@pytest.mark.parametrize(
    ("ordered", "usage", "required", "found"),
    [
        (50, 2, 10, [("work_order", 1, "quantity", "5")]),
        (5, 2, 100, [("requirement", 1, "quantity", "10")]),
        (5, 20, 10, []),
    ],
)
def test_materials_are_not_blamed_for_their_order_or_its_bom(ordered, usage, required, found):
    materials = f"1, B, {required}\n1, C, 15\n2, B, 8\n2, C, 12\n3, B, 2\n3, C, 3"
    tables = {
        "bom": f"parent, component, quantity\nA, B, {usage}\nA, C, 3",
        "work_order": f"order, item, quantity, closed\n1, A, {ordered}, 0\n2, A, 4, 0\n3, A, 1, 0",
        "requirement": f"work_order, component, quantity\n{materials}",
    }

    run = judge(tables, slice_rows=2)

    assert listing(run, "column", "proposed") == found
    assert len(skipped(run, "work-order-bom-mismatch")) == (0 if found else 3)


def test_an_order_whose_status_is_in_error_is_not_also_overdue():
    tables = {
        "work_order": {
            "columns": {"status": {"values": ["open", "done"]}},
            "fields": {"order": "order", "due": "due", "closed": {"when": "status = 'done'"}},
        }
    }
    orders = "order, status, due\n1, open, 2026-01-01\n2, dnoe, 2026-01-01\n3, done, 2026-01-01"

    assert listing(judge({"work_order": orders}, tables), "rule") == [
        ("work_order", 1, "order-overdue"),
        ("work_order", 2, "value-out-of-range"),
    ]
