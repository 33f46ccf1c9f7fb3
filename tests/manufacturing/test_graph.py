"""The graph against a plain reference, and against published examples."""

import json
from functools import cache

import pandas as pd
import pytest
from benchmarks.cases.plant import invent_plant
from hypothesis import given
from hypothesis import strategies as st

import erpclean
from erpclean_rules.core import threads
from erpclean_rules.tables import lookup
from plants import TODAY, configure, judge, listing, skipped
from support import shared

ITEMS = "ABCDEFG"
DAYS = ["2020-01-01", "2026-06-30", "2026-09-01", "2027-01-01"]
DECLARED = {"top_level": 0, "purchase_lead_time": "counted", "end_date": "inclusive"}
DECLARED |= {"levels_count_expired": False}
pairs = st.tuples(st.sampled_from(ITEMS), st.sampled_from(ITEMS))
periods = st.tuples(st.sampled_from(DAYS), st.sampled_from(DAYS)).map(sorted)
numbers = st.lists(st.integers(0, 6), min_size=7, max_size=7)


def below(edges, start):
    found, waiting = set(), [start]
    while waiting:
        item = waiting.pop()
        new = {child for parent, child in edges if parent == item} - found
        found |= new
        waiting += new
    return found


def framed(**tables):
    return {name: own.assign(n=range(1, len(own) + 1)) for name, own in tables.items()}


@given(st.lists(st.tuples(pairs, periods), min_size=1, max_size=12))
def test_a_line_is_on_a_loop_exactly_if_some_day_closes_one(lines):
    rows = [(*pair, *period) for pair, period in lines]
    frames = framed(
        bom=pd.DataFrame(rows, columns=["parent", "component", "valid_from", "valid_to"])
    )

    run = erpclean.check(frames, configure(frames, conventions=DECLARED))

    looping = set()
    for day in DAYS[1:]:
        holding = {
            n: pair for n, (pair, (first, last)) in enumerate(lines, 1) if first <= day <= last
        }
        looping |= {n for n, (a, b) in holding.items() if a in below(holding.values(), b)}
    assert {row for _, row in listing(run, rule="bom-cycle")} == looping


@given(st.sets(pairs, min_size=1, max_size=12), numbers, numbers, numbers)
def test_codes_and_times_equal_the_reference_outside_loops(edges, leads, codes, times):
    lead = dict(zip(ITEMS, leads, strict=True))
    items = {"item": list(ITEMS), "lead_time": leads}
    items |= {"low_level_code": codes, "cumulative_lead_time": times}
    bom = pd.DataFrame(sorted(edges), columns=["parent", "component"])
    frames = framed(item=pd.DataFrame(items), bom=bom)

    run = erpclean.check(frames, configure(frames, conventions=DECLARED))

    @cache
    def code(item):
        return max((code(parent) + 1 for parent, child in edges if child == item), default=0)

    @cache
    def time(item):
        return lead[item] + max(
            (time(child) for parent, child in edges if parent == item), default=0
        )

    loops = {item for item in ITEMS if item in below(edges, item)}
    under = loops.union(*(below(edges, item) for item in loops))
    over = {item for item in ITEMS if below(edges, item) & loops}
    for rule, stored, right, unknown in (
        ("item-low-level-code-stale", codes, code, under),
        ("item-cumulative-lead-time-stale", times, time, over),
    ):
        assert listing(run, "proposed", rule=rule) == [
            ("item", n, str(right(item)))
            for n, item in enumerate(ITEMS, 1)
            if item not in unknown and stored[n - 1] != right(item)
        ]
        assert skipped(run, rule) == [("item", ITEMS.index(item) + 1) for item in sorted(unknown)]


@given(st.lists(st.tuples(pairs.map(sorted), st.integers(0, 4), st.integers(0, 4)), max_size=12))
def test_levels_equal_the_reference_and_a_second_cleaning_changes_nothing(lines):
    rows = [(a, b, level, code) for (a, b), level, code in lines if a != b]
    bom = pd.DataFrame(rows, columns=["parent", "component", "level", "low_level_code"])
    frames = framed(bom=bom)
    config = configure(frames, conventions=DECLARED)

    run = erpclean.check(frames, config)

    @cache
    def depths(item):
        return {d + 1 for a, b, *_ in rows if b == item for d in depths(a)} or {0}

    cells = {
        (row, column) for _, row, column in listing(run, "column") if row and column != "component"
    }
    wrong = {
        *((n, "level") for n, (a, _, level, _) in enumerate(rows, 1) if level - 1 not in depths(a)),
        *((n, "low_level_code") for n, r in enumerate(rows, 1) if r[3] != max(depths(r[1]))),
    }
    if run.findings["message"].str.contains("may be the wrong one").any():
        # By chance, three stored values agree against a parent.
        assert cells < wrong
        return
    assert cells == wrong
    cleaned = {"bom": run.cleaned("bom").drop(columns="_quality")}
    assert erpclean.check(cleaned, config).changes.empty


def test_a_loop_is_named_and_its_lines_share_one_cause():
    run = judge({"bom": "parent, component\nT, B\nB, C\nC, A\nA, B\nX, X"})

    loops = run.findings[run.findings["rule"] == "bom-cycle"]
    assert sorted(loops["cause"].value_counts()) == [1, 3]
    assert loops["message"].str.contains("A → B → C → A").sum() == 3


def test_the_lines_of_a_large_tangle_all_name_one_of_its_loops():
    ring = "".join(f"\nT, M{n:03}\nM{n:03}, Z" for n in range(150))

    run = judge({"bom": f"parent, component\nX, X{ring}\nZ, T"})

    assert run.findings["message"].str.contains("M000 → Z → T → M000").sum() == 301
    assert sorted(run.findings["cause"].value_counts()) == [1, 301]


def test_a_deep_and_heavily_shared_bom_needs_no_walk_of_its_paths():
    """Two items on each of 200 levels make 2^200 paths."""
    rows = [
        (f"{a}{n}", f"{b}{n + 1}", n + 1, n + 1) for n in range(200) for a in "ab" for b in "ab"
    ]
    rows[-1] = (*rows[-1][:3], 7)
    frames = framed(
        bom=pd.DataFrame(rows, columns=["parent", "component", "level", "low_level_code"])
    )

    run = erpclean.check(frames, configure(frames, conventions=DECLARED))

    assert listing(run, "column", "proposed") == [("bom", 800, "low_level_code", "200")]


def textbook(name):
    frame = pd.read_csv(shared(f"textbook/{name}.csv")).rename(columns={"id": "n"})
    figures = json.loads(shared(f"textbook/{name}.expected.json").read_text("utf-8"))["figures"]
    return frame.rename(columns={"item": "component"}), figures


def test_the_published_low_level_codes():
    bom, figures = textbook("bom_levels")
    frames = {"bom": bom.assign(low_level_code=0)}

    run = erpclean.check(frames, configure(frames, conventions={"top_level": 0}))

    cleaned = run.cleaned("bom")
    codes = dict(zip(cleaned["component"], cleaned["low_level_code"], strict=True))
    assert codes == figures["low_level_codes"]["value"]
    assert set(run.findings["column"]) == {"low_level_code"}


@pytest.mark.parametrize(
    ("column", "total", "path"),
    [
        ("lead_time_days", "cumulative_lead_time_days", "longest_path"),
        ("stated_lead_time_days", "longest_path_days_stated", "longest_path_stated"),
    ],
)
def test_the_published_cumulative_lead_time(column, total, path):
    bom, figures = textbook("bom_leadtime")
    frames = {"bom": bom.assign(lead_time=bom[column], cumulative_lead_time=99)}

    run = erpclean.check(frames, configure(frames))

    _, _, proposed, message = listing(run, "proposed", "message")[0]
    assert proposed == str(figures[total]["value"])
    assert " → ".join(figures[path]["value"]) in message


def test_threads_and_long_masters_change_no_finding(monkeypatch):
    """Both are used only on large tables, so their limits are lowered."""
    frames = {n: own.astype(object) for n, own in invent_plant(2000, 1).items()}
    usual = erpclean.check(frames, {"as_of": TODAY})
    monkeypatch.setattr(threads, "_WORTH_A_THREAD", 0)
    monkeypatch.setattr(lookup, "_SMALL", 0)
    monkeypatch.setattr(lookup, "_SCANS", 0)

    other = erpclean.check(frames, {"as_of": TODAY, "slice_rows": 100})

    assert {"code-malformed", "reference-missing"} <= set(usual.findings["rule"])
    pd.testing.assert_frame_equal(other.findings, usual.findings)
