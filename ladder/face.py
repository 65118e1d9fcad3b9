"""What a plain refund screen shows. It reads no clause, and it always has an answer."""

from dataclasses import dataclass
from datetime import date, timedelta

from ladder import kinds
from ladder.evidence import add_up, distinct_credits, standing_credits
from ladder.facts import Facts
from ladder.money import Money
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
        parts = [fact.value for fact in distinct_credits(facts.of(kinds.CREDIT))]
        return _compare(remitted, parts if add_up(parts, facts) else [_latest(credits)])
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


def _compare(remitted: Money, credits: list[Credit]) -> Face:
    """A screen compares bare figures, whatever their currencies."""
    printed = sum(credit.amount.amount for credit in credits)
    if printed == remitted.amount:
        state = State.PASSED_IN_FULL
    else:
        state = State.OVER if printed > remitted.amount else State.SHORT
    comparable = [each.worth for each in credits if each.worth.currency == remitted.currency]
    gap = remitted - sum(comparable, Money(0, remitted.currency))
    return Face(state, gap if gap.minor > 0 else None)
