"""Every date that one cell could mean."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Literal

from babel.dates import get_day_names, get_month_names

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day_first", "month_first", "year_first"
CERTAIN = "certain"
YEARS = range(1990, 2100)

Readings = dict[str, date]
"""The date under each order of its parts that gives one, or under CERTAIN alone."""

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "da", "sv", "nb", "pl", "cs", "el", "tr")
_CONTEXTS: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "the", "de", "del", "den", "le", "r"}
_TIME = re.compile(
    r"(?:T|,? (?:(?:at|um|à|-) )?)\d{1,2}[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT|BST|[A-Z]{1,2}[SDE]T|Uhr))?(?: ?[+-]\d\d?(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_SHAPE = re.compile(r"[\w ,./'-]{5,60}")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")


def without_time(cell: str) -> str:
    return _TIME.sub("", cell)


def is_month(word: str) -> bool:
    return _plain(word) in _months()


def serial_date(text: str) -> date | None:
    """A spreadsheet's count of days, as shown when a cell loses its date format."""
    if not (match := _SERIAL.fullmatch(text)):
        return None
    day = _SPREADSHEET_EPOCH + timedelta(days=int(match[1]))
    return day if day.year in YEARS else None


def readings(text: str) -> Readings:
    if not _SHAPE.fullmatch(text):
        return {}
    numbers = re.findall(r"[0-9]+", text)
    words = [word for word in re.findall(r"[^\W0-9]+", _plain(text)) if word not in _FILLERS]
    if len(numbers) == 2 and words:
        return _with_month_name(words, *numbers)
    if any(word not in _weekdays() for word in words):
        return {}
    if len(numbers) == 3:
        return _in_figures(*numbers)
    if len(numbers) == 1 and len(digits := numbers[0]) in (8, 14):
        return _in_figures(digits[:4], digits[4:6], digits[6:8]) or _in_figures(
            digits[:2], digits[2:4], digits[4:8]
        )
    return {}


def _in_figures(first: str, second: str, third: str) -> Readings:
    if len(first) == 4:
        return _valid({CERTAIN: (first, second, third)})
    return _valid(
        {
            DAY_FIRST: (third, second, first),
            MONTH_FIRST: (third, first, second),
            YEAR_FIRST: (first, second, third),
        }
    )


def _with_month_name(words: list[str], first: str, second: str) -> Readings:
    *others, name = words
    if name in _weekdays() and name not in _months() and others:
        others, name = [*others[:-1], name], others[-1]
    if name not in _months() or any(word not in _weekdays() for word in others):
        return {}
    year, day = (first, second) if len(first) == 4 else (second, first)
    return _valid({CERTAIN: (year, str(_months()[name]), day)})


def _valid(orders: dict[str, tuple[str, str, str]]) -> Readings:
    found = {}
    for order, (year, month, day) in orders.items():
        if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2:
            full_year = int(year) if len(year) == 4 else YEARS[0] + (int(year) - YEARS[0]) % 100
            with suppress(ValueError):
                if full_year in YEARS:
                    found[order] = date(full_year, int(month), int(day))
    return found


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> dict[str, int]:
    """Each name and shortening that means one month only, across all the languages."""
    meanings = defaultdict(set)
    for language in _LANGUAGES:
        for context in _CONTEXTS:
            for number, name in get_month_names("wide", context, language).items():
                plain = _plain(name)
                for length in range(3, len(plain) + 1):
                    meanings[plain[:length]].add(number)
    shortenings = {name: min(months) for name, months in meanings.items() if len(months) == 1}
    # Earlier languages win, so that "mar" is March whatever it begins elsewhere.
    for language in reversed(_LANGUAGES):
        for number, name in get_month_names("abbreviated", locale=language).items():
            shortenings[_plain(name).rstrip(".")] = number
    return shortenings | {"mrz": 3, "janner": 1}


@cache
def _weekdays() -> set[str]:
    return {"tues", "thur", "thurs"} | {
        word
        for language in _LANGUAGES
        for names in (
            get_day_names("wide", locale=language),
            get_day_names("abbreviated", locale=language),
        )
        for name in names.values()
        for word in re.findall(r"\w+", _plain(name))
    }
