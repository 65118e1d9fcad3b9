from decimal import Decimal

import pytest

from ladder.money import Money
from ladder.states import State
from ladder.values import CommissionRate, CommissionTerm
from tests.support.planted_facts import advice, decided, eur

RATE = {"commission_rate": CommissionRate(Decimal(15))}


@pytest.mark.parametrize(
    ("changes", "due"),
    [
        ({}, None),
        ({"remitted": eur("500.01")}, None),
        ({"remitted": eur("500.02")}, eur("0.02")),
        ({"remitted": eur(400)}, None),
        ({"remitted": eur(600), "money_left": False}, None),
        ({"remitted": Money.of("600", "USD")}, None),
        ({"duplicate": True}, eur(500)),
        ({"duplicate": True, "commission_returned": eur(75)}, eur(425)),
        (RATE, None),
        (RATE | {"commission_returned": eur(75)}, None),
        (RATE | {"commission_returned": eur("74.99")}, None),
        (RATE | {"commission_returned": eur(60)}, eur(15)),
        (RATE | {"commission_returned": eur(0)}, eur(75)),
        (RATE | {"commission_returned": eur(0), "commission_term": CommissionTerm.RETAINED}, None),
    ],
    ids=str,
)
def test_it_is_what_left_beyond_what_should_have(changes, due):
    assert decided(**changes).due_to_property == due


def test_it_changes_no_state_and_joins_no_shortfall():
    assert decided(remitted=eur(600), credit=advice(500)).state is State.PASSED_IN_FULL
    short = decided(remitted=eur(600), credit=advice(480))
    assert (short.shortfall, short.claimable, short.due_to_property) == (eur(20), eur(20), eur(100))
