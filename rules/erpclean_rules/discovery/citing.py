"""A master's cell, judged by the rows that cite it, so that its mistake is not blamed on each."""

from collections.abc import Iterator, Sequence

import numpy as np

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.dates import Window
from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Codes, Floats, at, recoded
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.mistakes import folded
from erpclean_rules.discovery.relations import Exact, Relation, words
from erpclean_rules.discovery.sheets import Tally, View


def _witnesses(count: Codes | Floats) -> Floats:
    """Several rows that agree weigh more than one."""
    return np.asarray(1 + 0.5 * np.clip(count - 1, 0, 2))


class Cited(Relation):
    """A relation of the citing rows, seen from the master's column that it reads."""

    notable = False

    def __init__(self, link: Link, column: str, relation: Relation) -> None:
        super().__init__(link.master, (column,), "")
        # It is struck with the relation.
        self.name, self.rule, self.tolerated = relation.name, relation.rule, relation.tolerated
        self.luck, self.repeats = relation.luck, relation.repeats
        self.link, self.relation, self._label = link, relation, link.labels[column]

    @property
    def local(self) -> bool:
        return False

    def refresh(self) -> None:
        self.relation.refresh()

    def _lines(self, view: View) -> tuple[Codes, View]:
        which, lines = self.link.citing(view.rows())
        codes = view.codes(self.names[0])[which]
        return which, lines.trying(self._label, np.where(codes >= FIRST, codes, UNKNOWN))

    def support(self, view: View) -> Floats:
        if view.offsets is None:
            return self._of_all()
        which, lines = self._lines(view)
        support = self.relation.support(lines)
        total, held, broken = (
            np.bincount(which, own, len(view)) for own in (support, support > 0, support < 0)
        )
        mean = total / np.maximum(held + broken, 1) * _witnesses(abs(held - broken))
        # Where lines often depart from it, one alone says nothing of its master.
        accused = broken > np.maximum(
            2 * held, self.relation.broken > 5 + 0.01 * self.relation.held
        )
        return np.where(accused == (mean < 0), mean, 0)

    def _of_all(self) -> Floats:
        """Only a row that some exception cites can be at fault."""
        cited = self.link.rows(View(self.link.sheet, self.relation.exceptions.offsets))
        rows, support = np.unique(cited[cited >= 0]), (self.link.line_counts > 0).astype(float)
        if len(rows):
            support[rows] = self.support(View(self.sheet, rows))
        return support

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        which, lines = self._lines(view)
        solvable = len(which) and self._label in self.relation.names
        for codes in self.relation.propose(lines, self._label) if solvable else ():
            yield Tally(which + 1, codes, int(codes.max()) + 1).modes(len(view) + 1)[0][1:]

    def variant(self, view: View) -> Floats | Codes | None:
        which, lines = self._lines(view)
        return self.relation.variant(lines.take(np.searchsorted(which, np.arange(len(view)))))

    def describe(self) -> Text:
        return self.relation.describe()

    def explain(self, view: View, column: str) -> Message:
        table = self.link.sheet.name
        return Message(words, "cited-evidence", table=table, relation=self.describe())


class Uncited(Relation):
    """A key that nothing cites, while rows cite one that is a slip away from it and is missing."""

    rule = Link.rule
    notable = batches = False
    tolerated = 0.02

    def __init__(self, link: Link) -> None:
        super().__init__(link.master, (link.to.name,), "")
        self.name, self.link = link.name, link
        keys, counts = link.keys(link.field.name)[: link.field.size], link.field.counts
        lost = FIRST + np.flatnonzero(keys[FIRST:] < FIRST)
        unused = np.arange(link.to.size) >= FIRST
        unused[keys] = False
        # For each such key, the code that was meant, and how firmly the rows say so.
        self._meant, self._against = np.full(link.to.size, UNKNOWN), np.zeros(link.to.size)
        nearby = zip(lost, link.near(lost, unused), strict=False)
        pairs = [(code, near[0]) for code, near in nearby if len(near) == 1]
        codes, keys = np.array(pairs, np.int64).reshape(-1, 2).T
        texts = link.field.text(codes).to_pylist(), link.to.text(keys).to_pylist()
        slipped = ~np.array(list(map(_another_number, *texts, strict=True)), bool)
        # Any short code is near another, and a key in use may differ just by case.
        slipped &= np.array([len(text.strip()) > 3 for text in texts[0]], bool)
        if slipped.any():
            used = {*folded(link.to.text(np.flatnonzero(~unused)))}
            slipped &= [text not in used for text in folded(link.field.text(codes))]
        codes, keys = codes[slipped], keys[slipped]
        self._meant[keys] = recoded(link.field, codes, link.to)
        self._against[keys] = 4 * _witnesses(counts[codes]) * (counts[codes] > 1)

    def support(self, view: View) -> Floats:
        stored, codes = view.stored(self.names[0]), view.codes(self.names[0])
        against = at(self._against, stored, 0)
        right = (codes == at(self._meant, stored, UNKNOWN)) & (codes >= FIRST)
        # One row may be wrong itself, but it does bear out a key that is mended for another reason.
        return np.where(right, 0.7 * against.clip(4), np.where(codes == stored, 1e-3 - against, 0))

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        yield at(self._meant, view.stored(column), UNKNOWN)

    def describe(self) -> Text:
        return self.link.describe()

    def explain(self, view: View, column: str) -> Message:
        return Message(words, "uncited-evidence", table=self.link.sheet.name)


def _another_number(first: str, second: str) -> bool:
    """A missing item and an unused one are often neighbours in the numbering."""
    differ = [pair for pair in zip(first, second, strict=False) if len({*pair}) > 1]
    return len(first) == len(second) and len(differ) == 1 and "".join(differ[0]).isdigit()


def seen_from_master(link: Link, relations: Sequence[Relation]) -> Iterator[Relation]:
    if link.master is link.sheet:
        return
    if link.plain and link.blames:
        yield Uncited(link)
    for relation in relations:
        if isinstance(relation, Exact | Window | Link):
            # It may read the master's cell, or look something else up by it.
            read = link.sheet.read_for(*relation.names)
            yield from (
                Cited(link, name, relation) for name, to in link.labels.items() if to in read
            )
