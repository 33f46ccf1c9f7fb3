"""What an analysis gives: figures for programs, and tables and charts for people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from erpclean.analysis.subject import Subject, words
from erpclean.analysis.svg import Drawing
from erpclean_rules.checks.findings import Findings, NotChecked
from erpclean_rules.checks.protocol import Outcome
from erpclean_rules.core.messages import Language, Text, spoken

# Only what is displayed is cut short; the figures are whole.
MOST_LINES = 60


@dataclass(frozen=True)
class Section:
    title: str
    headers: Sequence[str]
    lines: Sequence[Sequence[str]]
    footer: str


@dataclass
class Workings:
    language: Language
    figures: dict[str, Any] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    # Each with its title. They are drawn only if they are asked for.
    charts: list[tuple[str, Callable[[], Drawing]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)

    def say(self, key: str, /, **values: object) -> str:
        return words(key, **values)[self.language]

    def note(self, *texts: Text) -> None:
        self.notes += [text[self.language] for text in texts]

    def table(
        self, title: str, headers: Sequence[object], lines: Iterable[Sequence[object]]
    ) -> None:
        taken = list(islice(lines, MOST_LINES + 1))
        shown = [[self._cell(cell) for cell in line] for line in taken[:MOST_LINES]]
        footer = self.say("cut-short", count=MOST_LINES) * (len(taken) > MOST_LINES)
        self.sections.append(Section(title, [self._cell(h) for h in headers], shown, footer))

    def facts(self, title: str, facts: dict[str, object]) -> None:
        """A table of single figures, each under the key of its label."""
        self.table(title, ["", ""], [(words(key), value) for key, value in facts.items()])

    def _cell(self, value: object) -> str:
        if isinstance(value, float):
            return figure(value)
        return "" if value is None else spoken(value, self.language)

    def add_outcomes(self, subject: Subject, outcomes: Iterable[Outcome]) -> None:
        """List what the method flagged or could not check."""
        outcomes = list(outcomes)
        unjudged: dict[str, int] = {}
        for skip in (own for own in outcomes if isinstance(own, NotChecked)):
            count = subject.judged.length if skip.rows is None else len(skip.rows)
            reason = skip.reason[self.language]
            unjudged[reason] = min(unjudged.get(reason, 0) + count, subject.judged.length)
        self.not_checked += [
            self.say("rows-unjudged", reason=r, count=n) for r, n in unjudged.items()
        ]
        found = Findings.concat(own for own in outcomes if isinstance(own, Findings)).data
        found = found.sort_by([("row", "ascending"), ("column", "ascending")])
        positions = found["row"].to_numpy()
        rows, columns = subject.judged.take(positions), found["column"].to_pylist()
        values = {name: rows.cells(name).text.to_pylist() for name in set(columns)}
        fields = {
            "key": subject.keys(rows),
            "column": columns,
            "value": [values[name][number] for number, name in enumerate(columns)],
            "proposed": found["proposed"].to_pylist(),
            "confidence": found["confidence"].to_pylist(),
            "message": found[f"message_{self.language}"].to_pylist(),
        }
        flagged = [
            dict(zip(fields, own, strict=True)) for own in zip(*fields.values(), strict=True)
        ]
        self.figures["outliers"] = flagged
        surest = sorted(flagged, key=lambda own: -own["confidence"])
        lines = ((own["key"], f"{own['confidence']:.2f}", own["message"]) for own in surest)
        title = self.say("flagged", count=len(flagged), rows=subject.judged.length)
        self.table(title, headers("row", "confidence", "why"), lines)


def headers(*keys: str) -> list[Text]:
    return [words(key) for key in keys]


def figure(value: float) -> str:
    if not np.isfinite(value):
        return "—"
    return f"{value:.4f}" if 1e-3 <= abs(value) < 1e12 else f"{value + 0:.4g}"
