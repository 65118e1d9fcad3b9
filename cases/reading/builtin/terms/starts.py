"""The event from which a period runs."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from cases.reading.classifier.vocabulary import Word

_LEAD_IN = 6
_PHRASE = 12
_COMPOUND = 3
_BREAKS = frozenset({",", ";", ":", "(", ")", "—"})
_LINKS = frozenset({"of", "for", "to", "on", "in", "under", "by", "with", "or"})
_TRIGGERS = frozenset({"once", "when", "after", "from", "upon", "on", "following"})


class Start(Enum):
    REMITTANCE = auto()
    # "That date", or a payment mentioned elsewhere in the clause.
    IMPLIED_REMITTANCE = auto()
    OTHER_EVENT = auto()
    UNSTATED = auto()
    UNCLEAR = auto()


def start_of(before: Sequence[Word], after: Sequence[Word]) -> Start:
    """Read from the words on each side of the period."""
    if after and after[0].means("counted_back"):
        return Start.OTHER_EVENT
    phrase = _starting_phrase(after)
    if phrase and (start := _event_in(phrase)):
        return start
    refers_back = any(word.means("anaphor", "you") for word in [*phrase[:2], *after[:1]])
    earlier = _event_mentioned(before)
    if phrase and not refers_back:
        return Start.UNCLEAR
    if earlier:
        return earlier
    if any(word.means("other_event") for word in before) and refers_back:
        return Start.UNCLEAR
    paid = any(word.means("pay") for word in before)
    return Start.IMPLIED_REMITTANCE if refers_back and paid else Start.UNSTATED


def _starting_phrase(after: Sequence[Word]) -> list[Word]:
    for index, word in enumerate(after[:_LEAD_IN]):
        if word.means("counted_from"):
            return _phrase_at(after, index + 1)
    return []


def _phrase_at(words: Sequence[Word], index: int) -> list[Word]:
    def continues(word: Word) -> bool:
        return word.text not in _BREAKS and not word.means("modal", "conjunction", "exception")

    return list(takewhile(continues, words[index : index + _PHRASE]))


def _event_mentioned(before: Sequence[Word]) -> Start | None:
    """As in "once you have paid, we take 14 days"."""
    for index in reversed(range(len(before))):
        if before[index].text in _TRIGGERS:
            start = _event_in(_phrase_at(before, index + 1))
            if start is Start.REMITTANCE:
                return start
            if start and before[index].text in {"after", "from", "following"}:
                return start
    return None


def _event_in(phrase: Sequence[Word]) -> Start | None:
    """The first event named decides, so "approval of the payment" is not a payment."""
    for index, word in enumerate(phrase):
        if word.means("other_event"):
            return Start.OTHER_EVENT
        if word.means("pay", "money", "refund"):
            return _payment(phrase[:index], word, phrase[index + 1 :])
    received = any(word.means("receipt") for word in phrase)
    return Start.IMPLIED_REMITTANCE if received else None


def _payment(before: Sequence[Word], payment: Word, after: Sequence[Word]) -> Start:
    """Not every payment is the remittance: "the refund request", "paying the guest"."""
    compound = list(takewhile(lambda word: word.text not in _LINKS, after[:_COMPOUND]))
    if any(word.means("other_event") for word in compound):
        return Start.UNCLEAR if payment.text.startswith("remit") else Start.OTHER_EVENT
    payee = next((word for word in after if not word.means("determiner")), Word(""))
    if any(word.means("guest") for word in before) or payee.means("guest"):
        return Start.UNCLEAR
    return Start.REMITTANCE
