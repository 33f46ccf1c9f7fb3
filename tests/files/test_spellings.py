"""Numbers and dates, as ERPs and spreadsheets write them."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erpclean.files.folder import read_tables
from erpclean_rules.engine import planning
from support import found

# Every value is out of this range, so each finding shows how its cell was read.
NUMBER = {"t": {"key": "id", "columns": {"x": {"max": -(10**15)}}}}
DATE = {"t": {"key": "id", "columns": {"x": {"max": "1000-01-01"}}}}


def column(exports, values, delimiter=",", beside=None):
    rows = [[n, value, beside] for n, value in enumerate(values)]
    return exports.csv([["id", "x", "other"], *rows], delimiter=delimiter)


def read(exports, tables, **settings):
    findings = found(exports.run(tables=tables, **settings), "value", "rule")
    return [value if rule == "value-out-of-range" else None for _, value, rule in findings]


def cells(name="x"):
    return planning.infer_kinds(read_tables(Path("exports"))["t"].table).whole().cells(name)


@pytest.mark.parametrize(
    ("written", "delimiter", "meant"),
    [
        (["2,5", "1200", "0,125"], ";", ["2.5", "1200", "0.125"]),
        (["2,5", "1.200", "1.234.567,80"], ";", ["2.5", "1200", "1234567.8"]),
        (["2,5", "1\u00a0200", "1 234,5"], "\t", ["2.5", "1200", "1234.5"]),
        (["2.5", "1,200", "1,234,567.80"], ",", ["2.5", "1200", "1234567.8"]),
        (["2.5", "1.125"], ";", ["2.5", "1.125"]),
        (["1.125", "3"], ",", ["1.125", "3"]),
        (["1'234.5", "1E+3", ".50"], ",", ["1234.5", "1000", "0.5"]),
        (["4-", "1,200.5-", "(7)", "−2"], ",", ["-4", "-1200.5", "-7", "-2"]),
        (["5%", "12.5 %", "0"], ",", ["0.05", "0.125", "0"]),
        (["¥1,200.50", "-¥3.00"], ",", ["1200.5", "-3"]),
        (["1.200,50 €", "3,00 €"], ";", ["1200.5", "3"]),
        (["2.5", "3.5", "2,5", "12,34.5", "5%", "１２"], ",", ["2.5", "3.5", *[None] * 4]),
    ],
)
def test_numbers(exports, written, delimiter, meant):
    assert read(column(exports, written, delimiter), NUMBER) == meant
    assert [row[1] for row in exports.cleaned(tables=NUMBER)] == written


@pytest.mark.parametrize(
    "written",
    [
        ["2024/3/5", "2024/12/31"],
        ["2024.03.05", "2024-12-31"],
        ["2024年3月5日", "2024年12月31日"],
        ["05.03.2024", "31.12.2024"],
        ["05/03/2024", "31/12/2024"],
        ["3/5/2024", "12/31/2024"],
        ["3/5/24", "12/31/24"],
        ["5 Mar 2024", "31-DEC-24"],
        ["March 5, 2024", "Dec 31 2024"],
        ["20240305", "20241231"],
        ["45356", "45657"],
    ],
)
def test_dates(exports, written):
    assert read(column(exports, written), DATE) == ["2024-03-05", "2024-12-31"]


def test_times_and_what_only_looks_like_a_date(exports):
    written = {
        "2024/3/5 8:07": "2024-03-05 08:07:00",
        "3/25/2024 12:05:09 AM": "2024-03-25 00:05:09",
        "2024/3/5 下午 1:02:03": "2024-03-05 13:02:03",
        "2024年3月5日 8时07分09秒": "2024-03-05 08:07:09",
        "20240305080709": "2024-03-05 08:07:09",
        "45356.5": "2024-03-05 12:00:00",
        "2/30/2024": None,
        "2024/3/5 24:61": None,
        "12": None,
    }
    assert read(column(exports, written), DATE) == list(written.values())


@pytest.mark.parametrize(
    ("written", "tables", "setting", "meant"),
    [
        ("01/02/2024", DATE, {"date_order": "dmy"}, "2024-02-01"),
        ("01/02/2024", DATE, {"date_order": "mdy"}, "2024-01-02"),
        ("24/03/05", DATE, {"date_order": "ymd"}, "2024-03-05"),
        ("1,234", NUMBER, {"decimal": ","}, "1.234"),
        ("1,234", NUMBER, {"decimal": "."}, "1234"),
    ],
)
def test_ambiguity_stops_only_a_run_that_needs_the_value(exports, written, tables, setting, meant):
    column(exports, [written])

    refusal = exports.refusal(tables=tables)

    assert all(part in refusal for part in ("row 2", written, *setting))
    assert "row 2" in exports.refusal(tables={"t": {"checks": "x > x"}})
    assert exports.cleaned() == [("0", written, None)]
    assert read(exports, tables, **setting) == [meant]
    assert read(exports, {"t": tables["t"] | setting}) == [meant]


def test_an_ambiguous_column_that_nothing_needs_is_text_and_noted(exports):
    assert "read as text" in column(exports, ["01/02/2024"]).notes()
    assert cells().text.to_pylist() == ["01/02/2024"]


@pytest.mark.parametrize(
    ("written", "delimiter", "beside", "meant", "setting"),
    [
        ("01/02/2024", ",", "12/31/2024", "2024-01-02", "date_order"),
        ("01/02/2024", ",", "31/12/2024", "2024-02-01", "date_order"),
        ("01/02/2024", ";", "a", "2024-02-01", "date_order"),
        ("01.02.2024", ",", "a", "2024-02-01", "date_order"),
        ("1,234", ",", "2.5", "1234", "decimal"),
        ("1,234", ";", "a", "1.234", "decimal"),
        ("1.234", ";", "2,5", "1234", "decimal"),
    ],
)
def test_the_rest_of_the_file_settles_it_with_a_note(
    exports, written, delimiter, beside, meant, setting
):
    assert f"set {setting}" in column(exports, [written], delimiter, beside).notes()
    assert cells().text.to_pylist() == [meant]


def test_a_slip_or_a_list_never_turns_a_fraction_into_thousands(exports):
    assert read(column(exports, ["1.125"], beside="1,2"), NUMBER) == ["1.125"]
    assert "decimal" in column(exports, ["1.125", "2.250", "2,5"]).refusal(tables=NUMBER)
    assert "decimal" in column(exports, ["1.125"], ";").refusal(tables=NUMBER)


def test_one_ambiguous_date_among_others_is_a_finding(exports):
    column(exports, ["2024-03-05", "2024-03-06", "01/02/2024"])

    assert read(exports, DATE) == ["2024-03-05", "2024-03-06", None]


@pytest.mark.parametrize(
    "codes",
    [
        ["007", "7"],
        ["1.10", "1.1"],
        ["12E3", "12000"],
        ["NA", "N/A", "null"],
        ["100.200.300", "100.200.301"],
        ["01.02.03", "01.02.04"],
        ["6602.01.01", "6602.01.02"],
        ["20240305", "45356"],
        ["5-", "-5", "1 000"],
    ],
)
def test_a_code_is_never_normalised(exports, codes):
    column(exports, codes)
    tables = {"t": {"key": "x", "columns": {"other": {"required": True}}}}

    assert found(exports.run(tables=tables), "column") == sorted(
        [(c, "other") for c in codes], key=str
    )


def test_digits_are_dates_where_the_rest_of_the_column_is(exports):
    column(exports, ["2024-03-05", "2024/3/6", "20240307", "45359"])

    assert cells().text.to_pylist() == [f"2024-03-0{day}" for day in (5, 6, 7, 8)]


def test_whole_numbers_written_with_a_point_still_find_their_master(exports):
    exports.write("id\n316\n", "items.csv").write("id,item\n1,316.0\n2,\n3,9.0\n")
    tables = {"t": {"key": "id", "columns": {"item": {"references": "items.id"}}}}

    assert found(exports.run(tables=tables), "value") == [("3", "9")]


@pytest.mark.parametrize(
    ("written", "new", "stored"),
    [
        ("2,5", "1234.75", "1234,75"),
        ("5%", "0.125", "12.5%"),
        ("$2.50", "3", "$3"),
        ("31.12.2024", "2025-03-05", "05.03.2025"),
        ("1/31/2024", "2025-03-05 08:00:00", "3/5/2025 08:00:00"),
        ("2024年3月5日", "2025-11-02", "2025年11月2日"),
        ("25 Mar 2024", "2025-11-02", "02 Nov 2025"),
        ("31-DEC-24", "9999-12-31", "9999-12-31"),
    ],
)
def test_a_new_value_is_spelled_as_its_column_is(exports, written, new, stored):
    column(exports, [written], ";")

    assert cells().to_store([new]).to_pylist() == [stored]


AMOUNTS = st.lists(st.decimals(-(10**9), 10**9, places=3), max_size=5)
MOMENTS = st.lists(st.datetimes(datetime(1900, 1, 1), datetime(2199, 1, 1)), max_size=5)


@given(AMOUNTS, st.sampled_from([".,", ",.", ", ", ".'"]))
def test_any_amount_reads_back(exports, amounts, marks):
    amounts = [Decimal("0.5"), *amounts]
    column(exports, [f"{a:,f}".translate(str.maketrans(".,", marks)) for a in amounts], "\t")

    assert [Decimal(text) for text in cells().text.to_pylist()] == amounts


@given(MOMENTS, st.sampled_from(["%d.%m.%Y", "%m/%d/%Y", "%d-%m-%Y", "%Y/%m/%d"]))
def test_any_moment_reads_back(exports, moments, form):
    moments = [datetime(2024, 12, 31), *moments]
    column(exports, [moment.strftime(f"{form} %H:%M:%S.%f") for moment in moments])

    assert cells().dates.tolist() == moments


@given(st.lists(st.text("0123456789.,-/ :%()e€年月日", max_size=12), min_size=1, max_size=8))
def test_no_text_breaks_a_view_and_row_order_changes_nothing(exports, values):
    column(exports, values)
    forward = cells().text.to_pylist()
    column(exports, values[::-1])

    assert cells().text.to_pylist() == forward[::-1]
