"""The faults planted in the demo factory: one for every rule, and one for every detector.

Each fault has a pump model to itself where it could, so that no fault hides another.
"""

from dataclasses import dataclass, field
from typing import Any

from erpclean.demo.business import total_up
from erpclean.demo.factory import Factory, Row
from erpclean.demo.products import add_item, add_line, add_routing, bom_of


@dataclass(frozen=True)
class Fault:
    rule: str
    table: str
    # The row that should be flagged; None for a whole table.
    row: Row | None
    column: str | None = None
    right: object = None


@dataclass
class _Planter:
    factory: Factory
    faults: list[Fault] = field(default_factory=list)
    _taken: int = 0

    def model(self) -> dict[str, Row]:
        self._taken += 1
        return self.factory.models[self._taken - 1]

    def line(self, parent: str, offset: int) -> Row:
        return self.factory.lines[self.model()[parent]["item"]][offset]

    def own(self, table: str, kind: str, **equal: Any) -> Row:
        """A row about one of a fresh model's items."""
        return self.factory.rows(table, item=self.model()[kind]["item"], **equal)[0]

    def any(self, table: str, **equal: Any) -> Row:
        spoiled = {id(fault.row) for fault in self.faults}
        rows = [row for row in self.factory.rows(table, **equal) if id(row) not in spoiled]
        return self.factory.random.choice(rows)

    def spoil(self, rule: str, table: str, row: Row, **wrong: Any) -> Row:
        """Change a row; the first of these columns is the one at fault."""
        column = next(iter(wrong), None)
        self.faults.append(Fault(rule, table, row, column, row.get(column or "")))
        row.update(wrong)
        return row

    def copy(self, table: str, row: Row, **changed: Any) -> Row:
        copy = self.factory.add(table, **row | changed)
        copy["line"] = copy["id"]
        return copy


def plant_faults(factory: Factory) -> list[Fault]:
    planter = _Planter(factory)
    areas = (_levels, _structure, _lines, _items, _routings, _orders, _stock, _prices, _readings)
    for area in areas:
        area(planter)
    return planter.faults


def _levels(p: _Planter) -> None:
    p.spoil("bom-level-exceeds-low-level-code", "bom_lines", p.line("wet-end", 0), level=4)
    p.spoil("bom-level-inconsistent", "bom_lines", p.line("casing", 0), level=2)
    p.spoil("item-low-level-code-stale", "items", p.model()["impeller"], low_level_code=1)
    pump = p.model()["pump"]
    stale = pump["cumulative_lead_time"] - 7
    p.spoil("item-cumulative-lead-time-stale", "items", pump, cumulative_lead_time=stale)


def _structure(p: _Planter) -> None:
    factory, day = p.factory, p.factory.day
    model = p.model()
    p.spoil("bom-cycle", "bom_lines", add_line(factory, model["casing"], model["wet-end"], 1))
    p.spoil("reference-missing", "bom_lines", p.line("pump", 5), component="BP-99999")
    line = p.line("pump", 3)
    p.spoil("code-malformed", "bom_lines", line, component=line["component"] + " ")
    p.spoil("bom-line-duplicate", "bom_lines", p.copy("bom_lines", p.line("pump", 4), position=80))
    old = p.line("wet-end", 3)
    p.copy("bom_lines", old, quantity=3, valid_from=day(-20))
    p.spoil("bom-effectivity-overlap", "bom_lines", old, valid_to=day(40))
    old = p.line("wet-end", 3)
    old["valid_to"] = day(10)
    p.spoil(
        "bom-effectivity-gap",
        "bom_lines",
        p.copy("bom_lines", old, valid_from=day(40), valid_to=None),
    )
    shaft = p.model()["shaft"]
    second = p.copy("boms", factory.rows("boms", item=shaft["item"])[0], bom=f"{shaft['item']}/B")
    p.copy("bom_lines", factory.lines[shaft["item"]][0], bom=second["bom"])
    p.spoil("bom-default-ambiguous", "boms", second)
    model = p.model()
    line = factory.lines[model["pump"]["item"]][0]
    p.spoil("bom-child-link-wrong", "bom_lines", line, child_bom=bom_of(model["base"]))


def _lines(p: _Planter) -> None:
    factory = p.factory
    p.spoil("bom-quantity-invalid", "bom_lines", p.line("bearing-unit", 1), quantity=-2)
    p.spoil("bom-scrap-out-of-range", "bom_lines", p.line("base", 0), scrap_percent=-3)
    p.spoil("bom-operation-missing", "bom_lines", p.line("pump", 6), operation=90)
    p.spoil("uom-conversion-missing", "bom_lines", p.line("pump", 6), unit=factory.say("L"))
    line = p.line("bearing-unit", 3)
    p.spoil("value-outlier", "bom_lines", line, quantity=round(line["quantity"] * 1000))
    p.spoil("divisor-not-positive", "boms", p.own("boms", "base"), base_quantity=0)
    for shares in ((60, 40), (60, 30)):
        model = p.model()
        line = factory.lines[model["bearing-unit"]["item"]][1]
        bearings = factory.rows("items", name=factory.say("bearing"))
        other = next(item for item in bearings if item["item"] != line["component"])
        spare = add_line(factory, model["bearing-unit"], other, 2)
        for row, share in zip((line, spare), shares, strict=True):
            row.update(substitute_group="S1", share_percent=share)
    p.spoil("bom-share-total-wrong", "bom_lines", spare)
    same = {"from_unit": factory.say("KG"), "to_unit": factory.say("KG")}
    conversion = factory.add("unit_conversions", factor=1, **same)
    p.spoil("uom-conversion-inconsistent", "unit_conversions", conversion, factor=10)


def _items(p: _Planter) -> None:
    factory = p.factory
    p.spoil("value-required-missing", "items", p.model()["base"], name=" ")
    p.spoil("item-planning-limits-conflict", "items", p.model()["shaft"], min_lot=500)
    p.spoil("item-buy-without-source", "items", p.model()["casing-casting"], supplier=None)
    model = p.model()
    model["impeller-casting"]["active"] = 0
    p.spoil("reference-inactive", "bom_lines", factory.lines[model["impeller"]["item"]][0])
    twin = add_item(factory, "bolt", "M8×25", "bought", 1)
    p.spoil("item-probable-duplicate", "items", twin)
    spare = add_item(factory, "seal", "40 mm", "bought", 65)
    p.spoil("item-lead-time-missing", "items", spare, lead_time=0, cumulative_lead_time=0)
    casting = p.model()["casing-casting"]
    for line in factory.rows("purchase_lines", item=casting["item"]):
        early = factory.random.randint(-360, -100)
        line.update(ordered_on=factory.day(early), due_on=factory.day(early + casting["lead_time"]))
        line.update(delivered_on=factory.day(early + 75), delivered=line["quantity"])
    p.spoil("item-lead-time-unrealistic", "items", casting)
    model = p.model()
    guard = add_item(factory, "guard", model["pump"]["specification"], "parts", 40, made=True)
    guard["low_level_code"] = 1
    add_routing(factory, guard, ["saw", "weld"])
    add_line(factory, model["pump"], guard, 1)["child_bom"] = None
    p.spoil("item-make-without-bom", "items", guard)


def _routings(p: _Planter) -> None:
    factory, base = p.factory, p.model()["base"]
    kept = [row for row in factory.tables["routings"] if row["item"] != base["item"]]
    factory.tables["routings"] = kept
    factory.lines[base["item"]][0]["operation"] = None
    p.spoil("routing-missing", "items", base)
    step = p.own("routings", "casing", operation=30)
    p.spoil("routing-sequence-invalid", "routings", step, operation=20)
    p.spoil("routing-time-invalid", "routings", p.own("routings", "shaft"), setup_minutes=-15)


def _orders(p: _Planter) -> None:
    factory, day, table = p.factory, p.factory.day, "work_orders"
    closed, planned = ({"status": factory.say(status)} for status in ("closed", "planned"))
    p.spoil("value-out-of-range", table, p.any(table, **closed), number="WO-1234")
    p.spoil("key-duplicate", table, p.any(table, **closed), number=p.any(table)["number"])
    p.spoil("value-unparseable", table, p.any(table, **planned), quantity=factory.say("unknown"))
    order = p.any(table, **planned)
    p.spoil("date-order-reversed", table, order, end_on=day(0))
    p.spoil("work-order-quantity-inconsistent", table, p.any(table, **closed), completed=-5)
    p.spoil("work-order-status-conflict", table, p.any(table, **planned), completed=5)
    order = p.any(table, **planned)
    other = next(
        bom for bom in reversed(factory.tables["boms"][:-1]) if bom["item"] != order["item"]
    )
    p.spoil("work-order-bom-mismatch", table, order, bom=other["bom"])
    order = p.any(table, **closed)
    order.update(completed=0, scrapped=0, start_on=day(-95), end_on=day(-90))
    p.spoil("order-overdue", table, order, status=factory.say("released"))
    order = p.any(table, **planned)
    p.spoil("check-failed", table, order, scrapped=order["quantity"] + 1)


def _stock(p: _Planter) -> None:
    factory = p.factory

    def issued(balance: Row, left: int) -> Row:
        place = {name: balance[name] for name in ("item", "warehouse", "lot")}
        moved = left - balance["quantity"]
        factory.add("stock_movements", quantity=moved, posted_on=factory.day(-1), **place)
        return balance

    balance = issued(p.any("stock", reserved=0), -12)
    value = round(-12 * factory.items[balance["item"]]["standard_cost"], 2)
    p.spoil("stock-negative", "stock", balance, quantity=-12, stock_value=value)
    balance = issued(p.any("stock", reserved=0), 0)
    balance["quantity"] = 0
    p.spoil("stock-value-inconsistent", "stock", balance)
    balance = p.any("stock", lot=None)
    p.spoil("stock-ledger-mismatch", "stock", balance, quantity=balance["quantity"] + 90)
    p.spoil("stock-reservation-mismatch", "stock", p.any("stock", reserved=0), reserved=7)
    spoiled = [fault.row for fault in p.faults]
    balance = next(row for row in factory.tables["stock"] if row["lot"] and row not in spoiled)
    for table in ("stock_movements", "reservations"):
        for row in factory.rows(table, item=balance["item"]):
            row["lot"] = None
    p.spoil("stock-tracking-invalid", "stock", balance, lot=None)
    factory.tables["stock_counts"].clear()
    p.faults.append(Fault("extract-incomplete", "stock_counts", None))


def _prices(p: _Planter) -> None:
    total_up(p.spoil("price-not-positive", "purchase_lines", p.any("purchase_lines"), price=0))
    line = p.any("purchase_lines")
    total_up(p.spoil("price-outlier", "purchase_lines", line, price=round(line["price"] * 10, 2)))
    line = p.any("purchase_lines")
    p.spoil("line-amount-mismatch", "purchase_lines", line, amount=round(line["amount"] + 900, 2))
    total_up(
        p.spoil("discount-out-of-range", "sales_lines", p.any("sales_lines"), discount_percent=105)
    )
    old = p.own("price_list", "pump")
    p.spoil("price-validity-overlap", "price_list", old, valid_to=p.factory.day(30))


def _readings(p: _Planter) -> None:
    line = p.any("sales_lines", discount_percent=0)
    total_up(p.spoil("mismatch-tree", "sales_lines", line, discount_percent=20))
    table = "pump_tests"
    p.spoil("outlier-sigma", table, p.any(table), vibration=7.9)
    # Each of these readings is ordinary alone, and wrong beside the others.
    p.spoil("outlier-cluster", table, p.any(table, rig="T1"), head=50.0, power=2.5, current=5.0)
    warm = max(p.factory.tables[table], key=lambda row: row["bearing_temperature"])
    p.spoil("outlier-pca", table, warm, motor_temperature=58.0)
    p.spoil("outlier-bp", table, p.any(table, rig="T3"), power=3.4, current=6.8)
