"""What a run writes is private, and a terminated run leaves no copy of the source."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import erpclean
from support import cli, execute, write_config

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and signals")


@pytest.fixture(autouse=True)
def source_and_open_umask():
    rows = ", ".join(f"({index}, {index % 7 - 1})" for index in range(40))
    execute(
        "erp.db", f"CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES {rows}"
    )
    previous_umask = os.umask(0)
    yield
    os.umask(previous_umask)


def get_mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_outputs_have_no_access_for_group_or_others():
    write_config(source="erp.db", tables={"t": {"columns": {"n": {"min": 0}}}})
    inputs = set(Path().rglob("*"))

    erpclean.run()
    for command in [
        ("report", "--output", "report.html"),
        ("findings", "--format", "xlsx", "--output", "findings.xlsx"),
        ("changes", "--format", "sql", "--output", "changes.sql"),
        ("export", "exports/today"),
        ("analyze", "sigma", "t", "--output", "analysis/sigma.html"),
        ("init", "erp.db", "--output", "settings/first.yaml"),
    ]:
        result = cli(*command)
        assert result.code == 0, result.err

    outputs = set(Path().rglob("*")) - inputs
    assert {Path("erpclean.db"), Path("exports/today/clean_t.csv")} < outputs
    assert [path for path in outputs if get_mode(path) & 0o077] == []


@pytest.mark.parametrize(("mode", "expected_mode"), [(0o640, 0o640), (0o644, 0o600)])
def test_a_replaced_report_keeps_its_mode_unless_others_had_access(mode, expected_mode):
    Path("erpclean-report.html").touch(mode)

    erpclean.run({"source": "erp.db"})

    assert get_mode("erpclean-report.html") == expected_mode


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("entry_point", ["erpclean.run()", "erpclean.cli.main()"])
def test_a_terminated_run_leaves_no_work_directory(signal_name, entry_point):
    Path("stall.py").write_text(
        "import time\n"
        "from erpclean_rules.plugins import rule\n"
        "@rule('stall', role='item', field='item', message='never')\n"
        "def stall(frame):\n"
        "    print('running', flush=True)\n"
        "    time.sleep(600)\n"
    )
    tables = {"t": {"role": "item", "fields": {"item": "id"}}}
    write_config(source="erp.db", work_folder="work", plugins=["stall.py"], tables=tables)
    line = [sys.executable, "-c", f"import erpclean.cli; {entry_point}", "run"]
    signal_number = getattr(signal, signal_name)

    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "running\n"
        assert list(Path("work").glob("*/*.db"))
        process.send_signal(signal_number)

    assert process.returncode == -signal_number
    assert list(Path("work").iterdir()) == []
