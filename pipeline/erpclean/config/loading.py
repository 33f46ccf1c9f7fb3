"""From a file or a dict to a `Config`, with every problem listed."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from erpclean.config.files import FileSettings
from erpclean.config.model import Config
from erpclean.config.problems import FromEnvironment, describe, place
from erpclean.config.yaml_file import MOST_LEVELS, read_yaml
from erpclean_rules.core.errors import ConfigError, ErpcleanError, Problem, speaking
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")
_BEFORE_PASSWORD = re.compile(r"[\w+]+://(\$\{[^}]*\}|[^:/$])*:[^@]*")
_MOST_PROBLEMS = 100
Given = str | os.PathLike[str] | Mapping[str, Any]


def load(
    given: Given, overrides: Mapping[str, Any] | None = None, needs_source: bool = True
) -> Config:
    """Problems that leave the source readable wait in the result, for `Config.refuse`."""
    file, raw = _read(given)
    raw |= {key: value for key, value in (overrides or {}).items() if value is not None}
    if not needs_source:
        raw.pop("source", None)
        raw.pop("target", None)
    config, problems = _config(file, raw)
    if needs_source:
        problems.extend(_location_problems(config, problems))
        if any(_spoils_reading(problem.where) for problem in problems):
            with speaking(config.language):
                config.refuse([])
    return config


def _spoils_reading(where: str) -> bool:
    return where in ("source", "target") or where.rpartition(".")[2] in FileSettings.model_fields


def load_target(given: Given, target: str | None = None) -> Config:
    """Only what is needed to read the audit log; the source's password need not be set."""
    file, raw = _read(given)
    kept = {key: raw[key] for key in ("target", "language", "report") if key in raw}
    config, _ = _config(file, kept | ({"target": target} if target else {}))
    config.refuse([])
    return config


def _config(file: Path | None, raw: dict[str, Any]) -> tuple[Config, list[Problem]]:
    """With the list of problems that it holds back."""
    # Left empty, any other key takes its default. This one means no report.
    if raw.get("report", "") is None:
        raw["report"] = ""
    problems: list[Problem] = []
    config = _validated(_expanded(raw, (), problems), problems)
    config._file, config._problems = file, problems
    return config, problems


def _read(given: Given) -> tuple[Path | None, dict[str, Any]]:
    file = None if isinstance(given, Mapping) else Path(given)
    raw = given if file is None else read_yaml(file)
    if raw is not None and not isinstance(raw, Mapping):
        raise ConfigError([Problem("", words("not-a-mapping"))], file)
    # A key such as x-defaults is there to hold anchors.
    return file, {k: v for k, v in (raw or {}).items() if not str(k).startswith("x-")}


def _expanded(value: Any, at: tuple[str | int, ...], problems: list[Problem]) -> Any:
    """A copy with shorthands written out, and `${NAME}` filled in from the environment."""
    if len(at) > MOST_LEVELS:
        raise ConfigError([Problem(place(at[:3]), words("too-deep", limit=MOST_LEVELS))])
    if isinstance(value, Mapping):
        # `orders:` with nothing after it lists a table, or a column, that needs no settings.
        named = at == ("tables",) or (len(at) == 3 and at[::2] == ("tables", "columns"))
        return {
            str(key): {} if inner is None else _expanded(inner, (*at, str(key)), problems)
            for key, inner in value.items()
            if inner is not None or named
        }
    if isinstance(value, list | tuple):
        if at == ("tables",) and all(isinstance(name, str) for name in value):
            return {name: {} for name in value}
        return [_expanded(inner, (*at, n), problems) for n, inner in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str) and _VARIABLE.search(value):
        return _filled_in(value, at, problems)
    return value


def _filled_in(value: str, at: tuple[str | int, ...], problems: list[Problem]) -> FromEnvironment:
    def variable(match: re.Match[str]) -> str:
        name, default = match.groups()
        if name not in os.environ and default is None:
            problems.append(Problem(place(at), words("unset-variable", name=name)))
        text = os.environ.get(name) or default or ""
        # A password is kept in its variable as it is typed at a prompt, without a URL's escapes.
        is_password = (
            _BEFORE_PASSWORD.fullmatch(value, 0, match.start()) and "@" in value[match.end() :]
        )
        return quote(text, safe="", errors="replace") if is_password else text

    return FromEnvironment(_VARIABLE.sub(variable, value))


def _validated(raw: dict[str, Any], problems: list[Problem]) -> Config:
    """Validate, then drop what was refused and go on, so that the rest can still be checked."""
    first = True
    while True:
        try:
            return Config.model_validate(raw)
        except ValidationError as error:
            details = error.errors()
            if first:
                problems.extend(map(describe, details[:_MOST_PROBLEMS]))
            first = False
            _drop(raw, [detail["loc"] for detail in details])


def _drop(raw: dict[str, Any], places: list[tuple[str | int, ...]]) -> None:
    refused = {(id(holder), key): holder for holder, key in (_holder(raw, at) for at in places)}
    # From the end, so that a list's other offsets still hold.
    for (_, key), holder in sorted(
        refused.items(), key=lambda own: _offset(own[0][1]), reverse=True
    ):
        if key is None:
            holder.clear()
        elif holder:
            del holder[key]


def _offset(key: object) -> int:
    return key if isinstance(key, int) else -1


def _holder(value: Any, at: tuple[str | int, ...]) -> tuple[Any, str | int | None]:
    """The innermost mapping or list along a place, and the key in it."""
    holder, key = value, None
    for step in at:
        offsets = range(len(value)) if isinstance(value, list) else ()
        if step in (value if isinstance(value, dict) else offsets):
            holder, key, value = value, step, value[step]
    return holder, key


def _location_problems(config: Config, known: list[Problem]) -> Iterator[Problem]:
    reported = {problem.where for problem in known}
    if not config.source and "source" not in reported:
        yield Problem("source", words("no-source"))
    for key in sorted({"source", "target"} - reported):
        try:
            getattr(config, f"{key}_location")
        except ErpcleanError as error:
            yield Problem(key, error.text)
