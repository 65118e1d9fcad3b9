"""What a refund's statement lines say that the guest was credited."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ladder import kinds
from ladder.booking.lines import Line, Says
from ladder.booking.payments import Payment
from ladder.booking.rates import convert
from ladder.booking.refunds import Refund
from ladder.facts import Doubt, Fact
from ladder.money import Money
from ladder.names import other_family
from ladder.reasons import Cause
from ladder.values import Credit


def evidence_in(
    payments: Sequence[Payment], refund: Refund
) -> Iterator[tuple[Line, Fact[Any] | Doubt]]:
    seen: Counter[Credit] = Counter()
    paid = {payment.amount for payment in payments if payment.says is Says.PAID}
    denials = [_answered(each) for each in payments if each.says is Says.NOT_PAID]
    for payment in sorted(payments, key=lambda each: each.order):
        line = payment.line
        if line.file.is_reply and _answered(payment) < max(denials, default=()):
            continue  # they have since answered that the guest was not paid
        if payment.says is Says.NOT_MONEY:
            yield line, Doubt(Cause.NOT_MONEY, kinds.CREDIT)
        elif payment.amount and (payment.says is Says.PAID or payment.comes_back):
            # A negative line takes back a whole credit of its amount, or else is taken off the sum.
            is_taken_off = payment.says is Says.INCOMING and payment.amount not in paid
            amount = -payment.amount if is_taken_off else payment.amount
            credit = Credit(
                amount,
                credited_on=payment.day,
                trace=payment.reference,
                is_reversal=payment.comes_back and not is_taken_off,
                is_line=not line.file.is_reply,
                converted=_converted(amount, line, refund),
            )
            yield line, Fact(kinds.CREDIT, replace(credit, occurrence=seen[credit]))
            seen[credit] += 1
            if other_family(line.guest, refund.guest) and not payment.choice.shares:
                yield line, Doubt(Cause.OTHER_GUEST, kinds.CREDIT)
            if all(each.has_unknown_word for each in payment.witnesses):
                yield line, Doubt(Cause.UNKNOWN_WORD, kinds.CREDIT)
    for line in refund.unsure_credits:
        yield line, Doubt(Cause.LINE_WAITS, kinds.CREDIT)


def _answered(payment: Payment) -> tuple[float, ...]:
    """When a workbook of ours last said this."""
    return max((line.file.order for line in payment.witnesses if line.file.is_reply), default=())


def _converted(amount: Money, line: Line, refund: Refund) -> Money | None:
    currency = refund.authorised.currency if refund.authorised else amount.currency
    if amount.currency == currency:
        return None
    if line.amount and line.converted and line.converted.currency == currency:
        return Money(round(line.converted.minor * amount.minor / line.amount.minor), currency)
    if line.rate and line.file.rate_way:
        return convert(amount, line.rate, line.file.rate_way, currency)
    return None
