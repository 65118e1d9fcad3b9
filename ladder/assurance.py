"""How far a result can be trusted, judged by the facts on which it rests."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ladder import kinds
from ladder.evidence import days_reported_paid, standing_credits
from ladder.facts import Basis, Facts
from ladder.kinds import Kind
from ladder.reasons import Cause, Reason
from ladder.rungs import Climb
from ladder.states import State
from ladder.values import CommissionTerm

# A claim on a partner needs a surer reading than a row that gives a claim up.
SURE_ENOUGH_TO_CLAIM = 0.9
SURE_ENOUGH_TO_ROUTE = 0.7
CONFIDENCE_IN_DOUBT = 0.5
# Paperwork may follow the money by this long.
AUTHORISED_LATE = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Assurance:
    confidence: float
    misgivings: tuple[Reason, ...]


def assess(facts: Facts, climb: Climb, as_of: date) -> Assurance:
    """A result is as sure as the least sure fact behind it."""
    deciding = climb.relied_on
    if climb.state.is_recoverable:
        deciding += _shaping_the_claim(facts)
    certainty = {
        kind: _certainty(facts, kind) for kind in dict.fromkeys(deciding) if facts.of(kind)
    }
    doubts = (
        doubt
        for doubt in facts.doubts
        if climb.state.is_recoverable or doubt.cause is not Cause.STRAY_REMARK
    )
    doubted = [
        *(doubt.reason for doubt in doubts if doubt.kind is None or doubt.kind in deciding),
        *_impossible_dates(facts, as_of),
        *_short_remittance(facts, climb),
    ]
    confidence = min([*certainty.values(), CONFIDENCE_IN_DOUBT if doubted else 1.0])
    misgivings = (*doubted, *_weak_facts(facts, certainty, climb.state))
    return Assurance(round(confidence, 2), tuple(dict.fromkeys(misgivings)))


def _shaping_the_claim(facts: Facts) -> list[Kind[Any]]:
    """The facts that set how much may be asked for, and by when."""
    shaping: list[Kind[Any]] = [kinds.COMMISSION_TERM, kinds.CLAIM_WINDOW, kinds.REMITTED_ON]
    if CommissionTerm.RETAINED in facts.values(kinds.COMMISSION_TERM):
        shaping.append(kinds.COMMISSION)
    return shaping


def _certainty(facts: Facts, kind: Kind[Any]) -> float:
    """Each value is as sure as its best witness, and the kind as sure as its weakest value."""
    return min(
        max(fact.certainty for fact in facts.of(kind) if fact.value == value)
        for value in facts.values(kind)
    )


def _weak_facts(facts: Facts, certainty: dict[Kind[Any], float], state: State) -> Iterator[Reason]:
    enough = SURE_ENOUGH_TO_CLAIM if state.is_recoverable else SURE_ENOUGH_TO_ROUTE
    for kind, sure in certainty.items():
        vouched = {fact.value for fact in facts.of(kind) if fact.basis is not Basis.MODEL}
        if (state.is_recoverable or state.clears) and vouched != set(facts.values(kind)):
            yield Reason(Cause.MODEL_ONLY, kind.name)
        elif sure < enough:
            yield Reason(Cause.LOW_CONFIDENCE, kind.name)


def _impossible_dates(facts: Facts, as_of: date) -> Iterator[Reason]:
    """What cannot be so, until a person vouches for it."""
    authorised_on = facts.agreed(kinds.AUTHORISED_ON)
    remitted_on = facts.agreed(kinds.REMITTED_ON) if facts.agreed(kinds.MONEY_LEFT) else None
    days = {
        kinds.AUTHORISED_ON: authorised_on,
        kinds.REMITTED_ON: remitted_on,
        kinds.LAST_PART_ON: remitted_on and facts.agreed(kinds.LAST_PART_ON),
    }
    for dated, day in days.items():
        if day and day > as_of and not _vouched_for(facts, dated):
            yield Reason(Cause.FUTURE_DATE, dated.name)
    if any(day > as_of for day in days_reported_paid(facts)):
        yield Reason(Cause.FUTURE_DATE, kinds.CREDIT.name)
    if authorised_on is None or authorised_on > as_of:
        return
    earliest = authorised_on - AUTHORISED_LATE
    if remitted_on and remitted_on < earliest and not _vouched_for(facts, kinds.REMITTED_ON):
        yield Reason(Cause.BEFORE_AUTHORISATION, kinds.REMITTED_ON.name)
    for credit in standing_credits(facts.of(kinds.CREDIT)):
        if (credit.value.credited_on or earliest) < earliest and credit.basis is not Basis.PERSON:
            yield Reason(Cause.BEFORE_AUTHORISATION, kinds.CREDIT.name)


def _short_remittance(facts: Facts, climb: Climb) -> Iterator[Reason]:
    """The rules accept it on a net rate, and a clerk would query it."""
    remitted, authorised = facts.agreed(kinds.REMITTED), facts.agreed(kinds.AUTHORISED)
    if (
        climb.state.is_recoverable
        and remitted
        and authorised
        and remitted.minor < authorised.minor
        and not _vouched_for(facts, kinds.REMITTED)
    ):
        yield Reason(Cause.LESS_THAN_AUTHORISED)


def _vouched_for(facts: Facts, kind: Kind[Any]) -> bool:
    return any(fact.basis is Basis.PERSON for fact in facts.of(kind))
