from datetime import date

import pytest

from ladder import kinds
from ladder.enquiry import Enquiry, Undecided
from ladder.evidence import distinct_credits, find_payment
from ladder.face import read_face
from ladder.facts import Fact, Facts
from ladder.money import Money
from ladder.states import State
from ladder.values import Credit

OWED = Money(50000, "EUR")


def paid(day, amount=OWED, **details):
    return Fact(kinds.CREDIT, Credit(amount, credited_on=day and date(2026, 8, day), **details))


def taken_back(day, amount=OWED, **details):
    return paid(day, amount, is_reversal=True, **details)


@pytest.mark.parametrize(
    ("stated", "standing"),
    [
        ([paid(1), taken_back(2)], []),
        ([taken_back(2)], []),
        ([paid(1), taken_back(2), paid(3)], [2]),
        ([paid(1), paid(2), taken_back(3), taken_back(3)], [0]),
        ([paid(1, trace="a"), paid(2, trace="b"), taken_back(3, trace="A")], [1]),
        ([paid(None, reference="CA-1"), paid(1), paid(4, on_guests_word=True), taken_back(5)], []),
        ([paid(1, trace="a"), paid(1, trace="b"), paid(2, trace="a")], [0, 1]),
    ],
)
def test_a_reversal_takes_back_one_earlier_payment_however_often_stated(stated, standing):
    assert distinct_credits(stated) == [stated[position] for position in standing]


def test_a_reversal_of_part_of_a_credit_decides_nothing():
    facts = Facts((paid(1), taken_back(2, Money(7000, "EUR"))))

    with pytest.raises(Undecided, match=r"70\.00 EUR reversed"):
        find_payment(Enquiry(facts), OWED)


def test_the_screen_does_not_count_a_reversed_credit():
    remittance = (Fact(kinds.MONEY_LEFT, True), Fact(kinds.REMITTED, OWED))
    face = read_face(Facts((*remittance, paid(1), taken_back(2))), 30, date(2026, 9, 1))

    assert (face.state, face.shortfall) == (State.WITHIN_TERMS, OWED)
