"""The one interface of everything that is learned."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self, SupportsFloat

import numpy as np

from erpclean_rules.checks.findings import Message, PerRow
from erpclean_rules.core.messages import Catalogue, Text, listed
from erpclean_rules.discovery.fields import BLANK, FIRST, UNKNOWN, Codes, Floats, at
from erpclean_rules.discovery.sheets import Sheet, View
from erpclean_rules.tables.stored import Mask

words = Catalogue(__file__)

# The most that one relation can weigh, as log odds.
FIRM = 7.0
_MOST_KINDS = 12


@dataclass(frozen=True)
class Exceptions:
    """The rows that break a relation."""

    offsets: Codes
    # How many of them depart from it in the same way as each.
    sharing: Floats
    # Whether each is one of a batch, by its key or its date.
    batched: Mask


class Relation(ABC):
    rule: str
    # The least chance that a true exception looks like a slip of the hand.
    luck = 0.0
    # The highest confidence of a finding for which it speaks.
    surest = 0.99
    # The share of rows that may break it, unexplained, and still be taken for mistakes.
    tolerated = 0.0
    # Rows that depart from it too often, or too alike, to count as breaking it.
    background = 0.0
    # Whether only an exception that looks like a slip of the hand can be a mistake.
    slips_only = False
    # Whether exceptions that come in one batch are likely to be meant.
    batches = True
    # Whether separate slips of one kind depart from it in the same way, as in a formula.
    repeats = False
    # Whether `erpclean init` lists it: what is true of nearly any column is left out.
    notable = True

    def __init__(self, sheet: Sheet, names: Iterable[str], label: str) -> None:
        self.sheet = sheet
        self.names = tuple(names)
        self.name = f"{sheet.name}: {label}"
        # The row's own columns that it reads, and those of them for which it can name a value.
        self.inputs = sheet.own(*self.names)
        self.blames = tuple(name for name in self.names if name in sheet.fields)
        # How many rows bear it out and break it. The first scan of the table counts them.
        self.held = self.broken = 0
        self.exceptions = Exceptions(np.empty(0, np.int64), np.empty(0), np.empty(0, bool))
        # The offsets of those exceptions that may be mistakes.
        self.suspects = self.exceptions.offsets

    @property
    def local(self) -> bool:
        """Whether no mistake in another row can break it."""
        return all(name in self.sheet.fields for name in self.names)

    @property
    def accuses(self) -> tuple[str, ...]:
        """The columns that it can find at fault."""
        return self.blames

    @abstractmethod
    def support(self, view: View) -> Floats:
        """For each row, log odds: above 0 where it holds, below where broken, 0 where silent."""

    def propose(self, view: View, column: str) -> Iterable[Codes]:
        """Values for that column which might make it hold; UNKNOWN where there is none."""
        return ()

    def choices(self, column: str) -> Codes:
        """Values that the column may take, though no row has them."""
        return np.empty(0, np.int64)

    def refresh(self) -> None:
        """Take in what has been mended in other rows."""
        for name in self.sheet.borrowed.keys() & self.sheet.read_for(*self.names):
            self.sheet.borrowed[name].refresh()

    def rivals(self, view: View) -> Codes | None:
        """Equal for the rows that break it together, though only one of them is wrong."""
        return None

    def cause(self, view: View) -> PerRow:
        """Equal for the rows that one fault explains."""
        return None

    def variant(self, view: View) -> Floats | Codes | None:
        """What the exceptions would share if they followed a convention of their own."""
        return None

    def sides(self, view: View) -> Floats | None:
        """For an equation, the sign of what each row misses it by."""
        return None

    def judges(self, column: str) -> bool:
        """Whether a break speaks against that column directly, and not only for want of another."""
        return column in self.blames

    @property
    def allowance(self) -> float:
        """How many unexplained exceptions can be mistakes. Their share falls as tables grow."""
        tested = self.held + self.broken
        return float(max(min(0.08 * tested + 0.5, 2 + 0.3 * tested**0.5), self.tolerated * tested))

    @property
    def soft(self) -> bool:
        return self.broken > 3 * self.allowance

    def follows(self, column: str) -> bool:
        """Whether it would hold with a wrong value too, as a total does with a wrong price."""
        return False

    @abstractmethod
    def describe(self) -> Text:
        """The relation in plain words."""

    def explain(self, view: View, column: str) -> Message:
        """The evidence against the cells of these rows."""
        return self.in_general()

    def in_general(self) -> Message:
        return Message(words, "holds", relation=self.describe(), **self.counts())

    def evidence(self, view: View) -> Mapping[str, PerRow]:
        return {}

    def counts(self) -> dict[str, str]:
        return {"held": f"{self.held:,}", "tested": f"{self.held + self.broken:,}"}


class Exact(Relation):
    """It holds to the letter or not at all, but perhaps not for some kind of row."""

    weight = 0.0
    # The share of the sampled rows, of any kind, in which it holds.
    share = 0.0
    # A column, and for each of its codes whether such rows are outside the relation.
    _excused: tuple[str, Mask] | None = None

    @property
    def accuses(self) -> tuple[str, ...]:
        """Also the code by which a value is looked up: another item may have been meant."""
        looked_up = [n for n in self.names if self.sheet.origin(n) in ("master", "group", "part")]
        return self.sheet.own(*self.blames, *looked_up)

    @abstractmethod
    def verdict(self, view: View) -> tuple[Mask, Mask]:
        """The rows in which it holds, and those that it can judge."""

    @abstractmethod
    def solve(self, view: View, column: str) -> Iterable[Codes]: ...

    @abstractmethod
    def statement(self) -> Text: ...

    def _inside(self, view: View) -> Mask | bool:
        return not self._excused or ~at(self._excused[1], view.codes(self._excused[0]), False)

    def support(self, view: View) -> Floats:
        holds, judged = self.verdict(view)
        return np.where(holds, 0.7 * self.weight, -self.weight) * (judged & self._inside(view))

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        inside = self._inside(view)
        return (np.where(inside, codes, UNKNOWN) for codes in self.solve(view, column))

    def weigh(self, view: View) -> Self:
        """Leave out the kinds of row that keep another rule, as returns and open orders do."""
        holds, judged = self.verdict(view)
        holds, broken = holds & judged, ~holds & judged
        self.share, most = holds.sum() / max(int(judged.sum()), 1), 0.7 * broken.sum()
        for column, kinds in self._kinds() if broken.sum() >= 8 else ():
            codes = kinds[view.stored(column)]
            lost, kept = (np.bincount(codes, rows, kinds.max() + 1) for rows in (broken, holds))
            excused = (lost >= 5) & (lost >= 0.4 * kept)
            if lost[excused].sum() > most and kept[~excused].sum() >= max(0.3 * kept.sum(), 12):
                most, self._excused = lost[excused].sum(), (column, excused[kinds])
        inside = self._inside(view)
        self.weight = weight((holds & inside).sum(), (broken & inside).sum())
        return self

    def _kinds(self) -> Iterator[tuple[str, Codes]]:
        for name, field in self.sheet.fields.items():
            if name not in self.inputs and field.variety <= _MOST_KINDS and field.sort != "date":
                yield name, np.arange(field.size)
            elif name not in self.inputs and field.counts[BLANK]:
                yield name, (np.arange(field.size) == BLANK).astype(np.int64)
            elif name in self.blames and field.measure:
                yield name, (field.values[: field.size] == 0).astype(np.int64)

    def describe(self) -> Text:
        if not self._excused:
            return self.statement()
        column, excused = self._excused
        if excused[FIRST:].all():
            return words("if-blank", relation=self.statement(), column=column)
        values = self.sheet.fields[column].text(np.flatnonzero(excused)).fill_null("").unique()
        quoted = listed(words("quoted", value=value) for value in values.to_pylist())
        return words("unless", relation=self.statement(), column=column, values=quoted)


def tied(groups: Iterable[Iterable[str]]) -> list[set[str]]:
    """Merge the groups of columns that overlap, directly or not."""
    merged: list[set[str]] = []
    for names in map(set, groups):
        joined = names.union(*(other for other in merged if other & names))
        merged = [other for other in merged if not other & names] + [joined]
    return merged


def weight(held: SupportsFloat, broken: SupportsFloat) -> float:
    return float(np.clip(np.log((float(held) + 1) / (float(broken) + 0.5)) + 1, 0.5, FIRM))
