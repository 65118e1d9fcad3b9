"""What the lines above a table's header say for all of its rows."""

import re
from collections.abc import Iterator, Sequence

from cases.values import date_spellings
from cases.values.vocabulary import USUAL_CURRENCY, heading

# As in "28 de octubre de 2026".
_MOST_WORDS_IN_A_DATE = 5
_MOST_WORDS_IN_A_TITLE = 40
_MARKED_OFF = re.compile(r"\d+([./-])\w+\1\d+\.?|.*[^\W\d].* \d{4}\.?")


def currency_in(titles: Sequence[str]) -> str:
    """As in "All amounts in EUR"."""
    found = {heading(word).currency for line in titles for word in re.findall(USUAL_CURRENCY, line)}
    return found.pop() if len(found) == 1 else ""


def dates_in(titles: Sequence[str]) -> list[str]:
    return [written for line in titles for _, written in _dated(line)]


def payment_date_in(titles: Sequence[str]) -> str:
    """As in "Payment date: 28 October 2026". The day of printing, or a period's end, is none."""
    found = set()
    for line in titles:
        for label, written in _dated(line):
            said = heading(label)
            is_bare = said.ideas == {"date"} and not said.unknown_words
            is_payment = said.ideas & {"paid", "remitted", "payout", "run"}
            if is_bare or (is_payment and "period" not in said.ideas):
                found.add(written)
            elif found and not said.qualifiers and said.unknown_words <= 1:
                return ""  # the other end of a range
    return found.pop() if len(found) == 1 else ""


def _dated(line: str) -> Iterator[tuple[str, str]]:
    """Each date as it is written, after the words that lead up to it."""
    words = [word.strip(",;:()") for word in line.split()[:_MOST_WORDS_IN_A_TITLE]]
    label = start = 0
    while start < len(words):
        spans = (words[start : start + size] for size in range(1, _MOST_WORDS_IN_A_DATE + 1))
        if span := next((each for each in spans if _is_date(" ".join(each))), None):
            yield " ".join(words[label:start]), " ".join(span)
            label = start = start + len(span)
        else:
            start += 1


def _is_date(text: str) -> bool:
    """Among other words and numbers, only one word or a full year marks a date off."""
    return bool(_MARKED_OFF.fullmatch(text) and date_spellings.readings(text))
