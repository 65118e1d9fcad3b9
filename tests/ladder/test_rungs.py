from datetime import date

import pytest

from ladder import kinds
from ladder.facts import Fact, Quote
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.states import State
from ladder.values import BookingModel, CommissionTerm, Credit
from tests.support.planted_facts import advice, decided, eur, reasons

RETAINED = CommissionTerm.RETAINED
NET_RATE = {
    "booking_model": BookingModel.AGENCY_COLLECT,
    "authorised": eur(450),
    "remitted": eur(450),
}


def test_rp1_a_duplicate_outranks_every_later_rung():
    decision = decided(duplicate=True, credit=advice(100), commission_term=None)
    assert decision.state is State.DUPLICATE
    assert [step.rule for step in decision.trace] == ["RP-1"]


def test_rp2_money_that_has_not_left_has_no_claim_deadline():
    decision = decided(money_left=False)
    assert (decision.state, decision.claim_deadline) == (State.NOT_REMITTED, None)


def test_rp2_silence_about_the_remittance_is_not_proof_that_there_was_none():
    decision = decided(money_left=None, remitted=None, remitted_on=None)
    assert (decision.state, reasons(decision)) == (State.UNDETERMINED, ["missing:money_left"])


def test_rp3_agency_collect_owes_the_gross_although_only_the_net_went_back():
    decision = decided(**NET_RATE, credit=advice(500))
    assert (decision.state, decision.face_reading) == (State.PASSED_IN_FULL, State.OVER)


def test_rp3_passing_on_only_the_net_is_short_though_the_screen_sees_nothing():
    decision = decided(**NET_RATE, credit=advice(450))
    assert (decision.state, decision.face_reading) == (State.SHORT, State.PASSED_IN_FULL)
    assert decision.shortfall == eur(50)


def test_rp3_property_collect_owes_what_was_authorised_not_what_was_paid():
    decision = decided(authorised=eur(300), remitted=eur(300), credit=advice(300))
    assert decision.state is State.PASSED_IN_FULL


def test_rp3_an_agency_collect_authorisation_must_be_the_gross_or_the_net():
    decision = decided(**NET_RATE | {"authorised": eur(400)}, credit=advice(500))
    assert reasons(decision) == ["neither-gross-nor-net"]


def test_rp3_needs_the_booking_model_only_where_it_changes_what_is_owed():
    assert decided(booking_model=None).state is State.PAST_TERMS
    assert reasons(decided(**NET_RATE | {"booking_model": None})) == ["missing:booking_model"]


@pytest.mark.parametrize(
    ("credited", "state", "claimable"),
    [
        ("450.00", State.COMMISSION_RETAINED, "0.00"),
        ("449.99", State.SHORT, "0.01"),
        ("450.01", State.SHORT, "0.00"),
    ],
)
def test_rp4_the_gap_must_be_exactly_the_commission(credited, state, claimable):
    decision = decided(commission_term=RETAINED, credit=advice(credited))
    assert (decision.state, decision.to_row()["claimable"]) == (state, claimable)


def test_rp4_rebated_commission_explains_nothing():
    decision = decided(credit=advice(450))
    assert (decision.state, decision.claimable) == (State.SHORT, eur(50))


@pytest.mark.parametrize(
    ("term", "reason"), [(None, "missing"), (list(CommissionTerm), "conflict")]
)
def test_rp4_a_gap_needs_one_commission_clause(term, reason):
    decision = decided(commission_term=term, credit=advice(400))
    assert decision.state is State.UNDETERMINED
    assert reasons(decision) == [f"{reason}:commission_term"]


@pytest.mark.parametrize(
    ("credited", "state"),
    [("499.99", State.SHORT), ("500.00", State.PASSED_IN_FULL), ("500.01", State.OVER)],
)
def test_rp5_compares_to_the_minor_unit(credited, state):
    assert decided(credit=advice(credited)).state is state


def test_rp5_a_fact_that_no_rung_needed_changes_nothing():
    windows = [Period(14), Period(60)]
    decision = decided(credit=advice(500), commission_term=None, pass_through_window=windows)
    assert (decision.state, decision.reasons) == (State.PASSED_IN_FULL, ())


@pytest.mark.parametrize(
    ("window", "country", "last_day"),
    [
        (Period(21), None, 21),
        (Period(45), None, 45),
        (Period(5, Unit.WORKING_DAYS), None, 7),  # Monday to Monday
        (Period(7, Unit.WORKING_DAYS), None, 9),
        (Period(7, Unit.WORKING_DAYS), "PT", 11),  # 4 and 10 June are holidays
    ],
)
def test_rp6_the_last_day_of_the_window_is_still_within_terms(window, country, last_day):
    terms = {"pass_through_window": window, "country": country}
    assert decided(on=last_day, **terms).state is State.WITHIN_TERMS
    assert decided(on=last_day + 1, **terms).state is State.PAST_TERMS


def test_rp6_without_a_window_nothing_is_late():
    decision = decided(on=400, pass_through_window=None)
    assert reasons(decision) == ["missing:pass_through_window"]


def test_rp6_claims_all_that_is_owed_less_any_commission_that_may_be_kept():
    assert decided().claimable == eur(500)
    assert decided(commission_term=RETAINED).claimable == eur(450)
    assert decided(commission_term=None).to_row()["claimable"] is None


@pytest.mark.parametrize("credit", [None, advice(400)])
def test_rp7_when_the_property_remitted_too_little_the_gap_may_be_ours(credit):
    assert reasons(decided(remitted=eur(400), credit=credit)) == ["under-remitted"]


def test_rp7_a_conflict_shows_both_values():
    decision = decided(pass_through_window=[Period(14), Period(60)])
    assert "14 days and 60 days" in decision.why


def test_rp7_nothing_is_converted():
    dollars = Credit(Money.of("500", "USD"))
    decision = decided(credit=dollars)
    assert reasons(decision) == ["other-currency:credit"]
    assert decision.face_reading is State.PASSED_IN_FULL


@pytest.mark.parametrize(
    ("credits", "state"),
    [
        ([advice(400), advice(400, "a-1", credited_on=date(2026, 6, 9))], State.SHORT),
        ([advice(400), advice(400, "", on_guests_word=True)], State.SHORT),
        ([advice(500), advice(500, "A-2")], State.PASSED_IN_FULL),
        ([advice(400), advice(400, "A-2")], State.UNDETERMINED),
        ([advice(300), advice(200, "A-2")], State.UNDETERMINED),
        ([advice(500), advice(400, "", on_guests_word=True)], State.UNDETERMINED),
    ],
    ids=["filed twice", "guest confirms", "all as owed", "two advices", "add up", "guest differs"],
)
def test_rp7_several_pieces_of_evidence(credits, state):
    assert decided(credit=credits).state is state


def test_credits_add_up_once_a_person_marks_them_and_until_another_arrives():
    marked = [advice(300), advice(200, "A-2")]
    assert decided(credit=marked, instalment=marked).state is State.PASSED_IN_FULL
    later = [*marked, advice(50, "A-3")]
    assert decided(credit=later, instalment=marked).state is State.UNDETERMINED


def test_the_trace_holds_each_rung_tried_with_the_facts_it_used():
    clause = Quote("The agent keeps its commission.", 10, 41)
    term = Fact(kinds.COMMISSION_TERM, RETAINED, clause)
    decision = decided(commission_term=term, credit=advice(450))
    assert [(step.rule, step.state) for step in decision.trace] == [
        ("RP-1", None),
        ("RP-2", None),
        ("RP-3", None),
        ("RP-4", State.COMMISSION_RETAINED),
    ]
    assert decision.trace[-1].kinds == ("credit", "remitted", "commission_term", "commission")
    assert decision.evidence_quote == clause
