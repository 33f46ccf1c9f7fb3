"""A Chinese maker of herbal medicines, which buys as its stock runs out and makes in batches."""

import random
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal
from math import ceil
from types import SimpleNamespace as Record

from benchmarks.unseen import sites as s
from benchmarks.unseen.inventing import Books, days, long_tail, names, rounded
from benchmarks.unseen.sites import Site, alike, both, cited, inner

HEADERS = {
    "物料档案": "物料编码 物料名称 物料类别 计量单位 默认仓库 税率 有效期月数 批准文号",
    "供应商": "供应商编码 供应商名称 省份 城市 采购员 账期天数",
    "生产处方": "产品编码 序号 物料编码 物料名称 基准批量 标准用量 单位 损耗率",
    "采购价目": "物料编码 供应商编码 生效日期 失效日期 无税单价 税率 含税单价",
    "采购订单": "订单号 订单日期 供应商编码 供应商名称 采购员 付款到期日 订单总额 备注",
    "采购明细": "订单号 行号 物料编码 数量 单位 含税单价 税率 金额 税额 价税合计 实收数量",
    "生产批次": "批号 产品编码 产品名称 车间 生产日期 有效期至 计划产量 入库量 留样量 收率 结论",
    "库存流水": "物料编码 单据日期 业务类型 来源单号 仓库 收入数量 发出数量 结存数量",
}
# Each category's prefix, unit, store, tax rate and typical price.
CATEGORIES = {
    "中药材": ("YC", "千克", "药材库", 9, 45),
    "药用辅料": ("FL", "千克", "辅料库", 13, 14),
    "包装材料": ("BC", "个", "包材库", 13, 0.3),
    "产成品": ("CP", "盒", "成品库", 13, None),
}
HERBS = (
    "黄芪 当归 甘草 白术 茯苓 党参 川芎 白芍 地黄 陈皮 半夏 柴胡 黄芩 连翘 金银花 板蓝根 桔梗 "
    "丹参 麦冬 山药 泽泻 杜仲 防风 葛根 枸杞子 五味子 益母草 蒲公英 山楂 薄荷"
)
EXCIPIENTS = "蔗糖 糊精 玉米淀粉 硬脂酸镁 滑石粉 炼蜜 药用乙醇 微晶纤维素 薄膜包衣粉 山梨酸钾"
FORMS = {"颗粒": "颗粒车间", "胶囊": "固体车间", "片": "固体车间", "口服液": "液体车间"}
CITIES = {"亳州": "安徽", "合肥": "安徽", "安国": "河北", "陇西": "甘肃", "成都": "四川"}
BUYERS = ["刘志强", "周海燕", "杨文杰", "黄晓玲", "吴建平"]
OPEN_END = date(2099, 12, 31)


def build(seed: int):
    chance, books = random.Random(seed), Books(HEADERS)
    firms = {category: [] for category in CATEGORIES}
    trades = {"药材": "中药材", "饮片": "中药材", "辅料": "药用辅料", "印务": "包装材料"}
    for name in names(
        "康泰 济仁 瑞丰 德昌 广源 百草 同兴 永安 惠民 华信 九州 正和", " ".join(trades)
    ):
        code, city = f"GYS{len(books.rows['供应商']) + 1:03}", chance.choice(list(CITIES))
        firm = Record(code=code, name=f"{city}{name}有限公司", buyer=chance.choice(BUYERS))
        firm.credit = chance.choice([30, 30, 45, 60, 90])
        books.add("供应商", code, firm.name, CITIES[city], city, firm.buyer, firm.credit)
        firms[trades[name[2:]]].append(firm)

    def bought(category, listed):
        return [_bought(chance, books, category, name, firms[category]) for name in listed]

    herbs = [herb + grade for herb in HERBS.split() for grade in ("(统货)", "(选货)", "饮片")]
    herb = long_tail(chance, bought("中药材", herbs))
    excipient = long_tail(chance, bought("药用辅料", EXCIPIENTS.split()))
    cases = bought("包装材料", names("大号 中号 小号", "纸箱 防潮纸箱"))
    uses = (
        "清热解毒 养血安神 健脾益气 止咳化痰 活血通络 补肾强身 疏肝和胃 感冒退热 消食化积 祛风除湿"
    )
    products = []
    for name in chance.sample(names(f"{uses} 利咽 明目 降脂 调经", " ".join(FORMS)), 56):
        product = _material(chance, books, "产成品", name)
        product.lot = chance.choice([5000, 10000, 10000, 20000])
        drugs = {m.code: m for m in [herb() for _ in range(chance.randint(3, 9))] + [excipient()]}
        product.recipe = [
            (drug, rounded(0.5 + chance.lognormvariate(3.6, 0.8), 1), chance.choice([0, 2, 2, 3]))
            for drug in drugs.values()
        ]
        packs = bought("包装材料", [name + "小盒", name + "说明书"])
        product.recipe += [(pack, product.lot, 1) for pack in packs]
        product.recipe.append((chance.choice(cases), product.lot // chance.choice([100, 200]), 0))
        for place, (part, amount, loss) in enumerate(product.recipe, 1):
            usage = product.lot, amount, part.unit, loss
            books.add("生产处方", product.code, place, part.code, part.name, *usage)
        products.append(product)
    moves = _batches(chance, books, long_tail(chance, products))
    _ledger(books, moves + _purchases(chance, books, moves))
    return books.frames()


def _material(chance, books, category, name):
    prefix, unit, store, tax, _ = CATEGORIES[category]
    number = 1 + sum(row[2] == category for row in books.rows["物料档案"])
    item = Record(code=f"{prefix}-{number:04}", name=name, unit=unit, store=store, tax=tax)
    item.life = None if unit == "个" else chance.choice([18, 24, 24, 36])
    licence = f"国药准字Z{chance.randint(20020000, 20199999)}" if unit == "盒" else None
    books.add("物料档案", item.code, name, category, unit, store, tax, item.life, licence)
    return item


def _bought(chance, books, category, name, firms):
    item = _material(chance, books, category, name)
    item.firm, item.prices = chance.choice(firms), []
    price = CATEGORIES[category][4] * chance.lognormvariate(0, 0.7) * (12 if "纸箱" in name else 1)
    # Herbs follow the harvest; other prices seldom move.
    changes = set(days(chance, chance.randint(1, 3) if item.tax == 9 else chance.randint(0, 1)))
    starts = [date(2023, 1, 1), *sorted({day.replace(day=1) for day in changes})]
    for start, end in zip(starts, [*(d - timedelta(1) for d in starts[1:]), OPEN_END], strict=True):
        price *= chance.lognormvariate(0.04, 0.25 if item.tax == 9 else 0.04)
        gross = rounded(price, 3 if item.unit == "个" else 1)
        net = rounded(gross * 100 / (100 + item.tax), 4)
        books.add("采购价目", item.code, item.firm.code, start, end, net, item.tax, gross)
        item.prices.append((start, gross))
    return item


def _batches(chance, books, draw):
    moves, serials = [], Counter()
    for day in days(chance, 2600):
        product, month = draw(), f"{day:%y%m}"
        serials[month] += 1
        batch, scale = f"P{month}-{serials[month]:03}", chance.choice([2, 2, 2, 2, 2, 1, 4])
        planned, kept = product.lot * scale // 2, chance.choice([20, 30, 30, 36])
        good = int(planned * min(0.995, chance.gauss(0.975, 0.01))) - kept
        good = good if chance.random() < 0.98 else int(good * chance.uniform(0.75, 0.95))
        years, months = divmod(day.month - 1 + product.life, 12)
        expiry = date(day.year + years, months + 1, 1) - timedelta(1)
        shop = next(shop for form, shop in FORMS.items() if product.name.endswith(form))
        verdict = "合格放行" if good > 0.92 * planned else "偏差放行"
        verdict = "待检" if day > date(2025, 8, 20) else verdict
        sums = planned, good, kept, rounded(Decimal(100 * (good + kept)) / planned)
        books.add("生产批次", batch, product.code, product.name, shop, day, expiry, *sums, verdict)
        for part, amount, loss in product.recipe:
            used = Decimal(amount) * scale * (100 + loss) / 200
            used = ceil(used) if part.unit == "个" else rounded(used)
            moves.append((day, part, "生产领料", batch, -used))
            if chance.random() < 0.03:
                moves.append((day + timedelta(2), part, "生产退料", batch, used // 20))
        moves.append((day + timedelta(chance.randint(5, 12)), product, "产品入库", batch, good))
        for share in chance.choice([[1], [0.4, 0.6], [0.2, 0.3, 0.5]]):
            sent, note = day + timedelta(chance.randint(13, 45)), f"XS-{len(moves):06}"
            moves.append((sent, product, "销售出库", note, -100 * int(good * share / 100)))
    return moves


def _purchases(chance, books, moves):
    stock, orders, receipts = Counter(), defaultdict(Counter), []
    items = {item.code: item for _, item, *_ in moves}
    for day, item, kind, _, change in moves:
        if kind == "生产领料":
            stock[item.code] += change
            if stock[item.code] < -change / 5:
                pack = 25 if item.unit == "千克" else 500
                quantity = pack * ceil(-float(change) * chance.uniform(1.5, 7) / pack)
                ordered = day - timedelta(14 + (day.weekday() - int(item.firm.code[3:]) % 5) % 7)
                orders[ordered, item.firm.code][item.code] += quantity
                stock[item.code] += quantity
    for number, ((day, _), lines) in enumerate(sorted(orders.items()), 1):
        order, total = f"CG{day:%Y}-{number:05}", 0
        for place, (code, quantity) in enumerate(lines.items(), 1):
            item = items[code]
            price = [gross for start, gross in item.prices if start <= day][-1]
            price = price if chance.random() < 0.95 else rounded(price * Decimal("0.96"), 3)
            gross, received = rounded(quantity * price), quantity
            net = rounded(gross * 100 / (100 + item.tax))
            if item.tax == 9 and chance.random() < 0.4:
                received = rounded(quantity * chance.uniform(0.995, 1.03), 1)
            sums = price, item.tax, net, gross - net, gross, received
            books.add("采购明细", order, place, code, quantity, item.unit, *sums)
            arrived = day + timedelta(chance.randint(3, 13))
            receipts.append((arrived, item, "采购入库", order, received))
            total += gross
        firm, remark = (
            item.firm,
            chance.choice([None] * 17 + ["加急", "随货附检验报告", "送新厂区"]),
        )
        buyer = firm.buyer if chance.random() < 0.93 else chance.choice(BUYERS)
        due = day + timedelta(firm.credit)
        books.add("采购订单", order, day, firm.code, firm.name, buyer, due, total, remark)
    return receipts


def _ledger(books, moves):
    stock = Counter()
    for day, item, kind, source, change in sorted(moves, key=lambda move: move[0]):
        if change:
            stock[item.code] += change
            sums = (change, None) if change > 0 else (None, -change)
            books.add("库存流水", item.code, day, kind, source, item.store, *sums, stock[item.code])


def _often_made(tables, lines):
    return lines["产品编码"].map(tables["生产批次"]["产品编码"].value_counts()) >= 4


def _made(tables, items):
    return items["物料编码"].map(tables["生产批次"]["产品编码"].value_counts()) >= 4


def _paid(tables, prices):
    """Prices that at least two order lines repeat."""
    paid = Counter(zip(tables["采购明细"]["物料编码"], tables["采购明细"]["含税单价"], strict=True))
    return prices.apply(lambda row: paid[row["物料编码"], row["含税单价"]] >= 2, axis=1)


def _superseded(_, prices):
    return prices.duplicated("物料编码", keep="last")


_REPEATED = alike("物料编码", "含税单价")
SITES = [
    Site("物料档案", "物料名称", s.NAME, where=cited("物料编码", "生产处方", 2)),
    Site("物料档案", "物料类别 计量单位 默认仓库", s.CHOICE),
    Site("物料档案", "税率", s.NUMBER, "个点"),
    Site("物料档案", "有效期月数", s.NUMBER, "个月", _made),
    Site("供应商", "供应商名称", s.NAME, where=cited("供应商编码", "采购订单")),
    Site("供应商", "省份", s.CHOICE, where=alike("城市")),
    Site("供应商", "账期天数", s.NUMBER, "天", cited("供应商编码", "采购订单")),
    Site("生产处方", "物料编码", s.CODE, where=_often_made),
    Site("生产处方", "物料名称 单位", s.CHOICE, where=_often_made),
    Site("生产处方", "基准批量", s.NUMBER, "盒"),
    Site("生产处方", "标准用量", s.NUMBER, "kg", both(_often_made, lambda _, o: o["单位"] != "个")),
    Site("采购价目", "供应商编码", s.CODE, where=cited("物料编码", "采购明细")),
    Site("采购价目", "失效日期", s.DATE, where=_superseded),
    Site("采购价目", "无税单价 含税单价", s.NUMBER, "元", _paid),
    Site("采购价目", "税率", s.NUMBER, "个点"),
    Site("采购订单", "订单日期", s.DATE, where=alike("供应商编码")),
    Site("采购订单", "付款到期日", s.DATE, where=alike("供应商编码")),
    Site("采购订单", "供应商编码", s.CODE),
    Site("采购订单", "供应商名称", s.CHOICE),
    Site("采购订单", "采购员", s.WORD),
    Site("采购订单", "订单总额", s.NUMBER, "元"),
    Site("采购明细", "物料编码", s.CODE, where=_REPEATED),
    Site("采购明细", "数量 实收数量", s.NUMBER, "kg", lambda _, own: own["单位"] == "千克"),
    Site("采购明细", "单位", s.CHOICE),
    Site("采购明细", "含税单价", s.NUMBER, "元", _REPEATED),
    Site("采购明细", "税率", s.NUMBER, "个点"),
    Site("采购明细", "金额 税额 价税合计", s.NUMBER, "元"),
    Site("生产批次", "产品编码", s.CODE),
    Site("生产批次", "产品名称 车间", s.CHOICE, where=alike("产品编码")),
    Site("生产批次", "生产日期", s.DATE),
    Site("生产批次", "有效期至", s.DATE, where=alike("产品编码")),
    Site("生产批次", "计划产量 入库量", s.NUMBER, "盒"),
    Site("生产批次", "收率", "decimal far placeholder blank"),
    Site("生产批次", "结论", s.WORD),
    Site("库存流水", "单据日期", s.YEAR),
    Site("库存流水", "业务类型", s.WORD),
    Site("库存流水", "来源单号", s.FORM, where=alike("来源单号")),
    Site("库存流水", "仓库", s.CHOICE),
    Site("库存流水", "收入数量 发出数量 结存数量", s.NUMBER, "件", inner("物料编码")),
]
