"""The columns that tell a table's rows apart, declared or not."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import FIRST, Field, Floats
from erpclean_rules.discovery.relations import Relation, words
from erpclean_rules.discovery.sheets import Groups, Sheet, View, joined_codes

# Whole numbers under such a name are labels, whose size means nothing.
_NAMES_A_CODE = r"(?:[a-z](?:ID|Id|No|Code|Key)|(?i:(?:^|[\W_])(?:id|no|nr|code|key))|[号码])\W*$"
_PROBED_ROWS = 5000
_MOST_SERIES = 5


class Key(Relation):
    rule = "key-repeated"
    batches = False
    tolerated = 0.02

    def __init__(self, sheet: Sheet, columns: Sequence[str]) -> None:
        super().__init__(sheet, columns, f"{', '.join(columns)} is unique")
        self.blames, self._groups = (columns[-1],), Groups(sheet, columns)
        self._counts = np.bincount(self._groups.of(sheet.whole()), minlength=self._groups.count)
        self._counts[0] = 0

    def support(self, view: View) -> Floats:
        groups = self._groups.of(view)
        own = groups == self._groups.of(View(self.sheet, view.offsets)) if view.changed else True
        against = min(np.log(self._groups.count) - 1.5, 4)
        return np.where(self._counts[groups] > own, -against, 1e-3 * (groups > 0))

    def describe(self) -> Text:
        return words("key" if len(self.names) == 1 else "joint-key", column=listed(self.names))

    def explain(self, view: View, column: str) -> Message:
        rows = self._counts[self._groups.of(view)]
        return Message(words, "key-evidence", rows=rows, column=listed(self.names), **self.counts())


def find_key(sheet: Sheet) -> Iterator[Key]:
    """Settle `sheet.key`. An undeclared key is a relation too, which a repeated value breaks."""
    table, fields = sheet.rows.table, sheet.varied
    for name in {*table.key, *(n for r in table.references for n in r.columns)} & {*sheet.fields}:
        sheet.fields[name].keyed = True
    for field in fields:
        if field.sort == "number" and not field.decimals and re.search(_NAMES_A_CODE, field.name):
            field.keyed = True
    unique = [f for f in fields if f.distinct >= max(0.98 * sheet.length - (sheet.length >= 30), 3)]
    declared = [field.name for field in fields if field.name in table.key]
    if len(declared) == 1 and (len(table.key) == 1 or sheet.fields[declared[0]] in unique):
        sheet.key = declared[0]
    elif found := [f for f in fields[:3] if f in unique and _could_be_key(f, f is fields[0])]:
        key = found[0]
        sheet.key, key.keyed = key.name, True
        if not table.key and sheet.length >= 30 and (key is fields[0] or key.sort == "number"):
            yield Key(sheet, [key.name])
    elif fields and not table.key and (pair := _document_and_line(sheet)):
        yield Key(sheet, pair)
    # Rows are cited by a number or a name too, beside their key.
    others = [f.name for f in fields[:4] if f in unique and (f.sort == "text" or f.one_width)]
    sheet.identifiers = list(dict.fromkeys(filter(None, [sheet.key, *others])))


def _could_be_key(field: Field, first: bool) -> bool:
    if field.sort == "number":
        values = field.values[FIRST:]
        serial = np.median(np.diff(values)) <= (10 if first else 1)
        return not field.decimals and bool(serial or (first and field.one_width))
    return field.sort == "text" and is_code(field)


def is_code(field: Field) -> bool:
    if field.sort != "text":
        return field.identifies
    return not is_worded(field) or _is_series(field)


def _some_texts(field: Field) -> pa.Array:
    return field.texts[FIRST : field.size : max(field.distinct // 500, 1)]


def is_worded(field: Field) -> bool:
    """Names repeat by chance, and have blanks in them or no letters of the Latin alphabet."""
    terse = pc.match_substring_regex(_some_texts(field), r"^\s*[!-~]{1,40}\s*$")
    return bool(pc.mean(terse).as_py() < 0.9)


def _is_series(field: Field) -> bool:
    """Numbers with one of a few words before them, as 记-0042 and INV 0042 have."""
    texts = _some_texts(field)
    numbered = texts.filter(pc.match_substring_regex(texts, r"^\D{1,8}[-/\d]*\d\D{0,2}$"))
    series = pc.replace_substring_regex(numbered, r"\d+", "9").value_counts().field("counts")
    return bool(np.sort(series.to_numpy())[-_MOST_SERIES:].sum() >= max(0.9 * len(texts), 50))


def _document_and_line(sheet: Sheet) -> list[str] | None:
    """The first column with another that numbers its lines, from the same start in each."""
    document, *others = sheet.varied
    if sheet.length < 100 or document.distinct < 20 or not is_code(document):
        return None
    for line in others[:3]:
        counted = line.sort != "date" and line.distinct >= 3
        starts = counted and abs(line.counts[FIRST:][:3].max() / document.distinct - 1) < 0.08
        if starts and uniqueness(sheet, names := [document.name, line.name]) >= 0.98:
            line.keyed = True
            return names
    return None


def uniqueness(sheet: Sheet, columns: Sequence[str]) -> float:
    """The share of rows that these columns tell apart, among the first values of the first."""
    fields = [sheet.fields[name] for name in columns]
    rows = fields[0].lowest(_PROBED_ROWS)
    joined = joined_codes([f.codes[rows] for f in fields], [f.size for f in fields])
    return len(np.unique(joined[joined > 0])) / max(int(np.count_nonzero(joined)), 1)
