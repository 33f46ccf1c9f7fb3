"""What a header or a table's name means, by `words.yaml` and `roles.yaml`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from erpclean_rules.core.resources import read_yaml

Meanings = frozenset[str]
UNKNOWN = "?"
_LONGEST_WORD = 24
_LONGEST_HEADER = 80
_UNKNOWN_COST = 4
# A word in Latin letters, a number, or any other single letter.
_TOKEN = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]")
_BRACKETS = re.compile(r"[(\[【][^)\]】]*[)\]】]")


@cache
def _words() -> tuple[dict[str, str], dict[int, str]]:
    """Each word's meaning, and each traditional character's simplified form."""
    listed = read_yaml(__file__, "words")
    singular = {w: meaning for meaning, text in listed["meanings"].items() for w in text.split()}
    plural = {
        re.sub("(?<![aeo])y$", "ie", word) + "s": meaning
        for word, meaning in singular.items()
        if word.isascii() and len(word) > 1
    }
    return plural | singular, {ord(old): new for old, new in listed["traditional"].split()}


def _tokens(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).translate(_words()[1])
    return [token.lower() for token in _TOKEN.findall(plain)]


def folded(value: str) -> str:
    """A cell's text as `roles.yaml` spells values."""
    return "".join(_tokens(value))


def _meanings(tokens: Sequence[str]) -> Meanings:
    """Cut into the fewest words. Only a whole token can be unknown, or a word of one letter."""
    words, text = _words()[0], "".join(tokens)
    ends = list(accumulate(map(len, tokens)))
    token_end = dict(zip([0, *ends], ends, strict=False))
    best: dict[int, tuple[int, tuple[str, ...]]] = {0: (0, ())}
    for start in range(len(text)):
        if start not in best:
            continue
        steps = [(token_end[start], _UNKNOWN_COST, UNKNOWN)] if start in token_end else []
        for end in range(start + 1, min(start + _LONGEST_WORD, len(text)) + 1):
            if text[start:end] in words and (end > start + 1 or token_end.get(start) == end):
                steps.append((end, 1, words[text[start:end]]))
        cost, before = best[start]
        for end, price, meaning in steps:
            if end not in best or cost + price <= best[end][0]:
                best[end] = (cost + price, (*before, meaning))
    return frozenset(best[len(text)][1]) - {"filler"}


@lru_cache(maxsize=20_000)
def header_meanings(header: str, prefix: str = "") -> tuple[Meanings, ...]:
    """The ways to read a header: as it is or, failing that, without brackets or a prefix."""
    header = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER]).replace("#", " no ")
    header = re.sub(r"(?i)(qty|quantity)\s*/", r"\1 per ", header)
    whole, bare = _tokens(header), _tokens(_BRACKETS.sub(" ", header))
    # As in FItemID, cInvCode, or im_part where every column starts with im.
    marked = len(bare) > 1 and (bare[0] == prefix or (len(bare[0]) == 1 and bare[0].isascii()))
    ways = [_meanings(tokens) for tokens in (whole, bare, bare[1:] if marked else bare)]
    known = [way for way in dict.fromkeys(ways) if way and UNKNOWN not in way]
    # A bracket that is understood belongs to the header: "Quantity (scrap)" is no quantity.
    return tuple(known if marked and whole == bare else known[:1])


def common_prefix(headers: Iterable[str]) -> str:
    firsts = [tokens[0] for header in headers if len(tokens := _tokens(header)) > 1]
    common = max(firsts, key=firsts.count, default="")
    return common if firsts.count(common) >= max(3, 0.8 * len(firsts)) else ""


def mentions(name: str) -> Meanings:
    """The meanings among a name's words, whatever else it holds."""
    return _meanings(_tokens(name[-_LONGEST_HEADER:]))


@dataclass(frozen=True, eq=False)
class Pattern:
    required: tuple[Meanings, ...]
    allowed: Meanings
    opposite: bool

    def within(self, meanings: Meanings) -> bool:
        return all(choice & meanings for choice in self.required)

    def fits(self, meanings: Meanings, also: Meanings = frozenset()) -> bool:
        return self.within(meanings) and meanings <= self.allowed | also


Patterns = tuple[Pattern, ...]


@dataclass(frozen=True)
class State:
    headers: Patterns
    # From a folded value to its kind.
    kinds: Mapping[str, str]
    flags: Mapping[str, Sequence[str]]
    # The flag that a value of no known kind sets.
    unclear: str


@dataclass(frozen=True)
class Signs:
    """How one role is known."""

    fields: Mapping[str, Patterns]
    header: Mapping[str, Patterns] = field(default_factory=dict)
    states: Sequence[State] = ()
    needs: Sequence[str] = ()
    telling: Patterns = ()
    link: Patterns = ()


class Vocabulary:
    def __init__(self) -> None:
        listed = read_yaml(__file__, "roles")
        self._groups: dict[str, str] = listed["groups"]
        self._pattern = cache(self._read_pattern)
        self._names = [(role, self.patterns(texts)) for role, texts in listed["names"]]
        self.row_id = self.patterns(listed["row_id"])
        self.states = {
            name: State(
                self.patterns(state["headers"]),
                {value: kind for kind, values in state["values"].items() for value in values},
                state["flags"],
                state.get("unclear", ""),
            )
            for name, state in listed["states"].items()
        }
        self.roles = {name: self._signs(role) for name, role in listed["roles"].items()}

    def _signs(self, role: Mapping[str, Any]) -> Signs:
        fields, header = (
            {name: self.patterns(texts) for name, texts in role.get(part, {}).items()}
            for part in ("fields", "header")
        )
        states = [self.states[name] for name in role.get("states", ())]
        telling, link = (self.patterns(role.get(part, ())) for part in ("telling", "link"))
        return Signs(fields, header, states, role.get("needs", ()), telling, link)

    def patterns(self, texts: Iterable[str]) -> Patterns:
        return tuple(map(self._pattern, texts))

    def _read_pattern(self, text: str) -> Pattern:
        parts = text.removeprefix("not ").split()
        choices = [
            frozenset(
                meaning
                for name in part.rstrip("?").split("|")
                for meaning in self._groups.get(name, name).split("|")
            )
            for part in parts
        ]
        required = (c for c, part in zip(choices, parts, strict=True) if not part.endswith("?"))
        return Pattern(tuple(required), frozenset().union(*choices), text.startswith("not "))

    def subject(self, table: str) -> str | None:
        """The role that a table's name suggests: "" for none, None for some other subject."""
        meanings = mentions(table.rpartition(".")[2]) - {UNKNOWN}
        fitting = (role for role, own in self._names if any(p.within(meanings) for p in own))
        subject: str | None = next(fitting, "")
        # "BOM by category" is still a BOM.
        if subject is None and "bom" in meanings and not meanings & {"other", "substitute"}:
            return "bom"
        return subject


vocabulary = cache(Vocabulary)
