import pytest

from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.kinds import COMMISSION_TERM
from ladder.values import CommissionTerm
from tests.support.terms import needs_a_person, read

RETAINED, REBATED = CommissionTerm.RETAINED, CommissionTerm.REBATED


@pytest.mark.parametrize(
    ("clause", "term"),
    [
        ("If a booking is cancelled, the Agent may keep its commission.", RETAINED),
        ("A cancelled booking still earns us our commission.", RETAINED),
        ("There is no rebate of commission if the booking is cancelled.", RETAINED),
        ("Our commission isn't affected by cancellations.", RETAINED),
        ("Guests who cancel receive the room price minus our 15%.", RETAINED),
        ("Rule No. 4 lets the Agent keep its commission on a cancellation.", RETAINED),
        ("The Agent keeps only its commission when a stay is cancelled.", RETAINED),
        ("The Agent shall not, on any cancellation, retain commission from a refund.", REBATED),
        ("The Agent shall neither charge nor retain commission on a cancelled booking.", REBATED),
        ("A cancelled booking earns us no commission.", REBATED),
        ("Any commission retained on a booking that is cancelled must be refunded.", REBATED),
        ("The Agent's entitlement to its fee ceases when the Guest cancels.", REBATED),
        ("We pay commission only for nights actually stayed.", REBATED),
    ],
)
def test_a_plain_clause_is_sure_enough_to_claim_on(clause, term):
    [fact] = read(clause).of(COMMISSION_TERM)
    assert (fact.value, fact.quote.text) == (term, clause)
    assert fact.certainty >= SURE_ENOUGH_TO_CLAIM


@pytest.mark.parametrize(
    ("clause", "term"),
    [
        ("On a cancellation the Hotel may keep the commission.", REBATED),
        ("Commission is retained by the Agent unless the booking is cancelled.", REBATED),
        ("We keep our commission as long as the guest doesn't cancel.", REBATED),
        ("The Agent keeps commission on a no-show, but returns it on a cancellation.", REBATED),
        ("The Agent may reimburse itself its commission on a cancellation.", RETAINED),
        ("The Operator may recover its commission from the refund.", RETAINED),
        ("If the booking is cancelled, our commission goes away.", REBATED),
        ("Any deduction of commission from a refund is excluded.", REBATED),
        ("No commission accrues over cancelled or refunded nights.", REBATED),
        ("The Agent may reduce the refund by its commission and by nothing else.", RETAINED),
        ("The Agent shall not reduce the sum refunded by its commission.", REBATED),
        ("Commission is excluded from the refund.", RETAINED),
        ("The Agent shall not omit to hand back its commission on a cancellation.", REBATED),
        ("It is a breach for the Agent to deduct commission from a refund.", REBATED),
        ("The Guest forfeits the commission on cancelling.", RETAINED),
    ],
)
def test_the_party_and_the_occasion_can_turn_a_verb_around(clause, term):
    assert read(clause).values(COMMISSION_TERM) == [term]


@pytest.mark.parametrize(
    "clause",
    [
        "Commission paid on a cancelled booking shall be escheated.",
        "Half the commission is returned on a cancellation.",
        "Our agreement with another agency rebates commission on cancellations.",
        "Commission is kept if the guest cancels within 7 days of arrival.",
        "On cancellation, commission follows the custom of the trade.",
    ],
)
def test_a_clause_that_is_not_plain_goes_to_a_person(clause):
    assert needs_a_person(read(clause), COMMISSION_TERM)


@pytest.mark.parametrize(
    "clause",
    [
        "Commission of 12% is due on each completed stay.",
        "The Agent keeps its commission on no-shows.",
        "If the Hotel cancels a booking, commission remains payable.",
        "The contract is silent on commission after a cancellation.",
    ],
)
def test_a_clause_on_something_else_says_nothing(clause):
    facts = read(clause)
    assert not facts.stated
    assert not facts.doubts


def test_clauses_that_conflict_are_both_stated():
    facts = read("We keep our fee if you cancel.", "Our fee is refunded on a cancellation.")
    assert facts.values(COMMISSION_TERM) == [RETAINED, REBATED]


def test_a_denial_reaches_every_verb_of_a_list():
    clause = "The Agent need not refund, rebate or credit its commission on a cancellation."

    [fact] = read(clause).of(COMMISSION_TERM)

    assert fact.value is CommissionTerm.RETAINED
    assert fact.certainty >= SURE_ENOUGH_TO_CLAIM


def test_an_extract_with_a_clause_that_cannot_be_placed_is_not_taken_for_silent():
    facts = read("The Agent may first take what is due to it under clause 5.")
    assert needs_a_person(facts, COMMISSION_TERM)
