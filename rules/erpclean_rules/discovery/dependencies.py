"""Columns that decide another, or decide whether it is filled in."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from erpclean_rules.checks.findings import Message, PerRow
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import BLANK, FIRST, MOMENT, UNKNOWN, Codes, Floats, at
from erpclean_rules.discovery.pairs import Grouping, Survey
from erpclean_rules.discovery.relations import FIRM, Relation, weight, words
from erpclean_rules.discovery.sheets import Groups, Sheet, Tally, View, overrides

_ALTERNATIVES = 3


class Dependency(Relation):
    rule = "dependency-broken"

    def __init__(
        self, sheet: Sheet, groups: Groups, column: str, natural: bool = True, fewest: int = 2
    ) -> None:
        super().__init__(sheet, (column, *groups.by), f"{', '.join(groups.by)} -> {column}")
        self.column, self.groups = column, groups
        if len(groups.by) > 1:
            self.blames = (column,)
        # An amount or a day decides nothing; it can only bear out a slip.
        self.slips_only, self.notable = not natural, natural
        self._ordered = not natural and len(groups.by) == 1
        field, count = sheet.fields[column], self.groups.count
        tally = self.tally = Tally(self.groups.of(sheet.whole()), field.codes, field.size)
        self.usual, self.agreeing = tally.modes(count)
        filled = tally.codes >= FIRST
        self.sizes = np.bincount(tally.groups, tally.counts * filled, count)
        fewest = max(fewest, 2 if natural and len(groups.by) == 1 else 4)
        firm = (self.agreeing >= fewest) & (self.agreeing >= 0.66 * self.sizes)
        self._rare = np.where(firm, 1 + 0.15 * self.agreeing, 0)
        differing = filled & (tally.codes != self.usual[tally.groups])
        self.background = tally.counts[differing & (tally.counts > self._rare[tally.groups])].sum()
        fellows = np.maximum(self.agreeing - 1, 0).sum()
        blanks = tally.counts[(tally.codes == BLANK) & (self.agreeing[tally.groups] > 0)].sum()
        wrong = np.bincount(tally.groups, tally.counts * differing, count)
        overall = weight(fellows, wrong.sum())
        # Large groups may hold where small ones do not, so each answers for those of its size.
        band = np.log(self.sizes + 2).astype(np.int64)
        kept, lost = (np.bincount(band, n) for n in (np.maximum(self.agreeing - 1, 0), wrong))
        banded = np.minimum([weight(a + 20, b) for a, b in zip(kept, lost, strict=True)], overall)
        purity = (self.agreeing + 1e-9) / np.maximum(self.sizes - self.agreeing, 1)
        doubt = (2.3 if natural else 4.5) + 0.7 * (len(groups.by) > 1)
        self._against = np.clip(banded[band] - doubt + 0.7 * np.log(purity), 0.3, FIRM)
        # A blank is odd only as far as blanks keep to groups of their own.
        self._against_blank = np.clip(self._against - overall + weight(fellows, blanks), 0.1, FIRM)
        # To agree with a value that nearly all rows have says little.
        rarity = np.log(field.filled / np.maximum(field.counts[self.usual], 1))
        self._for = np.where(firm, 0.6 * np.minimum(self._against, rarity + 0.3), 0)

    @property
    def accuses(self) -> tuple[str, ...]:
        parts = [name for name in self.names if self.sheet.origin(name) == "part"]
        return self.sheet.own(*self.blames, *parts)

    def support(self, view: View) -> Floats:
        groups, codes = self.groups.of(view), view.codes(self.column)
        support = self._for[groups]
        odd = np.flatnonzero(codes != self.usual[groups])
        groups, codes = groups[odd], codes[odd]
        count = self.tally.count(groups, codes)
        rare = (np.maximum(count, 1) <= self._rare[groups]) & (codes != UNKNOWN)
        # Where a size or a date decides by a threshold, both values occur at the threshold.
        for step in (-3, -2, -1, 1, 2, 3) if self._ordered else ():
            rare &= self.usual.take(groups + step, mode="clip") != codes
        if (field := self.sheet.fields[self.column]).sort == "date":
            usual_codes = self.usual[groups]
            differences = field.values[codes] - field.values[usual_codes]
            rare &= ~(np.abs(differences) < MOMENT)
        against = np.where(codes == BLANK, self._against_blank[groups], self._against[groups])
        support[odd] = np.where(rare, -against, 0.3 * (count > 1) * (codes >= FIRST))
        return np.asarray(support)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        if column == self.column:
            yield self.usual[self.groups.of(view)]
        else:
            # The few values of the determinant that would go with this row's.
            firm = np.flatnonzero(self._for > 0)
            firm = firm[np.argsort(self.usual[firm], kind="stable")]
            low, high = (
                np.searchsorted(self.usual[firm], view.codes(self.column), side)
                for side in ("left", "right")
            )
            for step in range(_ALTERNATIVES):
                exists = (low + step < high) & (high - low <= _ALTERNATIVES)
                yield np.where(exists, at(firm, low + step, UNKNOWN), UNKNOWN)

    def variant(self, view: View) -> Floats:
        codes = view.codes(self.column)
        apart = overrides(self.sheet.fields[self.column], codes)
        return np.where(np.isnan(apart), self.tally.variants(self.groups.of(view), codes), apart)

    def judges(self, column: str) -> bool:
        return column == self.column

    def describe(self) -> Text:
        return words("dependency", by=listed(self.groups.by), column=self.column)

    def explain(self, view: View, column: str) -> Message:
        groups = self.groups.of(view)
        evidence = Message(
            words,
            "dependency-evidence",
            agreeing=self.agreeing[groups],
            size=self.tally.sizes(self.groups.count)[groups],
            group=self.groups.text(view),
            column=self.column,
            usual=self.sheet.fields[self.column].text(self.usual[groups]),
        )
        if column == self.column:
            return evidence
        value = view.text(self.column).fill_null("")
        return Message(
            words, "dependency-against", column=self.column, value=value, evidence=evidence
        )

    def evidence(self, view: View) -> Mapping[str, PerRow]:
        groups = self.groups.of(view)
        return {
            "steps": self.groups.steps(view),
            "predicted": self.sheet.fields[self.column].text(self.usual[groups]),
            "support": self.agreeing[groups],
        }


def dependencies(survey: Survey, computed: Sequence[set[str]]) -> Iterator[Dependency]:
    """`computed`: the columns that formulas tie together, among which a dependency is an echo."""
    sheet = survey.sheet
    # What the best of all the candidates could reach by chance alone.
    enough = 14 + 2 * np.log(len(survey.columns))
    for number, column in enumerate(survey.columns):
        found = [
            (grouping, noise)
            for grouping, noise in survey.candidates(column, "differ", below=0.3, parts=True)
            if (grouping.natural or noise < 0.08)
            and (noise < 0.1 or "part" not in map(sheet.origin, grouping.by))
            and grouping.surprise[number] >= enough
            and not any({column, *grouping.by} <= tied for tied in computed)
        ]

        def merit(candidate: tuple[Grouping, float], strictness: int) -> float:
            grouping, noise = candidate
            natural = 1 if grouping.natural else 0.6
            return -(grouping.paired + 0.2) * (1 - noise) ** strictness * natural

        broad = sorted(found, key=lambda candidate: merit(candidate, 3))[:2]
        exact = sorted(found, key=lambda candidate: merit(candidate, 40))[:2]
        for by, grouping in {grouping.by: grouping for grouping, _ in exact + broad}.items():
            # A finer column's repeats make it look firm, so its small groups prove nothing.
            coarse = any(_refines(survey, other, grouping, number) for other, _ in found)
            yield Dependency(sheet, Groups(sheet, by), column, grouping.natural, 8 if coarse else 2)


def _refines(survey: Survey, fine: Grouping, coarse: Grouping, number: int) -> bool:
    """Whether it decides the coarse grouping's column, and decides column `number` better."""
    if len(fine.by) > 1 or len(coarse.by) > 1 or coarse.by[0] not in survey.columns:
        return False
    decides = fine.differ[survey.columns.index(coarse.by[0])] < 0.02
    finer = fine.paired < 0.95 * coarse.paired and fine.natural
    return bool(decides and finer and fine.differ[number] < 0.5 * coarse.differ[number])


class Filled(Relation):
    """A column that has a value in every row, or in every row of some groups."""

    rule = "value-unexpectedly-blank"

    def __init__(self, sheet: Sheet, column: str, by: Sequence[str] = ()) -> None:
        label = f"{column} is filled" + (f" by {', '.join(by)}" if by else "")
        super().__init__(sheet, (column, *by), label)
        self.column, self.groups = column, Groups(sheet, by)
        self.blames, self.notable = (column,), bool(by)
        field = sheet.fields[column]
        if by:
            groups = self.groups.of(sheet.whole())
            blanks = np.bincount(groups[field.codes == BLANK], minlength=self.groups.count)
            self.filled = np.bincount(groups, minlength=self.groups.count) - blanks
        else:
            blanks, self.filled = np.array([0, field.counts[BLANK]]), np.array([0, field.filled])
        firm = (self.filled >= (6 if by else 20)) & (blanks <= 1 + 0.03 * self.filled)
        firm[0] = False
        # A small group is borne out by the others.
        overall = np.log((self.filled[firm].sum() + 1) / (blanks[firm].sum() + 1))
        against = np.log((self.filled + 1) / (blanks + 1)) + np.clip(overall - 4, 0, 1)
        self._against = np.where(firm, against.clip(1, 5), 0)
        # Too little to report, but it helps to tell which group a row belongs in.
        self._for = np.where((blanks >= 20) & (self.filled <= 0.01 * blanks), -0.9, 1e-3 * firm)
        self._for[0] = 0

    def support(self, view: View) -> Floats:
        groups = self.groups.of(view)
        present = self._for[groups] if view.offsets is not None else self._for[groups].clip(0)
        return np.asarray(
            np.where(view.codes(self.column) == BLANK, -self._against[groups], present)
        )

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        """A column that has one value, or none, is as good as a tick."""
        field = self.sheet.fields[column]
        usual = FIRST + field.counts[FIRST:].argmax()
        if field.counts[usual] >= 0.9 * field.filled:
            yield np.where(view.codes(column) == BLANK, usual, UNKNOWN)

    def describe(self) -> Text:
        key = "filled-by" if self.groups.by else "filled"
        return words(key, column=self.column, by=listed(self.groups.by))

    def explain(self, view: View, column: str) -> Message:
        filled = self.filled[self.groups.of(view)]
        if not self.groups.by:
            return Message(words, "filled-evidence", filled=filled)
        group = self.groups.text(view)
        return Message(words, "filled-by-evidence", filled=filled, group=group)


def fillings(survey: Survey) -> Iterator[Filled]:
    for column, field in survey.sheet.fields.items():
        if field.filled < 20:
            continue
        if field.counts[BLANK] <= 1 + 0.03 * field.filled:
            yield Filled(survey.sheet, column)
            continue
        found = [
            (mixed, len(grouping.by), -grouping.crowded, grouping.by)
            for grouping, mixed in survey.candidates(column, "half_blank", below=0.2)
            if grouping.crowded > 0.4
        ]
        # The cleanest grouping may leave many rows out.
        best = [min(own)[-1] for own in (found, [f for f in found if f[2] < -0.7]) if own]
        yield from (Filled(survey.sheet, column, by) for by in dict.fromkeys(best))
