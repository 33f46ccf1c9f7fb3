"""Finds references of several columns, and those whose master depends on a type column."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np

from erpclean_rules.discovery.fields import FIRST, Field, matching
from erpclean_rules.discovery.keys import is_code, uniqueness
from erpclean_rules.discovery.linking import PROBES, layout, plain_name
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.discovery.validity import borrow_in_force

# A key of several columns is sought among this many, from the left.
_LEADING = 6
_MOST_MASTERS = 16
_MOST_HOLDERS = 60
_MOST_TYPES = 8
_DAY = object()


class Joins:
    """They rest on columns that two tables share: of one name, or citing one master."""

    def __init__(self, masters: Mapping[str, Sheet], linked: Mapping[str, Sequence[Link]]) -> None:
        self._masters, self._linked = masters, linked
        self._holders: dict[object, list[tuple[str, str]]] = defaultdict(list)
        self._layouts = {name: layout(master) for name, master in masters.items()}
        for master in sorted(masters.values(), key=lambda own: -own.length):
            for field in master.varied[:_LEADING]:
                for tag in self._tags(master, field.name):
                    if len(self._holders[tag]) < _MOST_HOLDERS:
                        self._holders[tag].append((master.name, field.name))

    def _tags(self, sheet: Sheet, name: str) -> list[object]:
        field = sheet.fields[name]
        if field.distinct < 2 or (field.measure and field.decimals) or name in sheet.identifiers:
            return []
        cited = [k.to for k in self._linked.get(sheet.name, ()) if k.field is field]
        # A rate is set for a day, whatever a document calls its date.
        day = field is next((own for own in sheet.varied[:3] if own.sort == "date"), None)
        return [plain_name(name), *cited, *[_DAY] * day]

    def _shared(self, sheet: Sheet) -> dict[str, dict[str, str]]:
        """For each other table, its leading columns that this one has too, or has in a master."""
        links = self._linked[sheet.name]
        tagged = [(name, self._tags(sheet, name)) for name in sheet.fields]
        for link in links:
            tagged += [(to, self._tags(link.master, n)[1:]) for n, to in link.labels.items()]
        shared: dict[str, dict[str, str]] = defaultdict(dict)
        for name, tags in tagged:
            for master, column in (held for tag in tags for held in self._holders.get(tag, ())):
                shared[master].setdefault(column, name)
        cited, own = {link.master.name for link in links}, layout(sheet)
        others = [n for n in shared if n not in cited and self._layouts[n] != own]
        others.sort(key=lambda name: (-len(shared[name]), -self._masters[name].length))
        return {name: shared[name] for name in others[:_MOST_MASTERS]}

    def of(self, sheet: Sheet) -> Iterator[Link]:
        joined = set()
        for reference in sheet.rows.table.references:
            master = self._masters.get(reference.table)
            columns = dict(zip(reference.columns, reference.to, strict=True))
            several = len(columns) > 1 and columns.keys() <= {*sheet.fields}
            if master and several and {*reference.to} <= {*master.fields}:
                joined.add(master.name)
                yield Link(sheet, master, columns, declared=True)
        rest = []
        for name, shared in self._shared(sheet).items():
            if name not in joined:
                if link := _by_several(sheet, self._masters[name], shared):
                    yield link
                else:
                    rest.append((self._masters[name], shared))
                    borrow_in_force(sheet, self._masters[name], shared)
        cited = {link.field.name for link in self._linked[sheet.name]} | {*sheet.identifiers}
        loose = [f for f in sheet.fields.values() if f.name not in cited and f.distinct >= 30]
        for field in [field for field in loose if is_code(field)][:3] if rest else ():
            yield from _by_type(sheet, field, rest)


def _by_several(sheet: Sheet, master: Sheet, shared: Mapping[str, str]) -> Link | None:
    theirs = [name for name in master.fields if name in shared]
    for names in (*combinations(theirs, 2), *combinations(theirs[:4], 3)):
        fields = [master.fields[name] for name in names]
        columns = {shared[name]: name for name in names}
        if len(columns) < len(names) or all(f.measure or f.sort == "date" for f in fields):
            continue
        # Amounts and days tell rows apart by chance.
        if any(f.measure and f.distinct > 60 for f in fields) or uniqueness(master, names) < 0.97:
            continue
        link, view = Link(sheet, master, columns), sheet.sample.head(PROBES)
        applies = link.applies(view)
        if applies.sum() >= 12 and link.found(view)[applies].mean() >= 0.85:
            return link
    return None


def _by_type(
    sheet: Sheet, field: Field, masters: Sequence[tuple[Sheet, Mapping[str, str]]]
) -> Iterator[Link]:
    """Document numbers match many tables, so another column must bear the match out."""
    sample = sheet.sample
    types = [f for f in sheet.fields.values() if f.sort != "date" and 2 <= f.variety <= _MOST_TYPES]
    types.sort(key=lambda own: own.sort != "text")
    whens = [(f.name, code) for f in types[:2] for code in f.listed.tolist()]
    taken: dict[str, str] = {}
    for when in (None, *whens):
        rows = sample.codes(field.name) >= FIRST
        rows &= sample.codes(when[0]) == when[1] if when else True
        view = sample.take(np.flatnonzero(rows)[:100])
        if len(view) < 20 or (when and {*taken.values()} - {when[0]}):
            continue
        for master, shared in masters:
            if link := master.name not in taken and _borne_out(view, field, master, shared, when):
                yield link
                if not when:
                    return
                taken[master.name] = when[0]
                break


def _borne_out(
    view: View, field: Field, master: Sheet, shared: Mapping[str, str], when: tuple[str, int] | None
) -> Link | None:
    codes = view.codes(field.name)
    numbers = [
        f
        for f in master.varied[:2]
        if f.sort == field.sort
        and f.distinct >= 20
        and f.name not in shared
        and not f.measure
        and np.mean(matching(field, codes, f) >= FIRST) >= 0.9
    ]
    witnesses = [(to, name) for to, name in shared.items() if master.fields[to].distinct >= 5]
    for number, (to, name) in product(numbers, witnesses[:2]):
        if name == field.name:
            continue
        both = Link(view.sheet, master, {field.name: number.name, name: to}, when=when)
        by_chance = both.found(view.trying(field.name, np.roll(codes, 1)))
        if both.found(view).mean() >= (0.85 if when else 0.95) and by_chance.mean() < 0.3:
            if number.name in master.identifiers:
                return Link(view.sheet, master, {field.name: number.name}, when=when)
            return both
    return None
