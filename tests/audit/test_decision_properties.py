"""The cleaned table, the findings and the change list agree after any sequence of events."""

import re
import shutil
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from reviewing import changes, run
from support import cli, execute, query, write_config

COLUMNS = ("low", "high", "unit")
SOURCE_SQL = """
    CREATE TABLE unit (code TEXT PRIMARY KEY);
    INSERT INTO unit VALUES ('KG'), ('EA');
    CREATE TABLE t (id INTEGER PRIMARY KEY, low INT, high INT, unit TEXT);
    INSERT INTO t VALUES (1, -3, 20, 'ＫＧ'), (2, 12, 5, 'ＫＧ');
"""
# `low` can have two findings and a row-level one. `unit` gets a proposal, with a shared cause.
TABLE_SETTINGS = {
    "columns": {"low": {"min": 1}, "unit": {"references": "unit.code"}},
    "checks": ["low % 5 = 0", "low <= high"],
}
# Some values are invalid, so that a correction can get a finding of its own.
VALUES = {"low": [5, 10, -3, 12], "high": [20, 5, 15, 1], "unit": ["KG", "EA", "ＫＧ", "XX"]}
ACTIONS = ["correct", "correct", "correct", "approve", "accept", "reject"]


def read_cells(path, table):
    rows = query(path, f"SELECT id, {', '.join(COLUMNS)} FROM {table}")
    return {
        (str(id), column): str(value)
        for id, *values in rows
        for column, value in zip(COLUMNS, values, strict=True)
    }


def apply_change_list():
    """Return the cells of a copy of the source, after the SQL script has run on it."""
    shutil.copy("erp.db", "copy.db")
    execute("copy.db", changes("--format", "sql"))
    return read_cells("copy.db", "t")


def list_findings():
    listed = cli("findings", "--format", "json").json
    return sorted(listed, key=lambda finding: finding["id"])


def get_decision_state():
    """Return what an undo must restore."""
    settled = {
        (f["id"], f["status"], f["proposed"])
        for f in list_findings()
        if f["status"] in ("approved", "accepted")
    }
    return settled, apply_change_list()


class ReviewMachine(RuleBasedStateMachine):
    @initialize(offset=st.integers(0, 3))
    def restore_first_run(self, offset):
        """Start with row 1's findings corrected to different values, so that conflicts abound."""
        for name in ("erp.db", "erpclean.db"):
            shutil.copy(Path("initial", name), name)
        self.findings = list_findings()
        self.is_source_edited = False
        row_findings = [f for f in self.findings if f["key"] == {"id": "1"}]
        for index, finding in enumerate(sorted(row_findings, key=lambda f: f["column"]), offset):
            value = VALUES[finding["column"]][index % 4]
            self.submit_decision(["correct", finding["id"], "--value", value], "Li", overrules=True)

    def submit_decision(self, arguments, author, overrules):
        """Return whether a decision was recorded."""
        arguments = ["decide", *arguments, "--by", author]
        result = cli(*arguments)
        if overrules and (match := re.search(r"--seen (\d+)", result.err)):
            result = cli(*arguments, "--seen", match[1])
        assert result.code in (0, 2)
        return "Decisions recorded" in result.out

    @rule(
        indices=st.lists(st.integers(0, 11), min_size=1, max_size=3),
        data=st.data(),
        author=st.sampled_from(["Li", "Wang"]),
        whole_cause=st.booleans(),
    )
    def decide_findings(self, indices, data, author, whole_cause):
        for index in indices if self.findings else ():
            finding = self.findings[index % len(self.findings)]
            arguments = [data.draw(st.sampled_from(ACTIONS)), finding["id"]]
            if arguments[0] == "correct":
                column = finding["column"] or data.draw(st.sampled_from(["low", "high"]))
                value = data.draw(st.sampled_from(VALUES[column]))
                arguments += ["--column", column, "--value", value]
            self.submit_decision(arguments + ["--cause"] * whole_cause, author, overrules=True)

    @rule(index=st.integers(0, 11), author=st.sampled_from(["Li", "Wang"]), overrules=st.booleans())
    def undo_decision(self, index, author, overrules):
        if decided := [f for f in list_findings() if f["status"] in ("approved", "accepted")]:
            self.submit_decision(["undo", decided[index % len(decided)]["id"]], author, overrules)

    @rule(index=st.integers(0, 11), value_index=st.integers(0, 3))
    def decide_and_undo(self, index, value_index):
        if not self.findings:
            return
        finding = self.findings[index % len(self.findings)]
        column, expected_state = finding["column"] or "low", get_decision_state()
        correction = ["--column", column, "--value", VALUES[column][value_index]]
        if self.submit_decision(["correct", finding["id"], *correction], "Zhao", overrules=True):
            assert self.submit_decision(["undo", finding["id"]], "Zhao", overrules=False)
        assert get_decision_state() == expected_state

    @rule(row_id=st.integers(1, 2), column=st.sampled_from(COLUMNS), value_index=st.integers(0, 3))
    def edit_source(self, row_id, column, value_index):
        value = VALUES[column][value_index]
        execute("erp.db", f"UPDATE t SET {column} = '{value}' WHERE id = {row_id}")
        self.is_source_edited = True

    @rule(carries_changes=st.sampled_from([False, False, False, True]))
    def run_and_compare(self, carries_changes):
        if carries_changes:
            execute("erp.db", changes("--format", "sql"))
        announced_cells = None if carries_changes or self.is_source_edited else apply_change_list()
        run()
        self.findings, self.is_source_edited = list_findings(), False
        source, cleaned = read_cells("erp.db", "t"), read_cells("erpclean.db", "clean_t")
        assert apply_change_list() == cleaned
        assert announced_cells in (None, cleaned)
        approved_values = set()
        for finding in self.findings:
            row_id, column = finding["key"]["id"], finding["column"]
            if finding["status"] == "approved":
                assert finding["applied"]
                approved_values.add((row_id, finding["proposed"]))
            if column and finding["applied"]:
                assert cleaned[row_id, column] == finding["proposed"]
            elif column and finding["status"] == "accepted":
                assert cleaned[row_id, column] == finding["value"]
        changed_values = {(cell[0], new) for cell, new in cleaned.items() if new != source[cell]}
        assert changed_values == approved_values

    def teardown(self):
        if hasattr(self, "findings"):
            self.run_and_compare(carries_changes=False)


def test_the_cleaned_table_the_findings_and_the_change_list_agree():
    execute("erp.db", SOURCE_SQL)
    write_config(source="erp.db", report="", tables={"t": TABLE_SETTINGS})
    run()
    Path("initial").mkdir()
    for name in ("erp.db", "erpclean.db"):
        shutil.copy(name, "initial")
    limits = settings(max_examples=8, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(ReviewMachine, settings=limits)
