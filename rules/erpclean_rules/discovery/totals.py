"""What a master's lines add up to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

import numpy as np

from erpclean_rules.discovery.fields import FIRST, Field, Floats, significant
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.sheets import Borrowed, Sheet, View
from erpclean_rules.tables.stored import Mask

_PROBED_MASTERS = 60
_PROBED_LINES = 20_000
_MOST_FACTORS = 10
_MOST_TYPES = 10


@dataclass(frozen=True)
class Total:
    """The sum, over the lines of each master row, of a product of their columns; or their count."""

    link: Link
    factors: tuple[str, ...]

    @property
    def name(self) -> str:
        table = self.link.sheet.name
        if len(self.factors) == 1:
            return f"Σ {table}.{self.factors[0]}"
        return f"Σ {table}({' × '.join(self.factors) or 1})"

    def terms(self, lines: View) -> Floats:
        return reduce(np.multiply, map(lines.numbers, self.factors), np.ones(len(lines)))

    def sums(self) -> Floats:
        lines, count = self.link.sheet.whole(), self.link.master.length + 1
        rows = self.link.rows(lines) + 1
        sums = np.bincount(rows, self.terms(lines), count)[1:].astype(float)
        sums[np.bincount(rows, minlength=count)[1:] == 0] = np.nan
        return significant(sums.round(7))

    def lend(self) -> None:
        master, field = self.link.master, Field.of_numbers(self.name, "number", self.sums())
        lent = Borrowed((), View.rows, lambda: field.coded(self.sums()), field, "lines")
        if self.name not in master.fields:
            master.borrowed.setdefault(self.name, lent)


def totals(link: Link) -> Iterator[Total]:
    """Those that a column of the master keeps close to. A formula then has to hold."""
    sheet, master = link.sheet, link.master
    stated = [f for f in master.fields.values() if f.sort == "number" and not f.keyed]
    stated = [f for f in stated if f.distinct >= 4]
    if sheet.partial or master is sheet or not stated:
        return
    rows = master.sample.rows()
    # One line is its own total, and would make any copy pass for one.
    rows = rows[link.line_counts[rows] >= 2][:_PROBED_MASTERS]
    which, lines = link.citing(rows, _PROBED_LINES // _PROBED_MASTERS)
    if len(rows) < 8:
        return
    wanted = np.array([field.values[field.codes[rows]] for field in stated])

    def sums(terms: Floats) -> Floats:
        return np.bincount(which, np.nan_to_num(terms), len(rows)).astype(float)

    def kept(total: Total, within: float) -> Mask:
        ratios = wanted / sums(total.terms(lines))
        near = np.count_nonzero(np.abs(ratios - 1) < within, axis=1)
        finite_counts = np.isfinite(ratios).sum(axis=1)
        return np.asarray(near >= np.maximum(0.7 * finite_counts, 8))

    amounts = [
        name
        for name in (*sheet.fields, *sheet.borrowed)
        if sheet.field(name).sort == "number"
        and not sheet.field(name).keyed
        and sheet.field(name).distinct >= 2
        and sheet.origin(name) in (None, "master")
        and name not in link.labels.values()
    ]
    own = [name for name in amounts if name in sheet.fields]
    explained = np.zeros(len(stated), bool)
    for total in (Total(link, (name,)) for name in own):
        if kept(total, 0.3).any():
            explained |= kept(total, 0.002)
            yield total
    pairs = [pair for pair in combinations(amounts[:_MOST_FACTORS], 2) if pair[0] in own]
    for total in (Total(link, factors) for factors in [(), *pairs]):
        if not explained.all() and (kept(total, 0.002) & ~explained).any():
            explained |= kept(total, 0.002)
            yield total
    types = [f for f in sheet.fields.values() if not f.measure and 2 <= f.variety <= _MOST_TYPES]
    for kind, amount in product(types[:3], own[:4]) if not explained.all() else ():
        codes, terms = lines.codes(kind.name), lines.numbers(amount)
        by_type = np.array([sums(terms * (codes == code)) for code in range(FIRST, kind.size)])
        for number in np.flatnonzero(~explained):
            if (signs := _signs(by_type, wanted[number])) is not None:
                explained[number] = True
                yield Total(link, (amount, lend_signs(sheet, kind, signs)))


def _signs(by_type: Floats, wanted: Floats) -> Floats | None:
    """Whether each type of line adds, takes away or does not count, if that gives these totals."""
    fitted = np.isfinite(wanted)
    for _ in range(2):
        signs = np.linalg.lstsq(by_type.T[fitted], wanted[fitted])[0]
        # The second fit is without the rows that may hold a mistake.
        misses = np.abs(signs @ by_type - wanted)
        fitted &= misses <= np.sort(misses)[fitted.sum() * 4 // 5 - 1]
    signs = signs.round().clip(-1, 1)
    held = np.isclose(signs @ by_type, wanted, rtol=1e-4) & (wanted != 0)
    if held.sum() < max(0.7 * np.count_nonzero(wanted), 8):
        return None
    return np.where(by_type.any(axis=1), signs + 0.0, np.nan)


def lend_signs(sheet: Sheet, kind: Field, signs: Floats) -> str:
    name = f"±({kind.name})"
    field = Field.of_numbers(name, "number", np.concatenate([np.full(FIRST, np.nan), signs]))
    sheet.borrowed.setdefault(name, sheet.keyed_by(kind.name, field.codes, field, "group"))
    return name
