"""A small ERP, a webhook's receiver, and `erpclean serve` as a process to watch."""

import base64
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil
import pytest

from support import cli, command, execute, write_config

# Under xdist, these tests stay with the worker that has the shared server.
ONE_SERVER = pytest.mark.xdist_group("prefect")

ERP = [
    "CREATE TABLE items (code VARCHAR(8) PRIMARY KEY)",
    "INSERT INTO items VALUES ('A'), ('B')",
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, item VARCHAR(8), quantity INTEGER)",
    "INSERT INTO orders VALUES (1, 'A', 5), (2, 'C', 1), (3, 'B', -4)",
]
TABLES = {
    "items": {},
    "orders": {"columns": {"item": {"references": "items.code"}, "quantity": {"min": 1}}},
}


def write_erp(path):
    execute(path, ";".join(ERP))
    return str(path)


def findings(target):
    return cli("findings", "--target", target, "--format", "json").json


def until(condition, seconds=180):
    """The limit is for a machine that is very busy; a test that passes never meets it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


def unused_port():
    """A port of our own at which nothing listens, for as long as it is open."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def holders(secret, *folders):
    """The files in which a secret stands, also as a pickle or URL would spell it."""
    raw = secret.encode()
    # Base64 spells it in one of three ways, by where it starts.
    spellings = [raw, *(base64.b64encode(raw[skip:])[:-4] for skip in range(3))]
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    found = []
    for path in files:
        with suppress(FileNotFoundError):
            content = path.read_bytes().replace(b"\\n", b"")
            found += [path] if any(spelling in content for spelling in spellings) else []
    return found


class Inbox(ThreadingHTTPServer):
    def __init__(self):
        self.notices, self.paths, self.status = [], [], 200
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/t0ken-of-the-hook"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.paths.append(self.path)
        self.server.notices.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Background:
    """A process with its output in files. Whatever it started ends with the test."""

    def __init__(self, line, log, **options):
        self.log = Path(log)
        with self.log.open("wb") as errors, self.log.with_suffix(".out").open("wb") as out:
            self.process = subprocess.Popen(
                list(map(str, line)), stdout=out, stderr=errors, start_new_session=True, **options
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    @property
    def err(self):
        return self.log.read_text("utf-8")

    @property
    def out(self):
        return self.log.with_suffix(".out").read_text("utf-8")

    def says(self, text):
        until(lambda: text in self.err or self.process.poll() is not None)
        assert text in self.err

    def family(self):
        if self.process.poll() is not None:
            return []
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]


def erpclean_in_background(*arguments, log="erpclean.err", **options):
    return Background([sys.executable, "-m", "erpclean", *arguments], log, **options)


class Serve(Background):
    def __init__(self, folder, home, **variables):
        self.folder, self.home, self.config = folder, home, folder / "config.yaml"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_")}
        self.environment = inherited | {"PREFECT_HOME": str(home)}
        line = [sys.executable, "-m", "erpclean", "serve", "--port", "0"]
        super().__init__(line, folder / "serve.err", cwd=folder, env=self.environment | variables)

    def ready(self):
        self.says("Serving ")
        return self

    def configure(self, **settings):
        self.settings = {"tables": TABLES} | settings
        write_config(self.config, **self.settings)

    def amend(self, **settings):
        self.configure(**self.settings | settings)

    def trigger(self, *options):
        return command("trigger", "--config", self.config, *options, env=self.environment)

    @property
    def password_file(self):
        return Path(re.search("password is in (.*)", self.err)[1])

    @property
    def variables(self):
        """What makes its server another process's configured one."""
        page = re.search(r"http://127.0.0.1:\d+", self.err)[0]
        password = self.password_file.read_text().strip()
        return {"PREFECT_API_URL": f"{page}/api", "PREFECT_API_AUTH_STRING": password}

    def call(self, method, path, body=None):
        url, password = self.variables.values()
        auth = tuple(password.split(":"))
        # Prefect answers 503 while its own database is busy, and expects to be asked again.
        for _ in range(60):
            answer = httpx.request(method, f"{url}/{path}", json=body, auth=auth, timeout=120)
            if answer.status_code != 503:
                break
            time.sleep(0.5)
        return answer.raise_for_status().json()

    def ask(self, what, **filters):
        return self.call("POST", f"{what}/filter", filters)

    def runs(self, config=None):
        """The flow runs of a configuration that have begun, the latest first."""
        begun = {"start_time": {"is_null_": False}}
        runs = self.ask("flow_runs", flow_runs=begun, sort="START_TIME_DESC")
        return [run for run in runs if run["parameters"]["config"] == str(config or self.config)]

    def of_run(self, what, run):
        return self.ask(what, flow_runs={"id": {"any_": [run["id"]]}})
