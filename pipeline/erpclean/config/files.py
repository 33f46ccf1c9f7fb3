"""How a file is written, where that cannot be told from the file."""

import codecs
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from erpclean_rules.config.options import Options
from erpclean_rules.core.errors import Invalid
from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__, "files.messages.yaml")

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t"}


def _encoding(name: str) -> str:
    try:
        # Unlike a look-up, this refuses codecs that are not for text, such as base64.
        "a".encode(name)
    except LookupError, ValueError:
        raise Invalid(words("bad-encoding", name=name[:40])) from None
    return codecs.lookup(name).name


def _delimiter(given: str) -> str:
    delimiter = _SEPARATORS.get(given.lower(), given)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        raise Invalid(words("bad-delimiter"))
    return delimiter


class FileSettings(Options):
    """Set for the whole source, or for one table."""

    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    delimiter: Annotated[str, AfterValidator(_delimiter)] | None = None
    # False where a quotation mark is a character like any other.
    quoted: bool | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    # 0 for a file without one.
    header_row: int | None = Field(default=None, ge=0, le=1000)
    sheet: str | None = None

    def over(self, general: FileSettings) -> FileSettings:
        """These settings, and the general ones where these are silent."""
        own = {name: getattr(self, name) for name in FileSettings.model_fields}
        return FileSettings.model_construct(
            **{name: getattr(general, name) if v is None else v for name, v in own.items()}
        )
