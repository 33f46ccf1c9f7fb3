"""The order of discovery: fields, keys, links, and each table's relations."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.settings import Settings, TableSettings
from erpclean_rules.discovery.balances import balances, carried
from erpclean_rules.discovery.citing import seen_from_master
from erpclean_rules.discovery.comparisons import comparisons
from erpclean_rules.discovery.copies import copies, numberings
from erpclean_rules.discovery.dates import Duration, date_relations
from erpclean_rules.discovery.dependencies import dependencies, fillings
from erpclean_rules.discovery.fields import STRAY
from erpclean_rules.discovery.formulas import formulas
from erpclean_rules.discovery.joins import Joins
from erpclean_rules.discovery.keys import find_key
from erpclean_rules.discovery.linking import plain_links
from erpclean_rules.discovery.links import Link
from erpclean_rules.discovery.neighbours import borrow_dates
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.parts import borrow_parts
from erpclean_rules.discovery.peers import peers
from erpclean_rules.discovery.proportions import proportions
from erpclean_rules.discovery.rates import group_rates, group_terms
from erpclean_rules.discovery.reading import read_field
from erpclean_rules.discovery.relations import Relation, tied
from erpclean_rules.discovery.rounds import Model
from erpclean_rules.discovery.shares import group_sums, shares
from erpclean_rules.discovery.sheets import Sheet
from erpclean_rules.discovery.standings import standings
from erpclean_rules.discovery.texts import Readable, text_relations
from erpclean_rules.discovery.totals import totals
from erpclean_rules.discovery.trees import decisions
from erpclean_rules.tables.keys import row_hashes
from erpclean_rules.tables.kinds import Kind
from erpclean_rules.tables.table import Rows, Table

_FEWEST_ROWS = 8
# A longer table is judged in parts of at most about this size.
PART_ROWS = 1_200_000


def learn(data: Dataset, most_parts: int | None = None) -> Iterator[list[Model]]:
    """The models of the tables that are held whole, and then those of each part of the others.

    Tables are read as the source holds them, whatever has been repaired since.
    """
    tables = [replace(data.tables[name], patches={}) for name in sorted(data.tables)]
    whole = {t.name: _read(t.whole(), data.settings) for t in tables if 0 < t.length <= PART_ROWS}
    yield _models(whole, {}, data)
    for table in tables:
        if table.length > PART_ROWS and table.name in data.judged:
            for rows in islice(_parts(table), most_parts):
                yield _models({table.name: _read(rows, data.settings)}, whole, data)


def _parts(table: Table) -> Iterator[Rows]:
    """Dealt out by hash, so that memory is bounded and the order of the rows does not matter."""
    count = np.uint64(-(-table.length // PART_ROWS))
    columns = table.key or list(table.columns)[:3]
    parts = [(row_hashes(rows, columns) % count).astype(np.uint16) for rows in table.rows()]
    for number in range(count):
        positions = np.flatnonzero(np.concatenate([part == number for part in parts]))
        if len(positions):
            yield table.take(positions)


def _read(rows: Rows, settings: Settings) -> Sheet:
    declared = settings.tables.get(rows.table.name, TableSettings()).columns
    fields = [
        read_field(rows, name, declared[name].unset if name in declared else ())
        for name, column in rows.table.columns.items()
        if column.kind is not Kind.BINARY
    ]
    return Sheet(rows, [read for read in fields if read.filled])


def _models(
    sheets: Mapping[str, Sheet], masters: Mapping[str, Sheet], data: Dataset
) -> list[Model]:
    def kept(relation: Relation) -> bool:
        return data.settings.relations.get(relation.name, True)

    keys = {name: list(find_key(sheet)) for name, sheet in sheets.items()}
    linked = _links(sheets, masters or sheets, kept)
    within = [link for link in chain(*linked.values()) if link.master.name in sheets]
    summed = [total for link in within if link.blames for total in totals(link)]
    for total in summed:
        total.lend()
    learned = {
        name: list(filter(kept, _relations(sheet, keys[name], linked[name])))
        for name, sheet in sheets.items()
        if name in data.judged and sheet.length >= _FEWEST_ROWS and sheet.fields
    }
    # Each side of a link is judged by what the other has learned, too.
    lent: dict[str, list[Relation]] = defaultdict(list)
    for total in summed:
        lent[total.link.sheet.name] += shares(total, learned.get(total.link.master.name, ()))
    for link in within:
        if {link.sheet.name, link.master.name} <= learned.keys():
            lent[link.master.name] += seen_from_master(link, learned[link.sheet.name])
    return [Model(sheets[n], [*own, *lent[n]], linked[n]) for n, own in learned.items()]


def _links(
    sheets: Mapping[str, Sheet], masters: Mapping[str, Sheet], kept: Callable[[Relation], bool]
) -> dict[str, list[Link]]:
    linked = {name: list(filter(kept, own)) for name, own in plain_links(sheets, masters).items()}
    for link in chain(*linked.values()):
        link.field.keyed |= link.to.name == link.master.key or link.field.sort == "number"
        link.borrow()
    joins = Joins(masters, linked)
    joined = {name: list(filter(kept, joins.of(sheet))) for name, sheet in sheets.items()}
    for link in chain(*joined.values()):
        # Two tables of one key each match the other, and one link is enough.
        if not any(k.master is link.sheet for k in linked.get(link.master.name, ())):
            linked[link.sheet.name].append(link)
            link.borrow()
    further = [onward for link in chain(*linked.values()) for onward in _further(link, linked)]
    for link in further:
        linked[link.sheet.name].append(link)
    return linked


def _further(link: Link, linked: Mapping[str, Sequence[Link]]) -> Iterator[Link]:
    """A line of an order also rests on the amounts of the order's customer or item."""
    sheet = link.sheet
    cited = {sheet.name, *(own.master.name for own in linked[sheet.name])}
    for onward in linked.get(link.master.name, ()) if link.plain else ():
        label = link.labels.get(onward.field.name)
        if label and onward.plain and onward.master.name not in cited and len(sheet.borrowed) < 30:
            further = Link(sheet, onward.master, {label: onward.to.name})
            further.borrow(only_amounts=True)
            yield further


def _relations(sheet: Sheet, keys: Sequence[Relation], links: Sequence[Link]) -> Iterator[Relation]:
    """In the order in which they explain a finding best."""
    borrow_dates(sheet, cited={link.field.name for link in links})
    borrow_parts(sheet)
    computed, dated, copied = formulas(sheet), list(date_relations(sheet)), list(copies(sheet))
    survey = Survey(sheet, {copy.names[1] for copy in copied})
    # A word among a master's keys is a code like any other, there and wherever it is cited.
    worded = {sheet.key} | {k.field.name for k in links if k.plain and k.to.counts[STRAY]}
    of_text = [
        relation
        for relation in text_relations(sheet)
        if not (isinstance(relation, Readable) and relation.field.name in worded)
    ]
    yield from (relation for relation in of_text if relation.rule == "value-not-plain")
    exact = [*computed, *(r for r in dated if isinstance(r, Duration) and r.fixed)]
    together = tied(relation.blames for relation in exact)
    yield from computed
    yield from (rated := list(group_rates(survey, computed)))
    yield from balances(survey)
    yield from group_sums(survey)
    yield from carried(sheet, computed)
    yield from copied
    yield from numberings(sheet)
    dated += list(group_terms(survey, dated))
    yield from sorted(dated, key=lambda relation: not isinstance(relation, Duration))
    yield from (decided := list(dependencies(survey, together)))
    explained = {d.column for d in decided if not d.slips_only and not d.background}
    yield from (compared := list(comparisons(sheet, explained)))
    explained |= {relation.column for relation in compared}
    yield from decisions(survey, explained, together)
    yield from standings(survey, explained, computed)
    yield from (*keys, *(link for link in links if link.blames))
    yield from (relation for relation in of_text if relation.rule != "value-not-plain")
    yield from peers(survey, together)
    yield from proportions(survey, [*together, *({*rate.blames} for rate in rated)])
    yield from fillings(survey)
