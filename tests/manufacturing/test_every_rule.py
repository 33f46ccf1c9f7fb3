"""One suite for all rules: each one's faults and look-alikes, and tables of awkward shapes."""

from pathlib import Path

import pandas as pd
import pytest
import yaml

import erpclean
from erpclean_rules.checks.catalog import rules
from erpclean_rules.config.roles import roles
from plants import configure, listing, parse

LISTED = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_bytes())
CASES = [
    pytest.param(rule, case, id=f"{rule}-{number}")
    for rule, own in LISTED.items()
    for number, case in enumerate(own)
]
SETTINGS = ("tables", "conventions", "rules")


def prepared(case):
    texts = {name: own for name, own in case.items() if isinstance(own, str)}
    for name, times in case.get("repeat", {}).items():
        header, _, rows = texts[name].partition("\n")
        texts[name] = f"{header}\n{rows * times}"
    parsed = {name: parse(text) for name, text in texts.items()}
    frames = {name: frame for name, (frame, _) in parsed.items()}
    marks = [(name, *mark) for name, (_, own) in parsed.items() for mark in own]
    marks += [(name, 0, "error", "none", None) for name in case.get("whole", ())]
    return frames, configure(frames, **{k: case[k] for k in SETTINGS if k in case}), sorted(marks)


def test_every_rule_has_cases():
    learned = "Statistics and classifiers"
    assert LISTED.keys() == {name for name, rule in rules().items() if rule.topic != learned}


@pytest.mark.parametrize(("rule", "case"), CASES)
def test_faults_are_flagged_and_look_alikes_are_not_in_any_order_or_slices(rule, case):
    frames, config, expected = prepared(case)

    run = erpclean.check(frames, config)

    assert listing(run, "severity", "repair", "proposed", rule=rule) == expected
    if "bom" in frames and not {"parent", "parent_row"} & set(frames["bom"]):
        return  # Row order is an indented BOM's content.
    shuffled = {name: frame.sample(frac=1, random_state=1) for name, frame in frames.items()}
    again = erpclean.check(shuffled, config | {"slice_rows": 3})
    pd.testing.assert_frame_equal(again.findings, run.findings)


VALUES = {"code": "1", "text": "a", "number": "1", "date": "2026-06-30", "flag": "0"}
SHAPES = {
    "empty": lambda field: [],
    "one row": lambda field: [VALUES[field.kind]],
    "all null": lambda field: [None] * 3,
    "nonsense": lambda field: ["x", "-1e308", "0", "1e308"],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("masters", "others"),
    [
        *((shape, shape) for shape in SHAPES),
        ("empty", "one row"),
        ("one row", "empty"),
        ("nonsense", "all null"),
    ],
)
def test_every_rule_runs_on_awkward_tables_with_every_field_mapped(masters, others):
    frames = {}
    for name, role in roles().items():
        shape = SHAPES[masters if name in ("item", "bom") else others]
        frame = pd.DataFrame({n: shape(field) for n, field in role.fields.items()}, dtype=object)
        frames[name] = frame.assign(n=range(1, len(frame) + 1))
    frames["operation2"] = frames["operation"].drop(columns="work_order")

    run = erpclean.check(frames, configure(frames))

    assert not [skip for skip in run.not_checked if "not mapped" in skip.reason.en]
    if {masters, others} <= {"empty", "all null"}:
        assert set(run.findings["rule"]) <= {"extract-incomplete", "value-required-missing"}
    assert not run.findings["applied"].any()
