"""The lengths of time that agreements state, and the day on which each ends."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache

import holidays

LONGEST_COUNT = 3660


class Unit(StrEnum):
    DAYS = "days"
    WORKING_DAYS = "working days"
    MONTHS = "months"


@dataclass(frozen=True, slots=True)
class Period:
    """Weeks are held as days, so that "two weeks" and "14 days" agree."""

    count: int
    unit: Unit = Unit.DAYS

    def __post_init__(self) -> None:
        if not 0 < self.count <= LONGEST_COUNT:
            raise ValueError(f"a period must count from 1 to {LONGEST_COUNT}")

    def last_day(self, start: date, country: str | None = None) -> date:
        """The last day inside the period. The start day itself is not counted."""
        match self.unit:
            case Unit.DAYS:
                return start + timedelta(days=self.count)
            case Unit.WORKING_DAYS:
                return _add_working_days(start, self.count, country)
            case Unit.MONTHS:
                return _add_months(start, self.count)

    def __str__(self) -> str:
        return f"{self.count} {self.unit.removesuffix('s') if self.count == 1 else self.unit}"


def spell_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


@cache
def public_holidays(country: str) -> holidays.HolidayBase:
    """Holidays of a country ("IE") or of a region in one ("GB-SCT")."""
    code, _, region = country.partition("-")
    try:
        return holidays.country_holidays(code, subdiv=region or None)
    except NotImplementedError:
        raise ValueError(f"no holiday calendar is known for {country}") from None


def _add_working_days(day: date, count: int, country: str | None) -> date:
    closed = public_holidays(country) if country else ()
    while count:
        day += timedelta(days=1)
        if day.isoweekday() <= 5 and day not in closed:
            count -= 1
    return day


def _add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
