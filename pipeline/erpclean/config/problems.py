"""Words pydantic's complaints for people who have never heard of it."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from erpclean.config.model import Config
from erpclean.config.yaml_file import shown_key
from erpclean_rules.core.errors import Problem, suggestion
from erpclean_rules.core.messages import Catalogue, Text

words = Catalogue(__file__)

_EXPECTED = {
    "int": "whole-number",
    "float": "number",
    "decimal": "number",
    "finite": "number",
    "bool": "true-or-false",
    "date": "date",
    "string": "one-value",
    "dict": "mapping",
    "model": "mapping",
    "tuple": "list",
    "list": "list",
}
_BOUNDS = {
    "greater_than": "gt",
    "greater_than_equal": "ge",
    "less_than": "lt",
    "less_than_equal": "le",
}


class FromEnvironment(str):
    """A value that a variable was filled into, and that no message may repeat."""


def place(at: Sequence[str | int]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{shown_key(step)}" for step in at)
    return "".join(steps).lstrip(".")


def describe(detail: ErrorDetails) -> Problem:
    return Problem(place(detail["loc"]), _what(detail))


def _what(detail: ErrorDetails) -> Text:
    kind, at, facts = detail["type"], detail["loc"], detail.get("ctx", {})
    given = detail["input"]
    # Only a short, plain value is quoted back: anything else may hold a password.
    plain = not isinstance(given, dict | list | FromEnvironment) and "://" not in str(given)
    got = f'"{str(given)[:60]}"' if plain else words("something-else")
    if kind == "value_error":
        reason = facts["error"].args[0]
        return reason if isinstance(reason, Text) else Text(str(reason), str(reason))
    if kind == "extra_forbidden":
        return words("unknown-key", hint=suggestion(str(at[-1]), _keys(Config, at[:-1])))
    if kind == "missing":
        return words("missing-key")
    if kind in ("literal_error", "enum"):
        choices = [c.strip("'") for c in facts["expected"].replace(" or ", ", ").split(", ")]
        return words("not-a-choice", got=got, hint=suggestion(str(given), choices))
    if kind in _BOUNDS:
        return words(f"must-be-{_BOUNDS[kind]}", bound=f"{facts[_BOUNDS[kind]]:g}", got=got)
    if kind == "too_short":
        return words("too-few", count=facts["min_length"])
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return words("wrong-type", expected=words(expected), got=got)
    return Text(detail["msg"], detail["msg"])


def _keys(model: type[BaseModel], at: Sequence[str | int]) -> list[str]:
    """The keys allowed at a place. Steps that are no field are list offsets or users' names."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    if not at:
        return list(fields)
    if at[0] not in fields:
        return []
    annotation = fields[str(at[0])].annotation
    steps = at[2:] if get_origin(annotation) is dict else at[1:]
    rest = [step for step in steps if not isinstance(step, int)]
    return [key for inner in _models(annotation) for key in _keys(inner, rest)]


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
