"""The house format's fields and its plainly worded settlement and evidence."""

import re
from collections.abc import Iterator
from typing import Any

from cases.reading.layout.fields import Label, field_of
from ladder import kinds
from ladder.document import Document
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.mentions.amounts import amounts_in
from ladder.mentions.dates import dates_in
from ladder.values import BookingModel, Credit

_AMOUNTS = {
    Label.GUEST_PAID: kinds.GUEST_PAID,
    Label.AUTHORISED: kinds.AUTHORISED,
    Label.COMMISSION: kinds.COMMISSION,
    Label.REMITTED: kinds.REMITTED,
}
_NAMED = {
    Label.PROPERTY: (kinds.PROPERTY_NAME, kinds.PROPERTY_CODE),
    Label.INTERMEDIARY: (kinds.INTERMEDIARY_NAME, kinds.INTERMEDIARY_CODE),
}
_REFERENCE = re.compile(r"\b[A-Z]+-[\w-]*\d")


def read_records(document: Document) -> Iterator[Fact[Any]]:
    for sentence in document.sentences:
        for kind, value in _stated(sentence.words, sentence.part):
            if sentence.part in kind.parts:
                yield Fact(kind, value, sentence.quote)


def _stated(words: str, part: Part | None) -> Iterator[tuple[kinds.Kind[Any], Any]]:
    field, days, references = field_of(words), dates_in(words), _REFERENCE.findall(words)
    if field and field.label:
        yield from _in_field(field.label, field.value)
    elif part is Part.HEADER:
        yield from ((kinds.CASE_REFERENCE, reference) for reference in references[:1])
    elif part is Part.AUTHORISATION:
        yield from ((kinds.AUTHORISATION_REFERENCE, reference) for reference in references[:1])
        yield from ((kinds.AUTHORISED_ON, day) for day in days)
    elif part is Part.SETTLEMENT:
        yield from _in_settlement(words)
    elif part is Part.EVIDENCE:
        for amount in amounts_in(words):
            yield kinds.CREDIT, Credit(amount, "".join(references[:1]), min(days, default=None))
    elif lag := re.search(r"(\d+) day", words):
        yield kinds.INTAKE_LAG, int(lag[1])


def _in_settlement(words: str) -> Iterator[tuple[kinds.Kind[Any], Any]]:
    if re.search(r"\b(already|earlier|second)\b", words):
        yield kinds.DUPLICATE, True
    elif re.search(r"\b(no|not|nothing)\b", words, re.I):
        yield kinds.MONEY_LEFT, False
    elif days := dates_in(words):
        yield kinds.MONEY_LEFT, True
        yield kinds.REMITTED_ON, days[0]


def _in_field(label: Label, value: str) -> Iterator[tuple[kinds.Kind[Any], Any]]:
    if label in _AMOUNTS:
        yield from ((_AMOUNTS[label], amount) for amount in amounts_in(value))
    elif label in _NAMED and (named := re.fullmatch(r"(.+) \((.+)\)", value)):
        yield from zip(_NAMED[label], named.groups(), strict=True)
    elif label is Label.PERIOD:
        yield kinds.PERIOD, value
    elif label is Label.GUEST:
        yield kinds.GUEST_NAME, value
    elif label is Label.BOOKING:
        yield kinds.BOOKING_REFERENCE, value.partition(",")[0]
    elif label is Label.BOOKING_MODEL:
        yield from ((kinds.BOOKING_MODEL, model) for model in BookingModel if model in value)
