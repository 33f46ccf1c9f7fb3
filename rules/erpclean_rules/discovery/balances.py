"""Running balances: each row adds its movement to what the row before it left."""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import FIRST, Codes, Field, Floats
from erpclean_rules.discovery.forms import SAME
from erpclean_rules.discovery.formulas import Formula
from erpclean_rules.discovery.neighbours import in_time
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.relations import Relation, weight, words
from erpclean_rules.discovery.shares import amounts
from erpclean_rules.discovery.sheets import Borrowed, Sheet, View, joined_codes
from erpclean_rules.discovery.totals import lend_signs
from erpclean_rules.tables.stored import Mask

_PROBED_KEYS = 4000
_PROBES = 100
_FEWEST = 20
_MOST_COLUMNS = 12
_MOST_GROUPINGS = 6
_MOST_TYPES = 30


class Balance(Relation):
    """A row that is backdated or left out breaks it too. Where that may be, only slips count."""

    rule = Formula.rule
    repeats = True

    def __init__(
        self, sheet: Sheet, column: str, moves: Mapping[str, int | str], by: Sequence[str]
    ) -> None:
        """Each movement has its sign, or the name of what gives it one."""
        self._text = " ".join(
            f"+ {sign} × {name}" if isinstance(sign, str) else f"{'−+'[sign > 0]} {name}"
            for name, sign in moves.items()
        )
        label = f"{column} runs {self._text}" + (f" by {', '.join(by)}" if by else "")
        signs = [sign for sign in moves.values() if isinstance(sign, str)]
        super().__init__(sheet, (column, *moves, *signs), label)
        self.column, self.by, self._moves = column, by, moves
        self._slack = 0.5 * 10.0 ** -max(sheet.fields[name].decimals for name in self.blames)
        self._read: list[Codes] = []
        self.refresh()

    def refresh(self) -> None:
        """A row that was booked to the wrong item, once mended, breaks neither item's balance."""
        sheet, whole = self.sheet, self.sheet.whole()
        read = [sheet.fields[name].codes for name in (*self.inputs, *self.by)]
        if self._read and all(map(operator.is_, read, self._read, strict=True)):
            return
        self._read, (earlier, later) = read, _successive(whole, self.by)
        left, opening = whole.numbers(self.column), self._opening(whole)
        self._before, self._after = np.full((2, sheet.length), np.nan)
        self._before[later], self._after[earlier] = left[earlier], opening[later]
        holds = self._equal(opening, self._before)
        self.share = holds.sum() / max(np.isfinite(opening - self._before).sum(), 1)
        self.weight = weight(holds.sum(), holds.sum() * (1 / max(self.share, 0.1) - 1))
        # A wrong balance is one mistake, and not a second in the row that follows it.
        doubted = ~holds & np.isfinite(self._before)
        following = later[doubted[earlier] & ~holds[later]]
        doubted[following], self._before[following] = False, np.nan
        # The next row starts from what this one states, or should have, unless one is backdated.
        due = self._before + left - opening
        explained = self._equal(left, self._after) | self._equal(due, self._after)
        backdated = (doubted & np.isfinite(due + self._after) & ~explained).any()
        self.slips_only = backdated or not _gapless(sheet.fields[str(sheet.key)])

    def _equal(self, first: Floats, second: Floats) -> Mask:
        return np.asarray(np.abs(first - second) <= self._slack + 1e-12 * np.abs(first))

    @property
    def accuses(self) -> tuple[str, ...]:
        return self.inputs

    @property
    def local(self) -> bool:
        return False

    def _sign(self, view: View, name: str) -> Floats | int:
        sign = self._moves[name]
        return view.numbers(sign) if isinstance(sign, str) else sign

    def _opening(self, view: View, without: str | None = None) -> Floats:
        total = np.zeros(len(view)) if without == self.column else view.numbers(self.column)
        for name in [name for name in self._moves if name != without]:
            total = total - self._sign(view, name) * amounts(view, name)
        return total

    def support(self, view: View) -> Floats:
        rows = slice(None) if view.offsets is None else view.offsets
        left, opening, before = view.numbers(self.column), self._opening(view), self._before[rows]
        # A row without a movement may set the balance anew, as a count does.
        silent = np.isnan(opening - before) | (opening == left)
        own = np.select([self._equal(opening, before), silent], [0.7, 0], -1)
        # The next row starts from the true balance, and so tells which cell is wrong.
        confirmed = self._equal(left, self._after[rows]) & (own != 0)
        return np.asarray(self.weight * (own + 0.5 * confirmed))

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        field = self.sheet.fields[column]
        exact = self._before[view.offsets] - self._opening(view, column)
        exact = exact if column == self.column else -exact * self._sign(view, column)
        yield field.coded(exact.round(field.decimals) + 0.0)

    def describe(self) -> Text:
        key = "balance-by" if self.by else "balance"
        return words(key, column=self.column, moves=self._text, by=listed(self.by))


def _gapless(key: Field) -> bool:
    """Whether its numbers show that no row is left out."""
    ends = key.text(np.argsort(key.places)[[FIRST, -1]]).to_pylist()
    first, last = (int(re.sub(r"\D", "", text) or 0) for text in ends)
    return last - first + 1 == key.distinct


def _successive(view: View, by: Sequence[str]) -> tuple[Codes, Codes]:
    """Pairs of rows that follow each other, by key, in one account."""
    key = view.sheet.fields[str(view.sheet.key)]
    keys = view.codes(key.name)
    sizes = [view.sheet.fields[name].size for name in by]
    groups = joined_codes([*map(view.codes, by)], sizes) if by else np.full(len(view), FIRST)
    rows = np.flatnonzero((keys >= FIRST) & (key.frequency(keys) == 1) & (groups >= FIRST))
    rows = rows[np.argsort(groups[rows].astype(np.int64) * key.size + key.places[keys[rows]])]
    same = groups[rows[1:]] == groups[rows[:-1]]
    return rows[:-1][same], rows[1:][same]


def balances(survey: Survey) -> Iterator[Balance]:
    sheet = survey.sheet
    fields = [f for f in sheet.fields.values() if f.sort == "number" and not f.keyed]
    names = [field.name for field in fields if field.distinct >= 8][:_MOST_COLUMNS]
    if sheet.key is None or sheet.partial or len(names) < 2:
        return
    view = View(sheet, sheet.fields[sheet.key].lowest(_PROBED_KEYS))
    numbers = np.array([amounts(view, name) for name in names])
    moves = [{name: sign} for name in names for sign in (1, -1)]
    moves += [{more: 1, less: -1} for more, less in permutations(names, 2)]
    signs = np.array([[move.get(name, 0) for name in names] for move in moves])
    accounts = [n for n, own in survey.singles.items() if own.natural and n in sheet.fields]
    pairs = combinations(survey.kinds(own=True)[:4], 2)
    for by in ((), *((name,) for name in accounts[:_MOST_GROUPINGS]), *pairs):
        earlier, later = _successive(view, by)
        earlier, later = (rows[:: len(rows) // _PROBES + 1] for rows in (earlier, later))
        moved = np.nan_to_num(numbers[:, later])
        for number, column in enumerate(names):
            steps = numbers[number, later] - numbers[number, earlier]
            least = max(0.75 * np.count_nonzero(steps), _FEWEST)
            signed = ((np.abs(signs @ moved - steps) < 1e-6) & (steps != 0)).sum(axis=1)
            unsigned = ((np.abs(moved - np.abs(steps)) < 1e-6) & (steps != 0)).sum(axis=1)
            signed[signs[:, number] != 0] = unsigned[number] = 0
            found: Mapping[str, int | str] | None = None
            if signed.max() >= least:
                found = moves[signed.argmax()]
            elif unsigned.max() >= least:
                found = _by_type(view, column, names[unsigned.argmax()], by)
            if found and (balance := Balance(sheet, column, found, by)).share >= 0.85:
                yield balance
                return


def _by_type(view: View, column: str, move: str, by: Sequence[str]) -> dict[str, str] | None:
    """A movement that is never negative, with the column which says whether it came or went."""
    earlier, later = _successive(view, by)
    balance = view.numbers(column)
    signs = np.nan_to_num(np.sign(balance[later] - balance[earlier]))
    kinds = [f for f in view.sheet.fields.values() if not f.measure or not f.decimals]
    for kind in sorted((f for f in kinds if f.variety <= _MOST_TYPES), key=lambda f: f.variety):
        codes = view.codes(kind.name)[later]
        usual = np.sign(np.bincount(codes, signs, kind.size))
        if np.mean((usual[codes] == signs)[signs != 0]) >= 0.93:
            return {move: lend_signs(view.sheet, kind, np.where(usual, usual, np.nan)[FIRST:])}
    return None


def carried(sheet: Sheet, computed: Sequence[Formula]) -> Iterator[Formula]:
    """A sum that opens with what the item's previous period, or the previous step, closed with."""
    sums = [f.blames for f in computed if f.local and len(f.names) > 2 and not f.form.multiplies]
    leading = [f for f in sheet.varied if not f.measure or f.distinct <= 60][:4]
    for by, clock in permutations(leading, 2) if sums else ():
        if by.sort == "date" or not 2 <= by.distinct <= sheet.length / 2:
            continue
        probes = View(sheet, by.lowest(_PROBES * 5))
        earlier, later = _in_turn(probes, by.name, clock.name)
        for closing, opening in (pair for names in sums for pair in permutations(names, 2)):
            left, begun = probes.numbers(closing)[earlier], probes.numbers(opening)[later]
            same = (left == begun) & (left != 0) & (left != probes.numbers(closing)[later])
            held = np.count_nonzero(left == begun)
            if same.sum() >= _FEWEST and held >= 0.9 * np.isfinite(left + begun).sum():
                earlier, later = _in_turn(sheet.whole(), by.name, clock.name)
                sides = [
                    (opening, closing, "−", later, earlier),
                    (closing, opening, "+", earlier, later),
                ]
                for own, other, sign, rows, others in sides:
                    name = f"{other}[{by.name}, {clock.name} {sign} 1]"
                    sheet.borrowed[name] = _of_rows(sheet, other, rows, others)
                    yield Formula(sheet, own, SAME, [name]).weigh(sheet.sample)
                return


def _in_turn(view: View, by: str, clock: str) -> tuple[Codes, Codes]:
    order = in_time(view, by, clock)
    groups, times = view.codes(by)[order], view.codes(clock)[order]
    follows = (groups[1:] == groups[:-1]) & (times[1:] != times[:-1])
    return order[:-1][follows], order[1:][follows]


def _of_rows(sheet: Sheet, column: str, rows: Codes, others: Codes) -> Borrowed:
    field, places = sheet.fields[column], np.full(sheet.length, -1)
    places[rows] = others
    return Borrowed((), lambda view: places[view.rows()], field.known, field, "neighbours")
