"""`erpclean init`."""

from pathlib import Path
from typing import Annotated

import typer

from erpclean.cli.options import LanguageOption
from erpclean.config.defaults import DEFAULT_CONFIG
from erpclean.output.files import create_private_directory, create_private_file
from erpclean.output.terminal import say
from erpclean_rules.core.errors import ErpcleanError, speaking
lazy from erpclean.config.loading import load
lazy from erpclean.config.locations import anchored
lazy from erpclean.steps.first_config import survey
lazy from erpclean.steps.recognition import words

commands = typer.Typer()


@commands.command()
def init(
    source: Annotated[
        str, typer.Argument(help="A database URL, a folder of exports, or one CSV or Excel file.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = DEFAULT_CONFIG,
    table: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take only this table. May be repeated."),
    ] = None,
    layout: Annotated[
        str | None, typer.Option(metavar="NAME", help="The ERP, where it is not recognised.")
    ] = None,
    language: LanguageOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write what is recognised and learned in a source as a commented configuration."""
    given = {"source": anchored(source), "language": language, "layout": layout, "tables": table}
    config = load({}, given)
    named = f'"{output}"' if " " in str(output) else output
    options = "" if output == DEFAULT_CONFIG else f" --config {named}"
    with speaking(config.language):
        # Not even --force replaces an export or a database.
        if output.exists() and output.suffix.lower() not in (".yaml", ".yml"):
            raise ErpcleanError(words("file-not-yaml", path=output))
        if output.exists() and not force:
            raise ErpcleanError(words("file-exists", path=output))
        text, notes = survey(config, output.absolute().parent.resolve(), options)
    create_private_directory(output.parent)
    # The learned relations in it quote the source's values.
    create_private_file(output)
    output.write_text(text, "utf-8")
    for note in notes:
        said = note.text[config.language]
        say(f"{note.table}: {said}" if note.table else said)
    say(words("file-written", path=output, options=options)[config.language])
