"""Types, blanks, ranges, keys and references."""

from decimal import Decimal

import pandas as pd
import pytest

from support import check, found


def one_column(values, /, **column):
    table = {"id": range(1, len(values) + 1), "x": values}
    return check({"t": table}, {"t": {"key": "id", "columns": {"x": column}}})


def test_a_cell_that_does_not_parse_hides_no_other_failure():
    run = one_column(["5", "N/A", "0", "2.5", "3.0", "101", None], type="integer", min=1, max=100)

    assert found(run, "rule", "message") == [
        ("2", "value-unparseable", 'x is "N/A", which is not a whole number.'),
        ("3", "value-out-of-range", "x is 0, below the minimum of 1."),
        ("4", "value-unparseable", 'x is "2.5", which is not a whole number.'),
        ("6", "value-out-of-range", "x is 101, above the maximum of 100."),
    ]
    assert run.cleaned("t")["x"].tolist()[:6] == ["5", "N/A", "0", "2.5", "3.0", "101"]


def test_required_takes_zero_and_na_but_not_whitespace():
    run = one_column(["0", "NA", " \u3000", None, ""], required=True)

    assert found(run, "rule") == [(key, "value-required-missing") for key in "345"]


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        ({"pattern": r"WO-\d{2}"}, "WO-12", "WO-123"),
        ({"pattern": "A|B"}, "B", "AB"),
        ({"values": ["007", "NA"]}, "007", "7"),
        ({"values": [0.1, 0.2]}, "0.10", "0.3"),
        ({"max": 2**63 - 2}, str(2**63 - 2), str(2**63 - 1)),
        ({"min": "0.1"}, Decimal("0.1"), Decimal("0.099999999999999999999")),
        ({"min": 0}, "-0.0", "-0.001"),
        ({"max": "2026-06-30"}, "2026-06-30 23:59:59", "2026-07-01"),
        ({"min": 1, "unset": [0]}, "0.0", "-1"),
    ],
)
def test_bounds_values_and_patterns_are_exact(column, good, bad):
    assert found(one_column([good, bad, None], **column), "rule") == [("2", "value-out-of-range")]


def test_placeholder_dates_parse_but_impossible_ones_do_not():
    dates = ["0000-00-00", "9999-12-31", "1753-01-01", "2026-02-30", "2026-01-01T08:00:00+08:00"]

    assert found(one_column(dates, type="date"), "value") == [("4", "2026-02-30")]


def test_values_and_keys_are_canonical_text():
    table = {"day": ["2026-01-05 00:00:00.000"], "code": ["007"], "price": ["-1.50"]}
    config = {"key": ["day", "code"], "columns": {"price": {"min": 0}}}

    finding = check({"t": table}, {"t": config}).findings.iloc[0]

    assert (finding["key"], finding["value"]) == ({"day": "2026-01-05", "code": "007"}, "-1.5")


def test_duplicates_share_a_cause_but_blanks_and_look_alikes_are_none():
    run = one_column(["a", "a", None, None, "A", "1.1", "1.10"], unique=True)

    assert found(run, "rule") == [("1", "key-duplicate"), ("2", "key-duplicate")]
    assert run.findings["cause"].nunique() == 1


def test_rows_alike_in_everything_get_an_id_each():
    run = check({"t": {"id": [1, 1, 2]}}, {"t": {"key": "id"}})

    assert found(run, "rule") == [("1", "key-duplicate")] * 2
    assert run.findings["id"].is_unique


def test_a_row_without_a_key_is_located_as_a_spreadsheet_shows_it():
    run = check({"t": {"x": [1, -1]}}, {"t": {"columns": {"x": {"min": 0}}}})

    assert run.findings["key"].tolist() == [{"_row": "3"}]


def orders_of(items, codes):
    tables = {"items": {"code": items}, "orders": {"id": range(len(codes)), "item": codes}}
    orders = {"key": "id", "columns": {"item": {"references": "items.code"}}}
    return check(tables, {"orders": orders})


def test_unknown_references_are_grouped_by_the_missing_code():
    run = orders_of(["007", "NA"], ["007", "NA", None, "8", "8", "9"])

    assert found(run, "value") == [("3", "8"), ("4", "8"), ("5", "9")]
    assert run.findings["cause"].nunique() == 2
    assert 'item is "9", but items has no row with that code.' in set(run.findings["message"])


def test_references_match_across_storage_and_char_padding():
    assert found(orders_of([1, 2], ["1", "2"])) == []
    assert found(orders_of(["1", "2"], [1.0, 2.0])) == []
    assert found(orders_of(["EA ", "KG ", "M  ", "BOX"], ["EA", "BOX", "M"])) == []


def test_an_empty_master_is_reported_once_and_not_on_every_row():
    run = orders_of([], ["a", "b"])

    assert found(run) == []
    assert [str(skip.reason) for skip in run.not_checked] == [
        "items, which it refers to, is empty."
    ]


def test_a_reference_of_two_columns():
    tables = {"a": {"site": [1, 2], "item": ["x", "y"]}, "b": {"site": [1, 1], "item": ["x", "y"]}}
    config = {"b": {"references": [{"columns": ["site", "item"], "table": "a"}]}}

    assert found(check(tables, config), "rule") == [("3", "reference-missing")]


@pytest.mark.parametrize(
    ("rows", "config", "expected"),
    [([], {}, 1), ([], {"optional": True}, 0), ([1], {"rows": 2}, 1), ([1], {"rows": 1}, 0)],
)
def test_an_empty_or_short_table_never_passes_in_silence(rows, config, expected):
    run = check({"t": {"x": rows}}, {"t": config})

    assert found(run, "rule", "severity") == [("", "extract-incomplete", "error")] * expected


def test_messages_follow_the_language():
    config = {"订单": {"columns": {"数量": {"min": 1}}}}

    run = check({"订单": {"数量": [0]}}, config, language="zh")

    assert run.findings["message"].tolist() == ["数量 为 0，低于下限 1。"]


def test_panderas_switch_cannot_turn_checks_off(monkeypatch):
    monkeypatch.setenv("PANDERA_VALIDATION_ENABLED", "False")

    assert found(one_column([0], min=1)) == [("1",)]


@pytest.mark.parametrize("dtype", ["datetime64[us]", "datetime64[ns]", "datetime64[s, UTC]"])
def test_a_dataframes_own_types_are_judged(dtype):
    frame = pd.DataFrame(
        {
            "day": pd.Series(["2026-01-02", "2025-12-31", None], dtype=dtype),
            "count": pd.Series([2**62 + 1, None, 1], dtype="Int64"),
            "unit": pd.Categorical(["EA", "EA", "KG"]),
        }
    )
    columns = {"day": {"min": "2026-01-01"}, "count": {"max": 2**62}, "unit": {"values": ["EA"]}}

    run = check({"t": frame}, {"t": {"columns": columns}})

    assert found(run, "value") == [("2", str(2**62 + 1)), ("3", "2025-12-31"), ("4", "KG")]


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["101", "102 ", "101", "102"], [("2", "code-malformed", "102", True)]),
        ([" 101", " 102", " 101", " 102"], []),
    ],
    ids=["a slip", "an aligned export"],
)
def test_a_stray_blank_counts_in_a_code_of_digits(codes, expected):
    tables = {"items": {"code": ["101", "102"]}, "t": {"id": [1, 2, 3, 4], "item": codes}}

    run = check(tables, {"t": {"key": "id", "columns": {"item": {"references": "items.code"}}}})

    assert found(run, "rule", "proposed", "applied") == expected


def test_rows_with_one_unlisted_value_share_a_cause():
    run = one_column(["opne", "opne", "dne", "open"], values=["open", "done"])

    assert sorted(run.findings["cause"].value_counts()) == [1, 2]
