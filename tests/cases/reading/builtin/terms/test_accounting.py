import pytest

from ladder.kinds import CLAIM_WINDOW, COMMISSION_TERM, PASS_THROUGH_WINDOW
from ladder.reasons import Cause
from tests.support.terms import needs_a_person, read

CLAUSES = {
    COMMISSION_TERM: "No commission is due on cancelled bookings",
    PASS_THROUGH_WINDOW: "The Agent shall pay the Guest within 21 days of the Hotel's remittance",
    CLAIM_WINDOW: "The Hotel may claim within 90 days of its remittance",
}
# None of these is among the example sentences.
RIDERS = [
    " unless the regional director rules differently",
    " if the itinerary included a flight",
    ", except over the carnival weekend",
    " where the lead passenger is a minor",
    ", contingent on a satisfactory site inspection",
    ", lunar new year aside",
    " while the exchange controls remain lifted",
    ", for cruise extensions only",
]


@pytest.mark.parametrize("kind", CLAUSES)
def test_a_plain_clause_needs_nobody(kind):
    facts = read(f"{CLAUSES[kind]}.")
    assert facts.agreed(kind)
    assert not needs_a_person(facts, kind)


@pytest.mark.parametrize("rider", RIDERS)
@pytest.mark.parametrize("kind", CLAUSES)
def test_a_clause_with_a_rider_needs_a_person(kind, rider):
    assert needs_a_person(read(f"{CLAUSES[kind]}{rider}."), kind)


def test_the_person_is_shown_the_part_that_was_not_accounted_for():
    [doubt] = read(f"{CLAUSES[CLAIM_WINDOW]}, lunar new year aside.").doubts
    assert (doubt.cause, doubt.detail) == (Cause.UNACCOUNTED, "lunar new year aside")


@pytest.mark.parametrize("kind", CLAUSES)
def test_the_next_sentence_may_hold_the_exception(kind):
    assert needs_a_person(read(f"{CLAUSES[kind]}.", "This does not apply to tour series."), kind)
