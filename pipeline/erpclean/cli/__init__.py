"""The command line. Its imports are lazy, so that `--help` does not load pandas."""

import atexit
import errno
import gc
import os
import sys
from contextlib import ExitStack

import typer

from erpclean.cli import analyze, demo, findings, init, operations, prune, review, rules, run
from erpclean.output.logs import apply_log_options
from erpclean.output.terminal import complain, use_utf8, words
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.logs import get_logger

logger = get_logger(__name__)

app = typer.Typer(
    help="Find, explain and repair faults in an ERP's production data. Start with: erpclean demo",
    callback=apply_log_options,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Its tracebacks would show local variables, passwords among them.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (demo, run, init, rules, findings, review, operations, prune, analyze):
    app.add_typer(group.commands)


def main() -> None:
    # Imports make many objects and no garbage: searching them takes a fifth of a small run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    use_utf8()
    with ExitStack() as exit_stack:
        _run_command(exit_stack)


def _run_command(exit_stack: ExitStack) -> None:
    try:
        app(prog_name="erpclean", obj=exit_stack)
    except ErpcleanError as error:
        logger.info("The command failed: %s", error.text.en)
        logger.debug("Traceback of the failure", exc_info=True)
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        if not _pipe_closed(error):
            logger.info("The command failed with an operating system error", exc_info=True)
            complain(f"{error.filename or 'erpclean'}: {error.strerror or error}")
            sys.exit(2)
        # Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("ERPCLEAN_TRACEBACK"):
            raise
        logger.critical("Unhandled exception", exc_info=True)
        # Python would exit with 1, which means that `--fail-on` was met. The error's own text is
        # left out: a library may have put a password or a row in it.
        fault = words("own-fault", kind=type(error).__name__)
        complain(f"{fault.en}\n{fault.zh}")
        sys.exit(2)


def _pipe_closed(error: OSError) -> bool:
    """As in `erpclean findings | head`. Windows calls that an invalid argument."""
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows
