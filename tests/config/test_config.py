"""A configuration's problems are listed together, before anything is written."""

from pathlib import Path

import pytest

import erpclean
from support import cli, execute, query


@pytest.fixture(autouse=True)
def erp(own_folder):
    execute("erp.db", "CREATE TABLE bom (id INT, qty_per INT); INSERT INTO bom VALUES (1, 2)")


def test_every_problem_is_listed_with_near_names():
    Path("config.yaml").write_text(
        """
source: erp.db
langauge: zh
tables:
  bom:
    key: [ID]
    columns:
      qty_pre: {min: 1}
      id: {type: intger, requird: true}
    checks: ["qty > 0"]
  bomm:
"""
    )

    result = cli("run")

    assert result.code == 2
    assert result.err.startswith("config.yaml has 7 problems. Nothing was written.")
    for expected in ("language", "id", "qty_per", "integer", "required", "bom"):
        assert f'Did you mean "{expected}"' in result.err
    assert 'tables.bom.columns.qty_pre: bom has no column "qty_pre".' in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["config.yaml", "erp.db"]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"min": 5, "max": 1}, "min (5) is above max (1)"),
        ({"min": "low"}, "neither a number nor a date"),
        ({"type": "text", "min": 1}, "fit the column's type"),
        ({"pattern": "("}, "not a regular expression"),
        ({"references": "items"}, "TABLE.COLUMN"),
        ({"references": "items.code"}, 'no table "items"'),
        ({"references": "bom.code"}, 'bom has no column "code"'),
        ({"required": "maybe"}, 'must be true or false, got "maybe"'),
    ],
)
def test_a_bad_column_setting_names_its_key(settings, problem):
    with pytest.raises(erpclean.ConfigError, match=r"tables\.bom\.columns\.id") as refusal:
        erpclean.run({"source": "erp.db", "tables": {"bom": {"columns": {"id": settings}}}})
    assert problem in str(refusal.value)


def test_problems_are_worded_in_the_configurations_language():
    with pytest.raises(erpclean.ConfigError, match="没有此设置项"):
        erpclean.run({"source": "erp.db", "language": "zh", "tabels": {}})


def test_relative_paths_start_from_the_files_folder_and_variables_are_filled_in(monkeypatch):
    Path("plant").mkdir()
    Path("plant/config.yaml").write_text("source: sqlite:///../${ERP}\ntables: [bom]\n")
    assert "ERP is not set" in cli("run", "--config", "plant/config.yaml").err

    monkeypatch.setenv("ERP", "erp.db")

    assert cli("run", "--config", "plant/config.yaml").code == 0
    assert query("plant/erpclean.db", "SELECT * FROM clean_bom") == [(1, 2, "ok")]


def test_without_a_configuration_or_a_source_it_says_how_to_start():
    result = cli("run")

    assert (result.code, "erpclean demo" in result.err) == (2, True)
