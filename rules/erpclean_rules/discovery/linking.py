"""Finds which columns refer to which table, where nothing is declared."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from erpclean_rules.discovery.fields import FIRST, Codes, Field, matching
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.sheets import Sheet
from erpclean_rules.tables.stored import Mask

_GENERIC = ("id", "code", "no", "name", "index", "编码", "编号", "代码", "名称", "序号", "行号")
PROBES = 500
_MOST_TRIED = 20


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def layout(sheet: Sheet) -> int:
    """Tables of one layout hold other years or sites, and do not cite each other."""
    return hash(tuple(sheet.fields) if len(sheet.fields) > 3 else sheet.name)


class _Targets:
    """Every column by which a master's rows can be cited."""

    def __init__(self, masters: Mapping[str, Sheet]) -> None:
        self.all = [(own, own.fields[name]) for own in masters.values() for name in own.identifiers]
        self._names = [
            (plain_name(m.name).removesuffix("s"), plain_name(key.name)) for m, key in self.all
        ]
        self._distinct = np.array([key.distinct for _, key in self.all])
        # Any small number is among the keys 1, 2, 3, so only a name can tell that it cites one.
        self._sorts = np.array(["" if _counts_from_one(k) else k.sort for _, k in self.all], str)
        self._ends = np.array([_ends(key) for _, key in self.all], object).reshape(-1, 2)
        self._layouts = np.array([layout(master) for master, _ in self.all])
        self._masters = np.array([master.name for master, _ in self.all], str)
        self._hints: dict[str, Mask] = {}

    def _hinted(self, name: str) -> Mask:
        if name not in self._hints:
            named = plain_name(name)
            hints = [
                (len(table) > 1 and table in named) or (named.endswith(key) and key not in _GENERIC)
                for table, key in self._names
            ]
            self._hints[name] = np.array(hints, bool)
        return self._hints[name]

    def best(self, sheet: Sheet, field: Field) -> tuple[Sheet, Field] | None:
        if field.sort == "date" or field.distinct < 2 or (field.measure and field.decimals):
            return None
        hinted, alike = self._hinted(field.name), self._sorts == field.sort
        middle = np.searchsorted(field.rows_up_to, field.rows_up_to[-1] - field.filled // 2)
        value = field.trimmed[middle].as_py() if field.sort == "text" else field.values[middle]
        alike[alike] = (self._ends[alike, 0] <= value) & (value <= self._ends[alike, 1])
        other = (self._layouts != layout(sheet)) | (self._masters == sheet.name)
        large = self._distinct >= 0.8 * field.distinct
        numbers = np.flatnonzero((hinted | alike) & other & large)
        # A name counts for more than the matches, and those for more than a snug fit.
        likely = hinted + 0.1 * field.distinct / self._distinct
        best, most = None, 0.0
        for number in numbers[np.argsort(-likely[numbers], kind="stable")][:_MOST_TRIED]:
            if likely[number] + 0.98 <= most:
                break
            master, key = self.all[number]
            found = _matches(sheet, field, master, key, hinted[number] and master is not sheet)
            if found and found + likely[number] > most:
                best, most = (master, key), found + likely[number]
        return best


def _ends(key: Field) -> list[object]:
    ends = np.array([FIRST, key.size - 1])
    return list(key.trimmed.take(ends).to_pylist() if key.sort == "text" else key.values[ends])


def plain_links(sheets: Mapping[str, Sheet], masters: Mapping[str, Sheet]) -> dict[str, list[Link]]:
    """The references of one column, to one master."""
    targets = _Targets(masters)
    return {name: list(_plain_links(sheet, masters, targets)) for name, sheet in sheets.items()}


def _plain_links(sheet: Sheet, masters: Mapping[str, Sheet], targets: _Targets) -> Iterator[Link]:
    declared = {r.columns[0]: r for r in sheet.rows.table.references if len(r.columns) == 1}
    cited = {sheet.name}
    by_name: list[tuple[str, Sheet, Field]] = []
    for name, field in sheet.fields.items():
        if reference := declared.get(name):
            master = masters.get(reference.table)
            if master and reference.to[0] in master.fields:
                cited.add(master.name)
                yield Link(sheet, master, {name: reference.to[0]}, declared=True)
        elif target := targets.best(sheet, field):
            master, key = target
            if key.name == master.key:
                cited.add(master.name)
                yield Link(sheet, master, {name: key.name})
            else:
                by_name.append((name, master, key))
    # Beside a master's code, its name is a copy.
    for name, master, key in by_name:
        if master.name not in cited:
            cited.add(master.name)
            yield Link(sheet, master, {name: key.name})


def _matches(sheet: Sheet, field: Field, master: Sheet, key: Field, hinted: bool) -> float:
    """The share of the column's values that are that master's keys; 0 if it is no reference."""
    if key is field:
        return 0
    if field.name in sheet.identifiers:
        # Of two tables with one key, the one with fewer rows or columns extends the other.
        ours, theirs = ((s.length, len(s.fields), s.name) for s in (sheet, master))
        if ours >= theirs or not (hinted or field.sort == "text"):
            return 0
    if not hinted and field.sort != key.sort:
        return 0
    codes = sheet.sample.codes(field.name)[:PROBES]
    codes = codes[codes >= FIRST]
    if len(codes) < 5:
        codes = np.arange(FIRST, min(field.size, PROBES))
    found = matching(field, codes, key) >= FIRST
    if found.mean() < (0.9 if hinted else 0.96):
        return 0
    matched = np.unique(codes[found])
    return float(found.mean()) * (
        hinted or (len(matched) >= 3 and _no_accident(field, matched, key))
    )


def _counts_from_one(key: Field) -> bool:
    if key.sort == "text":
        return False
    low, high = key.values[FIRST], key.values[key.size - 1]
    return bool(low < 1000 and key.distinct >= 0.95 * (high - low + 1))


def _no_accident(field: Field, matched: Codes, key: Field) -> bool:
    """Any small whole number is among the keys 1, 2, 3, so these must be far from that."""
    if field.sort == "text":
        return True
    values, keys = field.values[matched], key.values[FIRST : key.size]
    if keys[0] >= 1000 and keys[0] > keys[-1] - keys[0]:
        return len(values) >= 5
    # Where the keys have gaps, the next number is seldom a key too.
    density = np.count_nonzero((keys >= values[0]) & (keys <= values[-1])) / (np.ptp(values) + 1)
    return bool(density < 0.8 and len(values) * -np.log(density) >= 30)
