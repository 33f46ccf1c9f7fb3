"""`erpclean serve`: a Prefect server, the deployment with its schedule, and its runner."""

import asyncio
import contextvars
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

lazy from prefect import get_client
lazy from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
lazy from prefect.client.schemas.sorting import FlowRunSort
lazy from prefect.runner import Runner
lazy from prefect.schedules import Cron
lazy from prefect.states import Cancelled, Crashed
lazy from prefect.types.entrypoint import EntrypointType
lazy from tzlocal import get_localzone_name

from erpclean.config.loading import load
from erpclean.config.model import Config
from erpclean.orchestration import notices
from erpclean.orchestration.outcomes import journal
from erpclean.orchestration.prefect_setup import (
    configured_access,
    connected,
    server_errors,
    set_environment,
    shown,
)
from erpclean.orchestration.server import Server, own_server
from erpclean.orchestration.service import Service
from erpclean_rules.core.errors import ErpcleanError, speaking
from erpclean_rules.core.messages import Catalogue, Text
lazy from erpclean.orchestration.flows import served_flow

words = Catalogue(__file__)

# Prefect gives a cancelled run 30 seconds to end.
_STOP_SECONDS = 40


def serve(path: Path, port: int) -> None:
    """Returns when it is told to stop."""
    service = Service(path)
    config = load(path)

    def tell(text: Text) -> None:
        journal(text[config.language])

    with speaking(config.language), suppress(KeyboardInterrupt), ExitStack() as closing:
        config.refuse([])
        closing.enter_context(_interruptible())
        closing.enter_context(service.claimed())
        set_environment()
        notices.remember(config)
        server, access = None, configured_access()
        if access is None:
            given = os.environ.get("PREFECT_SERVER_API_AUTH_STRING")
            tell(words("starting"))
            server = closing.enter_context(own_server(port, given or service.password()))
            access = server.access
            secret = "PREFECT_SERVER_API_AUTH_STRING" if given else service.path("password")
            tell(words("own-server", page=access.url.removesuffix("/api"), password=secret))
        else:
            tell(words("configured-server", where=shown(access.url)))
        closing.enter_context(connected(access))
        with server_errors():
            runner, timing = _deploy(service, config)
        service.announce(access)
        tell(words("serving", file=service.file, timing=timing))
        try:
            _keep_running(runner, server)
        except ErpcleanError as error:
            notices.tell_stopped(config, error)
            raise
    tell(words("stopped"))


@contextmanager
def _interruptible() -> Iterator[None]:
    """A service manager's signal, and Windows' Ctrl-Break, act as Ctrl-C does."""
    names = ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.getsignal(number) for number in numbers}
    for number, handler in before.items():
        # `nohup` asks for a closed terminal to be ignored.
        if handler is not signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _deploy(service: Service, config: Config) -> tuple[Runner, Text]:
    """The runner, and its schedule in words."""
    schedules, timing = [], words("no-schedule")
    if config.schedule:
        zone = config.schedule.timezone or get_localzone_name() or "UTC"
        timing = words("schedule", cron=config.schedule.cron, timezone=zone)
        try:
            schedules = [Cron(config.schedule.cron, timezone=zone)]
        except ValueError:
            raise ErpcleanError(words("schedule-refused", timing=timing)) from None
    # One run at a time: a second would only find the target locked.
    runner = Runner(service.name, query_seconds=1, prefetch_seconds=0, limit=1)
    deployment: Any = runner.add_flow(
        served_flow(),
        name=service.name,
        schedules=schedules,
        parameters={"config": str(service.file)},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    _close_leftovers(deployment, config)
    return runner, timing


def _close_leftovers(deployment: UUID, config: Config) -> None:
    """After a power cut, no run is still under way, and one run makes up for all missed nights."""
    kinds = ["SCHEDULED", "PENDING", "RUNNING", "CANCELLING"]
    due = {
        "state": {"type": {"any_": kinds}},
        "expected_start_time": {"before_": datetime.now(UTC)},
    }
    with get_client(sync_client=True) as client:
        runs = client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment]}}),
            flow_run_filter=FlowRunFilter.model_validate(due),
            sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        )
        waiting = [run for run in runs if run.state and run.state.is_scheduled()]
        for run in [run for run in waiting if run.auto_scheduled][1:]:
            missed: Any = Cancelled(message=words("missed")[config.language])
            client.set_flow_run_state(run.id, missed, force=True)
        for run in (run for run in runs if run not in waiting):
            crashed: Any = Crashed(message=words("serve-ended")[config.language])
            client.set_flow_run_state(run.id, crashed, force=True)


def _keep_running(runner: Runner, server: Server | None) -> None:
    """The runner has a thread of its own, so that signals and the server are watched here."""
    ended: Future[None] = Future()

    def run() -> None:
        try:
            ended.set_result(asyncio.run(runner.start()))
        except BaseException as error:
            ended.set_exception(error)

    def server_gone() -> bool:
        return server is not None and server.process.poll() is not None

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    try:
        while not ended.done() and not server_gone():
            time.sleep(0.2)
        if server is not None and server_gone():
            raise ErpcleanError(words("server-failed", log=server.log))
        raise ErpcleanError(words("runner-ended")) from ended.exception()
    except KeyboardInterrupt:
        deadline, asked = time.monotonic() + _STOP_SECONDS, False
        while not ended.done() and not server_gone() and time.monotonic() < deadline:
            if runner.started and not asked:
                asked = bool(runner.execute_in_background(runner.astop))
            time.sleep(0.05)
    finally:
        for child in multiprocessing.active_children():
            child.kill()
