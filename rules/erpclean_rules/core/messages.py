"""Everything that users read, in English and Chinese, from catalogues that lie beside the code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

lazy import yaml

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@dataclass(frozen=True)
class Text:
    """One phrase in every language."""

    en: str
    zh: str

    def __getitem__(self, language: str) -> str:
        return self.zh if language == "zh" else self.en

    def __str__(self) -> str:
        return self.en

    def __add__(self, other: Text | str) -> Text:
        return Text.each(lambda language: self[language] + spoken(other, language))

    @staticmethod
    def each(phrase: Callable[[Language], str]) -> Text:
        return Text(*(phrase(language) for language in LANGUAGES))


def spoken(value: object, language: str) -> str:
    return value[language] if isinstance(value, Text) else str(value)


def listed(values: Iterable[object], most: int = 12) -> Text:
    """Join values with each language's comma, and cut a long list short."""
    shown = list(values)
    if len(shown) > most:
        shown = [*shown[:most], "…"]
    comma = Text(", ", "、")
    return Text.each(lambda language: comma[language].join(spoken(v, language) for v in shown))


@dataclass(frozen=True)
class Catalogue:
    """`words = Catalogue(__file__)` reads `messages.yaml` in that module's folder.

    An entry is `key: {en: ..., zh: ...}`, with `{name}` for each value.
    """

    beside: str
    file: str = "messages.yaml"

    def __call__(self, key: str, /, **values: object) -> Text:
        template = self.template(key)
        return Text.each(
            lambda language: template[language].format_map(
                {k: v[language] if isinstance(v, Text) else v for k, v in values.items()}
            )
        )

    def __contains__(self, key: str) -> bool:
        return key in _entries(self)

    def template(self, key: str) -> Text:
        return _entries(self)[key]


@cache
def _entries(catalogue: Catalogue) -> dict[str, Text]:
    return _read(Path(catalogue.beside).with_name(catalogue.file))


@cache
def _read(path: Path) -> dict[str, Text]:
    entries = yaml.load(path.read_bytes(), Loader=yaml.CBaseLoader)
    return {key: Text(**phrases) for key, phrases in entries.items()}
