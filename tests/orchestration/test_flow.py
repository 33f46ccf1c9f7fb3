"""`erpclean run --prefect`."""

import json
import os
import subprocess
import sys

from orchestration.rig import (
    ONE_SERVER,
    TABLES,
    alive,
    erpclean_in_background,
    findings,
    until,
    unused_port,
    write_erp,
)
from support import cli, command, execute, query, write_config

pytestmark = ONE_SERVER


def test_a_flow_finds_what_threads_find_and_its_temporary_server_goes(tmp_path):
    write_config(source=write_erp("erp.db"), tables=TABLES, slice_rows=2)
    cli("run", "--target", "threads.db")
    seen = set()

    with erpclean_in_background("run", "--prefect", "--json") as run:
        until(lambda: seen.update(run.family()) or run.process.poll() is not None)

    assert (run.process.returncode, run.err) == (0, "")
    assert json.loads(run.out)["errors"] == 2
    assert findings("erpclean.db") == findings("threads.db")
    assert len(seen) > 1 and alive(seen) == []
    record = tmp_path / "prefect" / "prefect.db"
    assert query(record, "SELECT state_type FROM flow_run") == [("COMPLETED",)]
    tasks = query(record, "SELECT name, state_type FROM task_run")
    assert {state for _, state in tasks} == {"COMPLETED"}
    assert {name for name, _ in tasks} >= {
        *(f"{step} {table}" for step in ("extract", "publish") for table in TABLES),
        *("learn orders", "judge orders", "reconcile", "publish", "report"),
    }


def test_python_gets_the_run_or_the_refusal_from_a_configured_server(served):
    odd = "订单 {x} | *y*"
    names = [odd, *(f"t{number:02}" for number in range(40))]
    execute("many.db", ";".join(f'CREATE TABLE "{name}" AS SELECT -1 AS n' for name in names))
    tables = {name: {"columns": {"n": {"min": 0}}} for name in names}
    write_config(source="many.db", tables=tables)
    script = """
import erpclean
print(len(erpclean.run("config.yaml", prefect=True).findings))
try:
    erpclean.run({"source": "many.db", "tables": ["t0"]}, prefect=True)
except erpclean.ConfigError as error:
    print(error.problems[0].where)
"""
    line, variables = [sys.executable, "-c", script], os.environ | served.variables

    done = subprocess.run(line, env=variables, capture_output=True, text=True)

    assert (done.stdout.split(), done.stderr) == (["41", "tables.t0"], "")
    (run,) = served.runs(os.path.realpath("config.yaml"))
    page = next(a["data"] for a in served.of_run("artifacts", run) if a["type"] == "markdown")
    assert r"| 订单 {x} \| \*y\* | 1 | 1 | 0 |" in page

    def extracted():
        tasks = [task["name"] for task in served.of_run("task_runs", run)]
        shares = [name[8:].split(", ") for name in tasks if name.startswith("extract ")]
        return sorted(name for share in shares for name in share) == sorted(names)

    until(extracted)


def test_a_dead_server_or_a_wrong_password_is_a_refusal(served):
    write_config(source="erp.db")
    wrong = served.variables | {"PREFECT_API_AUTH_STRING": "erpclean:guess"}
    with unused_port() as closed:
        dead = {"PREFECT_API_URL": f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/api"}
        for variables, complaint in [(dead, "cannot be used"), (wrong, "refused the credentials")]:
            done = command("run", env=os.environ | variables)

            assert (done.code, done.out) == (2, "")
            assert complaint in done.err and len(done.err.splitlines()) == 1
            assert "hunter2" not in done.err


def test_a_plain_run_never_imports_prefect_or_apprise():
    write_config(source=write_erp("erp.db"), schedule="0 2 * * *")
    script = "import sys, erpclean; erpclean.run(); print({'prefect', 'apprise'} & {*sys.modules})"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
