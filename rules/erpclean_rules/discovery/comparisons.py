"""Flags that compare two columns: late or in time, short or complete, within limits or not."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from erpclean_rules.discovery.dependencies import Dependency
from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Codes, Field
from erpclean_rules.discovery.parts import STATES
from erpclean_rules.discovery.sheets import Borrowed, Groups, Sheet, View

_Pair = tuple[str, str]

_ROWS = 1500
_FEWEST_ROWS = 60
_MOST_CLASSES = 4
_MOST_FLAGS = 12
_MOST_COLUMNS = 16
# So many rows on each side rule out chance.
_LEAST = 10


def comparisons(sheet: Sheet, explained: set[str]) -> Iterator[Dependency]:
    flags = [
        field
        for name, field in sheet.fields.items()
        if name not in explained and field.sort != "date" and 2 <= field.variety <= _MOST_CLASSES
    ]
    if not flags or sheet.length < _FEWEST_ROWS:
        return
    view = sheet.sample.head(_ROWS)
    signs = {pair: _signs(pair, view) for pair in _pairs(sheet)}
    # Where one column is always the greater, their order tells nothing.
    signs = {pair: own for pair, own in signs.items() if _has_sides(own)}
    for flag in flags[:_MOST_FLAGS] if signs else ():
        others = {pair: own for pair, own in signs.items() if flag.name not in sheet.own(*pair)}
        if pairs := _deciding(view, flag, others):
            by = [_lend(sheet, pair) for pair in pairs]
            yield Dependency(sheet, Groups(sheet, by), flag.name, fewest=_LEAST)


def _pairs(sheet: Sheet) -> Iterator[_Pair]:
    """A limit or a promised date may stand in a master."""
    names = [n for n in (*sheet.fields, *sheet.borrowed) if sheet.origin(n) in (None, "master")]
    dates = [name for name in names if sheet.field(name).sort == "date"]
    amounts = [n for n in names if sheet.field(n).measure and sheet.field(n).distinct > 2]
    for alike in (dates, amounts):
        yield from (p for p in combinations(alike[:_MOST_COLUMNS], 2) if p[0] in sheet.fields)


def _signs(pair: _Pair, view: View) -> Codes:
    """Codes of STATES."""
    signs = np.sign(view.numbers(pair[0]) - view.numbers(pair[1]))
    return np.where(np.isnan(signs), UNKNOWN, signs + 1 + FIRST).astype(np.int64)


def _has_sides(codes: Codes) -> bool:
    return bool(np.count_nonzero(np.bincount(codes)[FIRST:] >= _LEAST) >= 2)


def _deciding(view: View, flag: Field, signs: dict[_Pair, Codes]) -> Sequence[_Pair]:
    """One pair of columns, or two that share a column, as a lower and an upper limit do."""
    codes = view.codes(flag.name)
    classes = np.unique(codes, return_inverse=True)[1]

    def left(*pairs: _Pair) -> float:
        """The rows that they get wrong, as a share of those that the commonest value would."""
        rows = np.min([codes, *(signs[pair] for pair in pairs)], axis=0) >= FIRST
        groups = sum(signs[pair][rows] * 8**place for place, pair in enumerate(pairs))
        width = classes.max() + 1
        counts = np.bincount(groups * width + classes[rows], minlength=64 * width)
        counts = np.asarray(counts.reshape(-1, width))
        missed, blind = (rows.sum() - n.max(axis=-1).sum() for n in (counts, counts.sum(axis=0)))
        return float(missed / blind) if blind >= _LEAST else 1.0

    alone = {pair: left(pair) for pair in signs}
    first = min(alone, key=alone.__getitem__, default=None)
    if first is None or alone[first] > 0.8:
        return ()
    together = {pair: left(first, pair) for pair in signs if len({*pair, *first}) == 3}
    second = min(together, key=together.__getitem__, default=None)
    if second and together[second] <= min(0.1, alone[first] - 0.05):
        return first, second
    return (first,) if alone[first] <= 0.1 else ()


def _lend(sheet: Sheet, pair: _Pair) -> str:
    name = f"sign({' − '.join(pair)})"
    field = Field(name, "text", STATES, np.empty(0, np.int64))
    every = partial(np.arange, field.size)
    sheet.borrowed[name] = Borrowed(pair, partial(_signs, pair), every, field, "state")
    return name
