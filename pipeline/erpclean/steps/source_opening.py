"""Opens the database or the files that a configuration names as its source."""

from collections.abc import Iterator
from contextlib import contextmanager

from erpclean.config.model import Config
from erpclean.databases.sources import open_database
from erpclean.storage.slices import SliceStore
from erpclean.storage.source import Source
from erpclean_rules.core.errors import ErpcleanError
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.files.folder import Folder

words = Catalogue(__file__, "common.messages.yaml")


@contextmanager
def open_source(config: Config, store: SliceStore) -> Iterator[Source]:
    location = config.source_location
    if location.path is not None and not location.path.exists():
        raise ErpcleanError(words("no-such-path", path=location.path))
    if location.path is not None and location.url is None:
        yield Folder(location.path, config, store)
        return
    with open_database(location, store) as source:
        yield source
