"""Rates and terms that no column holds but each group keeps, such as a supplier's days to pay."""

from collections.abc import Iterator, Sequence

import numpy as np

from erpclean_rules.discovery.dates import Duration, Window
from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Field, Floats
from erpclean_rules.discovery.forms import PRODUCT
from erpclean_rules.discovery.formulas import Formula
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.relations import Relation
from erpclean_rules.discovery.sheets import Borrowed, Sheet, Tally, View, fellows
from erpclean_rules.discovery.units import OF_TERMS

_ROWS = 4000
_PAIRS = 150
_MOST_GROUPINGS = 8
_MOST_COLUMNS = 16
_MOST_RATES = 4


def _groupings(survey: Survey) -> list[str]:
    return survey.kinds()[:_MOST_GROUPINGS]


def group_rates(survey: Survey, computed: Sequence[Formula]) -> Iterator[Formula]:
    """An amount that is a multiple of another, by a rate of tax or an item's price or weight."""
    sheet, taken = survey.sheet, [{*f.names} for f in computed if len(f.names) == 2]
    products = [{*f.names} for f in computed if f.form.multiplies]
    multiplied = set[str]().union(*taken, *products)
    rated: set[str] = set()
    for _, result, base, by in sorted(_steady_ratios(survey))[: 5 * _MOST_RATES]:
        if {result, base} <= multiplied or len(rated) == _MOST_RATES:
            continue
        name = f"({result} / {base})[{by}]"
        sheet.borrowed[name] = _rates(sheet, sheet.fields[result], base, by, name)
        if (formula := Formula(sheet, result, PRODUCT, [base, name])).verify(
            sheet.sample.head(_ROWS)
        ):
            multiplied |= {result, base}
            rated.add(name)
            yield formula
        else:
            del sheet.borrowed[name]


def _steady_ratios(survey: Survey) -> Iterator[tuple[float, str, str, str]]:
    """The pairs of columns whose ratio two rows of a group share, each with a rank."""
    view = survey.sheet.sample.head(_ROWS)
    fields = [f for f in survey.sheet.fields.values() if f.measure and f.distinct >= 3]
    if len(fields := fields[:_MOST_COLUMNS]) < 2:
        return
    numbers = np.array([view.numbers(field.name) for field in fields])
    units = np.array([10.0**-field.decimals * bool(field.decimals) for field in fields])
    for by in _groupings(survey):
        first, second = (numbers[:, rows] for rows in fellows(view.codes(by), _PAIRS))
        steps = np.abs(second / first)
        # The first axis is the result, whose rounding is allowed for, and the second the base.
        slack = units[:, None] * 0.51 * (1 / np.abs(first) + 1 / np.abs(second)) + 1e-9
        telling = (np.abs(np.log(steps)) > 0.03) & np.isfinite(np.log(steps))
        tested = telling & np.isfinite(np.log(steps))[:, None] & (slack < 0.02)[:, None]
        alike = tested & (np.abs(steps[:, None] / steps - 1) <= slack[:, None])
        shares = alike.sum(axis=2) / np.maximum(tested.sum(axis=2), 20)
        for result, base in zip(*np.nonzero(shares >= 0.75), strict=True):
            if result != base and not {fields[result].name, fields[base].name} & {
                *survey.sheet.own(by)
            }:
                # Few groups tell more than many, and a later column is the likelier result.
                rank = -round(shares[result, base], 1) + 0.01 * np.log(
                    survey.sheet.field(by).distinct
                )
                yield rank + 0.005 * (result < base), fields[result].name, fields[base].name, by


def _rates(sheet: Sheet, result: Field, base: str, by: str, name: str) -> Borrowed:
    """Each group's rate, at the fewest places that fit as many rows as more would."""
    view = sheet.whole() if sheet.field(by).distinct > 500 else sheet.sample
    amounts, bases, groups = view.numbers(result.name), view.numbers(base), view.codes(by)
    rows = np.flatnonzero(np.isfinite(amounts / bases) & (groups >= FIRST))
    amounts, bases, groups = amounts[rows], bases[rows], groups[rows]
    ratios, count = amounts / bases, sheet.field(by).size
    slack = 0.51 * 10.0**-result.decimals * bool(result.decimals) + 1e-9
    # The middle row shows which rows are sound, and their sums give the rate exactly.
    sizes = np.bincount(groups, minlength=count)
    middle = np.append(ratios[np.lexsort((ratios, groups))], np.nan)[
        np.cumsum(sizes) - (sizes + 1) // 2
    ]
    sound = np.abs(ratios - middle[groups]) <= 0.002 * np.abs(ratios) + slack / np.abs(bases)
    exact = np.divide(*(np.bincount(groups, own * sound, count) for own in (amounts, bases)))
    fitting = [np.abs(exact.round(n)[groups] * bases - amounts) <= slack for n in range(7)]
    counts = np.array([np.bincount(groups, fits, count) for fits in fitting])
    rates = np.choose(counts.argmax(axis=0), [exact.round(n) for n in range(7)])
    agreeing = counts.max(axis=0)
    rates[(agreeing < 3) | (agreeing < 0.7 * sizes)] = np.nan
    field = Field.of_numbers(name, "number", rates)
    return sheet.keyed_by(by, field.codes, field, "group")


def group_terms(survey: Survey, dated: Sequence[Relation]) -> Iterator[Duration]:
    sheet = survey.sheet
    view = sheet.sample.head(_ROWS // 3)
    for window in dated:
        exact = (r for r in dated if isinstance(r, Duration) and r.share >= 0.9)
        if not isinstance(window, Window) or window.slips_only:
            continue
        if any({*window.names} <= {*relation.names} for relation in exact):
            continue
        first, second = window.names
        for unit in OF_TERMS:
            if by := _decided_by(survey, view, unit.between(*map(view.numbers, window.names))):
                name = f"({second} − {first})[{by}]"
                counts = unit.between(*map(sheet.whole().numbers, window.names))
                sheet.borrowed[name] = _terms(sheet, by, name, counts)
                yield Duration(sheet, (first, second, name), unit).weigh(sheet.sample)
                break


def _decided_by(survey: Survey, view: View, values: Floats) -> str | None:
    """The column whose groups agree best on these values, if they do far better than chance."""
    known = np.flatnonzero(np.isfinite(values))
    if len(known) < 30 or np.mean(values[known] % 1 == 0) < 0.8:
        return None
    values = values[known]
    best, least = None, 0.15 * np.mean(values != np.roll(values, 1))
    for name in _groupings(survey):
        first, second = fellows(view.codes(name)[known])
        differ = values[first] != values[second]
        if len(differ) >= 20 and differ.mean() < least:
            best, least = name, differ.mean()
    return best


def _terms(sheet: Sheet, by: str, name: str, days: Floats) -> Borrowed:
    """The days that at least three rows of a group, and most of it, have."""
    field = Field.of_numbers(name, "number", days)
    groups, count = sheet.whole().codes(by), sheet.field(by).size
    tally = Tally(np.where(groups >= FIRST, groups, 0), field.codes, field.size)
    usual, agreeing = tally.modes(count)
    usual[(agreeing < 3) | (agreeing < 0.7 * tally.sizes(count))] = UNKNOWN
    return sheet.keyed_by(by, usual, field, "group")
