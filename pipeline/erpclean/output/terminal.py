"""Data goes to standard output; progress and complaints go to standard error."""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

lazy from rich import box, progress
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from erpclean_rules.core.messages import Catalogue
lazy from erpclean_rules.core.executors import Progress, Step

words = Catalogue(__file__, "cli.messages.yaml")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def use_utf8() -> None:
    """A redirected stream on Windows would otherwise use a code page that lacks Chinese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def printable(text: object) -> str:
    """Users' text, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def say(text: object = "") -> None:
    print(printable(text))


def complain(text: object) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    if title:
        say(title)
    Console(width=None if sys.stdout.isatty() else 160).print(table)


@contextmanager
def progress_bars(language: str) -> Iterator[Progress | None]:
    """A bar for each step, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn())
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(step: Step, done: int, planned: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(words(f"step-{step}")[language])
            bars.update(tasks[step], completed=done, total=planned)

        yield show
