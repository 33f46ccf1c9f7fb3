"""A maker of light fittings, whose documents copy their defaults from master data."""

import random
from datetime import date, timedelta
from decimal import Decimal
from math import ceil
from types import SimpleNamespace as Record

from benchmarks.unseen import sites as s
from benchmarks.unseen.inventing import Books, days, long_tail, names, rounded
from benchmarks.unseen.sites import Site, alike, both, cited, filled

HEADERS = {
    "Item": "ItemNo Description Category Supply BaseUnit LeadDays UnitCost ListPrice TariffNo",
    "WorkCentre": "Centre Name HourlyRate",
    "Customer": "CustomerNo Name City Country Terms DiscountPct CreditLimit",
    "BomLine": "ParentNo LineNo ComponentNo Description QtyPer Unit ScrapPct LineCost",
    "Routing": "ItemNo OpNo Centre Operation SetupMin RunMin",
    "ProdOrder": "ProdNo ItemNo Description Status Quantity Starts Due Finished GoodQty ScrapQty",
    "ProdComponent": "ProdNo LineNo ComponentNo QtyPer ScrapPct Expected Issued Unit Bin",
    "TimeEntry": "ProdNo OpNo Centre Posted Operator StdMin ActualMin LabourCost",
    "SalesHeader": "OrderNo CustomerNo SellTo YourRef Ordered Terms PayBy Net Carriage Vat Gross",
    "SalesLine": "OrderNo LineNo ItemNo Quantity UnitPrice DiscountPct Amount CostAmount",
}
# Each category's prefix, unit, typical cost, usual quantities, scrap and tariff number.
BOUGHT = {
    "LED module": ("LM", "PCS", 4, "1 1 2 2 4 6", 1, "85395100"),
    "Driver": ("DR", "PCS", 9, "1 1 1 1 2", 0, "85044083"),
    "Housing": ("HS", "PCS", 12, "1", 0, "94059900"),
    "Diffuser": ("DF", "PCS", 3, "1 1 1 2", 2, "94059200"),
    "Extrusion": ("EX", "M", 5, "0.3 0.58 0.6 1.18 1.2 1.48 2.4", 5, "76042100"),
    "Fixing": ("FX", "PCS", 0.04, "2 4 4 6 8 12 24", 3, "73181595"),
    "Sealant": ("SE", "KG", 18, "0.004 0.008 0.015 0.02 0.035", 10, "32141010"),
    "Carton": ("PK", "PCS", 0.7, "1 1 1 0.25", 0, "48191000"),
}
# Each operation's work centres, the usual one first, its hourly rate and typical minutes.
OPERATIONS = {
    "Cut to length": (["SAW-01"], 38, 1.2),
    "Powder coat": (["PNT-01"], 64, 2.5),
    "Assemble": (["ASM-01", "ASM-02", "ASM-03"], 32, 8),
    "Flash test": (["TST-01", "TST-02"], 41, 0.8),
    "Label and pack": (["PCK-01"], 27, 1.5),
}
CITIES = dict.fromkeys(["Leeds", "London", "Bristol", "Glasgow", "Cardiff", "Derby", "Hull"], "GB")
CITIES |= {"Dublin": "IE", "Utrecht": "NL"}
TERMS = {"NET30": 30, "NET60": 60, "NET14": 14, "PROFORMA": 0}
PRICE_RISE, TODAY = date(2025, 1, 6), date(2025, 8, 18)


def build(seed: int):
    chance, books = random.Random(seed), Books(HEADERS)
    for operation, (centres, rate, _) in OPERATIONS.items():
        for number, centre in enumerate(centres):
            books.add("WorkCentre", centre, f"{operation} {number + 1}", rate + 2 * number)
    draw = {category: long_tail(chance, _bought(chance, books, category)) for category in BOUGHT}
    trays = [
        _made(chance, books, f"SA-{500 + n}", name, [draw[c]() for c in ("LED module", "Driver")])
        for n, name in enumerate(names("Tray Cassette Spine", "9W 14W 22W 36W 48W 60W", " "))
    ]
    ranges = names("Arden Brio Calder Dune Esk Fenn Halo Kite", "Batten Downlight Panel Flood", " ")
    models = [f"{name} {k}" for name in ranges for k in names("3000K 4000K", "Std DALI EM", " ")]
    fittings = []
    for number, name in enumerate(sorted(chance.sample(models, 190))):
        kinds = ["Housing", *chance.sample(list(BOUGHT)[3:7], chance.randint(2, 4)), "Carton"]
        parts = [chance.choice(trays), *(draw[kind]() for kind in kinds)]
        fittings.append(_made(chance, books, f"LF-{20010 + 10 * number}", name, parts))
    _production(chance, books, long_tail(chance, fittings + trays))
    _sales(chance, books, long_tail(chance, fittings))
    return books.frames()


def _bought(chance, books, category):
    prefix, unit, typical, usage, scrap, tariff = BOUGHT[category]
    kinds, items = names("slim wide compact sealed plain heavy", "A B C D E F G H", " type "), []
    for number, kind in enumerate(chance.sample(kinds, 10 if unit == "KG" else 44)):
        code, name = f"{prefix}-{1100 + 3 * number}", f"{category} {kind}"
        cost = rounded(typical * chance.lognormvariate(0, 0.6), 4)
        lead, declared = chance.choice([5, 10, 10, 20, 45, 70]), chance.random() < 0.7
        books.add(
            "Item", code, name, category, "Purchase", unit, lead, cost, None, tariff * declared
        )
        items.append(Record(code=code, name=name, unit=unit, cost=cost, usage=usage, scrap=scrap))
    return items


def _made(chance, books, code, name, parts):
    item = Record(code=code, name=name, unit="PCS", cost=0, usage="1 1 1 2", scrap=0)
    item.bom, item.route, item.lead, sold = [], [], chance.choice([3, 5, 5, 10]), code < "S"
    for place, part in enumerate(parts, 1):
        per = Decimal(chance.choice(part.usage.split()))
        scrap = part.scrap if chance.random() < 0.9 else chance.choice([0, 2, 5])
        cost = rounded(per * part.cost * (100 + scrap) / 100, 4)
        text = part.name + (" (see drawing)" if chance.random() < 0.02 else "")
        books.add("BomLine", code, 10 * place, part.code, text, per, part.unit, scrap, cost)
        # Until a design change, some lines took more.
        changed = days(chance, 1)[0] if per != 1 and chance.random() < 0.08 else date.min
        item.bom.append((10 * place, part, per, scrap, changed))
        item.cost += cost
    steps = [step for n, step in enumerate(OPERATIONS) if n > 1 or chance.random() < 0.4]
    for place, step in enumerate(steps if sold else steps[-3:-1], 1):
        centres, rate, typical = OPERATIONS[step]
        setup = chance.choice([5, 10, 10, 15, 30])
        run = rounded(typical * chance.lognormvariate(0, 0.4), 1)
        books.add("Routing", code, 10 * place, centres[0], step, setup, run)
        item.route.append((10 * place, centres, rate, setup, run))
        item.cost += rounded(run * rate / 60, 4)
    item.price = rounded(float(item.cost) * chance.uniform(2.2, 3.1), 0) - Decimal("0.05")
    selling = (item.price, "94051140") if sold else (None, None)
    category = "Luminaire" if sold else "Subassembly"
    books.add("Item", code, name, category, "Production", "PCS", item.lead, item.cost, *selling)
    return item


def _working(day, later=0):
    """The working day so many after this one."""
    day += timedelta(7 - day.weekday() if day.weekday() > 4 else 0)
    return day + timedelta(later + 2 * ((day.weekday() + later) // 5))


def _production(chance, books, draw):
    operator = long_tail(chance, names("Amy Raj Piotr Sean Zoe", "Holt Nowak Patel Quinn", " "))
    for number, day in enumerate(map(_working, days(chance, 4200))):
        order, item = f"MO-{104001 + number}", draw()
        quantity = chance.choice([1, 5, 10, 10]) * ceil(chance.lognormvariate(1.8, 0.9))
        due = _working(day, item.lead + (chance.randint(1, 12) if chance.random() < 0.15 else 0))
        status = "Released" if due > TODAY else "Finished"
        status = "Cancelled" if chance.random() < 0.015 else status
        done, result = status == "Finished", (None, 0, 0)
        if done:
            scrap = int(quantity * chance.expovariate(30) % quantity) * (chance.random() < 0.3)
            made = quantity if chance.random() < 0.97 else ceil(quantity * chance.uniform(0.5, 1))
            ended = max(day, _working(due + timedelta(int(chance.gauss(0, 3)))))
            result = ended, max(0, made - scrap), scrap
        books.add("ProdOrder", order, item.code, item.name, status, quantity, day, due, *result)
        for line, part, per, waste, changed in item.bom:
            per, whole = per * 2 if day < changed else per, part.unit == "PCS"
            need = quantity * per * (100 + waste) / 100
            need = ceil(need) if whole else rounded(need, 3)
            issued = need if chance.random() < 0.88 else ceil(float(need) * chance.uniform(1, 1.2))
            home = random.Random(part.code)
            place = f"{home.choice('ABCDE')}-{home.randint(1, 24):02}-{home.randint(1, 4)}"
            place = place if chance.random() < 0.96 else "GOODS-IN"
            amounts = per, waste, need, issued if done else 0
            books.add("ProdComponent", order, line, part.code, *amounts, part.unit, place)
        for step, centres, rate, setup, run in item.route if done else []:
            at = chance.randrange(len(centres)) if chance.random() < 0.2 else 0
            standard, posted = setup + run * quantity, result[0] if step > 10 else day
            actual = ceil(float(standard) * chance.lognormvariate(0.05, 0.25))
            cost = rounded(Decimal(actual * (rate + 2 * at - 2 * (posted < PRICE_RISE))) / 60)
            who = operator() if chance.random() < 0.93 else None
            books.add("TimeEntry", order, step, centres[at], posted, who, standard, actual, cost)


def _sales(chance, books, draw):
    firsts = "Abbey Beacon Crown Dales Eagle Forth Grange Harbour Ivel Jubilee Kestrel Lomond Moor"
    firms = names(
        firsts, "Electrical Wholesale Interiors Contracts Controls Supplies Projects", " "
    )
    customers = []
    for number, name in enumerate(chance.sample(firms, len(firms))):
        code, city = f"C{10020 + 10 * number}", chance.choice(list(CITIES))
        terms, off = chance.choices(list(TERMS), [6, 3, 1, 1])[0], chance.choice([0, 20, 35, 42.5])
        limit = chance.choice([5, 10, 25, 50, 250]) * 1000 if TERMS[terms] else None
        books.add("Customer", code, name, city, CITIES[city], terms, off, limit)
        customers.append((code, name, CITIES[city], terms, off))
    customer = long_tail(chance, customers)
    for number, day in enumerate(map(_working, days(chance, 5200))):
        order, (code, name, country, terms, off), net = f"SO-{61001 + number}", customer(), 0
        sign, project = -1 if chance.random() < 0.015 else 1, chance.random() < 0.05
        for place in range(1, 2 + int(chance.expovariate(0.45))):
            item, quantity = draw(), sign * ceil(chance.lognormvariate(3.8 if project else 1.7, 1))
            price = item.price if day >= PRICE_RISE else rounded(item.price / Decimal("1.06"), 1)
            discount = Decimal(chance.choice([45, 50, 55]) if project else str(off))
            amount = rounded(quantity * price * (100 - discount) / 100)
            sums = quantity, rounded(price), discount, amount, rounded(quantity * item.cost)
            books.add("SalesLine", order, 10 * place, item.code, *sums)
            net += amount
        carriage = rounded(85 if country != "GB" else 12.5 if 0 < net < 500 else 0)
        vat = rounded((net + carriage) / 5 if country == "GB" else 0)
        theirs = chance.choice([None, f"PO{chance.randrange(99999)}", f"{day:%m}/{number % 900}"])
        terms = terms if chance.random() < 0.98 else "PROFORMA"
        dates, sums = (day, terms, day + timedelta(TERMS[terms])), (net, carriage, vat)
        books.add("SalesHeader", order, code, name, theirs, *dates, *sums, sum(sums))


def _complete(_, orders):
    return orders["GoodQty"].map(int) + orders["ScrapQty"].map(int) == orders["Quantity"].map(int)


def _often_used(tables, items):
    return items["ItemNo"].map(tables["BomLine"]["ComponentNo"].value_counts()) >= 3


def _timed(tables, steps):
    """Of items that were made in enough lot sizes to tell set-up from running time."""
    finished = tables["ProdOrder"].query("Status == 'Finished'")
    return steps["ItemNo"].map(finished.groupby("ItemNo")["Quantity"].nunique()) >= 4


def _often_made(tables, lines):
    return lines["ParentNo"].map(tables["ProdOrder"]["ItemNo"].value_counts()) >= 4


def _plain_text(_, lines):
    return ~lines["Description"].str.endswith(")")


_LISTED = alike("ItemNo", "UnitPrice")
SITES = [
    Site("Item", "Description", s.NAME, where=cited("ItemNo", "ProdOrder")),
    Site("Item", "Category Supply BaseUnit", s.CHOICE),
    Site("Item", "UnitCost", s.NUMBER, " GBP", _often_used),
    Site("Item", "ListPrice", s.NUMBER, " GBP", cited("ItemNo", "SalesLine", 30)),
    Site("Item", "TariffNo", "pick transposed lookalike", where=alike("TariffNo")),
    Site("Customer", "Name", s.NAME, where=cited("CustomerNo", "SalesHeader")),
    Site("Customer", "City", s.WORD, where=alike("City")),
    Site("Customer", "Country", s.CHOICE, where=alike("City")),
    Site("Customer", "Terms", s.CHOICE, where=cited("CustomerNo", "SalesHeader")),
    Site("BomLine", "ComponentNo", s.CODE),
    Site("BomLine", "Description", s.CHOICE, where=_plain_text),
    Site("BomLine", "QtyPer", s.NUMBER, " ea", _often_made),
    Site("BomLine", "Unit", s.CHOICE),
    Site("BomLine", "ScrapPct", s.NUMBER, " pct", both(_often_made, filled("ScrapPct"))),
    Site("BomLine", "LineCost", s.NUMBER, " GBP", _often_made),
    Site("Routing", "Centre", s.CODE, where=_timed),
    Site("Routing", "Operation", s.CHOICE, where=_timed),
    Site("Routing", "SetupMin RunMin", s.NUMBER, " min", _timed),
    Site("ProdOrder", "ItemNo", s.CODE),
    Site("ProdOrder", "Description", s.CHOICE),
    Site("ProdOrder", "Status", s.WORD),
    Site("ProdOrder", "Quantity", s.NUMBER, " pcs"),
    Site("ProdOrder", "Starts Due Finished", s.YEAR),
    Site("ProdOrder", "GoodQty", s.TERM, " pcs", _complete),
    Site("ProdComponent", "ComponentNo", s.CODE),
    Site("ProdComponent", "QtyPer", s.NUMBER, " ea", alike("ComponentNo", "LineNo", "QtyPer")),
    Site("ProdComponent", "Expected", s.NUMBER, " ea"),
    Site("ProdComponent", "Issued", s.SIZE, " ea", filled("Issued")),
    Site("ProdComponent", "Unit", s.CHOICE),
    Site("ProdComponent", "Bin", s.FORM, where=alike("ComponentNo", "Bin")),
    Site("TimeEntry", "Centre", s.FORM),
    Site("TimeEntry", "Posted", s.YEAR),
    Site("TimeEntry", "Operator", s.WORD),
    Site("TimeEntry", "StdMin", s.NUMBER, " min"),
    Site("TimeEntry", "ActualMin", s.TERM, " min"),
    Site("TimeEntry", "LabourCost", s.TERM, " GBP"),
    Site("SalesHeader", "CustomerNo", s.CODE),
    Site("SalesHeader", "SellTo", s.CHOICE),
    Site("SalesHeader", "Ordered PayBy", s.DATE),
    Site("SalesHeader", "Terms", s.CHOICE),
    Site("SalesHeader", "Net Gross", s.NUMBER, " GBP"),
    Site("SalesHeader", "Vat", s.NUMBER, " GBP", filled("Vat")),
    Site("SalesHeader", "Carriage", s.NUMBER, " GBP", filled("Carriage")),
    Site("SalesLine", "ItemNo", s.CODE, where=_LISTED),
    Site("SalesLine", "Quantity", s.NUMBER, " pcs"),
    Site("SalesLine", "UnitPrice Amount CostAmount", s.NUMBER, " GBP", _LISTED),
    Site("SalesLine", "DiscountPct", s.NUMBER, " pct", both(_LISTED, filled("DiscountPct"))),
]
