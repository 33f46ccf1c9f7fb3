"""Units of measure, and the conversions between them."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import Codes, differ, filled


class Scales:
    """Units that convert to each other, each with its size in the first unit of its kind."""

    def __init__(self) -> None:
        self._towards: dict[Hashable, tuple[Hashable, float]] = {}

    def base(self, unit: Hashable) -> tuple[Hashable, float]:
        size = 1.0
        while unit in self._towards:
            unit, factor = self._towards[unit]
            size *= factor
        return unit, size

    def add(self, unit: Hashable, other: Hashable, factor: float) -> float:
        """Say that one `unit` is `factor` of `other`. Gives what earlier conversions make it."""
        (base, size), (other_base, other_size) = self.base(unit), self.base(other)
        if base == other_base:
            return size / other_size
        self._towards[base] = other_base, factor * other_size / size
        return factor


def _conversions(plant: Plant) -> pd.DataFrame:
    """Today's, in an order that does not depend on the table's. A general one has the item ""."""
    rows = plant.whole("unit_conversion")
    target: Codes = rows.code("to_unit").fillna(plant.items.text("unit", plant.items.of(rows)))
    per = rows.number("denominator", 1)
    facts = {"item": rows.code("item").fillna(""), "from": rows.code("from_unit"), "to": target}
    frame = pd.DataFrame(facts | {"factor": rows.number("factor") / np.where(per > 0, per, np.nan)})
    frame["current"] = plant.periods(rows).current
    named = filled(frame["from"]) & filled(target) & (frame["from"] != frame["to"])
    return frame[named & plant.live(rows)].sort_values(["item", "from", "to", "factor"])


def _kinds(plant: Plant) -> tuple[Scales, Scales]:
    """The units that convert for any item; and their kinds, joined by each item's conversions."""
    general, special, units = Scales(), Scales(), plant.whole("unit")
    for unit, category in zip(units.code("unit"), units.code("category"), strict=True):
        if isinstance(category, str):
            general.add(unit, ("category", category), 1)
    for item, unit, other in _conversions(plant)[["item", "from", "to"]].itertuples(index=False):
        if item:
            special.add((item, general.base(unit)[0]), (item, general.base(other)[0]), 1)
        else:
            general.add(unit, other, 1)
    return general, special


@judges(
    "uom-conversion-missing",
    "bom purchase sale",
    "unit item.unit unit_conversion.factor|unit.category",
)
def units_convert(plant: Plant, rows: Records) -> Verdicts:
    items, ids = plant.items, plant.items.of(rows)
    stock_unit = items.text("unit", ids)
    judged = plant.live(rows) if rows.role == "bom" else ~rows.yes("cancelled", "closed")
    judged = judged & differ(
        rows.code("unit").str.strip().str.lower(), stock_unit.str.strip().str.lower()
    )
    judged &= np.isnan(rows.number("conversion_factor")) & ~rows.in_error("unit")
    if not len(at := np.flatnonzero(judged)):
        return
    general, special = plant.once("unit kinds", lambda: _kinds(plant))
    cases = pd.MultiIndex.from_arrays(
        [items.code(ids[at]), rows.code("unit").iloc[at], stock_unit.iloc[at]]
    )
    numbers, distinct = cases.factorize()

    def converts(item: str, *units: str) -> bool:
        return len({special.base((item, general.base(unit)[0]))[0] for unit in units}) == 1

    judged[at] = ~np.array([converts(*case) for case in distinct])[numbers]
    conversions = plant.whole("unit_conversion")
    if conversions.partial:
        yield rows.skip(judged, "unit", words("extract-partial", table=conversions.name))
        return
    code = items.code(ids)
    cause = code + " " + rows.code("unit")
    yield rows.flag(judged, "unit", "no-conversion", code=code, stock_unit=stock_unit, cause=cause)


@judges("uom-conversion-inconsistent", "unit_conversion")
def conversions_agree(plant: Plant, rows: Records) -> Verdicts:
    """Flag a conversion that the others of the same item, or the other general ones, contradict."""
    frame = _conversions(plant)
    frame = frame[frame["current"] & (frame["factor"] > 0) & frame["item"].duplicated(keep=False)]
    frame = frame[~plant.items.yes("catch_weight")[plant.items.ids(frame["item"])]]
    scales, implied = Scales(), np.full(len(rows), np.nan)
    implied[frame.index] = [
        scales.add((item, unit), (item, other), factor)
        for item, unit, other, factor, _ in frame.itertuples(index=False)
    ]
    implied *= rows.number("denominator", 1)
    factor, share = (
        rows.number("factor"),
        plant.threshold("uom-conversion-inconsistent", "percent") / 100,
    )
    # A small factor, such as 0.083 for a twelfth, may have been cut at three places.
    rounded = (factor >= 0.01) & (np.abs(implied.round(3) - factor) < 1e-9)
    wrong = (np.abs(factor - implied) > share * implied) & ~rounded
    yield rows.flag(
        wrong, "factor", "conversions-disagree", implied=implied.round(9), proposed=implied.round(9)
    )
