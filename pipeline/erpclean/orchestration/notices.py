"""What is worth a notice: a failure, new errors, lost rows or changed columns.

A notice may pass through another company's chat service, so it names tables and rules, and
quotes no row.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from erpclean.audit.runs import Request, Run
from erpclean.config.loading import load
from erpclean.config.model import Config
from erpclean.orchestration import outcomes
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue, Text, listed
lazy from erpclean.config.receivers import deliver

words = Catalogue(__file__)

_REMEMBERED = "ERPCLEAN_SERVED_NOTICES"
_LINES_OF_A_KIND = 6
# A small table may lose a large share of its rows on any ordinary day.
_FEWEST_LOST = 10


def watch(config: Config, request: Request, run: Callable[[], Run]) -> Run:
    try:
        ended = run()
    except Exception as error:
        tell_failure(config, request, error)
        raise
    if config.notify and not request.dry_run:
        _tell_news(config, ended)
    return ended


def tell_failure(config: Config, request: Request, error: Exception) -> None:
    if config.notify and not request.dry_run:
        _send(config, words("title-failed"), outcomes.failure(error, config), failure=True)


def tell_stopped(config: Config, error: ErpcleanError) -> None:
    if config.notify:
        _send(config, words("title-stopped"), error.text[config.language], failure=True)


def remember(config: Config) -> None:
    """Pass the receivers on to `serve`'s runs, for the night when the file has been broken."""
    kept = {"name": config.owner, "language": config.language, "notify": config.notify}
    os.environ[_REMEMBERED] = json.dumps(kept)


def fallback(path: str) -> Config:
    """Whom to tell of a served run that has no working configuration."""
    with suppress(ErpcleanError, OSError):
        return load(path, needs_source=False)
    return Config.model_validate_json(os.environ.get(_REMEMBERED, "{}"))


def _tell_news(config: Config, run: Run) -> None:
    kinds = {
        "title-errors": list(_new_errors(run)),
        "title-drop": list(_drops(run, config.notify_drop)),
        "title-columns": list(_changed_columns(run)),
    }
    if not any(kinds.values()):
        return
    lines = [outcomes.headline(run)]
    for title, news in kinds.items():
        if len(news) > _LINES_OF_A_KIND:
            news[_LINES_OF_A_KIND:] = [words("more", count=len(news) - _LINES_OF_A_KIND)]
        if news:
            lines += ["", words(f"{title}-heading")[run.language]]
            lines += [f"- {line[run.language]}" for line in news]
    if run.report:
        lines += ["", words("report", path=run.report)[run.language]]
    what = listed(words(title) for title, news in kinds.items() if news)
    _send(config, what, "\n".join(lines), failure=False)


def _new_errors(run: Run) -> Iterator[Text]:
    ledger = run.ledger
    # One whose decision has lapsed is `open`, but no one has seen its new values.
    new = ledger["status"].isin(["new", "returned"]) | ledger["lapsed"]
    waiting = ledger[new & (ledger["severity"] == "error") & ~ledger["settled"]]
    counts = waiting.value_counts(["table", "rule"]).reset_index()
    for table, rule, count in counts.itertuples(index=False):
        yield words("new-errors", table=table, rule=rule, count=count)


def _drops(run: Run, share: float) -> Iterator[Text]:
    for table, before in run.rows_before.items():
        now = run.rows.get(table)
        if now is None:
            yield words("vanished", table=table, before=before)
        elif (before and not now) or before - now >= max(before * share, _FEWEST_LOST):
            yield words("dropped", table=table, before=before, now=now)


def _changed_columns(run: Run) -> Iterator[Text]:
    for table, change in run.reshaped.items():
        for how in ("added", "removed", "retyped"):
            if columns := getattr(change, how):
                yield words(f"columns-{how}", table=table, columns=listed(columns))


def _send(config: Config, what: Text, body: str, failure: bool) -> None:
    name = " ".join(_whose(config).split())
    title = words("title", name=name, what=what)[config.language]
    for offset in deliver([url for url in config.notify if url], title, body, failure):
        outcomes.journal(words("not-delivered", offset=offset)[config.language])


def _whose(config: Config) -> str:
    with suppress(ErpcleanError):
        return config.owner
    return str(config.file or "")
