"""What `erpclean run` says when it ends."""

import json
from pathlib import Path

import pytest

from support import cli, write_config


@pytest.fixture(autouse=True)
def exports(own_folder):
    Path("erp").mkdir()
    write("items", "item,name,llc;A,Kettle,0;B,Body,1;C,Steel,1")
    write("bom", "parent,component,qty;A,B,1;B,C,2")


def write(name, text, encoding="utf-8"):
    Path(f"erp/{name}.csv").write_text(text.replace(";", "\n") + "\n", encoding)


def test_a_configuration_that_is_passed_over_is_mentioned():
    assert cli("run", "erp", "--dry-run").err == ""
    write_config(source="erp")

    assert "config.yaml is not used" in cli("run", "erp", "--dry-run").err
    assert cli("run", "--dry-run").err == ""


def test_repairs_are_named():
    write_config(source="erp", discover=True, conventions={"top_level": 0})

    assert "Repaired in the cleaned tables: items.llc." in cli("run").out


def test_neither_kinds_of_finding_nor_the_roles_are_cut_off_in_silence():
    for number in range(12):
        write(f"empty{number}", "物料编码,物料名称,规格型号,计量单位", "gb18030")
    write_config(
        source="erp",
        discover=True,
        tables={"items": {}, "bom": {}} | {f"empty{number}": {} for number in range(12)},
    )

    said = cli("run", "--dry-run").out

    assert "And 3 more, of other kinds." in said
    assert "items (items), bom (BOM)" in said


def test_an_emptied_bom_fixes_no_code_of_the_item_master():
    cli("run", "erp")
    write("bom", "parent,component,qty")
    tables = {
        "items": {
            "key": "item",
            "role": "item",
            "fields": {"item": "item", "low_level_code": "llc"},
        },
        "bom": {"role": "bom", "fields": {"parent": "parent", "component": "component"}},
    }
    write_config(source="erp", tables=tables)

    assert json.loads(cli("run", "--allow-shrink", "--json").out)["fixed"] == 0


@pytest.mark.parametrize("day", ["2026-06-30", "2026/6/30", "20260630"])
def test_as_of_takes_the_year_first(day):
    done = cli("run", "erp", "--dry-run", "--json", "--as-of", day)

    assert json.loads(done.out)["as_of"] == "2026-06-30"
