"""The main job on all 22 tables of AdventureWorks."""

import shutil

import pytest

import adventureworks as aw
import erpclean
from support import cli, command, execute, found, query, write_config

SETTINGS = {"discover": False, "as_of": "2014-08-31", "conventions": {"top_level": 0}}

FIRST_LINE_AT = (
    "SELECT min(BillOfMaterialsID) FROM BillOfMaterials WHERE EndDate IS NULL AND BOMLevel = {}"
)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    path = tmp_path_factory.mktemp("adventureworks") / "erp.db"
    aw.write_sqlite(path)
    return path


def run(source, tables, **settings):
    return erpclean.run({"source": str(source), "tables": tables} | SETTINGS | settings)


def everything(result):
    return found(result, "id", "table", "column", "rule", "value", "proposed", "applied", "message")


def cells(path, table):
    return sorted(query(path, f"SELECT * FROM {table}"), key=repr)


def test_files_sqlite_and_the_flow_agree_and_no_cell_changes(copy):
    shutil.copy(copy, "erp.db")
    from_files = run(aw.folder(), aw.declared_tables(), target="files.db")
    from_sqlite, again = (run("erp.db", aw.reflected_tables(), target="erp.db") for _ in range(2))
    write_config(source=str(copy), tables=aw.reflected_tables(), **SETTINGS)
    assert command("run", "--prefect").code == 0

    assert sum(from_files.rows.values()) == 393_014
    assert everything(from_files) == everything(from_sqlite) == everything(again)
    assert cli("findings", "--format", "json").json == (
        cli("findings", "--format", "json", "--target", "files.db").json
    )
    assert from_files.changes.empty
    for name, table in aw.schema().items():
        assert cells("erp.db", name) == cells(copy, name)
        assert [row[:-1] for row in cells("erp.db", f"clean_{name}")] == cells(copy, name)
        cleaned = query("files.db", f"SELECT * FROM clean_{name}")
        original = aw.read_rows(aw.folder() / table["file"])
        assert sorted((row[:-1] for row in cleaned), key=repr) == sorted(original, key=repr)


def test_what_only_looks_odd_gets_no_finding(copy):
    result = run(copy, aw.reflected_tables())

    assert found(result, "table", "rule") == [("837", "Product", "item-make-without-bom")]


def test_a_planted_loop_unknown_component_and_wrong_level_are_named(copy):
    shutil.copy(copy, "erp.db")
    [(line,)] = query("erp.db", FIRST_LINE_AT.format(1))
    execute(
        "erp.db",
        f"""
        UPDATE BillOfMaterials SET BOMLevel = 3 WHERE BillOfMaterialsID = {line};
        INSERT INTO BillOfMaterials VALUES
            (9001, 3, 4, '2010-01-01', NULL, 'EA ', 3, 1, '2010-01-01'),
            (9002, 4, 3, '2010-01-01', NULL, 'EA ', 3, 1, '2010-01-01'),
            (9003, 749, 99999, '2010-01-01', NULL, 'EA ', 1, 1, '2010-01-01');
        """,
    )

    result = run("erp.db", {name: aw.reflected_tables()[name] for name in aw.ROLES})

    said = {(key, rule): rest for key, rule, *rest in found(result, "rule", "proposed", "message")}
    assert "3 → 4 → 3" in said["9001", "bom-cycle"][1]
    assert "99999" in said["9003", "reference-missing"][1]
    assert said[str(line), "bom-level-inconsistent"][0] == "1"
