"""Everything that a rule may ask about the factory. Each answer is worked out once, if at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any
from weakref import finalize

import numpy as np
import pyarrow as pa

from erpclean_rules.checks.catalog import enabled, threshold
from erpclean_rules.checks.findings import Note
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.roles import roles
from erpclean_rules.core.caching import once, shared
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.manufacturing.indentation import Indentation
from erpclean_rules.manufacturing.items import Items
from erpclean_rules.manufacturing.lines import Lines
from erpclean_rules.manufacturing.mapping import Binding
from erpclean_rules.manufacturing.masters import Master
from erpclean_rules.manufacturing.periods import Periods
from erpclean_rules.manufacturing.records import Records
from erpclean_rules.manufacturing.views import Reader
from erpclean_rules.tables.lookup import Numbers, arrow
from erpclean_rules.tables.stored import Mask

words = Catalogue(__file__)
ORDERS = ("work_order", "purchase", "sale")
_MASTERS = ("item", "unit", "work_centre", "supplier", "customer")
# An unusual convention is inferred only if it explains at least this many more rows.
MARGIN = 3
# The plant of each dataset that is being judged, by the dataset's id.
_PLANTS: dict[int, Plant] = {}
_OPENING = Lock()


class Plant:
    def __init__(self, data: Dataset, bindings: Sequence[Binding]) -> None:
        self.data, self.settings = data, data.settings
        self.today = float(np.datetime64(data.settings.as_of, "D").astype(int))
        self.readers = {binding.where: Reader(binding, data) for binding in bindings}
        self._of_role: dict[str, list[Reader]] = {}
        for reader in self.readers.values():
            self._of_role.setdefault(reader.binding.subject, []).append(reader)
        self.notes: list[Note] = []

    @staticmethod
    def of(data: Dataset, bindings: Sequence[Binding]) -> Plant:
        """One for all the checks that judge this dataset in this process."""
        with _OPENING:
            if id(data) not in _PLANTS:
                # It holds a copy, or the dataset would never be let go.
                _PLANTS[id(data)] = Plant(replace(data), bindings)
                finalize(data, _PLANTS.pop, id(data))
            return _PLANTS[id(data)]

    def once[Answer](self, question: object, answer: Callable[[], Answer]) -> Answer:
        return once(self, question, answer)

    def _readers(self, role: str) -> list[Reader]:
        return self._of_role.get(role, [])

    def has(self, role: str, *fields: str) -> bool:
        return any(set(fields) <= own.binding.fields.keys() for own in self._readers(role))

    def whole(self, role: str) -> Records:
        """All rows of a role. Only the fields that are asked for are read."""
        readers = self._readers(role)
        return self.once(role, lambda: Records([own.view(own.table.whole()) for own in readers]))

    def judged(self, role: str) -> Records:
        """The same, with the codes and parents that were meant in place of mistyped ones."""
        if role == "bom":
            return self.bom
        return self.master(role).rows if role in _MASTERS else self.whole(role)

    def master(self, role: str) -> Master:
        mends = role in _MASTERS and enabled(self.settings, "code-malformed")
        cited = partial(self._cited, role) if mends else None
        return self.once((Master, role), lambda: Master(self.whole(role), cited))

    def _cited(self, role: str) -> Iterator[pa.Array]:
        for binding in (readers[0].binding for readers in self._of_role.values()):
            subject, fields = binding.subject, roles()[binding.role].fields
            names = [n for n, own in fields.items() if own.refers == role and self.has(subject, n)]
            if names:
                whole = self.indentation.rows if subject == "bom" else self.whole(subject)
                for rows in self.slices(subject) if binding.sliced else [whole]:
                    yield from (arrow(rows.code(name)) for name in names)

    def slices(self, role: str) -> Iterator[Records]:
        return (Records([view]) for reader in self._readers(role) for view in reader.slices())

    def threshold(self, rule: str, name: str) -> float:
        return threshold(self.settings, rule, name)

    def declared(self, *conventions: str) -> bool:
        return all(getattr(self.settings.conventions, name) is not None for name in conventions)

    def convention[Answer](self, name: str, rows: Records, infer: Callable[[], Answer]) -> Answer:
        """A convention as declared or else as inferred, with a note that says which."""

        def settle() -> Any:
            value = getattr(self.settings.conventions, name) if self.declared(name) else infer()
            written = str(value).lower()
            meaning = words(f"{name}-{written}")
            how = "convention-declared" if self.declared(name) else "convention-inferred"
            self.note(
                rows, words(how, meaning=meaning, name=name, value=written), self.declared(name)
            )
            return value

        settled: Answer = self.once((name, rows.name), settle)
        return settled

    def note(self, rows: Records, text: Text, quiet: bool = False) -> None:
        self.notes.append(Note(rows.views[0].binding.table, text, quiet=quiet))

    def note_unreadable_flags(self, rows: Records) -> None:
        for view in rows.views:
            for field, column, value in view.unreadable_flags():
                text = words("flag-unreadable", field=field, column=column, value=value)
                self.once((column, field), partial(self.note, Records([view]), text))

    @shared
    def indentation(self) -> Indentation:
        return Indentation(self.whole("bom"))

    @property
    def bom(self) -> Records:
        """The BOM's rows, with the parents that an indented export only implies."""
        return self.items.bom

    @shared
    def items(self) -> Items:
        return Items(self.master("item"), self.indentation.rows)

    @shared
    def lines(self) -> Lines:
        return Lines(self)

    def periods(self, rows: Records) -> Periods:
        if rows is self.whole("bom"):
            return self.lines.periods
        slots = ("item", "list", "partner", "supplier", "currency", "unit", "min_quantity")
        steps = ("routing", "bom", "sequence", "from_unit", "to_unit")
        return once(rows, Periods, lambda: Periods(self, rows, lambda: rows.groups(*slots, *steps)))

    def live(self, rows: Records) -> Mask:
        """Master rows that hold today or later, and orders that are open."""
        if rows.role in ORDERS:
            return open_orders(rows)
        return self.lines.live if rows.role == "bom" else self.periods(rows).live

    @shared
    def orders(self) -> Numbers:
        """For each item, how many open sales and work orders ask for it."""
        found = np.zeros(self.items.count + 1)
        for rows in (rows for role in ("sale", "work_order") for rows in self.slices(role)):
            np.add.at(found, self.items.of(rows)[open_orders(rows)], 1)
        found[-1] = 0
        return found

    @shared
    def demand(self) -> Mask:
        """The items that an open order or an active item's live BOM calls for."""
        return self.items.marked(self.lines.component[self.lines.wanted]) | (self.orders > 0)

    @shared
    def reach(self) -> Numbers:
        """For each item, a measure of the end products and open orders that rest on it."""
        graph, _ = self.lines.graph()
        products = graph.roots & self.lines.in_use[:-1]
        uses = graph.totals(products + self.orders[:-1])
        # A loop leaves part of the graph unvisited; its items count as used once.
        use_counts = np.where(graph.settled, uses, np.maximum(uses, 1))
        return np.append(np.log1p(use_counts), 0)


def open_orders(rows: Records) -> Mask:
    """Not closed, and with something still to come. Where nothing tells, none is open."""
    done, ended = "delivered", "delivered_on"
    if rows.role == "work_order":
        done, ended = "completed", "actual_end"
    left = rows.number("quantity") - rows.number(done, 0) - rows.number("scrapped", 0)
    unfinished = ~(left <= 1e-9) & ~rows.yes("closed", "cancelled")
    if rows.has("closed"):
        return unfinished & ~rows.in_error("closed")
    if rows.has(ended):
        return unfinished & np.isnan(rows.number(ended))
    return unfinished & rows.has("quantity", done)
