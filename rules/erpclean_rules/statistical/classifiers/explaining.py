"""Puts a prediction into words, and into a finding."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from erpclean_rules.checks.findings import Findings, Message, NotChecked, Scope, Severity, flag
from erpclean_rules.core.messages import LANGUAGES, Text, listed
from erpclean_rules.estimators.arrays import Codes, Columns, Floats
from erpclean_rules.estimators.tree import BELOW, BLANK, Tree
from erpclean_rules.statistical.classifiers.features import Feature
from erpclean_rules.statistical.classifiers.holdout import Examples
from erpclean_rules.statistical.classifiers.messages import words
from erpclean_rules.statistical.classifiers.training import Question
from erpclean_rules.tables.keys import row_text
from erpclean_rules.tables.stored import TEXT, Mask
from erpclean_rules.tables.table import Rows


def branch_label(feature: Feature, threshold: float, branch: int) -> str | None:
    """The value, bin or side of a threshold that a branch stands for; None for a blank."""
    if feature.labels is not None:
        return feature.labels[branch] if branch < len(feature.labels) else None
    if branch == BLANK:
        return None
    return ("<" if branch == BELOW else ">=") + feature.written(threshold)


@dataclass(frozen=True)
class Leaves:
    """A tree, with its nodes' counts among all training rows, and not just its own folds'."""

    question: Question
    tree: Tree
    size: Codes
    hits: Codes
    # Each leaf is put into words once, however many slices reach it.
    _worded: dict[int, tuple[list[Text], Text]] = field(default_factory=dict)

    @classmethod
    def of(cls, tree: Tree, examples: Examples) -> Leaves:
        nodes, count = tree.reached(examples.columns), len(tree.size)
        hits = np.bincount(nodes[tree.best[nodes] == examples.classes], minlength=count)
        return cls(examples.question, tree, np.bincount(nodes, minlength=count), hits)

    def _conditions(self, node: int) -> tuple[list[Text], Text]:
        if node in self._worded:
            return self._worded[node]
        # Of two thresholds on one side of one column, the later is the tighter.
        said = {}
        for parent, branch in self.tree.path(node):
            feature = self.question.features[self.tree.feature[parent]]
            label = branch_label(feature, self.tree.threshold[parent], branch)
            said[feature.name, branch] = feature.condition(label)
        steps = list(said.values())
        return self._worded.setdefault(node, (steps, _all_of(steps)))

    def explain(self, columns: Columns, predicted: pa.Array) -> tuple[Message, dict[str, Any]]:
        nodes = self.tree.reached(columns)
        distinct, which = np.unique(nodes, return_inverse=True)
        paths, phrases = zip(*map(self._conditions, distinct.tolist()), strict=True)
        train = self.question.settings.train
        rows = "trusted-rows" if train else "sampled-rows" if self.question.sampled else "rows"
        message = Message(
            words,
            "leaf-says",
            hits=self.hits[nodes],
            size=self.size[nodes],
            rows=words(rows, table=train),
            path={own: pa.array([p[own] for p in phrases], TEXT).take(which) for own in LANGUAGES},
            predicted=predicted,
        )
        # The Chinese conditions are symbols, and read the same in either language.
        steps = pa.array([[step.zh for step in path] for path in paths], pa.list_(TEXT))
        return message, {"steps": steps.take(which), "support": self.size[nodes]}


def _all_of(conditions: list[Text]) -> Text:
    if len(conditions) < 2:
        return conditions[0] if conditions else words("any-inputs")
    return words("and", first=listed(conditions[:-1]), last=conditions[-1])


def prediction_findings(
    question: Question,
    rule: str,
    rows: Rows,
    predicted: pa.Array,
    confidence: Floats,
    reason: Message,
    evidence: Mapping[str, Any],
    cause: pa.Array | None = None,
) -> Findings:
    value, above = rows.cells(question.column).text, question.settings.apply_above
    shown = {own: pc.coalesce(value, words("blank")[own]) for own in LANGUAGES}
    return flag(
        rows.table.name,
        rows.index,
        rule,
        Message(words, "disagrees", column=question.column, value=shown, reason=reason),
        column=question.column,
        learned=True,
        severity=Severity.WARNING,
        proposed=predicted,
        confidence=confidence,
        apply=above is not None and confidence >= above,
        cause=cause,
        rests_on=row_text(rows, question.own_columns),
        evidence={**evidence, "inputs": pa.repeat(question.own_columns, len(rows))},
    )


def unseen_rows(scope: Scope, rows: Rows, unseen: Mask) -> Iterator[NotChecked]:
    if unseen.any():
        yield NotChecked(scope, words("unseen", column=scope.column), rows.index.to_numpy()[unseen])
