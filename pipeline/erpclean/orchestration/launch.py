"""Starts a run: on threads or, where Prefect is asked for or has a server, as a flow."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from erpclean.audit.runs import Request, Run
from erpclean.config.loading import Given, load
from erpclean.config.model import Config
from erpclean.config.redaction import register_secrets
from erpclean.orchestration import notices
from erpclean.orchestration.prefect_setup import configured_access, prefect_api
from erpclean.steps.cleaning import clean
from erpclean_rules.core.errors import ErpcleanError, speaking
from erpclean_rules.core.executors import Executor, Progress
from erpclean_rules.core.logs import get_logger
lazy from erpclean.orchestration.flows import run_as_flow

logger = get_logger(__name__)


def load_for_run(
    given: Given, request: Request, overrides: Mapping[str, Any] | None = None
) -> Config:
    """A configuration that names no usable source is a failed run too: its receivers are told."""
    try:
        config = load(given, overrides)
    except ErpcleanError as error:
        with suppress(ErpcleanError):
            notices.tell_failure(load(given, overrides, needs_source=False), request, error)
        raise
    return dated(config)


def dated(config: Config) -> Config:
    """Today is the plant's: at 02:00 in Shanghai, a machine on UTC is still at yesterday."""
    zone = config.schedule and config.schedule.timezone
    if not zone or "as_of" in config.model_fields_set:
        return config
    return config.model_copy(update={"as_of": datetime.now(ZoneInfo(zone)).date()})


def launch(
    config: Config, request: Request, prefect: bool = False, progress: Progress | None = None
) -> Run:
    return supervise_run(config, request, partial(_start, config, request, prefect, progress))


def supervise_run(config: Config, request: Request, execute_run: Callable[[], Run]) -> Run:
    """Call `execute_run`, log its start and its result, and send the notices of `config`."""
    register_secrets(config)
    logger.info("Starting a run: config=%s, %s", config.file, request)
    run = notices.watch(config, request, execute_run)
    for note in run.notes:
        logger.info("Note: table=%s: %s", note.table, note.text.en)
    for skip in run.not_checked:
        logger.debug("Not checked: %s: %s", skip.scope, skip.reason.en)
    logger.info(
        "Finished a run: id=%s, rows=%d, findings=%d, fixed=%d, changes=%d",
        *(run.id, sum(run.rows.values()), len(run.ledger), run.fixed, len(run.changes)),
    )
    return run


def _start(config: Config, request: Request, prefect: bool, progress: Progress | None) -> Run:
    # A configuration with problems ends in their list, which needs no server.
    if config.has_problems or not (prefect or config.executor == "dask" or configured_access()):
        return clean(config, request, Executor(progress))
    with speaking(config.language), prefect_api(config.file):
        return run_as_flow(config, request, progress)
