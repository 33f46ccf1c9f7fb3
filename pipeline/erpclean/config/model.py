"""Every key of the configuration."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PrivateAttr, model_validator

from erpclean.config.files import FileSettings
from erpclean.config.locations import DEFAULT_TARGET, DEFAULT_TIMEOUT_SECONDS, Location, locate
from erpclean.config.operations import OperationSettings
from erpclean_rules.config.settings import Settings, TableSettings
from erpclean_rules.core.errors import ConfigError, Invalid, Problem
from erpclean_rules.core.messages import Catalogue, Language

words = Catalogue(__file__)

_REPORT = "erpclean-report.html"
# One week. SQLite and PostgreSQL store a timeout as 32-bit milliseconds.
_MAX_TIMEOUT_SECONDS = 604_800


def _file_or_switch(given: object) -> object:
    """`report: false` names no file called "false"."""
    switches = dict.fromkeys(("false", "no", "off", "none"), "")
    switches |= dict.fromkeys(("true", "yes", "on"), _REPORT)
    return switches.get(str(given).lower(), given)


class TableConfig(TableSettings, FileSettings):
    # The source's name for the table, where it differs.
    table: str | None = None
    schema_name: str | None = Field(default=None, alias="schema")
    filter: str | None = None
    query: str | None = None

    @model_validator(mode="after")
    def _query_stands_alone(self) -> Self:
        if self.query and (self.table or self.schema_name):
            raise Invalid(words("query-and-table"))
        return self


class Config(Settings, OperationSettings, FileSettings):
    source: str | None = Field(default=None, repr=False)
    target: str = Field(default=DEFAULT_TARGET, repr=False)
    name: str | None = None
    language: Language = "en"
    # The report that each run leaves. Empty for none.
    report: Annotated[str, BeforeValidator(_file_or_switch)] = _REPORT
    # The longest wait for a lock, or for a source or target that transfers no data.
    timeout_seconds: float = Field(default=DEFAULT_TIMEOUT_SECONDS, gt=0, le=_MAX_TIMEOUT_SECONDS)
    tables: dict[str, TableConfig] = Field(default_factory=dict)  # type: ignore[assignment]

    _file: Path | None = PrivateAttr(None)
    # Held back until the source is read, so that its missing columns join the same list.
    _problems: list[Problem] = PrivateAttr(default_factory=list)

    @property
    def file(self) -> Path | None:
        return self._file

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self._file.absolute().parent if self._file else Path.cwd()

    @property
    def source_location(self) -> Location:
        location = locate(self.source or "", self.folder)
        return replace(location, timeout_seconds=self.timeout_seconds)

    @property
    def target_location(self) -> Location:
        location = locate(self.target, self.folder, database=True)
        return replace(location, timeout_seconds=self.timeout_seconds)

    @property
    def owner(self) -> str:
        """Whose data this is."""
        return self.name or str(self.source_location)

    @property
    def has_problems(self) -> bool:
        return bool(self._problems)

    def table_config(self, name: str) -> TableConfig:
        return self.tables.get(name) or TableConfig()

    def refuse(self, problems: list[Problem]) -> None:
        """Raise these problems, with those found while reading the file, if there are any."""
        if problems or self._problems:
            raise ConfigError([*self._problems, *problems], self._file)

    def recorded(self) -> dict[str, Any]:
        """As the audit log keeps it: without passwords."""
        shown = self.model_dump(mode="json", exclude_defaults=True)
        return shown | {"source": str(self.source_location), "target": str(self.target_location)}
