"""What the evidence of payment, taken together, says that the guest received."""

from collections.abc import Sequence
from dataclasses import dataclass

from ladder import kinds
from ladder.enquiry import Enquiry, Undecided
from ladder.facts import Fact, Quote
from ladder.money import Money
from ladder.reasons import Cause
from ladder.values import Credit


@dataclass(frozen=True, slots=True)
class Payment:
    amount: Money
    quote: Quote | None


def distinct_credits(stated: Sequence[Fact[Credit]]) -> list[Fact[Credit]]:
    """Each payment once, by its best witness: an advice before the guest's word."""
    distinct: list[Fact[Credit]] = []
    for fact in sorted(stated, key=lambda fact: fact.value.on_guests_word):
        if not any(_repeats(fact.value, earlier.value) for earlier in distinct):
            distinct.append(fact)
    return distinct


def find_payment(enquiry: Enquiry, owed: Money) -> Payment | None:
    pieces = distinct_credits(enquiry.every(kinds.CREDIT))
    if not pieces:
        return None
    credits = [piece.value for piece in pieces]
    for credit in credits:
        if credit.amount.currency != owed.currency:
            raise Undecided(Cause.OTHER_CURRENCY, kinds.CREDIT, str(credit))
    amounts = [credit.amount for credit in credits]
    if len(credits) > 1 and set(credits) <= set(enquiry.facts.values(kinds.INSTALMENT)):
        enquiry.asked.append(kinds.INSTALMENT)
        return Payment(sum(amounts[1:], amounts[0]), pieces[-1].quote)
    if len(credits) == 1 or set(amounts) == {owed}:
        return Payment(amounts[0], pieces[0].quote)
    raise Undecided(Cause.SEVERAL_CREDITS, kinds.CREDIT, " and ".join(map(str, credits)))


def _repeats(credit: Credit, earlier: Credit) -> bool:
    if credit.amount != earlier.amount:
        return False
    if credit.on_guests_word:
        return True
    if credit.reference and earlier.reference:
        return credit.reference.casefold() == earlier.reference.casefold()
    return credit.credited_on is not None and credit.credited_on == earlier.credited_on
