"""The review site with a million stored findings and with a thousand; the report and exports."""

import re
import sqlite3
import statistics
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial

import httpx
import numpy as np
import pandas as pd
import yaml

from benchmarks import orders
from benchmarks.harness import Comparison, Timing, call, erpclean, stopwatch
from benchmarks.writers import write_query

CHECKS = {
    "item": {"references": "items.code"},
    "quantity": {"min": 1},
    "status": {"values": ["open", "done"]},
    "plant": {"required": True},
}
ROUNDS = 15
FINDINGS = """SELECT id, table_name, column_name, row_key, rule, kind, severity, value, proposed,
    repair, confidence, applied, cause, status, message_en FROM erpclean_finding
    WHERE until_run IS NULL ORDER BY settled, priority DESC, cause, id"""
CLEANED = "SELECT * FROM clean_orders"
CHANGES = """SELECT c.finding_id, c.table_name, c.row_key, c.column_name, c.old_value, c.new_value,
    c.reason AS basis, f.rule, d.decided_by, d.reason FROM erpclean_change c
    JOIN erpclean_finding f ON f.id = c.finding_id AND f.since_run = c.since_run
    LEFT JOIN erpclean_decision d ON d.finding_id = c.finding_id
    WHERE c.until_run IS NULL ORDER BY 2, 3, 4"""


def run(bench):
    count = bench.sized(1_000_000)
    sizes = (count, bench.sized(100_000), 1_000)
    large, medium, small = (
        with_findings(bench.folder / str(place), n, bench.seed) for place, n in enumerate(sizes)
    )
    with site(large) as one, site(small) as other:
        for work in (queue_page, filtered_page, finding_page, decision):
            times = [[work(client) for client in (one, other)] for _ in range(ROUNDS)]
            medians = (Timing(statistics.median(own)) for own in zip(*times, strict=True))
            name = f"{work.__name__.replace('_', ' ').capitalize()}, {count:,} findings"
            yield Comparison(name, "the same with 1,000", *medians, 0.5)
        searched = Timing(timed(one.get, "/?q=absent"))
        yield Comparison(f"A search that finds none of {count:,}", "none", searched)
    [report] = bench.best(partial(erpclean, "report", cwd=large))
    assert (large / "erpclean-report.html").stat().st_size < 5_000_000
    yield Comparison(f"The report on {count:,} findings", "none", report)
    # Workbooks are slow to write and to check, and a million rows would fill a sheet.
    for format in ("json", "csv", "xlsx"):
        folder, rows = (medium, sizes[1]) if format == "xlsx" else (large, count)
        line = ["findings", "--output", f"ours.{format}"]
        yield beside_pandas(bench, f"{rows:,} findings", folder, line, line[-1], FINDINGS)
    usual = [usual_orders(bench.folder / f"orders-{n}", sizes[n], bench.seed) for n in (0, 1)]
    for format in ("csv", "parquet", "xlsx"):
        folder, rows = usual[format == "xlsx"], sizes[format == "xlsx"]
        line, written = ["export", "out", "--format", format], f"out/clean_orders.{format}"
        yield beside_pandas(bench, f"An export of {rows:,} rows", folder, line, written, CLEANED)
    corrected = correct_spellings(medium)
    for format in ("csv", "xlsx"):
        line = ["changes", "--output", f"ours.{format}"]
        yield beside_pandas(bench, f"{corrected:,} changes", medium, line, line[-1], CHANGES)


def beside_pandas(bench, work, folder, line, written, query):
    ours = folder / written
    theirs, format = folder / f"theirs{ours.suffix}", ours.suffix[1:]

    def first_time():
        # A list of changes is recorded only when it is new.
        with closing(sqlite3.connect(folder / "erpclean.db")) as log, log:
            log.execute("DELETE FROM erpclean_handover")
        return erpclean(*line, cwd=folder)

    timings = bench.best(first_time, partial(call, write_query, folder, query, theirs))
    assert ids_in(ours) == ids_in(theirs)
    return Comparison(f"{work} as {format}", "read_sql, and pandas' writer", *timings, 2)


def correct_spellings(folder):
    """Corrects every "dne" to "done", runs again, and says how many changes that made."""
    with closing(sqlite3.connect(folder / "erpclean.db")) as log:
        [one] = log.execute("SELECT id FROM erpclean_finding WHERE value = 'dne'").fetchone()
    erpclean("decide", "correct", one, "--value", "done", "--cause", cwd=folder)
    erpclean("run", cwd=folder)
    with closing(sqlite3.connect(folder / "erpclean.db")) as log:
        return log.execute("SELECT count(*) FROM erpclean_change").fetchone()[0]


def usual_orders(folder, count, seed):
    folder.mkdir()
    orders.write_sqlite(folder / "erp.db", count, seed)
    config = {"source": "erp.db", "discover": False, "tables": orders.TABLES}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    erpclean("run", cwd=folder)
    return folder


def with_findings(folder, count, seed):
    """A real run on as many orders, each with one fault."""
    folder.mkdir()
    fault = np.random.default_rng(seed).integers(len(CHECKS), size=count)
    rows = pd.DataFrame({"item": "A", "quantity": 5, "status": "open", "plant": "P1"}, range(count))
    wrong = {"item": "X" + (rows.index // 40).astype(str), "quantity": -1, "status": "dne"}
    for number, name in enumerate(CHECKS):
        rows[name] = rows[name].mask(fault == number, wrong.get(name))
    with closing(sqlite3.connect(folder / "erp.db")) as source:
        rows.to_sql("orders", source, index_label="id")
        pd.DataFrame({"code": ["A"]}).to_sql("items", source, index=False)
    tables = {"orders": {"key": "id", "columns": CHECKS}}
    config = {"source": "erp.db", "discover": False, "tables": tables}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    assert f'"errors": {count},' in erpclean("run", "--json", cwd=folder).output
    return folder


@contextmanager
def site(folder):
    line = [sys.executable, "-m", "erpclean", "review", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(line, cwd=folder, text=True, **pipes) as server:
        try:
            address = httpx.URL(server.stdout.readline().strip())
            home = address.copy_with(query=None)
            with httpx.Client(base_url=home, trust_env=False, timeout=120) as client:
                client.get(address)
                yield client
        finally:
            server.terminate()


def timed(request, *arguments, **options):
    seconds, response = stopwatch(partial(request, *arguments, **options))
    assert response.status_code in (200, 303)
    return seconds


def last_form(client):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get("/").text))


def queue_page(client):
    return timed(client.get, "/")


def filtered_page(client):
    return timed(client.get, "/?rule=value-required-missing&at=100")


def finding_page(client):
    return timed(client.get, f"/findings/{last_form(client)['id']}")


def decision(client):
    form = last_form(client)
    seconds = timed(client.post, "/decide", data=form | {"action": "accept"})
    assert form["id"] not in client.get("/").text
    return seconds


def ids_in(path):
    read = {
        ".json": partial(pd.read_json, dtype=False),
        ".csv": partial(pd.read_csv, dtype="str"),
        ".parquet": pd.read_parquet,
        ".xlsx": partial(pd.read_excel, dtype="str", engine="calamine"),
    }
    return sorted(read[path.suffix](path).iloc[:, 0].astype(str))
