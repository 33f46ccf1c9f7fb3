"""Table and column names that contain quote characters or newlines."""

import pytest
import sqlalchemy as sa

from servers import KINDS, Database, run
from support import cli, found, write_config

NAMES = ["back`tick", "new\nline", "last\n", 'a"b, (c) %s :d']


def quote(name):
    return '"' + name.replace('"', '""') + '"'


def create_tables(database, name):
    """Create a master called `name` with the key `name`, and `lines` with an orphan at id 2."""
    table = column = quote(name)
    foreign_key = f"FOREIGN KEY ({column}) REFERENCES {table} ({column})"
    disable_checks = {
        "sqlite": "PRAGMA foreign_keys = OFF",
        "postgresql": "SET session_replication_role = replica",
        "mariadb": "SET foreign_key_checks = 0",
    }
    database.execute(
        f"CREATE TABLE {table} ({column} INT PRIMARY KEY, quantity INT)",
        f"CREATE TABLE line (id INT NOT NULL UNIQUE, {column} INT, {foreign_key})",
        disable_checks[database.kind],
        f"INSERT INTO {table} VALUES (1, 5), (2, 6)",
        "INSERT INTO line VALUES (1, 1), (2, 700)",
    )


@pytest.mark.parametrize("name", [*NAMES[:3], pytest.param(NAMES[3], id="punctuation")])
def test_names_survive_reading_publishing_and_reshaping(database, new_database, name):
    if database.kind == "mariadb" and name.endswith("\n"):
        # MySQL and MariaDB refuse a name that ends in white space.
        name = "\nfirst"
    target = new_database(database.kind)
    create_tables(database, name)

    assert found(run(database, target), "rule", "column") == [("2", "reference-missing", name)]

    database.execute(f"ALTER TABLE {quote(name)} ADD COLUMN later INT")
    run(database, target)
    run(database, target)

    published = dict(target.query("SELECT table_name, published_name FROM erpclean_table"))
    columns = "quantity, later, _quality"
    rows = target.query(f"SELECT {columns} FROM {quote(published[name])} ORDER BY 1")
    assert rows == [(5, None, "ok"), (6, None, "ok")]
    assert target.query("SELECT * FROM clean_line WHERE id = 2") == [(2, 700, "invalid")]


@pytest.mark.parametrize("target_kind", KINDS)
def test_large_table_is_updated_by_a_key_with_such_a_name(new_database, target_kind):
    source, target = new_database("postgresql"), new_database(target_kind)
    columns = ", ".join(f"n AS {quote(name)}" for name in NAMES)
    source.execute(f"CREATE TABLE t AS SELECT {columns} FROM generate_series(1, 1200) AS n")
    tables = {"t": {"key": [NAMES[0], NAMES[1], NAMES[3]]}}
    run(source, target, tables=tables)
    source.execute(f"UPDATE t SET {quote(NAMES[2])} = 0 WHERE {quote(NAMES[0])} = 7")

    run(source, target, tables=tables)

    rows = target.query(f"SELECT * FROM clean_t WHERE {quote(NAMES[1])} = 7")
    assert rows == [(7, 7, 0, 7, "ok")]
    write_config(source=source.url, target=target.url)
    assert cli("export", "exported").code == 0


def test_column_that_a_view_uses_is_kept(database, new_database):
    source, names = new_database("sqlite"), [quote(NAMES[0]), quote(NAMES[3])]
    source.execute(f"CREATE TABLE {names[0]} (id INT PRIMARY KEY, {names[0]} INT, {names[1]} INT)")
    source.execute(f"INSERT INTO {names[0]} VALUES (1, 2, 3)")
    run(source, database)
    selection = f"{names[0]} AS a, {names[1]} AS b"
    database.execute(f"CREATE VIEW v AS SELECT {selection} FROM {quote('clean_' + NAMES[0])}")
    source.execute(*(f"ALTER TABLE {names[0]} DROP COLUMN {name}" for name in names))

    run(source, database)

    assert database.query("SELECT * FROM v") == [(None, None)]


@pytest.mark.parametrize("kind", ["mariadb", "mysql"])
def test_account_with_only_select_sees_keys_and_foreign_keys(new_database, kind):
    erp = new_database(kind)
    create_tables(erp, NAMES[0])
    schema = sa.make_url(erp.url).database
    account = f"reader_{schema}@'127.0.0.1'"
    erp.execute(
        f"CREATE USER {account} IDENTIFIED BY 'reading'",
        *(f"GRANT SELECT ON {quote(table)} TO {account}" for table in (NAMES[0], "line")),
    )
    reader = Database(erp.kind, erp.server.url(schema, f"reader_{schema}", "reading"))

    assert found(run(reader, new_database("sqlite")), "rule") == [("2", "reference-missing")]


def test_foreign_key_reaches_a_master_that_is_named_with_its_schema(server_database, new_database):
    create_tables(server_database, "part")
    is_postgresql = server_database.kind == "postgresql"
    schema = "public" if is_postgresql else sa.make_url(server_database.url).database
    tables = {"master": {"schema": schema, "table": "part"}, "line": {"schema": schema}}

    result = run(server_database, new_database("sqlite"), tables=tables)

    [message] = result.findings["message"]
    assert "master" in message


def test_key_of_a_system_versioned_table_is_read(new_database):
    erp, target = new_database("mariadb"), new_database("sqlite")
    erp.execute("CREATE TABLE t (id INT PRIMARY KEY) /*M! WITH SYSTEM VERSIONING */")

    run(erp, target)

    assert target.key("clean_t") == ["id"]
