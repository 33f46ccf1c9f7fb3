"""`erpclean review` and `erpclean decide`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from erpclean.cli.findings import audit_log, words
from erpclean.cli.options import ConfigOption, LanguageOption, TargetOption
from erpclean.output.terminal import complain, say
from erpclean_rules.core.errors import ErpcleanError
lazy from erpclean.audit import deciding
lazy from erpclean.audit.choices import Choice
lazy from erpclean.exports.round_trip import read_choices
lazy from erpclean.web.serving import serve

commands = typer.Typer()
_MAX_LISTED_DECISIONS = 20

ByOption = Annotated[
    str | None, typer.Option("--by", metavar="NAME", help="Who decides; your login by default.")
]


@commands.command()
def review(
    config: ConfigOption = None,
    target: TargetOption = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="8765 by default; 0 for any free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this host name. May be repeated."),
    ] = None,
    by: ByOption = None,
    language: LanguageOption = None,
) -> None:
    """Serve the review site, and print its address."""
    with audit_log(config, target, language) as (settings, spoken), suppress(KeyboardInterrupt):

        def announce(address: str) -> None:
            complain(words("serving")[spoken])
            print(address, flush=True)

        serve(
            settings, host, port, allow_host or (), spoken, by or deciding.system_user(), announce
        )


@commands.command()
def decide(
    action: Annotated[
        Literal["approve", "reject", "accept", "correct", "undo", "import"],
        typer.Argument(help="What you decide; import reads the decisions in a workbook."),
    ],
    ids: Annotated[
        list[str], typer.Argument(metavar="ID...", help="Findings' ids or, for import, the file.")
    ],
    value: Annotated[
        str | None, typer.Option(help='For correct: the right value; "" blanks the cell.')
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="For correct, where the finding is about a whole row.")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="Why. It is kept in the audit log.")] = None,
    cause: Annotated[
        bool, typer.Option("--cause", help="Also decide the other findings with the same cause.")
    ] = False,
    seen: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Overrule decision N, which a refusal has named."),
    ] = None,
    by: ByOption = None,
    config: ConfigOption = None,
    target: TargetOption = None,
    language: LanguageOption = None,
) -> None:
    """Approve or reject a proposal, correct a value, accept it as right, or undo a decision."""
    with audit_log(config, target, language) as (settings, spoken):
        if action != "import":
            choices = [
                Choice(id, action, value, column, reason, seen_decision_id=seen) for id in ids
            ]
        elif len(ids) > 1 or value is not None or column or cause or seen is not None:
            raise ErpcleanError(words("one-file"))
        else:
            choices = [replace(c, reason=c.reason or reason) for c in read_choices(Path(ids[0]))]
        who = deciding.system_user() if by is None else by
        made = deciding.decide(settings.target_location, choices, who, whole_causes=cause)
    if made.count or not choices:
        say(words("recorded" if choices else "no-decisions", count=made.count)[spoken])
    if made.repeated:
        say(words("repeated", count=made.repeated)[spoken])
    for key, texts in (
        ("ended", made.ended),
        ("restored", made.restored),
        ("skipped", made.skipped),
    ):
        for text in texts[:_MAX_LISTED_DECISIONS]:
            say(words(key, text=text)[spoken])
        if len(texts) > _MAX_LISTED_DECISIONS:
            say(words("more", count=len(texts) - _MAX_LISTED_DECISIONS)[spoken])
