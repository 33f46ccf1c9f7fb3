"""Reports the cleaned tables that a run does not refresh."""

from collections.abc import Collection

from erpclean.audit.history import History
from erpclean.config.model import Config
from erpclean.databases.target import Target
from erpclean.steps.extraction import Extraction
from erpclean_rules.checks.findings import Note
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "stale_tables.messages.yaml")


def raise_if_access_lost(extraction: Extraction, last_run_tables: Collection[str]) -> None:
    """Raise `ErpcleanError` if one of `last_run_tables` still exists, but cannot be read."""
    for name, reason in extraction.inaccessible.items():
        if name in last_run_tables:
            raise ErpcleanError(words("access-lost", reason=reason))


def describe_stale_tables(
    target: Target, history: History, extraction: Extraction, config: Config
) -> list[Note]:
    """Return a note for each cleaned table in `target` whose source a whole run did not read."""
    stale = {name: row for name, row in history.published.items() if name not in extraction.judged}
    relations = {name.casefold() for name in target.relations()} if stale else set()
    notes = []
    for name, row in stale.items():
        if row.published_name.casefold() in relations:
            is_unlisted = config.tables and name not in config.tables
            cause = words("not-listed" if is_unlisted else "not-found")
            reason = extraction.inaccessible.get(name, cause)
            text = words("stale", reason=reason, table=row.published_name, run=row.run_id)
            notes.append(Note(name, text))
    return notes
