"""A role that a table may have, while recognition works out its fields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from erpclean_rules.config.roles import roles
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.layouts.reading import Entry
from erpclean_rules.layouts.sheets import MOST, Sheet, best
from erpclean_rules.layouts.shelf import Shelf
from erpclean_rules.layouts.vocabulary import Patterns, State, vocabulary

words = Catalogue(__file__)
HEADER = "header"


@dataclass(eq=False)
class Draft:
    sheet: Sheet
    role: str
    fields: dict[str, Any] = field(default_factory=dict)
    joins: dict[str, Entry] = field(default_factory=dict)
    key: list[str] = field(default_factory=list)
    header: Sheet | None = None
    # Where each field that is one column comes from.
    origins: dict[str, tuple[Sheet, str]] = field(default_factory=dict)
    doubts: list[Text] = field(default_factory=list)
    # A status column whose values could not be read.
    unread: str | None = None

    def take(self, name: str, column: str, sheet: Sheet | None = None) -> None:
        sheet = sheet or self.sheet
        self.fields[name] = column if sheet is self.sheet else f"{HEADER}.{column}"
        self.origins[name] = (sheet, column)

    def drop(self, name: str) -> None:
        self.fields.pop(name, None)
        self.origins.pop(name, None)

    def codes(self, name: str) -> pa.Array:
        sheet, column = self.origins[name]
        return sheet.codes(column)

    def own(self, *names: str) -> list[str]:
        """The table's own columns behind these fields."""
        origins = [self.origins[name] for name in names if name in self.origins]
        return [column for sheet, column in origins if sheet is self.sheet]

    def combinations(self, *names: str) -> pa.Array:
        return self.sheet.combinations(*self.own(*names))

    def options(self, name: str, sheet: Sheet | None = None) -> dict[str, int]:
        """The columns that could be a field, and that no other field has."""
        sheet, signs = sheet or self.sheet, vocabulary().roles[self.role]
        patterns = (signs.fields if sheet is self.sheet else signs.header).get(name, ())
        found = sheet.candidates(patterns, roles()[self.role].fields[name].kind)
        if name == "sequence":
            # "Operation" may be the step's number, or what is done in it.
            found = {
                column: rank for column, rank in found.items() if sheet.holds(column, "number")
            }
        taken = [origin for other, origin in self.origins.items() if other != name]
        return {column: rank for column, rank in found.items() if (sheet, column) not in taken}

    def fill(self, without: Sequence[str] = ()) -> None:
        """Map every field that is still open: from the table, then from its header."""
        signs = vocabulary().roles[self.role]
        for sheet, wanted in ((self.sheet, signs.fields), (self.header, signs.header)):
            if sheet is None:
                continue
            for name, patterns in wanted.items():
                if name not in without and (name not in self.fields or name == "active"):
                    self._fill(name, patterns, sheet)
            for state in signs.states if sheet is self.sheet else signs.states[:1]:
                self._read(state, sheet)

    def _fill(self, name: str, patterns: Patterns, sheet: Sheet) -> None:
        options = self.options(name, sheet)
        if not (columns := best(options)):
            return
        kind = roles()[self.role].fields[name].kind
        any_will_do = len(columns) == 1 or kind == "text" or name == "active"
        if not any_will_do and not (kind == "code" and sheet.alike(columns)):
            self.doubts.append(words("two-columns", field=name, columns=listed(columns)))
        elif kind == "flag":
            for column in columns:
                self._add_flag(name, sheet.flag(column, patterns[options[column]], name), sheet)
        else:
            self.take(name, columns[0], sheet)

    def _add_flag(self, name: str, source: str | Entry, sheet: Sheet) -> None:
        if sheet is not self.sheet:
            column = f"{HEADER}.{source if isinstance(source, str) else source['column']}"
            source = column if isinstance(source, str) else source | {"column": column}
        if name not in self.fields:
            self.fields[name] = source
        elif name == "active":
            # A row is live only if all of its flags say so.
            before = self.fields[name]
            self.fields[name] = [*(before if isinstance(before, list) else [before]), source]

    def _read(self, state: State, sheet: Sheet) -> None:
        columns = sheet.candidates(state.headers, "text")
        for column in columns:
            if flags := sheet.state(column, state):
                for name in (name for name in flags if name in roles()[self.role].fields):
                    if name not in self.fields:
                        self.origins[name] = (sheet, column)
                    self._add_flag(name, flags[name], sheet)
                return
        self.unread = self.unread or next((c for c in columns if sheet.says(c, "status")), None)

    def is_complete(self) -> bool:
        needs = {*roles()[self.role].needs, *vocabulary().roles[self.role].needs}
        return needs <= self.fields.keys()

    def find_header(self, sheets: Shelf, fits: Callable[[Sheet], bool] = bool) -> str | None:
        """Join the one table that holds a row for each group of these lines. Gives the link."""
        signs = vocabulary().roles[self.role]
        ranks: dict[tuple[Sheet, str, str], tuple[bool, bool, float]] = {}
        for link in self.sheet.candidates(signs.link, "code"):
            codes = self.sheet.codes(link)
            for other, key, count in sheets.overlaps(codes, (HEADER, self.role), self._header_keys):
                cover = count / len(codes)
                if other is self.sheet or cover < MOST or not fits(other):
                    continue
                if other.identifies(*self._match(other, key, link)):
                    ranks[other, key, link] = (other.subject != self.role, other.is_copy, -cover)
        found = best(ranks)
        if len(tables := dict.fromkeys(other.name for other, _, _ in found)) > 1:
            self.doubts.append(words("two-headers", tables=listed(tables)))
        if len(tables) != 1:
            return None
        self.header, key, link = found[0]
        self.joins[HEADER] = {
            "table": self.header.name,
            "match": self._match(self.header, key, link),
        }
        return link

    def _header_keys(self, other: Sheet) -> list[str]:
        signs = vocabulary().roles[self.role]
        is_order = self.role in ("purchase", "sale")
        named = other.subject == self.role or (is_order and other.subject == "order")
        if not (named or other.subject == ""):
            return []
        if other.has("component thing?", *(["thing"] if is_order else [])):
            return []
        if not any(other.fitting(own, "code") for own in signs.header.values()) and not named:
            return []
        bare = vocabulary().patterns(["code|id"] if named else [])
        return list(other.candidates((*signs.link, *bare), "code"))

    def _match(self, header: Sheet, key: str, link: str) -> dict[str, str]:
        """The link, and the version too where both tables have one."""
        version = vocabulary().patterns(["version|revision|alternative bom|routing?"])
        theirs, ours = (best(sheet.candidates(version, "code")) for sheet in (header, self.sheet))
        if theirs and ours and header.distinct(key, theirs[0]) > header.distinct(key):
            return {key: link, theirs[0]: ours[0]}
        return {key: link}

    def entry(self) -> Entry:
        order = list(roles()[self.role].fields)
        fields = {name: self.fields[name] for name in sorted(self.fields, key=order.index)}
        settings: Mapping[str, Any] = {"role": self.role, "joins": self.joins, "fields": fields}
        return {key: value for key, value in settings.items() if value}
