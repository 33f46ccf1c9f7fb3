"""An audit log of format 0001 keeps its decisions and its handed-over list."""

import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from reviewing import changes, run
from support import ROOT, cli, execute, query

FIXTURE_DIRECTORY = Path(__file__).with_name("format_0001")
# Decisions attach to these ids. Each maps to the finding's status and its decided value.
EXPECTED_FINDINGS = {
    "a01d49d4804f62fe": ("approved", "PUMP"),  # orders 2: approved proposal
    "a6b4a8efdefe0ed4": ("approved", "5"),  # orders 3: correction
    "f71c744fbc881c30": ("accepted", None),  # orders 4
    "106f4ae23e8df924": ("approved", "2026-01-09"),  # orders 5: row-level finding
    "e5183def712996d3": ("open", None),  # orders 6: corrected twice, then undone
    "92f62f0319636b66": ("approved", "7"),  # orders 7: corrected to an invalid value ...
    "705b5ba1e7ef772b": ("approved", "7"),  # ... whose own finding was then corrected
    "a6bd44dfe93dad3f": ("approved", "L3"),  # orders 8: corrected to L2 ...
    "93d64ae5f771f98c": ("approved", "L3"),  # ... and to L3 through the cell's other finding
    "c90d34111c24ef22": ("approved", "9"),  # orders 9: corrected by two people
    "3e6e3690455218ba": ("approved", ""),  # orders 10: blanked after the last run
    "9353386390799157": ("open", "2"),  # item BOLT: rejected derived repair
    "69c49242d3fd22bf": ("approved", "1"),  # counts has no key
    "8835221fe98937c6": ("accepted", None),
    "5eadd2f5bb4f0071": ("approved", "3"),  # the second of two identical rows
    "c3a7e561b998f8f2": ("open", None),
    "95e160cfb7cee1cd": ("approved", "1"),  # twins has a duplicate key
    "a7bc78c631f84ae8": ("accepted", None),  # prices 40: learned finding
}
ORDERS_QUERY = "SELECT id, item, quantity, end_at, lot FROM {} WHERE id > 1 ORDER BY id"
EXPECTED_ORDERS = [
    (2, "PUMP", 10, "2026-01-09", "L1"),
    (3, "PUMP", 5, "2026-01-09", "L1"),
    (4, "PUMP", 5000, "2026-01-09", "L1"),
    (5, "PUMP", 10, "2026-01-09", "L1"),
    (6, "PUMP", -6, "2026-01-09", "L1"),
    (7, "PUMP", 7, "2026-01-09", "L1"),
    (8, "PUMP", 10, "2026-01-09", "L3"),
    (9, "PUMP", 9, "2026-01-09", "L1"),
    (10, "PUMP", None, "2026-01-09", "L1"),
    (11, "PUMP", 10, "2026-01-09", "L3"),
]
DECISIONS_QUERY = """SELECT id, finding_id, action, value, column_name, old_value, basis, run_id,
    decided_by, decided_at, reason FROM erpclean_decision ORDER BY id"""


def read_fixture(name):
    return (FIXTURE_DIRECTORY / name).read_text("utf-8")


@pytest.fixture(autouse=True)
def format_0001_log(own_folder):
    shutil.copy(FIXTURE_DIRECTORY / "config.yaml", ".")
    execute("erp.db", read_fixture("source.sql"))
    execute("erpclean.db", read_fixture("log.sql"))
    assert query("erpclean.db", "SELECT * FROM erpclean_version") == [("0001",)]


def get_findings(*options):
    listed = cli("findings", "--format", "json", *options).json
    return {f["id"]: (f["status"], f["proposed"]) for f in listed if f["id"] in EXPECTED_FINDINGS}


def get_statements(script):
    return [line for line in script.splitlines() if line.startswith("UPDATE")]


def test_every_decision_holds_before_and_after_a_run():
    stored_decisions = query("erpclean.db", DECISIONS_QUERY)
    assert get_findings() == EXPECTED_FINDINGS
    for _ in range(2):
        run()
        assert get_findings() == EXPECTED_FINDINGS
        assert query("erpclean.db", ORDERS_QUERY.format("clean_orders")) == EXPECTED_ORDERS
        counts = query("erpclean.db", "SELECT counted FROM clean_counts ORDER BY bin, counted")
        assert counts == [(4,), (1,), (-2,), (-3,), (3,)]
        assert query("erpclean.db", "SELECT min(size) FROM clean_twins") == [(1,)]
        assert query("erpclean.db", "SELECT llc FROM clean_item WHERE code = 'BOLT'") == [(1,)]
    assert query("erpclean.db", DECISIONS_QUERY)[: len(stored_decisions)] == stored_decisions


def test_the_handed_over_list_keeps_its_reversal():
    expected_statements = get_statements(read_fixture("reversal.sql"))
    assert len(expected_statements) == 8
    for _ in range(2):
        script = changes("--reverse", "--run", 3, "--format", "sql")
        assert get_statements(script) == expected_statements
        run()


@pytest.mark.parametrize("run_first", [False, True])
def test_contradictory_decisions_on_one_cell_resolve_to_the_latest(run_first):
    """The fixture's cleaned table has L3 in order 11, and its SQL script set L2."""
    if run_first:
        run()
    execute("erp.db", changes("--format", "sql"))
    assert query("erp.db", ORDERS_QUERY.format("orders")) == EXPECTED_ORDERS
    listed = cli("findings", "--format", "json").json
    assert [f["proposed"] for f in listed if f["key"] == {"id": "11"}] == ["L3", "L3"]


def test_undo_restores_a_decision_that_was_replaced_before_the_upgrade():
    for finding_id in ("c90d34111c24ef22", "93d64ae5f771f98c"):
        assert cli("decide", "undo", finding_id, "--by", "Wang").code == 0
    run()
    restored = query("erpclean.db", "SELECT quantity, lot FROM clean_orders WHERE id IN (8, 9)")
    assert restored == [(10, "L2"), (90, "L1")]


def test_a_dry_run_leaves_the_log_in_its_format():
    run("--dry-run")
    assert query("erpclean.db", "SELECT * FROM erpclean_version") == [("0001",)]


def test_an_unstorable_correction_gets_no_statement():
    execute("erpclean.db", f"UPDATE erpclean_decision SET value = '{'1' * 23}' WHERE value = ''")
    result = cli("changes", "--format", "sql")
    assert "round the new value: 1" in result.err
    assert "1" * 23 not in result.out


def test_the_log_is_upgraded_on_a_server(server_database):
    sqlite_engine = sa.create_engine("sqlite:///erpclean.db", poolclass=sa.NullPool)
    with sqlite_engine.connect() as source, server_database.engine.begin() as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(ROOT / "migrations"))
        command.upgrade(config, "0001")
        metadata = sa.MetaData()
        metadata.reflect(source, only=lambda name, _: name.startswith("erpclean_"))
        metadata.remove(metadata.tables["erpclean_version"])
        for table in metadata.tables.values():
            rows = source.execute(table.select()).mappings().all()
            # The server numbers the decisions, so that its sequence advances.
            names = [c.name for c in table.c if (table.name, c.name) != ("erpclean_decision", "id")]
            insert = sa.table(table.name, *map(sa.column, names)).insert()
            target.execute(insert, [{name: row[name] for name in names} for row in rows])

    options = ("--target", server_database.url)
    assert get_findings(*options) == EXPECTED_FINDINGS
    execute("erp.db", changes("--format", "sql", *options))
    assert query("erp.db", ORDERS_QUERY.format("orders")) == EXPECTED_ORDERS
    assert server_database.query("SELECT * FROM erpclean_version")[0][0] == "0002"
