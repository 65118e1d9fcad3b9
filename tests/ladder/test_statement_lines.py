"""A statement's lines, the documents beside them, and stated rates."""

from itertools import permutations

import pytest

from ladder.money import Money
from ladder.states import State
from ladder.values import CommissionTerm, Credit
from tests.support.planted_facts import advice, day, decided, eur, reasons

DOLLARS = Money.of("540.00", "USD")


def line(amount, occurrence=0, on=5, **details):
    return Credit(eur(amount), credited_on=day(on), is_line=True, occurrence=occurrence, **details)


def credited(*credits):
    """It must not depend on which came first."""
    [amount] = {decided(credit=list(order)).credited for order in permutations(credits)}
    return amount


def test_lines_add_up_even_when_identical():
    assert credited(line(200), line(300)) == credited(line(250), line(250, 1)) == eur(500)
    assert decided(credit=[line(200), line(300)]).face_reading is State.PASSED_IN_FULL


@pytest.mark.parametrize("named", [200, 300, 500])
@pytest.mark.parametrize("on_guests_word", [False, True])
def test_a_document_that_names_one_line_or_their_sum_is_the_same_payment(named, on_guests_word):
    document = advice(named, on_guests_word=on_guests_word)
    assert credited(line(200), line(300), document) == eur(500)


def test_a_document_that_names_another_amount_needs_a_person():
    assert reasons(decided(credit=[line(200), line(300), advice(90)])) == ["several-credits:credit"]


def test_a_reversal_takes_back_one_of_two_identical_lines():
    lines = line(250), line(250, 1), line(250, on=9, is_reversal=True)
    assert credited(*lines) == credited(*lines, advice(250, credited_on=day(6))) == eur(250)


def test_a_negative_line_is_taken_off_and_may_leave_no_evidence():
    assert credited(line(500), line(-100, on=9)) == eur(400)
    assert decided(credit=[line(500), line(-500, on=9)]).state is State.PAST_TERMS


def test_a_credit_in_another_currency_needs_a_stated_rate():
    assert reasons(decided(credit=Credit(DOLLARS))) == ["other-currency:credit"]
    converted = Credit(DOLLARS, converted=eur(500))
    assert decided(credit=converted).state is State.PASSED_IN_FULL
    assert converted.rate == "1.08 USD to the EUR"


@pytest.mark.parametrize(
    ("worth", "state"),
    [
        ("499.98", State.SHORT),
        ("499.99", State.PASSED_IN_FULL),
        ("500.01", State.PASSED_IN_FULL),
        ("500.02", State.OVER),
        ("450.01", State.COMMISSION_RETAINED),
    ],
)
def test_after_a_conversion_one_minor_unit_is_no_difference(worth, state):
    credit = Credit(DOLLARS, converted=eur(worth))
    assert decided(credit=credit, commission_term=CommissionTerm.RETAINED).state is state


def test_an_advice_for_a_converted_line_takes_its_rate():
    converted = Credit(DOLLARS, is_line=True, converted=eur(500))
    assert credited(converted, Credit(DOLLARS, "A-1")) == eur(500)
