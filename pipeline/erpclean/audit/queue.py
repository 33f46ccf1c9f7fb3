"""The latest run's findings, a page at a time. Only a search reads more than it shows."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from erpclean.audit import tables
from erpclean.audit.reading import SETTLING, Ledger
from erpclean.databases.log_schema import PREFIX

# Each view, and the states that it lists.
VIEWS = {
    "waiting": ("new", "open"),
    "new": ("new",),
    "decided": ("decided",),
    "repaired": ("repaired",),
    "fixed": ("fixed",),
}
_log = tables.finding.c


class Group(NamedTuple):
    state: str
    table: str
    rule: str
    severity: str
    kind: str


@dataclass(frozen=True)
class Filter:
    view: str = "waiting"
    table: str = ""
    rule: str = ""
    severity: str = ""
    kind: str = ""
    cause: str = ""
    q: str = ""

    def admits(self, group: Group, ignoring: str = "") -> bool:
        facets = (name for name in Group._fields[1:] if name != ignoring)
        in_view = ignoring == "view" or group.state in VIEWS[self.view]
        return in_view and all(getattr(self, n) in ("", getattr(group, n)) for n in facets)


@dataclass(frozen=True)
class Tally:
    counts: Counter[Group] = field(default_factory=Counter)
    # The highest priority in each group: where in the index its findings begin.
    top: dict[Group, float] = field(default_factory=dict)
    # The sizes of the causes that have been asked for. No decision changes them.
    sizes: dict[str, int] = field(default_factory=dict)

    def by(self, facet: str, chosen: Filter) -> Counter[str]:
        """How many findings each value of one facet would leave."""
        totals: Counter[str] = Counter()
        for group, count in self.counts.items():
            if not chosen.admits(group, ignoring=facet):
                continue
            views = [view for view, states in VIEWS.items() if group.state in states]
            for value in views if facet == "view" else [getattr(group, facet)]:
                totals[value] += count
        return totals


def state_of(ledger: Ledger) -> sa.ColumnElement[str]:
    c = ledger.c
    return sa.case(
        (_log.status == "fixed", "fixed"),
        ((c["settled"] == 1) & c["decision"].in_(SETTLING), "decided"),
        (c["settled"] == 1, "repaired"),
        (c["status"].in_(["new", "returned"]), "new"),
        else_="open",
    )


def _count(ledger: Ledger, *conditions: sa.ColumnElement[bool]) -> Tally:
    rows = ledger.select("priority", "table_name", "rule", "severity", "kind")
    each = rows.add_columns(state_of(ledger).label("state")).where(*conditions).subquery().c
    facets = (each.state, each.table_name, each.rule, each.severity, each.kind)
    query = sa.select(sa.func.count(), sa.func.max(each.priority), *facets).group_by(*facets)
    tally = Tally()
    for count, top, *values in ledger.connection.execute(query):
        tally.counts[Group(*values)], tally.top[Group(*values)] = count, top
    return tally


def count_stored(ledger: Ledger) -> Tally:
    """This reads every finding, but holds until the next run: keep it."""
    return _count(ledger.as_stored())


def count_now(ledger: Ledger, stored: Tally) -> Tally:
    recent = ledger.recently_decided
    before, after = _count(ledger.as_stored(), recent), _count(ledger, recent)
    top = {group: max(high, stored.top.get(group, high)) for group, high in after.top.items()}
    return Tally(stored.counts - before.counts + after.counts, stored.top | top, stored.sizes)


def read_page(
    ledger: Ledger, tally: Tally, chosen: Filter, start: int, size: int
) -> list[sa.Row[Any]]:
    groups = [group for group in tally.counts if chosen.admits(group)]
    if not groups:
        return []
    conditions = [*_conditions(groups, tally), *_search(ledger, chosen.q, groups)]
    order = [_log.priority.desc(), _log.table_name, _log.rule, _log.cause, _log.id]

    def matching(own: Ledger, *more: sa.ColumnElement[bool]) -> sa.Select[Any]:
        listed = own.select("priority", "table_name", "rule", "cause", "id").limit(start + size)
        return listed.where(state_of(own).in_(VIEWS[chosen.view]), *conditions, *more)

    if chosen.cause:
        parts = [matching(ledger, _log.cause == chosen.cause).order_by(*order)]
    elif chosen.q:
        # A rare word has every finding read, which takes ten times as long in an index's order.
        parts = [matching(ledger).order_by(*order)]
    else:
        # Most findings come off an index as they are stored; the few just decided join them.
        made = tables.decision.c
        decided = sa.exists().where(made.finding_id == _log.id, made.run_id >= ledger.since)
        indexed = (_log.until_run.is_(None), _log.settled == int("new" not in VIEWS[chosen.view]))
        # PostgreSQL takes an index's order only if the query names its first column.
        first = [_log.until_run] if ledger.connection.dialect.name == "postgresql" else []
        index = "rule" if len({(group.table, group.rule) for group in groups}) == 1 else "queue"
        hint = f"USE INDEX ({PREFIX}finding_{index})"
        # MariaDB would sort again by the table and rule that the conditions fix.
        varying = [order[0], *order[3:]] if index == "rule" and not first else order
        stored = matching(ledger.as_stored(), *indexed, ~decided).order_by(*first, *varying)
        parts = [
            stored.with_hint(tables.finding, hint, "mysql"),
            matching(ledger, ledger.recently_decided).order_by(*order),
        ]
    results = [ledger.connection.execute(part).all() for part in parts]
    found = list(heapq.merge(*results, key=lambda row: (-row[0], *row[1:])))
    ids = [row.id for row in found[start : start + size]]
    whole = ledger.by_id(ids)
    return [whole[id] for id in ids]


def _conditions(groups: list[Group], tally: Tally) -> list[sa.ColumnElement[bool]]:
    conditions = [_log.priority <= max(tally.top[group] for group in groups)]
    # The index on table and rule is in the queue's order only where both are known.
    one_rule = len({group.rule for group in groups}) == 1
    table = _log.table_name if one_rule else sa.func.coalesce(_log.table_name, "")
    columns = (table, _log.rule, _log.severity, _log.kind)
    for column, values in zip(columns, list(zip(*groups, strict=True))[1:], strict=True):
        if len(set(values)) == 1:
            conditions.append(column == values[0])
    return conditions


def _search(ledger: Ledger, text: str, groups: list[Group]) -> Iterator[sa.ColumnElement[bool]]:
    texts = (_log.message_en, _log.message_zh, _log.row_key, _log.value)
    named = {_log.table_name: {g.table for g in groups}, _log.rule: {g.rule for g in groups}}
    # SQLite's LIKE overlooks case as far as its lower() does, and copies no text.
    sqlite = ledger.connection.dialect.name == "sqlite"
    for word in text.split()[:8]:
        found = [
            (own.contains if sqlite else own.icontains)(word, autoescape=True) for own in texts
        ]
        for column, names in named.items():
            if fitting := [name for name in names if word.casefold() in name.casefold()]:
                found.append(column.in_(fitting))
        yield sa.or_(_log.id == word, *found)


def cause_sizes(ledger: Ledger, tally: Tally, causes: set[str]) -> dict[str, int]:
    """How many findings each cause has, settled or not."""
    unknown = [cause for cause in causes if cause not in tally.sizes]
    kin = ledger.as_stored().select("cause").where(_log.cause.in_(unknown), _log.status != "fixed")
    query = kin.add_columns(sa.func.count()).group_by(_log.cause)
    if unknown:
        tally.sizes.update(ledger.connection.execute(query).all())
    return {cause: tally.sizes.get(cause, 0) for cause in causes}
