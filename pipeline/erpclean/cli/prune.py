"""`erpclean prune`."""

from datetime import datetime
from typing import Annotated

import typer

from erpclean.cli.options import ConfigOption, TargetOption, log_config
from erpclean.output.terminal import say
from erpclean_rules.core.errors import ErpcleanError, speaking
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.audit import pruning

commands = typer.Typer()
words = Catalogue(__file__, "prune.messages.yaml")


@commands.command()
def prune(
    config: ConfigOption = None,
    target: TargetOption = None,
    keep: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep the last N runs.")
    ] = None,
    before: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="DATE", help="Keep runs from this day (UTC) on."
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would go.")] = False,
) -> None:
    """Delete old runs from the audit log. Decisions and changes stay."""
    settings = log_config(config, target)
    with speaking(settings.language):
        if keep is None and before is None:
            raise ErpcleanError(words("how-many"))
        pruned = pruning.prune(settings, keep or 1, before, dry_run)
    say(words("would-prune" if dry_run else "pruned", **vars(pruned))[settings.language])
