"""The templates and filters that the report and the review site share."""

import json
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from erpclean.output import phrases
from erpclean.output.phrases import key_text, local_time, rule_title
from erpclean.report.drawings import drawings
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)
_PACKAGE = Path(__file__).parents[1]
_TEMPLATES = [_PACKAGE / "report" / "templates", _PACKAGE / "web" / "templates"]
_INVISIBLE = re.compile(
    r"^ +| +$|[\x00-\x1f\x7f\xa0\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3000\ufeff]"
)
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiled templates lie beside Python's own bytecode, where that may be written."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def cut(text: object, length: int) -> str:
    whole = str(text)
    return whole if len(whole) <= length else whole[:length] + "…"


def visible(text: object) -> str:
    """A stray blank or an invisible character is often the very fault."""
    return _INVISIBLE.sub(
        lambda found: "".join(_SIGNS.get(c, f"‹U+{ord(c):04X}›") for c in found[0]), str(text)
    )


def figure(number: float) -> str:
    if abs(number) >= 1000:
        return f"{number:,.0f}" if abs(number) < 1e15 else f"{number:.3g}"
    return f"{number:.4g}"


@cache
def pages(language: str) -> jinja2.Environment:
    def say(key: str, /, **values: object) -> str:
        catalog = phrases.words if key in phrases.words else words
        return catalog(key, **values)[language]

    def counted(key: str, count: int) -> str:
        return say(f"one-{key}" if count == 1 else f"{key}s", count=count)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(str(_TEMPLATES[0].with_name("__pycache__")), "%s.jinja"),
    )
    environment.globals |= {
        "language": language,
        "say": say,
        "counted": counted,
        "drawings": drawings,
        "style": Markup((_TEMPLATES[0] / "style.css").read_text("utf-8")),
    }
    environment.filters |= {
        "key": partial(key_text, language=language),
        "rule": partial(rule_title, language=language),
        "message": lambda finding: getattr(finding, f"message_{language}"),
        "parsed": json.loads,
        "cut": cut,
        "visible": visible,
        "figure": figure,
        "count": "{:,}".format,
        "time": local_time,
    }
    return environment
