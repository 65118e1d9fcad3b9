"""What the lines above a table's header say for all of its rows."""

import re
from collections.abc import Iterator, Sequence

from cases.values.mentions.dates import date_mentions
from cases.values.vocabulary import USUAL_CURRENCY, heading

_LONGEST_TITLE = 400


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
    label = 0
    for mention in date_mentions(line[:_LONGEST_TITLE]):
        if mention.readings():
            yield line[label : mention.start], mention.text
            label = mention.end
