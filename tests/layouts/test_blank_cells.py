"""Row conditions treat NULL, '' and ' ' alike when they test for NULL."""

import pytest

from layouts.factory import WRITERS, Factory
from layouts.test_known import FAULTS, as_database, faults, run
from support import check, found


@pytest.mark.parametrize("blank", [" ", ""])
@pytest.mark.parametrize("erp", WRITERS)
def test_findings_do_not_depend_on_how_the_erp_stores_blanks(erp, blank):
    tables = {
        name: [
            {key: blank if value is None else value for key, value in row.items()} for row in rows
        ]
        for name, rows in WRITERS[erp](Factory().with_faults()).items()
    }

    assert faults(tables, run(as_database(tables))) == FAULTS


def test_one_deleted_sap_line_does_not_hide_a_loop():
    tables = WRITERS["sap"](Factory().with_faults())
    for line in tables["STPO"]:
        line["LKENZ"] = " " if line["IDNRK"] else "X"

    assert faults(tables, run(as_database(tables))) == FAULTS


@pytest.mark.parametrize(
    ("condition", "expected_rows"),
    [
        ("flag IS NULL", ["4"]),
        ("(flag) IS NOT NULL", ["1", "2", "3"]),
        ("flag IS NOT DISTINCT FROM NULL", ["4"]),
        ("coalesce(flag, 'none') = 'none'", ["4"]),
        ("flag <> ' '", ["3"]),
        ("flag IS NULL OR flag = ''", ["4"]),
    ],
)
def test_a_check_treats_blanks_as_null_only_in_null_tests(condition, expected_rows):
    table = {"id": [1, 2, 3, 4], "flag": [None, "", " ", "deleted"]}

    result = check({"t": table}, {"t": {"key": "id", "checks": [condition]}})

    assert [key for (key,) in found(result)] == expected_rows
