"""The review site's pages."""

import io
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote, urlencode

import sqlalchemy as sa
from fastapi import APIRouter, Depends, FastAPI, Form, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException

from erpclean.audit import deciding, queue
from erpclean.audit.choices import Choice, Refused, format_stamp
from erpclean.audit.decision_records import DecisionIndex
from erpclean.audit.queue import Filter
from erpclean.audit.reading import Ledger, open_log
from erpclean.config.model import Config
from erpclean.exports import round_trip
from erpclean.exports.changes import outstanding
from erpclean.exports.handing_over import count_unseen, write_changes
from erpclean.exports.handover_log import count_unlisted, list_handovers
from erpclean.exports.round_trip import workbook_writer
from erpclean.report import overview, rendering
from erpclean.report.rendering import pages
from erpclean.report.writing import render_report
from erpclean.web.details import describe
from erpclean.web.guard import Guard
from erpclean.web.rerun import Runner
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import LANGUAGES, Catalogue

MESSAGES = Catalogue(__file__, "review.messages.yaml")

PAGE = 50
_MAX_LISTED_HANDOVERS = 20
# The query parameters that describe a decision to the page that follows it.
_NOTICE_PARAMETERS = ("first", "last", "count", "skipped", "restored")
_YEAR = 365 * 24 * 3600
Place = Annotated[int, Query(ge=0, le=10**9)]
Field = Annotated[str, Form()]


class Site:
    """What lasts from one request to the next."""

    def __init__(self, config: Config, guard: Guard, language: str, reviewer: str) -> None:
        self.target = config.target_location
        self.guard, self.language, self.reviewer = guard, language, reviewer
        self.runner = Runner(config)
        self._counting = threading.Lock()
        self._counted: tuple[object, queue.Tally] = (None, queue.Tally())

    @contextmanager
    def ledger(self, run_id: int | None = None) -> Iterator[Ledger]:
        with open_log(self.target) as connection:
            yield Ledger.of(connection, run_id)

    def tally(self, ledger: Ledger) -> queue.Tally:
        return queue.count_now(ledger, self.stored_tally(ledger))

    def stored_tally(self, ledger: Ledger) -> queue.Tally:
        run = (ledger.run.id, ledger.run.finished_at)
        with self._counting:
            if self._counted[0] != run:
                self._counted = (run, queue.count_stored(ledger))
            return self._counted[1]


class Visit:
    """One request: who makes it, and in which language."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.site: Site = request.app.state.site
        chosen = request.cookies.get("erpclean_language", "")
        self.language = chosen if chosen in LANGUAGES else self.site.language
        self.reviewer = unquote(request.cookies.get("erpclean_reviewer", "")) or self.site.reviewer

    def page(self, name: str, status: int = 200, **values: object) -> HTMLResponse:
        url = self.request.url.remove_query_params(["token", *_NOTICE_PARAMETERS])
        here = f"{url.path}?{url.query}" if self.request.method == "GET" else "/"
        shared = {"visit": self, "here": here, "link": link, "asked": self.request.query_params}
        template = pages(self.language).get_template(f"{name}.html")
        return HTMLResponse(template.render(shared | values, page=name), status)

    def format_message(self, key: str, **values: object) -> str:
        # The labels of the actions are those of the workbook.
        catalog = MESSAGES if key in MESSAGES else round_trip.words
        return catalog(key, **values)[self.language]

    def refusal(self, status: int, key: str) -> HTMLResponse:
        return self.page("refusal", status, text=rendering.words(key)[self.language])


def link(path: str, chosen: Filter, **changes: Any) -> str:
    usual = asdict(Filter()) | {"at": 0}
    query = urlencode({k: v for k, v in (asdict(chosen) | changes).items() if v != usual.get(k)})
    return f"{path}?{query}" if query else path


def _filter(chosen: Annotated[Filter, Depends()]) -> Filter:
    if chosen.view not in queue.VIEWS or "\x00" in "".join(asdict(chosen).values()):
        raise HTTPException(400)
    return replace(chosen, q=chosen.q.strip())


def _signed(request: Request, csrf: Field = "") -> None:
    if not request.app.state.site.guard.signed(csrf):
        raise HTTPException(403)


def _redirect(address: str, **news: object) -> RedirectResponse:
    """Only ever to a page of this site."""
    own = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    path = address if own else "/"
    return RedirectResponse(
        path + ("&" if "?" in path else "?") * bool(news) + urlencode(news), 303
    )


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


Visiting = Annotated[Visit, Depends()]
Chosen = Annotated[Filter, Depends(_filter)]
reading, writing = APIRouter(), APIRouter(dependencies=[Depends(_signed)])


@reading.get("/")
def queue_page(visit: Visiting, chosen: Chosen, at: Place = 0) -> Response:
    start = at - at % PAGE
    with visit.site.ledger() as ledger:
        tally = visit.site.tally(ledger)
        findings = queue.read_page(ledger, tally, chosen, start, PAGE + 1)
        if start and not findings:
            return _redirect(link("/", chosen))
        return visit.page(
            "queue",
            run=ledger.run,
            chosen=chosen,
            tally=tally,
            findings=findings[:PAGE],
            more=len(findings) > PAGE,
            start=start,
            size=PAGE,
            at=at,
            sizes=queue.cause_sizes(ledger, tally, {finding.cause for finding in findings}),
            **_load_decision_context(ledger, findings, visit.language),
        )


def _load_decision_context(
    ledger: Ledger, findings: Sequence[sa.Row[Any]], language: str
) -> dict[str, Any]:
    """Return the template variables of a decision form: its stamp, and what the stamp covers."""
    last_id = deciding.last_decision(ledger.connection)
    index = DecisionIndex.load(ledger.connection, findings)
    stamps, in_force = {}, {}
    for row in findings:
        stamps[row.id] = format_stamp(row.basis, row.suggestion, last_id, ledger.run.id)
        row_id = (row.table_name, row.row_key, row.sheet_row)
        texts = index.describe_decisions(row_id, row.id, row.column_name)
        in_force[row.id] = [text[language] for text in texts]
    return {"stamps": stamps, "in_force": in_force}


@reading.get("/findings")
def finding_at(visit: Visiting, chosen: Chosen, at: Place = 0, after: str = "") -> Response:
    """The finding at that place in the list or, if that is still `after`, the next."""
    with visit.site.ledger() as ledger:
        found = queue.read_page(ledger, visit.site.tally(ledger), chosen, at, 2)
    if found and found[0].id == after:
        found, at = found[1:], at + 1
    asked = visit.request.query_params
    news = {name: asked[name] for name in _NOTICE_PARAMETERS if name in asked}
    address = link(f"/findings/{found[0].id}", chosen, at=at) if found else link("/", chosen)
    return _redirect(address, **news)


@reading.get("/findings/{id}")
def finding_page(visit: Visiting, id: str, chosen: Chosen, at: Place = 0) -> Response:
    return _render_finding(visit, id, chosen, at)


def _render_finding(
    visit: Visit, id: str, chosen: Filter, at: int, status: int = 200, **values: object
) -> Response:
    with visit.site.ledger() as ledger:
        if not id.isalnum() or (finding := ledger.by_id([id]).get(id)) is None:
            if "refusal" in values:
                return visit.page("refusal", status, text=values["refusal"])
            raise HTTPException(404)
        values |= {"run": ledger.run, "chosen": chosen, "at": at, "f": finding}
        values |= _load_decision_context(ledger, [finding], visit.language)
        details = describe(ledger, visit.site.stored_tally(ledger), finding)
        here = link(f"/findings/{id}", chosen, at=at)
        return visit.page("finding", status, details=details, here=here, **values)


@reading.get("/runs")
def runs_page(visit: Visiting) -> Response:
    # Asked first, so that a run which ends meanwhile is either shown or waited for.
    running = visit.site.runner.running
    with visit.site.ledger() as ledger:
        runs = overview.recent_runs(ledger, 200)
        return visit.page("runs", run=ledger.run, runs=runs, running=running)


@reading.get("/runs/busy")
def busy(visit: Visiting) -> bool:
    return visit.site.runner.running


@reading.get("/report")
def report_page(visit: Visiting, run: int | None = None) -> Response:
    with visit.site.ledger(run) as ledger:
        return HTMLResponse(render_report(ledger, visit.language))


@reading.get("/changes")
def changes_page(visit: Visiting) -> Response:
    with visit.site.ledger() as ledger:
        changes = outstanding(ledger)
        return visit.page(
            "changes",
            run=ledger.run,
            changes=changes,
            unseen=count_unseen(ledger),
            handovers=list_handovers(ledger.connection, _MAX_LISTED_HANDOVERS),
            unlisted_count=count_unlisted(ledger.connection, changes),
        )


@reading.get("/findings.xlsx")
def findings_workbook(visit: Visiting) -> Response:
    out = io.BytesIO()
    with visit.site.ledger() as ledger:
        write = workbook_writer(ledger, visit.language, with_fixed=False)
    write(out)
    return _download(out.getvalue(), "erpclean-findings.xlsx")


@reading.get("/site.js")
def script() -> Response:
    return FileResponse(Path(__file__).with_name("site.js"), media_type="text/javascript")


@writing.post("/decide")
def decide(
    visit: Visiting,
    chosen: Chosen,
    id: Field,
    action: Field,
    at: Place = 0,
    seen: Field = "",
    value: Field = "",
    column: Field = "",
    reason: Field = "",
    then: Field = "/",
    blank: Annotated[bool, Form()] = False,
    whole_cause: Annotated[bool, Form()] = False,
) -> Response:
    typed_value = "" if blank else value or None
    column_name = column if action == "correct" else None
    choice = Choice(id, action, typed_value, column_name or None, reason.strip(), seen or None)
    try:
        if blank and value:
            raise Refused(MESSAGES("value-and-blank"))
        made = deciding.decide(
            visit.site.target, [choice], visit.reviewer, whole_causes=whole_cause
        )
    except Refused as error:
        # The finding as it is now, with the reason for the refusal and the form as it was sent.
        typed = {"value": value, "column": column, "reason": reason, "blank": blank}
        typed["whole_cause"] = whole_cause
        refusal = error.text[visit.language]
        return _render_finding(visit, id, chosen, at, 409, refusal=refusal, typed=typed)
    return _redirect_after_decision(then, made, can_undo=action != "undo")


def _redirect_after_decision(address: str, made: deciding.Recorded, can_undo: bool) -> Response:
    parameters = {"skipped": len(made.skipped), "restored": len(made.restored)}
    if can_undo and made.count:
        parameters |= {"first": made.first, "last": made.last}
    return _redirect(address, count=made.count, **{k: v for k, v in parameters.items() if v})


@writing.post("/take-back")
def take_back(
    visit: Visiting,
    first: Annotated[int, Form(ge=0, lt=2**31)],
    last: Annotated[int, Form(ge=0, lt=2**31)],
    then: Field = "/",
) -> Response:
    made = deciding.take_back(visit.site.target, first, last, visit.reviewer)
    return _redirect_after_decision(then, made, can_undo=False)


@writing.post("/changes")
def download_changes(
    visit: Visiting,
    format: Annotated[Literal["csv", "xlsx", "sql"], Form()],
    reverse: Field = "",
    list_number: Annotated[int | None, Form(ge=1, lt=2**31)] = None,
) -> Response:
    out, target = io.BytesIO(), visit.site.target
    if reverse and list_number is None:
        with open_log(target) as connection:
            list_number = next((row.number for row in list_handovers(connection, 1)), None)
    write_changes(
        out, target, format, visit.language, visit.reviewer, bool(reverse), list_number=list_number
    )
    return _download(out.getvalue(), f"erpclean-{'reversal' if reverse else 'changes'}.{format}")


@writing.post("/run")
def run_now(visit: Visiting) -> Response:
    with visit.site.ledger() as ledger:
        visit.site.runner.start(ledger.run)
    return _redirect("/runs")


@writing.post("/preferences")
def preferences(reviewer: Field = "", language: Field = "", then: Field = "/") -> Response:
    response = _redirect(then)
    for name, text in {"reviewer": reviewer.strip()[:100], "language": language[:8]}.items():
        if text:
            response.set_cookie(f"erpclean_{name}", quote(text), _YEAR, httponly=True)
    return response


def application(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.include_router(reading)
    app.include_router(writing)

    @app.middleware("http")
    async def guarded(request: Request, serve: Callable[..., Awaitable[Response]]) -> Response:
        if refusal := site.guard.refusal(request):
            return site.guard.stamp(request, Visit(request).refusal(*refusal), admitted=False)
        return site.guard.stamp(request, await serve(request), admitted=True)

    @app.exception_handler(ErpcleanError)
    def refused(request: Request, error: ErpcleanError) -> Response:
        visit, status = Visit(request), 409 if isinstance(error, Refused) else 400
        return visit.page("refusal", status, text=error.text[visit.language])

    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    def not_understood(request: Request, error: Exception) -> Response:
        status = getattr(error, "status_code", 400)
        key = {403: "foreign-form", 404: "no-page"}.get(status, "bad-request")
        return Visit(request).refusal(status, key)

    return app
