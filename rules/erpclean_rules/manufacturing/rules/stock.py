"""Stock balances, against each other and against their ledgers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from erpclean_rules.checks.catalog import enabled
from erpclean_rules.manufacturing.ledgers import DUST, PLACE, Ledger
from erpclean_rules.manufacturing.plant import Plant, words
from erpclean_rules.manufacturing.records import Flagged, Records
from erpclean_rules.manufacturing.registry import Verdicts, judges
from erpclean_rules.tables.lookup import Numbers, among, filled, index_in, picked, total

LEDGER = "stock-ledger-mismatch"


@judges("stock-negative", "stock")
def balances_are_not_negative(plant: Plant, stock: Records) -> Verdicts:
    quantity, physical = stock.number("quantity"), ~stock.yes("virtual")
    if not (negative := physical & (quantity < 0)).any():
        return
    net = total(stock.groups("item", *PLACE, "serial"), quantity * physical)
    allowed = plant.items.yes("negative_allowed")[plant.items.of(stock)]
    allowed |= bool(plant.settings.conventions.negative_stock)
    yield stock.flag(
        negative & (net < -DUST),
        "quantity",
        "stock-negative",
        severity=np.where(allowed, "warning", "error"),
        net=net,
        cause=stock.key("item", *PLACE),
    )


def _moved(rows: Records) -> Numbers:
    return np.where(rows.yes("outgoing"), -1.0, 1.0) * ~rows.no("posted")


def _reserved(rows: Records) -> Numbers:
    return np.where(rows.yes("closed"), 0.0, 1.0)


def _movements(plant: Plant) -> tuple[Ledger, pd.DataFrame]:
    def compare() -> tuple[Ledger, pd.DataFrame]:
        ledger = Ledger(plant, "quantity", "movement", _moved)
        return ledger, ledger.misplaced(confirmed=False)

    return plant.once(LEDGER, compare)


@judges(LEDGER, "stock", "movement.quantity")
def balances_match_the_ledger(plant: Plant, stock: Records) -> Verdicts:
    return _against(stock, "quantity", *_movements(plant))


@judges("stock-reservation-mismatch", "stock", "reserved reservation.quantity")
def reserved_matches_reservations(plant: Plant, stock: Records) -> Verdicts:
    ledger = Ledger(plant, "reserved", "reservation", _reserved)
    confirmed = plant.has("movement", "quantity") and enabled(plant.settings, LEDGER)
    if confirmed and ledger.wrong.any():
        # A balance at a mistyped place misses its reservations too, and is blamed once.
        moved = _movements(plant)[1]
        ledger.wrong[moved["balance"].to_numpy(np.int64)[moved["moves"].to_numpy(bool)]] = False
    return _against(stock, "reserved", ledger, ledger.misplaced(confirmed))


def _against(stock: Records, field: str, ledger: Ledger, misplaced: pd.DataFrame) -> Verdicts:
    wrong, role = ledger.wrong, ledger.role
    if ledger.partial or stock.partial:
        table = ledger.name if ledger.partial else stock.name
        yield stock.skip(wrong, field, words("extract-partial", table=table))
        return
    if len(misplaced):
        wrong = wrong & ~among(ledger.keys, misplaced["key"])
        yield from _wrong_places(ledger, stock, misplaced, ledger.name)
        for rows in ledger.plant.slices(role):
            yield from _wrong_places(ledger, rows, misplaced, stock.name)
    for rows in () if np.isnan(ledger.unwritten).all() else ledger.plant.slices(role):
        meant = ledger.unwritten[ledger.places(rows)] * ledger.signs(rows)
        facts = {"meant": meant, "proposed": meant, "table": stock.name}
        yield rows.flag(
            ledger.blank(rows) & ~np.isnan(meant), "quantity", "breaks-the-balance", **facts
        )
    yield stock.flag(
        wrong & ~((stock.number(field) < 0) & (role == "reservation")),
        field,
        f"differs-from-{role}s",
        held=ledger.held,
        right=ledger.right,
        table=ledger.name,
        proposed=np.where(ledger.alone, ledger.right, np.nan),
        cause=ledger.keys,
        rests_on=(ledger.held - ledger.right).round(6),
    )


def _wrong_places(
    ledger: Ledger, rows: Records, misplaced: pd.DataFrame, other: str
) -> Iterator[Flagged]:
    keys = ledger.key(rows)
    at = index_in(keys, misplaced["key"])
    for name in filter(rows.has, ledger.fields):
        meant = picked(misplaced[name], at).fillna("")
        wrong = (at >= 0) & (meant != rows.code(name).fillna("")).to_numpy()
        facts = {"meant": meant, "proposed": meant, "table": other, "cause": keys}
        yield rows.flag(wrong, name, "breaks-the-balance", **facts)


@judges("stock-tracking-invalid", "stock", "serial")
def a_serial_is_one_piece(plant: Plant, stock: Records) -> Verdicts:
    held = filled(stock.code("serial")) & ~stock.yes("virtual")
    if plant.has("item", "serialised"):
        held &= plant.items.yes("serialised")[plant.items.of(stock)]
    net = total(stock.groups("item", "serial"), stock.number("quantity") * held)
    twice = held & (net > 1 + DUST) & (stock.number("quantity") > 0)
    yield stock.flag(twice, "serial", "serial-twice", net=net, cause=stock.key("item", "serial"))
