"""Misspelt categories, codes that break their column's pattern, and words among numbers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from anyascii import anyascii
lazy from rapidfuzz.distance import OSA
lazy from rapidfuzz.process import cdist

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import (
    FIRST,
    STRAY,
    UNKNOWN,
    Codes,
    Field,
    Floats,
    at,
    position_in,
)
from erpclean_rules.discovery.mistakes import folded
from erpclean_rules.discovery.relations import FIRM, Relation, words
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.matching.near_codes import LOOKALIKES
from erpclean_rules.tables.stored import TEXT

# The most spellings that are compared, of the rare and of the common.
_COMPARED = 3000
_MOST_NEAR = 4
_DIGITS = re.compile("[0-9]+")
_DOUBLES = re.compile(r"(.)(?=\1)")
_HAN = re.compile("[\u4e00-\u9fff]+")
_LETTERS = {digit: letter for letter, digit in LOOKALIKES.items()}
_CLASSES = {"0123456789": "9", "ABCDEFGHIJKLMNOPQRSTUVWXYZ": "A", "abcdefghijklmnopqrstuvwxyz": "a"}
_SHAPE = str.maketrans({c: mark for members, mark in _CLASSES.items() for c in members})


def _translated(field: Field, classes: Sequence[str]) -> tuple[pa.Array, Codes]:
    """The values with each character of these classes as its mark, and which each value became.

    The bytes are translated in place of the text, which is a hundred times quicker than a pattern.
    """
    table = np.arange(256, dtype=np.uint8)
    for members in classes:
        table[list(members.encode())] = ord(_CLASSES[members])
    texts = field.texts[FIRST : field.size]
    valid, offsets, data = texts.buffers()
    marks = pa.py_buffer(table[np.frombuffer(data, np.uint8)])
    shapes = pa.Array.from_buffers(TEXT, len(texts), [valid, offsets, marks], offset=texts.offset)
    encoded = shapes.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


class _OddValues(Relation):
    """Judges each distinct value of a column once."""

    notable = False

    def __init__(self, sheet: Sheet, column: str, label: str) -> None:
        super().__init__(sheet, (column,), label)
        self.field = sheet.fields[column]
        self._support = np.where(np.arange(self.field.size) < FIRST, 0, 1e-3)
        self._mended: dict[int, list[str]] = {}

    def support(self, view: View) -> Floats:
        return at(self._support, view.codes(self.field.name), 1e-3)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        codes, inverse = np.unique(view.codes(column), return_inverse=True)
        mended = [self._mended.get(code, []) for code in codes.tolist()]
        for rank in range(max(map(len, mended), default=0)):
            texts = [own[rank] if rank < len(own) else None for own in mended]
            yield self.field.coded(pa.array(texts, TEXT))[inverse]


class Spelling(_OddValues):
    """Rare wordings that are a slip away from a common one. Their numbers are not compared."""

    rule = "spelling-variant"

    def __init__(self, sheet: Sheet, column: str) -> None:
        super().__init__(sheet, column, f"{column} keeps its spellings")
        masks, mask_of_value = _translated(self.field, list(_CLASSES)[:1])
        self.applies = len(masks) <= 0.6 * self.field.filled
        if not self.applies:
            return
        wordings = pc.replace_substring_regex(masks, "9+", "9").dictionary_encode()
        self._wordings = wordings.dictionary
        self._wording_of = wordings.indices.to_numpy()[mask_of_value]
        self._counts = np.bincount(self._wording_of, self.field.counts[FIRST:])
        self._usual = np.zeros(self.field.size, np.int64)
        order = np.argsort(-self._counts, kind="stable")
        common = order[:_COMPARED][self._counts[order[:_COMPARED]] >= 4]
        rare = order[::-1][:_COMPARED]
        rare = rare[self._counts[rare] <= self._counts.max() / 4]
        if len(common) and len(rare):
            self._compare(rare, common)

    def _compare(self, rare: Codes, common: Codes) -> None:
        odd, usual = (
            [text[:200] for text in folded(self._wordings.take(side))] for side in (rare, common)
        )
        distances = cdist(odd, usual, scorer=OSA.distance, score_cutoff=6, dtype=np.uint8)
        ratios = self._counts[common] / self._counts[rare][:, None]
        lengths = np.array([len(text) for text in usual])
        reach = 1 + np.minimum(lengths // 8, 2)
        # Keys differ by a letter on purpose, as one version does from the next.
        reach *= not self.field.keyed
        # A short table has few rows of any spelling, but a whole word is seldom so near another.
        word = np.array([len(text) >= 5 and text.isalpha() for text in usual])
        lone = (distances == 1) & word & (self._counts[rare] == 1)[:, None]
        # Short values are often one character apart on purpose, but not in these ways.
        fumbled, homophone = np.zeros((2, *distances.shape), bool)
        for own, other in zip(*np.nonzero((distances == 1) & (ratios >= 3)), strict=True):
            fumbled[own, other] = _fumbled(odd[own], usual[other], len(self._counts) <= 50)
            homophone[own, other] = _sounds_alike(odd[own], usual[other])
        near = (distances <= reach) & (ratios >= np.select([distances == 0, lone], [3, 5], 8))
        near |= (fumbled | homophone) & (reach > 0) & (self._counts[rare] <= 2)[:, None]
        # Where the common values are close to each other too, closeness is no sign of a slip.
        top = self._counts[common[:300]]
        among = cdist(usual[:300], usual[:300], scorer=OSA.distance, score_cutoff=3, dtype=np.uint8)
        close = (among <= reach[:300]) & (among > 0)
        original = ~(close & (top >= 8 * top[:, None])).any(axis=1)
        crowding = np.any(close[original] & (8 * top > top[original, None]), axis=1)
        crowded = max(crowding.mean(), np.average(crowding, weights=top[original]))
        # So too where many rare values are like no other: the list is an open one.
        single = self._counts[rare] <= 2
        open_list = np.count_nonzero(single & ~near.any(axis=1)) / (len(common) + 5)
        members = np.argsort(self._wording_of, kind="stable")
        starts = np.searchsorted(self._wording_of[members], np.arange(len(self._counts) + 1))
        for number in np.flatnonzero(near.any(axis=1)):
            # A character is likelier lost than changed into just that other one.
            cost = distances[number] - 0.4 * (fumbled[number] | homophone[number])
            cost -= 0.2 * (len(odd[number]) < lengths)
            best = int(np.where(near[number], cost, 255).argmin())
            against = min(1 + 0.7 * np.log(ratios[number, best]), 5.0)
            if distances[number, best] == 0:
                against = min(against + 2, FIRM)
            elif homophone[number, best]:
                # People's names are short, and often sound alike.
                against -= (len(usual[best]) < 4) * (len(common) > 12) * 3 + min(2 * open_list, 2)
            elif not fumbled[number, best]:
                short = max(4 - len(usual[best]), 0)
                stretch = 16 * (int(distances[number, best]) - 1) / max(len(usual[best]), 1)
                repeated = np.log(self._counts[rare[number]]) * min(original.sum() / 20, 0.6)
                against -= short + stretch + repeated + 6 * crowded + min(2 * open_list, 2)
            if against <= 0 and rare[number] in common:
                # A value in its own right, which would make the true slips look like its kind.
                continue
            own = members[starts[rare[number]] : starts[rare[number] + 1]] + FIRST
            kin = members[starts[common[best]] : starts[common[best] + 1]] + FIRST
            self._support[own] = -max(against, 0.2)
            self._usual[own] = self._counts[common[best]]
            wording = self._wordings[common[best]].as_py()
            for code in own[:200].tolist():
                self._mended[code] = self._reworded(code, wording, kin)

    def _reworded(self, code: int, wording: str, kin: Codes) -> list[str]:
        text = self.field.texts[code].as_py()
        numbers = _DIGITS.findall(unicodedata.normalize("NFKC", text))
        found = []
        if len(numbers) == wording.count("9"):
            parts = zip(wording.split("9"), [*numbers, ""], strict=True)
            found.append("".join(words + number for words, number in parts))
        if "9" in wording and not (found and len(found[0]) == len(text)):
            # The slip may have hit a digit, which only the column's other values can tell.
            kin = kin[self.field.counts[kin] > 1]
            common = kin[np.argsort(-self.field.counts[kin], kind="stable")[:_COMPARED]]
            found += _closest(text, self.field.texts.take(common).to_pylist())
        return found

    def describe(self) -> Text:
        return words("spelling", column=self.field.name)

    def explain(self, view: View, column: str) -> Message:
        codes = view.codes(column)
        rare = self._counts[self._wording_of[codes - FIRST]].astype(np.int64)
        return Message(words, "spelling-evidence", rare=rare, common=self._usual[codes])


def _fumbled(wrong: str, right: str, short_list: bool) -> bool:
    """Of two texts one slip apart, whether a character was doubled or swapped with the next.

    In a long list, as of people, both orders may be names.
    """
    doubled = len(wrong) > len(right) and _DOUBLES.sub("", wrong) == _DOUBLES.sub("", right)
    swapped = short_list and len(right) > 2 and sorted(wrong) == sorted(right)
    return (doubled or swapped) and "9" not in right and len(right) >= (4 if right.isascii() else 2)


def _sounds_alike(wrong: str, right: str) -> bool:
    """Whether a pinyin keyboard would offer one for the other, as 不绣钢 for 不锈钢."""
    if len(wrong) != len(right) or len(right) < 2 or right.isascii():
        return False
    differing = [a + b for a, b in zip(wrong, right, strict=True) if a != b]
    return all(_HAN.fullmatch(two) and anyascii(two[0]) == anyascii(two[1]) for two in differing)


def nearest(texts: Sequence[str], among: Sequence[str], reach: int) -> Iterator[Codes]:
    """For each text, the places of the closest. A changed character is likelier than a lost one."""
    distances = cdist(texts, among, scorer=OSA.distance, score_cutoff=reach, dtype=np.uint8)
    for text, own in zip(texts, distances, strict=True):
        near = np.flatnonzero(own <= reach)
        uneven = np.array([len(among[place]) != len(text) for place in near.tolist()], np.uint8)
        ranks = 2 * own[near] + uneven
        yield near[ranks == ranks.min(initial=255)][:_MOST_NEAR]


def _closest(text: str, among: Sequence[str]) -> list[str]:
    return [among[place] for place in next(nearest([text], among, reach=2))]


class Pattern(_OddValues):
    """Codes whose letters, digits and separators stand as in hardly any other."""

    rule = "pattern-broken"
    notable = True

    def __init__(self, sheet: Sheet, column: str) -> None:
        super().__init__(sheet, column, f"{column} keeps its pattern")
        shapes, shape_of = _translated(self.field, list(_CLASSES))
        counts = np.bincount(shape_of, self.field.counts[FIRST:])
        common = np.flatnonzero(counts >= max(4, 0.02 * self.field.filled))
        common = common[np.argsort(-counts[common], kind="stable")]
        self.shapes: list[str] = shapes.take(common).to_pylist()
        share = counts[common].sum() / self.field.filled
        coded = sum(counts[n] for n, s in zip(common, self.shapes, strict=True) if "9" in s)
        self.applies = bool(share >= 0.8 and coded >= 0.6 * self.field.filled)
        if not self.applies:
            return
        self._support[FIRST:][np.isin(shape_of, common)] = 0.5
        strict = share >= 0.95 and len(common) <= 4
        lengths = {_collapsed(shape) for shape in self.shapes}
        varying = len(lengths) < len(self.shapes)
        # Where values repeat, one of them may be what was meant.
        repeated = np.flatnonzero(np.isin(shape_of, common) & (self.field.counts[FIRST:] > 2))
        repeated = repeated[np.argsort(-self.field.counts[repeated + FIRST], kind="stable")]
        usual = self.field.texts.take(repeated[:_COMPARED] + FIRST).to_pylist()
        odd = np.flatnonzero(~np.isin(shape_of, common))
        odd = odd[np.argsort(counts[shape_of[odd]], kind="stable")[: 10 * _COMPARED]]
        texts = self.field.texts.take(odd + FIRST).to_pylist()
        mended = [self._fitting(text) for text in texts]
        mendable = np.bincount(shape_of[odd], [bool(own) for own in mended], len(counts))
        # A shape that has values which no slip explains is one in its own right.
        slipped = mendable >= 0.6 * np.bincount(shape_of[odd], minlength=len(counts))
        for value, text, fitted in zip(odd.tolist(), texts, mended, strict=True):
            if varying and _collapsed(text.translate(_SHAPE)) in lengths:
                continue
            against = np.log(counts[common[0]] / counts[shape_of[value]])
            if fitted and slipped[shape_of[value]]:
                self._mended[value + FIRST] = fitted
                self._support[value + FIRST] = -np.clip(against + 4 * (share - 0.8), 1, 5)
            elif strict:
                self._mended[value + FIRST] = _closest(text, usual)
                self._support[value + FIRST] = -np.clip(against - 2, 0.5, 4)

    def _fitting(self, text: str) -> list[str]:
        """The text in a common shape: by way of a look-alike only if nothing less will do."""
        for guesses in (0, 1):
            if found := [m for shape in self.shapes if (m := _fitted(text, shape, guesses))]:
                return found[:2]
        return []

    def variant(self, view: View) -> Codes:
        shapes = [text.translate(_SHAPE) for text in view.text(self.field.name).to_pylist()]
        return np.unique(shapes, return_inverse=True)[1]

    def describe(self) -> Text:
        return words("pattern", column=self.field.name, shapes=listed(self.shapes, most=4))


def _collapsed(shape: str) -> str:
    return re.sub("9+", "9", shape)


def _breaks(text: str) -> set[int]:
    """After how many letters and digits each word ends."""
    return set(accumulate(map(len, re.findall(r"[^\W_]+", text))))


def _fitted(text: str, shape: str, most_guesses: int) -> str | None:
    """The text in that shape, if only case, width, separators or look-alikes are in the way."""
    plain = [c for c in unicodedata.normalize("NFKC", text) if c.isalnum()]
    if len(plain) != sum(mark.isalnum() for mark in shape):
        return None
    # Words of other lengths are other words, and no blank has slipped.
    own, wanted = _breaks(text), _breaks(shape)
    if "aa" in shape and own - wanted and wanted - own:
        return None
    given, fitted, guesses = iter(plain), "", set()
    for mark in shape:
        character = next(given) if mark.isalnum() else mark
        if character.isdigit() != (mark == "9"):
            guesses.add(character)
            character = (LOOKALIKES if mark == "9" else _LETTERS).get(character, character)
        fitted += (
            character.upper() if mark == "A" else character.lower() if mark == "a" else character
        )
    return fitted if fitted.translate(_SHAPE) == shape and len(guesses) <= most_guesses else None


class Readable(Relation):
    """A column of numbers or dates, in which a few cells hold something else."""

    rule = "value-not-plain"
    notable = batches = False

    def __init__(self, sheet: Sheet, column: str) -> None:
        self.field = sheet.fields[column]
        super().__init__(sheet, (column,), f"{column} is a {self.field.sort}")
        offsets, shown = self.field.strays
        known = np.isfinite(shown).any(axis=0) | np.isin(offsets, self.field.placeholders)
        # A unit or a placeholder is no number, however many there are.
        self.tolerated = 2.0 if known.sum() >= 0.8 * len(offsets) else 0.05

    def _shown(self, view: View) -> Floats:
        offsets, shown = self.field.strays
        return np.pad(shown, [(0, 0), (0, 1)], constant_values=np.nan)[
            :, position_in(offsets, view.rows())
        ]

    def support(self, view: View) -> Floats:
        codes = view.codes(self.field.name)
        support = np.where(codes == STRAY, -FIRM, 1e-3 * (codes >= FIRST))
        if self.field.name in view.changed:
            support += 6 * (view.numbers(self.field.name) == self._shown(view)).any(axis=0)
        return support

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        for shown in self._shown(view):
            yield np.where(view.codes(column) == STRAY, self.field.coded(shown), UNKNOWN)

    def describe(self) -> Text:
        return words(f"readable-{self.field.sort}", column=self.field.name)


def text_relations(sheet: Sheet) -> Iterator[Relation]:
    for name, field in sheet.fields.items():
        if field.filled < 5:
            continue
        if field.sort != "text":
            yield Readable(sheet, name)
        else:
            yield from (r for r in (Spelling(sheet, name), Pattern(sheet, name)) if r.applies)
