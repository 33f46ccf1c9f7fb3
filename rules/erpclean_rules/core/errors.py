"""The errors that users can mend. Bad data is never one of them: that is a finding."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from erpclean_rules.core.messages import Catalogue, Language, Text, listed

if TYPE_CHECKING:
    pass

words = Catalogue(__file__)


class ErpcleanError(Exception):
    """The run could not start or was refused, and nothing was published."""

    language: Language = "en"

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return self.text[self.language]


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Errors raised inside are worded in this language."""
    try:
        yield
    except ErpcleanError as error:
        error.language = language
        raise


@dataclass(frozen=True)
class Problem:
    """One thing wrong with the configuration, at a key such as `tables.bom.key`."""

    where: str
    what: Text


class ConfigError(ErpcleanError):
    """Every problem of one configuration."""

    def __init__(self, problems: Sequence[Problem], origin: Path | None = None) -> None:
        self.problems = list(dict.fromkeys(problems))
        self.origin = origin
        count = len(self.problems)
        heading = "one-problem" if count == 1 else "problems"
        text = words(heading, origin=origin or words("the-configuration"), count=count) + "\n"
        for problem in self.problems:
            text += f"\n  {problem.where}: " if problem.where else "\n  "
            text += problem.what
        super().__init__(text)

    def __reduce__(self) -> tuple[object, ...]:
        return ConfigError, (self.problems, self.origin), self.__dict__


def suggestion(name: str, known: Iterable[str]) -> Text:
    """Offer the names nearest to a wrong one or, if none is near, the valid names."""
    folded = {candidate.casefold(): candidate for candidate in known}
    near = difflib.get_close_matches(name.casefold(), folded, n=3, cutoff=0.5)
    if near:
        return words("did-you-mean", names=listed(f'"{folded[match]}"' for match in near))
    return words("valid-names", names=listed(folded.values(), most=30)) if folded else Text("", "")


class Invalid(ValueError):
    """Carries a `Text` that says what is wrong with a setting."""
