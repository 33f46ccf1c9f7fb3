"""A Prefect server of our own: on loopback, behind a password, and gone when its parent is."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

lazy from prefect.events.worker import EventsWorker
lazy from prefect.logging.handlers import APILogWorker

from erpclean.orchestration.service import Access, new_password, private_folder
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.executors import threads
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

_STOP_SECONDS = 20
_SETTINGS = {
    # erpclean uses no blocks, and registering them takes seconds.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    # By default it writes each task's every state in a transaction of its own.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "200",
    # It rounds these seconds down, and at 0 it would keep a core busy.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "200",
}


@dataclass(frozen=True)
class Server:
    access: Access
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def own_server(port: int, password: str, temporary: bool = False) -> Iterator[Server]:
    """Port 0 is any free one. A temporary server has no page and fires no schedule."""
    folder = private_folder()
    log = folder / "server.log"
    line = [sys.executable, "-P", "-m", "erpclean.orchestration.server_process", str(port)]
    environment = _SETTINGS | dict(os.environ) | {"PREFECT_SERVER_API_AUTH_STRING": password}
    environment |= {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING"}
    # Ctrl-C must not reach it: it has to record how the run under way ended.
    apart = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    with log.open("ab") as errors:
        process = subprocess.Popen(
            [*line, "temporary" if temporary else "lasting"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment,
            start_new_session=True,
            creationflags=apart,
        )
    assert process.stdin and process.stdout
    try:
        answer, _, detail = process.stdout.readline().decode().strip().partition(" ")
        if answer == "refused":
            raise ErpcleanError(words("port-busy", port=port, reason=detail))
        # These seconds pass while the server starts.
        import prefect.flow_engine  # noqa: F401

        if process.stdout.readline().strip() != b"ready":
            raise ErpcleanError(words("server-failed", log=log))
        yield Server(Access(f"http://127.0.0.1:{detail}/api", password), process, log)
    finally:
        try:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(b"stop", timeout=_STOP_SECONDS)
        finally:
            process.kill()
            process.wait()


@contextmanager
def temporary_server() -> Iterator[Access]:
    """It shares Prefect's usual database, so its runs can be seen later on Prefect's page."""
    with own_server(0, new_password(), temporary=True) as server:
        try:
            yield server.access
        finally:
            # Prefect sends logs and tasks' states in the background. It would not wait for them
            # in a thread that has an event loop, as a notebook's has.
            with threads() as pool:
                for sender in (APILogWorker, EventsWorker):
                    pool.submit(sender.drain_all, _STOP_SECONDS).result()
