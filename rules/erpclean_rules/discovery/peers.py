"""Numbers judged among the rows that are like them, on a scale of logarithms."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from erpclean_rules.checks.findings import Message, PerRow
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import UNKNOWN, Codes, Floats, significant
from erpclean_rules.discovery.mistakes import DECIMAL_FACTORS, UNIT_FACTORS
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.relations import FIRM, Relation, words
from erpclean_rules.discovery.sheets import Groups, Sheet, Tally, View

_FEWEST = 5
# A value is odd only this many times beyond the usual range, and further where that is wide.
_LEAST_FACTOR = 4.0
_WIDTHS = 1.5
_STEP = 2.5


class Peers(Relation):
    rule = "number-unusual"
    luck = 0.3

    def __init__(self, sheet: Sheet, by: Sequence[str], column: str) -> None:
        label = f"{column} is usual" + (f" for {', '.join(by)}" if by else "")
        super().__init__(sheet, (column, *by), label)
        self.column, self.groups = column, Groups(sheet, by)
        self.blames, self.notable = (column,), bool(by)
        field = self.field = sheet.fields[column]
        groups = self.groups.of(sheet.whole()) * (field.values > 0)[field.codes]
        tally = self.tally = Tally(groups, field.codes, field.size)
        sizes = self.sizes = tally.sizes(self.groups.count)
        starts, ends = np.cumsum(sizes) - sizes, np.cumsum(tally.counts)
        ordered = np.append(field.values[tally.codes], np.nan)

        def ranked(rank: Codes) -> Floats:
            found = ordered[np.searchsorted(ends, starts + rank, "right")]
            return np.asarray(np.where(sizes >= _FEWEST, found, np.nan))

        # Enough is trimmed for a few mistakes not to vouch for each other.
        trim = 1 + np.clip(np.sqrt(sizes) / 2, 0.02 * sizes, 0.05 * sizes).astype(np.int64)
        self.low, self.median, self.high = map(ranked, (trim, sizes // 2, sizes - 1 - trim))
        width = np.log(self.high / self.low)
        judged = np.isfinite(width)
        # A small group may look tight by chance, so it borrows from the others.
        common = 0.0
        if judged.any():
            common = np.quantile(width[judged], 0.75, weights=sizes[judged], method="inverted_cdf")
        self._width = np.maximum(width, common * np.minimum(1, 30 / (sizes + 1)))
        # Each side answers for itself: amounts may thin out upwards and crowd towards zero.
        below, above = (
            np.maximum(np.log(_LEAST_FACTOR), _WIDTHS * np.maximum(self._width, 2 * np.log(side)))
            + 2 * common / np.sqrt(sizes)
            for side in (self.median / self.low, self.high / self.median)
        )
        # Values that trail off step by step are a tail, however far it reaches.
        steps = (np.diff(np.log(ordered)) > np.log(_STEP)) | (np.diff(tally.groups, append=0) != 0)
        lasts = np.append(np.flatnonzero(steps), len(tally.groups))
        lowest, highest = (
            np.searchsorted(lasts, np.searchsorted(ends, starts + rank, "right"))
            for rank in (trim * judged, (sizes - 1 - trim) * judged)
        )
        lowest = ordered[np.append(0, lasts + 1)[lowest]] / _STEP
        self._floor = np.log(np.minimum(lowest, self.low / np.exp(below)))
        highest = ordered[lasts[highest]] * _STEP
        self._ceiling = np.log(np.maximum(highest, self.high * np.exp(above)))
        spread = np.log(ranked(sizes * 84 // 100) / ranked(sizes * 16 // 100)) / 2
        self._spread = np.maximum(spread, self._width / 6) + 0.03 + 0.6 / (sizes + 1)

    def support(self, view: View) -> Floats:
        groups, numbers = self.groups.of(view), view.numbers(self.column)
        logs = np.log(numbers)
        # Between small counts, a factor of ten is no great step.
        raised = np.log(numbers + (numbers % 1 == 0)) if not self.field.decimals else logs
        excess = np.maximum(logs - self._ceiling[groups], self._floor[groups] - raised)
        near = 4 - np.abs(logs - np.log(self.median)[groups]) / self._spread[groups]
        against = np.minimum(1 + 0.5 * np.log(self.sizes + 1)[groups] + excess, FIRM)
        support = np.where(excess > 0, -against, np.maximum(near, 1e-3))
        if view.offsets is not None:
            support += (excess <= 0) * (self._others(view, view.codes(self.column)) > 0)
        return np.asarray(np.where(numbers == 0, 3.0, np.nan_to_num(support)))

    def _others(self, view: View, codes: Codes) -> Codes:
        """How many other rows of the group have this value."""
        own = codes == view.stored(self.column)
        return np.asarray(self.tally.count(self.groups.of(view), codes) - own)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        groups, numbers = self.groups.of(view), view.numbers(column)
        low, high = self.low[groups], self.high[groups]
        outside = (numbers < low / 2) | (numbers > high * 2)
        shifted = significant(numbers * 10 ** np.round(np.log10(self.median[groups] / numbers)))
        fits = outside & (shifted >= low / 1.25) & (shifted <= high * 1.25) & (high < 6 * low)
        seen = np.full(len(view), UNKNOWN)
        for factor in (*UNIT_FACTORS, *DECIMAL_FACTORS):
            codes = self.field.find(significant(numbers * factor ** np.sign(low - numbers)))
            seen = np.where(outside & (self._others(view, codes) > 0), codes, seen)
        yield seen
        yield self.field.coded(np.where(fits, shifted, np.nan))
        yield self.field.find(np.where(low == high, low, np.nan))

    def variant(self, view: View) -> Floats:
        return self.tally.variants(self.groups.of(view), view.codes(self.column))

    def describe(self) -> Text:
        key = "peers-by" if self.groups.by else "peers"
        return words(key, column=self.column, by=listed(self.groups.by))

    def explain(self, view: View, column: str) -> Message:
        facts = self.evidence(view)
        key = "peers-by-evidence" if self.groups.by else "peers-evidence"
        return Message(words, key, **facts)

    def evidence(self, view: View) -> Mapping[str, PerRow]:
        groups = self.groups.of(view)
        facts = {"median": self.median[groups], "low": self.low[groups], "high": self.high[groups]}
        named = {"group": self.groups.text(view)} if self.groups.by else {}
        return {**facts, **named, "peers": self.sizes[groups]}


def peers(survey: Survey, computed: Sequence[set[str]]) -> Iterator[Peers]:
    sheet = survey.sheet
    for number, (column, field) in enumerate(sheet.fields.items()):
        if not field.measure or field.filled < 12:
            continue
        alone = survey.chance.distance[number]
        found = [
            ((share * alone + 0.05) / grouping.crowded**0.5, grouping.by)
            for grouping, share in survey.candidates(column, "distance", below=0.7)
            if grouping.crowded >= 0.2
            # An amount that was worked out from this number would be no independent witness.
            and grouping.natural
            and not any(column in tied and tied & {*grouping.by} for tied in computed)
        ]
        best = min(found)[1] if found else ()
        yield Peers(sheet, best, column)
        # Two columns leave some groups too small to judge.
        if len(best) > 1 and (singles := [own for own in found if len(own[1]) == 1]):
            yield Peers(sheet, min(singles)[1], column)
