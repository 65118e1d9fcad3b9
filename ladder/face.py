"""What a plain refund screen shows. It reads no clause, and it always has an answer."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from ladder import kinds
from ladder.evidence import standing_credits
from ladder.facts import Facts
from ladder.money import Money, decimal_places
from ladder.states import State
from ladder.values import Credit


@dataclass(frozen=True, slots=True)
class Face:
    state: State
    shortfall: Money | None = None
    turns_late_on: date | None = None


def read_face(facts: Facts, screen_days: int, as_of: date) -> Face:
    if facts.latest(kinds.DUPLICATE):
        return Face(State.DUPLICATE)
    if facts.latest(kinds.MONEY_LEFT) is False:
        return Face(State.NOT_REMITTED)
    remitted = facts.latest(kinds.REMITTED) or facts.latest(kinds.AUTHORISED)
    credits = list(dict.fromkeys(fact.value for fact in standing_credits(facts.of(kinds.CREDIT))))
    if credits and remitted:
        return _compare(remitted, _latest(credits).amount.amount)
    remitted_on = facts.latest(kinds.REMITTED_ON)
    late_on = remitted_on and remitted_on + timedelta(days=screen_days + 1)
    if late_on and as_of >= late_on:
        return Face(State.PAST_TERMS, remitted)
    return Face(State.WITHIN_TERMS, remitted, late_on)


def _latest(credits: list[Credit]) -> Credit:
    """By date where all are dated; otherwise the file's order is the only clue."""
    if all(credit.credited_on for credit in credits):
        return max(reversed(credits), key=lambda credit: credit.credited_on or date.min)
    return credits[-1]


def _compare(remitted: Money, printed: Decimal) -> Face:
    """A screen compares bare figures, whatever their currencies."""
    if printed == remitted.amount:
        return Face(State.PASSED_IN_FULL)
    if printed > remitted.amount:
        return Face(State.OVER)
    gap = (remitted.amount - printed).scaleb(decimal_places(remitted.currency))
    return Face(State.SHORT, Money(int(gap.to_integral_value(ROUND_HALF_UP)), remitted.currency))
