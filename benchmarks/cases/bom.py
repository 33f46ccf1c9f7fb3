"""Loops, low-level codes and cumulative lead times of a million-line BOM.

Every side starts from the same two tables in memory, with text codes, and ends with the items whose
stored code or time is stale. Imports and reading the files are not timed. The peers stop there,
while erpclean also infers the conventions, traces each item's path, and words the findings.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, call, stopwatch

# Levels, and the lines for each item.
SHAPES = {"8 levels": (8, 4), "100 levels": (100, 4), "heavily shared": (8, 200)}
RULES = ["bom-cycle", "item-low-level-code-stale", "item-cumulative-lead-time-stale"]
FAULTS = 100


def invent_bom(lines, levels, fan, seed):
    """Most lines go one level down, and a tenth skip some. A few stored values are spoiled."""
    random = np.random.default_rng(seed)
    width = max(lines // fan // (levels - 1), 4)
    count = width * levels
    parent = random.integers(0, count - width, lines)
    level = parent // width + 1
    level = np.where(random.random(lines) < 0.1, random.integers(level, levels), level)
    pairs = np.unique(parent * count + level * width + random.integers(0, width, lines))
    parent, component = np.divmod(pairs, count)
    lead = random.integers(1, 30, count)
    code, time = np.zeros(count, int), lead.copy()
    for own in (parent // width == level for level in range(levels)):
        np.maximum.at(code, component[own], code[parent[own]] + 1)
    for own in (parent // width == level for level in reversed(range(levels))):
        np.maximum.at(time, parent[own], time[component[own]] + lead[parent[own]])
    for stored in (code, time):
        stored[random.choice(count, min(FAULTS, count // 10), replace=False)] += 1
    names = np.array([f"P-{number:07}" for number in random.permutation(count)])
    items = pd.DataFrame({"item": names, "lead": lead, "code": code, "time": time})
    bom = pd.DataFrame({"parent": names[parent], "component": names[component]})
    return [own.sample(frac=1, random_state=seed % 2**32) for own in (items, bom)]


def write_bom(folder, lines, levels, fan, seed):
    items, bom = invent_bom(lines, levels, fan, seed)
    for name, frame in (("items", items), ("bom", bom)):
        frame.to_parquet(f"{folder}/{name}.parquet", index=False)
    return len(bom)


def _timed(folder, work):
    items, bom = (pd.read_parquet(f"{folder}/{name}.parquet") for name in ("items", "bom"))
    # A first call on a few rows takes the imports out of the time.
    work(items.head(5), bom.head(5))
    seconds, (codes, times) = stopwatch(lambda: work(items, bom))
    return {"seconds": seconds, "codes": sorted(codes), "times": sorted(times)}


def _settings(only):
    from erpclean_rules.checks.catalog import rules

    fields = {
        "item": "item",
        "lead_time": "lead",
        "low_level_code": "code",
        "cumulative_lead_time": "time",
    }
    return {
        "discover": False,
        "rules": {name: "off" for name in rules() if only and name not in only},
        "tables": {
            "items": {"key": "item", "role": "item", "fields": fields},
            "bom": {"role": "bom", "fields": {"parent": "parent", "component": "component"}},
        },
    }


def ours(folder):
    """The three rules, from tables to worded findings."""
    from erpclean_rules.checks.findings import Findings
    from erpclean_rules.checks.protocol import Dataset
    from erpclean_rules.config.settings import Settings
    from erpclean_rules.engine.planning import infer_kinds
    from erpclean_rules.manufacturing import plan
    from erpclean_rules.tables.table import Table

    def work(items, bom):
        frames = {"items": items, "bom": bom}
        tables = {name: infer_kinds(Table.from_frame(name, own)) for name, own in frames.items()}
        data = Dataset(tables, Settings.model_validate(_settings(RULES)), tuple(tables))
        (check,) = plan.checks(data)
        found = Findings.concat(o for o in check.learn(data) if isinstance(o, Findings)).frame
        return [items["item"].iloc[found["row"][found["rule"] == rule]] for rule in RULES[1:]]

    return _timed(folder, work)


def ours_in_full(folder):
    """`erpclean.check`: every rule and the schema's checks too, with ids and ranks."""
    import erpclean

    def work(items, bom):
        found = erpclean.check({"items": items, "bom": bom}, _settings(None)).findings
        return [[key["item"] for key in found["key"][found["rule"] == rule]] for rule in RULES[1:]]

    return _timed(folder, work)


def with_networkx(folder):
    import networkx as nx

    def work(items, bom):
        graph = nx.DiGraph()
        graph.add_nodes_from(items["item"].tolist())
        graph.add_edges_from(zip(bom["parent"].tolist(), bom["component"].tolist(), strict=True))
        # Sorting raises on a loop, which is the cheapest way to find that there is none.
        order = list(nx.topological_sort(graph))
        lead = dict(zip(items["item"].tolist(), items["lead"].tolist(), strict=True))
        code, time = {}, {}
        for item in order:
            code[item] = max((code[parent] + 1 for parent in graph.pred[item]), default=0)
        for item in reversed(order):
            time[item] = lead.get(item, 0) + max((time[c] for c in graph.succ[item]), default=0)
        names = items["item"]
        return names[items["code"] != names.map(code)], names[items["time"] != names.map(time)]

    return _timed(folder, work)


# Each round keeps one row an item, so sharing costs no paths. A loop would reach the limit.
_SQL = """
CREATE TABLE node AS SELECT row_number() OVER ()::INTEGER AS id, * FROM items;
CREATE TABLE edge AS SELECT p.id AS parent, c.id AS component, p.lead::INTEGER AS lead
    FROM bom JOIN node p ON p.item = bom.parent JOIN node c ON c.item = bom.component;
CREATE TABLE depth AS WITH RECURSIVE down(id, code) AS (
    SELECT id, 0 FROM node ANTI JOIN edge ON id = component
    UNION ALL
    SELECT component, max(code) + 1 FROM down JOIN edge ON id = parent WHERE code < 1000 GROUP BY 1
) SELECT id, max(code) AS code FROM down GROUP BY id;
WITH RECURSIVE up(id, time) AS (
    SELECT id, lead::INTEGER FROM node ANTI JOIN edge ON id = parent
    UNION ALL
    SELECT parent, max(time + lead) FROM up JOIN edge ON id = component GROUP BY 1
), longest AS (SELECT id, max(time) AS time FROM up GROUP BY id)
SELECT item, node.code <> depth.code AS code, node.time <> longest.time AS time
FROM node JOIN depth USING (id) JOIN longest USING (id)
WHERE node.code <> depth.code OR node.time <> longest.time
"""


def with_duckdb(folder):
    import duckdb
    import pyarrow as pa

    def work(items, bom):
        with duckdb.connect() as engine:
            for name, frame in (("items", items), ("bom", bom)):
                engine.register(name, pa.Table.from_pandas(frame))
            stale = engine.execute(_SQL).df()
        return stale["item"][stale["code"]], stale["item"][stale["time"]]

    return _timed(folder, work)


def run(bench):
    for shape, (levels, fan) in SHAPES.items():
        lines = write_bom(bench.folder, bench.sized(1_000_000), levels, fan, bench.seed)
        sides = (ours, ours_in_full, with_networkx, with_duckdb)
        timings = bench.best(*(lambda side=side: call(side, bench.folder) for side in sides))
        found = [(timing.result["codes"], timing.result["times"]) for timing in timings]
        assert found[0][0] and all(own == found[0] for own in found), "the sides disagree"
        rules, full, networkx, sql = timings
        work = f"BOM of {lines:,} lines, {shape}"
        yield Comparison(work, "networkx", rules, networkx, goal=20)
        yield Comparison(work, "DuckDB, recursive SQL", rules, sql, goal=2)
        yield Comparison(f"{work}, all checks", "networkx", full, networkx, goal=10)
