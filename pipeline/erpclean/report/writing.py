"""Writes one run's report from the audit log."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from erpclean.audit.ranking import ranked
from erpclean.audit.reading import Ledger, open_log
from erpclean.output.files import replacing
from erpclean.report import overview
from erpclean.report.rendering import pages
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.errors import ErpcleanError

if TYPE_CHECKING:
    from erpclean.audit.runs import Run
    from erpclean.config.model import Config

_MOST_BYTES = 4_500_000
_MOST_SHOWN = 300


def write_after_run(config: Config, run: Run) -> None:
    """The run is published by now, so a report that cannot be written only earns a note."""
    if config.report:
        try:
            with open_log(config.target_location) as connection:
                page = render_report(Ledger.of(connection, run.id), run.language, run.ledger)
            run.report = save_report(page, config.folder / config.report)
        except ErpcleanError as error:
            run.notes = [*run.notes, Note(None, error.text)]


def save_report(page: bytes, path: Path) -> Path:
    with replacing(path) as out:
        out.write(page)
    return path.resolve()


def render_report(ledger: Ledger, language: str, held: pd.DataFrame | None = None) -> bytes:
    """`held` saves reading the findings back, for a run that still has them, ranked."""
    findings = ranked(ledger.frame(["severity"])) if held is None else held
    room = _MOST_SHOWN
    while True:
        page = (
            pages(language)
            .get_template("report.html")
            .render(
                run=ledger.run,
                room=room,
                attention=overview.needing_attention(ledger, findings, room),
                runs=overview.recent_runs(ledger),
                tables=overview.tables_read(ledger),
                changes=overview.changes_made(ledger, room),
                decisions=overview.recent_decisions(ledger, min(room, 50)),
            )
        )
        if len(encoded := page.encode()) <= _MOST_BYTES or room == 1:
            return encoded
        room = max(room // 3, 1)
