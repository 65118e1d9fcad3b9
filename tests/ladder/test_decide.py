"""Everything in a decision besides the state."""

from datetime import date

import pytest

from ladder import kinds
from ladder.decision import ROW_FIELDS
from ladder.exposure import Figure
from ladder.facts import Basis, Doubt, Fact
from ladder.periods import Period, Unit
from ladder.reasons import Cause
from ladder.states import State
from ladder.values import CommissionTerm, Demand, Flag
from tests.support.planted_facts import advice, day, decided, eur, reasons

TRACKED = Demand("Maeve Costello", "overdue")


@pytest.mark.parametrize(("on", "face"), [(30, State.WITHIN_TERMS), (31, State.PAST_TERMS)])
def test_the_screen_turns_late_after_day_30_whatever_the_agreement_says(on, face):
    decision = decided(on=on, pass_through_window=Period(60))
    assert (decision.face_reading, decision.screen_shortfall) == (face, eur(500))


def test_the_screen_takes_the_latest_credit():
    credits = [advice(200, "B", credited_on=day(9)), advice(300, credited_on=day(3))]
    assert decided(credit=credits).screen_shortfall == eur(300)


@pytest.mark.parametrize(
    ("changes", "code", "queue", "days"),
    [
        ({"duplicate": True}, "RC-DUP", "refund-clerk", 2),
        ({"money_left": False}, "RC-INT", "treasury-desk", 4),
        (
            {"credit": advice(450), "commission_term": CommissionTerm.RETAINED},
            "RC-CMT",
            "refund-clerk",
            2,
        ),
        ({"credit": advice(500)}, "RC-CLR", "refund-clerk", 2),
        ({"credit": advice(400)}, "RC-SHT", "agency-recovery", 6),
        ({"credit": advice(600)}, "RC-OVR", "guest-relations", 8),
        ({"on": 3}, "RC-WIN", "refund-clerk", 2),
        ({}, "RC-STK", "agency-recovery", 6),
        ({"pass_through_window": None}, "none", "none", 11),
    ],
)
def test_rp8_and_rp9_each_state_is_recorded_and_routed(changes, code, queue, days):
    decision = decided(**changes)
    row = decision.to_row()
    assert (row["register_code"], row["queue"], decision.service_days) == (code, queue, days)
    assert row["action"] == "RECORD-CASE-AND-ROUTE"
    assert tuple(row) == ROW_FIELDS


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "none"),
        ({"demand": TRACKED}, "tracked"),
        ({"demand": Demand("Maeve Costello", " ")}, "silent"),
        ({"demand": Demand("", "overdue")}, "silent"),
        ({"demand": [TRACKED, Demand()]}, "silent"),
        ({"demand_flagged": True}, "silent"),
        ({"demand_flagged": True, "demand": TRACKED}, "tracked"),
        ({"demand": Demand(withdrawn=True)}, "none"),
    ],
)
def test_rp10_a_demand_is_tracked_only_with_a_name_and_a_reason(changes, status):
    decision = decided(**changes)
    assert (decision.demand_status, decision.state) == (status, State.PAST_TERMS)


@pytest.mark.parametrize(("raised", "wrongful"), [(21, True), (22, False)])
def test_rd1_a_demand_is_judged_on_the_day_it_was_raised(raised, wrongful):
    assert decided(demand=Demand(raised_on=day(raised))).wrongfully_demanded is wrongful


def test_rd1_a_demand_that_was_then_paid_is_not_wrongful():
    paid = advice(500, credited_on=day(35))
    assert not decided(demand=Demand(raised_on=day(30)), credit=paid).wrongfully_demanded
    assert decided(demand=Demand(raised_on=day(35)), credit=paid).wrongfully_demanded


def test_rd1_an_undated_demand_does_not_come_right_by_ageing():
    assert decided(on=60, demand=TRACKED, demand_seen_on=day(10)).wrongfully_demanded


def test_rd1_a_recorded_exception_is_not_wrongful():
    assert not decided(on=3, demand=Demand(is_exception=True)).wrongfully_demanded


@pytest.mark.parametrize(
    ("changes", "figure", "amount"),
    [
        ({"intake_lag": 84}, Figure.IN_TIME, 500),
        ({"intake_lag": 85}, Figure.FORFEITED, 500),
        ({"intake_lag": None, "intake_on": day(85)}, Figure.FORFEITED, 500),
        ({"intake_lag": None}, Figure.DEADLINE_UNKNOWN, 500),
        ({"claim_window": None, "credit": advice(420)}, Figure.DEADLINE_UNKNOWN, 80),
        ({"commission_term": None, "credit": advice(420)}, Figure.UNDETERMINED, 80),
        ({"on": 3}, Figure.NOT_CLAIMED, 500),
    ],
)
def test_rd1_a_demand_due_on_the_deadline_is_in_time(changes, figure, amount):
    exposure = decided(**changes).exposure
    assert (exposure.figure, exposure.amount) == (figure, eur(amount))


@pytest.mark.parametrize(
    "changes", [{"duplicate": True}, {"money_left": False}, {"credit": advice(600)}]
)
def test_rd1_leaves_out_cases_with_no_shortfall_of_either_kind(changes):
    assert decided(**changes).exposure is None


def test_a_claim_window_in_months_ends_on_the_last_day_of_a_shorter_month():
    decision = decided(remitted_on=date(2025, 11, 30), claim_window=Period(3, Unit.MONTHS))
    assert decision.claim_deadline == date(2026, 2, 28)


def test_flags_and_promises_never_change_the_state():
    decision = decided(on=3, flag=list(Flag), promise="We said Friday.")
    assert (decision.state, decision.is_urgent) == (State.WITHIN_TERMS, True)
    assert not decided(flag=Flag.FORBIDDEN_REQUEST).is_urgent


def test_an_unread_fact_stops_only_the_rung_that_needs_it():
    unread = [Doubt(Cause.UNREAD, kinds.PASS_THROUGH_WINDOW)]
    stopped = decided(doubts=unread)
    assert (stopped.state, stopped.requires_human) == (State.UNDETERMINED, True)
    assert reasons(stopped) == ["unread:pass_through_window"]
    assert not decided(doubts=unread, credit=advice(500)).requires_human


def test_a_file_that_does_not_say_needs_no_check_of_its_reading():
    assert not decided(pass_through_window=None).requires_human


def test_a_claim_that_rests_on_the_model_alone_keeps_its_state_and_needs_a_person():
    window = Fact(kinds.PASS_THROUGH_WINDOW, Period(21), basis=Basis.MODEL)
    late = decided(pass_through_window=window)
    assert (late.state, reasons(late)) == (State.PAST_TERMS, ["model-only:pass_through_window"])
    assert not decided(on=3, pass_through_window=window).requires_human


@pytest.mark.parametrize(("paid", "state"), [(500, State.PASSED_IN_FULL), (600, State.OVER)])
def test_a_credit_that_rests_on_the_model_alone_clears_nothing_without_a_person(paid, state):
    cleared = decided(credit=Fact(kinds.CREDIT, advice(paid), basis=Basis.MODEL))
    assert (cleared.state, reasons(cleared)) == (state, ["model-only:credit"])


def test_nor_does_a_clause_that_lets_commission_be_kept():
    clause = Fact(kinds.COMMISSION_TERM, CommissionTerm.RETAINED, basis=Basis.MODEL)
    kept = decided(credit=advice(450), commission_term=clause)
    assert (kept.state, kept.requires_human) == (State.COMMISSION_RETAINED, True)


def test_a_claim_needs_a_surer_reading_than_any_other_row():
    window = Fact(kinds.PASS_THROUGH_WINDOW, Period(21), certainty=0.8)
    assert decided(pass_through_window=window).requires_human
    early = decided(on=3, pass_through_window=window)
    assert (early.requires_human, early.confidence) == (False, 0.8)


def test_a_remittance_dated_in_the_future_is_queried():
    assert reasons(decided(on=-1)) == ["future-date:remitted_on"]
