"""Sends log records to standard error and to the file of `--log-file`."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Literal
lazy from logging.handlers import WatchedFileHandler

import typer

from erpclean.output.files import create_private_directory, create_private_file
from erpclean.output.terminal import printable
from erpclean_rules.core.logs import ROOT_LOGGER_NAMES

_LEVEL_VARIABLE, _FILE_VARIABLE = "ERPCLEAN_LOG_LEVEL", "ERPCLEAN_LOG_FILE"


class _EscapingFormatter(logging.Formatter):
    """Escapes control characters, since a record may contain table names and cell values."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def apply_log_options(
    context: typer.Context,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"] | None,
        typer.Option(
            envvar=_LEVEL_VARIABLE,
            case_sensitive=False,
            help="Log at this level and above: to --log-file if given, or else to standard error.",
        ),
    ] = None,
    log_file: Annotated[
        Path | None,
        typer.Option(envvar=_FILE_VARIABLE, metavar="FILE", help="Append the log to this file."),
    ] = None,
) -> None:
    # `main` owns the stack, so that the handlers outlive a command that raises.
    exit_stack = context.ensure_object(ExitStack)
    # The processes that `serve` starts inherit the options through the environment.
    options = {_LEVEL_VARIABLE: log_level, _FILE_VARIABLE: log_file and log_file.absolute()}
    for variable_name, value in options.items():
        if value:
            exit_stack.callback(_set_variable, variable_name, os.environ.get(variable_name))
            _set_variable(variable_name, str(value))
    exit_stack.enter_context(attach_log_handlers())


def _set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


@contextmanager
def attach_log_handlers() -> Iterator[None]:
    """Attach the handlers that ERPCLEAN_LOG_LEVEL and ERPCLEAN_LOG_FILE specify."""
    level_name, file_name = os.environ.get(_LEVEL_VARIABLE), os.environ.get(_FILE_VARIABLE)
    console_handler = logging.StreamHandler()
    handlers: list[logging.Handler] = [console_handler]
    if file_name or not level_name:
        # Only ERROR: `main` prints a message of its own for each CRITICAL record.
        console_handler.addFilter(lambda record: record.levelno == logging.ERROR)
    with ExitStack() as exit_stack:
        if file_name:
            create_private_directory(Path(file_name).parent)
            create_private_file(Path(file_name))
            handlers.append(WatchedFileHandler(file_name, encoding="utf-8", errors="replace"))
        for handler in handlers:
            handler.setFormatter(
                _EscapingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s")
            )
            exit_stack.callback(handler.close)
        for logger in map(logging.getLogger, ROOT_LOGGER_NAMES):
            exit_stack.callback(logger.setLevel, logger.level)
            exit_stack.callback(setattr, logger, "propagate", logger.propagate)
            logger.setLevel((level_name or "info").upper())
            # Prefect attaches a root handler, which would print each record a second time.
            logger.propagate = False
            for handler in handlers:
                logger.addHandler(handler)
                exit_stack.callback(logger.removeHandler, handler)
        yield
