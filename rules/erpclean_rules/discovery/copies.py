"""Codes and names that repeat what stands elsewhere: in a master, or in another cell of the row."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.fields import (
    FIRST,
    UNKNOWN,
    Codes,
    Field,
    Floats,
    at,
    matching,
    recoded,
)
from erpclean_rules.discovery.relations import Exact, words
from erpclean_rules.discovery.sheets import Sheet, View, overrides
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import TEXT, Mask

_PROBES = 1000
_TAIL = r"^(?P<head>.*?)(?P<digits>\d{1,15})\s*$"


class Copy(Exact):
    rule = "dependency-broken"

    def __init__(self, sheet: Sheet, column: str, other: str) -> None:
        super().__init__(sheet, (column, other), f"{column} = {other}")
        self._own: Codes = np.empty(0, np.int64)

    def _expected(self, view: View) -> Codes:
        field, source = map(self.sheet.field, self.names)
        if len(self._own) < source.grown:
            added = recoded(source, np.arange(len(self._own), source.grown), field)
            self._own = np.concatenate([self._own, added])
        return self._own.take(view.codes(self.names[1]))

    def verdict(self, view: View) -> tuple[Mask, Mask]:
        codes, expected = view.codes(self.names[0]), self._expected(view)
        return codes == expected, (expected >= FIRST) & (codes != UNKNOWN)

    def solve(self, view: View, column: str) -> Iterator[Codes]:
        field, source = map(self.sheet.field, self.names)
        own = column == field.name
        yield self._expected(view) if own else recoded(field, view.codes(field.name), source)

    def variant(self, view: View) -> Floats:
        return overrides(self.sheet.fields[self.names[0]], view.codes(self.names[0]))

    def statement(self) -> Text:
        return words("formula", formula=" = ".join(self.names))

    def explain(self, view: View, column: str) -> Message:
        other = self.names[1]
        return Message(words, "copy-evidence", other=other, value=view.text(other), **self.counts())


def copies(sheet: Sheet) -> Iterator[Copy]:
    """Quantities and dates are left to formulas and offsets."""
    view = sheet.sample.head(_PROBES)
    own = [field for field in sheet.fields.values() if field.sort != "date" and field.distinct > 1]
    for other, borrowed in sheet.borrowed.items():
        source = borrowed.field
        for field in own if borrowed.origin in ("master", "part") else ():
            coded = field.sort == "text" or field.keyed or source.keyed or source is field
            if not coded or field.sort != source.sort or field.name in sheet.own(other):
                continue
            if _alike(view, field, other):
                yield Copy(sheet, field.name, other).weigh(sheet.sample)


def _alike(view: View, field: Field, other: str) -> bool:
    ours, theirs = view.codes(field.name), view.codes(other)
    known = (ours >= FIRST) & (theirs >= FIRST)
    if known.sum() < 10:
        return False
    source = view.sheet.field(other)
    ours, theirs = ours[known], theirs[known]
    if field.sort == "text":
        a, b = field.trimmed.take(ours[:20]), source.trimmed.take(theirs[:20])
        if pc.equal(a, b).true_count < 5:
            return False
    theirs = matching(source, theirs, field)
    same, by_chance = np.mean(ours == theirs), np.mean(ours == np.roll(theirs, 1))
    return bool(same >= 0.8 and 1 - same < 0.3 * (1 - by_chance))


class Numbering(Exact):
    """A code that ends in the row's number, or a fixed step from it, as SO43659 does."""

    rule = Copy.rule

    def __init__(self, sheet: Sheet, column: str, number: str, step: float) -> None:
        super().__init__(sheet, (column, number), f"{column} ends in {number}")
        self._code, self._number, self._step = sheet.fields[column], sheet.fields[number], step
        heads, digits = _split(self._code.text(sheet.sample.head(_PROBES).codes(column)))
        self._width = pc.mode(pc.utf8_length(digits))[0]["mode"].as_py()
        if not pc.any(pc.starts_with(digits, "0")).as_py():
            self._width = 0
        usual = max(pc.value_counts(heads.drop_null()).to_pylist(), key=lambda own: own["counts"])
        self._head = usual["values"] if usual["counts"] >= 0.9 * len(heads) else None
        self._tails = np.empty(0)

    def verdict(self, view: View) -> tuple[Mask, Mask]:
        added = self._code.texts[len(self._tails) :]
        self._tails = np.concatenate([self._tails, _tails(added)])
        codes, numbers = view.codes(self._code.name), view.numbers(self._number.name)
        return self._tails[codes] == numbers + self._step, (codes != UNKNOWN) & ~np.isnan(numbers)

    def solve(self, view: View, column: str) -> Iterator[Codes]:
        if column == self._number.name:
            yield self._number.coded(
                at(self._tails, view.codes(self._code.name), np.nan) - self._step
            )
            return
        numbers = pa.array(view.numbers(self._number.name) + self._step, from_pandas=True)
        digits = pc.utf8_lpad(numbers.cast(pa.int64(), safe=False).cast(TEXT), self._width, "0")
        heads = _split(view.text(column))[0]
        heads = heads if self._head is None else pa.array([self._head] * len(view), TEXT)
        yield self._code.coded(joined_text([heads, digits], ""))

    def statement(self) -> Text:
        number = self._number.name
        if self._step:
            number += f" {'−+'[bool(self._step > 0)]} {abs(self._step):.0f}"
        return words("numbering", column=self._code.name, number=number)


def _split(texts: pa.Array) -> list[pa.Array]:
    return [part.cast(TEXT) for part in pc.extract_regex(texts, _TAIL).flatten()]


def _tails(texts: pa.Array) -> Floats:
    return np.asarray(_split(texts)[1].cast(pa.float64()).to_numpy(zero_copy_only=False))


def numberings(sheet: Sheet) -> Iterator[Numbering]:
    varied = [field for field in sheet.fields.values() if field.distinct >= 20]
    numbers = [field for field in varied if field.sort == "number" and field.identifies][:12]
    view = sheet.sample.head(40)
    for code in [field for field in varied if field.sort == "text"][:12] if numbers else ():
        tails = _tails(view.text(code.name))
        for number in numbers if np.isfinite(tails).sum() >= 20 else ():
            steps = tails - view.numbers(number.name)
            usual = np.sort(steps)[np.isfinite(steps).sum() // 2 - 1]
            if len(np.unique(tails[steps == usual])) >= 10 and np.mean(steps == usual) >= 0.8:
                yield Numbering(sheet, code.name, number.name, usual).weigh(sheet.sample)
                break
