"""Check outcomes that relate findings to rows: which rows were tested, and which are affected."""

from collections.abc import Mapping
from dataclasses import dataclass

from erpclean_rules.checks.findings import Scope
from erpclean_rules.tables.stored import Positions


@dataclass(frozen=True, eq=False)
class AffectedRows:
    """The rows that the table-level finding in `scope` stands for, by table name."""

    scope: Scope
    row_indices: Mapping[str, Positions]


@dataclass(frozen=True, eq=False)
class RelationCoverage:
    """The rows of `table_name` on which a discovered relation was evaluated."""

    table_name: str
    # The `relation` in the evidence of the relation's findings.
    relation_name: str
    # One partition of a large table, or None for all rows.
    row_indices: Positions | None
    # All rows that violate the relation in the source, whether or not they were reported.
    violation_indices: Positions
    # Whether an edit to a different row can resolve a violation.
    depends_on_other_rows: bool
