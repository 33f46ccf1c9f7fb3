"""What the invented factories share: tables of text, long tails, and rounding as a clerk's."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, product

import pandas as pd

FIRST_DAY = date(2023, 9, 4)


class Books:
    def __init__(self, headers: dict[str, str]):
        self.headers, self.rows = headers, defaultdict(list)

    def add(self, table: str, *cells: object) -> None:
        self.rows[table].append(["" if cell is None else str(cell) for cell in cells])

    def frames(self) -> dict[str, pd.DataFrame]:
        return {t: pd.DataFrame(self.rows[t], columns=h.split()) for t, h in self.headers.items()}


def rounded(number, places: int = 2) -> Decimal:
    return Decimal(str(number)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def days(chance, count: int) -> list[date]:
    """Days of two years, in order."""
    return sorted(FIRST_DAY + timedelta(chance.randrange(730)) for _ in range(count))


def long_tail(chance, things):
    """Draws from `things`: a few of them often, most of them seldom."""
    things = chance.sample(things, len(things))
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(things))))
    return lambda: chance.choices(things, cum_weights=weights)[0]


def names(firsts: str, lasts: str, between: str = "") -> list[str]:
    return [between.join(pair) for pair in product(firsts.split(), lasts.split())]
