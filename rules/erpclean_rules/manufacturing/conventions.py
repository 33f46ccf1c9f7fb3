"""What a plant's rates mean, where the configuration does not say."""

from collections import Counter

import numpy as np

from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.tables.lookup import Numbers

# In the order that settles a tie.
_DISCOUNTS = ("percent", "fraction", "payable")


def scrap_whole(plant: Plant, rows: Records) -> float:
    """The scrap rate that means all of it."""

    def infer() -> str:
        rates = rows.number("scrap")[plant.lines.consuming]
        return "fraction" if (rates >= 1).sum() < ((rates > 0) & (rates < 1)).sum() else "percent"

    if not rows.has("scrap"):
        return 100.0
    return 100.0 if plant.convention("scrap_unit", rows, infer) == "percent" else 1.0


def scrap_divides(plant: Plant, rows: Records) -> bool:
    return plant.settings.conventions.scrap_formula == "divide"


def _rate(written: Numbers, reading: str) -> Numbers:
    if reading == "payable":
        return np.where(written == 0, 0, 1 - written)
    return written / 100 if reading == "percent" else written


def gross_amount(rows: Records) -> Numbers:
    per = rows.number("price_unit", 1)
    return rows.number("quantity") * rows.number("price") / np.where(per > 0, per, np.nan)


def discount_rate(plant: Plant, rows: Records) -> Numbers:
    """The share of the price that is taken off."""

    def infer() -> str:
        fits: Counter[str] = Counter()
        looks: Counter[str] = Counter()
        for own in (Records([view]) for view in rows.views[0].reader.slices()):
            written, gross, amount = own.number("discount"), gross_amount(own), own.number("amount")
            for reading in _DISCOUNTS:
                close = np.isclose(gross * (1 - _rate(written, reading)), amount, 1e-4, 0.011)
                fits[reading] += int((close & (written != 0)).sum())
            looks["percent"] += int((written > 1).sum())
            looks["fraction"] += int(((written > 0) & (written <= 0.5)).sum())
            looks["payable"] += int(((written > 0.5) & (written <= 1)).sum())
        return max(_DISCOUNTS, key=lambda reading: (fits[reading], looks[reading]))

    if not rows.has("discount"):
        return rows.number("discount")
    return _rate(rows.number("discount"), plant.convention("discount", rows, infer))
