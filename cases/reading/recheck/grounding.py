"""A fact stands only if its sentence exists, may supply it, and really holds its value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from cases.reading.document import Document, Sentence
from cases.reading.recheck import figures
from cases.reading.recheck.places import is_record, may_supply, neighbours, overlap, sentences_under
from cases.values.mentions.amounts import amounts_in
from cases.values.mentions.dates import date_mentions, dates_in, readings_of_dates
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Basis, Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.values import CommissionRate, Credit, Demand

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
    kinds.COMMISSION_RATE,
    kinds.CREDIT,
)
_CHECKED = (*DECIDING, kinds.INTAKE_LAG, kinds.INTAKE_ON, kinds.DEMAND, kinds.PROMISE, kinds.FLAG)
# "Sent today" takes its day from so many sentences before it.
_LOOK_BACK = 4
_TOKEN = re.compile(r"\w+|[^\w\s>]")


def ground(document: Document, facts: Facts, known: Sequence[Doubt] = ()) -> Facts:
    """One reader's facts, with a REJECTED doubt in place of each deciding one that fails.

    The `known` doubts say which sentences are in another language.
    """
    stated, doubts = [], list(facts.doubts)
    for fact in facts.stated:
        if fact.kind not in _CHECKED and fact.basis is not Basis.MODEL:
            stated.append(fact)
        elif grounded := _grounded(fact, document, _language_of(fact, known)):
            stated.append(grounded)
        elif fact.kind in DECIDING:
            quote = fact.quote if sentences_under(fact.quote, document) else None
            doubts.append(Doubt(Cause.REJECTED, fact.kind, quote))
    return Facts(tuple(stated), tuple(doubts))


def contains(text: str, words: str) -> bool:
    """Whole words, whatever their case or wrapping."""
    wanted, found = (" ".join(_TOKEN.findall(each.casefold())) for each in (words, text))
    return bool(wanted) and f" {wanted} " in f" {found} "


def _language_of(fact: Fact[Any], known: Sequence[Doubt]) -> str | None:
    for doubt in known:
        covers = (
            overlap(doubt.quote, fact.quote) if doubt.quote else doubt.kind in {None, fact.kind}
        )
        if doubt.cause is Cause.OTHER_LANGUAGE and covers:
            return doubt.detail
    return None


def _grounded(fact: Fact[Any], document: Document, language: str | None) -> Fact[Any] | None:
    sentences = sentences_under(fact.quote, document)
    if not sentences or not all(may_supply(each, fact.kind, document) for each in sentences):
        return None
    words = " ".join(sentence.words for sentence in sentences)
    cited = _Cited(words, sentences[0], document, language)
    match fact.value:
        case Money() as amount:
            holds = cited.holds_amount(amount) or cited.refers_back_to(amount)
        case date() as day:
            holds = cited.holds_day(day) or cited.is_dated_above(day)
        case Period() as period:
            holds = cited.holds_period(period)
        case CommissionRate() as rate:
            holds = fact.basis is not Basis.MODEL or figures.has_number(words, rate.per_cent)
        case Credit() as credit if cited.holds_amount(credit.amount):
            return replace(fact, value=_trimmed(credit, cited.among(2, 2)))
        case Credit():
            holds = False
        case Demand() as demand if not cited.everywhere().holds_words(demand.approver):
            return replace(fact, value=replace(demand, approver=""))
        case _:
            holds = fact.kind.holds is not str or cited.holds_words(fact.value)
    return fact if holds else None


@dataclass(frozen=True)
class _Cited:
    """With a `language`, the words are in one that our parser may not know."""

    words: str
    sentence: Sentence
    document: Document
    language: str | None

    def among(self, before: int, after: int) -> Self:
        around = filter(is_record, neighbours(self.sentence, self.document, before, after))
        return replace(self, words=" ; ".join(each.words for each in around))

    def everywhere(self) -> Self:
        return replace(self, words=self.document.text)

    def holds_words(self, words: str) -> bool:
        # Not every script puts spaces between its words.
        return words in self.words if self.language else contains(self.words, words)

    def holds_amount(self, amount: Money) -> bool:
        if self.language:
            return figures.has_amount(self.words, amount)
        return amount in amounts_in(self.words, amount.currency)

    def refers_back_to(self, amount: Money) -> bool:
        """As "We authorised all of it" does, having no amount of its own."""
        if self.language or amounts_in(self.words, amount.currency):
            return False
        earlier = filter(is_record, self.document.sentences[: self.sentence.number - 1])
        return any(amount in amounts_in(each.words, amount.currency) for each in earlier)

    def holds_day(self, day: date) -> bool:
        """A day written without its year must lie near one that the file gives in full."""
        if day in readings_of_dates(self.words):
            return True
        if self.language:
            return figures.has_day(self.words, day, self.language, self.document.text)
        in_full = (each for line in self.document.sentences for each in dates_in(line.words))
        return day in readings_of_dates(self.words, next(in_full, day))

    def is_dated_above(self, day: date) -> bool:
        has_own_date = self.language or date_mentions(self.words)
        return not has_own_date and self.among(_LOOK_BACK, 0).holds_day(day)

    def holds_period(self, period: Period) -> bool:
        if (periods := periods_in(self.words)) or not self.language:
            return period in periods
        return figures.has_period(self.words, period)


def _trimmed(credit: Credit, around: _Cited) -> Credit:
    """An invented reference or date could make two payments look like one, or one like two."""
    day = credit.credited_on
    return replace(
        credit,
        reference=credit.reference if around.holds_words(credit.reference) else "",
        credited_on=day if day and around.holds_day(day) else None,
    )
