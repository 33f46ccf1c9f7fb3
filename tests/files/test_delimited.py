"""CSV files as people save them, and broken ones."""

import contextlib
import gzip
import random
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import erpclean
from erpclean.files import delimited, limits
from erpclean.files.folder import read_tables
from support import cli, found

HEADER = "line,item,qty,note\n"
LINES = '1,007,2,"a, ""b"""\n2,NA,-4,2" pipe\n3,N/A,5,\n'
PLAIN = HEADER + LINES
ROWS = [("1", "007", "2", 'a, "b"'), ("2", "NA", "-4", '2" pipe'), ("3", "N/A", "5", None)]
POSITIVE = {"t": {"columns": {"qty": {"min": 0}}}}

SAVED = {
    "plain": (PLAIN, 3, ""),
    "crlf": (PLAIN.replace("\n", "\r\n"), 3, ""),
    "cr": (PLAIN.replace("\n", "\r"), 3, ""),
    "no last line end": (PLAIN[:-1], 3, ""),
    "empty rows below": (PLAIN + "\n,,,\n  \n", 3, ""),
    "empty rows among": (HEADER + "\n,,,\n  \n" + LINES, 6, "empty rows"),
    "title": ("Parts list, plant 1\n\n" + PLAIN, 5, "Parts list"),
    "padded title": ("物料清单,,,\n,,,\n" + PLAIN, 5, "物料清单"),
    "details": ("Plant:,Berlin\nExported:,2024-05-14\n" + PLAIN, 5, "Plant:"),
    "groups": ("Position,,Amount,Other\n" + PLAIN, 4, "Position"),
    "units": (HEADER + "-,$,(kg),\n" + LINES, 4, "(kg)"),
    "sqlcmd": (HEADER + "----,----,---,----\n" + LINES + "\n(3 rows affected)\n", 4, "3 rows"),
    "totals": (PLAIN + "Total,,3,\n", 3, "adds up"),
    "short totals": (PLAIN + "\n合计：,,3\n制表人：张三\n", 3, "合计"),
    "bare totals": (PLAIN + ",,3,\n", 3, "adds up"),
    "header again": (PLAIN + HEADER, 3, "repeated"),
    "padded header": (" line , item,qty ,note\n" + LINES, 3, ""),
    "header in capitals": (HEADER.upper() + LINES, 3, ""),
    "separator after all": (PLAIN.replace("\n", ",\n"), 3, ""),
    "separator after rows": (HEADER + LINES.replace("\n", ",\n"), 3, ""),
    "separator after header": (HEADER.replace("\n", ",\n") + LINES, 3, ""),
    "empty column first": ("".join(f",{line}" for line in PLAIN.splitlines(True)), 3, ""),
    "sep line": ("sep=,\n" + PLAIN, 3, ""),
    "spaces": (
        'line, item, qty, note\n1, 007, 2,"a, ""b"""\n2, NA, -4, 2" pipe\n3, N/A, 5, \n',
        3,
        "",
    ),
}


@pytest.fixture(params=[None, 7], ids=["one block", "many blocks"])
def blocks(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(delimited, "BLOCK_BYTES", request.param)


def rows_read():
    whole = read_tables(Path("exports"))["t"].table.whole()
    return list(zip(*(whole.stored(name).to_pylist() for name in whole.table.columns), strict=True))


@pytest.mark.parametrize(("text", "row", "note"), SAVED.values(), ids=SAVED)
def test_a_file_as_it_is_saved_gives_the_same_rows(exports, blocks, text, row, note):
    run = exports.write(text).run(tables=POSITIVE, slice_rows=2)

    assert rows_read() == ROWS
    assert found(run, "column", "value") == [(str(row), "qty", "-4")]
    notes = " ".join(str(own.text) for own in run.notes)
    assert note in notes if note else "left out" not in notes


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [0, 1])
def test_separators(exports, delimiter, quoting):
    exports.csv([HEADER.strip().split(","), *ROWS], delimiter=delimiter, quoting=quoting)

    assert rows_read() == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            (e, "物料编码,名称\n1,螺栓\n")
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030")
        ),
        ("gb18030", "id,name\n" + "1,bolt\n" * 200_000 + "2,不锈钢螺栓\n"),
        ("gb18030", "id,unit\n" + "1,个\n" * 50),
        ("gb18030", "id,name\n" + "".join(f"1,M{n}螺栓\n" for n in range(20))),
        ("cp1252", "id,name\n1,Größe\n"),
        ("cp1252", "id,size\n1,½\n"),
        ("cp1252", "id,name\n1,pièce à 5 €\n"),
    ],
    ids=lambda value: value[:9],
)
def test_encodings(exports, encoding, text):
    exports.write(text, encoding=encoding)

    assert rows_read()[-1] == tuple(text.splitlines()[-1].split(","))


def test_a_detected_code_page_is_shown_and_can_be_overruled(exports):
    assert '"螺栓"' in exports.write("id,name\n1,螺栓\n", encoding="gb18030").notes()
    # These bytes are valid UTF-8 too.
    exports.write("id,name\n1,图纸\n", encoding="gb18030")

    assert "read as utf-8" in exports.notes()
    assert exports.cleaned(encoding="GBK") == [("1", "图纸")]
    assert exports.cleaned(encoding="utf-8", tables={"t": {"encoding": "gbk"}}) == [("1", "图纸")]


def test_declared_dialect_and_header(exports):
    exports.write('a~b\nc~d\n"1" x~2\n')

    assert exports.cleaned(delimiter="~", quoted=False, header_row=2) == [('"1" x', "2")]
    assert "no header at row 9" in exports.refusal(header_row=9, quoted=False)
    assert "no encoding" in exports.refusal(encoding="base64")
    assert "one ASCII character" in exports.refusal(delimiter="::")


@pytest.mark.parametrize(
    "text",
    [
        "item,qty\nA,1\nB,2\nTotal,7\n",
        "item,name,qty\nA,a,1\nB,b,2\nTOTAL,oil,3\n",
        "item,qty\nA,5\nSUM,5\n",
        "item,qty\nA,1\nB,2\nC,4\nD,7\n",
        "item,qty\nTotal,0\nA,1\n",
        "item,name\nA,a\nPrinted board,\n",
        ",name,unit\nA,bolt,kg\nB,nut,pc\n",
        "item,2023,2024\nA,1,2\n",
        "item\nitem\nA\n",
        "item,name,\nA,a,\nB,b,stray\nC,c,\n",
    ],
)
def test_what_only_looks_like_a_title_or_totals_stays(exports, text):
    exports.write(text)

    assert len(rows_read()) == text.count("\n") - 1


def test_a_title_over_rows_that_are_mostly_empty(exports):
    assert exports.write("Stock list;\n\nitem;note\nA;\nB;\n").cleaned() == [
        ("A", None),
        ("B", None),
    ]


@pytest.mark.parametrize(
    "title",
    ["", "Parts list, plant 1\n\n", "Stock list\n", "ACME, Inc.\nExported today, 10:00\n\n"],
)
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        [("Washer, flat", "37,98"), ("Nut, hex", "5,25")],
        [("1,5", "C:\\a"), ("2,5", "a|b;c")],
        [("A", None), ("B", "rush"), ("C", None), ("D", None)],
    ],
)
def test_two_columns_under_a_title(exports, title, delimiter, rows):
    exports.csv([("Part name", "price"), *rows], delimiter=delimiter)
    exports.write(title.encode() + Path("exports/t.csv").read_bytes())

    assert rows_read() == rows


@pytest.mark.parametrize("text", ["note\nA\nB; C\nD\n", 'note\n"a;b\nc;d"\n"e|f"\n"g|h"\n'])
def test_a_mark_in_some_values_is_no_separator(exports, text):
    exports.write(text)

    assert [len(row) for row in rows_read()] == [1] * 3


def test_a_blank_line_under_the_header_makes_no_title_of_it(exports):
    assert exports.write("item,qty\n\nA,N/A\nB,2\n").cleaned() == [("A", "N/A"), ("B", "2")]


def test_a_file_without_a_header(exports):
    assert "header_row: 0" in exports.write(LINES).notes()
    assert exports.cleaned(header_row=0) == ROWS
    tables = {"t": {"header_row": 0, "columns": {"column_3": {"min": 0}}}}
    assert found(exports.write(LINES + "\n4,A,1,\n").run(tables=tables)) == [("2",)]


def test_repeated_and_missing_headers_are_named(exports):
    exports.write("qty,qty,,qty_2\n1,2,3,4\n")

    assert list(read_tables(Path("exports"))["t"].table.columns) == [
        "qty",
        "qty_3",
        "column_3",
        "qty_2",
    ]


def test_a_line_break_in_a_cell_does_not_move_the_rows(exports, blocks):
    exports.write('note,qty\n"a\r\n\nb",1\nc,-1\n')

    assert rows_read() == [("a\r\n\nb", "1"), ("c", "-1")]
    assert found(exports.run(tables=POSITIVE)) == [("3",)]


@pytest.mark.parametrize("text", ["", "\n\n", "\ufeff", HEADER, HEADER.strip()])
def test_an_empty_file_is_an_empty_table(exports, text):
    assert exports.write(text).cleaned(tables=POSITIVE) == []
    assert exports.run().rows == {"t": 0}


BROKEN = {
    "cut short": (PLAIN + "4,B-2", "row 5"),
    "short row": (HEADER + "9,X\n" + LINES, "row 2"),
    "long row": (PLAIN + "4,B,2,5,x\n" + LINES, "row 5"),
    "open quote": (HEADER + '1,A,1,"x\n2,B,1,y\n', "row 2"),
    "quotes far apart": (HEADER + '1,A,1,"x\n2,B,1,"y\n3,C,1,z\n', "row 2"),
    "cut in quotes": (PLAIN + '4,B,2,"x', "row 5"),
    "cut in a character": ((PLAIN + "4,B,2,螺栓螺母").encode()[:-1], "row 5"),
    "one bad byte": ((PLAIN + "4,B,2,螺栓\n" * 200).encode() + b"5,C,1,\xe9\n", "row 205"),
    "cut UTF-16": (PLAIN.encode("utf-16")[:-1], "cut short"),
    "cut gzip": (gzip.compress(PLAIN.encode())[:-12], "cut short"),
    "binary": (random.Random(1).randbytes(5000), "row 1"),
    "zeros": (bytes(5000), "row 1"),
    "web page": ("<html><table><tr><td>1", "save it as .xlsx"),
    "wide": (",".join(["c"] * (limits.COLUMNS + 1)), "row 1: 1,501 columns"),
    "long cell": (PLAIN + "4,B,1," + "x" * (limits.CELL_CHARACTERS + 1), "row 5"),
}


@pytest.mark.parametrize(("content", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_refused_by_name_and_row(exports, blocks, content, cause):
    exports.write(content)

    result = cli("run", "exports")

    assert (result.code, result.out) == (2, "")
    assert "t.csv" in result.err
    assert cause in result.err
    assert not Path("erpclean.db").exists()


def test_endless_lines_and_bombs_are_refused(exports):
    assert "a line is over" in exports.write("x" * (limits.LINE_CHARACTERS + 1)).refusal()
    assert "200 times" in exports.write(gzip.compress(b"1,2\n" * 2**18) * 70).refusal()


PIECES = [
    ",",
    ";",
    "\t",
    '"',
    "\n",
    "\r",
    " ",
    "a",
    "1",
    "1,5",
    "é",
    "螺",
    "\0",
    "\ufeff",
    "Total",
    "1/2/2024",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode) | st.binary())
@example(b"\n" * 500 + b"a")
def test_any_bytes_give_a_table_or_a_refusal(exports, content):
    exports.write(content)

    with contextlib.suppress(erpclean.ErpcleanError):
        assert len(rows_read()) <= content.count(b"\n") + content.count(b"\r")


ENCODINGS = st.sampled_from(["utf-8-sig", "utf-16"])
CELL = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@given(st.lists(st.tuples(CELL, CELL), max_size=6), st.sampled_from(",;\t"), ENCODINGS)
@example([("\ufeffa", "b")] * 3, ",", "utf-8-sig")
def test_any_cells_come_back_as_they_were_written(exports, blocks, cells, delimiter, encoding):
    rows = [(a or None, f"k{n}", b or None) for n, (a, b) in enumerate(cells)]
    exports.csv([("a", "id", "b"), *rows], delimiter=delimiter)
    text = Path("exports/t.csv").read_bytes().decode()
    exports.write(f"sep={delimiter}\n{text}", encoding=encoding)

    assert rows_read() == rows
