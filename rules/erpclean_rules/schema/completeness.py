"""An extract that is empty, or short of its control total."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from erpclean_rules.checks.findings import WHOLE_TABLE, Message, Scope, Severity, flag
from erpclean_rules.checks.protocol import Check, Dataset, Outcome
from erpclean_rules.config.constraints import SchemaSettings
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)
RULE = "extract-incomplete"


@dataclass
class CompletenessCheck(Check):
    table: str
    own: SchemaSettings
    listed: bool

    def covers(self) -> list[Scope]:
        return [Scope(self.table, RULE)]

    def reads(self) -> list[tuple[str, str]]:
        return []

    def learn(self, data: Dataset) -> Iterator[Outcome]:
        length, whole = data.tables[self.table].length, np.array([WHOLE_TABLE])
        if self.own.rows is not None:
            if length != self.own.rows:
                said = Message(words, "short", table=self.table, rows=length, total=self.own.rows)
                yield flag(self.table, whole, RULE, said, rests_on=length)
        elif not length and not self.own.optional:
            # Every ERP has tables that a plant never uses; one that the user listed is needed.
            severity = Severity.ERROR if self.listed else Severity.WARNING
            said = Message(words, "empty", table=self.table)
            yield flag(self.table, whole, RULE, said, severity=severity)
