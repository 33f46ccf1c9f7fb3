"""`erpclean rules`."""

from itertools import groupby
from typing import Annotated

import typer

from erpclean.cli.options import LanguageOption
from erpclean.output.terminal import print_json, print_table, say
from erpclean_rules.core.messages import Catalogue
lazy from erpclean_rules.checks.catalog import all_rules
lazy from erpclean_rules.manufacturing.reference import thresholds

commands = typer.Typer()
words = Catalogue(__file__, "rules.messages.yaml")


@commands.command()
def rules(
    as_json: Annotated[bool, typer.Option("--json", help="Print them as JSON.")] = False,
    language: LanguageOption = None,
) -> None:
    """List the rules, with what each one flags and its thresholds."""
    spoken, known = language or "en", all_rules()
    if as_json:
        print_json([{"id": n} | vars(r) | {"flags": r.flags[spoken]} for n, r in known.items()])
        return

    def tell(key: str) -> str:
        return words(key)[spoken]

    headers = [tell(key) for key in ("rule", "severity", "repair", "flags")]
    for topic, own in groupby(known.items(), key=lambda pair: pair[1].topic):
        rows = [
            (
                name,
                tell(rule.severity),
                tell(rule.repair),
                rule.flags[spoken] + (f" [{thresholds(rule)}]" if rule.thresholds else ""),
            )
            for name, rule in own
        ]
        print_table(headers, rows, tell(topic))
        say()
    say(tell("settings"))
