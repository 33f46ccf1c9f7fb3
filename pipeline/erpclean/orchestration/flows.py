"""The run as a Prefect flow.

Prefect stores a flow's parameters in clear, and logs and pickles whatever a flow raises. So a flow
is given only the configuration's path, and ends in a state of our wording, never in an exception.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from typing import Any

import httpx
from prefect import Flow, get_run_logger
from prefect.client.schemas.objects import FlowRun, State
from prefect.states import Completed, Failed
from prefect.task_runners import ThreadPoolTaskRunner

from erpclean.audit.runs import Request, Run
from erpclean.config.loading import load
from erpclean.config.model import Config
from erpclean.databases.connections import TransientError
from erpclean.orchestration import notices, outcomes
from erpclean.orchestration.cluster import open_cluster
from erpclean.orchestration.launch import dated, supervise_run
from erpclean.orchestration.outcomes import words
from erpclean.orchestration.prefect_setup import FLOW_NAME, server_errors
from erpclean.orchestration.tasks import PrefectExecutor
from erpclean.output.logs import attach_log_handlers
from erpclean.steps.cleaning import clean
from erpclean.storage.termination import run_termination_callbacks
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.executors import WORKERS, Progress
from erpclean_rules.core.logs import get_logger

logger = get_logger(__name__)


def _flow(function: Callable[..., State[Any]], **options: Any) -> Flow[..., Any]:
    runner: Any = ThreadPoolTaskRunner(max_workers=WORKERS)
    # Whatever the user's Prefect profile says: a refusal is not retried, and no result is kept.
    return Flow(function, FLOW_NAME, task_runner=runner, retries=0, persist_result=False, **options)


def run_as_flow(settings: Config, request: Request, progress: Progress | None) -> Run:
    """One attempt, since someone is waiting for it."""
    ended: list[Run | Exception] = []

    def cleaning(config: str | None, tables: list[str], dry_run: bool) -> State[Any]:
        """Checks the source, and publishes the cleaned tables and the audit log."""
        try:
            ended.append(_clean_in_tasks(settings, request, progress))
        except Exception as error:
            ended.append(error)
        return _final_state(settings, ended[0])

    path = settings.file and str(settings.file.absolute())
    try:
        with server_errors():
            _flow(cleaning)(path, list(request.tables), request.dry_run, return_state=True)
    except ErpcleanError as lost:
        if not ended:
            raise
        # The run's own outcome stands, though Prefect did not hear of it.
        outcomes.journal(words("not-recorded", reason=lost.text)[settings.language])
    if not ended:
        raise ErpcleanError(words("not-started"))
    if isinstance(ended[0], Exception):
        raise ended[0]
    return ended[0]


def served_flow() -> Flow[..., Any]:
    return _flow(_served, on_crashed=[_tell_crash])


def _served(
    config: str, tables: list[str] | None = None, allow_shrink: bool = False, dry_run: bool = False
) -> State[Any]:
    """Checks the source, and publishes the cleaned tables and the audit log.

    Args:
        config: The path of the configuration, which is read anew for each run.
        tables: Clean only these tables.
        allow_shrink: Go on though a table lost half its rows.
        dry_run: Judge, but write nothing.
    """
    _end_with_parent()
    request, settings = Request(tuple(tables or ()), allow_shrink, dry_run), None
    ended: Run | Exception
    with ExitStack() as exit_stack:
        try:
            exit_stack.enter_context(attach_log_handlers())
            settings = dated(load(config))
            ended = supervise_run(settings, request, partial(_with_retries, settings, request))
        except Exception as error:
            ended = error
            if settings is None:
                settings = notices.fallback(config)
                notices.tell_failure(settings, request, error)
            if isinstance(error, ErpcleanError):
                logger.info("The served run failed: %s", error.text.en)
            else:
                logger.exception("Unhandled exception in a served run")
    assert settings is not None
    state = _final_state(settings, ended)
    outcomes.journal(state.message or "")
    return state


def _with_retries(config: Config, request: Request) -> Run:
    """The whole run is repeated: a table read again alone would not be of the same snapshot."""
    for seconds in config.retry_seconds:
        try:
            return _clean_in_tasks(config, request)
        except TransientError as error:
            text = words("retrying", reason=error.text, seconds=seconds)[config.language]
            get_run_logger().warning("%s", text)
            outcomes.journal(text)
            time.sleep(seconds)
    return _clean_in_tasks(config, request)


def _clean_in_tasks(config: Config, request: Request, progress: Progress | None = None) -> Run:
    on_dask = config.executor == "dask" and not config.has_problems
    with open_cluster(config) if on_dask else nullcontext() as spread:
        return clean(config, request, PrefectExecutor(config, progress, spread))


def _final_state(config: Config, ended: Run | Exception) -> State[Any]:
    if isinstance(ended, Exception):
        state: State[Any] = Failed(message=outcomes.failure(ended, config))
        record = partial(outcomes.record_failure, state.message or "", config.language)
    else:
        state = Completed(message=outcomes.headline(ended))
        record = partial(outcomes.record_run, ended)
    # A published run has not failed for want of its artifact.
    with suppress(httpx.HTTPError):
        record()
    return state


def _end_with_parent() -> None:
    """If `serve` is killed, so is its run. Publishing is one transaction, so nothing is torn."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        run_termination_callbacks()
        os._exit(2)

    if parent := multiprocessing.parent_process():
        # Ctrl-C is for `serve`, which then cancels the run in good order.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def _tell_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """For a run whose process died, as when memory ran out, and so could tell no one."""
    config = notices.fallback(flow_run.parameters["config"])
    error = ErpcleanError(words("crashed"))
    outcomes.journal(error.text[config.language])
    notices.tell_failure(config, Request(dry_run=bool(flow_run.parameters.get("dry_run"))), error)
