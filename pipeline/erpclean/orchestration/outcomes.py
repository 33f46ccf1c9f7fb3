"""How a run ended, in words that hold no password: for Prefect, notices and the service's log."""

import re
from datetime import datetime

lazy from prefect.artifacts import Artifact, create_markdown_artifact

from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.audit.runs import Run
lazy from erpclean.config.model import Config
lazy from erpclean.output.terminal import complain

words = Catalogue(__file__)

FIGURES = "erpclean-figures"
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]")


def headline(run: Run) -> str:
    facts = run.summary()
    counts = {key: facts[key] for key in ("errors", "warnings", "new", "fixed", "changes")}
    which = words("dry-run") if run.id is None else words("run-number", run=run.id)
    size = {"tables": len(run.rows), "rows": sum(run.rows.values())}
    return words("headline", which=which, **size, **counts)[run.language]


def failure(error: Exception, config: Config) -> str:
    """Our own errors hold no secret. Of any other, which may quote anything, only the kind."""
    if isinstance(error, ErpcleanError):
        return error.text[config.language]
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'erpclean'}: {error.strerror}"
    return words("unexpected", kind=type(error).__name__)[config.language]


def journal(text: str) -> None:
    complain(f"{datetime.now():%Y-%m-%d %H:%M:%S} {text}")


def record_run(run: Run) -> None:
    """The summary as artifacts: a page to read, and its figures for `trigger` and other tools."""

    def say(key: str, **values: object) -> str:
        return words(key, **values)[run.language]

    waiting = run.ledger[~run.ledger["settled"] & (run.ledger["status"] != "not-rechecked")]
    counts = waiting.groupby(["table", "severity"]).size().to_dict()
    lines = [_plain(headline(run)), "", say("table-heading"), "|---|--:|--:|--:|"]
    for name, rows in run.rows.items():
        errors, warnings = (counts.get((name, kind), 0) for kind in ("error", "warning"))
        lines.append(f"| {_plain(name)} | {rows:,} | {errors:,} | {warnings:,} |")
    if run.not_checked:
        lines += ["", say("not-checked", count=len(run.not_checked))]
    if run.report:
        lines += ["", _plain(say("report", path=run.report))]
    _page("\n".join(lines))
    Artifact(type="result", key=FIGURES, data=run.summary()).create()


def record_failure(message: str, language: str) -> None:
    lines = [words("run-failed")[language], *filter(None, map(str.strip, message.splitlines()))]
    _page("\n\n".join(map(_plain, lines)))


def _page(markdown: str) -> None:
    create_markdown_artifact(markdown, key="erpclean-summary")


def _plain(text: str) -> str:
    """Text that Markdown leaves as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
