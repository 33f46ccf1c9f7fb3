"""A year of the demo factory's business: orders, stock, prices and test records."""

from erpclean.demo.factory import Factory, Row
from erpclean.demo.products import bom_of

# The discount in percent, by payment and credit grade. A large order earns five more.
_DISCOUNTS = {
    "prepaid": {"A": 15, "B": 10, "C": 10},
    "cash": {"A": 10, "B": 5, "C": 5},
    "on-account": {"A": 5, "B": 0, "C": 0},
}
_LARGE_ORDER = 20
# The flow (m³/h) and head (m) at which each test rig works.
_RIGS = {"T1": (12, 20), "T2": (25, 50), "T3": (50, 32)}


def trade(factory: Factory) -> None:
    for item in list(factory.items.values()):
        for _ in range(6 if item["made"] else 12):
            (_make if item["made"] else _buy)(factory, item)
        _store(factory, item)
    for model in factory.models:
        _sell(factory, model["pump"])
        for _ in range(15):
            _test_pump(factory)


def _make(factory: Factory, item: Row) -> None:
    draw = factory.random
    start = draw.randint(-360, 30)
    end = start + item["lead_time"]
    status = "closed" if end < 0 else "released" if start <= 0 else "planned"
    quantity = 5 * draw.choice([1, 2, 2, 4, 4, 6, 10, 20])
    scrapped = int(status == "closed" and draw.random() < 0.1)
    factory.add(
        "work_orders",
        number=f"WO-{len(factory.tables['work_orders']) + 1:08}",
        item=item["item"],
        bom=bom_of(item),
        status=factory.say(status),
        quantity=quantity,
        completed=quantity - scrapped if status == "closed" else 0,
        scrapped=scrapped,
        start_on=factory.day(start),
        end_on=factory.day(end),
    )


def _buy(factory: Factory, item: Row) -> None:
    ordered = factory.random.randint(-360, -1)
    arrival = ordered + item["lead_time"] + factory.random.randint(-2, 3)
    quantity = 20 * factory.random.choice([1, 1, 2, 3, 5, 10])
    price = factory.about(item["standard_cost"], 0.04)
    factory.add(
        "purchase_lines",
        supplier=item["supplier"],
        item=item["item"],
        quantity=quantity,
        delivered=quantity if arrival < 0 else 0,
        price=price,
        amount=round(quantity * price, 2),
        ordered_on=factory.day(ordered),
        due_on=factory.day(ordered + item["lead_time"]),
        delivered_on=factory.day(arrival) if arrival < 0 else None,
    )


def _store(factory: Factory, item: Row) -> None:
    draw = factory.random
    lot = f"L{draw.randint(1, 999_999):06}" if item["lot_tracked"] else None
    place = {"item": item["item"], "warehouse": "W2" if item["made"] else "W1", "lot": lot}
    balance = 0
    for day in sorted(draw.sample(range(-360, 0), 8)):
        receipt = balance < 30 or draw.random() < 0.3
        moved = 10 * draw.randint(3, 12) if receipt else -draw.randint(5, balance - 10)
        balance += moved
        factory.add("stock_movements", quantity=moved, posted_on=factory.day(day), **place)
    reserved = draw.randint(1, 9) if draw.random() < 0.3 else 0
    if reserved:
        factory.add("reservations", quantity=reserved, **place)
    value = round(balance * item["standard_cost"], 2)
    factory.add("stock", quantity=balance, reserved=reserved, stock_value=value, **place)
    if draw.random() < 0.1:
        factory.add("stock_counts", item=item["item"], counted=balance)


def _sell(factory: Factory, pump: Row) -> None:
    draw, price = factory.random, round(pump["standard_cost"] * 1.4, -1)
    earlier = {"valid_from": factory.day(-730), "valid_to": factory.day(-366)}
    factory.add("price_list", item=pump["item"], price=round(price * 0.95), **earlier)
    factory.add("price_list", item=pump["item"], price=price, valid_from=factory.day(-365))
    for _ in range(40):
        customer, payment = draw.choice(factory.tables["customers"]), draw.choice(list(_DISCOUNTS))
        quantity = draw.choice([1, 2, 2, 3, 4, 5, 6, 8, 10, 12, 20, 24, 30, 40])
        discount = _DISCOUNTS[payment][customer["credit"]] + 5 * (quantity >= _LARGE_ORDER)
        line = factory.add(
            "sales_lines",
            customer=customer["customer"],
            credit=customer["credit"],
            payment=factory.say(payment),
            item=pump["item"],
            quantity=quantity,
            price=price,
            discount_percent=discount,
            ordered_on=factory.day(draw.randint(-360, -1)),
        )
        total_up(line)


def total_up(line: Row) -> None:
    net = 1 - line.get("discount_percent", 0) / 100
    line["amount"] = round(line["quantity"] * line["price"] * net, 2)


def _test_pump(factory: Factory) -> None:
    rig = factory.random.choice(list(_RIGS))
    flow, head = (factory.about(duty, 0.1) for duty in _RIGS[rig])
    # Hydraulic power in kW, at 65% efficiency; a motor on 380 V draws about 2 A for each.
    power = factory.about(flow * head / 367 / 0.65, 0.02)
    warmth = factory.random.uniform(40, 65)
    factory.add(
        "pump_tests",
        rig=rig,
        flow=flow,
        head=head,
        power=power,
        current=factory.about(power * 2, 0.02),
        vibration=factory.about(1.8, 0.3),
        bearing_temperature=factory.about(warmth, 0.02, 1),
        motor_temperature=factory.about(warmth + 15, 0.02, 1),
    )
