"""What a run says when it ends: what it found, and what to do next."""

from collections.abc import Callable, Sequence

import pandas as pd

from erpclean.audit.runs import Run
from erpclean.output.terminal import print_table, say
from erpclean_rules.core.messages import Catalogue, listed

words = Catalogue(__file__)
_KINDS_SHOWN = 10
_NOTES_SHOWN = 8

Tell = Callable[..., str]


def print_summary(run: Run, options: Sequence[str]) -> None:
    """`options` make a later command find this run's audit log."""

    def tell(key: str, **values: object) -> str:
        return words(key, **values)[run.language]

    facts, ledger = run.summary(), run.ledger
    quoted = "".join(f' "{part}"' if " " in part else f" {part}" for part in options)
    size = {"tables": len(run.rows), "rows": sum(run.rows.values())}
    say(tell("checked", seconds=sum(run.timings.values()), **size))
    say(tell("counts", **{k: facts[k] for k in ("errors", "warnings", "new", "fixed", "changes")}))
    waiting = ledger[~ledger["settled"] & (ledger["status"] != "not-rechecked")]
    if len(waiting):
        _print_examples(waiting, run, tell)
    if len(run.changes) and run.id is not None:
        columns = (run.changes["table"] + "." + run.changes["column"]).unique()
        say("\n" + tell("repaired", columns=listed(columns, most=6), options=quoted))
    _print_notes(run, tell)
    _print_not_checked(run, tell)
    if run.id is None:
        say("\n" + tell("dry-run"))
        return
    say("\n" + tell("published", run=run.id, target=run.target))
    if run.report:
        say(tell("report", path=run.report))
    if len(waiting):
        say(tell("next", options=quoted))


def _print_examples(waiting: pd.DataFrame, run: Run, tell: Tell) -> None:
    """One example of each rule in each table says more than ten of the first."""
    counts = waiting.groupby(["table", "rule"], sort=False)["id"].transform("size")
    shown = waiting.assign(count=counts).drop_duplicates(["table", "rule"]).head(_KINDS_SHOWN)
    severity = [tell(name) for name in shown["severity"]]
    columns = (severity, shown["table"], shown["count"], shown[f"message_{run.language}"])
    say()
    headers = [tell(name) for name in ("severity", "table", "count", "example")]
    print_table(headers, zip(*columns, strict=True))
    if rest := len(waiting) - int(shown["count"].sum()):
        say(tell("more-findings", count=rest))


def _print_notes(run: Run, tell: Tell) -> None:
    # What the tables were taken to be must not be crowded out by how each file was read.
    notes = sorted((n for n in run.notes if not n.quiet), key=lambda note: bool(note.table))
    if notes:
        say()
    for note in notes[:_NOTES_SHOWN]:
        text = note.text[run.language]
        named = not note.table or text.startswith(f"{note.table}.")
        say(text if named else f"{note.table}: {text}")
    if len(notes) > _NOTES_SHOWN:
        say(tell("more-notes", count=len(notes) - _NOTES_SHOWN))


def _print_not_checked(run: Run, tell: Tell) -> None:
    if run.not_checked:
        say()
    for key, whole in (("rules-not-checked", True), ("rows-not-checked", False)):
        if rules := {skip.scope.rule for skip in run.not_checked if (skip.rows is None) == whole}:
            say(tell(key, count=len(rules)))
    if run.failed_checks:
        say(tell("checks-failed", rules=listed(run.failed_checks)))
