"""`erpclean decide`, and what later runs make of a decision."""

import copy

import pytest

from erpclean.audit.queue import count_now, count_stored
from erpclean.audit.reading import Ledger, open_log
from erpclean.config.loading import load_target
from erpclean.exports.changes import outstanding
from reviewing import (
    DERIVED,
    SAME_CAUSE,
    SUGGESTED,
    TABLES,
    TOO_HIGH,
    TOO_LOW,
    WHOLE_ROW,
    decide,
    findings,
    run,
)
from support import cli, execute, query, write_config


def test_decisions_show_at_once_and_reach_the_cleaned_table_with_the_next_run(any_plant):
    decide("approve", SUGGESTED)
    decide("correct", TOO_LOW, "--value", "5.0", "--by", "王芳", "--reason", "see the paper order")
    decide("accept", TOO_HIGH)
    decide("reject", DERIVED)
    places = (SUGGESTED, TOO_LOW, TOO_HIGH, DERIVED)

    def states():
        now = findings()
        return [(now[place]["status"], now[place]["applied"]) for place in places]

    assert states() == [
        ("approved", False),
        ("approved", False),
        ("accepted", False),
        ("new", True),
    ]
    assert findings()[TOO_LOW]["proposed"] == "5"
    assert any_plant.decisions()[1] == ("correct", "王芳", "see the paper order")
    assert any_plant.bolt_code() == 2
    for _ in range(2):
        run()
        assert states() == [
            ("approved", True),
            ("approved", True),
            ("accepted", False),
            ("open", False),
        ]
    assert any_plant.order(2, "item") == ("PUMP", "fixed")
    assert any_plant.order(3, "quantity") == (5, "fixed")
    assert any_plant.order(4, "quantity") == (5000, "ok")
    assert any_plant.bolt_code() == 1
    assert findings("--run", 1)[TOO_HIGH]["status"] == "new"

    for place in places:
        decide("undo", place)
    assert {status for status, _ in states()} == {"open"}
    assert findings()[TOO_LOW]["proposed"] is None
    run()
    assert any_plant.order(3, "quantity") == (-5, "invalid")
    assert any_plant.order(4, "quantity") == (5000, "invalid")
    assert any_plant.bolt_code() == 2
    assert len(any_plant.decisions()) == 8


def test_a_decision_lapses_when_its_values_change_and_only_then(plant):
    decide("accept", TOO_HIGH)
    decide("correct", TOO_LOW, "--value", 5)
    plant.execute("UPDATE orders SET note = 'rush'")
    run()
    assert [findings()[place]["status"] for place in (TOO_HIGH, TOO_LOW)] == [
        "accepted",
        "approved",
    ]
    plant.execute("UPDATE orders SET quantity = quantity * 2 WHERE id IN (3, 4)")
    run()
    assert [findings()[place]["status"] for place in (TOO_HIGH, TOO_LOW)] == ["open", "open"]
    assert plant.order(3, "quantity") == (-10, "invalid")


def test_an_approval_is_spent_once_the_source_was_put_right(plant):
    decide("correct", TOO_LOW, "--value", 5)
    for quantity in (7, -5):
        plant.execute(f"UPDATE orders SET quantity = {quantity} WHERE id = 3")
        run()
        assert plant.order(3, "quantity")[0] == quantity
    assert findings()[TOO_LOW]["status"] == "returned"


def test_a_corrected_value_is_checked_and_can_be_corrected_again(plant):
    decide("correct", TOO_LOW, "--value", 2000)
    run()
    assert plant.order(3, "quantity") == (2000, "invalid")
    assert (findings()[TOO_LOW]["value"], findings()[TOO_LOW]["status"]) == ("2000", "new")
    decide("correct", TOO_LOW, "--value", 200)
    run()
    assert plant.order(3, "quantity") == (200, "fixed")


def test_a_whole_row_is_corrected_in_the_cell_that_is_named(plant):
    decide("correct", WHOLE_ROW, "--column", "end_at", "--value", "2025-12-31")
    run()
    assert plant.order(5, "end_at") == ("2025-12-31", "invalid")
    decide("correct", WHOLE_ROW, "--column", "end_at", "--value", "2026-01-09")
    run()
    assert plant.order(5, "end_at") == ("2026-01-09", "fixed")
    plant.execute("UPDATE orders SET start_at = '2025-01-05' WHERE id = 5")
    run()
    assert plant.order(5, "end_at") == ("2025-01-09", "ok")


def test_decisions_outlast_a_night_on_which_their_check_is_skipped(plant):
    decide("correct", SAME_CAUSE[0], "--value", "SEAL")
    decide("accept", SAME_CAUSE[1])
    tables = copy.deepcopy(TABLES)
    del tables["orders"]["columns"]["item"]
    plant.configure(tables)
    run()
    statuses = [findings()[place]["status"] for place in (*SAME_CAUSE, SUGGESTED)]
    assert statuses == ["approved", "accepted", "not-rechecked"]
    assert plant.order(6, "item") == ("SEAL", "fixed")
    plant.execute("UPDATE orders SET item = 'MOTOR' WHERE id = 6")
    run()
    assert plant.order(6, "item") == ("MOTOR", "ok")


@pytest.mark.parametrize("key", ["PRIMARY KEY", ""])
def test_decisions_outlast_a_model_that_no_longer_flags_the_cell(key):
    usual = ", ".join(f"({n}, {100 + n % 7})" for n in range(1, 200))
    execute("erp.db", f"CREATE TABLE t (id INTEGER {key}, price INTEGER)")
    execute("erp.db", f"INSERT INTO t VALUES (901, 900), (902, 950), (903, 990), {usual}")
    write_config(
        source="erp.db", tables={"t": {"outliers": [{"method": "sigma", "columns": "price"}]}}
    )
    run()
    corrected, accepted, ignored = sorted(findings(), key=lambda at: findings()[at]["value"])
    decide("correct", corrected, "--value", 102)
    decide("accept", accepted)
    dear = ", ".join(f"({n}, {700 + n})" for n in range(200, 400))
    execute("erp.db", f"INSERT INTO t VALUES {dear}")
    for _ in range(2):
        run()
        assert {at: f["status"] for at, f in findings().items()} == {
            corrected: "approved",
            accepted: "accepted",
        }
        assert query("erpclean.db", "SELECT price FROM clean_t WHERE id = 901") == [(102,)]
    execute("erp.db", "DELETE FROM t WHERE id BETWEEN 200 AND 400")
    run()
    assert [findings()[at]["status"] for at in (accepted, ignored)] == ["accepted", "returned"]
    execute("erp.db", "UPDATE t SET price = 104 WHERE id = 901")
    run()
    assert query("erpclean.db", "SELECT price FROM clean_t WHERE id = 901") == [(104,)]


def test_an_accepted_value_does_not_return_under_another_model():
    usual = ", ".join(f"({n}, 'A', {100 + n % 7})" for n in range(1, 200))
    execute("erp.db", "CREATE TABLE t (id INTEGER PRIMARY KEY, item TEXT, price INTEGER)")
    execute("erp.db", f"INSERT INTO t VALUES (901, 'A', 10100), (902, 'A', 10400), {usual}")
    sigma = {"outliers": [{"method": "sigma", "columns": "price"}]}
    write_config(source="erp.db", tables={"t": sigma})
    run()
    decide("accept", ("t", "901"))
    sigma["outliers"][0]["by"] = "item"
    write_config(source="erp.db", tables={"t": sigma})
    run()
    assert findings()["t", "901"]["status"] == "accepted"
    write_config(source="erp.db", discover=True)
    run()
    assert [findings()["t", id]["status"] for id in ("901", "902")] == ["accepted", "new"]


def test_a_whole_cause_is_decided_at_once_and_nothing_else(plant):
    refused = cli("decide", "approve", findings()[SAME_CAUSE[0]]["id"], "--cause")
    assert refused.err.count("proposes no value") == 1
    decide("correct", SAME_CAUSE[0], "--value", "SEAL", "--cause")
    assert {at for at, f in findings().items() if f["status"] == "approved"} == set(SAME_CAUSE)


def test_the_log_s_work_grows_no_faster_than_the_decisions(plant):
    """Counted in SQLite's own steps, which no load on the machine changes."""

    def steps(ghosts):
        rows = ", ".join(f"({n}, 'GHOST', 10)" for n in ghosts)
        plant.execute(f"INSERT INTO orders (id, item, quantity) VALUES {rows}")
        run()
        decide("accept", ("orders", str(ghosts[0])), "--cause")
        ticks = []
        with open_log(load_target("config.yaml").target_location) as connection:
            connection.connection.set_progress_handler(lambda: ticks.append(1), 1000)
            ledger = Ledger.of(connection)
            ledger.first(50, with_fixed=False)
            count_now(ledger, count_stored(ledger))
            outstanding(ledger)
        return len(ticks)

    assert steps(range(100, 600)) * 8 > steps(range(1000, 2500))


def test_bad_decisions_are_refused_with_their_cause_and_record_nothing(plant):
    ids = {place: finding["id"] for place, finding in findings().items()}
    plant.execute("UPDATE orders SET item = 'PUMP' WHERE id = 2")
    run()
    for arguments, cause in [
        (["accept", ids[TOO_HIGH], "0123456789abcdef"], "0123456789abcdef: no finding"),
        (["approve", ids[SUGGESTED]], "stale"),
        (["approve", ids[TOO_LOW]], "proposes no value"),
        (["correct", ids[TOO_LOW], "--value", "five"], "whole numbers"),
        (["correct", ids[TOO_LOW], "--value", "2.5"], "whole numbers"),
        (["correct", ids[TOO_LOW], "--value", "-5"], "already"),
        (["correct", ids[TOO_LOW]], "--value"),
        (["accept", ids[TOO_LOW], "--value", "5"], "correct"),
        (["correct", ids[WHOLE_ROW], "--value", "2026-01-09"], "--column"),
        (["correct", ids[WHOLE_ROW], "--column", "end", "--value", "2026-01-09"], '"end_at"'),
        (["correct", ids[WHOLE_ROW], "--column", "end_at", "--value", "2026-02-30"], "dates"),
        (["undo", ids[TOO_LOW]], "no decision"),
        (["approve", ids[TOO_LOW], "--language", "zh"], "没有建议值"),
    ]:
        refused = cli("decide", *arguments)
        assert (refused.code, cause in refused.err) == (2, True), refused.err
    assert plant.decisions() == []
