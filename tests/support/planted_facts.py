"""Facts for the ladder's tests: 500.00 EUR remitted on 1 June 2026, with 50.00 EUR commission."""

from datetime import date, timedelta

from ladder.decide import decide
from ladder.facts import Fact, Facts
from ladder.kinds import KINDS
from ladder.money import Money
from ladder.periods import Period
from ladder.policy import default_policy
from ladder.values import BookingModel, CommissionTerm, Credit

REMITTED_ON = date(2026, 6, 1)


def eur(amount):
    return Money.of(str(amount), "EUR")


def advice(amount, reference="A-1", **details):
    return Credit(eur(amount), reference, **details)


def day(number):
    return REMITTED_ON + timedelta(days=number)


def facts(doubts=(), **changes):
    """Name a kind to change it: None leaves it out, and a list states it several times."""
    usual = {
        "booking_model": BookingModel.PROPERTY_COLLECT,
        "guest_paid": eur(500),
        "authorised": eur(500),
        "commission": eur(50),
        "money_left": True,
        "remitted": eur(500),
        "remitted_on": REMITTED_ON,
        "commission_term": CommissionTerm.REBATED,
        "pass_through_window": Period(21),
        "claim_window": Period(90),
        "intake_lag": 5,
    }
    stated = [
        value if isinstance(value, Fact) else Fact(KINDS[name], value)
        for name, values in (usual | changes).items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    return Facts(tuple(stated), tuple(doubts))


def decided(on=40, **changes):
    """`on` counts days from the remittance."""
    return decide(facts(**changes), default_policy(), day(on))


def reasons(decision):
    return [reason.code for reason in decision.reasons]
