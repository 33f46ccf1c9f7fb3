"""Where a mistake may be planted, and which: only those that the clean tables let a reader undo."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

import pandas as pd
from rapidfuzz.distance import OSA

from benchmarks.accuracy.planting import MISTAKES, same

# Two relations agree on the cell, so any mistake can be undone.
NUMBER = "decimal unit swapped digit with-unit placeholder blank"
DATE = "year day-month day blank"
CHOICE = "pick pick misspelt case blank"
CODE = "pick pick transposed lookalike separator case blank"
PICK = "pick pick blank"
# One relation gives the value but not the cell, so the mistake must show where it is.
TERM = "far with-unit placeholder blank"
NAME = "misspelt misspelt case blank"
# Nothing gives the value but the mistake itself, seen beside the cell's peers.
SIZE = "far far with-unit"
YEAR = "year"
WORD = "misspelt misspelt case"
FORM = "lookalike separator case"

# What a pinyin keyboard offers beside the character that was meant.
HOMOPHONES = dict(
    zip(
        "药材料辅包装成品库克颗粒间固液体产领销售采购合格放行黄芪参片清刘周杨燕杰司",
        "要才科付保妆城平裤刻科立见故夜提铲令消受彩够和各方型皇其身偏青留州扬艳洁思",
        strict=True,
    )
)


@dataclass(frozen=True)
class Site:
    table: str
    columns: str
    slips: str
    unit: str = ""
    # Given every clean table and this one, the rows that have the evidence.
    where: Callable[[dict, pd.DataFrame], pd.Series] | None = None


def alike(*columns: str):
    """Rows of which at least four agree in these columns."""
    return lambda _, own: own.groupby(list(columns))[columns[0]].transform("size") >= 4


def cited(column: str, table: str, least: int = 4):
    """Rows that at least so many rows of another table refer to."""
    return lambda tables, own: own[column].map(tables[table][column].value_counts()) >= least


def filled(column: str):
    """Rows whose number is not zero, for which a blank or a dash would be no mistake."""
    return lambda _, own: pd.to_numeric(own[column]) != 0


def both(first, second):
    return lambda tables, own: first(tables, own) & second(tables, own)


def inner(column: str):
    """Rows of a ledger that have an earlier and a later entry on the same account."""
    return lambda _, own: own.duplicated(column) & own.duplicated(column, keep="last")


def _misspelt(value, chance):
    if value.isascii():
        return MISTAKES["word"]["typo"](value, chance) if len(value) > 3 else value
    at = chance.randrange(len(value))
    instead = HOMOPHONES.get(value[at], chance.choice([value[at] * 2, ""]))
    return value[:at] + instead + value[at + 1 :] if instead or len(value) > 3 else value


SLIPS = {name: slip for kind in MISTAKES.values() for name, slip in kind.items()} | {
    "far": lambda v, c: f"{Decimal(v).scaleb(c.choice([-3, -2, 2, 2, 3])):f}",
    "day": lambda v, c: f"{v[:8]}{c.randint(1, 28):02}{v[10:]}",
    "transposed": lambda v, c: re.sub(r"(\d)(\d)(\d?)$", r"\2\1\3", v),
    "misspelt": _misspelt,
}


def _shows(site: Site, slip: str, right: str, wrong: str, values: list[str]) -> bool:
    """Whether the mistake is more than rounding, and a misspelling is of one value only."""
    if slip in ("swapped", "digit") and "." in right:
        last_place = Decimal(1).scaleb(Decimal(right).as_tuple().exponent)
        return abs(Decimal(right) - Decimal(wrong)) > 2 * last_place
    if slip == "misspelt":
        near = [value for value in values if OSA.distance(value, wrong) <= 1]
        return wrong not in values and (site.slips != WORD or near == [right])
    if site.table.isascii() and not wrong.isascii():
        return False
    return not same(right, wrong) and wrong[5:10] != "02-29"


def _quota(rows: int) -> int:
    """One row in 40 of a table of up to 1,000, falling to one in 10,000 of 100,000."""
    return round(min(rows / 40, 25 * (1000 / rows) ** 0.2))


def plant(tables: dict[str, pd.DataFrame], sites: list[Site], seed: int):
    """Damaged copies of the tables, and what was planted.

    A table's first column names its document or account. Rows that share one are each other's
    evidence, so at most one of them is damaged.
    """
    chance, damaged, planted, taken = random.Random(seed), dict(tables), [], set()
    for table in dict.fromkeys(site.table for site in sites):
        clean, first, cells = tables[table], tables[table].columns[0], []
        damaged[table] = clean.copy()
        for site in (site for site in sites if site.table == table):
            fair = clean[site.where(tables, clean)] if site.where else clean
            for column in site.columns.split():
                values = sorted(set(clean[column]) - {""})
                cells.append((site, column, fair.index[fair[column] != ""], values))
        for site, column, rows, values in chance.choices(cells, k=_quota(len(clean))):
            while True:
                row, slip = chance.choice(rows), chance.choice(site.slips.split())
                right, document = clean.at[row, column], (first, clean.at[row, first])
                if slip == "pick":
                    wrong = chance.choice(values)
                elif slip == "with-unit":
                    wrong = right + site.unit
                else:
                    wrong = SLIPS[slip](right, chance)
                if document not in taken and _shows(site, slip, right, wrong, values):
                    break
            taken.add(document)
            damaged[table].at[row, column] = wrong
            planted.append((table, row, column, right, wrong, slip))
    names = ["table", "row", "column", "right", "wrong", "mistake"]
    return damaged, pd.DataFrame(planted, columns=names)
