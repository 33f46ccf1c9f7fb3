"""Logins, snapshots, timeouts and names on mock SQL Server and Oracle connections."""

import sys

import oracledb
import pytest

from databases.mock_servers import MockMssql, MockOracle, OdbcError
from support import cli, execute, query, write_config

CERTIFICATE_ERRORS = [
    "SSL Provider: [SSL routines::certificate verify failed:self-signed certificate]",
    "SSL Provider: The certificate chain was issued by an authority that is not trusted.",
    "SSL 提供程序: 证书链是由不受信任的颁发机构颁发的。",
]


def create_server(server_class, tmp_path, monkeypatch):
    server = server_class(tmp_path / "server.db", monkeypatch)
    server.create_table("T", {"ID": "INTEGER"}, ["ID"], [(1,)])
    write_config(source=server.url)
    return server


@pytest.fixture
def mssql(tmp_path, monkeypatch):
    return create_server(MockMssql, tmp_path, monkeypatch)


@pytest.fixture
def oracle(tmp_path, monkeypatch):
    return create_server(MockOracle, tmp_path, monkeypatch)


@pytest.fixture(params=["mssql", "oracle"])
def server(request):
    return request.getfixturevalue(request.param)


def get_run_error():
    result = cli("run")
    assert result.code == 2 and "s3cret" not in result.err
    return result.err


def list_findings(*fields):
    result = cli("run")
    assert result.code == 0, result.err
    findings = cli("findings", "--format", "json").json
    return sorted(tuple(finding[field] for field in fields) for finding in findings)


def test_snapshot_isolation_is_set_before_the_reading_transaction_begins(mssql):
    assert cli("run").code == 0

    first_read = next(n for n, sql in enumerate(mssql.statements) if "FROM [T]" in sql)
    index = mssql.statements.index("SET TRANSACTION ISOLATION LEVEL SNAPSHOT", 0, first_read)
    assert mssql.statements[index + 1] == "COMMIT"


def test_disabled_snapshot_isolation_names_the_statement_that_enables_it(mssql):
    mssql.allows_snapshots = False

    assert "ALTER DATABASE [erp] SET ALLOW_SNAPSHOT_ISOLATION ON" in get_run_error()


def test_read_only_database_needs_no_snapshot_isolation(mssql):
    mssql.allows_snapshots, mssql.is_read_only = False, True

    assert cli("run").code == 0
    assert query("erpclean.db", "SELECT id FROM clean_t") == [(1,)]


def test_oracle_reads_in_a_read_only_transaction(oracle):
    assert cli("run").code == 0

    assert "SET TRANSACTION READ ONLY" in oracle.statements


@pytest.mark.parametrize("driver_message", CERTIFICATE_ERRORS)
def test_untrusted_certificate_names_the_option_but_never_sets_it(mssql, driver_message):
    mssql.connect_error = OdbcError("08001", driver_message)

    assert "TrustServerCertificate=yes" in get_run_error()
    assert "TrustServerCertificate" not in str(mssql.connect_options)


def test_unreachable_server_is_not_blamed_on_the_certificate(mssql):
    mssql.connect_error = OdbcError("08001", "TCP Provider: Error code 0x2749")

    error = get_run_error()

    assert "0x2749" in error and "ertificate" not in error


def test_missing_odbc_driver_is_named(mssql):
    mssql.connect_error = OdbcError("01000", "[unixODBC][Driver Manager]Can't open lib")

    assert "Install Microsoft ODBC Driver 18" in get_run_error()


@pytest.mark.parametrize(
    ("server_class", "module", "extra"),
    [(MockMssql, "pyodbc", "mssql"), (MockOracle, "oracledb", "oracle")],
)
def test_missing_python_driver_names_the_extra(monkeypatch, server_class, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    write_config(source=server_class.url)

    assert f'pip install ".[{extra}]"' in get_run_error()


def test_missing_driver_manager_names_unixodbc(tmp_path, monkeypatch):
    (tmp_path / "pyodbc.py").write_text("raise ImportError('no libodbc.so.2', name='pyodbc')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyodbc", raising=False)
    write_config(source=MockMssql.url)

    assert "Install unixODBC" in get_run_error()


def test_timeout_applies_to_every_sql_server_connection(mssql):
    write_config(source=mssql.url, target=mssql.url, timeout_seconds=6.5)

    assert cli("run").code == 0

    assert {options["timeout"] for _, options in mssql.connect_options} == {7}
    assert {connection.timeout for connection in mssql.connections} == {8}
    assert mssql.statements.count("SET LOCK_TIMEOUT 7000") == len(mssql.connections)


def test_timeout_applies_to_every_oracle_connection(oracle):
    write_config(source=oracle.url, target=oracle.url, timeout_seconds=60)

    assert cli("run").code == 0

    assert {options["tcp_connect_timeout"] for _, options in oracle.connect_options} == {30}
    assert {connection.call_timeout for connection in oracle.connections} == {61_000}
    statement = "ALTER SESSION SET DDL_LOCK_TIMEOUT = 60"
    assert oracle.statements.count(statement) == len(oracle.connections)


@pytest.fixture
def client_directories(oracle, monkeypatch):
    """Make `oracle` an 11g server. Returns the `lib_dir` of each call that enabled thick mode."""
    directories = []
    oracle.version = (11, 2)
    oracle.connect_error = oracledb.NotSupportedError("DPY-3010: server version not supported")

    def init_oracle_client(lib_dir):
        directories.append(lib_dir)
        oracle.connect_error = None

    monkeypatch.setattr(oracledb, "init_oracle_client", init_oracle_client)
    monkeypatch.setattr(oracledb, "is_thin_mode", lambda: not directories)
    return directories


@pytest.mark.parametrize(
    ("option", "directory", "attempt_count"),
    [("", None, 2), ("&thick_mode=true", None, 1), ("&lib_dir=C:/client", "C:/client", 1)],
)
def test_oracle_11g_is_read_in_thick_mode(
    oracle, client_directories, option, directory, attempt_count
):
    write_config(source=oracle.url + option)

    assert cli("run").code == 0

    assert client_directories == [directory]
    assert len(oracle.connect_options) == attempt_count
    assert not {"thick_mode", "lib_dir"} & oracle.connect_options[-1][1].keys()


@pytest.mark.parametrize(
    ("driver_message", "advice"),
    [
        ("DPI-1047: Cannot locate a 64-bit Oracle Client library", "Oracle Instant Client"),
        ("DPY-2019: thin mode has already been enabled", "thick_mode=true"),
    ],
)
def test_unavailable_thick_mode_names_the_fix(
    client_directories, monkeypatch, driver_message, advice
):
    def init_oracle_client(lib_dir):
        raise oracledb.DatabaseError(driver_message)

    monkeypatch.setattr(oracledb, "init_oracle_client", init_oracle_client)

    assert advice in get_run_error()


def test_invalid_thick_mode_option_is_rejected(oracle):
    write_config(source=oracle.url + "&thick_mode=maybe")

    assert 'thick_mode must be true or false, got "maybe"' in get_run_error()


def test_oracle_11g_is_rejected_as_a_target(oracle, client_directories):
    write_config(source=oracle.url, target=oracle.url)

    assert "a target needs Oracle 12.1 or later" in get_run_error()
    assert list(oracle.tables) == ["T"]


def test_findings_do_not_depend_on_the_letter_case_of_configured_names(server):
    server.create_table("T_ITEM", {"FID": "INTEGER", "FNAME": "VARCHAR(9)"}, [], [(1, "FQTY")])
    types = {"FID": "INTEGER", "FITEM": "INTEGER", "FQTY": "NUMERIC(9, 2)", "FNOTE": "VARCHAR(9)"}
    rows = [(1, 1, "-1.50", "a"), (2, 7, "2.50", "a"), (3, 1, "9.00", "fqty")]
    server.create_table("T_BOM", types, [], rows)
    findings = []
    for spell in (str.upper, str.lower, str.title):
        fid, item, quantity, note = map(spell, ("fid", "fitem", "fqty", "fnote"))
        bom = {
            "table": spell(f"{server.schema}.t_bom"),
            "key": fid,
            "columns": {quantity: {"min": 0}, item: {"references": f"T_ITEM.{fid}"}},
            "checks": [f"{quantity} < 5 OR {note} <> 'fqty'"],
        }
        items = {"table": spell("t_item"), "columns": {spell("fname"): {"values": ["FQTY"]}}}
        write_config(source=server.url, tables={"T_ITEM": items, "T_BOM": bom})
        findings.append(list_findings("rule", "id"))

    rules = [rule for rule, _ in findings[0]]
    assert rules == ["check-failed", "reference-missing", "value-out-of-range"]
    assert findings[1] == findings[2] == findings[0]


def test_upper_case_names_survive_a_second_run_on_an_oracle_target(oracle):
    execute("erp.db", "CREATE TABLE T_BOM (FID INT PRIMARY KEY, FName TEXT, LEVEL INT, 数量 INT)")
    execute("erp.db", "INSERT INTO T_BOM VALUES (1, 'a', 2, 3)")
    write_config(source="erp.db", target=oracle.url)

    assert [cli("run").code, cli("run").code] == [0, 0]

    columns = list(oracle.tables["CLEAN_T_BOM"].columns)
    assert columns == ["FID", "FName", "LEVEL", "数量", "_quality"]
    assert not any(sql.startswith("ALTER TABLE") for sql in oracle.statements)


def test_key_column_can_be_retyped(server):
    execute("erp.db", "CREATE TABLE k (id VARCHAR(1) PRIMARY KEY); INSERT INTO k VALUES ('a')")
    write_config(source="erp.db", target=server.url)
    assert cli("run").code == 0
    execute("erp.db", "INSERT INTO k VALUES ('longer')")

    assert cli("run").code == 0

    assert server.query("SELECT id FROM clean_k") == [("a",), ("longer",)]
    assert any(sql.startswith("ALTER TABLE") for sql in server.statements)
    [table] = (table for name, table in server.tables.items() if name.lower() == "clean_k")
    assert [name.lower() for name in table.key] == ["id"]


@pytest.mark.parametrize(("collation", "missing"), [("CI", ["X"]), ("CS", ["AB", "X"])])
def test_references_follow_the_sql_server_collation(mssql, collation, missing):
    code_type = f"varchar(9) COLLATE Chinese_PRC_{collation}_AS"
    mssql.create_table("items", {"code": code_type}, ["code"], [("ab",)])
    mssql.create_table("bom", {"id": "int", "item": code_type}, ["id"], [(1, "AB"), (2, "X")])
    tables = {"bom": {"columns": {"item": {"references": "items.code"}}}}
    write_config(source=mssql.url, tables=tables)

    findings = list_findings("rule", "value")

    assert sorted(value for _, value in findings) == missing
