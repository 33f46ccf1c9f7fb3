"""`erpclean run`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from erpclean.cli.options import (
    ConfigOption,
    DryRunOption,
    LanguageOption,
    ShrinkOption,
    TableOption,
    TargetOption,
    exit_on_threshold,
)
from erpclean.config.defaults import DEFAULT_CONFIG
from erpclean.output.terminal import complain, print_json, progress_bars, words
lazy from erpclean.audit.runs import Request
lazy from erpclean.cli.summary import print_summary
lazy from erpclean.config.locations import anchored
lazy from erpclean.orchestration.launch import launch, load_for_run

commands = typer.Typer()
_DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d"]


@commands.command()
def run(
    source: Annotated[
        str | None,
        typer.Argument(help="A database URL, a folder of exports, or one CSV or Excel file."),
    ] = None,
    config: ConfigOption = None,
    target: TargetOption = None,
    table: TableOption = None,
    as_of: Annotated[
        datetime | None,
        typer.Option(
            formats=_DATE_FORMATS, metavar="DATE", help="The day on which lines are live."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Whose data this is.")] = None,
    language: LanguageOption = None,
    allow_shrink: ShrinkOption = False,
    dry_run: DryRunOption = False,
    prefect: Annotated[bool, typer.Option("--prefect", help="Run as a Prefect flow.")] = False,
    fail_on: Annotated[
        Literal["error", "warning"] | None,
        typer.Option(help="Exit with 1 if an unsettled finding is at least this severe."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Check the source, and write the cleaned tables, the audit log and a report."""
    overrides = {
        "source": source and anchored(source),
        "target": target and anchored(target, database=True),
        "as_of": as_of and as_of.date(),
        "name": name,
        "language": language,
    }
    request = Request(tuple(table or ()), allow_shrink, dry_run)
    settings = load_for_run(config or ({} if source else DEFAULT_CONFIG), request, overrides)
    passed_over = bool(source and not config and DEFAULT_CONFIG.exists())
    if passed_over:
        complain(words("config-unused", file=DEFAULT_CONFIG.name)[settings.language])
    with progress_bars(settings.language) as progress:
        result = launch(settings, request, prefect, progress)
    if as_json:
        print_json(result.summary())
    elif target or passed_over:
        print_summary(result, ["--target", str(result.target)])
    else:
        print_summary(result, ["--config", str(config)] if config else [])
    exit_on_threshold(result.summary(), fail_on)
