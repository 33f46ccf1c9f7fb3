"""A table whose rows PostgreSQL's row-level security hides is never taken for whole."""

import pytest
import sqlalchemy as sa

from servers import Database, run
from support import found

TABLES = {
    "items": {},
    "orders": {"columns": {"item": {"references": "items.code"}, "quantity": {"min": 1}}},
}


@pytest.fixture
def erp(new_database):
    database = new_database("postgresql")
    database.execute(
        "CREATE TABLE items (code TEXT PRIMARY KEY, plant INT)",
        "INSERT INTO items VALUES ('BOLT', 1), ('WASHER', 2)",
        "CREATE TABLE orders (id INT PRIMARY KEY, item TEXT, quantity INT)",
        "INSERT INTO orders SELECT generate_series(1, 50), 'BOLT', 1",
        "INSERT INTO orders VALUES (51, 'WASHER', 1), (52, 'GASKET', 1), (53, 'BOLT', 0)",
        "GRANT SELECT ON items, orders TO PUBLIC",
    )
    return database


@pytest.fixture
def reader(erp):
    name = sa.make_url(erp.url).database
    erp.execute(f"CREATE USER reader_{name} PASSWORD 'reading'")
    return Database(erp.kind, erp.server.url(name, f"reader_{name}", "reading"))


def enable_policies(database, table, *policies):
    database.execute(
        f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY",
        *(f"CREATE POLICY p{index} ON {table} {text}" for index, text in enumerate(policies)),
    )


def get_noted_tables(result):
    return [note.table for note in result.notes if "row-level security" in str(note.text)]


@pytest.mark.parametrize(
    "policies",
    [
        ["USING (plant = 1)"],
        ["USING (true)", "AS RESTRICTIVE USING (plant = 1)"],
        ["USING (plant = 1)", "FOR UPDATE USING (true)", "TO pg_monitor USING (true)"],
    ],
)
def test_hidden_master_rows_are_not_reported_missing(erp, reader, new_database, policies):
    enable_policies(erp, "items", *policies)

    result = run(reader, new_database("sqlite"), tables=TABLES)

    assert found(result, "rule") == [("53", "value-out-of-range")]
    assert [skip.scope.rule for skip in result.not_checked] == ["reference-missing"]
    assert get_noted_tables(result) == ["items"]


def test_policy_behind_a_view_is_detected(erp, reader, new_database):
    enable_policies(erp, "items", "USING (plant = 1)")
    erp.execute(
        "CREATE VIEW item_view WITH (security_invoker) AS SELECT * FROM items",
        "GRANT SELECT ON item_view TO PUBLIC",
    )

    result = run(reader, new_database("sqlite"), tables=TABLES | {"items": {"table": "item_view"}})

    assert found(result, "rule") == [("53", "value-out-of-range")]


@pytest.mark.parametrize("account", ["owner", "reader"])
def test_account_that_sees_every_row_gets_every_check(erp, reader, new_database, account):
    policies = ["USING (plant = 1)"] + (["FOR SELECT USING (true)"] if account == "reader" else [])
    enable_policies(erp, "items", *policies)

    result = run(reader if account == "reader" else erp, new_database("sqlite"), tables=TABLES)

    assert found(result, "rule") == [("52", "reference-missing"), ("53", "value-out-of-range")]
    assert get_noted_tables(result) == []


def test_hidden_faulty_row_is_not_fixed(erp, reader, new_database):
    target = new_database("sqlite")
    run(reader, target, tables=TABLES)
    enable_policies(erp, "orders", "USING (id <> 53)")
    erp.execute("UPDATE orders SET item = 'BOLT' WHERE id = 52")

    result = run(reader, target, tables=TABLES)

    assert found(result, "status") == [("53", "not-rechecked")]
    assert result.fixed == 1
