"""Finding lengths of time in a sentence, however they are spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cases.values import numerals
from cases.values.columns import PLAIN_MARKS
from ladder.periods import LONGEST_COUNT, Period, Unit

_NUMBER_WORD = rf"(?:{numerals.WORD}|{numerals.ORDINAL})"
_IN_WORDS = rf"{_NUMBER_WORD}(?:(?:[ -]|(?<=hundred)[ ]and[ ]){_NUMBER_WORD}){{0,4}}"
_IN_DIGITS = r"(?<!\d[.,/:])\d{1,4}(?:st|nd|rd|th)?"
_NUMBER = rf"(?:{_IN_WORDS}|{_IN_DIGITS})"
_WORKING = r"office|working|business|banking|bank|work|trading"
_PLAIN = r"calendar|cal\.?|clear|consecutive|full|whole|natural|running|further|more"
_PERIOD = re.compile(
    rf"""\b(?:
        (?:(?P<count>{_NUMBER})(?:[ ]?[(\[](?P<again>{_NUMBER})[)\]])?
           |(?:an?|the)(?=[ ]fortnight)|an?(?=[ ](?:calendar[ ])?(?:week|month)))
        [ -]?(?:\(?(?:(?P<working>{_WORKING})|{_PLAIN})\)?[ -]?){{0,2}}
        (?P<unit>weekday|day|week|wk|fortnight|month|mth|year|(?<=\d)d|[bw]d)s?\b
        (?P<working_after>[ ]\((?:{_WORKING})(?:[ ]days)?\))?
      | T[ ]?\+[ ]?(?P<plus>\d{{1,3}})\b(?![ ]?(?:{_WORKING}|{_PLAIN}|[bw]?d|week|month))
      | day[ ](?P<numbered>{_NUMBER})(?=[ ](?:after|from|following)\b)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# "They have 30 days from our payment, and we 60 from the same" leaves the second unit unsaid.
_UNIT_UNSAID = re.compile(
    r"\b(?:us|them|we|they|it|has|have|gets?|and[ ]the[ ][a-z]+)[ ]"
    rf"(?P<count>{_IN_WORDS}|\d{{1,3}})(?=[ ](?:from|after|to[ ][a-z]+|for[ ]claims)\b)",
    re.IGNORECASE,
)
_DAYS_OFF = r"(?:weekend|saturday|sunday|non-(?:working|business) day)s?\b"
_SKIPS_DAYS_OFF = re.compile(
    rf"\b(?:exclu\w+(?: of)?|not (?:counting|including)|ignoring|disregarding|other than)"
    rf" (?:\w+,? ){{0,3}}{_DAYS_OFF}"
    rf"|\b{_DAYS_OFF}[\w, ]{{0,40}}\b(?:exclu|except|ignored|disregarded|not (?:\w+ ){{0,2}}count)"
    r"|\bdays (?:on which|when) (?:\w+ ){1,3}open"
    r"|\b(?:only|counting) (?:working|business|week) ?days|\b(?:working|business|week) ?days only"
    r"|\bdays?\W{1,2}(?:\w+ ){0,4}(?:means?|are|being) (?:an? |to )?(?:working|business) day",
    re.IGNORECASE,
)
# A quick test that spares most sentences the search.
_ANY_UNIT = re.compile(r"day|week|wk|fortnight|month|mth|year|\dd|[bw]d|\+")
_UNITS = {
    "week": Period(7),
    "wk": Period(7),
    "fortnight": Period(14),
    "month": Period(1, Unit.MONTHS),
    "mth": Period(1, Unit.MONTHS),
    "year": Period(12, Unit.MONTHS),
    "weekday": Period(1, Unit.WORKING_DAYS),
    "bd": Period(1, Unit.WORKING_DAYS),
    "wd": Period(1, Unit.WORKING_DAYS),
}
_PLAIN_SPACING = PLAIN_MARKS | str.maketrans("\n\t", "  ")


@dataclass(frozen=True, slots=True)
class PeriodMention:
    period: Period
    start: int
    end: int


def periods_in(text: str) -> list[Period]:
    """Every period in the text, in order."""
    return [mention.period for mention in period_mentions(" ".join(text.split()))]


@lru_cache(maxsize=256)
def period_mentions(line: str) -> tuple[PeriodMention, ...]:
    """Words and figures that disagree, as in "ten (14) days", give two mentions of one span."""
    return tuple(_mentions(line)) if _ANY_UNIT.search(line.lower()) else ()


def _mentions(line: str) -> Iterator[PeriodMention]:
    matches = list(_PERIOD.finditer(line.translate(_PLAIN_SPACING)))
    for match in matches:
        step = _step(match)
        if match["unit"] and match["unit"].lower() == "day" and skips_days_off(line):
            step = step if "calendar" in match[0].lower() else Period(1, Unit.WORKING_DAYS)
        spelt = filter(None, match.group("count", "again", "numbered", "plus"))
        for count in dict.fromkeys(map(_count, spelt)) or [1]:
            yield from _mention(count, step, match.span())
    if matches and (echo := _UNIT_UNSAID.search(line, matches[-1].end())):
        yield from _mention(_count(echo["count"]), step, echo.span("count"))


def _mention(count: int, step: Period, span: tuple[int, int]) -> Iterator[PeriodMention]:
    if 0 < count * step.count <= LONGEST_COUNT:
        yield PeriodMention(Period(count * step.count, step.unit), *span)


@lru_cache(maxsize=64)
def skips_days_off(line: str) -> bool:
    """As in "weekends excluded" and "days means business days"."""
    return bool(_SKIPS_DAYS_OFF.search(line))


def _step(match: re.Match[str]) -> Period:
    """The length of one of the units counted."""
    if unit := _UNITS.get((match["unit"] or "").lower()):
        return unit
    return Period(1, Unit.WORKING_DAYS if match["working"] or match["working_after"] else Unit.DAYS)


def _count(spelt: str) -> int:
    """Zero for number words that do not make one number."""
    return int(spelt) if spelt.isdigit() else numerals.in_words(spelt) or 0
