"""The demo factory's master data: items, BOMs and routings."""

from erpclean.demo.factory import Factory, Row

# What is bought for all models: its family, unit, cost and specifications.
_CATALOGUE = {
    "motor": ("bought", "PC", 900, ["1.5 kW", "2.2 kW", "4 kW", "5.5 kW", "7.5 kW", "11 kW"]),
    "bearing": ("bought", "PC", 18, ["6204", "6205", "6206", "6305", "6306"]),
    "seal": ("bought", "PC", 65, ["20 mm", "25 mm", "30 mm", "35 mm"]),
    "gasket": ("bought", "PC", 4, ["DN32", "DN40", "DN50", "DN65", "DN80"]),
    "bolt": ("bought", "PC", 1, ["M6×20", "M8×25", "M8×40", "M10×30", "M12×45"]),
    "nameplate": ("bought", "PC", 3, ["60×40"]),
    "bar": ("materials", "KG", 7, ["45# Ø30", "45# Ø40", "2Cr13 Ø35"]),
    "plate": ("materials", "KG", 5, ["Q235 8 mm", "Q235 10 mm"]),
    "paint": ("materials", "KG", 32, ["RAL 5015", "RAL 7035"]),
    "grease": ("materials", "KG", 26, ["NLGI 2"]),
}
# What each model has of its own: family, cost, steps, and components with their usual quantities.
_DESIGN: dict[str, tuple[str, int, list[str], dict[str, float]]] = {
    "casing-casting": ("castings", 150, [], {}),
    "impeller-casting": ("castings", 60, [], {}),
    "casing": ("parts", 260, ["turn", "mill", "drill"], {"casing-casting": 1}),
    "impeller": ("parts", 130, ["turn", "balance"], {"impeller-casting": 1}),
    "shaft": ("parts", 85, ["saw", "turn", "grind"], {"bar": 3.2}),
    "base": ("parts", 140, ["saw", "weld", "drill"], {"plate": 14.0}),
    "wet-end": (
        "assemblies",
        520,
        ["assemble", "test"],
        {"casing": 1, "impeller": 1, "seal": 1, "gasket": 2, "bolt": 8},
    ),
    "bearing-unit": (
        "assemblies",
        170,
        ["assemble"],
        {"shaft": 1, "bearing": 2, "bolt": 4, "grease": 0.06},
    ),
    "pump": (
        "products",
        2100,
        ["assemble", "test", "spray"],
        {"wet-end": 1, "bearing-unit": 1, "base": 1, "motor": 1, "bolt": 4, "nameplate": 1}
        | {"paint": 0.4},
    ),
}
_MINUTES = {"saw": 4, "turn": 18, "mill": 14, "drill": 7, "grind": 12, "balance": 9, "weld": 25}
_MINUTES |= {"assemble": 30, "test": 15, "spray": 10}
_PREFIXES = {"products": "FG", "assemblies": "SA", "parts": "MP", "castings": "CS"}
_PREFIXES |= {"bought": "BP", "materials": "RM"}


def design_products(factory: Factory, models: int) -> None:
    _add_resources(factory, models)
    catalogue = {
        kind: [add_item(factory, kind, spec, family, cost, unit) for spec in specifications]
        for kind, (family, unit, cost, specifications) in _CATALOGUE.items()
    }
    for bolt in catalogue["bolt"]:
        units = {"from_unit": factory.say("BOX"), "to_unit": bolt["unit"]}
        factory.add("unit_conversions", item=bolt["item"], factor=100, **units)
    for number in range(models):
        model = f"CP{(32, 40, 50, 65, 80)[number % 5]}-{100 + 5 * (number // 5)}"
        own: dict[str, Row] = {}
        for kind, (family, cost, steps, components) in _DESIGN.items():
            own[kind] = item = add_item(factory, kind, model, family, cost, made=bool(steps))
            add_routing(factory, item, steps)
            for part, usual in components.items():
                # Taken in turn, so that every bought part is used.
                component = own.get(part) or catalogue[part][number % len(catalogue[part])]
                quantity = usual if isinstance(usual, int) else factory.about(usual, 0.2, 3)
                add_line(factory, item, component, quantity)
        factory.models.append(own)
    for own in factory.models:
        _plan(factory, own["pump"], 0)
    for line in factory.tables["bom_lines"]:
        line["low_level_code"] = factory.items[line["component"]]["low_level_code"]


def _add_resources(factory: Factory, models: int) -> None:
    say, regions = factory.say, factory.say("regions").split(", ")
    for unit in ("PC", "KG", "G", "L", "BOX"):
        factory.add("units", unit=say(unit), unit_name=say(f"unit-{unit}"))
    factory.add("unit_conversions", from_unit=say("KG"), to_unit=say("G"), factor=1000)
    for number, step in enumerate(_MINUTES, 1):
        centre = {"work_centre": f"WC{number:02}", "work_centre_name": say(step)}
        factory.add("work_centres", active=1, **centre)
    for partner, count in (("supplier", models // 3), ("customer", models * 2)):
        for number in range(count):
            name = say(partner, region=regions[number % 10], number=number // 10 + 1)
            row = {partner: f"{number + 1:05}", f"{partner}_name": name}
            factory.add(f"{partner}s", credit=factory.random.choice("ABC"), active=1, **row)


def add_item(
    factory: Factory,
    kind: str,
    specification: str,
    family: str,
    cost: float,
    unit: str = "PC",
    made: bool = False,
) -> Row:
    draw = factory.random
    lead_time = draw.randint(2, 5) if made else draw.choice([10, 14, 21, 28])
    item = factory.add(
        "items",
        item=f"{_PREFIXES[family]}-{len(factory.items) + 1:05}",
        name=factory.say(kind),
        specification=specification,
        family=factory.say(family),
        unit=factory.say(unit),
        made=int(made),
        active=1,
        lot_tracked=int(family == "materials"),
        supplier=None if made else draw.choice(factory.tables["suppliers"])["supplier"],
        lead_time=lead_time,
        cumulative_lead_time=lead_time,
        low_level_code=0,
        min_lot=5 if made else 20,
        max_lot=200 if made else 1000,
        standard_cost=factory.about(cost, 0.25),
    )
    factory.items[item["item"]] = item
    return item


def add_routing(factory: Factory, item: Row, steps: list[str]) -> None:
    for number, step in enumerate(steps, 1):
        factory.add(
            "routings",
            item=item["item"],
            operation=10 * number,
            description=factory.say(step),
            work_centre=f"WC{list(_MINUTES).index(step) + 1:02}",
            setup_minutes=factory.random.choice([15, 20, 30]),
            run_minutes=factory.about(_MINUTES[step], 0.25, 1),
        )


def bom_of(item: Row) -> str:
    return f"{item['item']}/A"


def add_line(factory: Factory, parent: Row, component: Row, quantity: float) -> Row:
    siblings = factory.lines[parent["item"]]
    if not siblings:
        factory.add("boms", bom=bom_of(parent), item=parent["item"], base_quantity=1, is_default=1)
    line = factory.add(
        "bom_lines",
        line=len(factory.tables["bom_lines"]) + 1,
        bom=bom_of(parent),
        parent=parent["item"],
        position=10 * (len(siblings) + 1),
        component=component["item"],
        quantity=quantity,
        unit=component["unit"],
        scrap_percent=3 if component["lot_tracked"] else 0,
        level=parent["low_level_code"] + 1,
        low_level_code=component["low_level_code"],
        operation=10,
        child_bom=bom_of(component) if component["made"] else None,
        valid_from=siblings[0]["valid_from"]
        if siblings
        else factory.day(-factory.random.randint(400, 1500)),
        valid_to=None,
    )
    siblings.append(line)
    return line


def _plan(factory: Factory, item: Row, level: int) -> None:
    """Set the levels, low-level codes and cumulative lead times from this item down."""
    item["low_level_code"] = max(item["low_level_code"], level)
    for line in factory.lines[item["item"]]:
        line["level"] = level + 1
        component = factory.items[line["component"]]
        _plan(factory, component, level + 1)
        path = item["lead_time"] + component["cumulative_lead_time"]
        item["cumulative_lead_time"] = max(item["cumulative_lead_time"], path)
