"""The lengths of time that agreements state, and the day on which each ends."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache

import holidays

LONGEST_COUNT = 3660

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Unit(StrEnum):
    DAYS = "days"
    WORKING_DAYS = "working days"
    MONTHS = "months"


class Weekend(StrEnum):
    SATURDAY_SUNDAY = "saturday-sunday"
    FRIDAY_SATURDAY = "friday-saturday"
    THURSDAY_FRIDAY = "thursday-friday"
    FRIDAY_SUNDAY = "friday-sunday"
    FRIDAY = "friday"
    SATURDAY = "saturday"
    SUNDAY = "sunday"


@dataclass(frozen=True, slots=True)
class Period:
    """Weeks are held as days, so that "two weeks" and "14 days" agree."""

    count: int
    unit: Unit = Unit.DAYS

    def __post_init__(self) -> None:
        if not 0 < self.count <= LONGEST_COUNT:
            raise ValueError(f"a period must count from 1 to {LONGEST_COUNT}")

    def last_day(
        self, start: date, country: str | None = None, weekend: Weekend | None = None
    ) -> date:
        """The last day inside the period. The start day itself is not counted."""
        match self.unit:
            case Unit.DAYS:
                return start + timedelta(days=self.count)
            case Unit.WORKING_DAYS:
                return _add_working_days(
                    start, self.count, country, weekend or Weekend.SATURDAY_SUNDAY
                )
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


@cache
def usual_weekend(country: str, year: int) -> Weekend:
    week = sorted((date(year, 12, day) for day in range(1, 8)), key=date.weekday)
    days_off = filter(public_holidays(country).is_weekend, week)
    return Weekend("-".join(_DAYS[day.weekday()] for day in days_off))


def _add_working_days(day: date, count: int, country: str | None, weekend: Weekend) -> date:
    closed = public_holidays(country) if country else ()
    while count:
        day += timedelta(days=1)
        if _DAYS[day.weekday()] not in weekend and day not in closed:
            count -= 1
    return day


def _add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
