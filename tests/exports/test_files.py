"""`erpclean findings`, `report` and `export`."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
import python_calamine
from hypothesis import given
from hypothesis import strategies as st

import erpclean
from erpclean.audit.runs import FINDING_FIELDS
from erpclean.exports import workbooks
from erpclean_rules.engine.snapshots import json_objects, json_values, parse_row
from erpclean_rules.tables.stored import TEXT, from_python
from reviewing import DERIVED, HOSTILE, TOO_HIGH, TOO_LOW, decide, findings, run
from support import cli, execute, write_config

TABLE = "../<b>=t"


@pytest.fixture
def hostile():
    """Every row has a finding on its text, corrected to the same with a mark, and one on -1.5."""
    with closing(sqlite3.connect("erp.db")) as source, source:
        source.execute(f'CREATE TABLE "{TABLE}" (code TEXT PRIMARY KEY, "=text" TEXT, n REAL)')
        rows = [(f"{n:03}", text, -1.5) for n, text in enumerate(HOSTILE)]
        source.executemany(f'INSERT INTO "{TABLE}" VALUES (?, ?, ?)', rows)
    columns = {"=text": {"values": ["ok"]}, "n": {"min": 0}}
    write_config(source="erp.db", tables={TABLE: {"columns": columns}})
    run()
    for finding in cli("findings", "--format", "json").json:
        if finding["column"] == "=text":
            text = finding["value"]
            cli("decide", "correct", finding["id"], "--value", text + "!", "--reason", text)
    run()


def written(*arguments):
    done = cli(*arguments)
    assert done.code == 0, done.err
    return Path(arguments[-1] if "--output" in arguments else done.out.strip())


def files(format):
    yield written("findings", "--format", format, "--output", f"findings.{format}")
    yield written("changes", "--format", format, "--output", f"changes.{format}")
    yield written("export", "out", "--format", format)


def test_no_cell_of_a_csv_file_is_a_formula_and_negative_numbers_stay(hostile):
    for path in files("csv"):
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} <= {"-1.5"}
        assert {cell.removeprefix("'") for cell in cells} >= {text + "!" for text in HOSTILE}
        assert "-1.5" in cells or path.stem == "changes"


def test_no_cell_of_a_workbook_is_a_formula_and_codes_stay_text(hostile):
    for path in files("xlsx"):
        cells = [cell for row in openpyxl.load_workbook(path).worksheets[0] for cell in row]
        assert "f" not in {cell.data_type for cell in cells}
        values = {
            str(c.value).replace("_x000D_", "\r") if c.data_type == "s" else c.value for c in cells
        }
        assert values >= {text + "!" for text in HOSTILE}
        assert -1.5 in values or path.stem == "changes"
    assert "007" in values
    assert path.parent == Path("out") and len(list(path.parent.iterdir())) == 1


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses |= {value for name, value in attributes if name in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def test_the_report_keeps_text_as_text_and_needs_no_network(hostile):
    page = Page(written("report"))
    assert not page.tags & {"script", "r", "link", "img"}
    assert all(address.startswith("#") for address in page.addresses)
    assert all(text in page.text.replace("\r\n", "\n") for text in HOSTILE if "\n" not in text)


def test_the_report_counts_causes_and_follows_decisions_at_once(plant):
    assert "5causes, behind 6 findings" in Page(Path("erpclean-report.html")).text
    decide("accept", TOO_HIGH, "--reason", "a yearly order")
    text = Page(written("report", "--output", "now.html")).text
    assert "4causes, behind 5 findings" in text
    assert "a yearly order" in text
    assert "5000, above" not in text
    assert "4个根因，涉及 5 条问题" in Page(written("report", "--language", "zh")).text


def test_many_long_findings_leave_the_report_small_and_only_the_table_cut_short():
    with closing(sqlite3.connect("erp.db")) as source, source:
        for name in range(13):
            source.execute(f"CREATE TABLE t{name} (k TEXT PRIMARY KEY, text TEXT)")
            rows = [(f"{n}" + '"' * 200, f"{n // 8}" + "<" * 3000) for n in range(200)]
            source.executemany(f"INSERT INTO t{name} VALUES (?, ?)", rows)
    tables = {f"t{n}": {"columns": {"text": {"unique": True}}} for n in range(13)}
    write_config(source="erp.db", tables=tables)
    run()
    assert Path("erpclean-report.html").stat().st_size < 5_000_000
    assert "the first 50 of 2,600 findings" in cli("findings").out
    assert len(cli("findings", "--format", "json").json) == 2600


def test_a_file_s_name_gives_its_format_unless_one_is_asked_for(plant):
    for command, name, start in [
        (["findings"], "list.XLSX", b"PK"),
        (["findings"], "list.json", b"["),
        (["findings"], "list.txt", b"Id "),
        (["changes"], "fix.sql", b"-- "),
        (["changes", "--format", "sql"], "fix.csv", b"-- "),
    ]:
        assert cli(*command, "--output", name).code == 0
        assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize("source", ["erp.db", "exports"])
def test_no_output_replaces_the_source_the_log_or_the_configuration(source):
    execute("erp.db", "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)")
    Path("exports").mkdir()
    Path("exports/t.csv").write_text("id\n1\n")
    write_config(source=source)
    run()
    own = "erp.db" if source == "erp.db" else "exports/t.csv"
    for command, name in [("changes", own), ("report", "config.yaml"), ("findings", "erpclean.db")]:
        before = Path(name).read_bytes()
        done = cli(command, "--output", name)
        assert (done.code, Path(name).read_bytes()) == (2, before)
        assert "never overwritten" in done.err
    assert [cli("findings", "--output", "t.csv").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_outputs_in_the_source_folder_are_no_tables_whatever_their_names(format):
    Path("exports").mkdir()
    Path("exports/t.csv").write_text("id,qty\n1,5\n")
    Path("exports/graded.csv").write_text("id,_quality\n1,ok\n", "utf-8-sig")
    write_config(source="exports")
    run()
    assert cli("export", "out", "--format", format).code == 0
    shutil.copy(f"out/clean_t.{format}", f"exports/June.{format}")
    for command in ("findings", "changes") if format != "parquet" else ():
        written(command, "--output", f"exports/my {command}.{format}")

    again = erpclean.run("config.yaml", dry_run=True)

    assert set(again.rows) == {"t", "graded"}
    assert any(f"June.{format}" in str(note.text) for note in again.notes)
    asked = {"source": "exports", "tables": {"June": {}}}
    assert erpclean.run(asked | {"target": "b.db"}).rows == {"June": 1}
    assert set(erpclean.run({"source": "out", "target": "c.db"}).rows) == {
        "clean_t",
        "clean_graded",
    }


def test_an_export_replaces_no_file_that_is_cleaned():
    Path("exports").mkdir()
    for name in ("t", "clean_t"):
        Path(f"exports/{name}.csv").write_text("id\n1\n")
    write_config(source="exports", tables={"t": {}, "clean_t": {}})
    run()

    assert "never overwritten" in cli("export", "exports").err
    assert Path("exports/clean_t.csv").read_text() == "id\n1\n"


@given(st.lists(st.text(min_size=1) | st.sampled_from(["_x0041_x0042_", " a&<b> "]), min_size=1))
def test_a_workbook_gives_any_text_back(texts):
    out, column = io.BytesIO(), pyarrow.array(texts, TEXT)
    workbooks.write_workbook(
        out, workbooks.Sheet("t", ["a"], [9], len(texts), lambda s: [column[s]])
    )

    sheet = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(out.getvalue()))
    assert sheet.get_sheet_by_name("t", load_merged_cells=False).to_python() == [
        ["a"],
        *([text] for text in texts),
    ]


def test_an_export_goes_on_to_further_sheets_with_its_dates_and_times(monkeypatch):
    monkeypatch.setattr(workbooks, "_SHEET_ROWS", 3)
    monkeypatch.setattr(workbooks, "_CELLS_AT_ONCE", 6)
    moments = ["2026-01-31 08:30:05", "2026-02-01", None, "1900-01-01", "soon"]
    with closing(sqlite3.connect("erp.db")) as source, source:
        source.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, at DATETIME)")
        source.executemany("INSERT INTO t VALUES (?, ?)", enumerate(moments))
    run("erp.db")

    book = openpyxl.load_workbook(written("export", "out", "--format", "xlsx"))

    assert {sheet.title: [row[:2] for row in sheet.values] for sheet in book} == {
        "clean_t": [
            ("id", "at"),
            (0, datetime(2026, 1, 31, 8, 30, 5)),
            (1, datetime(2026, 2, 1)),
            (2, None),
        ],
        "clean_t 2": [("id", "at"), (3, "1900-01-01"), (4, "soon")],
    }
    assert [cell.number_format for cell in book.active["B"][1:3]] == [
        "yyyy-mm-dd hh:mm:ss",
        "yyyy-mm-dd",
    ]
    monkeypatch.setattr(workbooks, "_SHEET_BYTES", 100)
    assert "Write it as csv" in cli("export", "out", "--format", "xlsx").err


def test_the_table_says_what_became_of_a_proposal(plant):
    assert cli("findings").out.count("applied") == 1
    decide("reject", DERIVED)
    shown = cli("findings").out
    assert "rejected" in shown
    assert "applied" not in shown


def test_json_and_csv_have_the_same_findings_with_the_contract_s_fields(any_plant):
    listed = cli("findings", "--format", "json").json
    assert [list(finding) for finding in listed] == [FINDING_FIELDS] * 7
    low = findings()[TOO_LOW]
    assert (low["key"], low["value"], low["proposed"]) == ({"id": "3"}, "-5", None)
    assert (low["applied"], low["confidence"]) == (False, 1.0)
    rows = csv.DictReader(
        io.StringIO(cli("findings", "--format", "csv").out.removeprefix("\ufeff"))
    )
    assert [(r["id"], json.loads(r["key"])) for r in rows] == [(f["id"], f["key"]) for f in listed]
    table = cli("findings").out
    assert all(finding["id"] in table for finding in listed)


def test_a_run_without_findings_gives_empty_lists():
    execute("erp.db", "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)")
    run("erp.db")
    assert cli("findings", "--format", "json").json == []
    assert cli("findings", "--format", "csv").out == "\ufeff" + ",".join(FINDING_FIELDS) + "\n"
    assert "no findings" in cli("findings").out
    assert "Nothing needs attention" in Page(written("report")).text
    assert cli("findings", "--output", "erpclean.db").code == 2


@given(
    st.lists(
        st.none() | st.text() | st.binary() | st.floats(allow_nan=False) | st.integers(-9, 2**62)
    )
)
def test_a_row_in_the_log_keeps_each_value_and_its_type(values):
    rows = json_objects({'a"b': json_values(from_python(values))}).to_pylist()
    assert [repr(parse_row(row)['a"b']) for row in rows] == list(map(repr, values))


def test_an_export_holds_each_value_exactly(database):
    money = "TEXT" if database.kind == "sqlite" else "DECIMAL(30, 10)"
    database.execute(
        f"CREATE TABLE t (id BIGINT PRIMARY KEY, code VARCHAR(9), amount {money}, due DATE)",
        "INSERT INTO t VALUES (9007199254740993, '007', '1234567890123.0000000001', '2026-01-31')",
        "INSERT INTO t VALUES (2, NULL, '-1.5', NULL)",
    )
    tables = {"t": {"columns": {"amount": {"type": "number"}}}}
    write_config(source=database.url, target=database.url, tables=tables)
    run()
    rows = pyarrow.parquet.read_table(written("export", "out", "--format", "parquet")).to_pylist()
    assert sorted(tuple(row.values()) for row in rows) == [
        (2, None, Decimal("-1.5"), None, "ok"),
        (9007199254740993, "007", Decimal("1234567890123.0000000001"), date(2026, 1, 31), "ok"),
    ]
    sheet = openpyxl.load_workbook(written("export", "out", "--format", "xlsx")).active
    assert set(sheet.values) == {
        ("id", "code", "amount", "due", "_quality"),
        (2, None, -1.5, None, "ok"),
        ("9007199254740993", "007", "1234567890123.0000000001", datetime(2026, 1, 31), "ok"),
    }


@pytest.mark.parametrize(("length", "fits"), [(16_383, True), (16_384, False)])
def test_a_cell_s_length_is_counted_as_excel_counts_it(length, fits):
    Path("t.csv").write_text(f"id,note\n1,{'𠀀' * length}\n", encoding="utf-8")
    write_config(source="t.csv", tables={"t": {"columns": {"note": {"values": ["x"]}}}})
    run()

    assert cli("findings", "--output", "findings.xlsx").code == 0
    assert "𠀀" * 16_383 in [*openpyxl.load_workbook("findings.xlsx").worksheets[0].values][1]
    assert cli("export", "out", "--format", "xlsx").code == (0 if fits else 2)
