"""What the evidence of payment, taken together, says that the guest received."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ladder import kinds
from ladder.enquiry import Enquiry, Undecided
from ladder.facts import Basis, Fact, Facts, Quote
from ladder.money import Money
from ladder.reasons import Cause
from ladder.values import Credit


@dataclass(frozen=True, slots=True)
class Payment:
    amount: Money
    quote: Quote | None
    leeway: int = 0  # minor units that a conversion's rounding may account for


def distinct_credits(stated: Sequence[Fact[Credit]]) -> list[Fact[Credit]]:
    """Each payment that stands, once, by its best witness: a line, an advice, the guest."""
    return _each_once(standing_credits(stated))


def standing_credits(stated: Sequence[Fact[Credit]]) -> list[Fact[Credit]]:
    """Every statement of a payment that has not been reversed, in the order given."""
    return _apply_reversals(stated)[0]


def days_to_pass_on(facts: Facts) -> int | None:
    remitted_on = facts.agreed(kinds.REMITTED_ON)
    days = [fact.value.credited_on for fact in standing_credits(facts.of(kinds.CREDIT))]
    credited_on = min(filter(None, days), default=None)
    return (credited_on - remitted_on).days if remitted_on and credited_on else None


def days_reported_paid(facts: Facts) -> list[date]:
    """The days on which a document, rather than a statement's line or a person, says so."""
    read = (fact.value for fact in facts.of(kinds.CREDIT) if fact.basis is not Basis.PERSON)
    return [credit.credited_on for credit in read if credit.credited_on and not credit.is_line]


def find_payment(enquiry: Enquiry, owed: Money) -> Payment | None:
    standing, unexplained = _apply_reversals(enquiry.every(kinds.CREDIT))
    pieces = _each_once(standing)
    if not pieces:
        return None
    credits = [piece.value for piece in pieces]
    if unexplained:
        detail = " and ".join(map(str, credits + unexplained))
        raise Undecided(Cause.SEVERAL_CREDITS, kinds.CREDIT, detail)
    for credit in credits:
        if credit.worth.currency != owed.currency:
            raise Undecided(Cause.OTHER_CURRENCY, kinds.CREDIT, str(credit))
    amounts = [credit.worth for credit in credits]
    if add_up(credits, enquiry.facts):
        if not all(credit.is_line for credit in credits):
            enquiry.asked.append(kinds.INSTALMENT)
        total, quote = sum(amounts[1:], amounts[0]), pieces[-1].quote
    elif len(credits) == 1 or set(amounts) == {owed}:
        total, quote = amounts[0], pieces[0].quote
    else:
        raise Undecided(Cause.SEVERAL_CREDITS, kinds.CREDIT, " and ".join(map(str, credits)))
    if total.minor <= 0 and any(amount.minor < 0 for amount in amounts):
        return None
    leeway = int(any(credit.converted for credit in credits))
    return Payment(owed if abs(total.minor - owed.minor) <= leeway else total, quote, leeway)


def add_up(credits: Sequence[Credit], facts: Facts) -> bool:
    """Whether these are separate payments: a statement's lines, or marked as instalments."""
    return len(credits) > 1 and (
        all(credit.is_line for credit in credits)
        or set(credits) <= set(facts.values(kinds.INSTALMENT))
    )


def _each_once(stated: Sequence[Fact[Credit]]) -> list[Fact[Credit]]:
    distinct: list[Fact[Credit]] = []
    for fact in sorted(
        stated, key=lambda each: (not each.value.is_line, each.value.on_guests_word)
    ):
        if not any(_repeats(fact.value, earlier.value) for earlier in distinct):
            distinct.append(fact)
    lines = [fact for fact in stated if fact.value.is_line]
    if len(lines) < 2:
        return distinct
    others = [fact for fact in distinct if not fact.value.is_line]
    return lines + [fact for fact in others if not _is_sum_of(lines, fact.value)]


def _is_sum_of(lines: Sequence[Fact[Credit]], credit: Credit) -> bool:
    return any(
        {amount.currency for amount in amounts} == {credit.amount.currency}
        and sum(amount.minor for amount in amounts) == credit.amount.minor
        for amounts in ([each.value.amount for each in lines], [each.value.worth for each in lines])
    )


def _apply_reversals(stated: Sequence[Fact[Credit]]) -> tuple[list[Fact[Credit]], list[Credit]]:
    """The credits left standing, and the reversals that may take back only a part of one."""
    standing = [fact for fact in stated if not fact.value.is_reversal]
    reversals = [each.value for each in _each_once([f for f in stated if f.value.is_reversal])]
    unexplained = []
    for reversal in sorted(reversals, key=lambda each: each.credited_on or date.max):
        earlier = [fact.value for fact in standing if not _follows(fact.value, reversal)]
        if undone := _undone_by(reversal, earlier):
            standing = [fact for fact in standing if fact.value not in undone]
        elif earlier and not _stands_alone(reversal, earlier):
            unexplained.append(reversal)
    return standing, unexplained


def _stands_alone(reversal: Credit, credits: Sequence[Credit]) -> bool:
    """A line that failed by itself: no earlier credit is large enough to hold it."""
    return reversal.is_line and all(each.amount.minor < reversal.amount.minor for each in credits)


def _follows(credit: Credit, reversal: Credit) -> bool:
    return (credit.credited_on or date.min) > (reversal.credited_on or date.max)


def _undone_by(reversal: Credit, credits: Sequence[Credit]) -> list[Credit]:
    """The one payment that it takes back, as each witness states it."""
    alike = [credit for credit in credits if credit.amount == reversal.amount]
    if not alike:
        return []
    lines = [credit for credit in alike if credit.is_line]
    advised = [credit for credit in alike if not credit.on_guests_word]
    payment = max(
        lines or advised or alike,
        key=lambda credit: (_same_trace(credit, reversal), credit.credited_on or date.min),
    )
    return [
        credit
        for credit in alike
        if credit == payment
        or _repeats(credit, payment)
        or not (credit.credited_on or credit.trace or credit.is_line)
    ]


def _same_trace(one: Credit, other: Credit) -> bool:
    return bool(one.trace) and one.trace.casefold() == other.trace.casefold()


def _repeats(credit: Credit, earlier: Credit) -> bool:
    if credit.is_line or earlier.is_line:
        same_sum = {credit.amount, credit.worth} & {earlier.amount, earlier.worth}
        return credit.is_line != earlier.is_line and bool(same_sum)
    if credit.amount != earlier.amount:
        return False
    if credit.on_guests_word:
        return True
    if credit.trace and earlier.trace:
        return _same_trace(credit, earlier)
    if credit.reference and earlier.reference:
        return credit.reference.casefold() == earlier.reference.casefold()
    return credit.credited_on is not None and credit.credited_on == earlier.credited_on
