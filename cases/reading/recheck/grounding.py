"""A fact stands only if its sentence exists, may supply it, and really holds its value."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from cases.reading.document import Document, Sentence
from cases.reading.recheck.places import is_record, may_supply, neighbours, sentences_under
from cases.values.mentions.amounts import amounts_in
from cases.values.mentions.dates import dates_in, readings_of_dates
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.values import Credit, Demand

# The kinds that a rung may ask for, or that shape a claim.
DECIDING: tuple[Kind[Any], ...] = (
    kinds.BOOKING_MODEL,
    kinds.GUEST_PAID,
    kinds.AUTHORISED,
    kinds.COMMISSION,
    kinds.DUPLICATE,
    kinds.MONEY_LEFT,
    kinds.REMITTED,
    kinds.REMITTED_ON,
    *kinds.TERMS,
    kinds.CREDIT,
)
_CHECKED = (*DECIDING, kinds.INTAKE_LAG, kinds.INTAKE_ON, kinds.DEMAND, kinds.PROMISE, kinds.FLAG)
# "We authorised all of it" and "sent today" take their values from what was written before.
_SAME_AMOUNT = re.compile(
    r"\b(?:all|same|full|whole|lot|everything|entire\w*|total\w*|nett?|gross|it|that|this)\b", re.I
)
_SAME_DAY = re.compile(r"\b(?:today|(?:same|that|this) (?:day|date|morning|afternoon))\b", re.I)
_LOOK_BACK = 4


def ground(document: Document, facts: Facts) -> Facts:
    """One reader's facts, with a REJECTED doubt in place of each deciding one that fails."""
    stated, doubts = [], list(facts.doubts)
    for fact in facts.stated:
        if fact.kind not in _CHECKED:
            stated.append(fact)
        elif grounded := _grounded(fact, document):
            stated.append(grounded)
        elif fact.kind in DECIDING:
            quote = fact.quote if sentences_under(fact.quote, document) else None
            doubts.append(Doubt(Cause.REJECTED, fact.kind, quote))
    return Facts(tuple(stated), tuple(doubts))


def contains(text: str, words: str) -> bool:
    """Whole words, whatever their case or wrapping."""
    wanted = r"[\s>]+".join(map(re.escape, words.split()))
    return bool(wanted and re.search(rf"(?<!\w){wanted}(?!\w)", text, re.I))


def _grounded(fact: Fact[Any], document: Document) -> Fact[Any] | None:
    sentences = sentences_under(fact.quote, document)
    if not sentences or not all(
        may_supply(sentence, fact.kind, document) for sentence in sentences
    ):
        return None
    words = " ".join(sentence.words for sentence in sentences)
    match fact.value:
        case Money() as amount:
            holds = _holds_amount(words, amount) or _refers_to(amount, sentences[0], document)
        case date() as day:
            holds = _holds_day(_with_its_day(words, sentences[0], document), day, document)
        case Period() as period:
            holds = period in periods_in(words)
        case Credit() as credit if _holds_amount(words, credit.amount):
            return replace(fact, value=_trimmed(credit, sentences[0], document))
        case Credit():
            holds = False
        case Demand() as demand if not contains(document.text, demand.approver):
            return replace(fact, value=replace(demand, approver=""))
        case _:
            holds = fact.kind is not kinds.PROMISE or contains(words, fact.value)
    return fact if holds else None


def _holds_amount(words: str, amount: Money) -> bool:
    return amount in amounts_in(words, amount.currency)


def _refers_to(amount: Money, sentence: Sentence, document: Document) -> bool:
    if amounts_in(sentence.words, amount.currency) or not _SAME_AMOUNT.search(sentence.words):
        return False
    earlier = filter(is_record, document.sentences[: sentence.number - 1])
    return any(_holds_amount(each.words, amount) for each in earlier)


def _with_its_day(words: str, sentence: Sentence, document: Document) -> str:
    if not _SAME_DAY.search(words):
        return words
    around = neighbours(sentence, document, _LOOK_BACK, 0)
    return " ; ".join([*(each.words for each in around if is_record(each)), words])


def _holds_day(words: str, day: date, document: Document) -> bool:
    """A day written without its year must lie near one that the file gives in full."""
    if day in readings_of_dates(words):
        return True
    in_full = (each for sentence in document.sentences for each in dates_in(sentence.words))
    return day in readings_of_dates(words, next(in_full, day))


def _trimmed(credit: Credit, sentence: Sentence, document: Document) -> Credit:
    """An invented reference or date could make two payments look like one, or one like two."""
    around = " ; ".join(each.words for each in neighbours(sentence, document, 2, 2))
    day = credit.credited_on
    return replace(
        credit,
        reference=credit.reference if contains(around, credit.reference) else "",
        credited_on=day if day and _holds_day(around, day, document) else None,
    )
