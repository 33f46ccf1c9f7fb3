"""A table that earlier runs cleaned never leaves the run unnoticed."""

import pytest

import erpclean
from servers import Database, run


def get_notes(result, table):
    return " ".join(note["text"] for note in result.summary()["notes"] if note["table"] == table)


def create_tables(database, names):
    database.execute(
        *(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY)" for name in names),
        *(f"INSERT INTO {name} VALUES (1)" for name in names),
    )


def test_a_101st_table_removes_no_table_from_the_run(new_database):
    source, target = new_database("sqlite"), new_database("sqlite")
    source.execute("CREATE TABLE bom (parent TEXT, component TEXT, quantity REAL)")
    create_tables(source, [f"t{index}" for index in range(99)])
    first = run(source, target)
    create_tables(source, ["t99"])
    source.execute("INSERT INTO t5 VALUES (2)")

    second = run(source, target)

    assert len(first.rows) == 100
    assert second.rows.keys() == first.rows.keys()
    assert target.query("SELECT count(*) FROM clean_t5") == [(2,)]
    assert "t99" in get_notes(second, None)


def test_a_stale_cleaned_table_is_reported_until_it_is_dropped(database, new_database):
    target = new_database(database.kind)
    create_tables(database, ["a", "b"])
    run(database, target)
    database.execute("DROP TABLE b")

    for _ in range(2):
        assert "clean_b is stale: it holds the rows of run 1" in get_notes(
            run(database, target), "b"
        )
    target.execute("DROP TABLE clean_b")
    assert get_notes(run(database, target), "b") == ""


def test_a_revoked_grant_is_reported(server_database, new_database):
    server, name = server_database.server, server_database.url.rpartition("/")[2]
    is_postgresql, user = server_database.kind == "postgresql", f"reader_{name}"
    account = user if is_postgresql else f"'{user}'@'127.0.0.1'"
    create_tables(server_database, ["a", "b"])
    server_database.execute(
        f"CREATE USER {account} {'PASSWORD' if is_postgresql else 'IDENTIFIED BY'} 'pw'",
        *(f"GRANT SELECT ON {table} TO {account}" for table in "ab"),
    )
    source = Database(server_database.kind, server.url(name, user, "pw"))
    target = new_database("sqlite")
    run(source, target)
    server_database.execute(f"REVOKE SELECT ON b FROM {account}")

    # MySQL hides the table, so a revoked grant looks like a dropped table there.
    if is_postgresql:
        with pytest.raises(erpclean.ErpcleanError, match=r"(?s)permission denied.*--allow-shrink"):
            run(source, target)
        config = {"source": source.url, "target": target.url, "report": ""}
        erpclean.run(config, allow_shrink=True)

    assert "clean_b is stale" in get_notes(run(source, target), "b")
