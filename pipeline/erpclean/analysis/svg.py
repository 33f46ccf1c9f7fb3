"""Charts as SVG, whose text the viewer sets in its own fonts, Chinese included."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np

from erpclean.output.terminal import printable
from erpclean_rules.estimators.arrays import Codes, Floats
from erpclean_rules.tables.stored import Mask

BLUE, RED, GREY, INK = "#3b6ea5", "#c62828", "#c9ced6", "#222"
_CLUSTERS = [BLUE, "#e69f00", "#009e73", "#8e6bbf", "#56b4e9", "#8c6d31", "#cc79a7", "#777"]
_WIDTH, _HEIGHT, _LEFT, _TOP, _RIGHT, _BOTTOM = 720, 340, 70, 28, 695, 292
_MOST_POINTS, _MOST_LABELS = 2000, 15


class Drawing:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        font = {"font-family": "system-ui, sans-serif", "font-size": "12"}
        self.root = ElementTree.Element("svg", size | font, xmlns="http://www.w3.org/2000/svg")
        self.add("rect", width=width, height=height, fill="#fff")

    def add(self, tag: str, **attributes: object) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, written)

    def text(self, x: float, y: float, text: str, anchor: str = "middle", **more: object) -> None:
        self.add("text", x=x, y=y, text_anchor=anchor, **{"fill": INK} | more).text = printable(
            text
        )

    def __str__(self) -> str:
        return ElementTree.tostring(self.root, "unicode")


def stacked(drawings: Sequence[tuple[str, Drawing]]) -> Drawing:
    """Several drawings as one, each under its title."""
    height = sum(own.height + 40 for _, own in drawings)
    whole, top = Drawing(max((own.width for _, own in drawings), default=1), height), 0.0
    for title, own in drawings:
        whole.text(10, top + 26, title, "start", font_size=15)
        own.root.set("y", str(top + 40))
        whole.root.append(own.root)
        top += own.height + 40
    return whole


def _text_width(text: str) -> int:
    return sum(13 if unicodedata.east_asian_width(c) in "WF" else 7 for c in text)


def _short(text: str, most: int = 24) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class _Plot(Drawing):
    """Axes that hold these values."""

    def __init__(self, xs: Floats, ys: Floats, labels: tuple[str, str], counted: str = "") -> None:
        super().__init__(_WIDTH, _HEIGHT)
        self.xs, self.ys = _ticks(xs, "x" in counted), _ticks(ys, "y" in counted)
        for tick in self.ys:
            y = self.y(tick)
            self.add("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke="#e8eaee")
            self.text(_LEFT - 6, y + 4, f"{tick + 0:.8g}", "end")
        for tick in self.xs:
            self.text(self.x(tick), _BOTTOM + 16, f"{tick + 0:.8g}")
        self.text((_LEFT + _RIGHT) / 2, _BOTTOM + 38, labels[0])
        self.text(8, 14, labels[1], "start")

    def x(self, value: float) -> float:
        return float(np.interp(value, self.xs[[0, -1]], [_LEFT, _RIGHT]))

    def y(self, value: float) -> float:
        return float(np.interp(value, self.ys[[0, -1]], [_BOTTOM, _TOP]))


def _ticks(values: Floats, whole: bool) -> Floats:
    low, high = float(values.min()), float(values.max())
    rough = max((high - low) / 7, abs(high) * 1e-9) or 1
    power = 10.0 ** np.floor(np.log10(rough))
    step = max(next(power * own for own in (1, 2, 5, 10) if power * own >= rough), whole)
    first = np.floor(low / step)
    return np.asarray(np.arange(first, max(np.ceil(high / step), first + 1) + 1) * step)


def histogram(
    values: Floats, flagged: Floats, marks: Mapping[str, float], labels: tuple[str, str]
) -> Drawing:
    reach = np.append(values, [*marks.values(), *flagged])
    bars = int(np.clip(2 * np.sqrt(len(values)), 10, 80))
    margin = max(abs(reach.max()) * 1e-6, np.ptp(reach) / 100) or 0.5
    counts, edges = np.histogram(values, bars, (reach.min() - margin, reach.max() + margin))
    plot = _Plot(edges, np.array([0, counts.max() * (1 + len(marks) / 10)]), labels, counted="y")
    for count, left, right in zip(counts, map(plot.x, edges), map(plot.x, edges[1:]), strict=False):
        top = min(plot.y(float(count)), _BOTTOM - bool(count))
        plot.add("rect", x=left, y=top, width=right - left - 0.5, height=_BOTTOM - top, fill=BLUE)
    for number, (label, value) in enumerate(marks.items()):
        x, y = plot.x(value), _TOP + 12 + 14 * number
        plot.add("line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, stroke=INK, stroke_dasharray="4 3")
        side = 1 if x < _WIDTH / 2 else -1
        plot.text(x + 4 * side, y, f"{label} {value:.6g}", "start" if side > 0 else "end")
    for value in flagged[:_MOST_POINTS]:
        plot.add("circle", cx=plot.x(value), cy=_BOTTOM - 12, r=4, fill=RED)
    return plot


def curve(values: Floats, labels: tuple[str, str], first: int, marked: int = 0) -> Drawing:
    """Values at whole steps from `first`. If `marked`, each has a dot, and so many are filled."""
    steps = np.arange(len(values), dtype=float) + first
    plot = _Plot(steps, np.append(values, 0), labels, counted="x")
    points = [(plot.x(step), plot.y(value)) for step, value in zip(steps, values, strict=True)]
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    plot.add("polyline", points=path, fill="none", stroke=BLUE, stroke_width=2)
    for number, (x, y) in enumerate(points if marked else ()):
        plot.add("circle", cx=x, cy=y, r=4, stroke=BLUE, fill=BLUE if number < marked else "#fff")
    return plot


def scatter(
    points: Floats, groups: Codes, flagged: Mask, names: Sequence[str], labels: tuple[str, str]
) -> Drawing:
    """`names` are those of the flagged points."""
    usual = np.flatnonzero(~flagged)
    usual, odd = usual[:: len(usual) // _MOST_POINTS + 1], points[flagged][:_MOST_POINTS]
    plot = _Plot(points[:, 0], points[:, 1], labels)
    for (x, y), group in zip(points[usual], groups[usual], strict=True):
        colour = _CLUSTERS[group % len(_CLUSTERS)]
        plot.add("circle", cx=plot.x(x), cy=plot.y(y), r=3, fill=colour, fill_opacity="0.6")
    for (x, y), name in zip(odd, names, strict=False):
        plot.add("circle", cx=plot.x(x), cy=plot.y(y), r=4.5, fill=RED)
        if len(odd) <= _MOST_LABELS:
            plot.text(plot.x(x), plot.y(y) - 8, _short(name), fill=RED)
    return plot


def bars(values: Mapping[str, float]) -> Drawing:
    shown = [(_short(label), value) for label, value in list(values.items())[:40]]
    drawing = Drawing(_WIDTH, 24 * len(shown) + 10)
    left = max(_text_width(label) for label, _ in shown) + 16
    ends = [min(0.0, *values.values()), max(1e-12, *values.values())]
    for number, (label, value) in enumerate(shown):
        y = 24 * number + 6
        zero, tip = np.interp([0, value], ends, [left, _WIDTH - 70])
        colour = BLUE if value >= 0 else _CLUSTERS[1]
        drawing.text(left - 8, y + 13, label, "end")
        drawing.add("rect", x=min(zero, tip), y=y, width=abs(tip - zero), height=17, fill=colour)
        drawing.text(max(zero, tip) + 6, y + 13, f"{value:.4g}", "start")
    return drawing


@dataclass(frozen=True)
class Node:
    # What leads here from the parent, and what the node says.
    branch: str
    label: str
    children: list[Node] = field(default_factory=list)


def tree(root: Node) -> Drawing:
    """From left to right, with a line for each leaf, so that a wide tree still fits a page."""
    levels, level = [], [root]
    while level:
        levels.append(level)
        level = [child for node in level for child in node.children]
    boxes = [max(_text_width(_short(n.label, 40)) for n in own) + 16 for own in levels]
    leads = [max(_text_width(_short(n.branch)) for n in own) + 36 for own in levels]
    lefts = np.cumsum([10, *(box + lead for box, lead in zip(boxes, leads[1:], strict=False))])
    leaves = sum(not node.children for own in levels for node in own)
    drawing, lines = Drawing(lefts[-1] + boxes[-1] + 10, leaves * 30 + 16), iter(range(leaves))

    def place(node: Node, depth: int) -> float:
        heights = [place(child, depth + 1) for child in node.children]
        y = (heights[0] + heights[-1]) / 2 if heights else 26.0 + 30 * next(lines)
        left, right = lefts[depth], lefts[depth] + boxes[depth]
        for child, height in zip(node.children, heights, strict=True):
            path = f"M{right},{y} h12 V{height} H{lefts[depth + 1]}"
            drawing.add("path", d=path, fill="none", stroke="#8a93a0")
            drawing.text(right + 18, height - 4, _short(child.branch), "start")
        fill = "#e3edf8" if heights else "#e8f5e9"
        drawing.add(
            "rect", x=left, y=y - 11, width=boxes[depth], height=22, rx=4, fill=fill, stroke=GREY
        )
        drawing.text((left + right) / 2, y + 4, _short(node.label, 40))
        return y

    place(root, 0)
    return drawing
