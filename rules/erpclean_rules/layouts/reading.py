"""What recognition makes of a source, in the words of the configuration."""

from dataclasses import dataclass, field
from typing import Any

from erpclean_rules.checks.findings import Note

# One table's settings, as a user would write them under `tables`.
Entry = dict[str, Any]


@dataclass
class Reading:
    tables: dict[str, Entry] = field(default_factory=dict)
    # Only what an ERP's maker has fixed. Nothing inferred goes here: it would license repairs.
    conventions: dict[str, Any] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    # The ERP's name, where a layout fitted.
    title: str | None = None
