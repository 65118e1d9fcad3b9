"""The one grammar of a date: everything that a cell, or a span of a sentence, could mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Literal

from babel.dates import get_day_names, get_month_names

from cases.values import numerals

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day_first", "month_first", "year_first"
CERTAIN = "certain"
YEARS = range(1990, 2100)
DAY_IN_WORDS = rf"(?:(?:twenty|thirty)[-\s]+)?{numerals.ORDINAL}"

Readings = dict[str, date]
"""The date under each order of its parts that gives one, or under CERTAIN alone."""

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "da", "sv", "nb", "pl", "cs", "el", "tr")
_CONTEXTS: tuple[Literal["format", "stand-alone"], ...] = ("format", "stand-alone")
_FILLERS = {"st", "nd", "rd", "th", "er", "day", "of", "the", "de", "del", "den", "le", "r", "o"}
_TIME = re.compile(
    r"(?:T|,? (?:(?:at|um|à|-) )?)\d{1,2}[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT|BST|[A-Z]{1,2}[SDE]T|Uhr))?(?: ?[+-]\d\d?(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_SHAPE = re.compile(r"[\w° ,./'-]{3,60}")
_DAY_IN_WORDS = re.compile(rf"\b{DAY_IN_WORDS}", re.IGNORECASE)
_DOTTED = re.compile(r"\b\d\d?\. ?\d\d?\. ?\d{4}\b")
_HALF_A_YEAR = timedelta(days=183)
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


def is_dotted(text: str) -> bool:
    """No country that writes its dates with dots puts the month first."""
    return bool(_DOTTED.search(text))


def readings(text: str, near: date | None = None) -> Readings:
    """A date without a year lies within half a year of `near`. Without that, it is none."""
    return {
        order: day
        for order, (year, month, number) in _parts(text).items()
        if len(month) <= 2 and 0 < len(number) <= 2
        for day in _dates(year, int(month), int(number), near)
    }


def _parts(text: str) -> dict[str, tuple[str, str, str]]:
    """The year, month and day under each order."""
    if not _SHAPE.fullmatch(text):
        return {}
    text = _DAY_IN_WORDS.sub(lambda spelt: f"{numerals.in_words(spelt[0])} ", text)
    words = [word for word in re.findall(r"[^\W0-9]+", _plain(text)) if word not in _FILLERS]
    match re.findall(r"[0-9]+", text), _month_among(words):
        case [day], str(month):
            return {CERTAIN: ("", month, day)}
        case [first, second], str(month):
            return {CERTAIN: (first, month, second) if len(first) == 4 else (second, month, first)}
        case _ if any(word not in _weekdays() for word in words):
            return {}
        case [first, second, third], _:
            return _in_figures(first, second, third)
        case [first, second], _:
            return {CERTAIN: ("", second, first)} if "." in text else _in_figures(first, second, "")
        case [digits], _ if len(digits) in (8, 14):
            if int(digits[:4]) in YEARS and int(digits[4:6]) <= 12:
                return _in_figures(digits[:4], digits[4:6], digits[6:8])
            return _in_figures(digits[:2], digits[2:4], digits[4:8])
    return {}


def _in_figures(first: str, second: str, third: str) -> dict[str, tuple[str, str, str]]:
    if len(first) == 4:
        return {CERTAIN: (first, second, third)}
    orders = {DAY_FIRST: (third, second, first), MONTH_FIRST: (third, first, second)}
    return orders | ({YEAR_FIRST: (first, second, third)} if third else {})


def _month_among(words: list[str]) -> str | None:
    """The number of the one month that they name, if the rest are days of the week."""
    *others, name = words or [""]
    if others and name not in _months():
        others, name = [*others[:-1], name], others[-1]
    is_named = name and name in _months() and all(word in _weekdays() for word in others)
    return str(_months()[name]) if is_named else None


def _dates(year: str, month: int, day: int, near: date | None) -> Iterator[date]:
    if len(year) in (2, 4):
        years = [int(year) if len(year) == 4 else YEARS[0] + (int(year) - YEARS[0]) % 100]
    else:
        years = [near.year - 1, near.year, near.year + 1] if near and not year else []
    for each in filter(YEARS.__contains__, years):
        with suppress(ValueError):
            found = date(each, month, day)
            if year or (near and abs(found - near) <= _HALF_A_YEAR):
                yield found


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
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
