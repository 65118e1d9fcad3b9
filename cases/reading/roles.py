"""A document added to a case, read as the one part of a case file that its role stands for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cases.reading import builtin
from cases.reading.agreement import agreement_facts
from cases.reading.document import Document, Sentence
from cases.reading.layout import divide
from cases.reading.recheck import recheck
from cases.reading.running_text import sentences_of
from ladder import kinds
from ladder.facts import Doubt, Facts, Quote
from ladder.kinds import Kind, Part
from ladder.reasons import Cause

SUPPLIES: dict[Part, tuple[Kind[Any], ...]] = {
    Part.TERMS: kinds.TERMS,
    Part.SETTLEMENT: (kinds.MONEY_LEFT, kinds.REMITTED, kinds.REMITTED_ON, kinds.DUPLICATE),
    Part.EVIDENCE: (kinds.CREDIT,),
    Part.NOTES: (kinds.DEMAND, kinds.PROMISE),
}
_REFERENCES = (kinds.CASE_REFERENCE, kinds.BOOKING_REFERENCE, kinds.AUTHORISATION_REFERENCE)


def read_as(part: Part, text: str, known: Facts, subject: str = "") -> Facts:
    """`known` are the case's facts so far. A flag counts in any document but an agreement."""
    if part is Part.TERMS:
        return agreement_facts(text)
    document = _with_details(text, _sentences(text, part), known)
    read = recheck(document, builtin.read(document))
    allowed = (*SUPPLIES[part], kinds.FLAG)
    stated = tuple(
        fact for fact in read.stated if fact.kind in allowed and _within(fact.quote, text)
    )
    doubts = [
        doubt
        for doubt in read.doubts
        if doubt.kind in allowed and (doubt.quote is None or _within(doubt.quote, text))
    ]
    if part is not Part.NOTES and not _names_the_case(f"{subject}\n{text}", known):
        given = (fact for fact in stated if fact.kind is not kinds.FLAG)
        doubts += (Doubt(Cause.CASE_NOT_NAMED, fact.kind, fact.quote) for fact in given)
    return Facts(stated, tuple(doubts))


def _sentences(text: str, part: Part) -> list[Sentence]:
    """A document with a case file's headings keeps them, so its notes never pass for records."""
    divided = divide(text)
    if divided.has_headings:
        return divided.part(part, Part.NOTES)
    return list(sentences_of(text, part))


def _with_details(text: str, sentences: list[Sentence], known: Facts) -> Document:
    """The readers need the case's parties, figures and year. Put last, they move nothing."""
    for part, line in _details(known):
        start = len(text) + 1
        text += f"\n{line}"
        sentences.append(Sentence(0, Quote(line, start, len(text)), part))
    numbered = (replace(each, number=number) for number, each in enumerate(sentences, start=1))
    return Document(text, tuple(numbered))


def _details(known: Facts) -> Iterator[tuple[Part, str]]:
    authorised = known.latest(kinds.AUTHORISED)
    fields = {
        "Booking": known.latest(kinds.BOOKING_REFERENCE),
        "Authorisation": known.latest(kinds.AUTHORISATION_REFERENCE),
        "Intermediary": known.latest(kinds.INTERMEDIARY_NAME),
        "Guest": known.latest(kinds.GUEST_NAME),
        "Booking model": known.agreed(kinds.BOOKING_MODEL),
        "Currency": authorised and authorised.currency,
        "Guest paid": known.agreed(kinds.GUEST_PAID),
        "Amount authorised": known.agreed(kinds.AUTHORISED),
        "Commission": known.agreed(kinds.COMMISSION),
    }
    yield from ((Part.HEADER, f"{label}: {value}") for label, value in fields.items() if value)
    if day := known.latest(kinds.AUTHORISED_ON):
        yield Part.AUTHORISATION, f"The refund was authorised on {day}."


def _within(quote: Quote | None, text: str) -> bool:
    return quote is not None and quote.end <= len(text)


def _names_the_case(text: str, known: Facts) -> bool:
    references = (reference for kind in _REFERENCES for reference in known.values(kind))
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text, re.I) for each in references)
