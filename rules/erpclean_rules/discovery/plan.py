"""Discovery as a check: what it covers, and what it leaves to rules and declared detectors."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from erpclean_rules.checks.coverage import RelationCoverage
from erpclean_rules.checks.findings import Findings, NotChecked, Note, Scope
from erpclean_rules.checks.protocol import Check, Dataset, Outcome, Stage
from erpclean_rules.config.options import Use
from erpclean_rules.config.settings import Settings
from erpclean_rules.core.errors import Problem
from erpclean_rules.core.logs import get_logger
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.discovery.overlap import reconciled
lazy from erpclean_rules.discovery import learning, rounds

logger = get_logger(__name__)
words = Catalogue(__file__)
_MESSAGES = Catalogue(__file__, "plan.messages.yaml")


def uses(settings: Settings) -> Iterator[Use]:
    yield from ()


def checks(data: Dataset) -> Iterator[Check | Problem]:
    if data.settings.discover and data.judged:
        columns = [(table, name) for table in data.judged for name in data.tables[table].columns]
        yield Discovery(tuple(columns))


@dataclass
class Discovery(Check):
    """One check for all tables, since a mistake in one shows in others and is blamed once."""

    stage = Stage.LEARNED

    columns: tuple[tuple[str, str], ...]
    table: str = ""
    # It judges the source, which repairs do not change, so a second pass need not learn again.
    _found: tuple[Findings, list[Outcome]] | None = field(default=None, repr=False)

    def covers(self) -> list[Scope]:
        """Nothing beforehand: `learn` names the scopes in which it found a relation to check."""
        return []

    def reads(self) -> tuple[tuple[str, str], ...]:
        return self.columns

    def learn(self, data: Dataset) -> Iterator[Outcome]:
        try:
            self._found = self._found or _discover(data)
        except Exception as error:
            # Nobody asked for these checks, so their failure must not cost the declared ones.
            logger.exception("Discovery raised an exception")
            reason = words("gave-up", error=type(error).__name__)
            for table_name in data.judged:
                yield NotChecked(Scope(table_name, "discovery"), reason, has_failed=True)
            return
        findings, coverage = self._found
        yield from coverage
        yield from reconciled(findings, data)


def _discover(data: Dataset) -> tuple[Findings, list[Outcome]]:
    """Return the findings, and the outcomes that say where discovery looked."""
    findings: list[Findings] = []
    scopes: set[Scope] = set()
    coverage: list[Outcome] = []
    with np.errstate(all="ignore"):
        for models in learning.learn(data):
            relations = [relation for model in models for relation in model.relations]
            rounds.count(relations)
            # Before `rounds.judge`, which corrects cells in memory and counts again.
            for model in models:
                coverage += _get_relation_coverage(model)
            findings += rounds.judge(models)
            for relation in relations:
                scopes |= {Scope(relation.sheet.name, relation.rule, n) for n in relation.accuses}
    for table_name in data.judged:
        if data.tables[table_name].length > learning.PART_ROWS:
            coverage.append(Note(table_name, _MESSAGES("partitioned", limit=learning.PART_ROWS)))
    return Findings.concat(findings), [*scopes, *coverage]


def _get_relation_coverage(model: rounds.Model) -> Iterator[RelationCoverage]:
    rows = model.sheet.rows
    is_partition = len(rows) < rows.table.length
    row_indices = rows.index.to_numpy()
    for relation in model.relations:
        yield RelationCoverage(
            model.sheet.name,
            relation.name,
            row_indices if is_partition else None,
            row_indices[relation.exceptions.offsets],
            depends_on_other_rows=not relation.local or relation.rule == "key-repeated",
        )


@dataclass(frozen=True)
class Learned:
    table: str
    # The key under `relations` by which a user strikes it.
    name: str
    text: Text


def learned(data: Dataset) -> list[Learned]:
    """The relations that a run would judge by, in plain words."""
    with np.errstate(all="ignore"):
        models = [model for own in learning.learn(data, most_parts=1) for model in own]
        rounds.count(relation for model in models for relation in model.relations)
    return [
        Learned(model.sheet.name, r.name, words("learned", relation=r.describe(), **r.counts()))
        for model in models
        for r in model.relations
        if r.notable and r.held
    ]
