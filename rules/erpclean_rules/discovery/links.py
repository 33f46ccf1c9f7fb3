"""A reference to the rows of a master table, and the values that a row borrows through it."""

import operator
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.findings import Message
from erpclean_rules.core.messages import Text, listed
from erpclean_rules.discovery.fields import FIRST, UNKNOWN, Codes, Floats, matching, recoded
from erpclean_rules.discovery.mistakes import folded
from erpclean_rules.discovery.relations import Relation, words
from erpclean_rules.discovery.sheets import Borrowed, Groups, Sheet, View, spans
from erpclean_rules.discovery.texts import nearest
from erpclean_rules.tables.keys import joined_text
from erpclean_rules.tables.stored import Mask, text_scalar

_MOST_BORROWED = 60
_MOST_CHOICES = 20_000
_MOST_CITING = 8
_MOST_COMPARED = 50_000_000


class Link(Relation):
    """Columns whose values are those of one row of a master table.

    `when` is a type column and the code that it has in the rows which cite this master.
    """

    rule = "reference-unmatched"
    batches = False

    def __init__(
        self,
        sheet: Sheet,
        master: Sheet,
        columns: Mapping[str, str],
        declared: bool = False,
        when: tuple[str, int] | None = None,
    ) -> None:
        self.master, self.columns, self.when = master, dict(columns), when
        label = f"{', '.join(columns)} refers to {master.name}.{', '.join(columns.values())}"
        super().__init__(sheet, [*columns, *([when[0]] if when else [])], label)
        self.blames, self.notable = tuple(n for n in columns if n in sheet.fields), not declared
        first, to = next(iter(columns.items()))
        self.field, self.to = sheet.field(first), master.fields[to]
        self.plain = len(self.names) == 1
        # A rule reports what a declared reference misses; a filtered master may lack anything.
        self._against = 0.0 if declared or master.partial else 4.0 if self.plain else 3.0
        # A price list need not have every pair of item and supplier.
        self.tolerated = 0.02 * self.plain
        self._index_master()
        self._keys = {name: np.empty(0, np.int64) for name in columns}
        # For each of the master's columns that the rows borrow, its name among theirs.
        self.labels: dict[str, str] = {}

    def _index_master(self) -> None:
        master = self.master
        self._indexed = [master.fields[to].codes for to in self.columns.values()]
        self._targets = Groups(master, list(self.columns.values()))
        targets = self._targets.of(master.whole())
        # For each of the master's keys, its row; -1 where it has none or several.
        self._counts = np.bincount(targets, minlength=self._targets.count)
        self._counts[0] = 0
        self._row_of = np.full(self._targets.count, -1)
        self._row_of[targets] = np.arange(master.length)
        self._row_of[self._counts != 1] = -1

    def keys(self, name: str) -> Codes:
        """For each code of that column, the master's code for its value."""
        field, known = self.sheet.field(name), self._keys[name]
        if len(known) < field.grown:
            to = self.master.fields[self.columns[name]]
            added = matching(field, np.arange(len(known), field.grown), to)
            self._keys[name] = np.concatenate([known, added])
        return self._keys[name]

    @property
    def local(self) -> bool:
        return False

    def refresh(self) -> None:
        """A master's mistyped key is one mistake, and not one more for each row that uses it."""
        super().refresh()
        if len(self.columns) > 1:
            codes = (self.master.fields[to].codes for to in self.columns.values())
            if not all(map(operator.is_, codes, self._indexed, strict=True)):
                self._index_master()
        elif self.to.mended:
            was, now = np.array(list(self.to.mended.items())).T
            own = matching(self.to, now, self.field)
            known = (own >= FIRST) & (own < self.field.size) & (was >= FIRST)
            self.keys(self.field.name)[own[known]] = was[known]

    def cause(self, view: View) -> pa.Array:
        subject = text_scalar(f"{self.rule} {self.master.name}")
        return joined_text([subject, *(view.text(name).fill_null("") for name in self.columns)])

    def applies(self, view: View) -> Mask:
        cites = np.logical_and.reduce([view.codes(name) >= FIRST for name in self.columns])
        return np.asarray(
            cites & (view.codes(self.when[0]) == self.when[1]) if self.when else cites
        )

    def _cited(self, view: View) -> Codes:
        parts = [self.keys(name).take(view.codes(name)) for name in self.columns]
        return self._targets.numbered(parts) * (self.applies(view) if self.when else 1)

    def rows(self, view: View) -> Codes:
        """The master's row for each of these, or -1."""
        return np.asarray(self._row_of.take(view.placed(self._cited)))

    @cached_property
    def line_counts(self) -> Codes:
        """For each row of the master, how many rows cite it."""
        return np.bincount(self.rows(self.sheet.whole()) + 1, minlength=self.master.length + 1)[1:]

    @cached_property
    def _by_master(self) -> tuple[Codes, Codes]:
        cited = self.rows(self.sheet.whole())
        order = np.argsort(cited * 2**40 + (self.sheet.hashes >> np.uint64(24)).astype(np.int64))
        return order, np.searchsorted(cited[order], np.arange(self.master.length + 1))

    def citing(self, rows: Codes, most: int = _MOST_CITING) -> tuple[Codes, View]:
        """Some of the rows that cite these of the master, and which of them each cites."""
        order, starts = self._by_master
        which, places = spans(starts[rows], np.minimum(starts[rows + 1] - starts[rows], most))
        return which, View(self.sheet, order[places])

    def found(self, view: View) -> Mask:
        return np.asarray(self._counts.take(view.placed(self._cited)) > 0)

    def support(self, view: View) -> Floats:
        return np.where(self.found(view), 3.0, -self._against * self.applies(view))

    def propose(self, view: View, column: str) -> Iterator[Codes]:
        if not self.plain:
            return
        codes, inverse = np.unique(view.codes(column), return_inverse=True)
        lost = (codes >= FIRST) & (self.keys(column)[codes] < FIRST)
        found = np.full((3, len(codes)), UNKNOWN)
        for number, near in zip(np.flatnonzero(lost), self.near(codes[lost]), strict=False):
            if len(near) <= len(found):
                found[: len(near), number] = near
        found = found[(found >= FIRST).any(axis=1)]
        yield from recoded(self.to, found.ravel(), self.field).reshape(found.shape)[:, inverse]

    def near(self, lost: Codes, wanted: Mask | None = None) -> Iterator[Codes]:
        """For each code that the master lacks, the keys that are one slip away."""
        keys = np.arange(FIRST, self.to.size) if wanted is None else np.flatnonzero(wanted)
        if 0 < len(lost) * len(keys) <= _MOST_COMPARED:
            texts, among = folded(self.field.text(lost)), folded(self.to.text(keys))
            yield from (keys[places] for places in nearest(texts, among, reach=1))

    def choices(self, column: str) -> Codes:
        if not self.plain or self.to.distinct > _MOST_CHOICES:
            return super().choices(column)
        return recoded(self.to, np.arange(FIRST, self.to.size), self.field)

    def describe(self) -> Text:
        names = {"master": self.master.name, "to": listed(self.columns.values())}
        said = words("link", column=listed(self.columns), **names)
        if not self.when:
            return said
        column, code = self.when
        value = self.sheet.fields[column].text(np.array([code]))[0].as_py()
        return words("where", relation=said, column=column, value=value)

    def explain(self, view: View, column: str) -> Message:
        to = listed(self.columns.values())
        return Message(words, "link-evidence", master=self.master.name, to=to, **self.counts())

    def borrow(self, only_amounts: bool = False) -> None:
        """Let the rows see their master's columns."""
        sheet, master = self.sheet, self.master
        for name, field in master.fields.items():
            wanted = len(sheet.borrowed) < _MOST_BORROWED and (field.measure or not only_amounts)
            if name in self.columns.values() or field.distinct < 2 or not wanted:
                continue
            label = f"{master.name}.{name}"
            if label in sheet.borrowed or label in sheet.fields:
                label = f"{master.name}[{', '.join(self.columns)}].{name}"
            sheet.borrowed[label] = Borrowed(self.names, self.rows, field.known, field, "master")
            self.labels[name] = label
