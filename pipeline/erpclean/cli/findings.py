"""`erpclean findings`, `report`, `changes` and `export`: what the audit log holds, as files."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import IO, Annotated, Literal, get_args

import typer

from erpclean.cli.options import ConfigOption, LanguageOption, RunOption, TargetOption, log_config
from erpclean.output.terminal import complain, print_table, say
from erpclean_rules.core.errors import ErpcleanError, speaking
from erpclean_rules.core.messages import Catalogue, Language
lazy from erpclean.audit.deciding import system_user
lazy from erpclean.audit.reading import Ledger, find_run, open_log
lazy from erpclean.config.model import Config
lazy from erpclean.exports import listing
lazy from erpclean.exports.export import export_tables
lazy from erpclean.exports.files import refuse_inputs
lazy from erpclean.exports.handing_over import write_changes
lazy from erpclean.exports.round_trip import workbook_writer
lazy from erpclean.output.files import replacing
lazy from erpclean.output.phrases import key_text, label
lazy from erpclean.report.rendering import cut
lazy from erpclean.report.writing import render_report, save_report

commands = typer.Typer()
words = Catalogue(__file__, "review.messages.yaml")
_SHOWN = 50
ListFormat = Literal["table", "csv", "json", "xlsx"]
ChangesFormat = Literal["csv", "xlsx", "sql"]

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]


@contextmanager
def audit_log(
    config: Path | None, target: str | None, language: Language | None
) -> Iterator[tuple[Config, Language]]:
    """Where the log is, and the language: as asked, as configured, or as in the last run."""
    settings = log_config(config, target)
    with speaking(language or settings.language), open_log(settings.target_location) as connection:
        last = find_run(connection)
    configured = settings.language if "language" in settings.model_fields_set else None
    spoken = language or configured or last.language
    with speaking(spoken):
        yield settings, spoken


@contextmanager
def _destination(
    settings: Config, output: Path | None, usual: str, language: str
) -> Iterator[IO[bytes]]:
    # A terminal has no use for a workbook.
    path = output or (Path(usual) if usual.endswith(".xlsx") and sys.stdout.isatty() else None)
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    refuse_inputs([path], settings)
    with replacing(path) as out:
        yield out
    complain(words("written", path=path)[language])


def _format_of[Format: str](output: Path | None, formats: tuple[Format, ...]) -> Format:
    """The one that the file's name ends in, or else the first."""
    ending = output.suffix[1:].lower() if output else ""
    return next((format for format in formats if format == ending), formats[0])


@commands.command()
def findings(
    config: ConfigOption = None,
    target: TargetOption = None,
    run: RunOption = None,
    format: Annotated[
        ListFormat | None,
        typer.Option(help="As --output ends, or table. Only table is cut short."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Add those now fixed.")] = False,
    output: OutputOption = None,
    language: LanguageOption = None,
) -> None:
    """List a run's findings, the most urgent first."""
    format = format or _format_of(output, get_args(ListFormat))
    with (
        audit_log(config, target, language) as (settings, spoken),
        _destination(settings, output, f"erpclean-findings.{format}", spoken) as out,
    ):
        # The log is let go before anything is written: a slow reader must not hold up a run.
        with open_log(settings.target_location) as connection:
            ledger = Ledger.of(connection, run)
            if format == "table":
                write = _table(ledger, spoken, everything, plain=output is not None)
            elif format == "xlsx":
                write = workbook_writer(ledger, spoken, everything)
            else:
                found = listing.listed_findings(ledger, spoken, everything)
                write = partial(listing.WRITERS[format], findings=found)
        write(out)


def _table(
    ledger: Ledger, language: str, everything: bool, plain: bool
) -> Callable[[IO[bytes]], None]:
    def proposal(value: str | None, applied: bool, decision: str | None) -> str:
        fate = "rejected" if decision == "rejected" else "applied" if applied else None
        shown = "" if value is None else cut(value, 60) or '""'
        return f"{shown}\n{label(fate, language)}" if fate else shown

    total, first = ledger.first(_SHOWN, everything)
    rows = [
        (
            f.id,
            f"{label(f.severity, language)}\n{label(f.status, language)}",
            f"{f.table_name}\n{cut(key_text(f.row_key, language), 80)}",
            cut(getattr(f, f"message_{language}"), 400),
            proposal(f.proposed, f.applied and f.settled, f.decision),
        )
        for f in first
    ]
    ending = "cut-short" if total > len(rows) else "all-shown" if rows else "no-findings"

    def show() -> None:
        if rows:
            names = ("id", "status", "row", "message", "proposed")
            print_table([words(name)[language].ljust(16 * (name == "id")) for name in names], rows)
        say(words(ending, shown=len(rows), total=total, run=ledger.run.id)[language])

    def write(out: IO[bytes]) -> None:
        with redirect_stdout(StringIO()) as text:
            show()
        out.write(text.getvalue().encode())

    return write if plain else lambda _: show()


@commands.command()
def report(
    config: ConfigOption = None,
    target: TargetOption = None,
    run: RunOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="erpclean-report.html by default."),
    ] = None,
    language: LanguageOption = None,
) -> None:
    """Write a run's report, one HTML file, and print where it is."""
    with audit_log(config, target, language) as (settings, spoken):
        path = output or settings.folder / (settings.report or "erpclean-report.html")
        with open_log(settings.target_location) as connection:
            page = render_report(Ledger.of(connection, run), spoken)
        refuse_inputs([path], settings)
        say(save_report(page, path))


@commands.command()
def changes(
    config: ConfigOption = None,
    target: TargetOption = None,
    run: RunOption = None,
    format: Annotated[
        ChangesFormat | None,
        typer.Option(help="As --output ends, or csv. sql is in the source's dialect."),
    ] = None,
    reverse: Annotated[
        bool, typer.Option("--reverse", help="Undo the list that was last written.")
    ] = False,
    list_number: Annotated[
        int | None,
        typer.Option(
            "--list", metavar="N", min=1, max=2**31 - 1, help="With --reverse: undo list N."
        ),
    ] = None,
    output: OutputOption = None,
    language: LanguageOption = None,
) -> None:
    """List the derived and approved changes to carry into the ERP. erpclean never makes them."""
    format = format or _format_of(output, get_args(ChangesFormat))
    usual = f"erpclean-{'reversal' if reverse else 'changes'}.{format}"
    with (
        audit_log(config, target, language) as (settings, spoken),
        _destination(settings, output, usual, spoken) as out,
    ):
        if list_number is not None and (run is not None or not reverse):
            raise ErpcleanError(words("list-needs-reverse"))
        where = settings.target_location
        notes = write_changes(out, where, format, spoken, system_user(), reverse, run, list_number)
    for note in notes:
        complain(note[spoken])


@commands.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if it is missing.")],
    config: ConfigOption = None,
    target: TargetOption = None,
    format: Annotated[
        Literal["csv", "xlsx", "parquet"], typer.Option(help="csv is made safe for Excel.")
    ] = "csv",
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this table. May be repeated.")
    ] = None,
    language: LanguageOption = None,
) -> None:
    """Write each cleaned table to a file, and print the paths."""
    with audit_log(config, target, language) as (settings, _):
        for path in export_tables(settings, folder, format, table or ()):
            say(path)
