"""A decision belongs to a cell, and one that is made on a stale state is refused."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from reviewing import (
    DERIVED,
    SAME_CAUSE,
    SUGGESTED,
    TOO_HIGH,
    TOO_LOW,
    WHOLE_ROW,
    apply_script,
    changes,
    decide,
    findings,
    run,
)
from support import cli, command, execute, query, write_config


@pytest.fixture
def cell_finding_ids():
    """The ids of two findings on the cell t.n of row 1."""
    execute(
        "erp.db", "CREATE TABLE t (id INTEGER PRIMARY KEY, n INT); INSERT INTO t VALUES (1, -3)"
    )
    table = {"columns": {"n": {"min": 1}}, "checks": ["n % 5 = 0"]}
    write_config(source="erp.db", report="", tables={"t": table})
    run()
    listed = cli("findings", "--format", "json").json
    assert [finding["column"] for finding in listed] == ["n", "n"]
    return [finding["id"] for finding in listed]


def get_listed_values():
    rows = csv.DictReader(io.StringIO(changes().removeprefix("\ufeff")))
    return [row["new"] for row in rows]


def assert_cell_value(expected):
    """The change list before and after a run, and the cleaned table, all hold `expected`."""
    expected_list = [] if expected == -3 else [str(expected)]
    assert get_listed_values() == expected_list
    run()
    assert query("erpclean.db", "SELECT n FROM clean_t") == [(expected,)]
    assert get_listed_values() == expected_list


def record_decision(*arguments):
    result = cli("decide", *arguments)
    assert result.code == 0, result.err
    return result.out


def get_refusal(*arguments):
    result = cli("decide", *arguments)
    assert result.code == 2, result.out
    return result.err


@pytest.mark.parametrize("second_author", ["Li", "Wang"])
@pytest.mark.parametrize(
    ("decision", "expected"), [(["correct", "--value", 10], 10), (["accept"], -3)]
)
def test_two_findings_on_one_cell_take_no_contradictory_decisions(
    cell_finding_ids, second_author, decision, expected
):
    first_id, second_id = cell_finding_ids
    record_decision("correct", first_id, "--value", 5, "--by", "Li")
    arguments = [*decision, second_id, "--by", second_author]
    assert 'Li corrected n to "5". To overrule it, add --seen 1.' in get_refusal(*arguments)
    assert "no decision 999" in get_refusal(*arguments, "--seen", 999)

    assert 'No longer in force: Li corrected n to "5"' in record_decision(*arguments, "--seen", 1)
    assert_cell_value(expected)

    output = record_decision("undo", second_id, "--by", second_author)
    assert 'In force again: Li corrected n to "5"' in output
    assert_cell_value(5)


def test_decisions_that_agree_on_a_cell_are_both_recorded(cell_finding_ids):
    for finding_id, author in zip(cell_finding_ids, ("Li", "Wang"), strict=True):
        record_decision("accept", finding_id, "--by", author)
    assert {f["status"] for f in cli("findings", "--format", "json").json} == {"accepted"}
    assert "Li accepted" in get_refusal(
        "correct", cell_finding_ids[1], "--value", 5, "--by", "Wang"
    )


def test_an_acknowledgement_does_not_cover_a_later_decision(plant):
    finding_id = findings()[TOO_LOW]["id"]
    for value in (5, 6):
        decide("correct", TOO_LOW, "--value", value, "--by", "Li")
    refusal = get_refusal("accept", finding_id, "--by", "Wang", "--seen", 1, "--language", "zh")
    assert "Li 已将 quantity 更正为“6”" in refusal


def test_undo_restores_each_previous_decision_in_turn(any_plant):
    decide("accept", TOO_LOW)
    for value in (5, 6):
        decide("correct", TOO_LOW, "--value", value)
    for expected in [(5, "fixed"), (-5, "ok"), (-5, "invalid")]:
        decide("undo", TOO_LOW)
        run()
        assert any_plant.order(3, "quantity") == expected


def test_undo_does_not_end_a_decision_that_replaced_the_authors_own(plant):
    decide("correct", TOO_LOW, "--value", 5, "--by", "Li")
    decide("correct", TOO_LOW, "--value", 6, "--by", "Wang", "--seen", 1)
    refusal = get_refusal("undo", findings()[TOO_LOW]["id"], "--by", "Li")
    assert 'Wang corrected quantity to "6"' in refusal


def test_a_correction_of_a_corrected_value_is_listed_and_undone(plant):
    decide("reject", DERIVED)
    decide("correct", TOO_LOW, "--value", 2000, "--by", "Li")
    run()
    decide("correct", TOO_LOW, "--value", 200, "--by", "Wang")
    run()
    assert (get_listed_values(), plant.order(3, "quantity")) == (["200"], (200, "fixed"))
    decide("undo", TOO_LOW, "--by", "Wang")
    run()
    assert (get_listed_values(), plant.order(3, "quantity")) == (["2000"], (2000, "invalid"))


def test_a_decision_on_an_undone_correction_is_refused(plant):
    source_finding_id = findings()[TOO_LOW]["id"]
    decide("correct", TOO_LOW, "--value", 2000)
    run()
    corrected_finding_id = findings()[TOO_LOW]["id"]
    record_decision("undo", source_finding_id)
    assert "no longer in force" in get_refusal("correct", corrected_finding_id, "--value", 200)


def test_a_whole_cause_keeps_the_decisions_of_others(plant):
    plant.execute("UPDATE orders SET item = 'ＰＵＭＰ' WHERE id IN (6, 7)")
    run()
    assert len({findings()[key]["cause"] for key in (SUGGESTED, *SAME_CAUSE)}) == 1
    decide("reject", SAME_CAUSE[0], "--by", "Wang")
    for action, expected_status in (("accept", "accepted"), ("undo", "new")):
        output = record_decision(action, findings()[SUGGESTED]["id"], "--cause", "--by", "Li")
        assert 'Wang rejected the proposal "PUMP"' in output
        assert findings()[SAME_CAUSE[1]]["status"] == expected_status
    assert [name for _, name, _ in plant.decisions()] == ["Wang", "Li", "Li", "Li", "Li"]


def test_only_one_of_several_concurrent_decisions_is_recorded(any_plant):
    finding_id = findings()[TOO_LOW]["id"]

    def correct_value(value):
        return command("decide", "correct", finding_id, "--value", value, "--by", value)

    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(correct_value, "123"))
    [(_, winner, _)] = any_plant.decisions()
    assert findings()[TOO_LOW]["proposed"] == winner
    refusals = [result.err for result in results if result.code]
    assert [f'{winner} corrected quantity to "{winner}"' in text for text in refusals] == [True] * 2


def test_a_repeated_decision_is_recorded_once(plant):
    for _ in range(2):
        decide("accept", TOO_HIGH)
    assert len(plant.decisions()) == 1


@pytest.mark.parametrize("value", [" ", "\u3000", "\t "])
def test_whitespace_does_not_blank_a_cell(plant, value):
    assert "only whitespace" in get_refusal("correct", findings()[TOO_LOW]["id"], "--value", value)


def test_a_correction_must_be_storable(new_database):
    database = new_database("postgresql")
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, name JSONB, quantity INT)",
        "INSERT INTO t VALUES (1, NULL, 1), (2, '{}', -1)",
    )
    columns = {"name": {"required": True}, "quantity": {"min": 0}}
    write_config(source=database.url, report="", tables={"t": {"columns": columns}})
    run()
    for key, column, value in (("1", "name", "Bolt"), ("2", "quantity", "1" * 23)):
        refusal = get_refusal("correct", findings()["t", key]["id"], "--value", value)
        assert f'"{value}" cannot go into {column}' in refusal
    decide("correct", ("t", "1"), "--value", '{"en_US": "Bolt"}')
    apply_script(database, changes("--format", "sql"))
    assert database.query("SELECT name ->> 'en_US' FROM t WHERE id = 1")[0][0] == "Bolt"


@pytest.mark.parametrize("run_before_rename", [True, False])
def test_renaming_a_decided_column_stops_no_run(run_before_rename):
    execute(
        "erp.db",
        """CREATE TABLE t (id INTEGER PRIMARY KEY, item TEXT, quantity INT, price INT, total INT);
        INSERT INTO t VALUES (1, 'A', 2, 3, 6), (2, 'B', 2, 5, 100), (3, 'C', 2, 4, 80)""",
    )

    def run_with_amount_column(name):
        fields = {"item": "item", "quantity": "quantity", "price": "price", "amount": name}
        write_config(source="erp.db", report="", tables={"t": {"role": "sale", "fields": fields}})
        run()

    run_with_amount_column("total")
    decide("correct", ("t", "2"), "--value", 10)
    if run_before_rename:
        run()
    execute("erp.db", "ALTER TABLE t RENAME COLUMN total TO amount")
    run_with_amount_column("amount")
    assert query("erpclean.db", "SELECT amount FROM clean_t WHERE id = 2") == [(100,)]
    assert get_listed_values() == []
    listed = cli("findings", "--format", "json").json
    assert not any(f["status"] == "approved" or f["applied"] for f in listed)
    [(notes,)] = query("erpclean.db", "SELECT notes FROM erpclean_run ORDER BY id DESC LIMIT 1")
    assert "column total, so 1 decision(s)" in notes


def test_a_sqlite_reversal_includes_a_value_that_is_no_longer_accepted():
    execute(
        "erp.db", "CREATE TABLE t (id INTEGER PRIMARY KEY, n INT); INSERT INTO t VALUES (1, -1)"
    )
    write_config(source="erp.db", report="", tables={"t": {"columns": {"n": {"min": 0}}}})
    run()
    decide("correct", ("t", "1"), "--value", 7777777)
    run()
    changes("--format", "sql")
    # Format 0001 allowed this value, and the script that set it ran.
    value = "7" * 23
    facts = f"replace(change_facts, '7777777', '{value}')"
    execute("erpclean.db", f"UPDATE erpclean_handover SET change_facts = {facts}")
    execute("erp.db", f"UPDATE t SET n = {value}")

    execute("erp.db", changes("--format", "sql", "--reverse"))

    assert query("erp.db", "SELECT n FROM t") == [(-1,)]


def test_a_row_level_correction_conflicts_with_a_decision_on_its_cell(plant):
    plant.execute("UPDATE orders SET quantity = 5000 WHERE id = 5")
    run()
    listed = [
        f for f in cli("findings", "--format", "json").json if f["key"] == {"id": WHOLE_ROW[1]}
    ]
    finding_ids = {finding["column"]: finding["id"] for finding in listed}
    record_decision("accept", finding_ids["quantity"], "--by", "Li")
    refusal = get_refusal("correct", finding_ids[None], "--column", "quantity", "--value", 5)
    assert 'Li accepted "5000"' in refusal


def test_an_earlier_list_of_the_same_run_can_be_reversed(plant):
    changes()
    decide("correct", TOO_LOW, "--value", 5)
    changes()
    assert "orders" in changes("--reverse")
    assert "orders" not in changes("--reverse", "--list", 1)
    assert "no list 3" in cli("changes", "--reverse", "--list", 3).err


def export_workbook(cells_by_id):
    """Export the findings, set cells by finding id and header, and return the exported rows."""
    assert cli("findings", "--output", "findings.xlsx").code == 0
    workbook = openpyxl.load_workbook("findings.xlsx")
    header, *rows = workbook.worksheets[0].iter_rows()
    names, exported = [cell.value for cell in header], {}
    for row in rows:
        exported[row[0].value] = dict(zip(names, (cell.value for cell in row), strict=True))
        for name, value in cells_by_id.get(row[0].value, {}).items():
            row[names.index(name)].value = value(row[-1].value) if callable(value) else value
    workbook.save("findings.xlsx")
    return exported


def test_a_workbook_shows_the_decision_that_its_import_replaces(plant):
    decide("reject", SUGGESTED, "--by", "Wang")
    finding_id = findings()[SUGGESTED]["id"]
    exported = export_workbook({finding_id: {"decision": "approve"}})
    assert 'Wang rejected the proposal "PUMP"' in exported[finding_id]["decision_in_force"]
    assert "No longer in force: Wang rejected" in record_decision("import", "findings.xlsx")


def test_a_workbook_of_format_0001_does_not_overrule_a_rejection(plant):
    decide("reject", SUGGESTED, "--by", "Wang")
    cells = {"stamp": lambda stamp: "-".join(stamp.split("-")[:3])}
    export_workbook({findings()[SUGGESTED]["id"]: cells | {"decision": "approve"}})
    assert "Wang rejected" in get_refusal("import", "findings.xlsx")
    export_workbook({findings()[TOO_HIGH]["id"]: cells | {"decision": "accept"}})
    assert "recorded: 1" in record_decision("import", "findings.xlsx")


def test_a_workbook_is_checked_against_the_whole_cell(cell_finding_ids):
    first_id, second_id = cell_finding_ids
    correction = {"decision": "correct", "corrected_value": 10}
    export_workbook({first_id: {"decision": "accept"}, second_id: correction})
    assert "same finding or cell" in get_refusal("import", "findings.xlsx")
    export_workbook({second_id: correction})
    record_decision("correct", first_id, "--value", 5, "--by", "Li")
    refusal = get_refusal("import", "findings.xlsx", "--by", "Li")
    assert 'newer decision: Li corrected n to "5"' in refusal


def test_importing_an_undo_twice_undoes_one_decision(plant):
    for value in (5, 6):
        decide("correct", TOO_LOW, "--value", value)
    export_workbook({findings()[TOO_LOW]["id"]: {"decision": "undo"}})
    for _ in range(2):
        record_decision("import", "findings.xlsx")
        assert findings()[TOO_LOW]["proposed"] == "5"


def test_a_workbook_blanks_a_cell_only_with_the_marker(plant):
    finding_id = findings()[TOO_LOW]["id"]
    export_workbook({finding_id: {"decision": "correct", "corrected_value": " "}})
    get_refusal("import", "findings.xlsx")
    export_workbook({finding_id: {"decision": "correct", "corrected_value": "(blank)"}})
    record_decision("import", "findings.xlsx")
    assert findings()[TOO_LOW]["proposed"] == ""
