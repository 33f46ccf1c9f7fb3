"""No value of a secret column reaches the target, the report, an export or the terminal."""

import gzip
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import erpclean
from servers import run
from support import check, cli, execute, query, shared, write_config

# Every planted secret contains this.
MARKER = "Zq7xK"
USER_COUNT = 60
USERS_DDL = """CREATE TABLE users (id INTEGER PRIMARY KEY, login VARCHAR(20), age INTEGER,
    password VARCHAR(60) NOT NULL, api_key VARCHAR(60) UNIQUE)"""


def create_users(database):
    """User 7 has a negative age, and user 9 a password in another format."""
    database.execute(USERS_DDL)
    rows = [
        (index, f"user{index}", -1 if index == 7 else 30 + index % 9,
         f"{MARKER} plain" if index == 9 else f"$2b${MARKER}{index:04}", f"{MARKER}-key-{index:03}")
        for index in range(USER_COUNT)
    ]  # fmt: skip
    database.insert("users", rows)


def dump_database(database):
    return repr([database.query(f'SELECT * FROM "{name}"') for name in database.tables()])


def read_outputs(directory):
    """Return the bytes of every file under `directory`, with workbooks unpacked."""
    contents = []
    for path in filter(Path.is_file, Path(directory).rglob("*")):
        contents.append(path.read_bytes())
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                contents += map(archive.read, archive.namelist())
    return b"".join(contents)


def write_all_outputs(directory):
    """Run every command that writes data, and return what they printed."""
    commands = [
        ("findings", "--all", "--format", "json"),
        ("findings", "--format", "xlsx", "--output", f"{directory}/findings.xlsx"),
        ("report", "--output", f"{directory}/report.html"),
        ("changes", "--format", "sql"),
        ("changes", "--format", "csv", "--reverse"),
        ("export", f"{directory}/tables"),
    ]
    results = [cli(*command) for command in commands]
    assert [result.err for result in results[:4] + results[5:] if result.code] == []
    return "".join(result.out + result.err for result in results)


def get_masked_columns(result):
    notes = [note["text"] for note in result.summary()["notes"]]
    matches = filter(None, (re.search(r"published as NULL: (.*?)\. If", text) for text in notes))
    return {name for match in matches for name in re.split(", | and ", match[1])}


@pytest.mark.parametrize(
    "name",
    [
        *("password", "PasswordHash", "FPASSWORD", "cPassword", "user_pwd", "Passwd", "PSWD"),
        *("api_key", "APIKey", "Api Key", "access_token", "refreshToken", "totp_secret"),
        *("client_secret", "private_key", "smtp_pass", "PWDSALTEDHASH", "ｐａｓｓｗｏｒｄ"),
        *("密码", "登录密码", "用戶密碼", "口令", "API密钥", "访问令牌", "邮箱授权码", "私钥"),
    ],
)
def test_secret_names_are_masked(name):
    result = check({"t": {"id": [1, 2], name: ["a", "b"]}})

    assert get_masked_columns(result) == {name}


@pytest.mark.parametrize(
    "name",
    [
        *("pass", "passed_qty", "bypass", "salt", "pin", "key", "item_key", "ProductKey"),
        *("secretary", "keyword", "token_count", "password_expiry_date", "jobcode"),
        *("密度", "物料编码", "密封圈", "密码锁型号", "密码修改时间"),
    ],
)
def test_similar_names_are_not_masked(name):
    result = check(
        {"t": {"id": [1, 2], name: ["a", None]}}, {"t": {"columns": {name: {"required": True}}}}
    )

    assert list(result.findings["column"]) == [name]


def test_context_makes_a_name_secret():
    tables = {
        "accounts": {"pwd": ["a"], "salt": ["b"], "name": ["c"]},
        "user_apikeys": {"key": ["a"], "scope": ["b"]},
        "sys_user": {"pass": ["a"], "授权码": ["b"], "name": ["c"]},
    }

    assert get_masked_columns(check(tables)) == {"pwd", "salt", "key", "pass", "授权码"}


def test_secrets_reach_no_output(database, new_database):
    create_users(database)
    target = new_database(database.kind)
    tables = {"users": {"columns": {"age": {"min": 0}}}}
    write_config(source=database.url, target=target.url, discover=True, tables=tables)
    Path("out").mkdir()

    result = cli("run")
    printed = result.out + result.err + write_all_outputs("out")

    assert "Secret columns, not checked and published as NULL: password" in result.out
    counts = "SELECT count(*), count(login), count(password), count(api_key) FROM clean_users"
    assert target.query(counts) == [(USER_COUNT, USER_COUNT, 0, 0)]
    assert target.query("SELECT column_name FROM erpclean_finding") == [("age",)]
    assert MARKER not in printed + dump_database(target) + Path("erpclean-report.html").read_text()
    assert MARKER.encode() not in read_outputs("out")


def test_a_secret_column_is_never_selected(new_database):
    source, target = new_database("postgresql"), new_database("sqlite")
    source.execute(
        "CREATE TABLE t (id integer)",
        "INSERT INTO t VALUES (0), (1)",
        # Selecting the column raises a division by zero.
        "CREATE VIEW v AS SELECT id, (1 / id)::text AS token FROM t",
    )

    run(source, target, tables={"v": {}, "q": {"query": "SELECT token FROM v"}})

    assert target.query("SELECT id, token FROM clean_v ORDER BY id") == [(0, None), (1, None)]
    assert target.query("SELECT token FROM clean_q") == [(None,), (None,)]


def test_a_secret_key_and_the_references_to_it_give_no_findings(database, new_database):
    target = new_database(database.kind)
    database.execute(
        "CREATE TABLE logins (token VARCHAR(20) PRIMARY KEY, name VARCHAR(20))",
        """CREATE TABLE visits (id INTEGER PRIMARY KEY, login VARCHAR(20) NOT NULL,
            FOREIGN KEY (login) REFERENCES logins (token))""",
        f"INSERT INTO logins VALUES ('{MARKER}1', 'a'), ('{MARKER}2', 'b')",
        f"INSERT INTO visits VALUES (1, '{MARKER}1')",
    )

    result = run(database, target)

    assert result.findings.empty
    assert result.rows == {"logins": 2, "visits": 1}
    assert MARKER not in dump_database(target)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_secrets_in_files_are_masked(suffix):
    Path("exports").mkdir()
    frame = pd.DataFrame({"工号": ["A1", "A2"], "登录密码": [f"{MARKER}1", f"{MARKER}2"]})
    write = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}[suffix]
    write(f"exports/用户.{suffix}", index=False)

    erpclean.run({"source": "exports"})

    assert query("erpclean.db", "SELECT * FROM clean_用户") == [
        ("A1", None, "ok"),
        ("A2", None, "ok"),
    ]


def test_semantic_type_overrides_the_name():
    execute("erp.db", "CREATE TABLE t (token, memo); INSERT INTO t VALUES ('T-1', 'hidden')")
    columns = {"token": {"semantic_type": "identifier"}, "memo": {"semantic_type": "secret"}}

    erpclean.run({"source": "erp.db", "tables": {"t": {"columns": columns}}})

    assert query("erpclean.db", "SELECT token, memo FROM clean_t") == [("T-1", None)]


@pytest.mark.parametrize(
    "settings",
    [{"columns": {"token": {"required": True}}}, {"key": "token"}, {"checks": "token <> ''"}],
)
def test_a_check_on_a_secret_column_is_refused(settings):
    with pytest.raises(erpclean.ConfigError, match=r"tables\.t\.columns\.token\.semantic_type"):
        check({"t": {"token": ["a", "b"]}}, {"t": settings})


def store_secrets(source, target):
    """Leave what a release without masking left: findings, a correction and a change list."""
    create_users(source)
    source.execute(
        "CREATE TABLE items (code VARCHAR(9) PRIMARY KEY)", "INSERT INTO items VALUES ('A')"
    )
    columns = {
        "age": {"min": 0},
        "password": {"semantic_type": "identifier", "pattern": r"\$2b.*"},
        "api_key": {"semantic_type": "identifier"},
    }
    tables = {"items": {}, "users": {"columns": columns}}
    write_config(source=source.url, target=target.url, tables=tables)
    assert cli("run").code == 0
    ids = {row["column"]: row["id"] for row in cli("findings", "--format", "json").json}
    assert cli("decide", "correct", ids["password"], "--value", f"$2b${MARKER}new").code == 0
    assert cli("decide", "correct", ids["age"], "--value", "41").code == 0
    assert cli("run").code == 0
    assert f"{MARKER}new" in cli("changes", "--format", "csv").out
    target.execute(
        """UPDATE erpclean_table SET layout = replace(layout, '"secret": false, ', '')"""
    )
    tables["users"]["columns"] = {"age": {"min": 0}}
    return tables


@pytest.mark.parametrize("scope", ["whole", "other table", "column excluded"])
def test_the_next_run_clears_stored_secrets(database, new_database, scope):
    target = new_database(database.kind)
    tables = store_secrets(database, target)
    if scope == "column excluded":
        tables["users"] |= {"query": "SELECT id, login, age FROM users", "key": "id"}
    write_config(source=database.url, target=target.url, tables=tables)
    Path("out").mkdir()

    summary = cli("run", "--json", *(["--table", "items"] if scope == "other table" else [])).json
    printed = write_all_outputs("out")

    assert summary["fixed"] == 0
    assert any("Change these credentials" in note["text"] for note in summary["notes"])
    assert MARKER not in printed + dump_database(target) + Path("erpclean-report.html").read_text()
    assert MARKER.encode() not in read_outputs("out")
    if target.kind == "sqlite":
        assert MARKER.encode() not in Path(target.url.removeprefix("sqlite:///")).read_bytes()
    # The correction of the other column, and its reversal, still hold.
    assert target.query("SELECT age FROM clean_users WHERE id = 7") == [(41,)]
    reversal = cli("changes", "--format", "csv", "--reverse").out.splitlines()
    assert len(reversal) == 2 and ',"age","41","-1",' in reversal[1]
    assert not any("credentials" in note["text"] for note in cli("run", "--json").json["notes"])


def test_odoo_leaks_no_password_or_token(new_database):
    dump = gzip.decompress(shared("erp/odoo/odoo.sql.gz").read_bytes())
    source = new_database("postgresql")
    load = [shutil.which("psql"), "--quiet", "--set", "ON_ERROR_STOP=1", source.url]
    subprocess.run(load, input=dump, check=True, capture_output=True)
    source.execute(
        f"UPDATE res_users SET password = '$pbkdf2${MARKER}' || id",
        f"UPDATE purchase_order SET access_token = '{MARKER}' || id",
        f"UPDATE sale_order SET access_token = '{MARKER}' || id",
    )
    write_config(source=source.url, discover=True, as_of="2027-01-08")
    Path("out").mkdir()

    result = cli("run", "--json")
    printed = result.out + result.err + write_all_outputs("out")

    assert result.json["tables"]["purchase_order"] > 0
    assert query("erpclean.db", "SELECT count(access_token) FROM clean_purchase_order") == [(0,)]
    assert MARKER not in printed
    assert MARKER.encode() not in read_outputs(".")
