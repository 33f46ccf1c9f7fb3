"""The usual order of two dates, and the usual distance between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.fields import DAY, MOMENT, UNKNOWN, Codes, Floats
from erpclean_rules.discovery.mistakes import dates_undone, years_undone
from erpclean_rules.discovery.relations import Exact, Relation, tied, weight, words
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.discovery.units import DAYS, OF_TERMS, UNITS, Unit
from erpclean_rules.tables.stored import Mask

_PARTNERS = 2
_PROBES = 200


class Duration(Exact):
    """One date that is a fixed time after another, or as long as a third column says."""

    rule = "date-unusual"

    def __init__(self, sheet: Sheet, names: Sequence[str], unit: Unit, count: float = 0) -> None:
        self._count = names[2] if len(names) > 2 else f"{count:.6g}"
        label = f"{names[1]} = {names[0]} + {self._count}" + f" {unit.name}" * (unit is not DAYS)
        super().__init__(sheet, names, label)
        self.unit, self.fixed, self._fixed_count = unit, len(names) == 2, count
        # Times within the hour are those of one act, such as the saving of a document's lines.
        self._slack = MOMENT / DAY * 0.999
        if not self.fixed and unit.length < DAY:
            self._slack = 0.501 * 10.0 ** -sheet.field(names[2]).decimals

    def _numbers(self, view: View) -> list[Floats]:
        return [*map(view.numbers, self.names), np.full(len(view), self._fixed_count)][:3]

    def variant(self, view: View) -> Floats:
        first, second, count = self._numbers(view)
        return (self.unit.between(first, second) - count).round(2 * (self.unit.length < DAY))

    def verdict(self, view: View) -> tuple[Mask, Mask]:
        first, second, count = self._numbers(view)
        miss = np.abs(self.unit.between(first, second) - count)
        return miss <= self._slack, ~np.isnan(miss)

    def solve(self, view: View, column: str) -> Iterator[Codes]:
        (first, second, count), field = self._numbers(view), self.sheet.field(column)
        if field.sort == "number":
            yield field.coded(self.unit.between(first, second).round(field.decimals) + 0.0)
        else:
            later = column == self.names[1]
            yield field.coded(
                self.unit.after(first, count) if later else self.unit.before(second, count)
            )

    def statement(self) -> Text:
        first, second, *_ = self.names
        key = "same-date" if (self._count, self.unit) == ("0", DAYS) else f"offset-{self.unit.name}"
        return words(key, first=first, second=second, count=self._count)


class Window(Relation):
    """One date that lies within some days of another or, where that varies widely, after it."""

    rule = Duration.rule

    def __init__(self, sheet: Sheet, names: tuple[str, str], gaps: Floats, near: bool) -> None:
        super().__init__(sheet, names, f"{names[1]} {'near' if near else 'after'} {names[0]}")
        self.low, self.high = _usual_range(gaps)
        self.middle, self.near = float(np.median(gaps)), near
        width, self._steady = self.high - self.low, np.mean(gaps == self.middle) >= 0.7
        # The more rows there are, the further the latest of them trails.
        tail = max(self.high - self.middle, self.middle - self.low) * (1 + np.log10(sheet.length))
        margin = max(2 * width, 20 * DAY, min(tail, 250 * DAY)) if near else np.inf
        # Documents are backdated, so a date out of sequence is odd only if a slip explains it.
        self.slips_only, self.notable = "neighbours" in map(sheet.origin, names), self.local
        self.luck = float(min(width / (365 * DAY), 1))
        # A day's grace is left for a date without a time beside one that has it.
        self.ordered = bool(self.low >= 0 and self.high > 0 and self.local)
        self._limits = (-DAY + 1 if self.ordered else self.low - margin, self.high + margin)
        self._margin = min(margin, 100 * DAY)
        outside = np.count_nonzero((gaps < self._limits[0]) | (gaps > self._limits[1]))
        self.weight = min(weight(len(gaps), outside), 5)

    def gaps(self, view: View) -> Floats:
        first, second = self.names
        return view.numbers(second) - view.numbers(first)

    def variant(self, view: View) -> Floats:
        return (self.gaps(view) / DAY).round()

    def support(self, view: View) -> Floats:
        gaps = self.gaps(view)
        usual = (gaps >= self.low) & (gaps <= self.high) & self.near
        early, late = self._limits[0] - gaps, gaps - self._limits[1]
        # Just beyond the limit may be a long delay; the wrong order is wrong by any amount.
        beyond = np.maximum(np.where(self.ordered & (early > 0), np.inf, early), late)
        against = np.minimum(0.5 + 2 * beyond / self._margin, self.weight)
        return np.select([beyond > 0, usual, ~np.isnan(gaps)], [-against, 2.0, 0.3], 0)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        if not self.near:
            return
        field, (first, second) = self.sheet.field(column), map(view.numbers, self.names)
        expected = first + self.middle if column == self.names[1] else second - self.middle
        if self._steady:
            yield field.coded(np.where(view.codes(column) < UNKNOWN, expected, np.nan))
        width = self.high - self.low
        for dates in dates_undone(view.numbers(column), expected, width < 15 * DAY):
            close = np.abs(dates - expected) <= max(width, 7 * DAY) * 1.5
            yield field.coded(np.where(close, dates, np.nan))

    def describe(self) -> Text:
        first, second = self.names
        limits = {"low": _days(self.low // DAY * DAY), "high": _days(-(-self.high // DAY) * DAY)}
        borrowed = self.sheet.borrowed.get(first)
        if borrowed and borrowed.origin == "neighbours":
            return words("in-sequence", column=second, key=borrowed.via[0])
        return words("window" if self.near else "order", first=first, second=second, **limits)


class Era(Relation):
    """The years in which a column's dates lie."""

    rule = Duration.rule
    notable = False

    def __init__(self, sheet: Sheet, column: str, dates: Floats) -> None:
        super().__init__(sheet, (column,), f"{column} is in its usual years")
        self.low, self.high = _usual_range(dates)

    def support(self, view: View) -> Floats:
        dates = view.numbers(self.names[0])
        beyond = np.maximum(self.low - dates, dates - self.high)
        far = beyond > max(2 * (self.high - self.low), 8 * 365 * DAY)
        return np.select([far, beyond <= 45 * DAY, ~np.isnan(dates)], [-3.0, 1.5, 1e-3], 0)

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        for dates in years_undone(view.numbers(column)):
            inside = (dates >= self.low - 45 * DAY) & (dates <= self.high + 45 * DAY)
            yield self.sheet.fields[column].coded(np.where(inside, dates, np.nan))

    def variant(self, view: View) -> Codes:
        return view.codes(self.names[0])

    def describe(self) -> Text:
        low, high = (np.datetime64(int(v), "us").astype("M8[Y]") for v in (self.low, self.high))
        return words("era", column=self.names[0], low=low, high=high)


def _days(gap: float) -> str:
    return f"{gap / DAY:.6g}"


def _usual_range(values: Floats) -> tuple[float, float]:
    ordered = np.sort(values)
    trim = int(max(1, 0.015 * len(values), min(0.03 * len(values), 15)))
    return float(ordered[trim]), float(ordered[-1 - trim])


def date_relations(sheet: Sheet) -> Iterator[Relation]:
    view = sheet.sample.head(4000)
    names = [name for name in (*sheet.fields, *sheet.borrowed) if sheet.field(name).sort == "date"]
    dates = {name: view.numbers(name) for name in names}
    own = [name for name in names if name in sheet.fields]
    for name in own:
        if len(known := dates[name][~np.isnan(dates[name])]) >= 20:
            yield Era(sheet, name, known)
    found: list[tuple[float, Duration | Window]] = []
    for (a, first), (b, second) in combinations(enumerate(names), 2):
        origin = sheet.origin(second)
        if first not in own or (not origin and b - a > 12):
            continue
        if origin != "neighbours" or sheet.field(second) is sheet.fields[first]:
            found += _between(view, (second, first) if origin else (first, second), dates)
    found.sort(key=lambda ranked: ranked[0])
    # Dates that are a fixed time apart share their windows.
    same = tied(
        r.names for rank, r in found if isinstance(r, Duration) and r.fixed and rank < -0.97
    )
    first_of = {name: min(group) for group in same for name in group}
    seen: set[frozenset[str]] = set()
    uses: Counter[tuple[str, type, bool]] = Counter()
    for _, relation in sorted(found, key=lambda ranked: not ranked[1].local):
        ends = frozenset(first_of.get(name, name) for name in relation.names)
        places = [(name, type(relation), relation.local) for name in relation.blames]
        wanted = min(uses[place] for place in places) < _PARTNERS
        fresh = isinstance(relation, Duration) or ends not in seen
        if relation.slips_only or (wanted and fresh):
            if isinstance(relation, Window) or relation.share > 0.9:
                seen.add(ends)
            uses.update(
                () if relation.slips_only else places * (1 if relation.local else _PARTNERS)
            )
            yield relation


def _durations(view: View, names: tuple[str, str]) -> Iterator[Duration]:
    """Those that a third column gives, and those that are fixed in another unit than days."""
    sheet, probes = view.sheet, view.head(_PROBES)
    first, second = map(probes.numbers, names)
    columns = [n for n in (*sheet.fields, *sheet.borrowed) if sheet.field(n).measure]
    counts = np.array([probes.numbers(name) for name in columns]).reshape(-1, len(probes))
    for unit in UNITS:
        gaps = unit.between(first, second)
        if len(known := gaps[~np.isnan(gaps)]) < 12:
            return
        usual = float(np.median(known))
        if unit in OF_TERMS[1:] and usual % 1 == 0 and np.mean(known == usual) >= 0.9:
            yield Duration(sheet, names, unit, usual).weigh(view)
        held, by_chance = (
            (np.abs(counts - own) <= 0.5).sum(axis=1) for own in (gaps, np.roll(gaps, 1))
        )
        least = np.maximum(0.8 * np.isfinite(counts + gaps).sum(axis=1), 1.3 * by_chance)
        for number in np.flatnonzero(held >= np.maximum(least, 12)):
            yield Duration(sheet, (*names, columns[number]), unit).weigh(view)


def _between(
    view: View, names: tuple[str, str], dates: dict[str, Floats]
) -> Iterator[tuple[float, Duration | Window]]:
    """The relations between two dates, each with a rank: the lower, the more it tells."""
    known = ~np.isnan(dates[names[0]] + dates[names[1]])
    if known.sum() < 12:
        return
    sheet, origin = view.sheet, view.sheet.origin(names[0])
    neighbours = origin == "neighbours"
    if np.median(dates[names[1]][known] - dates[names[0]][known]) < 0 and not neighbours:
        names = (names[1], names[0])
    first, second = (dates[name][known] for name in names)
    gaps, by_chance = second - first, second - np.roll(first, 1)
    values, counts = np.unique(gaps, return_counts=True)
    usual, share = float(values[counts.argmax()]), counts.max() / len(gaps)
    exact = []
    if share >= 0.6 and np.mean(by_chance == usual) < 0.6 * share and not neighbours:
        exact.append(Duration(sheet, names, DAYS, usual / DAY).weigh(view))
        if share > 0.97:
            yield -share, exact[0]
            return
    width, chance_width = (np.ptp(_usual_range(values)) for values in (gaps, by_chance))
    related = width < 0.7 * chance_width and not neighbours
    exact += [own for own in (_durations(view, names) if related else ()) if own.share >= 0.8]
    if exact:
        best = max(exact, key=lambda duration: round(duration.share, 2))
        yield -best.share, best
    if width < 0.3 * chance_width and width < 200 * DAY:
        yield width, Window(sheet, names, gaps, near=True)
    elif np.mean(gaps >= 0) >= 0.97 and (
        related or (not origin and np.mean(by_chance >= 0) < 0.85)
    ):
        yield width, Window(sheet, names, gaps, near=False)
