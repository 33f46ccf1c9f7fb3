"""A later night: what is written, and what users have built on the cleaned tables."""

import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

import erpclean
from erpclean.audit.runs import Reshaped
from servers import KINDS, Database, run
from support import cli, write_config

ROWS = 1100
POSITIVE = {"t": {"columns": {"qty": {"min": 1}}}}
KEYS = {
    "number": ", PRIMARY KEY (id)",
    "several": ", PRIMARY KEY (code, day, price)",
    "none": "",
}


def fill(erp, key=KEYS["number"]):
    columns = "id INT, code VARCHAR(9), day DATE, price DECIMAL(9,2), qty INT, ratio FLOAT8"
    erp.execute(f"CREATE TABLE t ({columns}{key})")
    erp.insert("t", [(n, f"c'{n}", "2026-02-28", n / 4, n % 500, n / 7) for n in range(ROWS)])


def contents(target):
    columns = "id, code, day, price, qty, ratio, _quality"
    return sorted(target.query(f"SELECT {columns} FROM clean_t"), key=str)


def count_writes(target):
    """A trigger, as a user might have, that notes each row written to clean_t."""
    note = "INSERT INTO written VALUES (NEW.id);"
    target.execute("CREATE TABLE written (id INT)")
    action = f"BEGIN {note} END"
    if target.kind == "postgresql":
        body = f"BEGIN {note} RETURN NEW; END"
        target.execute(f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
        action = "EXECUTE FUNCTION note()"
    for event in ("INSERT", "UPDATE"):
        target.execute(f"CREATE TRIGGER on_{event} AFTER {event} ON clean_t FOR EACH ROW {action}")


@pytest.mark.parametrize("into", KINDS)
@pytest.mark.parametrize("key", ["number", "several"])
def test_only_the_rows_that_differ_are_written(database, new_database, into, key):
    later, first = new_database(into), new_database(into)
    fill(database, KEYS[key])
    run(database, later, tables=POSITIVE, slice_rows=400)
    database.execute(
        "UPDATE t SET qty = NULL WHERE id = 1",
        "UPDATE t SET qty = 1 WHERE id = 500",
        "DELETE FROM t WHERE id = 2",
        "INSERT INTO t VALUES (-1, '', '2026-01-01', 1, 1, NULL)",
    )
    later.execute(
        "UPDATE clean_t SET _quality = 'ok' WHERE id = 1000", "DELETE FROM clean_t WHERE id = 3"
    )
    count_writes(later)

    run(database, later, tables=POSITIVE, slice_rows=300)
    run(database, first, tables=POSITIVE)

    assert contents(later) == contents(first)
    assert sorted(later.query("SELECT id FROM written")) == [(-1,), (1,), (3,), (500,), (1000,)]


EDITS = [
    "UPDATE {} SET qty = qty + 1 WHERE id % 97 = 3",
    "UPDATE {} SET code = upper(code) WHERE id < 9",
    "UPDATE {} SET code = NULL WHERE id = 20",
    "UPDATE {} SET ratio = ratio * 1.0000000000000002 WHERE id = 21",
    "UPDATE {} SET id = -id WHERE id = 30",
    "UPDATE {} SET price = price + 1",
    "DELETE FROM {} WHERE id % 101 = 0",
]


@pytest.mark.parametrize("key", ["number", "none"])
def test_a_later_night_equals_a_first_whoever_changed_what(database, new_database, key):
    source = new_database("sqlite")
    fill(source, KEYS[key])
    run(source, database, tables=POSITIVE)
    meddling = [*EDITS, "DELETE FROM {}"]
    twice = "INSERT INTO {0} SELECT * FROM {0} WHERE id = 40"
    meddling += [twice] if key == "none" else []

    @settings(max_examples=8)
    @given(
        st.sets(st.sampled_from(EDITS), max_size=2), st.sets(st.sampled_from(meddling), max_size=2)
    )
    def passes(in_source, in_target):
        database.execute(*sorted(edit.format("clean_t") for edit in in_target), "SELECT 1")
        source.execute(*sorted(edit.format("t") for edit in in_source), "SELECT 1")
        run(source, database, tables=POSITIVE, slice_rows=500)
        first = new_database(database.kind)
        run(source, first, tables=POSITIVE)
        assert contents(database) == contents(first)

    passes()


def test_a_cleaned_table_that_someone_altered_or_dropped_comes_back(database):
    fill(database)
    run(database, database, tables=POSITIVE)
    before = contents(database)
    narrow = {
        "postgresql": ["ALTER TABLE clean_t ALTER price TYPE INT"],
        "mariadb": ["ALTER TABLE clean_t MODIFY price INT, DROP PRIMARY KEY"],
    }
    drop = "ALTER TABLE clean_t DROP COLUMN code"

    for meddling in ([drop, *narrow.get(database.kind, [])], ["DROP TABLE clean_t"]):
        database.execute(*meddling)
        run(database, database, tables=POSITIVE)
        assert (contents(database), database.key("clean_t")) == (before, ["id"])


def reader_of(target, *relations):
    """Another account, which may read just these."""
    name, url = sa.make_url(target.url).database, target.server.url
    account = f"reader_{name}" + ("@'127.0.0.1'" if target.kind == "mariadb" else "")
    password = "IDENTIFIED BY 'x'" if target.kind == "mariadb" else "PASSWORD 'x'"
    target.execute(f"CREATE USER {account} {password}")
    target.execute(*(f"GRANT SELECT ON {relation} TO {account}" for relation in relations))
    return Database(target.kind, url(name, f"reader_{name}", "x"))


@pytest.mark.parametrize(
    ("columns", "row", "reshaped"),
    [
        ("id INT PRIMARY KEY, a INT, b INT, c INT", "1, 2, 3, 4", None),
        ("id INT PRIMARY KEY, z INT, a INT, b INT, c INT", "1, 0, 2, 3, 4", (("z",), (), ())),
        ("id INT PRIMARY KEY, a INT, b INT", "1, 2, 3", ((), ("c",), ())),
        ("id INT PRIMARY KEY, a TEXT, b INT, c INT", "1, '2', 3, 4", ((), (), ("a",))),
        ("id VARCHAR(9), a INT PRIMARY KEY, b INT, c INT", "'1', 2, 3, 4", ((), (), ("id",))),
    ],
)
def test_views_grants_and_indexes_outlast_a_new_shape(
    database, new_database, columns, row, reshaped
):
    source = new_database("sqlite")
    source.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, c INT)")
    run(source, database)
    database.execute(
        "CREATE VIEW mine AS SELECT id, a FROM clean_t",
        "CREATE VIEW above AS SELECT a FROM mine",
        "CREATE INDEX by_a ON clean_t (a)",
        "CREATE INDEX by_c ON clean_t (c)",
    )
    reader = reader_of(database, "clean_t", "above") if database.server else database
    source.execute("DROP TABLE t", f"CREATE TABLE t ({columns})", f"INSERT INTO t VALUES ({row})")

    result = run(source, database)

    inspector = sa.inspect(database.engine)
    names = [part.split()[0] for part in columns.split(", ")]
    assert {column["name"] for column in inspector.get_columns("clean_t")} == {*names, "_quality"}
    assert {i["name"] for i in inspector.get_indexes("clean_t")} == {
        f"by_{n}" for n in "ac" if n in names
    }
    assert database.key("clean_t") == source.key("t")
    assert [str(a) for (a,) in reader.query("SELECT a FROM above")] == ["2"]
    assert reader.query("SELECT b FROM clean_t") == [(3,)]
    assert result.reshaped == ({"t": Reshaped(*reshaped)} if reshaped else {})
    assert (result.rows_before, run(source, database).reshaped) == ({"t": 0}, {})


def test_a_lost_column_stays_empty_while_a_view_uses_it(database):
    fill(database)
    run(database, database)
    database.execute(
        "CREATE VIEW mine AS SELECT id, qty FROM clean_t", "ALTER TABLE t DROP COLUMN qty"
    )

    for _ in range(2):
        result = run(database, database)
        assert database.query("SELECT count(*), count(qty) FROM mine") == [(ROWS, 0)]
        assert any("keeps qty, empty" in str(note.text) for note in result.notes)

    database.execute("DROP VIEW mine")
    run(database, database)
    assert len(database.query("SELECT * FROM clean_t")[0]) == 6


def test_postgresqls_views_keep_their_belongings_or_the_run_is_refused(new_database):
    erp = new_database("postgresql")
    erp.execute("CREATE TABLE t (a INT); CREATE TABLE u (a INT); INSERT INTO t VALUES (1)")
    run(erp, erp)
    erp.execute(
        "CREATE VIEW own WITH (security_barrier) AS SELECT a FROM clean_u",
        "CREATE VIEW both_of AS SELECT a FROM clean_t UNION SELECT a FROM own",
        "CREATE MATERIALIZED VIEW total AS SELECT sum(a) AS n FROM both_of",
        "CREATE INDEX by_n ON total (n); COMMENT ON VIEW own IS '100%'",
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC",
        "ALTER TABLE t ALTER a TYPE BIGINT; ALTER TABLE u ALTER a TYPE BIGINT; UPDATE t SET a = 5",
    )

    run(erp, erp)

    own = "SELECT reloptions, obj_description(oid), has_table_privilege('public', oid, 'SELECT')"
    assert erp.query(f"{own} FROM pg_class WHERE relname = 'own'") == [
        (["security_barrier=true"], "100%", False)
    ]
    assert erp.query("SELECT n, 'by_n'::regclass::text FROM total") == [(5, "by_n")]

    erp.execute("ALTER TABLE t ALTER a TYPE TEXT")
    with pytest.raises(erpclean.ErpcleanError, match=r"views on it \(both_of, total\)"):
        run(erp, erp)
    assert erp.query("SELECT n FROM total") == [(5,)]


def test_a_reader_in_a_transaction_goes_on_seeing_its_run(server_database):
    erp = server_database
    fill(erp)
    run(erp, erp)
    erp.execute("UPDATE t SET qty = 1")
    seen = "SELECT (SELECT max(id) FROM erpclean_run), max(qty) FROM clean_t"

    with erp.engine.execution_options(isolation_level="REPEATABLE READ").connect() as reader:
        reader.exec_driver_sql("SELECT * FROM erpclean_run").all()
        run(erp, erp)
        assert reader.exec_driver_sql(seen).all() == [(1, 499)]
    assert erp.query(seen) == [(2, 1)]


def test_the_least_privileges_in_the_manual_are_enough(server_database, new_database):
    erp, target = server_database, new_database(server_database.kind)
    fill(erp)
    erp.execute("CREATE TABLE payroll (id INT)")
    source, writer = reader_of(erp, "t"), reader_of(target)
    url = sa.make_url(writer.url)
    rights = "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, LOCK TABLES, SHOW VIEW"
    target.execute(
        f"GRANT {rights} ON {url.database}.* TO {url.username}@'127.0.0.1'"
        if erp.kind == "mariadb"
        else f"GRANT USAGE, CREATE ON SCHEMA public TO {url.username}"
    )

    for change in ("SELECT 1", "DELETE FROM t WHERE id = 1", "ALTER TABLE t ADD COLUMN z INT"):
        erp.execute(change)
        assert list(run(source, writer).rows) == ["t"]


def test_a_vanished_table_is_told_once(database):
    database.execute("CREATE TABLE a (x INT)", "CREATE TABLE b (x INT)", "INSERT INTO b VALUES (1)")
    run(database, database)
    assert cli("run", database.url, "--target", database.url, "--table", "a").code == 0
    database.execute("DROP TABLE b")

    assert run(database, database).rows_before == {"a": 0, "b": 1}
    assert run(database, database).rows_before == {"a": 0}


SHAPES = {
    "integer key": "(id INTEGER PRIMARY KEY, code TEXT, qty INT, any_type)",
    "text key": "(id INT, code TEXT COLLATE NOCASE PRIMARY KEY, qty INT DEFAULT 3, any_type)",
    "no key": "(id INT, code TEXT, qty INT, any_type)",
    "no row ids": "(id INT PRIMARY KEY, code TEXT, qty INT, any_type) WITHOUT ROWID",
    "hidden row ids": "(id INT, code TEXT, qty INT, any_type, _rowid_ AS (NULL) STORED)",
}
SQLITE_EDITS = [
    "UPDATE {} SET any_type = 1.0 WHERE id = 7",
    "UPDATE {} SET any_type = CAST(any_type AS BLOB) WHERE id = 14",
    "UPDATE {} SET code = upper(code) WHERE id < 99",
    "UPDATE {} SET qty = 1 - qty WHERE id % 91 = 0",
    "UPDATE {} SET id = -1 - id WHERE id = 21",
    "DELETE FROM {} WHERE id % 77 = 0",
    "INSERT OR REPLACE INTO {0} (id, code, qty) SELECT max(id) + 9, max(id), 0 FROM {0}",
    "UPDATE {} SET qty = qty + 1",
    "VACUUM",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_from_sqlite_to_sqlite_each_night_has_the_sources_cells(new_database, shape):
    erp, target = new_database("sqlite"), new_database("sqlite")
    erp.execute(f"CREATE TABLE t {SHAPES[shape]}")
    erp.insert("t", [(7 * n, f"c{n}", n % 90, 1) for n in range(ROWS + 200)])
    erp.execute("DELETE FROM t WHERE id BETWEEN 3000 AND 3100")
    run(erp, target, tables=POSITIVE)
    cells = "SELECT id, code, qty, quote(any_type), {} FROM {} ORDER BY id"
    edits = st.lists(st.sampled_from(SQLITE_EDITS), max_size=3)

    @settings(max_examples=6)
    @given(edits, edits, st.sampled_from([300, 5000]))
    def passes(in_source, in_target, slice_rows):
        erp.execute(*(edit.format("t") for edit in in_source), "SELECT 1")
        target.execute(*(edit.format("clean_t") for edit in in_target), "SELECT 1")
        run(erp, target, tables=POSITIVE, slice_rows=slice_rows)
        expected = erp.query(cells.format("iif(qty < 1, 'invalid', 'ok')", "t"))
        assert target.query(cells.format("_quality", "clean_t")) == expected

    for edit in SQLITE_EDITS[:2]:
        erp.execute(edit.format("t"))
    passes()


def test_a_correction_reaches_its_row_past_gaps_and_two_rows_may_swap_keys(new_database):
    erp = new_database("sqlite")
    fill(erp)
    erp.execute("DELETE FROM t WHERE id % 50 = 1")
    write_config(source=erp.url, target=erp.url, tables=POSITIVE, discover=False, slice_rows=300)
    assert cli("run").code == 0
    ids = {f["key"]["id"]: f["id"] for f in cli("findings", "--format", "json").json}
    assert cli("decide", "correct", ids["1000"], "--value", "8").code == 0
    swap = ((5, -1), (900, 5), (-1, 900))
    erp.execute(*(f"UPDATE t SET id = {new} WHERE id = {old}" for old, new in swap))

    assert cli("run").code == 0

    odd = "SELECT id, qty, _quality FROM clean_t WHERE _quality <> 'ok' OR id = 5 ORDER BY id"
    assert erp.query(odd) == [
        (0, 0, "invalid"),
        (5, 400, "ok"),
        (500, 0, "invalid"),
        (1000, 8, "fixed"),
    ]


def test_a_sqlite_table_that_is_read_through_a_filter_is_mended_too(new_database):
    erp, target = new_database("sqlite"), new_database("sqlite")
    fill(erp)
    tables = {"t": POSITIVE["t"] | {"filter": "id > 9"}}
    run(erp, target, tables=tables)
    before = contents(target)
    target.execute("UPDATE clean_t SET qty = 3 WHERE id = 10")
    count_writes(target)

    run(erp, target, tables=tables)

    assert (len(before), contents(target)) == (ROWS - 10, before)
    assert target.query("SELECT id FROM written") == [(10,)]


def test_a_declared_key_may_take_the_number_of_a_new_row(new_database):
    """In the target an INTEGER key is the row id, which in this source it is not."""
    erp = new_database("sqlite")
    erp.execute("CREATE TABLE t (id INTEGER)")
    erp.insert("t", [(n,) for n in range(1, ROWS + 1)])
    settings = {"tables": {"t": {"key": "id"}}, "slice_rows": 300}
    run(erp, erp, **settings)
    erp.execute(f"UPDATE t SET id = {ROWS + 1} WHERE id = 3", "INSERT INTO t VALUES (5000)")

    run(erp, erp, **settings)

    assert erp.query("SELECT id FROM clean_t") == erp.query("SELECT id FROM t ORDER BY id")


def test_a_cleaned_table_made_anew_without_row_ids_comes_right(new_database):
    erp = new_database("sqlite")
    fill(erp)
    run(erp, erp)
    before = contents(erp)
    [(ddl,)] = erp.query("SELECT sql FROM sqlite_master WHERE name = 'clean_t'")
    erp.execute("DROP TABLE clean_t", f"{ddl} WITHOUT ROWID")

    run(erp, erp)

    assert contents(erp) == before


@pytest.mark.parametrize("beside", [False, True])
def test_a_sqlite_file_in_utf_16(new_database, beside):
    erp = new_database("sqlite")
    target = erp if beside else new_database("sqlite")
    erp.execute("PRAGMA encoding = 'UTF-16le'", "CREATE TABLE t AS SELECT '物料' AS name")

    run(erp, target)

    assert target.query("SELECT * FROM clean_t") == [("物料", "ok")]


def test_a_sqlite_source_with_a_log_a_collation_of_its_own_and_a_write_ahead_log(new_database):
    """Its copy is attached to the target, which must take nothing else from it."""
    erp, target = new_database("sqlite"), new_database("sqlite")
    with erp.engine.connect() as connection:
        connection.connection.create_collation("pinyin", lambda a, b: (a > b) - (a < b))
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("CREATE TABLE t (id INT, name TEXT COLLATE pinyin)")
    erp.insert("t", [(n, "料") for n in range(ROWS)])
    run(erp, erp)

    for night in (1, 2):
        erp.execute(f"UPDATE t SET name = '{night}' WHERE id = 5")
        assert run(erp, target).id == night
        assert target.query("SELECT id, name FROM clean_t") == erp.query("SELECT * FROM t")
