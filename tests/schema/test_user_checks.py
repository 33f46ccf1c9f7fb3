"""Users' SQL conditions."""

from decimal import Decimal

import pytest

from erpclean import ConfigError
from support import check, found


def failing(condition, **columns):
    table = {"id": range(1, len(next(iter(columns.values()))) + 1), **columns}
    run = check({"t": table}, {"t": {"key": "id", "checks": [condition]}}, as_of="2026-06-30")
    assert not run.not_checked
    return [int(key) for key, rule in found(run, "rule") if rule == "check-failed"]


@pytest.mark.parametrize(
    ("condition", "columns"),
    [
        ("a <= b", {"a": ["2026-01-09", "2026-03-01", None], "b": ["2026-01-10"] * 3}),
        ("a <= b", {"a": ["9", "11", "oops", "1"], "b": ["10"] * 4}),
        ("a + b = c", {"a": [0.1, 0.1], "b": [0.2, 0.2], "c": [0.3, 0.31]}),
        ("a * b = c", {"a": ["1.1", "1.1"], "b": [3, 3], "c": [Decimal("3.30"), Decimal("3.31")]}),
        ("a < 9007199254740993", {"a": ["9007199254740992", "9007199254740993"]}),
        ("a / b > 0.4", {"a": [1, 1], "b": [2, 3]}),
        ("a IN ('007', 'NA')", {"a": ["007", "7"]}),
        ("length(a) = 3 AND a LIKE '1%'", {"a": ["123", "12"]}),
        ('"单 价" > 0 AND 数量 BETWEEN 1 AND 5', {"单 价": [1, 1], "数量": [5, 6]}),
        ("a <> 'done' OR b IS NOT NULL", {"a": ["open", "done"], "b": [None, None]}),
        ("a <= current_date", {"a": ["2026-06-30", "2026-07-01"]}),
        ("a + INTERVAL 2 DAY >= DATE '2026-01-03'", {"a": ["2026-01-01", "2025-12-31"]}),
        ("CASE WHEN a = 'x' THEN abs(b) < 2 ELSE true END", {"a": ["y", "x"], "b": [5, -5]}),
        ("a = 1", {"a": [True, False]}),
    ],
)
def test_only_the_second_row_fails(condition, columns):
    assert failing(condition, **columns) == [2]


def test_a_column_of_blanks_passes():
    assert failing("a <= b", a=["2026-01-01"], b=[None]) == []


def test_each_broken_check_is_a_finding_with_its_values():
    run = check({"t": {"a": [2], "b": [1]}}, {"t": {"checks": ["a <= b", "a = b"]}})

    assert run.findings["id"].nunique() == 2
    assert "The row breaks the check a <= b: a = 2, b = 1." in set(run.findings["message"])


@pytest.mark.parametrize(
    "condition",
    [
        "a IN (SELECT content FROM read_text('notes.txt'))",
        "read_text('notes.txt') = a",
        "getenv('HOME') = a",
        "a > 0; COPY t TO 'out.csv'",
        "__import__('os').getcwd() = a",
        "a > random()",
        "sum(a) > 0",
        "length(repeat('x', 2000000000)) > a",
        "a >",
        "1 = 1",
        "a + 1",
        "(" * 500 + "a > 0" + ")" * 500,
    ],
)
def test_what_is_no_condition_on_one_row_is_refused(condition):
    with pytest.raises(ConfigError, match=r"tables\.t\.checks\[0\]"):
        check({"t": {"a": [1]}}, {"t": {"checks": [condition]}})


def test_a_check_that_cannot_be_worked_out_is_reported_as_not_checked():
    run = check({"t": {"a": [2**62]}}, {"t": {"checks": ["a * a * a > 0"]}})

    assert "could not be worked out" in str(run.not_checked[0].reason)


def test_a_check_that_breaks_costs_no_other_its_findings():
    table = {"id": [1, 2], "x": ["5", "five"], "y": [2**62, -1]}

    run = check(
        {"t": table}, {"t": {"key": "id", "checks": ["y * y * y > 0", "y > 0", "x <> '5'"]}}
    )

    assert [skip.scope.variant for skip in run.not_checked] == ["y * y * y > 0"]
    assert found(run, "column") == [("1", "x"), ("2", "y")]
