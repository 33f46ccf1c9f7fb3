"""From a finding's evidence to the figures that the templates draw."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Drawing = dict[str, Any]
_MOST_STEPS = 14


def drawings(evidence: str | None, value: str | None) -> list[Drawing]:
    facts = {k: v for k, v in json.loads(evidence or "{}").items() if v not in (None, [], "")}
    return list(_shapes(facts, value))


def _shapes(facts: Mapping[str, Any], value: str | None) -> Iterator[Drawing]:
    if "loop" in facts:
        yield {"shape": "loop", "nodes": _nodes(facts["loop"], facts.get("item"))}
    if "path" in facts or "used_in" in facts:
        path, top = facts.get("path", []), facts.get("first_level")
        levels = [] if top is None else range(int(top), int(top) + len(path))
        marked = facts.get("item", path[-1] if path else None)
        nodes = _nodes(path, marked, level=levels, days=facts.get("days", []))
        yield {"shape": "path", "nodes": nodes, "used_in": facts.get("used_in", [])[:_MOST_STEPS]}
    if peers := _peers(facts, value):
        yield peers
    if "steps" in facts:
        ending = {name: facts.get(name) for name in ("predicted", "support")}
        yield {"shape": "tree", "nodes": _nodes(facts["steps"], None), **ending}
    if "labels" in facts and "shares" in facts:
        pairs = zip(facts["labels"], map(_number, facts["shares"]), strict=False)
        bars = sorted(((label, share or 0.0) for label, share in pairs), key=lambda bar: -bar[1])
        yield {"shape": "bars", "bars": bars[:6]}


def _nodes(names: Sequence[Any], marked: object, **notes: Sequence[Any]) -> list[Drawing]:
    nodes = [
        {"name": name, "marked": name == marked}
        | {note: values[place] for note, values in notes.items() if place < len(values)}
        for place, name in enumerate(names)
    ]
    if len(nodes) > _MOST_STEPS:
        half = _MOST_STEPS // 2
        nodes[half:-half] = [{"name": "…", "marked": False}]
    return nodes


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except TypeError, ValueError:
        return None
    return number if abs(number) < 1e150 else None


def _first(facts: Mapping[str, Any], *names: str) -> Any:
    return next((facts[name] for name in names if name in facts), None)


def _peers(facts: Mapping[str, Any], value: str | None) -> Drawing | None:
    """A value on one axis with its peers' centre and usual range. Places are in percent."""
    centre = _number(_first(facts, "median", "mean", "centre"))
    judged = _number(_first({**facts, "cell": value}, "number", "value", "cell"))
    if centre is None or judged is None:
        return None
    low, high = _number(facts.get("low")), _number(facts.get("high"))
    sample = [n for n in map(_number, facts.get("sample", [])[:40]) if n is not None]
    points = [n for n in (centre, judged, low, high, *sample) if n is not None]
    logarithmic = min(points) > 0 and max(points) > 20 * min(points)

    def scaled(number: float) -> float:
        return math.log(number) if logarithmic else number

    start, span = scaled(min(points)), scaled(max(points)) - scaled(min(points))

    def place(number: float) -> float:
        return round(8 + 84 * (scaled(number) - start) / span, 1) if span else 50.0

    return {
        "shape": "peers",
        "value": judged,
        "centre": centre,
        "centre_name": "mean" if "mean" in facts and "median" not in facts else "median",
        "at": place(judged),
        "centre_at": place(centre),
        "usual": None if low is None or high is None else (low, high, place(low), place(high)),
        "sample": [place(number) for number in sample],
        "count": _first(facts, "peers", "count"),
        "group": facts.get("group"),
        "logarithmic": logarithmic,
    }
