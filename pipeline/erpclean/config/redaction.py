"""Removes a configuration's database passwords and notice tokens from log records."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from erpclean.config.locations import Location
from erpclean.config.model import Config
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.logs import REDACTED, register_redactor

# In a notice URL: a password of any length, and any other component long enough to be a token.
_URL_SECRET = re.compile(r"(?<=:)[^:/@]+(?=@)|[^:/@?&=#]{8,}")


@dataclass(frozen=True, repr=False)
class _ConfigRedactor:
    """Compares by value, so repeated runs of one configuration register a single redactor."""

    locations: tuple[Location, ...]
    notice_secrets: tuple[str, ...]

    def __call__(self, text: str) -> str:
        for location in self.locations:
            text = location.scrub(text)
        for secret in self.notice_secrets:
            text = text.replace(secret, REDACTED).replace(unquote(secret), REDACTED)
        return text


def register_secrets(config: Config) -> None:
    """Redact the secrets of `config` from later log records, also where no URL surrounds them."""
    locations = []
    for attribute_name in ("source_location", "target_location"):
        # The run reports an invalid URL itself.
        with suppress(ErpcleanError):
            locations.append(getattr(config, attribute_name))
    notice_secrets = (secret for url in config.notify for secret in _URL_SECRET.findall(url or ""))
    register_redactor(_ConfigRedactor(tuple(locations), tuple(notice_secrets)))
