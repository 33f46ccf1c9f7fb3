"""Failed checks, the log options, redaction, and the fixture that detects swallowed exceptions."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

import erpclean
from erpclean_rules.discovery import plan
from support import ROOT, cli, write_config

FAILING_PLUGIN = """
from erpclean_rules.plugins import rule

@rule("too-many", role="bom", field="quantity", message="Too many.")
def find_large_quantities(lines):
    return lines["typo"] > 5
"""
BOM_CONFIG = {"role": "bom", "fields": {name: name for name in ("parent", "component", "quantity")}}


@pytest.fixture(autouse=True)
def source_file():
    Path("bom.csv").write_text("parent,component,quantity\nA,B,1\nA,C,2\n")
    write_config(source="bom.csv", discover=True, layout="none", report="")


def patch_discovery(monkeypatch, error):
    def raise_error(data):
        raise error

    monkeypatch.setattr(plan, "_discover", raise_error)


@pytest.mark.expects_logged_exception
def test_discovery_crash_fails_fail_on_and_keeps_traceback(monkeypatch):
    assert cli("run", "--fail-on", "warning").code == 0
    patch_discovery(monkeypatch, ZeroDivisionError("division by zero"))

    result = cli("run", "--fail-on", "error", "--json")

    assert (result.code, result.json["failed_checks"]) == (1, ["discovery"])
    assert "in raise_error" in result.err and "ZeroDivisionError: division by zero" in result.err
    without_option = cli("run")
    assert without_option.code == 0
    assert "findings may be missing: discovery" in without_option.out


@pytest.mark.expects_logged_exception
def test_plugin_crash_fails_fail_on():
    Path("plugin.py").write_text(FAILING_PLUGIN)
    write_config(source="bom.csv", plugins="plugin.py", tables={"bom": BOM_CONFIG})

    result = cli("run", "--fail-on", "error", "--json")

    assert (result.code, result.json["failed_checks"]) == (1, ["too-many"])
    assert 'lines["typo"]' in result.err


def test_sql_check_that_raises_fails_fail_on():
    write_config(source="bom.csv", tables={"bom": {"checks": ["CAST(parent AS INTEGER) > 0"]}})

    assert cli("run", "--fail-on", "error").code == 1


def test_log_options_select_destination_and_level(monkeypatch):
    monkeypatch.delenv("ERPCLEAN_LOG_FILE")

    assert cli("run").err == ""
    assert (
        "DEBUG erpclean_rules.core.executors: Step publish"
        in cli("--log-level", "debug", "run").err
    )
    assert [cli("--log-file", "logs/run.log", "run").err for _ in range(2)] == ["", ""]
    cli("run")

    log_text = Path("logs/run.log").read_text()
    assert log_text.count("INFO erpclean.orchestration.launch: Finished a run") == 2
    assert "DEBUG" not in log_text
    assert stat.S_IMODE(Path("logs/run.log").stat().st_mode) == 0o600


def test_unwritable_log_file_is_reported():
    result = cli("--log-file", "bom.csv/run.log", "run")

    assert result.code == 2 and "bom.csv" in result.err and "Traceback" not in result.err


@pytest.mark.expects_logged_exception
def test_unhandled_exception_is_logged_without_password(monkeypatch):
    def raise_error(config, *arguments):
        raise RuntimeError(f"cannot use {config.source} with {config.source_location.url.password}")

    monkeypatch.delenv("ERPCLEAN_TRACEBACK")
    monkeypatch.setattr("erpclean.orchestration.launch.clean", raise_error)

    result = cli("--log-file", "run.log", "run", "postgresql://erp:tiger lily@db.invalid/erp")

    log_text = Path("run.log").read_text()
    assert result.code == 2 and "Traceback" not in result.err
    assert "RuntimeError: cannot use postgresql://*** with ***" in log_text
    assert "tiger" not in log_text and "lily" not in log_text


@pytest.mark.expects_logged_exception
def test_notice_token_is_redacted_for_library_handlers(monkeypatch, caplog):
    token = "3f9a1c77d2e04b6f"
    write_config(source="bom.csv", discover=True, notify=f"json://hooks.invalid/in/{token}")
    patch_discovery(monkeypatch, ValueError(f"POST /in/{token}, \x1b[2J"))

    erpclean.run(dry_run=True)

    assert "ValueError: POST /in/***" in caplog.text and token not in caplog.text
    assert not any(record.exc_info for record in caplog.records)
    assert "\x1b" not in cli("run", "--dry-run").err


@pytest.mark.expects_logged_exception
def test_row_values_in_database_errors_are_redacted(database, monkeypatch):
    database.execute("CREATE TABLE wages (name VARCHAR(40) PRIMARY KEY)")
    with pytest.raises(sa.exc.IntegrityError) as caught, database.engine.begin() as connection:
        statement = sa.text("INSERT INTO wages VALUES (:name), (:name)")
        connection.execute(statement, {"name": "Zhang San".upper()})
    assert "ZHANG SAN" in str(caught.value)
    patch_discovery(monkeypatch, ExceptionGroup("jobs failed", [caught.value]))

    error_output = cli("run", "--dry-run").err

    assert "IntegrityError: *** [SQL: INSERT INTO wages" in error_output
    assert "ZHANG SAN" not in error_output


def test_swallowed_exception_fails_any_test(tmp_path):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    Path("plugin.py").write_text(FAILING_PLUGIN)
    write_config(source="bom.csv", plugins="plugin.py", tables={"bom": BOM_CONFIG}, report="")
    Path("test_inner.py").write_text(
        "import erpclean, support\n"
        f"CONFIG = {str(tmp_path / 'config.yaml')!r}\n"
        "def test_in_process(): erpclean.run(CONFIG)\n"
        "def test_in_subprocess(): assert support.command('run', '--config', CONFIG).code == 0\n"
    )
    python_path = os.pathsep.join([str(ROOT / "tests"), *filter(None, sys.path)])

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "test_inner.py", "--basetemp", tmp_path / "inner"],
        env=os.environ | {"PYTHONPATH": python_path},
        capture_output=True,
        text=True,
    )

    assert "2 passed, 2 errors" in result.stdout
    assert "KeyError: 'typo'" in result.stdout


@pytest.mark.expects_logged_exception
def test_discovery_crash_fails_fail_on_of_trigger(monkeypatch):
    def run_without_server(config_path, parameters, wait):
        return SimpleNamespace(summary=erpclean.run(config_path).summary())

    monkeypatch.setattr("erpclean.orchestration.triggering.trigger", run_without_server)
    assert cli("trigger", "--fail-on", "error", "--json").code == 0
    patch_discovery(monkeypatch, ZeroDivisionError())

    assert cli("trigger", "--fail-on", "error", "--json").code == 1
