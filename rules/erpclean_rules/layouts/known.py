"""The ERPs that have a layout: which one a source's names fit, and its tables as spelled there."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from erpclean_rules.checks.findings import Note
from erpclean_rules.config.layouts import layout_files
from erpclean_rules.config.options import one_or_many
from erpclean_rules.config.roles import roles
from erpclean_rules.core.errors import Invalid
from erpclean_rules.core.messages import Catalogue, listed
from erpclean_rules.core.resources import read_yaml
from erpclean_rules.layouts.reading import Entry, Reading
lazy from erpclean_rules.expressions.conditions import Condition

words = Catalogue(__file__)

# Gives a table's columns. It is called only for tables whose names fit.
Columns = Callable[[str], Collection[str]]
# Column names and string literals, which are all that a layout's conditions hold in words.
_SQL_WORD = re.compile(r"'[^']*'|[A-Za-z_]\w*")
_SQL_KEYWORDS = {"AND", "OR", "NOT", "IN", "IS", "NULL", "coalesce", "current_date"}


@dataclass(frozen=True)
class Layout:
    """One file under `erps`. docs/layouts.md describes its keys."""

    title: str
    tables: Mapping[str, Entry]
    schemas: Collection[str] = ()
    views: Collection[str] = ()
    dispensable: Collection[str] = ()
    conventions: Mapping[str, Any] = field(default_factory=dict)
    rules: Mapping[str, Any] = field(default_factory=dict)


@cache
def layouts() -> dict[str, Layout]:
    return {name: Layout(**read_yaml(path)) for name, path in layout_files().items()}


def _folded(name: str) -> str:
    return re.sub(r"[\s_]", "", name).casefold()


def _many(value: Any) -> list[Any]:
    return [] if value is None else list(one_or_many(value))  # type: ignore[call-overload]


def find_layout(
    names: Mapping[str, str], columns: Columns, only: str | None, preferred: Collection[str]
) -> Match | None:
    """The layout with the most marks met. `names` gives each table's name in the source."""
    tried = [layouts()[only]] if only else layouts().values()
    best = max((Match(one, names, columns, preferred) for one in tried), key=Match.marks)
    return best if only or best.marks() else None


class Match:
    """A layout laid over a source. Whatever the source lacks is left out."""

    def __init__(
        self, layout: Layout, names: Mapping[str, str], columns: Columns, preferred: Collection[str]
    ) -> None:
        self.layout = layout
        # From the layout's names to the source's.
        self.tables: dict[str, str] = {}
        self.columns: dict[str, dict[str, str]] = {}
        self.doubles: list[list[str]] = []
        prefixes = ["", "dbo", "public", *layout.schemas]
        spellings = {_folded(p + own): own for p in prefixes for own in layout.tables}
        found: dict[str, dict[str, dict[str, str]]] = {}
        for name, in_source in names.items():
            if own := spellings.get(_folded(in_source.rpartition(".")[2])):
                spelled = {column.casefold(): column for column in columns(name)}
                marks = layout.tables[own].get("marks", ())
                if spelled and all(mark.casefold() in spelled for mark in marks):
                    found.setdefault(own, {})[name] = spelled
        for own, every in found.items():
            fitting = {name: every[name] for name in every if name in preferred} or every
            if len(fitting) == 1:
                ((self.tables[own], self.columns[own]),) = fitting.items()
            elif "marks" in layout.tables[own]:
                self.doubles.append(list(fitting))

    def marks(self) -> int:
        return sum("marks" in self.layout.tables[own] for own in self.tables) + len(self.doubles)

    def reading(self) -> Reading:
        layout = self.layout
        reading = Reading({}, dict(layout.conventions), dict(layout.rules), title=layout.title)
        for names in self.doubles:
            reading.notes.append(Note(None, words("layout-double", tables=listed(names))))
        for own, entry in layout.tables.items():
            if own not in self.tables:
                continue
            reading.tables[self.tables[own]] = settings = self._constraints(own, entry)
            for option in (entry, entry.get("instead", {})):
                if "role" in option and (mapped := self._mapping(own, option)):
                    settings |= mapped
                    reading.rules |= option.get("rules", {})
                    break
            if "role" in entry and "role" not in settings and "marks" in entry:
                reading.notes.append(self._lacks(own, entry))
        return reading

    def _lacks(self, own: str, entry: Entry) -> Note:
        joined = dict.fromkeys(j.get("table", n) for n, j in entry.get("joins", {}).items())
        absent = [table for table in joined if table not in self.tables]
        key = "lacks-tables" if absent else "lacks-columns"
        return Note(self.tables[own], words(key, role=entry["role"], tables=listed(absent)))

    def _column(self, table: str, name: str) -> str | None:
        return self.columns.get(table, {}).get(name.casefold())

    def _pairs(self, pairs: Iterable[tuple[str, str | None, str | None]]) -> dict[str, str]:
        """Of (name in the layout, left, right): nothing if one that matters is absent."""
        kept = {}
        for name, left, right in pairs:
            if left and right:
                kept[left] = right
            elif name not in self.layout.dispensable:
                return {}
        return kept

    def _constraints(self, own: str, entry: Entry) -> Entry:
        def present(names: Iterable[str]) -> list[str]:
            return list(self._pairs((n, self._column(own, n), n) for n in names))

        references = []
        for wanted in entry.get("references", ()):
            master, columns = wanted["table"], _many(wanted["columns"])
            sides = zip(columns, _many(wanted.get("to", columns)), strict=True)
            found = self._pairs(
                (a, self._column(own, a), self._column(master, b)) for a, b in sides
            )
            if found:
                to = {} if list(found) == list(found.values()) else {"to": list(found.values())}
                references.append({"columns": list(found), "table": self.tables[master], **to})
        unique = list(filter(None, map(present, entry.get("unique", ()))))
        settings = {
            "key": present(entry.get("key", ())),
            "unique": unique,
            "references": references,
        }
        return {key: value for key, value in settings.items() if value}

    def _mapping(self, own: str, entry: Entry) -> Entry | None:
        # Each join's table, and under "" the table itself.
        reach, joins = {"": own}, {}
        for name, join in entry.get("joins", {}).items():
            if spelled := self._join(join.get("table", name), join, reach):
                reach[name], joins[name] = join.get("table", name), spelled
        fields = {}
        for name, wanted in entry["fields"].items():
            if parts := list(filter(None, (self._source(part, reach) for part in _many(wanted)))):
                fields[name] = parts if len(parts) > 1 else parts[0]
        if not {*roles()[entry["role"]].needs, *entry.get("needs", ())} <= {*fields, *joins}:
            return None
        mapped = {"only": self._condition(own, entry.get("only")), "joins": joins, "fields": fields}
        return {"role": entry["role"]} | {key: value for key, value in mapped.items() if value}

    def _join(self, table: str, join: Entry, reach: Mapping[str, str]) -> Entry | None:
        match = join["match"]
        if isinstance(match, list):
            match = {name.rpartition(".")[2]: name for name in match}
        pairs = self._pairs(
            (theirs, self._column(table, theirs), self._reached(ours, reach))
            for theirs, ours in match.items()
        )
        only = self._condition(table, join.get("only"))
        if not pairs or (join.get("needs_only") and not only):
            return None
        alike = all(theirs == ours.rpartition(".")[2] for theirs, ours in pairs.items())
        spelled = {
            "table": self.tables[table],
            "match": list(pairs.values()) if alike else pairs,
            "only": only,
            "optional": join.get("optional"),
        }
        return {key: value for key, value in spelled.items() if value}

    def _reached(self, name: str, reach: Mapping[str, str]) -> str | None:
        join, dot, column = name.rpartition(".")
        spelled = self._column(reach.get(join, ""), column)
        return spelled and join + dot + spelled

    def _source(self, part: str | Entry, reach: Mapping[str, str]) -> str | Entry | None:
        if isinstance(part, str):
            return self._reached(part, reach)
        if "column" in part:
            column = self._reached(part["column"], reach)
            return part | {"column": column} if column else None
        if "when" in part:
            when = self._condition(reach.get(part.get("of", ""), ""), part["when"])
            return part | {"when": when} if when else None
        return part

    def _condition(self, table: str, wanted: str | list[str] | None) -> str:
        """Those of the conditions whose columns the table has, joined with AND."""
        kept = []
        for text in _many(wanted):
            names = [w for w in _SQL_WORD.findall(text) if w[0] != "'" and w not in _SQL_KEYWORDS]
            spelled = {name: _in_sql(c) for name in names if (c := self._column(table, name))}
            if spelled.keys() == set(names):
                kept.append(_respelled(text, spelled))
        return " AND ".join(kept)


def _in_sql(column: str) -> str:
    """A column's name for a condition, quoted only where it must be."""
    try:
        if column.isidentifier() and list(Condition(f"{column} IN ('')").columns) == [column]:
            return column
    except Invalid:
        pass
    return '"' + column.replace('"', '""') + '"'


def _respelled(condition: str, names: Mapping[str, str]) -> str:
    return _SQL_WORD.sub(lambda word: names.get(word[0], word[0]), condition)
