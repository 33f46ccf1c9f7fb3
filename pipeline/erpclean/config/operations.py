"""When a run starts, whom it tells, and what it may use."""

import re
from datetime import datetime
from importlib.util import find_spec
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator
lazy from cronsim import CronSim, CronSimError

from erpclean_rules.config.options import Options, one_or_many
from erpclean_rules.core.errors import Invalid, suggestion
from erpclean_rules.core.messages import Catalogue
lazy from erpclean.config.receivers import receiver

words = Catalogue(__file__, "operations.messages.yaml")

_SCHEDULER = re.compile(
    r"(?:(?P<scheme>tcp|tls)://)?(?P<host>[\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})/?"
)
_NAMED_TIMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


class Schedule(Options):
    cron: str
    # The machine's own by default.
    timezone: str | None = None

    @field_validator("cron")
    @classmethod
    def _five_fields(cls, cron: str) -> str:
        fields = _NAMED_TIMES.get(cron, cron).split()
        # Schedulers disagree on which end a sixth field, for seconds, belongs to.
        if len(fields) != 5:
            raise Invalid(words("cron-fields", cron=cron, count=len(fields)))
        try:
            next(CronSim(" ".join(fields), datetime.now()))
        except CronSimError, StopIteration:
            raise Invalid(words("bad-cron", cron=cron)) from None
        return " ".join(fields)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in (zones := available_timezones()):
            hint = suggestion(name, sorted(zones))
            raise Invalid(words("bad-timezone", name=name, hint=hint))
        return name


def _cron_alone(value: object) -> object:
    return {"cron": value} if isinstance(value, str) else value


def _deliverable(url: str) -> str:
    # An empty one is an unset variable, which is reported as such.
    if url and receiver(url) is None:
        raise Invalid(words("bad-receiver"))
    return url


_Receivers = tuple[Annotated[str, AfterValidator(_deliverable)], ...]
_Pauses = tuple[Annotated[float, Field(ge=0, le=86_400)], ...]


class OperationSettings(Options):
    schedule: Annotated[Schedule | None, BeforeValidator(_cron_alone)] = None
    # The pause before each new attempt, when a served run meets a passing fault.
    retry_seconds: Annotated[_Pauses, BeforeValidator(one_or_many)] = (5, 30, 120)
    # These URLs hold tokens and passwords, so no dump of the settings has them.
    notify: Annotated[_Receivers, BeforeValidator(one_or_many)] = Field(
        default=(), exclude=True, repr=False
    )
    # The share of its rows that a table must lose for a notice.
    notify_drop: float = Field(default=0.2, gt=0, le=1)
    slice_rows: int = Field(default=125_000, ge=1)
    memory_mb: int = Field(default=1024, ge=0)
    # Where slices go when they leave memory; the system's temporary folder by default.
    work_folder: str | None = None
    executor: Literal["threads", "dask"] = "threads"
    # Without one, Dask starts workers on this machine.
    dask_scheduler: str | None = None

    @field_validator("executor")
    @classmethod
    def _installed(cls, executor: str) -> str:
        if executor == "dask" and find_spec("prefect_dask") is None:
            raise Invalid(words("no-dask"))
        return executor

    @field_validator("dask_scheduler")
    @classmethod
    def _dask_address(cls, address: str | None, info: ValidationInfo) -> str | None:
        if address and info.data.get("executor") == "threads":
            raise Invalid(words("scheduler-without-dask"))
        if not address:
            return None
        found = _SCHEDULER.fullmatch(address)
        if not found or int(found["port"]) > 65_535:
            raise Invalid(words("bad-scheduler"))
        return f"{found['scheme'] or 'tcp'}://{found['host']}:{found['port']}"

    @property
    def slice_memory(self) -> int:
        """The bytes of slices to hold in memory. Dask's workers read every slice from its file."""
        return 0 if self.executor == "dask" else self.memory_mb * 2**20 // 4
