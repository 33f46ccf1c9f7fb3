"""`erpclean serve` and `erpclean trigger`."""

from typing import Annotated, Literal

import typer

from erpclean.cli.options import (
    ConfigOption,
    DryRunOption,
    ShrinkOption,
    TableOption,
    exit_on_threshold,
)
from erpclean.config.defaults import DEFAULT_CONFIG
from erpclean.output.terminal import print_json, say
from erpclean_rules.core.errors import speaking
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.config.loading import load
lazy from erpclean.orchestration import serving, triggering

commands = typer.Typer()
words = Catalogue(__file__, "operations.messages.yaml")


@commands.command()
def serve(
    config: ConfigOption = None,
    port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            envvar="PREFECT_SERVER_API_PORT",
            help="The port of Prefect's server, on 127.0.0.1; 0 for any free one.",
        ),
    ] = 4200,
) -> None:
    """Run on the configuration's schedule, and on each trigger, until stopped."""
    serving.serve(config or DEFAULT_CONFIG, port)


@commands.command()
def trigger(
    config: ConfigOption = None,
    table: TableOption = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for the run, and exit with its status.")
    ] = False,
    allow_shrink: ShrinkOption = False,
    dry_run: DryRunOption = False,
    fail_on: Annotated[
        Literal["error", "warning"] | None,
        typer.Option(help="Wait, and exit with 1 if an unsettled finding is at least this severe."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Wait, and print the summary as JSON.")
    ] = False,
) -> None:
    """Ask the running `erpclean serve` for a run now."""
    path = config or DEFAULT_CONFIG
    # The source's password is for `serve` to know; this shell need not have it.
    language = load(path, needs_source=False).language
    parameters = {"tables": table, "allow_shrink": allow_shrink, "dry_run": dry_run}
    with speaking(language):
        run = triggering.trigger(path, parameters, wait or as_json or fail_on is not None)
    if run.summary is None:
        say(words("triggered", name=run.name, id=run.id)[language])
        return
    if as_json:
        print_json(run.summary)
    else:
        say(run.headline)
        if run.summary["report"]:
            say(words("report", path=run.summary["report"])[language])
    exit_on_threshold(run.summary, fail_on)
