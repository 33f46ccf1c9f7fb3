"""`erpclean serve` and `erpclean trigger`, on a real Prefect server."""

import os
import signal
import socket
from datetime import date, datetime
from zoneinfo import ZoneInfo

import httpx
import pytest

from orchestration.rig import (
    ERP,
    ONE_SERVER,
    TABLES,
    Inbox,
    Serve,
    alive,
    erpclean_in_background,
    findings,
    holders,
    until,
    unused_port,
    write_erp,
)
from servers import PASSWORD
from support import cli, command, query, write_config

pytestmark = ONE_SERVER


@pytest.fixture(scope="module", autouse=True)
def nightly(shared_serve, tmp_path_factory):
    """A second `serve`, on the first one's server. Its minute comes while other tests run."""
    folder = tmp_path_factory.mktemp("nightly")
    schedule = {"cron": "* * * * *", "timezone": "Asia/Shanghai"}
    with Inbox() as inbox:
        settings = {"tables": TABLES, "schedule": schedule, "notify": inbox.url}
        write_config(folder / "config.yaml", source=write_erp(folder / "erp.db"), **settings)
        with Serve(folder, folder / "prefect", **shared_serve.variables) as serve:
            serve.inbox = inbox
            yield serve


def run_process(serve):
    return next((p for p in serve.family() if "spawn_main" in " ".join(p.cmdline())), None)


def test_the_server_is_on_loopback_behind_a_private_password(served):
    url = served.variables["PREFECT_API_URL"]
    listening = [c for p in served.family() for c in p.net_connections() if c.status == "LISTEN"]

    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    assert httpx.post(f"{url}/flow_runs/filter", timeout=120).status_code == 401
    assert httpx.get(url.removesuffix("api"), timeout=120).status_code == 200
    assert served.call("GET", "admin/settings")["server"]["analytics_enabled"] is False
    kept = holders(served.variables["PREFECT_API_AUTH_STRING"].partition(":")[2], served.folder)
    assert served.password_file in kept
    assert {path.stat().st_mode & 0o777 for path in kept} == {0o600}


def test_a_second_serve_a_busy_port_and_no_serve_are_explained(served):
    write_config(source="erp.db")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusals = {
            "already running": command("serve", "--config", served.config, "--port", 0),
            f"Port {port} cannot be used": command("serve", "--port", port),
            "serve is not running": cli("trigger"),
        }

    for complaint, done in refusals.items():
        assert done.code == 2 and complaint in done.err and "Traceback" not in done.err


def test_a_trigger_runs_the_tables_asked_for_and_gives_the_status(served):
    # One of these is on another day than the one on which `serve` started.
    zones = map(ZoneInfo, ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
    zone = next(zone for zone in zones if datetime.now(zone).date() != date.today())
    served.amend(schedule={"cron": "0 2 * * *", "timezone": zone.key})
    today = datetime.now(zone).date().isoformat()

    done = served.trigger("--table", "orders", "--wait", "--fail-on", "error", "--json")

    assert (done.code, done.err) == (1, "")
    assert done.json["tables"] == {"orders": 3}
    assert done.json["as_of"] in (today, datetime.now(zone).date().isoformat())
    assert len(findings("log.db")) == 2
    run = served.runs()[0]
    assert run["state_type"] == "COMPLETED"
    assert run["parameters"] == {
        "config": str(served.config),
        "tables": ["orders"],
        "allow_shrink": False,
        "dry_run": False,
    }
    artifacts = {a["key"]: a["data"] for a in served.of_run("artifacts", run)}
    assert "| orders | 3 | 2 | 0 |" in artifacts["erpclean-summary"]


def test_a_passing_fault_is_retried_a_lasting_one_is_not_and_no_password_is_kept(
    served, new_database, inbox, tmp_path
):
    erp, start = new_database("postgresql"), len(served.err)
    erp.execute(*ERP)
    served.amend(source=erp.url, target=erp.url, notify=inbox.url, retry_seconds=[0.5] * 400)

    erp.server.stop()
    with erpclean_in_background("trigger", "--config", served.config, "--wait") as waiting:
        try:
            served.says("Trying again")
        finally:
            erp.server.start()
        assert waiting.process.wait(300) == 0, waiting.err
    assert waiting.out.startswith("Run 1: 5 rows in 2 table(s). Errors: 2")
    assert ["new errors" in notice["title"] for notice in inbox.notices] == [True]

    retries = served.err.count("Trying again")
    served.amend(source=erp.url.replace(PASSWORD, f"{PASSWORD}-old"))
    refused = served.trigger("--wait")
    assert refused.code == 2 and "password authentication failed" in refused.err
    assert served.err.count("Trying again") == retries
    assert "the run failed" in inbox.notices[1]["title"]

    # This one finds the running `serve`'s server, and meets its fault inside a task.
    served.amend(source=erp.url, tables={"orders": {"filter": "no_such_column > 1"}})
    direct = command("run", "--prefect", "--config", served.config)
    assert (direct.code, direct.out) == (2, "") and "Traceback" not in direct.err

    runs = served.runs()[:3]
    assert [run["state_type"] for run in runs] == ["FAILED", "FAILED", "COMPLETED"]
    until(lambda: all(len(served.of_run("artifacts", run)) for run in runs))
    log = [erp.query(f"SELECT * FROM {name}") for name in erp.tables()]
    shown = [refused, direct, waiting.out, waiting.err, served.err[start:], inbox.notices, log]
    for secret in (PASSWORD, "t0ken-of-the-hook"):
        assert secret not in repr(shown)
        # Prefect's home and the report are in the served folder.
        assert holders(secret, served.folder, tmp_path) == [served.config]
    assert not list(served.home.glob("storage/*"))


def test_a_run_whose_process_dies_is_told(served, inbox):
    served.amend(notify=inbox.url)
    until(lambda: run_process(served) is None)

    with erpclean_in_background("trigger", "--config", served.config, "--wait") as waiting:
        until(lambda: run_process(served)).kill()
        assert waiting.process.wait(300) == 2

    assert "did not finish (Crashed)" in waiting.err
    assert "process died" in until(lambda: inbox.notices)[0]["message"]


def test_a_serve_stopped_during_a_run_leaves_no_process_and_starts_again(tmp_path):
    def stop_during_a_run(serve, send):
        # It need not be ready: the trigger waits for that.
        serve.says("Starting")
        assert "will start" in serve.trigger().out
        until(lambda: [run for run in serve.runs() if run["state_type"] == "RUNNING"])
        family = serve.family()
        assert run_process(serve)
        send(serve.process.pid)
        serve.process.wait(300)
        until(lambda: not alive(family))
        assert "Traceback" not in serve.err
        assert "not running" in cli("trigger").err

    home = tmp_path / "prefect"
    with unused_port() as closed:
        # A run that waits to try again is under way for as long as the test needs.
        source = f"postgresql://127.0.0.1:{closed.getsockname()[1]}/erp"
        write_config(source=source, retry_seconds=3600)
        with Serve(tmp_path, home) as killed:
            stop_during_a_run(killed, lambda pid: os.kill(pid, signal.SIGKILL))
        with Serve(tmp_path, home) as interrupted:
            # A terminal's Ctrl-C goes to the whole group.
            stop_during_a_run(interrupted, lambda pid: os.killpg(pid, signal.SIGINT))

    assert interrupted.process.returncode == 0
    states = query(home / "prefect.db", "SELECT state_type FROM flow_run ORDER BY created")
    assert states == [("CRASHED",), ("CANCELLED",)]


def test_the_schedule_fires_and_a_broken_file_is_still_told(nightly, served):
    def scheduled(state):
        runs = served.runs(nightly.config)
        return [run for run in runs if run["auto_scheduled"] and run["state_type"] == state]

    nightly.ready()
    until(lambda: scheduled("COMPLETED"))
    assert len(findings(nightly.folder / "erpclean.db")) == 2
    assert ["new errors" in notice["title"] for notice in nightly.inbox.notices] == [True]

    nightly.config.write_text("source: [erp.db")
    (deployment,) = {run["deployment_id"] for run in scheduled("COMPLETED")}
    # As Prefect's own page does it.
    now = {"state": {"type": "SCHEDULED"}}
    served.call("POST", f"deployments/{deployment}/create_flow_run", now)
    assert "config.yaml" in until(lambda: nightly.inbox.notices[1:])[0]["message"]

    family = nightly.family()
    nightly.process.terminate()
    assert nightly.process.wait(300) == 0
    until(lambda: not alive(family))
    assert nightly.out == "" and "Traceback" not in nightly.err
