"""What the time between two dates is counted in."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from erpclean_rules.discovery.fields import DAY, Floats, microseconds, moments
from erpclean_rules.discovery.mistakes import calendar

_MINUTE = DAY / 24 / 60
_FURTHEST = 100_000


@dataclass(frozen=True)
class Unit:
    name: str
    length: float

    def between(self, first: Floats, second: Floats) -> Floats:
        return (second - first) / self.length

    def after(self, dates: Floats, count: Floats) -> Floats:
        # A rounded number of hours names the minute at best.
        return dates + (count * self.length / _MINUTE).round() * _MINUTE

    def before(self, dates: Floats, count: Floats) -> Floats:
        return self.after(dates, -count)


def _whole(count: Floats) -> npt.NDArray[np.int64]:
    return np.nan_to_num(count).clip(-_FURTHEST, _FURTHEST).astype(np.int64)


def _as(unit: str, dates: Floats) -> npt.NDArray[np.datetime64]:
    return moments(np.nan_to_num(dates)).astype(f"datetime64[{unit}]")


class _Workdays(Unit):
    def between(self, first: Floats, second: Floats) -> Floats:
        count = np.busday_count(_as("D", first), _as("D", second))
        return np.where(np.isnan(first + second), np.nan, count)

    def after(self, dates: Floats, count: Floats) -> Floats:
        days = np.busday_offset(_as("D", dates), _whole(count), "forward")
        return np.where(np.isnan(count), np.nan, microseconds(days) + dates % DAY)


class _Months(Unit):
    """To the same day of a later month, or to the last if that month is too short."""

    def _day(self, dates: Floats) -> Floats:
        return calendar(dates)[2]

    def between(self, first: Floats, second: Floats) -> Floats:
        count = (_as("M", second) - _as("M", first)).astype(float) / round(self.length / DAY / 30)
        return np.asarray(count + (second - self.after(first, count)) / DAY / 2)

    def after(self, dates: Floats, count: Floats) -> Floats:
        month_count = _whole((count * round(self.length / DAY / 30)).round())
        month = _as("M", dates) + month_count.astype("timedelta64[M]")
        last = microseconds(month + np.timedelta64(1, "M")) - DAY
        day = np.minimum(microseconds(month) + (self._day(dates) - 1) * DAY, last)
        return np.where(np.isnan(count), np.nan, day + dates % DAY)


class _MonthEnds(_Months):
    """To the last day of a later month, as terms of payment run."""

    def _day(self, dates: Floats) -> Floats:
        return np.full(len(dates), 31.0)

    def before(self, dates: Floats, count: Floats) -> Floats:
        return np.full(len(dates), np.nan)


DAYS, _MONTHS = Unit("days", DAY), _Months("months", 30 * DAY)
# Those in which terms are set, and those that a column may count besides.
OF_TERMS = (DAYS, _Workdays("workdays", DAY), _MONTHS, _MonthEnds("month-ends", 30 * DAY))
UNITS = (
    *OF_TERMS,
    Unit("minutes", _MINUTE),
    Unit("hours", DAY / 24),
    Unit("weeks", 7 * DAY),
    _Months("years", 360 * DAY),
)
