"""Keying mistakes, planted in tables of text where other data still shows the right value."""

import random
import re
import string
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pandas as pd
import yaml


@dataclass(frozen=True)
class Target:
    table: str
    column: str
    kind: str
    witness: str
    others: tuple[str, ...]
    held_out: bool


def targets(listing: str) -> list[Target]:
    tables = yaml.safe_load(Path(__file__).with_name(listing).read_text("utf-8"))
    listed = [(table, *entry) for table, own in tables.items() for entry in own.items()]
    return [
        Target(table, column, kind, witness, tuple(others), held_out=number % 3 == 2)
        for number, (table, column, (kind, witness, *others)) in enumerate(listed)
    ]


def witnessed(frame: pd.DataFrame, target: Target) -> pd.Index:
    """The rows in which the target's right value can be told from other data."""
    frame = frame[(frame[[target.column, *target.others]] != "").all(axis=1)]
    own = frame[target.column]
    if target.witness == "group":
        size = own.groupby([frame[name] for name in target.others]).transform("size")
        alike = own.groupby([own, *(frame[name] for name in target.others)]).transform("size")
        return own.index[(size >= 4) & (alike >= 0.9 * size)]
    if target.witness == "common":
        return own.index[own.groupby(own).transform("size") >= 10]
    if target.witness == "always":
        return own.index
    other = frame[target.others[0]]
    if target.witness == "nonzero":
        return own.index[pd.to_numeric(other) != 0]
    if target.witness == "gap":
        link = pd.to_datetime(own, format="ISO8601") - pd.to_datetime(other, format="ISO8601")
    else:
        link = (pd.to_numeric(own) / pd.to_numeric(other)).round(3)
    return own.index[link == link.mode()[0]]


def _scaled(value, factor):
    return format((Decimal(value) * Decimal(factor)).normalize(), "f")


def _swapped(value, chance, among):
    places = [m.start() for m in re.finditer(f"(?=({among})(?!\\1){among})", value)]
    if not places:
        return value
    at = chance.choice(places)
    return value[:at] + value[at + 1] + value[at] + value[at + 2 :]


def _replaced(value, chance, among, new):
    places = [m.start() for m in re.finditer(among, value)]
    if not places:
        return value
    at = chance.choice(places)
    return value[:at] + new(value[at]) + value[at + 1 :]


def _typo(value, chance):
    letters = string.ascii_uppercase if value.isupper() else string.ascii_lowercase
    slips = [lambda _: chance.choice(letters), lambda old: old * 2]
    slips += [lambda _: ""] if len(value.strip()) > 3 else []
    return _replaced(value, chance, r"\w", chance.choice(slips))


def _year(value, chance):
    return f"{int(value[:4]) + chance.choice([-10, -1, -1, 1, 1, 10])}{value[4:]}"


def _day_month(value, chance):
    return f"{value[:4]}-{value[8:10]}-{value[5:7]}{value[10:]}" if value[8:10] <= "12" else value


_LOOKALIKES = {"0": "O", "1": "l", "5": "S", "8": "B"}
_CASE = {"case": lambda v, c: v.lower() if v != v.lower() else v.upper()}
_BLANK = {"blank": lambda v, c: ""}
MISTAKES = {
    "number": {
        "decimal": lambda v, c: _scaled(v, c.choice(["10", "100", "0.1", "0.01"])),
        "unit": lambda v, c: _scaled(v, c.choice(["1000", "12", "60", "0.001"])),
        "swapped": lambda v, c: _scaled(_swapped(v, c, r"\d"), "1"),
        "digit": lambda v, c: _scaled(_replaced(v, c, r"\d", lambda _: c.choice("123456789")), "1"),
        "with-unit": lambda v, c: v + c.choice([" kg", "pcs", " EA", "元"]),
        "placeholder": lambda v, c: c.choice(["N/A", "-", "?", "TBD", "待定"]),
        **_BLANK,
    },
    "date": {"year": _year, "day-month": _day_month, **_BLANK},
    "word": {"typo": _typo, **_CASE},
    "choice": {"pick": None, **_CASE, **_BLANK},
    "code": {
        "lookalike": lambda v, c: _replaced(v, c, "[0158]", _LOOKALIKES.get),
        "separator": lambda v, c: _replaced(v, c, "-", lambda _: c.choice(["", "_", " "])),
        **_CASE,
    },
}


def same(first: str, second: str) -> bool:
    """Whether two cells hold one value, however a number, a date or padding is written."""
    first, second = (text.strip().removesuffix(" 00:00:00") for text in (first, second))
    try:
        return Decimal(first) == Decimal(second)
    except ArithmeticError:
        pass
    if re.match(r"\d{4}-\d\d-\d\d \d", first) and re.match(r"\d{4}-\d\d-\d\d \d", second):
        return pd.Timestamp(first) == pd.Timestamp(second)
    return first == second


def often(rows: int) -> int:
    """One row in 40 of a table of 500, falling to one in 2,000 of a table of 100,000."""
    return max(1, round(min(rows / 40, 12.5 * (rows / 500) ** 0.274)))


def seldom(rows: int) -> int:
    """One row in 10,000, and one in a shorter table."""
    return max(1, rows // 10_000)


def plant(frames: dict[str, pd.DataFrame], chosen: list[Target], seed: int, count=often):
    """Damaged copies of the tables, and a frame of what was planted: at most one mistake a row."""
    chance, damaged, planted = random.Random(seed), dict(frames), []
    for table in dict.fromkeys(target.table for target in chosen):
        clean = frames[table]
        frame = damaged[table] = clean.copy()
        rows = {t: witnessed(clean, t) for t in chosen if t.table == table}
        own, used = [target for target in rows if len(rows[target])], set()
        while len(used) < count(len(frame)):
            target = chance.choice(own)
            row = chance.choice(rows[target])
            right = clean.at[row, target.column]
            mistake, make = chance.choice(list(MISTAKES[target.kind].items()))
            if make:
                wrong = make(right, chance)
            else:
                wrong = chance.choice(sorted(set(clean[target.column].unique()) - {""}))
            leap = target.kind == "date" and wrong[5:10] == "02-29"
            if row not in used and not leap and not same(wrong, right):
                used.add(row)
                frame.at[row, target.column] = wrong
                planted.append((table, row, target.column, right, wrong, mistake, target.held_out))
    names = ["table", "row", "column", "right", "wrong", "mistake", "held_out"]
    return damaged, pd.DataFrame(planted, columns=names)
