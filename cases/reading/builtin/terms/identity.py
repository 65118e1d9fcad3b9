"""Which agreement this is, and under which booking model."""

import re
from collections.abc import Iterator, Sequence

from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier import classifier
from cases.values.mentions.periods import period_mentions
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_ROUTE
from ladder.facts import Fact
from ladder.values import BookingModel

_REFERENCE = re.compile(
    r"(?<![\w/-])[A-Z]{1,8}(?:[/-][A-Z]{1,8}){0,3}(?:[/-]|\d)\d{2}(?:[/-]?[A-Z\d])*\b"
)
_LEAD_IN = 3


def find_reference(passages: Sequence[Passage]) -> Iterator[Fact[str]]:
    """The first reference in the terms that is not said to be some other document's."""
    for sentence in (passage.sentence for passage in passages):
        line = sentence.words
        for match in _REFERENCE.finditer(line):
            lead_in = " ".join(line[: match.start()].rsplit(maxsplit=_LEAD_IN)[-_LEAD_IN:])
            verdict = classifier("references").classify(lead_in)
            if verdict.label == "agreement":
                certainty = round(verdict.probability, 2)
                yield Fact(kinds.AGREEMENT_REFERENCE, match[0], sentence.quote, certainty)
                return


def find_booking_model(passages: Sequence[Passage]) -> list[Fact[BookingModel]]:
    """An agreement that covers both models states neither, and nor does a time limit."""
    facts = [
        Fact(kinds.BOOKING_MODEL, model, passage.sentence.quote, round(chance, 2))
        for passage in passages
        if not period_mentions(passage.text)
        for model in BookingModel
        if (chance := classifier("collection").classify(passage.text)[model])
        >= SURE_ENOUGH_TO_ROUTE
    ]
    is_agreed = len({fact.value for fact in facts}) == 1
    return [max(facts, key=lambda fact: fact.certainty)] if is_agreed else []
