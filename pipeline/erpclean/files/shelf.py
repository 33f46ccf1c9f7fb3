"""Which files and sheets of a source are tables, and what they are called."""

import re
import threading
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from erpclean.config.files import FileSettings
from erpclean.files import limits
from erpclean.files.grid import filled
from erpclean.files.names import file_name, folded, matching
from erpclean.files.own_outputs import is_own_output
from erpclean.files.shaping import heading
from erpclean.files.sheets import Sheet, Workbook, is_workbook
from erpclean.storage.source import MissingTable, UnreadableTable
from erpclean_rules.core.errors import suggestion
from erpclean_rules.core.messages import Catalogue, Text, listed

words = Catalogue(__file__)

_ENDING = re.compile(r"\.((csv|tsv|txt)(\.gz)?|xls[xmb]?|ods|parquet)$", re.I)
_WORKBOOK = re.compile(r"\.(xls[xmb]?|ods)$", re.I)
# Read only when named: a README, and what erpclean itself wrote.
_ON_REQUEST = re.compile(r"^erpclean[-_.]|\.txt(\.gz)?$", re.I)
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|工作表)\s*\d*$", re.I)
# A sheet that was loaded to see its header is kept for its rows, up to this many cells in all.
_KEPT_CELLS = 5_000_000


@dataclass(frozen=True)
class Place:
    path: Path
    sheet: str | None = None


def _stem(path: Path) -> str:
    return _ENDING.sub("", file_name(path)).strip()


class Shelf:
    """The files of a source. A workbook is opened only when its sheets matter."""

    def __init__(self, path: Path, settings: FileSettings) -> None:
        self.settings = settings
        if path.is_dir():
            seen = (file for file in path.iterdir() if not file.name.startswith(("~$", ".")))
            self.files = sorted(f for f in seen if _ENDING.search(f.name) and f.is_file())
            cleaned = {f"clean_{_stem(file)}" for file in self.files}
            usual = [f for f in self.files if not _ON_REQUEST.search(f.name)]
            usual = [file for file in usual if _stem(file) not in cleaned]
            others = [file for file in usual if not is_own_output(file)]
            # Whoever names a folder that holds nothing but exports asks for them.
            exports = [file for file in usual if _stem(file).startswith("clean_")]
            self.offered = others or exports or usual
            self._own = [file_name(file) for file in usual if file not in self.offered]
        else:
            self.files = self.offered = [path]
            self._own = []
        self._lock = threading.RLock()
        self._workbook = lru_cache(maxsize=2)(Workbook)
        self._kept: dict[Place, Sheet] = {}
        self._headers: dict[Place, list[str]] = {}
        self._sheets: dict[Path, tuple[list[str], list[str]]] = {}
        self._tables: dict[str, Place] | None = None

    def tables(self) -> dict[str, Place]:
        """The tables that are cleaned unasked."""
        with self._lock:
            if self._tables is None:
                self._tables = self._name_tables()
            return self._tables

    def _name_tables(self) -> dict[str, Place]:
        stems = Counter(folded(_stem(file)) for file in self.offered)
        choices: list[tuple[Place, str, str]] = []
        for file in self.offered:
            twin = stems[folded(_stem(file))] > 1
            own = file_name(file).replace(".", "_") if twin else _stem(file)
            sheets = self._table_sheets(file) if _WORKBOOK.search(file.name) else []
            if len(sheets) < 2:
                choices.append((Place(file, next(iter(sheets), None)), own, own))
                continue
            for sheet in sheets:
                both = f"{own}_{sheet.strip()}"
                short = both if _UNNAMED_SHEET.match(sheet) else sheet.strip()
                choices.append((Place(file, sheet), short, both))
        count = Counter(folded(short) for _, short, _ in choices)
        tables: dict[str, Place] = {}
        for place, short, full in choices:
            name = short if count[folded(short)] == 1 else full
            while name in tables:
                name += "_"
            tables[name] = place
        return tables

    def _sheet_names(self, file: Path) -> tuple[list[str], list[str]]:
        """All of a workbook's sheets, and those that are not hidden. None for other files."""
        if file not in self._sheets:
            book = self._workbook(file) if is_workbook(file) else None
            self._sheets[file] = (book.sheets, book.visible or book.sheets) if book else ([], [])
        return self._sheets[file]

    def _table_sheets(self, file: Path) -> list[str]:
        """The visible sheets, less empty ones and, beside a wider one, notes in a single column."""
        try:
            sheets = self._sheet_names(file)[1]
            if self.settings.sheet:
                return matching(self.settings.sheet, sheets)[:1]
            if len(sheets) < 2:
                return sheets
            widths = {sheet: len(self._header(Place(file, sheet))) for sheet in sheets}
        except UnreadableTable:
            # It is said when the file is read, if it is wanted at all.
            return []
        return [s for s in sheets if widths[s] >= min(max(widths.values()), 2) > 0] or sheets[:1]

    def _header(self, place: Place) -> list[str]:
        if place not in self._headers:
            sheet = self.sheet(place, keep=True)
            self._headers[place] = filled(heading(sheet, FileSettings()).header)
        return self._headers[place]

    def sheet(self, place: Place, keep: bool = False) -> Sheet:
        with self._lock:
            sheet = self._kept.pop(place, None)
        sheet = sheet or self._workbook(place.path).sheet(place.sheet or "")
        with self._lock:
            if keep and sum(kept.size for kept in self._kept.values()) < _KEPT_CELLS:
                self._kept[place] = sheet
        return sheet

    def find(self, name: str, sheet: str | None, columns: Collection[str]) -> Place:
        """A table by its file's name, with or without the ending, or by its sheet's."""
        if self._tables and name in self._tables and not sheet:
            place = self._tables[name]
            return place if place.sheet else self._within(place.path, None, columns)
        for files in (self.offered, self.files):
            named = [file for file in files if file_name(file).casefold() == name.casefold()]
            stems = matching(name, map(_stem, files))
            if len(found := named or [file for file in files if _stem(file) in stems]) == 1:
                return self._within(found[0], sheet, columns)
            if found:
                both = listed(file_name(file) for file in found)
                raise UnreadableTable(words("twins", files=both, example=file_name(found[0])))
        places = [self.tables()[own] for own in matching(name, self.tables())]
        for file in [] if places else filter(lambda f: _WORKBOOK.search(f.name), self.offered):
            with suppress(UnreadableTable):
                sheets = self._sheet_names(file)[0]
                places += [Place(file, own) for own in matching(sheet or name, sheets)]
        if len(places) > 1:
            both = listed(file_name(place.path) for place in places)
            raise UnreadableTable(words("twins", files=both, example=file_name(places[0].path)))
        if not places:
            raise MissingTable(words("no-table", table=name, hint=suggestion(name, self.tables())))
        return places[0] if places[0].sheet else self._within(places[0].path, sheet, columns)

    def _within(self, file: Path, sheet: str | None, columns: Collection[str]) -> Place:
        every, visible = self._sheet_names(file)
        if not every:
            if is_workbook(file):
                raise limits.refusal("broken-workbook", file_name(file))
            return Place(file)
        if sheet := sheet or self.settings.sheet:
            if not (named := matching(sheet, every)):
                raise limits.refusal(
                    "no-sheet", file_name(file), sheet=sheet, hint=suggestion(sheet, every)
                )
            return Place(file, named[0])
        sheets = self._table_sheets(file) or visible
        sheets = matching(_stem(file), sheets) or sheets
        if len(sheets) > 1:
            wanted = set(map(folded, columns))
            held = {s: len(wanted & set(map(folded, self._header(Place(file, s))))) for s in sheets}
            sheets = [own for own in sheets if held[own] == max(held.values())]
        if len(sheets) > 1:
            raise limits.refusal(
                "which-sheet", file_name(file), sheets=listed(sheets), example=sheets[0]
            )
        return Place(file, sheets[0])

    def passed_over(self, place: Place) -> Iterator[Text]:
        """Where tables were chosen unasked, notes on what holds something and was not."""
        every = list((self._tables or {}).values())
        if self._own and place in every[:1]:
            yield words("own-passed-over", files=listed(self._own))
        chosen = [own for own in every if own.path == place.path]
        if place not in chosen[:1] or place.sheet is None:
            return
        others = (Place(place.path, sheet) for sheet in self._sheet_names(place.path)[0])
        unread = [own.sheet for own in others if own not in chosen and self._headers.get(own, True)]
        if unread:
            yield words("sheets-passed-over", file=file_name(place.path), sheets=listed(unread))
