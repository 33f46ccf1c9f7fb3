"""An ID3 tree's gains and branches, as figures, as an outline and as a drawing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from erpclean.analysis import svg
from erpclean.analysis.workings import Workings, headers
from erpclean_rules.estimators.tree import LEAF, Tree
from erpclean_rules.statistical.classifiers.explaining import branch_label
from erpclean_rules.statistical.classifiers.holdout import Examples

# A larger tree is shown down to the depth that fits.
_MOST_NODES = 300


@dataclass(frozen=True)
class _Named:
    tree: Tree
    examples: Examples

    def column(self, node: int) -> str:
        return str(self.examples.question.features[self.tree.feature[node]].name)

    def branch(self, node: int) -> str:
        """The value that leads to a node; empty for a blank."""
        tree, parent = self.tree, self.tree.parent[node]
        feature = self.examples.question.features[tree.feature[parent]]
        return branch_label(feature, tree.threshold[parent], tree.branch[node]) or ""

    def best(self, node: int) -> str:
        return str(self.examples.labels[self.tree.best[node]])

    def gains(self, node: int) -> dict[str, float]:
        """Below the root, a column that has one value left is not listed."""
        own = zip(self.examples.question.features, self.tree.gains[node].tolist(), strict=True)
        return {f.name: 0.0 if np.isnan(g) else g for f, g in own if not (node and np.isnan(g))}

    def nested(self, node: int = 0) -> Any:
        if self.tree.feature[node] == LEAF:
            return self.best(node)
        return {
            self.column(node): {self.branch(n): self.nested(n) for n in self.tree.children(node)}
        }

    def path(self, node: int) -> list[str]:
        steps = [parent for parent, _ in self.tree.path(node)][1:] + [node] * bool(node)
        return [self.step(own) for own in steps]

    def step(self, node: int) -> str:
        branch = self.branch(node) or "∅"
        return self.column(self.tree.parent[node]) + (" " if branch[0] in "<>" else " = ") + branch

    def drawn(self, node: int = 0) -> svg.Node:
        tree, branch = self.tree, (self.branch(node) or "∅") if node else ""
        children = tree.children(node)
        if not children or children.stop > _MOST_NODES:
            counts = f"({tree.hits[node]}/{tree.size[node]})"
            return svg.Node(branch, f"{self.best(node)} {counts}" + " …" * bool(children))
        label = f"{self.column(node)} ({tree.gains[node, tree.feature[node]]:.3f})"
        return svg.Node(branch, label, [self.drawn(child) for child in children])


def _outline(node: svg.Node, lead: str = "", indent: str = "") -> Iterator[tuple[str]]:
    yield (lead + f"{node.branch} → " * bool(node.branch) + node.label,)
    for child in node.children:
        last = child is node.children[-1]
        yield from _outline(
            child, indent + ("└ " if last else "├ "), indent + ("  " if last else "│ ")
        )


def show_tree(tree: Tree, examples: Examples, workings: Workings) -> None:
    named = _Named(tree, examples)
    splits: list[dict[str, Any]] = [
        {
            "path": named.path(node),
            "rows": tree.size[node],
            "entropy": tree.entropy[node],
            "gains": named.gains(node),
            "column": named.column(node) if tree.feature[node] != LEAF else None,
        }
        for node in np.union1d(np.flatnonzero(tree.feature != LEAF), 0).tolist()[:_MOST_NODES]
    ]
    second = {named.branch(node): named.gains(node) for node in tree.children(0)}
    workings.figures |= {
        "entropy": tree.entropy[0],
        "gains": named.gains(0),
        "branch_gains": {branch: gains for branch, gains in second.items() if gains},
        "tree": named.nested(),
        "splits": splits,
    }
    strongest = sorted(named.gains(0), key=lambda name: -named.gains(0)[name])[:8]
    lines = (
        (
            ", ".join(split["path"]) or workings.say("all-rows"),
            split["rows"],
            split["entropy"],
            *(split["gains"].get(name) for name in strongest),
            split["column"],
        )
        for split in splits
    )
    titles = ["", *headers("count", "entropy"), *strongest, *headers("split-on")]
    workings.table(workings.say("gains"), titles, lines)
    root = named.drawn()
    workings.table(workings.say("tree"), [""], _outline(root))
    workings.charts.append((workings.say("root-gains"), lambda: svg.bars(named.gains(0))))
    workings.charts.append((workings.say("tree"), lambda: svg.tree(root)))
