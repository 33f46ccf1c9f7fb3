"""`find_storage_problems` agrees with what each database stores."""

import json
from contextlib import suppress

import pytest
import sqlalchemy as sa

from erpclean_rules.tables.kinds import Column, Kind
from erpclean_rules.tables.storability import find_storage_problems
from servers import run

UUID = "123e4567-e89b-12d3-a456-426614174000"
# Column type: (storable values, values that the server rejects or alters).
SERVER_CASES = {
    "SMALLINT": (["32767", "-32768"], ["32768", "-32769", "0.8", "many"]),
    "BIGINT": (["9223372036854775807"], ["9223372036854775808", "1" * 23]),
    "DECIMAL(5,2)": (["999.99", "-0.01"], ["1000", "1.255"]),
    "VARCHAR(3)": (["物料号"], ["1234"]),
    "DATE": (["2026-01-31"], ["2026-02-30", "2026-01-31 08:30:00"]),
    "TIME": (["08:30:00"], ["noon", "08:61:00"]),
    "UUID": ([UUID], ["BOLT", UUID[:-1]]),
}
CASES = {
    "sqlite": {"INTEGER": (["9223372036854775807"], ["1" * 23]), "VARCHAR(3)": (["1234"], [])},
    "postgresql": SERVER_CASES
    | {
        "JSONB": (['{"a": [1]}', '"text"', "0"], ["text", "NaN", '"\\u0000"', '"\\ud800"']),
        "REAL": (["0.5"], ["1" + "0" * 39]),
        "INTEGER[]": (["{1,2}"], ["1"]),
        "INET": (["192.0.2.1"], ["192.0.2"]),
        "state": (["it's", "b"], ["B", "it"]),
    },
    "mariadb": SERVER_CASES
    | {
        "TINYINT UNSIGNED": (["255"], ["-1", "256"]),
        "TINYTEXT": (["料" * 85], ["料" * 86]),
        "YEAR": (["2026"], ["1900"]),
        "ENUM('it''s', 'b')": (["it's", "b"], ["it"]),
        "SET('a', 'b')": (["a,b"], ["a,c"]),
    },
}


def is_stored_unchanged(database, column_name, value):
    table = sa.table("t", sa.column(column_name))
    with suppress(sa.exc.DBAPIError), database.engine.connect() as connection:
        connection.execute(
            table.update().values({column_name: sa.literal(value, sa.types.NullType())})
        )
        text_type = "CHAR" if database.kind == "mariadb" else "TEXT"
        stored = connection.scalar(sa.text(f"SELECT CAST({column_name} AS {text_type}) FROM t"))
        return stored.removesuffix("/32") == value
    return False


def test_storage_problems_match_the_database(database):
    cases = CASES[database.kind]
    if database.kind == "postgresql":
        database.execute("CREATE TYPE state AS ENUM ('it''s', 'b')")
    definitions = ", ".join(f"c{index} {name}" for index, name in enumerate(cases))
    database.execute(f"CREATE TABLE t (id INT, {definitions})", "INSERT INTO t (id) VALUES (1)")
    run(database, database)
    [(layout, origin)] = database.query("SELECT layout, origin FROM erpclean_table")

    for entry, (valid, invalid) in zip(json.loads(layout)[1:], cases.values(), strict=True):
        values, column = [*valid, *invalid], Column(entry["name"], Kind(entry["kind"]))
        dialect = json.loads(origin)["dialect"]
        problems = find_storage_problems(values, column, entry["source_type"], dialect)

        assert [v for v, problem in zip(values, problems, strict=True) if not problem] == valid
        assert [v for v in values if is_stored_unchanged(database, column.name, v)] == valid


@pytest.mark.parametrize(
    ("dialect", "source_type", "kind", "valid", "invalid"),
    [
        ("mssql", "TINYINT", Kind.INTEGER, "255", "-1"),
        ("mssql", "SMALLMONEY", Kind.NUMBER, "214748.3647", "214748.3648"),
        ("mssql", "DATETIME", Kind.DATE, "1753-01-01", "1752-12-31"),
        ("mssql", "NVARCHAR(2) COLLATE Chinese_PRC_CI_AS", Kind.TEXT, "物料", "物料号"),
        ("mssql", "UNIQUEIDENTIFIER", Kind.TEXT, UUID.upper(), "1"),
        ("oracle", "NUMBER(5)", Kind.NUMBER, "99999", "0.5"),
        ("oracle", "NUMBER(5, -2)", Kind.NUMBER, "1200", "1250"),
        ("oracle", "INTEGER", Kind.INTEGER, "1" * 38, "1" * 39),
        ("oracle", "DATE", Kind.DATE, "2026-01-31 08:30:00", "soon"),
        ("postgresql", "Numeric(precision=5, scale=2)", Kind.NUMBER, "1.25", "1.255"),
        (None, "", Kind.INTEGER, "1" * 23, "0.8"),
        (None, "", Kind.BOOLEAN, "是", "2"),
    ],
)
def test_types_without_a_test_server(dialect, source_type, kind, valid, invalid):
    problems = find_storage_problems([valid, invalid], Column("c", kind), source_type, dialect)

    assert problems[0] is None
    assert invalid in problems[1].message.en
    assert invalid in problems[1].message.zh


def test_blank_is_rejected_only_by_a_required_column():
    assert find_storage_problems(["", " "], Column("c")) == [None, None]
    [problem] = find_storage_problems([""], Column("c", required=True))
    assert "NOT NULL" in problem.message.en


def test_exceeds_size_marks_values_that_a_wider_column_stores():
    values = ["32768", "1" * 23, "0.5"]
    problems = find_storage_problems(values, Column("c", Kind.INTEGER), "smallint", "postgresql")

    assert [problem.exceeds_size for problem in problems] == [True, False, False]
