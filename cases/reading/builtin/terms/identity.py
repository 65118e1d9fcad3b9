"""Which agreement this is, and under which booking model."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cases.reading.builtin.terms.findings import LIKELY, SURE
from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier.vocabulary import Word, senses_of, vocabulary
from cases.reading.document import Sentence
from ladder import kinds
from ladder.facts import Fact
from ladder.values import BookingModel

_REFERENCE = re.compile(
    r"(?<![\w/-])[A-Z]{1,8}(?:[/-][A-Z]{1,8}){0,3}(?:[/-]|\d)\d{2}(?:[/-]?[A-Z\d])*\b"
)
_OTHER_DOCUMENT = re.compile(
    r"(?:amendment|addendum|booking|letter|variation)\W+(?:\w+\W+)?$", re.I
)
_LEAD_IN = 30
_NAMED = {
    "property_collect": BookingModel.PROPERTY_COLLECT,
    "agency_collect": BookingModel.AGENCY_COLLECT,
}
_COLLECTOR = {
    "property": BookingModel.PROPERTY_COLLECT,
    "intermediary": BookingModel.AGENCY_COLLECT,
}


def find_reference(sentences: Sequence[Sentence]) -> Iterator[Fact[str]]:
    """The first reference in the terms that is not said to be some other document's."""
    for sentence in sentences:
        line = sentence.words
        for match in _REFERENCE.finditer(line):
            if not _OTHER_DOCUMENT.search(line, max(match.start() - _LEAD_IN, 0), match.start()):
                yield Fact(kinds.AGREEMENT_REFERENCE, match[0], sentence.quote, LIKELY)
                return


def find_booking_model(passages: Sequence[Passage]) -> list[Fact[BookingModel]]:
    """An agreement may cover both models. Then only what it says of this booking counts."""
    general: list[Fact[BookingModel]] = []
    particular: list[Fact[BookingModel]] = []
    for passage in passages:
        words = vocabulary("grammar", "parties", "collection").read(passage.text)
        senses = senses_of(words)
        if senses.isdisjoint({"pay", "collect", *_NAMED}):
            continue
        found = particular if "this_booking" in senses else general
        found += (
            Fact(kinds.BOOKING_MODEL, model, passage.sentence.quote, certainty)
            for model, certainty in _models(words)
        )
    facts = particular or general
    return facts[:1] if len({fact.value for fact in facts}) == 1 else []


def _models(words: Sequence[Word]) -> Iterator[tuple[BookingModel, float]]:
    """A model is named, or shown by "the guest pays X" or "X charges the guest"."""
    telling = [word for word in words if not word.means("filler")]
    for before, word in pairwise([Word(""), *telling]):
        if not before.means("negation"):
            yield from ((model, SURE) for sense, model in _NAMED.items() if word.means(sense))
    for subject, verb, other in zip(telling, telling[1:], telling[2:], strict=False):
        for party, model in _COLLECTOR.items():
            is_paid = subject.means("guest") and verb.means("pay") and other.means(party)
            collects = subject.means(party) and verb.means("collect") and other.means("guest")
            if is_paid or collects:
                yield model, LIKELY
