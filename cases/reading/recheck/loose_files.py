"""When a file without headings may be routed without a person."""

from dataclasses import replace

from cases.reading.recheck.grounding import DECIDING
from cases.reading.recheck.places import overlap
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.facts import Basis, Doubt, Facts
from ladder.reasons import Cause
from ladder.values import Flag

# A memo repeats these, so the readers may cite different sentences for them.
_PARTICULARS = (kinds.BOOKING_MODEL, kinds.GUEST_PAID, kinds.AUTHORISED, kinds.COMMISSION)
_NO_HEADINGS = Doubt(Cause.NO_HEADINGS)
# Only a claim consults the claim window, so a doubt about it stops claims and nothing else.
_BEFORE_ANY_CLAIM = Doubt(Cause.NO_HEADINGS, kinds.CLAIM_WINDOW)


def trust_agreed_parts(facts: Facts, model: Facts) -> Facts:
    """Two readers that took the same sentences for the records have confirmed the parts."""
    if _NO_HEADINGS not in facts.doubts or not _read_alike(facts, model):
        return facts
    return Facts(
        tuple(
            replace(fact, certainty=min(fact.certainty, SURE_ENOUGH_TO_CLAIM))
            for fact in facts.stated
        ),
        tuple(_BEFORE_ANY_CLAIM if doubt == _NO_HEADINGS else doubt for doubt in facts.doubts),
    )


def _read_alike(facts: Facts, model: Facts) -> bool:
    someone_is_pushing = Flag.FORBIDDEN_REQUEST in facts.values(kinds.FLAG)
    if someone_is_pushing or any(doubt.kind in DECIDING for doubt in facts.doubts):
        return False
    return bool(facts.of(kinds.MONEY_LEFT)) and all(
        fact.basis is Basis.CODE
        and any(
            overlap(fact.quote, theirs.quote)
            or (fact.kind in _PARTICULARS and fact.value == theirs.value)
            for theirs in model.of(fact.kind)
        )
        for fact in facts.stated
        if fact.kind in DECIDING
    )
