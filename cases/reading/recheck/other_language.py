"""A document wholly in a language that only the model reads."""

from dataclasses import replace

from cases.reading.document import Document
from cases.reading.recheck.grounding import DECIDING, ground
from cases.reading.recheck.weighing import MODEL_ALONE
from ladder import kinds
from ladder.facts import Doubt, Facts
from ladder.reasons import Cause

# Whatever else the built-in reader found there is an accident of spelling.
_IN_ANY_LANGUAGE = (
    kinds.CASE_REFERENCE,
    kinds.BOOKING_REFERENCE,
    kinds.AUTHORISATION_REFERENCE,
    kinds.FLAG,
)


def language_unread(document: Document) -> str | None:
    """The name of the language, if the document is marked as wholly in another."""
    marks = (each for each in document.doubts if each.cause is Cause.OTHER_LANGUAGE)
    return next((each.detail for each in marks if not (each.kind or each.quote)), None)


def recheck_translated(document: Document, language: str, built_in: Facts, model: Facts) -> Facts:
    """The state follows the model, and a person checks it. With no model, nothing is decided."""
    ours = Facts(tuple(fact for fact in built_in.stated if fact.kind in _IN_ANY_LANGUAGE))
    theirs = ground(document, model, [Doubt(Cause.OTHER_LANGUAGE, detail=language)])
    if not any(fact.kind in DECIDING for fact in theirs.stated):
        # The ladder asks first about a duplicate, which would make an odd reason to give.
        needed = (kind for kind in DECIDING if kind not in {kinds.DUPLICATE, kinds.COMMISSION_RATE})
        unread = (Doubt(Cause.OTHER_LANGUAGE, kind, detail=language) for kind in needed)
        flags = [
            fact for fact in theirs.of(kinds.FLAG) if fact.value not in ours.values(kinds.FLAG)
        ]
        return Facts((*ours.stated, *flags), (*unread, Doubt(Cause.NO_HEADINGS)))
    added = (
        replace(fact, certainty=MODEL_ALONE)
        for fact in theirs.stated
        if fact.kind.repeats or not ours.of(fact.kind)
    )
    unread = (each for each in theirs.doubts if each.kind in DECIDING and each.cause.leaves_unread)
    return Facts((*ours.stated, *added), (Doubt(Cause.TRANSLATED, detail=language), *unread))
