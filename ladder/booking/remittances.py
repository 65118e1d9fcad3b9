"""What left the hotel for one refund: its sendings, less those that came back, as remittances."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from ladder import kinds
from ladder.booking.lines import Contents, Says
from ladder.booking.outcome import Fate, Outcome, Wait
from ladder.booking.pairing import days_apart, differ, pair_up
from ladder.booking.payments import SAME_PAYMENT_DAYS, Payment, latest_versions
from ladder.booking.refunds import Refund
from ladder.money import Money

# A register's date may be this far from the bank's before a person is asked.
REGISTER_LEEWAY_DAYS = 21


@dataclass
class Ledger:
    """`remittances` are in order of date, each a payment or its parts. `rest` did not leave."""

    remittances: list[list[Payment]]
    rest: list[Payment]
    commission: list[Payment]


def ledger_of(refund: Refund, shares: Sequence[Payment], outcome: Outcome) -> Ledger:
    payments = _with_the_registers_word(refund, latest_versions(shares, outcome), outcome)
    sent = _less_returns(payments, outcome)
    commission = [each for each in payments if each.says is Says.COMMISSION]
    rest = [
        each
        for each in payments
        if each not in sent + commission and outcome.fates.get(each.line) is not Fate.WAITING
    ]
    return Ledger(_as_remittances(sent, refund.authorised), rest, commission)


def total(parts: Sequence[Payment]) -> Money | None:
    amounts = [part.amount for part in parts if part.amount]
    if len(amounts) < len(parts) or len({amount.currency for amount in amounts}) != 1:
        return None
    return sum(amounts[1:], amounts[0])


def _as_listed(refund: Refund) -> list[Payment]:
    """The remittances that registers and case files state. A later row changes an earlier."""
    listed: list[Payment] = []
    for _, lines in groupby(refund.lines, lambda line: line.file):
        rows = list(map(Payment.of, lines))
        pairs = pair_up((_fit(new, old), new, old) for new in rows for old in listed)
        for new in rows:
            if old := pairs.get(new):
                listed[listed.index(old)] = _brought_up_to_date(old, new)
            else:
                listed.append(new)
    return listed


def _fit(new: Payment, old: Payment) -> tuple[int, ...]:
    if new.filed or (new.choice.is_further and new.day != old.day):
        return ()
    cases = [each.line.stated.get(kinds.CASE_REFERENCE) for each in (new, old)]
    gap = days_apart(new.day, old.day)
    if cases[0] and cases[0] == cases[1]:
        return 2, -gap
    if new.reference and new.reference == old.reference:
        return 1, -gap
    if old.filed and (gap > SAME_PAYMENT_DAYS or (gap and differ(new.reference, old.reference))):
        return ()
    if not old.filed and (differ(*cases) or differ(new.reference, old.reference)):
        return ()
    return 0, bool(new.day and old.day), -gap, new.says is old.says, new.amount == old.amount


def _brought_up_to_date(old: Payment, new: Payment) -> Payment:
    """An empty cell erases nothing, and a payment never goes back to an earlier stage."""
    is_resent = old.says is Says.REVERSED and (new.day or date.min) > (old.day or date.min)
    stages = (Says.NOTHING, Says.NOT_PAID, Says.PAID, Says.REVERSED)
    goes_on = stages.index(new.says) >= stages.index(old.says) or (
        is_resent and new.says is Says.PAID
    )
    beaten, winner = (old, new) if goes_on else (new, old)
    if beaten.says is not winner.says:
        beaten = replace(beaten, day=None)
    winner.absorb(beaten)
    if (new.says, new.amount, new.day) == (old.says, old.amount, old.day) and not old.filed:
        winner.lines, winner.others = old.lines, [*old.others, *new.lines]
    return winner


def _with_the_registers_word(
    refund: Refund, payments: Sequence[Payment], outcome: Outcome
) -> list[Payment]:
    """The bank's or the payout's line stands for the remittance that the register lists."""
    listed = _as_listed(refund)
    claimed = [each for each in listed if each.says is Says.PAID]
    shown = [each for each in payments if each.says is Says.PAID and not each.choice.is_further]
    is_resent = any(each.comes_back for each in payments)
    pairs = pair_up(
        (_nearness(new, old), new, old)
        for new in shown
        for old in claimed
        if is_resent or new.choice.is_same or not _is_another_run(new, old)
    )
    for new, old in pairs.items():
        new.absorb(old)
    left = [each for each in claimed if each not in pairs.values()]
    if (
        pairs
        and total(claimed)
        and total(claimed) == total(shown)
        and not any(e.filed for e in left)
    ):
        # The register lists in parts what the bank sent as one.
        for each in left:
            shown[0].absorb(each)
        left = []
    doubtful = [each for each in shown if each not in pairs] if left else []
    for each in doubtful:
        outcome.mark(each.lines, Fate.WAITING, Wait.SAME_OR_FURTHER)
    unsent = [each for each in listed if each.says is not Says.PAID]
    return [*(each for each in payments if each not in doubtful), *left, *unsent]


def _is_another_run(new: Payment, old: Payment) -> bool:
    """SR-2 is not SR-1, days later. Unlike references may be two systems' names for one run."""
    series = {re.sub(r"\d+", "0", each.reference) for each in (new, old)}
    is_one_series = len(series) == 1 and any(map(str.isalpha, new.reference))
    return is_one_series and new.reference != old.reference and days_apart(new.day, old.day) > 0


def _nearness(new: Payment, old: Payment) -> tuple[int, ...]:
    gap = days_apart(new.day, old.day)
    same_run = bool(new.reference) and new.reference == old.reference
    if not (same_run or new.choice.is_same or gap <= REGISTER_LEEWAY_DAYS):
        return ()
    return same_run, new.choice.is_same, -gap, new.amount == old.amount


def _less_returns(payments: Sequence[Payment], outcome: Outcome) -> list[Payment]:
    sent = sorted((each for each in payments if each.says is Says.PAID), key=lambda e: e.order)
    for back in sorted((each for each in payments if each.comes_back), key=lambda e: e.order):
        earlier = [each for each in sent if _may_return(back, each)]
        if alike := [each for each in earlier if not differ(each.amount, back.amount)]:
            same_run = [each for each in alike if each.reference == back.reference]
            sent.remove((same_run or alike)[-1])
        elif back.says is Says.INCOMING:
            outcome.mark(back.lines, Fate.OTHER)
        elif earlier and back.line.contents is Contents.REMITTANCES:
            if back.choice.shares:
                sent.remove(earlier[-1])
            else:
                outcome.mark(back.lines, Fate.WAITING, Wait.NOTHING_TO_RETURN)
    return sent


def _may_return(back: Payment, sent: Payment) -> bool:
    if back.line.contents is not Contents.REMITTANCES and not back.day:
        return False
    if back.day == sent.day and back.line.file is sent.line.file:
        # A failed attempt above a new one.
        return not (differ(back.reference, sent.reference) and back.line.row < sent.line.row)
    return (sent.day or date.min) <= (back.day or date.max)


def _as_remittances(sent: Sequence[Payment], authorised: Money | None) -> list[list[Payment]]:
    """Part payments are one remittance. Too little to stand alone, they join the first."""

    def is_part(payment: Payment) -> bool:
        amount = payment.amount
        if payment.filed or not (amount and authorised) or amount.currency != authorised.currency:
            return False
        return amount.minor < authorised.minor

    def order(payments: Sequence[Payment]) -> tuple[object, ...]:
        filed = payments[0].filed
        is_repeat = bool(filed and filed.stated.get(kinds.DUPLICATE))
        return payments[0].day or date.max, is_repeat, payments[0].line.order

    remittances = sorted(([each] for each in sent if not is_part(each)), key=order)
    if parts := list(filter(is_part, sent)):
        assert authorised
        if (
            remittances
            and sum(each.amount.minor for each in parts if each.amount) < authorised.minor
        ):
            remittances[0] = sorted(remittances[0] + parts, key=lambda each: each.order)
        else:
            remittances.append(parts)
    return sorted(remittances, key=order)
