"""The event from which a period runs."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from cases.reading.classifier.vocabulary import Word, senses_of

_LEAD_IN = 7
_LONGEST_PHRASE = 12
_COMPOUND = 3
_BREAKS = frozenset({",", ";", ":", "(", ")", "—", "and", "but", "while"})
_LINKS = frozenset({"of", "for", "to", "on", "in", "under", "by", "with", "or"})
_PLAIN_TRIGGERS = frozenset({"after", "from", "following"})
_TRIGGERS = _PLAIN_TRIGGERS | {"once", "when", "upon", "follow", "follows", "between"}


class Start(Enum):
    REMITTANCE = auto()
    # "That date", or "receipt", where a payment is what was last spoken of.
    IMPLIED_REMITTANCE = auto()
    OTHER_EVENT = auto()
    UNSTATED = auto()
    UNCLEAR = auto()

    @property
    def is_remittance(self) -> bool:
        return self in {Start.REMITTANCE, Start.IMPLIED_REMITTANCE}


def start_of(before: Sequence[Word], after: Sequence[Word], previous: Start) -> Start:
    """Read from the words on each side of the period, and from the period before it."""
    if "counted_back" in senses_of(after[:2]):
        return Start.OTHER_EVENT
    phrase = after[starting_phrase(after)]
    if start := _event_in(phrase):
        return start
    refers_back = bool(senses_of([*phrase[:2], *after[:1]]) & {"anaphor", "aforesaid"})
    if phrase and not refers_back:
        return Start.UNCLEAR
    if start := _event_mentioned(before) or _event_mentioned(after):
        return start
    if not refers_back:
        is_named = "remittance" in senses_of([*before, *after])
        return Start.IMPLIED_REMITTANCE if is_named else Start.UNSTATED
    if any(word.means("other_event") and not word.means("claim", "raise") for word in before):
        return Start.UNCLEAR
    if previous.is_remittance or "pay" in senses_of(before):
        return Start.IMPLIED_REMITTANCE
    return Start.UNCLEAR


def starting_phrase(after: Sequence[Word]) -> slice:
    """Where the words after "of", "from" or "after" lie."""
    for index, word in enumerate(after[:_LEAD_IN]):
        if word.means("counted_from"):
            return _phrase_at(after, index + 1)
    return slice(0, 0)


def _phrase_at(words: Sequence[Word], start: int) -> slice:
    """It ends with its clause, or where a purpose begins: "from payment | to claim"."""
    end = start
    for index, word in enumerate(words[start : start + _LONGEST_PHRASE], start):
        is_joint = word.text in _BREAKS or word.means("modal", "exception")
        is_purpose = word.text in {"to", "for"} and index > start
        if is_joint or is_purpose:
            break
        end = index + 1
    return slice(start, end)


def _event_mentioned(words: Sequence[Word]) -> Start | None:
    """As in "once you have paid, we take 14 days". "When a guest cancels" starts no clock."""
    for index in reversed(range(len(words))):
        if words[index].text in _TRIGGERS:
            start = _event_in(words[_phrase_at(words, index + 1)])
            if start and (start.is_remittance or words[index].text in _PLAIN_TRIGGERS):
                return start
    return None


def _event_in(phrase: Sequence[Word]) -> Start | None:
    """The first event named decides, so "approval of the payment" is not a payment."""
    if _is_the_guests_doing(phrase):
        return Start.OTHER_EVENT
    for index, word in enumerate(phrase):
        if word.means("other_event"):
            return Start.UNCLEAR if _ends_in_payment(phrase) else Start.OTHER_EVENT
        if word.means("pay", "money", "refund"):
            return _payment(phrase[:index], word, phrase[index + 1 :])
    senses = senses_of(phrase)
    is_handed_over = senses & {"receipt", "pass_on"} and "guest" not in senses
    return Start.IMPLIED_REMITTANCE if is_handed_over else None


def _ends_in_payment(phrase: Sequence[Word]) -> bool:
    """As in "the cancellation refund being sent"."""
    return len(phrase) > 1 and phrase[-2].means("be") and phrase[-1].means("pay")


def _is_the_guests_doing(phrase: Sequence[Word]) -> bool:
    """As in "after the guest hands in the form", but not "after the guest's refund is sent"."""
    subject = [
        word for word in phrase if word.text not in {"the", "a", "date", "day", "on", "which"}
    ]
    return (
        len(subject) > 1 and subject[0].means("guest") and subject[1].text not in {"'s", "refund"}
    )


def _describes_the_money(words: Sequence[Word]) -> bool:
    return len(words) > 2 and words[1].text.endswith("ed") and words[2].means("refund", "money")


def _payment(before: Sequence[Word], payment: Word, after: Sequence[Word]) -> Start:
    """Not every payment is the remittance: "the refund request", "paying the guest"."""
    compound = takewhile(lambda word: word.text not in _LINKS, after[:_COMPOUND])
    # In "remitting the approved refund", the approval only describes the refund.
    if "other_event" in senses_of(compound) and not _describes_the_money(after):
        may_be_paid = payment.text.startswith("remit") or _ends_in_payment(after)
        return Start.UNCLEAR if may_be_paid else Start.OTHER_EVENT
    payer = [word for word in before if word.text != "the"]
    if len(payer) == 2 and payer[0].means("intermediary") and payer[1].text in {"'s", "has"}:
        return Start.OTHER_EVENT if payment.means("pay") else Start.UNCLEAR
    payee = [word for word in after if not word.means("determiner")][:1]
    return Start.UNCLEAR if "guest" in senses_of([*before, *payee]) else Start.REMITTANCE
