"""Finding a payment's refund by any of its references, and sharing it out where it has several."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from ladder.assurance import AUTHORISED_LATE
from ladder.booking.lines import Contents, Line, Route, Says
from ladder.booking.outcome import Fate, Outcome, Wait
from ladder.booking.payments import Payment
from ladder.booking.references import ROUNDED, contradict, key_of, rounds_to
from ladder.booking.refunds import Refund
from ladder.names import same_name

Share = tuple[Refund, Payment]


class Matcher:
    def __init__(self, refunds: Sequence[Refund]) -> None:
        self.by_case = {case: refund for refund in refunds for case in refund.cases}
        self._by_key: dict[str, list[Refund]] = defaultdict(list)
        for refund in refunds:
            for key in set(map(key_of, refund.references)):
                self._by_key[key].append(refund)

    def named_by(self, line: Line) -> list[Refund]:
        """A refund that has more of the line's references beats one that has only some of them."""
        hits: dict[Refund, set[str]] = defaultdict(set)
        for key in sorted(line.own_keys | line.quoted_keys):
            for refund in self._having(key):
                if line.file.speaks_for(refund.property_id) and agrees(line, refund):
                    hits[refund].add(key)
        theirs = {each: keys for each, keys in hits.items() if each.may_concern(line)} or hits
        return [each for each, keys in theirs.items() if not any(keys < k for k in theirs.values())]

    def _having(self, key: str) -> list[Refund]:
        if not key.startswith(ROUNDED):
            return self._by_key.get(key, [])
        fitting = (some for whole, some in self._by_key.items() if rounds_to(whole, key))
        return [refund for some in fitting for refund in some]


def agrees(line: Line, refund: Refund) -> bool:
    ours = set(map(key_of, refund.references))
    return not any(
        key_of(reference) not in ours and contradict(reference, refund.known.get(kind, ""))
        for kind, reference in line.references.items()
    )


def share_out(
    payments: Sequence[Payment], refunds: Sequence[Refund], outcome: Outcome
) -> list[Share]:
    """Each payment, or each part of it, with its refund. The others get their fate."""
    matcher, shares = Matcher(refunds), list[Share]()
    undecided: dict[tuple[Contents, tuple[Refund, ...]], list[Payment]] = defaultdict(list)
    unmatched: list[tuple[Payment, Wait]] = []
    for payment in payments:
        found = _find(payment, matcher)
        if isinstance(found, Wait):
            unmatched.append((payment, found))
        elif placed := _chosen(payment, found) or _placed(payment, found):
            shares += placed
        else:
            undecided[payment.line.contents, tuple(_likeliest(payment, found))].append(payment)
    paid = {(refund, share.line.contents) for refund, share in shares if share.says is Says.PAID}
    for (contents, several), some in undecided.items():
        unpaid = [refund for refund in several if (refund, contents) not in paid]
        shares += (paired := _pair_off(some, unpaid))
        for payment in some if not paired else ():
            _wait(payment, several, outcome)
    _mark_unmatched(unmatched, outcome)
    return shares


def _find(payment: Payment, matcher: Matcher) -> list[Refund] | Wait:
    line, choice = payment.line, payment.choice
    if choice.is_set_aside or choice.is_due:
        return Wait.NO_REFUND
    if choice.shares:
        chosen = [matcher.by_case[case] for case, _ in choice.shares if case in matcher.by_case]
        return chosen if len(chosen) == len(choice.shares) else Wait.CASE_GONE
    if refund := matcher.by_case.get(line.case_number or 0):
        return [refund] if refund.may_concern(line) and agrees(line, refund) else Wait.OTHER_CASE
    if not (named := matcher.named_by(line)):
        return Wait.NO_REFUND
    if not named[0].may_concern(line):
        return Wait.OTHER_INTERMEDIARY if line.intermediaries else Wait.UNKNOWN_NAME
    return named


def _chosen(payment: Payment, refunds: Sequence[Refund]) -> list[Share]:
    return [
        (refund, payment if minor is None else payment.part(minor))
        for refund, (_, minor) in zip(refunds, payment.choice.shares, strict=False)
    ]


def _placed(payment: Payment, named: Sequence[Refund]) -> list[Share]:
    """Shared among all that it names, or among the likeliest, if their amounts add up to it."""
    for refunds in (named, _likeliest(payment, named)):
        if len(refunds) == 1:
            return [(refunds[0], payment)]
        total = payment.amount
        amounts = [each.authorised for each in refunds]
        parts = [
            each.minor for each in amounts if each and total and each.currency == total.currency
        ]
        if total and len(parts) == len(refunds) and sum(parts) == total.minor:
            return list(zip(refunds, map(payment.part, parts), strict=True))
    return []


def _likeliest(payment: Payment, refunds: Sequence[Refund]) -> Sequence[Refund]:
    line = payment.line
    signs: tuple[Callable[[Refund], bool], ...] = (
        lambda refund: bool(set(line.references.values()) & set(refund.references)),
        lambda refund: refund.property_id == line.property_id,
        lambda refund: (
            (refund.authorised_on or date.min) - (line.day or date.max) <= AUTHORISED_LATE
        ),
        lambda refund: same_name(line.guest, refund.guest),
    )
    for sign in signs:
        refunds = list(filter(sign, refunds)) or refunds
    return refunds


def _pair_off(payments: Sequence[Payment], refunds: Sequence[Refund]) -> list[Share]:
    """Where there is one payment for each refund, and each of its amount."""
    ours = sorted(
        refunds,
        key=lambda each: (str(each.authorised), each.authorised_on or date.min, each.references),
    )
    theirs = sorted(payments, key=lambda each: (str(each.amount), each.order))
    if [(Says.PAID, each.authorised) for each in ours] != [(p.says, p.amount) for p in theirs]:
        return []
    return list(zip(ours, theirs, strict=True))


def _wait(payment: Payment, refunds: Sequence[Refund], outcome: Outcome) -> None:
    is_statement = payment.line.contents is Contents.STATEMENT
    if payment.says is Says.INCOMING and not is_statement and not _was_sent(payment, refunds):
        outcome.mark(payment.lines, Fate.OTHER)
        return
    outcome.mark(payment.lines, Fate.WAITING, Wait.SEVERAL_REFUNDS)
    if is_statement and payment.amount:
        for refund in refunds:
            refund.unsure_credits.append(payment.line)


def _was_sent(payment: Payment, refunds: Sequence[Refund]) -> bool:
    return any(refund.authorised == payment.amount for refund in refunds)


def _mark_unmatched(unmatched: Sequence[tuple[Payment, Wait]], outcome: Outcome) -> None:
    came_back = set(_cancelling([payment for payment, _ in unmatched]))
    for payment, why in unmatched:
        fate = Fate.OTHER if payment in came_back else _fate_of_unmatched(payment, why)
        outcome.mark(payment.lines, fate, why if fate in (Fate.WAITING, Fate.UNEXPLAINED) else None)


def _cancelling(payments: Sequence[Payment]) -> Iterator[Payment]:
    """Remittances that fit no refund but have come back, and their returns."""
    sent: dict[tuple[object, ...], list[Payment]] = defaultdict(list)
    for payment in sorted(payments, key=lambda each: (each.order[0], each.comes_back)):
        if payment.line.contents is Contents.REMITTANCES and payment.line.own_keys:
            alike = sent[payment.line.own_keys, payment.amount]
            if payment.says is Says.PAID:
                alike.append(payment)
            elif payment.comes_back and alike:
                yield from (alike.pop(), payment)


def _fate_of_unmatched(payment: Payment, why: Wait) -> Fate:
    line, route = payment.line, payment.line.file.route
    if payment.choice.is_set_aside or payment.choice.is_due:
        return Fate.DUE if payment.choice.is_due else Fate.SET_ASIDE
    if line.contents is Contents.STATEMENT:
        return Fate.WAITING
    if payment.says in (Says.INCOMING, Says.COMMISSION):
        return Fate.OTHER
    if payment.says is Says.PAID and route in (Route.SET_OFF, Route.CARD):
        return Fate.UNEXPLAINED
    is_other_business = route is Route.BANK and why is Wait.NO_REFUND and not line.intermediaries
    return Fate.OTHER if is_other_business else Fate.WAITING
