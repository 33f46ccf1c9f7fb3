"""A choice that several columns decide together, as a discount follows from credit and quantity."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from erpclean_rules.discovery.dependencies import Dependency
from erpclean_rules.discovery.fields import FIRST, Codes
from erpclean_rules.discovery.pairs import Survey
from erpclean_rules.discovery.sheets import Groups, Sheet, View
from erpclean_rules.estimators.tree import BELOW, LEAF, Tree, grow
from erpclean_rules.tables.numbers import canonical_number
from erpclean_rules.tables.stored import TEXT

_ROWS = 3000
_DEPTH = 4
_MOST_CLASSES = 12
_MOST_INPUTS = 10
_MOST_TREES = 6


class Leaves(Groups):
    """The rows that reach one leaf of an ID3 tree. Those right at a threshold are in no group."""

    def __init__(self, sheet: Sheet, inputs: Sequence[str], tree: Tree) -> None:
        self._sheet, self._inputs, self._tree = sheet, inputs, tree
        self.by = tuple(name for number, name in enumerate(inputs) if number in tree.feature)
        self.count = len(tree.size)

    def of(self, view: View) -> Codes:
        nodes, borderline = self._tree.route(_columns(view, self._inputs))
        known = np.logical_and.reduce([view.codes(name) >= FIRST for name in self.by])
        return np.where(known & ~borderline & (self._tree.feature[nodes] == LEAF), nodes, 0)

    def steps(self, view: View) -> pa.Array:
        leaves, inverse = np.unique(self.of(view), return_inverse=True)
        paths = [self._conditions(leaf) for leaf in leaves.tolist()]
        return pa.array(paths, pa.list_(TEXT)).take(inverse)

    def _conditions(self, leaf: int) -> list[str]:
        """Of two limits on one side of a column, the later is the tighter."""
        path = self._tree.path(leaf)
        last = {(self._tree.feature[node], branch): (node, branch) for node, branch in path}
        return [self._step(*step) for step in last.values()]

    def _step(self, node: int, branch: int) -> str:
        name = self._inputs[self._tree.feature[node]]
        field = self._sheet.fields[name]
        if not field.measure:
            return f"{name} = {field.text(np.array([branch]))[0]}"
        limit = canonical_number(float(self._tree.threshold[node]))
        return f"{name} {'<' if branch == BELOW else '≥'} {limit}"


def _columns(view: View, names: Sequence[str]) -> list[npt.NDArray[Any]]:
    return [
        view.numbers(name) if view.sheet.fields[name].measure else view.codes(name).astype(np.int64)
        for name in names
    ]


def decisions(
    survey: Survey, explained: set[str], computed: Sequence[set[str]]
) -> Iterator[Dependency]:
    """For short lists that no one or two columns explain, but on which several have a bearing."""
    sheet, grown = survey.sheet, 0
    found: list[tuple[float, str, Leaves]] = []
    for column, field in sheet.fields.items():
        listed = field.sort != "date" and 2 <= field.variety <= _MOST_CLASSES
        if column in explained or not listed or field.filled < 100 or grown == _MOST_TREES:
            continue
        bearing = sorted(
            (differ, grouping.by[0])
            for grouping, differ in survey.candidates(column, "differ", below=np.inf)
            if len(grouping.by) == 1 and _may_split(sheet, grouping.by[0])
        )
        if len(bearing) < 2 or not bearing[0][0] < 0.96:
            continue
        # A total gives away the discount that went into it.
        results = {name for tied in computed if column in tied for name in tied}
        inputs = sorted(
            name
            for _, name in bearing[:_MOST_INPUTS]
            if name not in results or not sheet.fields[name].decimals
        )
        view = sheet.sample.head(_ROWS)
        view = view.take(np.flatnonzero(view.codes(column) >= FIRST))
        if len(view) < 100 or len(inputs) < 2:
            continue
        grown += 1
        tree = grow(_columns(view, inputs), view.codes(column).astype(np.int64), deepest=_DEPTH)
        leaves = tree.feature == LEAF
        missed = (tree.size - tree.hits)[leaves].sum()
        clear = missed <= min(0.03 * len(view), 0.1 * (tree.size[0] - tree.hits[0]))
        groups = Leaves(sheet, inputs, tree)
        if clear and leaves.sum() <= len(view) / 12 and len(groups.by) >= 2:
            left = [differ for differ, name in bearing if name in groups.by]
            found.append((max(left), column, groups))
    # A result gives its inputs away in turn. But only the result depends on each of the others.
    decided: set[str] = set()
    for _, column, groups in sorted(found, key=lambda tree: tree[:2]):
        if decided.isdisjoint(groups.by):
            decided.add(column)
            yield Dependency(sheet, groups, column)


def _may_split(sheet: Sheet, name: str) -> bool:
    field = sheet.fields.get(name)
    return field is not None and field.sort != "date" and (field.measure or field.variety <= 20)
