"""MySQL itself, and the servers' settings that require a primary key."""

from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from servers import Database, run
from support import cli, found, write_config

REQUIRE_KEY, GENERATE_KEY = "sql_require_primary_key", "sql_generate_invisible_primary_key"
POLICIES = [[REQUIRE_KEY], [GENERATE_KEY], [REQUIRE_KEY, GENERATE_KEY]]


@contextmanager
def enable_settings(database, names):
    database.execute(*(f"SET GLOBAL {name} = ON" for name in names))
    try:
        yield
    finally:
        database.execute(*(f"SET GLOBAL {name} = OFF" for name in names))


@pytest.fixture
def target(new_database):
    """A MySQL database, through an account with only the documented privileges."""
    database = new_database("mysql")
    schema = sa.make_url(database.url).database
    account = f"writer_{schema}@'127.0.0.1'"
    privileges = "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, LOCK TABLES"
    database.execute(
        f"CREATE USER {account} IDENTIFIED BY 'writing'",
        f"GRANT {privileges}, SHOW VIEW ON {schema}.* TO {account}",
    )
    url = database.server.url(schema, f"writer_{schema}", "writing")
    return Database(database.kind, url, database.server)


@pytest.fixture
def source(new_database):
    """A table without a key. One of its columns has the name of MySQL's generated key."""
    database = new_database("sqlite")
    database.execute("CREATE TABLE t (my_row_id INT, code TEXT)")
    database.insert("t", [(2, "b"), (1, "a")])
    return database


def assert_rows_are_copied(source, target, **config):
    run(source, target, **config)
    expected = sorted((*row, "ok") for row in source.query("SELECT * FROM t"))
    assert sorted(target.query("SELECT * FROM clean_t")) == expected


def assert_keyless_table_is_published_and_reshaped(source, target):
    assert_rows_are_copied(source, target)
    source.insert("t", [(3, "c")])
    assert_rows_are_copied(source, target)
    source.execute("ALTER TABLE t ADD COLUMN later INT")
    assert_rows_are_copied(source, target)
    assert_rows_are_copied(source, target, tables={"t": {"key": "code"}})
    assert target.key("clean_t") == ["code"]
    assert_rows_are_copied(source, target)


def test_mysql_is_a_target(source, target):
    assert_keyless_table_is_published_and_reshaped(source, target)

    assert target.key("clean_t") == []


@pytest.mark.parametrize("settings", POLICIES, ids="+".join)
def test_table_without_a_key_is_published(source, target, settings):
    with enable_settings(target.server.admin, settings):
        assert_keyless_table_is_published_and_reshaped(source, target)


def test_table_without_a_key_is_published_when_mariadb_forces_one(source, new_database):
    target = new_database("mariadb")
    is_mariadb = "MariaDB" in target.query("SELECT VERSION()")[0][0]

    with enable_settings(target, ["innodb_force_primary_key" if is_mariadb else REQUIRE_KEY]):
        assert_keyless_table_is_published_and_reshaped(source, target)


@pytest.mark.parametrize("settings", POLICIES, ids="+".join)
def test_table_from_before_the_setting_is_reshaped(source, target, settings):
    run(source, target)
    target.execute("CREATE INDEX by_row ON clean_t (my_row_id)")
    source.execute("ALTER TABLE t ADD COLUMN later INT")

    with enable_settings(target.server.admin, settings):
        assert_rows_are_copied(source, target)

    assert "by_row" in {row[2] for row in target.query("SHOW INDEX FROM clean_t")}


def test_key_that_the_server_generated_for_a_cleaned_table_is_ignored(source, target):
    source.execute("ALTER TABLE t RENAME my_row_id TO quantity")
    run(source, target)
    generated_key = "my_row_id BIGINT UNSIGNED AUTO_INCREMENT INVISIBLE PRIMARY KEY FIRST"
    target.execute(f"ALTER TABLE clean_t ADD COLUMN {generated_key}")

    with enable_settings(target.server.admin, [GENERATE_KEY]):
        assert_keyless_table_is_published_and_reshaped(source, target)


def test_surrogate_key_is_not_exported(source, target, tmp_path):
    write_config(source=source.url, target=target.url)
    with enable_settings(target.server.admin, [REQUIRE_KEY]):
        assert cli("run").code == 0

    assert cli("export", "exported").code == 0

    [path] = (tmp_path / "exported").glob("*t.csv")
    assert path.read_text("utf-8-sig").splitlines()[0] == "my_row_id,code,_quality"


@pytest.mark.parametrize("is_key_shown", [True, False])
def test_source_table_with_a_generated_key_is_read(new_database, is_key_shown):
    erp = new_database("mysql")
    show_key = "SET GLOBAL show_gipk_in_create_table_and_information_schema = "
    tables = {"t": {"columns": {"quantity": {"min": 1}}}}

    with enable_settings(erp, [REQUIRE_KEY, GENERATE_KEY]):
        erp.execute("CREATE TABLE t (quantity INT)", "INSERT INTO t VALUES (5), (0)")
        erp.execute(f"{show_key}{is_key_shown}")
        try:
            results = [run(erp, erp, tables=tables) for _ in range(2)]
        finally:
            erp.execute(f"{show_key}ON")

    assert [row[1:] for row in found(results[1], "rule")] == [("value-out-of-range",)]
    expected = [(1, 5, "ok"), (2, 0, "invalid")] if is_key_shown else [(5, "ok"), (0, "invalid")]
    assert erp.query("SELECT * FROM clean_t") == expected


def test_index_outlasts_a_column_that_becomes_text(source, target):
    run(source, target)
    target.execute("ALTER TABLE clean_t ADD UNIQUE INDEX by_row (my_row_id, code(5))")
    source.insert("t", [("not a number", "c")])

    run(source, target)

    assert target.query("SELECT my_row_id FROM clean_t WHERE code = 'c'") == [("not a number",)]
    parts = [(row[1], row[2], row[4]) for row in target.query("SHOW INDEX FROM clean_t")]
    assert parts == [(0, "by_row", "my_row_id"), (0, "by_row", "code")]
