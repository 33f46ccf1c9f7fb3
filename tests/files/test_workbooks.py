"""Excel workbooks, Parquet files, and which files of a folder are tables."""

import contextlib
import gzip
import os
import zipfile
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import erpclean
from support import cli, found

ITEMS = [["item", "qty"], ["A", 1], ["B", -1]]
POSITIVE = {"key": "item", "columns": {"qty": {"min": 0}}}


@pytest.mark.parametrize("date_1904", [False, True])
def test_cells_become_the_text_of_a_csv_file(exports, date_1904):
    cells = {
        "007": "007",
        12: "12",
        10**15: "1000000000000000",
        1e-7: "0.0000001",
        0.7999999999999999: "0.8",
        True: "TRUE",
        date(2024, 3, 5): "2024-03-05",
        datetime(2024, 3, 5, 8, 7, 9, 450000): "2024-03-05 08:07:09.45",
        time(8, 30): "08:30:00",
    }
    header, texts = [f"c{n}" for n in range(len(cells))], tuple(cells.values())

    assert exports.workbook([header, list(cells)], date_1904=date_1904).cleaned() == [texts]
    mixed = exports.workbook([header, list(cells), ["x"] * len(cells)], date_1904=date_1904)
    assert mixed.cleaned()[0] == texts


def test_an_error_cell_is_a_finding(exports):
    exports.workbook(ITEMS, then=lambda _, sheet: sheet.write_formula("B2", "=NA()", None, "#N/A"))

    assert ("A", "value-unparseable", "#N/A") in found(
        exports.run(tables={"t": POSITIVE}), "rule", "value"
    )


def test_a_format_of_zeros_is_part_of_the_code(exports):
    def pad(book, sheet):
        sheet.write("B3", 7, book.add_format({"num_format": "00000"}))
        sheet.write("C3", 7, book.add_format({"num_format": "0.00"}))

    assert exports.workbook([[], [None, "item", "qty"]], then=pad).cleaned() == [("00007", "7")]


def test_title_merged_cells_and_totals(exports):
    def merge(_, sheet):
        sheet.merge_range("A1:C1", "物料清单")
        sheet.merge_range("A3:A4", "父项")
        sheet.merge_range("B3:C3", "子项")
        sheet.merge_range("A5:A6", "P1")
        sheet.merge_range("A8:B8", "合计")

    body = [[None, "A", 2.5], [None, "B", -1], [None, "C", 1], [None, None, 2.5]]
    exports.workbook([[], [], [], [None, "编码", "用量"], *body], then=merge)

    assert exports.cleaned() == [("P1", "A", "2.5"), ("P1", "B", "-1"), (None, "C", "1")]
    assert found(exports.run(tables={"t": {"columns": {"用量": {"min": 0}}}})) == [("6",)]


def test_text_with_a_comma_never_changes_a_true_number(exports):
    exports.workbook([["item", "qty"], ["A", 1.125], ["B", "2,5"], ["C", "3,5"]])
    tables = {"t": {"key": "item", "columns": {"qty": {"max": 3}}}}

    assert found(exports.run(tables=tables), "value") == [("B", "2,5"), ("C", "3,5")]
    assert found(exports.run(tables=tables, decimal=","), "value") == [("C", "3.5")]


def test_one_table_is_named_as_its_file_and_several_as_their_sheets(exports):
    exports.workbook({"Read me": [["Made by IT"]], "Data": ITEMS, "Empty": []}, "items.XLSX")
    exports.workbook({"bom": ITEMS, "items": ITEMS, "Sheet3": ITEMS}, "plant.xlsx")
    exports.workbook({"a": ITEMS, "b": ITEMS}, "stock.xlsx", then=lambda _, sheet: sheet.hide())

    assert set(exports.run().rows) == {"items", "bom", "plant_items", "plant_Sheet3", "stock"}
    assert "(Read me)" in exports.notes()


def test_the_configuration_finds_a_sheet_by_name_or_by_its_columns(exports):
    exports.workbook({"Cover": [["by", "on"], ["IT", "May"]], "May": ITEMS, "June": ITEMS[:2]})

    assert "sheet: May" in exports.refusal(tables={"t": POSITIVE})
    assert 'Did you mean "June"' in exports.refusal(tables={"t": {"sheet": "Juni"}})
    assert 'no sheet "Juni"' in exports.refusal(sheet="Juni")
    assert exports.run(sheet="June").rows == {"t": 1}
    tables = {"t": {"sheet": "june"}, "MAY": POSITIVE, "c": {"table": "t", "key": "by"}}
    assert exports.run(tables=tables).rows == {"t": 1, "MAY": 2, "c": 1}


def test_only_tables_are_taken_from_a_folder(exports):
    for name in ("~$t.xlsx", "._t.csv", "README.txt", "t.pdf", "erpclean-review.xlsx"):
        exports.write(b"\0\1\2", name)
    (exports.folder / "old.csv").mkdir()
    exports.csv(ITEMS).csv(ITEMS, "clean_t.csv").csv(ITEMS, "dbo.u.tsv", delimiter="\t")
    exports.write(gzip.compress(b"a,b\n1,2\n"), "v.CSV.gz").csv(ITEMS, "w.txt")

    assert exports.run().rows == {"t": 2, "dbo.u": 2, "v": 1}
    assert exports.run(tables={"w": {}}).rows == {"w": 2}
    assert cli("run", "exports/w.txt", "--dry-run").code == 0


def test_two_files_of_one_name(exports):
    exports.csv(ITEMS).workbook(ITEMS[:2])

    assert exports.run().rows == {"t_csv": 2, "t_xlsx": 1}
    assert "table: t.csv" in exports.refusal(tables={"t": {}})
    assert exports.run(tables={"t": {"table": "t.xlsx"}}).rows == {"t": 1}


def test_names_in_another_case_give_the_same_ids(exports):
    tables = {"t": POSITIVE}
    before = found(exports.csv(ITEMS).run(tables=tables), "id", "table", "column")
    (exports.folder / "t.csv").unlink()

    exports.workbook([[" ITEM", "Qty\n"], *ITEMS[1:]], "T .xlsx")

    assert found(exports.run(tables=tables), "id", "table", "column") == before != []


def test_the_content_goes_before_the_ending(exports):
    exports.csv(ITEMS, "a.xls", "utf-16", delimiter="\t").workbook(ITEMS, "b.xls").workbook(
        ITEMS, "c.csv"
    )

    assert exports.run().rows == {"a": 2, "b": 2, "c": 2}


def test_an_old_xls_file(exports):
    exports.write(gzip.decompress(Path(__file__).with_name("items.xls.gz").read_bytes()), "t.xls")

    assert exports.cleaned() == [("007", "螺栓", "2.5", "2024-03-05"), ("A", None, "12", None)]


def test_a_filter_is_refused_and_not_ignored(exports):
    assert "need a database" in exports.csv(ITEMS).refusal(tables={"t": {"filter": "qty > 0"}})


def test_parquet_may_hold_uuids_json_and_views(exports):
    code = "12345678-9abc-def0-1234-56789abcdef0"
    columns = {
        "id": pa.array([bytes.fromhex(code.replace("-", ""))], pa.uuid()),
        "facts": pa.array(['{"a":1}'], pa.json_()),
        "name": pa.array(["螺栓"], pa.string_view()),
        "photo": pa.array([b"\xff"], pa.binary_view()),
    }
    pq.write_table(pa.table(columns), exports.folder / "t.parquet")

    assert exports.cleaned() == [(code, '{"a":1}', "螺栓", b"\xff")]


def test_parquet_keeps_its_values_exactly(exports):
    row = {
        "item": "007",
        "qty": Decimal("-0.10"),
        "n": 2**62,
        "at": datetime(2024, 3, 5, tzinfo=UTC),
    }
    pq.write_table(pa.Table.from_pylist([row]), exports.folder / "t.parquet")

    assert exports.cleaned() == [("007", "-0.10", 2**62, "2024-03-05 00:00:00.000000Z")]
    assert found(exports.run(tables={"t": POSITIVE}), "value") == [("007", "-0.1")]
    damaged = (exports.folder / "t.parquet").read_bytes().replace(b"007", b"0\xff7")
    for content in (damaged, b"PAR1"):
        assert "t.parquet is damaged" in exports.write(content, "t.parquet").refusal()


def test_broken_and_oversized_workbooks_are_refused(exports):
    whole = (exports.workbook(ITEMS).folder / "t.xlsx").read_bytes()
    assert "t.xlsx is damaged or cut short" in exports.write(whole[:-99], "t.xlsx").refusal()
    assert "t.xlsx is damaged" in exports.write(b"\xd0\xcf\x11\xe0" * 9, "t.xlsx").refusal()

    exports.workbook(ITEMS, then=lambda _, sheet: sheet.write(1_000_000, 90, "x"))
    assert "row 1000001 and column 91" in exports.refusal()
    assert "limit of 1,500" in exports.workbook([["c"] * 1501]).refusal()

    with zipfile.ZipFile(exports.folder / "t.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(70 * 2**20))
    assert "200 times" in exports.refusal()


@pytest.mark.parametrize("stray", [False, True])
def test_a_sheet_that_states_no_size_is_measured(exports, stray):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [["item"], ["A"], *[[]] * 30_000, [None] * 900 * stray + ["B"]]:
        sheet.append(row)
    book.save(exports.folder / "t.xlsx")

    assert "stray cells" in exports.refusal() if stray else exports.cleaned() == [("A",), ("B",)]


def test_a_format_far_from_the_table_is_no_stray_cell(exports):
    def paint(book, sheet):
        sheet.write_blank(1_000_000, 90, None, book.add_format({"bold": True}))

    assert exports.workbook(ITEMS, then=paint).run().rows == {"t": 2}


@given(st.data())
def test_any_damage_inside_a_workbook_gives_a_table_or_a_refusal(exports, data):
    path = exports.workbook(ITEMS).folder / "t.xlsx"
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}
    name = data.draw(st.sampled_from([name for name in sorted(parts) if name.startswith("xl/")]))
    at = data.draw(st.integers(0, len(parts[name])))
    patch = data.draw(st.sampled_from([b"", b"9", b"<", b"99999999999", b"\xff"]))
    parts[name] = parts[name][:at] + patch + parts[name][at + data.draw(st.integers(0, 30)) :]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)

    with contextlib.suppress(erpclean.ErpcleanError):
        assert exports.run().rows["t"] <= 3


def test_a_file_name_that_an_unzipper_left_in_gb18030(exports):
    exports.csv([["Title"], [], *ITEMS], os.fsdecode("物料清单.csv".encode("gb18030")))

    assert exports.cleaned("物料清单") == [("A", "1"), ("B", "-1")]
