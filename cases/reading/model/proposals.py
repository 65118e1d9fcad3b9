"""Turn a reply into proposed facts. Nothing here judges them: that is the recheck's job."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from cases.reading.document import Document, Sentence
from cases.reading.model import schema
from ladder import kinds
from ladder.facts import Basis, Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.reasons import Cause
from ladder.values import Credit, Demand

_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?")
_TOPICS: dict[str, tuple[Kind[Any], ...]] = {
    "commission": (kinds.COMMISSION_TERM,),
    "timing": (kinds.PASS_THROUGH_WINDOW, kinds.CLAIM_WINDOW),
    "payment": (kinds.CREDIT,),
}


class AnchoredAnswer(schema.Answer):
    """An answer with the span of each numbered sentence, as the file was divided at the time."""

    spans: list[tuple[int, int]] | None = None

    def cited(self, entry: schema.Cited, document: Document) -> Sentence | None:
        if self.spans is None:
            return document.sentence(entry.sentence)
        if not 1 <= entry.sentence <= len(self.spans):
            return None
        start, end = self.spans[entry.sentence - 1]

        def overlap(sentence: Sentence) -> int:
            return min(end, sentence.quote.end) - max(start, sentence.quote.start)

        return max(
            (each for each in document.sentences if overlap(each) > 0), key=overlap, default=None
        )


def anchor(answer: schema.Answer, document: Document) -> str:
    """Content to store. It stays true if a later release numbers the sentences differently."""
    spans = [(sentence.quote.start, sentence.quote.end) for sentence in document.sentences]
    return AnchoredAnswer(**dict(answer), spans=spans).model_dump_json()


def proposed_facts(content: str, document: Document) -> Facts:
    """Raises ValueError for content that is not a reply.

    An impossible value or sentence number becomes a REJECTED doubt. A sentence that the model
    set aside becomes a MODEL_ONLY doubt: its word that the sentence holds no such fact.
    """
    answer = AnchoredAnswer.model_validate_json(content)
    stated, doubts = [], []
    for kind, entry, value_of in _entries(answer):
        if (sentence := answer.cited(entry, document)) is None:
            doubts.append(Doubt(Cause.REJECTED, kind))
            continue
        try:
            value = sentence.words if kind is kinds.PROMISE else value_of(entry)
        except ValueError:
            doubts.append(Doubt(Cause.REJECTED, kind, sentence.quote))
        else:
            stated.append(Fact(kind, value, sentence.quote, basis=Basis.MODEL))
    for aside in answer.set_aside:
        if sentence := answer.cited(aside, document):
            doubts += [
                Doubt(Cause.MODEL_ONLY, kind, sentence.quote) for kind in _TOPICS[aside.topic]
            ]
    return Facts(tuple(dict.fromkeys(stated)), tuple(dict.fromkeys(doubts)))


def _entries(
    answer: schema.Answer,
) -> Iterator[tuple[Kind[Any], schema.Cited, Callable[[Any], Any]]]:
    duplicates = [entry for entry in answer.settlement if entry.value == "duplicate"]
    movements = [entry for entry in answer.settlement if entry.value != "duplicate"]
    table: list[tuple[Kind[Any], list[Any], Callable[[Any], Any]]] = [
        (kinds.BOOKING_MODEL, answer.booking_model, _value),
        (kinds.GUEST_PAID, answer.guest_paid, _money),
        (kinds.AUTHORISED, answer.authorised, _money),
        (kinds.COMMISSION, answer.commission, _money),
        (kinds.DUPLICATE, duplicates, lambda entry: True),
        (kinds.MONEY_LEFT, movements, lambda entry: entry.value == "sent"),
        (kinds.REMITTED, answer.remitted, _money),
        (kinds.REMITTED_ON, answer.remitted_on, lambda entry: date.fromisoformat(entry.date)),
        (kinds.COMMISSION_TERM, answer.commission_term, _value),
        (kinds.PASS_THROUGH_WINDOW, answer.pass_through_window, _period),
        (kinds.CLAIM_WINDOW, answer.claim_window, _period),
        (kinds.CREDIT, answer.credits, _credit),
        (kinds.DEMAND, answer.demands, _demand),
        (kinds.PROMISE, answer.promises, str),
        (kinds.FLAG, answer.flags, _value),
    ]
    for kind, entries, value_of in table:
        yield from ((kind, entry, value_of) for entry in entries)


def _value(entry: schema.Collector | schema.Clause | schema.Alarm) -> object:
    return entry.value


def _money(entry: schema.Amount) -> Money:
    if not _FIGURE.fullmatch(entry.amount):
        raise ValueError(f"{entry.amount} is not a figure")
    return Money.of(entry.amount.replace(",", ""), entry.currency.upper())


def _period(entry: schema.Window) -> Period:
    if entry.unit == "weeks":
        return Period(entry.count * 7)
    return Period(entry.count, Unit(entry.unit))


def _credit(entry: schema.Payment) -> Credit:
    credit = partial(
        Credit, _money(entry), _line(entry.reference), on_guests_word=entry.guests_word
    )
    with suppress(ValueError):
        return credit(date.fromisoformat(entry.date or ""))
    return credit()


def _demand(entry: schema.Escalation) -> Demand:
    return Demand(_line(entry.approver), _line(entry.reason))


def _line(text: str | None) -> str:
    return " ".join((text or "").split())
