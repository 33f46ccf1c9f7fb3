"""Amounts, price lists, and prices far from an item's usual one."""

import numpy as np
import pandas as pd

from erpclean_rules.checks.catalog import enabled
from erpclean_rules.core.caching import once
from erpclean_rules.manufacturing import conventions
from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records, dated
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.manufacturing.rules.usage import among_peers, decimal_slip, roughly
from erpclean_rules.manufacturing.usual_prices import NetPrices, usual_prices
from erpclean_rules.tables.lookup import Numbers, filled
from erpclean_rules.tables.stored import Mask

_INPUTS = (
    "quantity",
    "price",
    "price_unit",
    "discount",
    "discount_amount",
    "conversion_factor",
    "tax",
)
# Buying this many times the usual quantity may earn a far lower price, and the reverse.
_BREAK = 3
_MOST_PLACES = 6


def _half_step(values: Numbers, places: int) -> Numbers:
    """How far rounding may have moved each value: to `places`, or to as many more as it shows."""
    found = np.zeros(len(values))
    for digits in range(_MOST_PLACES, places - 1, -1):
        found[np.abs(values.round(digits) - values) < 1e-9] = 0.5 * 10.0**-digits
    return found


def _places(plant: Plant, rows: Records) -> int:
    """To how many decimals a table's amounts are kept: two, unless a tenth of them show more."""

    def count() -> int:
        longer, filled_in = np.zeros(_MOST_PLACES), 0
        for view in rows.views[0].reader.slices():
            amounts = Records([view]).number("amount")
            longer += [
                (np.abs(amounts.round(n) - amounts) > 1e-8).sum() for n in range(len(longer))
            ]
            filled_in += int(np.isfinite(amounts).sum())
        return max(2, int((longer > filled_in / 10).sum()))

    return plant.once(("places", rows.views[0].binding.where), count)


def _amounts(plant: Plant, rows: Records) -> tuple[Numbers, Mask]:
    """What each line comes to, and where its amount is another."""
    amount, price, tax = rows.number("amount"), rows.number("price"), rows.number("tax", 0)
    rate = np.nan_to_num(conventions.discount_rate(plant, rows))
    gross, off = conventions.gross_amount(rows), rows.number("discount_amount", 0)
    pieces = np.abs(rows.number("quantity")) / np.maximum(rows.number("price_unit", 1), 1e-9)
    # With a discount, the net price may have been rounded as well.
    slack = pieces * (_half_step(price, 2) + 0.005 * (rate != 0))
    last_digit = np.where(amount % 1 == 0, 0.5, 0.01) + 1e-6
    right = np.sign(gross) * (np.abs(gross) * (1 - rate) - np.where(gross < 0, np.abs(off), off))
    wrong = ~np.isnan(right) & ~np.isnan(amount) & ~rows.yes("cancelled", "free")
    # The price may be for a stock unit, and either side may include the tax.
    for factor in (1, rows.number("conversion_factor", 1)):
        for taxed in (0, tax, -tax) if rows.has("tax") else (0,):
            wrong &= (
                np.abs(np.abs(amount) - np.abs(right * factor + taxed))
                > slack * factor + last_digit
            )
    if wrong.any():
        wrong &= ~np.logical_or.reduce([rows.unreadable(name) for name in _INPUTS])
    return right, wrong


@judges("line-amount-mismatch", "purchase sale", "quantity price amount")
def amounts_add_up(plant: Plant, rows: Records) -> Verdicts:
    right, wrong = _amounts(plant, rows)
    if not wrong.any():
        yield rows.flag(wrong, "amount", "amount-differs")
        return
    price, tax = rows.number("price"), rows.number("tax", 0)
    rate = np.nan_to_num(conventions.discount_rate(plant, rows))
    # An input that another rule flags is the fault, and the amount only shows it.
    if enabled(plant.settings, "discount-out-of-range"):
        wrong &= rate <= 1
    if enabled(plant.settings, "price-not-positive"):
        wrong &= price > 0
    if enabled(plant.settings, "price-outlier"):
        odd = _odd_prices(plant, rows)
        wrong[odd.index[odd["meant"].notna()]] = False
    right = right.round(_places(plant, rows))
    computed = bool(plant.settings.conventions.amounts_computed) and not rows.partial
    computed &= plant.declared("discount") or not rows.has("discount")
    sound = (
        (rate >= 0)
        & (rate <= 1)
        & (price > 0)
        & (tax == 0)
        & (rows.number("conversion_factor", 1) == 1)
    )
    # A blank discount explains a lower amount, a blank tax a higher one, a blank divisor either.
    is_lower = np.abs(rows.number("amount")) < np.abs(right)
    explanations = {"discount": is_lower, "discount_amount": is_lower, "tax": ~is_lower}
    for name in (*explanations, "price_unit", "conversion_factor"):
        sound &= ~(rows.mapped(name) & np.isnan(rows.number(name)) & explanations.get(name, True))
    yield rows.flag(
        wrong,
        "amount",
        "amount-differs-net" if rows.has("discount") else "amount-differs",
        right=right,
        proposed=right,
        derived=computed and sound & ~rows.in_error(*_INPUTS),
    )


@judges("price-validity-overlap", "price", "valid_from|valid_to|list")
def one_price_at_a_time(plant: Plant, prices: Records) -> Verdicts:
    periods, price = plant.periods(prices), prices.number("price")
    slots = prices.groups("item", "list", "partner", "currency", "unit", "min_quantity", "priority")
    each = price / np.maximum(prices.number("price_unit", 1), 1e-9)
    judged = periods.live & filled(prices.code("item")) & ~np.isnan(price)
    older, newer = periods.successions(slots * len(prices.views) + prices.tables, judged, each)
    both = (periods.first[newer] <= periods.last[older]) & ~np.isclose(each[older], each[newer])
    later = periods.first[older] < periods.first[newer]
    if plant.settings.conventions.newest_price_wins:
        both &= ~later
    ends = both & later & prices.mapped("valid_to")[older]
    yield prices.flag(
        older[ends],
        "valid_to",
        "prices-overlap",
        other=price[newer[ends]],
        start=dated(periods.first[newer[ends]]),
        proposed=dated(periods.first[newer[ends]] - (not periods.exclusive)),
    )
    both &= ~ends
    at, others = (
        np.concatenate([older[both], newer[both]]),
        np.concatenate([newer[both], older[both]]),
    )
    yield prices.flag(
        at, "price", "two-prices", other=price[others], cause=prices.code("item").iloc[at]
    )


def _odd_prices(plant: Plant, rows: Records) -> pd.DataFrame:
    return once(rows, "odd prices", lambda: _find_odd_prices(plant, rows))


def _find_odd_prices(plant: Plant, rows: Records) -> pd.DataFrame:
    """By offset: how many `times` the usual each is, and the usual price that its amount shows."""
    prices, sizes = plant.once(("prices", rows.role), lambda: usual_prices(plant, rows.role))
    lines = NetPrices.of(plant, rows)
    median, count = prices.of(lines.peers)
    times, size = lines.net / median, lines.quantity / sizes.of(lines.peers)[0]
    ratio = plant.threshold("price-outlier", "ratio")
    # No quantity break makes a tenfold difference.
    cheap = (times <= 1 / ratio) & ~((size >= _BREAK) & (times > 0.125))
    dear = (times >= ratio) & ~((size <= 1 / _BREAK) & (times < 8))
    odd = (cheap | dear) & (count >= plant.threshold("price-outlier", "peers"))
    at = lines.offsets[odd]
    times, meant = times[odd], np.full(len(at), np.nan)
    if len(at) and rows.has("quantity", "amount"):
        right, wrong = _amounts(plant, rows)
        right, wrong = right[at], wrong[at]
        share = np.abs(rows.number("amount")[at] / right)
        usual_then = wrong & (times * share > 1 / ratio) & (times * share < ratio)
        implied = _shortest(rows.number("price")[at] * share, right * share, _places(plant, rows))
        meant = np.where(usual_then, implied, meant)
    return pd.DataFrame({"times": times, "count": count[odd], "meant": meant}, at)


def _shortest(prices: Numbers, amounts: Numbers, kept: int) -> Numbers:
    """With the fewest decimals that still give the amount, to the places that it keeps."""
    found = prices.round(_MOST_PLACES)
    for places in reversed(range(_MOST_PLACES)):
        short = prices.round(places)
        found = np.where(
            np.abs((short / prices - 1) * amounts) <= 0.501 * 10.0**-kept, short, found
        )
    return found


@judges("price-outlier", "purchase sale", "price")
def prices_are_alike(plant: Plant, rows: Records) -> Verdicts:
    every, ratio = _odd_prices(plant, rows), plant.threshold("price-outlier", "ratio")
    if every.empty:
        return
    shown = every["meant"].notna()
    for say, odd in (("price-against-amount", every[shown]), ("odd-price", every[~shown])):
        at, (times, count, meant) = odd.index.to_numpy(), odd.to_numpy().T
        price = rows.number("price")[at]
        typical = roughly(price / times)
        yield rows.flag(
            at,
            "price",
            say,
            proposed=np.where(np.isnan(meant), decimal_slip(price, times), meant),
            meant=meant,
            median=typical,
            count=count,
            rests_on=rows.code("item").iloc[at],
            evidence=among_peers(typical, ratio, count),
        )
