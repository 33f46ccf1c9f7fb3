"""References that match no row of their master table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.catalog import BLOCKER
from erpclean_rules.checks.comparison import REFERENCE_MESSAGES, comparable, unset
from erpclean_rules.checks.findings import Findings, Message, NotChecked, Scope, Severity, flag
from erpclean_rules.checks.protocol import Check, Dataset, Outcome
from erpclean_rules.core.messages import Catalogue
from erpclean_rules.matching.near_codes import trimmed
from erpclean_rules.tables import stored
from erpclean_rules.tables.keys import joined_text, key_text, prefixed
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.stored import TEXT, Mask, Positions, mask_of
from erpclean_rules.tables.table import Reference, Rows, Table
lazy from erpclean_rules.matching.code_index import CodeIndex

words = Catalogue(__file__)
RULE = "reference-missing"
MALFORMED = "code-malformed"


@dataclass
class ReferenceCheck(Check):
    table: str
    reference: Reference

    def covers(self) -> list[Scope]:
        return [self._scope, Scope(self.table, MALFORMED, self._scope.column)]

    def reads(self) -> list[tuple[str, str]]:
        master = self.reference.table
        own = [(self.table, name) for name in self.reference.columns]
        return own + [(master, name) for name in self.reference.to]

    @property
    def _scope(self) -> Scope:
        columns = self.reference.columns
        return Scope(self.table, RULE, columns[-1], ", ".join(columns[:-1]))

    def learn(self, data: Dataset) -> Iterator[Outcome]:
        reference, table = self.reference, data.tables[self.table]
        master = data.tables.get(reference.table)
        if master is None or not set(reference.to) <= master.columns.keys():
            yield NotChecked(self._scope, words("master-unread", master=reference.table))
            return
        if not master.length:
            yield NotChecked(self._scope, REFERENCE_MESSAGES("master-empty", master=master.name))
            return
        rows = table.take(unmatched_rows(table, reference, master))
        own = data.settings.tables.get(self.table)
        if own and len(rows):
            for name in own.columns.keys() & reference.columns:
                rows = rows.where(~unset(rows.cells(name), own.columns[name]))
        if not len(rows):
            return
        if master.partial:
            reason = words("master-partial", master=master.name, count=len(rows))
            yield NotChecked(self._scope, reason, rows.index.to_numpy())
            return
        meant, is_guess = self._find_master_codes(rows, master)
        slipped = mask_of(meant.is_valid()) & ~is_guess
        blocks = bool(own and own.role == "bom")
        yield self._missing(rows.where(~slipped), meant.filter(~slipped), blocks)
        if slipped.any():
            complete = not any(map(data.incomplete, (table.name, master.name)))
            yield self._malformed(rows.where(slipped), meant.filter(slipped), complete)

    def _missing(self, rows: Rows, proposed: pa.Array, blocks: bool) -> Findings:
        columns, master, to = self.reference.columns, self.reference.table, self.reference.to
        key = key_text(rows, columns, ", ")
        names = {"columns": ", ".join(columns), "to": ", ".join(to)}
        return flag(
            self.table,
            rows.index,
            RULE,
            Message(words, "unknown", value=key, master=master, **names),
            column=self._scope.column,
            variant=self._scope.variant or "",
            proposed=proposed,
            confidence=np.where(mask_of(proposed.is_valid()), 0.8, 1.0),
            cause=prefixed(f"{RULE} {master} ", key),
            rests_on=key,
            impact=BLOCKER if blocks else 0.0,
        )

    def _malformed(self, rows: Rows, meant: pa.Array, complete: bool) -> Findings:
        [name], master = self.reference.columns, self.reference.table
        code = rows.cells(name).text
        only_blanks = mask_of(pc.equal(trimmed(code), meant))
        return flag(
            self.table,
            rows.index,
            MALFORMED,
            Message(
                REFERENCE_MESSAGES, "near", column=name, value=code, master=master, meant=meant
            ),
            column=name,
            severity=Severity.WARNING,
            proposed=meant,
            derived=only_blanks & complete,
            confidence=np.where(only_blanks, 1.0, 0.8),
            cause=prefixed(f"{MALFORMED} {master} ", code),
        )

    def _find_master_codes(self, rows: Rows, master: Table) -> tuple[pa.Array, Mask]:
        """Return the master code for the last column of each row, and a mask of the guesses."""
        name, to = self.reference.columns[-1], self.reference.to[-1]
        if Kind.TEXT not in (rows.table.columns[name].kind, master.columns[to].kind):
            return pa.nulls(len(rows), TEXT), np.zeros(len(rows), dtype=bool)
        codes = rows.cells(name).unpadded
        matches, is_guess = CodeIndex(master.whole().cells(to).unpadded).find_matches(codes)
        if len(self.reference.columns) == 1:
            return matches, is_guess
        # In a composite reference, the error may be in another column.
        matches = pc.if_else(pc.equal(matches, codes), pa.scalar(None, TEXT), matches)
        return matches, mask_of(matches.is_valid())


def unmatched_rows(table: Table, reference: Reference, master: Table) -> Positions:
    """The rows whose reference is filled and readable, yet matches no row of the master."""
    pairs = [
        (table.columns[own], master.columns[to])
        for own, to in zip(reference.columns, reference.to, strict=True)
    ]
    own, to = pairs[0]
    types = table.stored_types(own.name) | master.stored_types(to.name)
    as_stored = len(pairs) == 1 and types == {pa.int64()}

    def keys(rows: Rows, names: Sequence[str]) -> pa.Array:
        if as_stored:
            return rows.stored(names[0])
        sides = zip(names, pairs, strict=True)
        return joined_text([comparable(rows.cells(name), *pair) for name, pair in sides])

    known = stored.joined([keys(rows, reference.to) for rows in master.rows()])

    def unmatched(rows: Rows) -> Positions:
        values = keys(rows, reference.columns)
        # The hash table is built from the smaller side: a master may have millions of keys.
        relevant = known if len(known) <= len(values) else known.filter(pc.is_in(known, values))
        missing = rows.where(mask_of(pc.and_not(values.is_valid(), pc.is_in(values, relevant))))
        unreadable = [missing.cells(a.name).unparseable for a, _ in pairs]
        return np.asarray(missing.index.to_numpy()[~np.logical_or.reduce(unreadable)])

    return np.concatenate(table.map(unmatched))
