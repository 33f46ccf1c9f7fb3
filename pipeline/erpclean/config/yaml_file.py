"""Reads YAML with every scalar as text, so that `no`, `007` and `1:30` stay as they were typed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from erpclean.config.encodings import encoding_of, telling_lines
from erpclean_rules.core.errors import ConfigError, ErpcleanError, Problem, speaking
from erpclean_rules.core.messages import Catalogue, Text

words = Catalogue(__file__)

MOST_BYTES = 5_000_000
MOST_LEVELS = 20

_PLAIN_TAGS = {"str", "int", "float", "bool", "map", "seq"}
# In double quotes, YAML would find a line break and a tab in "C:\new\tables".
_QUOTED_PATH = re.compile(r'^((?:source|target|report):[ \t]+)"([^"\n]*)"', re.MULTILINE)
_MEANT_ESCAPE = re.compile(r"\\(\\|/|x[0-9A-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")
_CHINESE = re.compile(r"^language:\s*['\"]?zh", re.MULTILINE)
# What usually lies behind YAML's complaint about a line.
_SLIPS = {
    "slip-tab": r"^ *\t",
    "slip-colon": r"^[\s-]*[^\s:#]+：",
    "slip-space": r"^[^#]*?:[\u00a0\u3000]|^ *[\u00a0\u3000]",
    "slip-no-space": r"^\s*\w+:[^\s]",
    "slip-fence": r"^```",
    "slip-backslash": r'"[^"]*\\[^"]*"',
    "slip-sign": r":\s+[@%*&!`]",
}


class _Refused(Exception):
    def __init__(self, line: int, key: str, /, **facts: object) -> None:
        self.text = words(key, line=line + 1, **facts)


def read_yaml(path: Path) -> Any:
    text = ""
    try:
        text = _text_of(path)
        return _Builder(text).document()
    except _Refused as refused:
        problem = refused.text
    except yaml.YAMLError as error:
        problem = _explained(error, text)
    with speaking("zh" if _CHINESE.search(text) else "en"):
        raise ConfigError([Problem("", problem)], path)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise ErpcleanError(words("no-file", path=path)) from None
    except OSError as error:
        raise ErpcleanError(words("unreadable", path=path, reason=error.strerror)) from None
    if len(data) > MOST_BYTES:
        raise _Refused(0, "too-large", limit=MOST_BYTES)
    try:
        text = data.decode(encoding_of(telling_lines(data)))
    except UnicodeDecodeError as error:
        raise _Refused(data.count(b"\n", 0, error.start), "undecodable") from None
    return _QUOTED_PATH.sub(_as_typed, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))


def _as_typed(match: re.Match[str]) -> str:
    if "\\" not in _MEANT_ESCAPE.sub("", match[2]):
        return match[0]
    return match[1] + "'" + match[2].replace("'", "''") + "'"


def _explained(error: yaml.YAMLError, text: str) -> Text:
    """The line itself is never quoted: it may hold a password."""
    lines = text.split("\n")
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        line = text.encode().count(b"\n", 0, getattr(error, "position", 0))
        return words("undecodable", line=line + 1)
    line = min(error.problem_mark.line, len(lines) - 1)
    # A slip often shows only on the line after it.
    for number in filter(lambda n: n >= 0, (line, line - 1)):
        if slip := _slip(lines[number]):
            return words("not-yaml", line=number + 1, reason=slip)
    return words("not-yaml", line=line + 1, reason=error.problem)


def _slip(line: str) -> Text | None:
    return next((words(key) for key, sign in _SLIPS.items() if re.search(sign, line[:200])), None)


class _Builder:
    """Builds values from the parser's events, so that each limit holds before it is passed."""

    def __init__(self, text: str) -> None:
        self.events: Iterator[Any] = yaml.parse(text, Loader=yaml.CBaseLoader)
        self.anchors: dict[str, tuple[Any, int]] = {}
        # Characters so far, counting an alias as all that it stands for.
        self.size = 0

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, 0)) is not None:
                if found is not None:
                    raise _Refused(_line(event), "second-document")
                found = value
        return found

    def _value(self, event: Any, level: int) -> Any:
        before = self.size
        if level > MOST_LEVELS:
            raise _Refused(_line(event), "too-deep-at", limit=MOST_LEVELS)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _Refused(_line(event), "unknown-alias")
            value, size = self.anchors[event.anchor]
            self.size += size
            if self.size > MOST_BYTES:
                raise _Refused(_line(event), "aliases-too-large", limit=MOST_BYTES)
            return value
        if event.tag and event.tag.rpartition(":")[2] not in _PLAIN_TAGS:
            raise _Refused(_line(event), "not-yaml", reason=words("slip-sign"))
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
            self.size += len(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(inner, level + 1) for inner in self._members()]
        else:
            value = self._mapping(level)
        self.size += 4
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, level: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for event in self._members():
            if not isinstance(event, yaml.ScalarEvent):
                raise _Refused(_line(event), "bad-key")
            key, value = event.value, self._value(next(self.events), level + 1)
            self.size += len(key)
            if key == "<<" and not event.style:
                for shared in value if isinstance(value, list) else [value]:
                    if not isinstance(shared, dict):
                        raise _Refused(_line(event), "bad-merge")
                    merged = shared | merged
            elif key in own:
                raise _Refused(
                    _line(event), "repeated-key", key=shown_key(key), first=lines[key] + 1
                )
            else:
                own[key], lines[key] = value, _line(event)
        return merged | own


def _line(event: Any) -> int:
    return int(event.start_mark.line)


def shown_key(key: str) -> str:
    """A slip in a URL's line can make a key of it, password and all."""
    return "…" if "://" in key or re.search(r"@.*[:/]", key) else key
