"""config.yaml as people type it."""

import contextlib
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import erpclean
from erpclean.config.loading import load
from support import cli, found

CHINESE = "# 物料主文件的配置\nsource: exports\ntables:\n  物料:\n    key: [物料编码]\n"


def loaded(text, encoding="utf-8"):
    Path("config.yaml").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    config = load("config.yaml")
    config.refuse([])
    return config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_as_notepad_saves_it(encoding, line_end):
    assert loaded(CHINESE.replace("\n", line_end), encoding).tables["物料"].key == ("物料编码",)


def test_values_stay_as_they_were_typed(exports):
    exports.write("id,x\n1,no\n2,007\n3,1:30\n4,1.10\n5,7\n6,90\n7,False\n")
    loaded(
        "source:\texports\ndiscover: No\n"
        "tables: {t: {key: id, columns: {x: {values: [no, 007, 1:30, 1.10]}}}}"
    )

    assert found(erpclean.run(dry_run=True), "value") == [("5", "7"), ("6", "90"), ("7", "False")]


@pytest.mark.parametrize(
    "typed",
    [r"new\tables", r"'.\new\tables'", r'"new\tables"', r'"new\\tables"', r'"n\u0065w/tables"'],
)
def test_windows_paths(typed):
    assert loaded(f"source: {typed}").source_location.path == Path("new/tables").resolve()


def test_a_drive_and_a_share_keep_their_backslashes():
    assert loaded(r'source: "C:\Users\new"').source == r"C:\Users\new"
    assert loaded(r'source: "\\server\exports\"').source == "\\\\server\\exports\\"


def test_a_folder_with_signs_in_its_name(exports):
    Path("50%41 #1").mkdir()
    exports.write("a,b\n1,2\n")

    assert cli("run", "exports", "--target", "50%41 #1/out.db").code == 0
    assert Path("50%41 #1/out.db").exists()


def test_anchors_and_merge_keys():
    config = loaded(
        "source: exports\nx-usual: &usual {key: id, optional: yes}\n"
        "tables:\n  a: *usual\n  b: {key: code, <<: *usual}\n"
    )

    assert [(t.key, t.optional) for t in config.tables.values()] == [
        (("id",), True),
        (("code",), True),
    ]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
SLIPS = {
    "tab": ("tables:\n\tbom: {}", "line 3 is not valid YAML: it is indented with a tab"),
    "colon": ("language：zh\nname: x", "line 2 is not valid YAML: it has a full-width colon"),
    "space": ("language:\u00a0en\nname: x", "line 2 is not valid YAML: it has a no-break"),
    "no space": ("target:mysql://u:hunter2@h/d\nname: x", "a space must follow"),
    "url as key": ("mysql://u:hunter2@h/d: x", "no such setting"),
    "fence": ("```", "delete the lines"),
    "backslash": ('name: "a\\d"', "single quotes"),
    "tag": ("name: !hunter2 x", "needs quotes"),
    "alias": ("name: *hunter2", "no anchor"),
    "circle": ("tables: &t {a: *t}", "no anchor"),
    "repeated": ("name: a\nname: b", 'line 3 repeats the key "name" of line 2'),
    "documents": ("---\nname: b", "second document"),
    "control": ("name: \x01", "line 2 holds something that is not text"),
    "unset": ("name: ${NOT_SET}", "NOT_SET is not set"),
    "secret": ("as_of: ${SECRET}", "must be a date"),
    "deep": ("name: " + "[" * 99, "limit of 20 levels"),
    "bomb": (BOMB, "aliases stand for more"),
    "large": ("#" * 5_000_001, "limit of 5,000,000 bytes"),
    "many": ("".join(f"k{n}: 1\n" for n in range(5000)), "no such setting"),
    "deep check": ("tables: {t: {checks: '" + "(" * 999 + "1" + ")" * 999 + "'}}", "checks[0]"),
    "chinese": ("language: zh\n\tname: x", "制表符"),
}


@pytest.mark.parametrize(("text", "cause"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_named_and_no_password_is(exports, monkeypatch, text, cause):
    monkeypatch.setenv("SECRET", "hunter2")
    exports.write("a,b\n1,2\n")
    Path("config.yaml").write_text(f"source: exports\n{text}\n", "utf-8")

    result = cli("run")

    assert (result.code, "hunter2" in result.err) == (2, False)
    assert cause in result.err


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("", []),
        ("false", []),
        ("No", []),
        ("true", ["erpclean-report.html"]),
        ("no.html", ["no.html"]),
    ],
)
def test_the_report_is_switched_or_named(exports, typed, written):
    exports.write("a,b\n1,2\n")
    loaded(f"source: exports\nreport: {typed}")

    report = erpclean.run().report

    assert ([report.name] if report else []) == written


def test_a_variable_may_have_a_default():
    assert loaded("source: ${NOT_SET:-exports}").source == "exports"


@pytest.mark.parametrize(
    "password",
    ["p@ss", "100%sure", "50%41", "9%ff", "a/b:c#d?e", "12/x", "@@/@", "密码%40@", "a\\b"],
)
@pytest.mark.parametrize("way", ["typed", "escaped", "variable", "whole"])
def test_any_password_arrives_and_is_never_shown(monkeypatch, password, way):
    url = "postgresql://me@corp:{}@db.example:5432/erp?application_name=a@b"
    monkeypatch.setenv("PASSWORD", password)
    monkeypatch.setenv("URL", url.format(password))
    given = {"typed": password, "escaped": quote(password, safe=""), "variable": "${PASSWORD}"}

    location = loaded(
        f"source: {url.format(given[way]) if way in given else '${URL}'}"
    ).source_location

    assert (location.url.username, location.url.password) == ("me@corp", password)
    assert str(location) == "postgresql://me%40corp@db.example:5432/erp?application_name=a%40b"


def test_a_variable_is_never_unescaped_and_a_port_is_no_password(monkeypatch):
    monkeypatch.setenv("PASSWORD", "a%40b")

    assert loaded("source: mysql://u:${PASSWORD}@h/d").source_location.url.password == "a%40b"
    assert loaded("source: mysql://h:3306/d?user=a@b").source_location.url.port == 3306


PIECES = [
    *"[]{},:-&*!|>'\"#?\t\n ",
    ": ",
    "\n  ",
    "<<",
    "a",
    "source",
    "tables",
    "key",
    "${A}",
    "~",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode) | st.binary())
def test_any_bytes_give_a_configuration_or_a_refusal(content):
    with contextlib.suppress(erpclean.ErpcleanError):
        assert loaded(content).source
