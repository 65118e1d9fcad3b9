"""The ladder's one entry point: facts, a policy and a date in; a decision out."""

from datetime import date, timedelta

from ladder import kinds
from ladder.assurance import assess
from ladder.commission import known_commission
from ladder.decision import Decision
from ladder.demands import demand_status, was_wrongfully_demanded
from ladder.due_to_property import due_to_property
from ladder.evidence import days_reported_paid
from ladder.exposure import project_recovery, unclaimed
from ladder.face import Face, read_face
from ladder.facts import Facts
from ladder.kinds import Kind
from ladder.money import Money
from ladder.periods import Period
from ladder.policy import Policy
from ladder.reasons import Cause, Reason
from ladder.rungs import Climb
from ladder.states import State
from ladder.values import CommissionTerm

# Stored with each determination. Raise it when the same facts could give another decision.
LADDER_VERSION = 3

_NO_WINDOW = Reason(Cause.MISSING, kinds.PASS_THROUGH_WINDOW.name)


def decide(facts: Facts, policy: Policy, as_of: date) -> Decision:
    climb = Climb(facts, as_of)
    route = policy.routes[climb.state]
    face = read_face(facts, policy.screen_days, as_of)
    assurance = assess(facts, climb, as_of)
    obstacles = (climb.obstacle,) if climb.obstacle else ()
    shortfall = _shortfall(climb)
    window_ends_on = _last_day(facts, kinds.PASS_THROUGH_WINDOW, facts.agreed(kinds.LAST_PART_ON))
    claim_deadline = _last_day(facts, kinds.CLAIM_WINDOW)
    reference = facts.latest(kinds.CASE_REFERENCE)
    due, flags = due_to_property(facts, climb.state), tuple(sorted(facts.values(kinds.FLAG)))
    cannot_be_confirmed = (
        climb.obstacle == _NO_WINDOW
        and facts.agreed(kinds.REMITTED_ON) is not None
        and facts.agreed(kinds.CONFIRMS_PAYMENTS) is False
    )
    return Decision(
        case=reference and reference.upper(),
        state=climb.state,
        trace=tuple(climb.trace),
        evidence_quote=climb.quote,
        register_code=route.code,
        queue=route.desk,
        service_days=route.service_days,
        confidence=assurance.confidence,
        reasons=tuple(dict.fromkeys(obstacles + assurance.misgivings)),
        requires_human=bool(assurance.misgivings),
        face_reading=face.state,
        screen_shortfall=face.shortfall,
        currency=_currency(facts),
        owed=climb.owed,
        credited=climb.credited,
        shortfall=shortfall,
        claimable=shortfall and _claimable(facts, climb, shortfall),
        due_to_property=due,
        is_against_net=climb.is_against_net,
        may_be_watched=cannot_be_confirmed and not (assurance.misgivings or due or flags),
        exposure=project_recovery(facts, shortfall, route.service_days, claim_deadline)
        if shortfall
        else unclaimed(climb.state, face.shortfall),
        window_ends_on=window_ends_on,
        claim_deadline=claim_deadline,
        changes_on=_next_change(facts, climb.state, face, window_ends_on, as_of),
        demand_status=demand_status(facts),
        wrongfully_demanded=was_wrongfully_demanded(facts, as_of),
        guest_date_promise=facts.latest(kinds.PROMISE),
        flags=flags,
    )


def _currency(facts: Facts) -> str | None:
    amounts = map(facts.latest, (kinds.AUTHORISED, kinds.REMITTED, kinds.GUEST_PAID))
    return next((money.currency for money in amounts if money), None)


def _shortfall(climb: Climb) -> Money | None:
    if not (climb.state.is_recoverable and climb.owed):
        return None
    return climb.owed - climb.credited if climb.credited else climb.owed


def _claimable(facts: Facts, climb: Climb, shortfall: Money) -> Money | None:
    term = facts.agreed(kinds.COMMISSION_TERM)
    if term is CommissionTerm.REBATED or climb.is_against_net:
        return shortfall
    commission = climb.mark_up or (climb.owed and known_commission(facts, climb.owed))
    if term is CommissionTerm.RETAINED and commission:
        return (shortfall - commission).at_least_zero()
    return None


def _last_day(facts: Facts, window: Kind[Period], not_before: date | None = None) -> date | None:
    period, remitted_on = facts.agreed(window), facts.agreed(kinds.REMITTED_ON)
    if not (period and remitted_on and facts.agreed(kinds.MONEY_LEFT)):
        return None
    start = max(remitted_on, not_before or date.min)
    return period.last_day(start, facts.agreed(kinds.COUNTRY), facts.agreed(kinds.WEEKEND))


def _next_change(
    facts: Facts, state: State, face: Face, window_ends_on: date | None, as_of: date
) -> date | None:
    """The first day on which these same facts give another decision."""
    turning_days = [
        face.turns_late_on,
        *days_reported_paid(facts),
        *map(facts.agreed, (kinds.REMITTED_ON, kinds.LAST_PART_ON, kinds.AUTHORISED_ON)),
    ]
    if state is State.WITHIN_TERMS and window_ends_on:
        turning_days.append(window_ends_on + timedelta(days=1))
    return min((day for day in turning_days if day and day > as_of), default=None)
