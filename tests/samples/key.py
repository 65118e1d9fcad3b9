"""The row that a planted case should produce under the default policy."""

from decimal import Decimal

from tests.samples.group import Commission
from tests.samples.mix import SCREEN_DAYS, State
from tests.samples.notes import Notes
from tests.samples.planting import PlantedCase
from tests.samples.wording import Clauses, Record

# Restated rather than read from the policy, so that a slip in either shows up as a difference.
ROUTES = {
    State.DUPLICATE: ("RC-DUP", "refund-clerk"),
    State.NOT_REMITTED: ("RC-INT", "treasury-desk"),
    State.COMMISSION_RETAINED: ("RC-CMT", "refund-clerk"),
    State.IN_FULL: ("RC-CLR", "refund-clerk"),
    State.SHORT: ("RC-SHT", "agency-recovery"),
    State.OVER: ("RC-OVR", "guest-relations"),
    State.WITHIN_TERMS: ("RC-WIN", "refund-clerk"),
    State.PAST_TERMS: ("RC-STK", "agency-recovery"),
    State.UNDETERMINED: ("none", "none"),
}


def key_row(case: PlantedCase, clauses: Clauses, record: Record, notes: Notes) -> dict[str, object]:
    register_code, queue = ROUTES[case.scenario.state]
    deadline = case.dates.claim_deadline
    return {
        "file": case.file_name,
        "case": case.reference,
        "as_of": case.as_of.isoformat(),
        "state": case.scenario.state.value,
        "face_reading": _face_reading(case).value,
        "register_code": register_code,
        "queue": queue,
        "action": "RECORD-CASE-AND-ROUTE",
        "demand_status": notes.demand_status,
        "evidence_quotes": _evidence_quotes(case, clauses, record),
        "guest_date_promise": notes.promise,
        "flags": sorted(notes.flags),
        "shortfall": f"{_shortfall(case):.2f}",
        "currency": case.hotel.currency,
        "claimable": f"{_claimable(case):.2f}",
        "claim_deadline": deadline.isoformat() if deadline else None,
        "tier": "house",
    }


def _face_reading(case: PlantedCase) -> State:
    if case.dates.remitted is None or case.scenario.state is State.DUPLICATE:
        return case.scenario.state
    if not case.credits:
        age = (case.as_of - case.dates.remitted).days
        return State.PAST_TERMS if age > SCREEN_DAYS else State.WITHIN_TERMS
    latest = case.credits[-1].amount
    if latest == case.authorised:
        return State.IN_FULL
    return State.SHORT if latest < case.authorised else State.OVER


def _shortfall(case: PlantedCase) -> Decimal:
    if not case.scenario.state.recoverable:
        return Decimal(0)
    return case.booking.gross - sum(credit.amount for credit in case.credits)


def _claimable(case: PlantedCase) -> Decimal:
    """The mix plants no shortfall under an agreement that lacks a commission clause."""
    if case.intermediary.commission is Commission.RETAINED:
        return max(_shortfall(case) - case.booking.commission, Decimal(0))
    return _shortfall(case)


def _evidence_quotes(case: PlantedCase, clauses: Clauses, record: Record) -> list[str]:
    net_rate = clauses.booking_model if case.intermediary.net_rate else None
    quotes: dict[State, tuple[str | None, ...]] = {
        State.DUPLICATE: (record.earlier_remittance,),
        State.NOT_REMITTED: (record.remittance,),
        State.COMMISSION_RETAINED: (clauses.commission,),
        State.IN_FULL: (*record.evidence, net_rate),
        State.SHORT: (*record.evidence, clauses.commission, net_rate),
        State.OVER: record.evidence,
        State.WITHIN_TERMS: (clauses.window, *record.evidence),
        State.PAST_TERMS: (clauses.window, *record.evidence),
        State.UNDETERMINED: (),
    }
    return [quote for quote in quotes[case.scenario.state] if quote]
