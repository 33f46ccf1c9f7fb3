"""Fields reached through joins and conditions, and what is said of a wrong mapping."""

import pytest

import erpclean
from plants import configure, judge, listing
from support import execute

HEADER = {"header": {"table": "heads", "match": {"id": "head"}}}


def test_a_line_in_two_alternatives_is_judged_in_each_and_flagged_once():
    texts = {
        "lines": """list, node, part, amount, kind
            7, 1, X, -1, M
            7, 2, B, 1, M
            8, 1, A, 1, M
            9, 1, X, -1, E""",
        "choices": "list, node, alt\n7, 1, 01\n7, 1, 02\n7, 2, 02\n8, 1, 01",
        "owners": """list, alt, item, base, state
            7, 01, A, 0, ok
            7, 02, A, 1, gone
            8, 01, B, 1, ok""",
    }
    mapping = {
        "role": "bom",
        "only": "kind = 'M'",
        "joins": {
            "choices": {"match": ["list", "node"]},
            "owners": {"match": ["list", "choices.alt"]},
        },
        "fields": {
            "parent": "owners.item",
            "component": "part",
            "bom": ["list", "choices.alt"],
            "priority": "choices.alt",
            "quantity": "amount",
            "base_quantity": "owners.base",
            "active": {"when": "state = 'ok'", "of": "owners"},
        },
    }

    assert listing(judge(texts, {"lines": mapping}), "column", "rule") == [
        ("lines", 1, "amount", "bom-quantity-invalid"),
        ("owners", 1, "base", "divisor-not-positive"),
    ]


def test_a_templates_bom_holds_for_each_variant_and_ids_of_two_ranges_make_no_edge():
    texts = {
        "item": "item, template_id, made\n1, 2, 1\n2, 1, 0\n3, 2, 1\n4, 3, 1\n5, 3, 1",
        "heads": "id, template_id, variant\n1, 2,\n2, 3, 4",
        "lines": "head, part\n1, 2\n2, 2\n99, 2",
    }
    variants = {"table": "item", "match": ["header.template_id"]}
    fields = {"parent": ["header.variant", "variants.item"], "component": "part"}
    mapping = {"role": "bom", "joins": HEADER | {"variants": variants}, "fields": fields}

    assert listing(judge(texts, {"lines": mapping}), "column", "rule") == [
        ("item", 5, "made", "item-make-without-bom"),
        ("lines", 3, "head", "reference-missing"),
    ]


def test_a_header_that_is_only_looked_up_has_its_fault_shown_on_the_line():
    execute(
        "erp.db",
        """CREATE TABLE heads (id, item, base); INSERT INTO heads VALUES (1, 'A', 0);
        CREATE TABLE lines (n PRIMARY KEY, head, part); INSERT INTO lines VALUES (1, 1, 'B')""",
    )
    fields = {"parent": "header.item", "component": "part", "base_quantity": "header.base"}
    mapping = {"role": "bom", "joins": HEADER, "fields": fields}

    run = erpclean.run(configure({"lines": []}, {"lines": mapping}, source="erp.db"), dry_run=True)

    assert listing(run, "column", "rule") == [("lines", 1, "head", "divisor-not-positive")]


def test_keys_that_differ_only_in_their_eighth_and_sixteenth_byte_stay_apart():
    codes = [f"{a:08}{b:08}" for a in range(10) for b in range(10)]
    items = "item\n" + "\n".join(f"A{code[1:]}" for code in codes[::2])
    sales = "item\n" + "\n".join(f"A{code[1:]}" for code in codes)

    run = judge({"item": items, "sale": sales})

    assert [row for _, row in listing(run)] == list(range(2, 101, 2))


def test_a_reference_that_is_also_declared_gives_one_finding():
    declared = {"bom": {"columns": {"component": {"references": "item.item"}}}}

    run = judge({"item": "item\nA\nB", "bom": "parent, component\nA, X\nA, B␣\nA, b"}, declared)

    assert listing(run, "rule", "repair", "proposed", rule="code-malformed") == [
        ("bom", 2, "code-malformed", "derived", "B"),
        ("bom", 3, "code-malformed", "suggested", "B"),
    ]
    assert listing(run, rule="reference-missing") == [("bom", 1)]


@pytest.mark.parametrize("declared", ["", "REFERENCES item (item)"])
def test_a_master_that_ignores_case_has_no_orphans_of_another_case(declared):
    execute(
        "erp.db",
        f"""CREATE TABLE item (n, item TEXT COLLATE NOCASE PRIMARY KEY);
        CREATE TABLE stock (n, item TEXT {declared}, quantity);
        INSERT INTO item VALUES (1, 'Ab'); INSERT INTO stock VALUES (1, 'aB', 1), (2, 'X', 1)""",
    )
    config = configure({"item": ["item"], "stock": ["item", "quantity"]}, source="erp.db")

    assert listing(erpclean.run(config, dry_run=True), "rule") == [
        ("stock", 2, "reference-missing")
    ]


def test_ids_that_an_export_wrote_as_floats_still_match():
    assert judge({"item": "item\n1\n2", "bom": "parent, component\n, 1\n1.0, 2"}).findings.empty


def test_codes_that_look_like_decimals_stay_apart():
    run = judge({"item": "item\n1.1\n1.10", "bom": "parent, component\n1.1, 1.10"})

    assert run.findings.empty


def test_a_placeholder_is_no_value():
    fields = {"parent": {"column": "parent", "unset": 0}, "component": "component"}
    fields["valid_to"] = {"column": "until", "unset": "-"}
    texts = {"item": "item\n1\n2", "bom": "parent, component, until\n0, 1, -\n1, 2, -"}

    assert judge(texts, {"bom": {"fields": fields}}).findings.empty


def test_one_table_can_have_two_roles():
    also = {"role": "price", "fields": {"item": "item", "price": "cost"}}

    run = judge({"item": "item, lead_time, cost\nA, -1, 0"}, {"item": {"also": also}})

    assert listing(run, "rule") == [
        ("item", 1, "item-lead-time-missing"),
        ("item", 1, "price-not-positive"),
    ]


def test_a_flag_that_says_neither_yes_nor_no_is_pointed_out():
    run = judge({"item": "item, made\nA, E"})

    assert [note.text.en[:32] for note in run.notes] == ['made holds values such as "E" th']


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ({"role": "boom"}, 'no role "boom".\n    Did you mean "bom"'),
        ({"fields": {"parent": "parent", "component": "componnt"}}, 'Did you mean "component"'),
        ({"fields": {"parent": "parent", "compnent": "component"}}, "needs the field component"),
        ({"fields": {"component": "component"}}, "needs the field parent"),
        ({"joins": {"h": {"table": "none", "match": "parent"}}}, 'no table "none"'),
        ({"joins": {"bom": {"match": "bom.parent"}}}, "a join above it"),
        ({"fields": {"quantity": {"when": "parent = 'A'"}}}, "quantity needs a column"),
        ({"fields": {"active": {"when": "parent = 'A'", "of": "h"}}}, 'no join "h"'),
        ({"fields": {"active": {}}}, "one of column, when and value"),
        ({"fields": {"active": []}}, "one of column, when and value"),
        ({"fields": {"active": {"colum": "x"}}}, "fields.active"),
        ({"only": "read_text('x') = parent"}, "cannot use"),
        ({"only": "parent + 1"}, "does not fit its columns"),
    ],
)
def test_a_wrong_mapping_is_explained(mapping, expected):
    with pytest.raises(erpclean.ConfigError) as refusal:
        judge({"bom": "parent, component\nA, B"}, {"bom": mapping})

    assert expected in str(refusal.value)


@pytest.mark.parametrize(
    ("closed", "overdue"),
    [
        ({"among": ["9", "done"]}, [1, 3]),
        ({"among": ["", 9]}, [1, 4]),
        ({"not_among": ["open"]}, [1]),
        ({"not_among": ["open", ""]}, [1, 3]),
    ],
)
def test_a_flag_may_list_the_values_that_set_it(closed, overdue):
    states = enumerate(["open", "9", "", "done"])
    orders = "order, status, due\n" + "\n".join(f"{n}, {s}, 2026-01-01" for n, s in states)
    fields = {"order": "order", "due": "due", "closed": {"column": "status", **closed}}

    run = judge({"work_order": orders}, {"work_order": {"fields": fields}})

    assert listing(run, rule="order-overdue") == [("work_order", row) for row in overdue]
