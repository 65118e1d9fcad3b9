import pytest

from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.kinds import CLAIM_WINDOW, COMMISSION_TERM, PASS_THROUGH_WINDOW
from ladder.periods import Period, Unit
from ladder.values import CommissionTerm
from tests.support.terms import needs_a_person, read


@pytest.mark.parametrize(
    ("clause", "days"),
    [
        ("Not later than 21 days after the Hotel remits, the Agent shall repay the Guest.", 21),
        ("After you've paid us, the guest is refunded in 14 days or fewer.", 14),
        ("The Agent must get it to the Guest inside a fortnight of the transfer.", 14),
        ("Refunds are passed on within thirty (30) days of settlement.", 30),
        ("agt to repay pax 28d from our wire", 28),
    ],
)
def test_time_to_pay_the_guest_is_the_pass_through_window(clause, days):
    facts = read(clause)
    [fact] = facts.of(PASS_THROUGH_WINDOW)
    assert fact.value == Period(days)
    assert fact.certainty >= SURE_ENOUGH_TO_CLAIM
    assert not facts.of(CLAIM_WINDOW)


@pytest.mark.parametrize(
    ("clause", "period"),
    [
        ("Short payments have to be flagged within 60 days of the payout.", Period(60)),
        ("We won't reopen a refund more than 120 days after you paid it.", Period(120)),
        ("Nothing may be claimed later than six months from payment.", Period(6, Unit.MONTHS)),
    ],
)
def test_time_to_complain_is_the_claim_window(clause, period):
    facts = read(clause)
    assert facts.agreed(CLAIM_WINDOW) == period
    assert not facts.of(PASS_THROUGH_WINDOW)


@pytest.mark.parametrize(
    "decoy",
    [
        "Item 2: Hotel to remit agreed refunds within 7 days.",
        "The Hotel shall settle commission invoices within 30 days of receipt.",
        "The Hotel shall remit refunds to the Agent within 10 days of authorising them.",
        "The Agent shall refund the Guest within 30 days of receiving the Guest's bank details.",
        "The Agent shall pay the Guest within 10 days of the Hotel's refund authorisation.",
        "The Agent shall acknowledge the remittance within 3 days.",
        "The Agent shall return unclaimed refunds to the Hotel 180 days after remittance.",
        "The Guest may complain to the Agent within 60 days of the remittance.",
        "The Agent shall pass refunds on promptly.",
        "Within 10 days of the remittance, the Hotel shall credit the Guest.",
        "The Guest will see the refund within 10 days of the Agent's payment.",
    ],
)
def test_a_decoy_is_no_window(decoy):
    facts = read(decoy)
    assert not facts.of(PASS_THROUGH_WINDOW)
    assert not facts.of(CLAIM_WINDOW)


def test_one_sentence_may_hold_every_term():
    facts = read(
        "They refund the guest within 21 days of our payment, no commission is kept on a "
        "cancellation, and we may claim within 90 days of that payment."
    )
    assert facts.agreed(PASS_THROUGH_WINDOW) == Period(21)
    assert facts.agreed(CLAIM_WINDOW) == Period(90)
    assert facts.agreed(COMMISSION_TERM) is CommissionTerm.REBATED


def test_a_guarantee_outranks_a_hope():
    facts = read(
        "We usually refund guests in 5 days, and always refund them within 20 days of your payment."
    )
    assert facts.values(PASS_THROUGH_WINDOW) == [Period(20)]


def test_a_window_with_no_stated_start_is_not_sure_enough_to_claim_on():
    [fact] = read("The Agent shall refund the Guest within 30 days.").of(PASS_THROUGH_WINDOW)
    assert fact.certainty < SURE_ENOUGH_TO_CLAIM


def test_a_limit_in_hours_is_unread():
    facts = read("The Agent shall pay the refund to the Guest within 72 hours of the remittance.")
    assert facts.unread(PASS_THROUGH_WINDOW)


def test_words_and_figures_that_disagree_are_a_conflict():
    facts = read("The Agent shall refund the Guest within thirty (21) days of the remittance.")
    assert facts.values(PASS_THROUGH_WINDOW) == [Period(30), Period(21)]


def test_the_intermediarys_name_does_not_sway_the_reading():
    clause = "Claim Jumper shall refund the Guest within 30 days of the remittance."
    [fact] = read(clause, parties=["Claim Jumper Tours Ltd"]).of(PASS_THROUGH_WINDOW)
    assert fact.certainty >= SURE_ENOUGH_TO_CLAIM


@pytest.mark.parametrize(
    "rider", ["(excluding weekends)", ", Saturdays, Sundays and holidays not being counted,"]
)
def test_days_that_skip_the_weekend_are_working_days(rider):
    facts = read(f"The Agent shall pay the Guest within 20 days {rider} of the remittance.")

    assert facts.agreed(PASS_THROUGH_WINDOW) == Period(20, Unit.WORKING_DAYS)


@pytest.mark.parametrize(
    "rider",
    [
        'In this agreement "days" means business days.',
        "A further 10 days of grace is allowed.",
        "In July and August the period is doubled.",
        "For this hotel, read 75 days.",
        "Or within 60 days, where the card has expired.",
    ],
)
def test_a_window_that_other_words_may_lengthen_is_not_claimed_on(rider):
    facts = read("The Agent shall pay the Guest within 20 days of the remittance.", rider)

    assert facts.values(PASS_THROUGH_WINDOW) == [Period(20)]
    assert needs_a_person(facts, PASS_THROUGH_WINDOW)


@pytest.mark.parametrize("joint", [", and", ";"])
def test_a_claim_window_may_borrow_its_unit_from_the_other(joint):
    facts = read(
        f"They have 21 days from payment to refund the guest{joint} we have 75 from it to claim."
    )
    assert facts.agreed(PASS_THROUGH_WINDOW) == Period(21)
    assert facts.agreed(CLAIM_WINDOW) == Period(75)


def test_a_period_to_wait_is_no_deadline():
    facts = read("The Agent shall not repay the Guest until 5 days after the remittance.")
    assert needs_a_person(facts, PASS_THROUGH_WINDOW)
