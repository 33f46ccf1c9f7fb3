"""The configuration that `erpclean init` writes: what a run would recognise and learn."""

import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from erpclean.config.locations import DEFAULT_TARGET
from erpclean.config.model import Config
from erpclean.databases.name_matching import match_source_names
from erpclean.steps.cleaning import prepare_extraction
from erpclean.steps.extraction import extract
from erpclean.steps.recognition import role_title, words
from erpclean.steps.source_opening import open_source
from erpclean.storage.work_directory import workspace
from erpclean_rules.checks.findings import Note
from erpclean_rules.checks.protocol import Dataset
from erpclean_rules.config.layouts import NONE
from erpclean_rules.config.manufacturing import FieldSource, RuleSettings
from erpclean_rules.core.executors import Executor
from erpclean_rules.core.messages import Text
from erpclean_rules.discovery.plan import learned
from erpclean_rules.schema import completeness

_WIDTH = 100
_KEY_ORDER = ("key", "unique", "optional", "role", "only", "joins", "fields", "also", "references")
# Whatever would end a comment, or is no YAML.
_NOT_TEXT = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class FirstConfig:
    config: Config
    data: Dataset
    notes: Sequence[Note]
    # Where the file will lie, and what `erpclean run` needs to find it.
    folder: Path
    options: str

    def lines(self) -> Iterator[str]:
        config = self.config
        yield from self._comment(words("file-title", options=self.options))
        yield from self._source()
        yield from self._comment(words("file-target"))
        yield f"target: {DEFAULT_TARGET}"
        yield f"language: {config.language}"
        yield from self._comment(words("file-layout"))
        yield f"layout: {NONE}"
        yield from self._conventions()
        if rules := self._rules():
            yield from self._comment(words("file-rules"))
            yield from _setting("rules", rules)
        yield ""
        for note in self.notes:
            if note.table is None:
                yield from self._comment(note.text)
        yield from self._comment(words("file-tables"))
        yield "tables:"
        for name in sorted(self.data.judged, key=lambda n: not config.table_config(n).role):
            yield from self._table(name)
        yield from self._relations()

    def _comment(self, text: Text, indent: str = "") -> list[str]:
        plain = _NOT_TEXT.sub(" ", text[self.config.language])
        mark = f"{indent}# "
        return textwrap.wrap(
            plain,
            _WIDTH,
            initial_indent=mark,
            subsequent_indent=mark,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def _source(self) -> Iterator[str]:
        location = self.config.source_location
        if location.path is not None:
            path = _seen_from(self.folder, location.path)
            yield from _setting("source", f"sqlite:///{path}" if location.url else path)
        elif location.url and location.url.render_as_string(hide_password=False) == str(location):
            yield from _setting("source", str(location))
        else:
            yield from self._comment(words("file-secret", url=location))
            yield "source: ${ERP_URL}"

    def _conventions(self) -> Iterator[str]:
        stated = _plain(self.config.conventions)
        if stated:
            yield from self._comment(words("file-conventions"))
            yield "conventions:"
            yield from (line for key in stated for line in _setting(key, stated[key], "  "))
        if any(
            own.fields.keys() & {"level", "low_level_code"} for own in self.config.tables.values()
        ):
            yield from self._comment(words("file-top-level"), "  " if stated else "")
            yield "  # top_level: 0" if stated else "# conventions: {top_level: 0}"

    def _rules(self) -> dict[str, Any]:
        rules = _plain(self.config.rules)
        # Listing an empty table would make an error of what is now a warning.
        empty = [name for name in self.data.judged if not self.data.tables[name].length]
        if any(name not in self.config.tables for name in empty):
            rules[completeness.RULE] = "warning"
        return dict(rules)

    def _table(self, name: str) -> Iterator[str]:
        own, rows = self.config.table_config(name), self.data.tables[name].length
        about = words("file-rows", rows=rows)
        if own.role:
            about = words("file-role-rows", role=role_title(own.role), rows=rows)
        yield f"  {_yaml(name)}:  # {about[self.config.language]}"
        settings = _plain(own)
        for note in self.notes:
            if note.table == name and not note.quiet:
                yield from self._comment(note.text, "    ")
        for key in _KEY_ORDER:
            if key in settings:
                yield from _setting(key, settings[key], "    ")

    def _relations(self) -> Iterator[str]:
        if relations := learned(self.data):
            yield ""
            yield from self._comment(words("file-relations"))
            yield "relations:"
        for relation in relations:
            yield from self._comment(relation.text, "  ")
            yield f"  {_yaml(relation.name)}: true"


def survey(config: Config, folder: Path, options: str) -> tuple[str, list[Note]]:
    """Read the source as a run does. Gives the file's text, and what the run would say."""
    with workspace(config) as store:
        with open_source(config, store) as source:
            config = match_source_names(source, config)
            extraction = extract(source, config, (), Executor())
        config, data, _, notes = prepare_extraction(extraction, config)
        lines = FirstConfig(config, data, notes, folder, options).lines()
        return "\n".join(lines) + "\n", [note for note in notes if not note.quiet]


def _seen_from(folder: Path, path: Path) -> str:
    """Relative where the two could be moved together, and otherwise absolute."""
    near = path.is_relative_to(folder.parent) and folder.parent != Path(folder.anchor)
    written = Path(os.path.relpath(path, folder) if near else path).as_posix()
    return f"./{written}" if written.startswith("~") else written


def _plain(value: Any) -> Any:
    """Settings in the shortest form that a user could write."""
    if isinstance(value, RuleSettings) and not value.enabled:
        return "off"
    if isinstance(value, BaseModel):
        given = value.model_dump(exclude_defaults=True, by_alias=False)
        settings = {key: _plain(getattr(value, key)) for key in given}
        return settings["column"] if list(settings) == ["column"] else settings
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, tuple):
        parts = [_plain(inner) for inner in value]
        return parts[0] if len(parts) == 1 and isinstance(value[0], FieldSource) else parts
    return value


def _yaml(value: Any) -> str:
    """On one line, whatever the value holds."""
    text = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=float("inf")
    )
    if text.count("\n") > 1 or len(text.splitlines()) > 1:
        text = yaml.safe_dump(
            [value], default_flow_style=True, default_style='"', sort_keys=False, width=float("inf")
        )
    return text.strip()[1:-1]


def _setting(key: str, value: Any, indent: str = "") -> Iterator[str]:
    """On one line where it fits, and otherwise a line for each part."""
    line = f"{indent}{_yaml(key)}: {_yaml(value)}"
    if len(line) <= _WIDTH or not isinstance(value, dict | list):
        yield line
        return
    yield f"{indent}{_yaml(key)}:"
    if isinstance(value, dict):
        yield from (part for item in value.items() for part in _setting(*item, f"{indent}  "))
    else:
        yield from (f"{indent}  - {_yaml(inner)}" for inner in value)
