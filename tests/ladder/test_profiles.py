"""What a profile and a commission rate add, where a hotel's exports say little."""

from decimal import Decimal

import pytest

from ladder.states import State
from ladder.values import (
    BookingModel,
    CommissionBase,
    CommissionRate,
    CommissionTerm,
    Flag,
    Pricing,
)
from tests.support.planted_facts import advice, day, decided, eur, reasons

BARE = {"booking_model": None, "guest_paid": None, "commission": None}
ON_COMMISSION = BARE | {"pricing": Pricing.COMMISSION}
AT_NET = BARE | {"pricing": Pricing.NET, "commission_term": None}
SILENT = ON_COMMISSION | {"confirms_payments": False, "pass_through_window": None}


def keeping(per_cent, base=CommissionBase.REFUND):
    rate = CommissionRate(Decimal(per_cent), base)
    return ON_COMMISSION | {"commission_term": CommissionTerm.RETAINED, "commission_rate": rate}


def test_with_no_profile_a_bare_case_is_undetermined():
    assert reasons(decided(**BARE, credit=advice(500))) == ["missing:booking_model"]


@pytest.mark.parametrize("model", [None, *BookingModel])
def test_on_commission_the_guest_is_owed_what_was_authorised_whoever_collected(model):
    decision = decided(**ON_COMMISSION | {"booking_model": model}, credit=advice(480))
    assert (decision.owed, decision.claimable) == (eur(500), eur(20))


def test_a_profile_yields_to_what_the_cases_own_sources_state():
    net = {"authorised": eur(450), "remitted": eur(450)}
    gross = decided(**net, booking_model=BookingModel.AGENCY_COLLECT, pricing=Pricing.COMMISSION)
    assert gross.owed == eur(500)
    assert not decided(guest_paid=None, pricing=Pricing.NET).is_against_net


@pytest.mark.parametrize(
    ("credit", "state", "claimable"),
    [
        (advice(500), State.PASSED_IN_FULL, None),
        (advice(590), State.PASSED_IN_FULL, None),
        (advice(470), State.SHORT, eur(30)),
        (None, State.PAST_TERMS, eur(500)),
    ],
)
def test_without_the_guests_price_a_case_is_checked_against_the_net(credit, state, claimable):
    decision = decided(**AT_NET, credit=credit)
    assert (decision.state, decision.claimable, decision.is_against_net) == (state, claimable, True)


def test_with_the_guests_price_a_net_rate_owes_the_gross():
    priced = AT_NET | {"guest_paid": eur(600), "commission_term": CommissionTerm.REBATED}
    decision = decided(**priced, credit=advice(500))
    assert (decision.shortfall, decision.is_against_net) == (eur(100), False)
    assert reasons(decided(**priced | {"guest_paid": eur(2000)}))


@pytest.mark.parametrize(
    ("credited", "state"),
    [
        ("437.48", State.SHORT),
        ("437.49", State.COMMISSION_RETAINED),
        ("437.51", State.COMMISSION_RETAINED),
        ("437.52", State.SHORT),
    ],
)
def test_a_gap_within_one_minor_unit_of_the_rate_is_the_commission(credited, state):
    assert decided(**keeping("12.5"), credit=advice(credited)).state is state


def test_commission_by_rate_is_rounded_half_up_and_cannot_be_claimed():
    amounts = {"authorised": eur("100.10"), "remitted": eur("100.10")}
    assert decided(**keeping(5), **amounts).claimable == eur("95.09")


def test_a_stated_commission_stands_over_the_rate_and_is_exact():
    stated = keeping(20) | {"commission": eur(50)}
    assert decided(**stated, credit=advice(450)).state is State.COMMISSION_RETAINED
    assert decided(**stated, credit=advice("449.99")).claimable == eur("0.01")


def test_a_rate_on_the_bookings_price_needs_the_price_for_any_other_gap():
    on_price = keeping(10, CommissionBase.BOOKING)
    assert decided(**on_price, credit=advice(450)).state is State.COMMISSION_RETAINED
    assert reasons(decided(**on_price, credit=advice(420))) == ["missing:guest_paid"]
    assert decided(**on_price).claimable is None
    priced = on_price | {"guest_paid": eur(800)}
    assert decided(**priced, credit=advice(420)).state is State.COMMISSION_RETAINED


def test_a_case_that_lacks_only_a_window_may_be_watched_and_keeps_its_state():
    decision = decided(**SILENT)
    assert (decision.state, decision.may_be_watched) == (State.UNDETERMINED, True)


@pytest.mark.parametrize(
    "change",
    [
        {"confirms_payments": None},
        {"flag": Flag.LEGAL},
        {"remitted": eur(520)},
        {"remitted": eur(400)},
        {"remitted_on": None},
        {"remitted_on": day(50)},
        {"money_left": None},
        {"credit": advice(500)},
    ],
    ids=str,
)
def test_anything_more_is_somebodys_work(change):
    assert not decided(**SILENT | change).may_be_watched
