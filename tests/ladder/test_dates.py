"""Dates that cannot be so, and the dates of part payments."""

import pytest

from ladder import kinds
from ladder.facts import Basis, Fact
from ladder.states import State
from tests.support.planted_facts import advice, day, decided, reasons


@pytest.mark.parametrize("dated", ["authorised_on", "remitted_on", "last_part_on"])
def test_a_date_in_the_future_needs_a_person_until_it_comes(dated):
    decision = decided(on=3, **{dated: day(4)})
    assert (reasons(decision), decision.changes_on) == ([f"future-date:{dated}"], day(4))
    assert not decided(on=4, **{dated: day(4)}).requires_human


def test_a_scheduled_remittance_may_lie_ahead():
    assert not decided(on=3, money_left=False, remitted_on=day(9)).requires_human


def test_money_may_move_up_to_fourteen_days_before_its_authorisation():
    assert not decided(authorised_on=day(14)).requires_human
    assert reasons(decided(authorised_on=day(15))) == ["before-authorisation:remitted_on"]
    early = advice(500, credited_on=day(-15))
    assert reasons(decided(authorised_on=day(0), credit=early)) == ["before-authorisation:credit"]


def test_a_person_can_vouch_for_such_a_date():
    vouched = Fact(kinds.REMITTED_ON, day(0), basis=Basis.PERSON)
    assert not decided(authorised_on=day(15), remitted_on=vouched).requires_human


def test_the_time_to_pay_runs_from_the_last_part_and_the_time_to_claim_from_the_first():
    decision = decided(on=31, last_part_on=day(10))
    assert (decision.state, decision.changes_on) == (State.WITHIN_TERMS, day(32))
    assert (decision.window_ends_on, decision.claim_deadline) == (day(31), day(90))
    assert decided(on=32, last_part_on=day(10)).state is State.PAST_TERMS
