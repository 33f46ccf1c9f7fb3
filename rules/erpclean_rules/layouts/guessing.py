"""Roles for an ERP that has no layout: suggested by names and headers, confirmed in the data."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import pyarrow as pa

from erpclean_rules.checks.findings import Note
from erpclean_rules.config.manufacturing import Mapped
from erpclean_rules.config.roles import roles
from erpclean_rules.core.caching import once
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.core.threads import are_many, side_by_side
from erpclean_rules.layouts.boms import ends_of, read_bom
from erpclean_rules.layouts.drafts import HEADER, Draft
from erpclean_rules.layouts.ends import read_by_values
from erpclean_rules.layouts.masters import MASTERS, read_item_masters
from erpclean_rules.layouts.reading import Entry, Reading
from erpclean_rules.layouts.records import ORDERS, adds_up, read_records, tells_what_is_open
from erpclean_rules.layouts.rivals import rivals
from erpclean_rules.layouts.sheets import MOST, NEARLY_ALL, Sheet, share, united
from erpclean_rules.layouts.shelf import Shelf
from erpclean_rules.layouts.vocabulary import mentions, vocabulary
from erpclean_rules.tables.table import Table

words = Catalogue(__file__)

# Fields that must agree with another role's, or else be left out.
_PAIRED = {
    ("bom", "child_bom"): ("bom", "bom"),
    ("work_order", "bom"): ("bom", "bom"),
    ("bom", "operation"): ("operation", "sequence"),
}


def guess(
    tables: Mapping[str, Table],
    open_tables: Collection[str],
    declared: Mapping[str, Sequence[Mapped]],
) -> Reading:
    """Find roles for the open tables. The declared ones are taken as they are."""
    return _Guess(tables, open_tables, declared).reading()


class _Guess:
    def __init__(
        self,
        tables: Mapping[str, Table],
        open_tables: Collection[str],
        declared: Mapping[str, Sequence[Mapped]],
    ) -> None:
        sheets = {name: Sheet(tables[name]) for name in sorted(tables) if tables[name].length}
        self.sheets = Shelf(sheets.values())
        self.open = [sheet for sheet in self.sheets if sheet.name in open_tables]
        self.declared = [
            _as_draft(sheets[name], mapped)
            for name, own in declared.items()
            for mapped in own
            if name in sheets and mapped.role in roles()
        ]
        self.drafts: list[Draft] = []
        self.notes: list[Note] = []

    def reading(self) -> Reading:
        self._read_item_codes()
        self._find_items()
        self._find_boms()
        self._find_the_rest()
        for draft in (*self._of("movement"), *self._of("reservation")):
            if not adds_up(draft, self._of("stock", declared=True)):
                self.drafts.remove(draft)
        self._settle_rivals()
        for draft in list(self.drafts):
            self._tie(draft)
        for draft in self._of("item"):
            self._confirm_made(draft)
        return self._written()

    def _read_item_codes(self) -> None:
        """What takes longest in a large source, and is needed in any case."""
        patterns = vocabulary().patterns(["thing thing?", "parent|component thing?"])
        wanted = [(s, column) for s in self.open for column in s.fitting(patterns, "code")]
        if any(sheet.subject in ("item", "bom") for sheet in self.open):
            rows = max(sheet.table.length for sheet in self.open)
            side_by_side(lambda origin: origin[0].codes(origin[1]), wanted, are_many(rows))

    def _of(self, role: str, declared: bool = False) -> list[Draft]:
        return [d for d in (*self.drafts, *(self.declared if declared else ())) if d.role == role]

    def _say(self, sheet: Sheet | None, text: Text) -> None:
        self.notes.append(Note(sheet.name if sheet else None, text))

    def _keys(self, role: str, name: str | None = None) -> pa.Array:
        name = name or roles()[role].needs[0]
        origins = tuple(d.origins[name] for d in self._of(role, declared=True) if name in d.origins)
        return once(self, origins, lambda: united(sheet.codes(column) for sheet, column in origins))

    def _share(self, codes: pa.Array, among: pa.Array) -> float:
        """Kept with both arrays, so that their ids stay theirs."""
        return once(self, (id(codes), id(among)), lambda: (share(codes, among), codes, among))[0]

    def _are_items(self, codes: pa.Array) -> bool:
        return self._share(codes, self._item_keys) >= MOST

    def _find_items(self) -> None:
        if not any(draft.role == "item" for draft in self.declared):
            self.drafts += read_item_masters(self.open, self.sheets)
            self._settle_rivals()
        self._item_keys = self._keys("item")

    def _find_boms(self) -> None:
        masters = [draft.sheet for draft in self.drafts]
        for sheet in self.open:
            if sheet in masters:
                continue
            draft = read_bom(sheet, self.sheets, self._are_items)
            if not draft or not draft.fields:
                draft = read_by_values(sheet, self._of("item", declared=True)) or draft
            if not draft:
                continue
            if not draft.fields:
                self._say(sheet, words("left-alone", role="bom", why=draft.doubts[0]))
            elif self._lies_in_items(draft):
                self.drafts.append(draft)
        if not self._of("bom", declared=True):
            explained = {note.table for note in self.notes}
            for sheet in self.open:
                if sheet.subject == "bom" and sheet.name not in explained:
                    self._say(sheet, words("left-alone", role="bom", why=words("no-ends")))

    def _lies_in_items(self, bom: Draft) -> bool:
        """Where a BOM and the item master do not meet, one of them is not what it seems."""
        masters = self._of("item", declared=True)
        if not masters:
            return not self._mixes_ids(bom)
        ends = [bom.codes(end) for end in ("parent", "component") if end in bom.origins]
        others = (m.sheet.codes(c) for m in masters for c in m.options("item"))
        for keys in chain([self._item_keys], others):
            missing = [(1 - self._share(end, keys)) * len(end) for end in ends]
            few_missing = all(
                m <= max(2, MOST * len(e)) for m, e in zip(missing, ends, strict=True)
            )
            nearly_all = sum(missing) <= MOST * max(map(len, ends))
            if few_missing and (nearly_all or share(ends_of(bom), keys) >= MOST):
                return True
        names = listed(master.sheet.name for master in masters)
        if bom.sheet.subject == "bom" and not self._of("bom") and self._of("item"):
            self.drafts = [draft for draft in self.drafts if draft.role != "item"]
            self._item_keys = self._keys("item")
            self._say(None, words("not-its-master", masters=names, bom=bom.sheet.name))
            return True
        self._say(bom.sheet, words("left-alone", role="bom", why=words("not-items", masters=names)))
        return False

    def _mixes_ids(self, bom: Draft) -> bool:
        """Products and materials numbered apart: joining such ids would invent edges."""
        ends = [bom.origins[end] for end in ("parent", "component") if end in bom.origins]
        named = [sheet for sheet in self.sheets if sheet.subject == "item" and not sheet.is_copy]
        if len(named) < 2 or not all(sheet.is_integer(column) for sheet, column in ends):
            return False
        why = words("two-id-ranges", tables=listed(sheet.name for sheet in named))
        self._say(bom.sheet, words("left-alone", role="bom", why=why))
        return True

    def _find_the_rest(self) -> None:
        for sheet in self.open:
            taken = {d.role for d in self.drafts if d.sheet is sheet or d.header is sheet}
            found = read_records(sheet, self.sheets, bool(taken)) if taken <= {"item"} else []
            if len(found) > 1:
                self._say(sheet, words("two-roles", roles=listed(d.role for d in found)))
            else:
                self.drafts += found

    def _settle_rivals(self) -> None:
        """Two tables with the same rows in one role: a copy gives way, or else both do."""
        lost: set[Draft] = set()
        for first, second in rivals(self.drafts):
            copies = [draft for draft in (first, second) if draft.sheet.is_copy]
            losers = copies if len(copies) == 1 else [first, second]
            if not lost.issuperset(losers):
                names = listed(draft.sheet.name for draft in (first, second))
                if len(losers) == 1:
                    self._say(losers[0].sheet, words("a-copy", tables=names, role=first.role))
                else:
                    self._say(None, words("two-tables", tables=names, role=first.role))
                lost.update(losers)
        self.drafts = [draft for draft in self.drafts if draft not in lost]

    def _tie(self, draft: Draft) -> None:
        """A field that names another role's rows must do so in the data, or it is left out."""
        for name, (sheet, column) in list(draft.origins.items()):
            refers = roles()[draft.role].fields[name].refers
            role, key = _PAIRED.get((draft.role, name), (refers, None))
            if not role:
                continue
            keys = self._keys(role, key)
            if not len(keys) and not key:
                continue
            options = draft.options(name, sheet)
            fitting = (c for c in (column, *options) if self._share(sheet.codes(c), keys) >= MOST)
            found = next(fitting, None)
            if found and found != column and draft.role != "bom":
                draft.take(name, found, sheet)
            elif found != column and not self._through_master(draft, name, role):
                if name in ("parent", "component") and draft.role == "bom":
                    continue
                draft.drop(name)
                if not draft.is_complete() and draft in self.drafts:
                    self.drafts.remove(draft)
                    masters = listed(d.sheet.name for d in self._of(role, declared=True))
                    why = words("not-items", masters=masters)
                    self._say(draft.sheet, words("left-alone", role=draft.role, why=why))

    def _through_master(self, draft: Draft, name: str, role: str) -> bool:
        """One table may name items by id and another by code: the master has both."""
        key = roles()[role].needs[0]
        masters = self._of(role, declared=True)
        if role not in MASTERS or len(masters) != 1 or not masters[0].own(key):
            return False
        master, source = masters[0], draft.fields[name]
        for other in master.options(key):
            fits = share(draft.codes(name), master.sheet.codes(other)) >= MOST
            if fits and master.sheet.identifies(other) and isinstance(source, str):
                join = f"{name}_master"
                draft.joins[join] = {"table": master.sheet.name, "match": {other: source}}
                draft.fields[name] = f"{join}.{master.own(key)[0]}"
                return True
        return False

    def _confirm_made(self, master: Draft) -> None:
        """A type such as "finished good" means "made" only where such items have BOMs."""
        if "made" not in master.origins:
            return
        sheet, column = master.origins["made"]
        if sheet.says(column, "makebuy", "made", "bought", "purchase"):
            return
        if any(mentions(value) == {"made"} for value in sheet.counts(column)["value"].to_pylist()):
            return
        state = vocabulary().states["supply"]
        made = sheet.codes_where(master.own("item")[0], column, state, "made")
        if share(made, self._keys("bom", "parent")) < MOST:
            master.drop("made")

    def _written(self) -> Reading:
        reading = Reading(notes=self.notes)
        for draft in self.drafts:
            sheet = draft.sheet
            self.notes += [Note(sheet.name, doubt) for doubt in draft.doubts]
            if draft.role in ORDERS and not tells_what_is_open(draft):
                reading.rules["order-overdue"] = "off"
                self._say(sheet, words("status-unread"))
            if any(sheet.says(column, "week") for column in draft.own("lead_time")):
                # That rule compares with days.
                reading.rules["item-lead-time-unrealistic"] = "off"
            if sheet.name in reading.tables:
                reading.tables[sheet.name]["also"] = [draft.entry()]
                continue
            key = draft.key or _row_id(draft)
            reading.tables[sheet.name] = ({"key": key} if key else {}) | draft.entry()
            if draft.header:
                match = draft.joins[HEADER]["match"]
                reading.tables.setdefault(draft.header.name, {"key": list(match)})
                link = _reference(list(match.values()), draft.header, list(match))
                reading.tables[sheet.name]["references"] = [link]
        for sheet in self.open:
            if sheet.name not in reading.tables and (found := self._item_references(sheet)):
                reading.tables[sheet.name] = {"references": found}
        return reading

    def _item_references(self, sheet: Sheet) -> list[Entry]:
        """A table of no known role still names items, and those must exist."""
        masters = [master for master in self._of("item", declared=True) if master.own("item")]
        if len(masters) != 1 or sheet.is_copy:
            return []
        columns = sheet.candidates(vocabulary().patterns(["thing thing"]), "code")
        return [
            _reference([column], masters[0].sheet, masters[0].own("item"))
            for column in columns
            if share(sheet.codes(column), self._item_keys) >= NEARLY_ALL
        ]


def _reference(columns: list[str], master: Sheet, to: list[str]) -> Entry:
    return {"columns": columns, "table": master.name, "to": to}


def _as_draft(sheet: Sheet, mapped: Mapped) -> Draft:
    draft = Draft(sheet, mapped.role or "")
    for name, column in mapped.fields.items():
        if isinstance(column, str) and column in sheet.meanings:
            draft.take(name, column)
    return draft


def _row_id(draft: Draft) -> list[str]:
    sheet = draft.sheet
    ids = sheet.candidates(vocabulary().row_id, "code")
    return [c for c in ids if sheet.identifies(c) and c not in draft.own("bom", "position")][:1]
