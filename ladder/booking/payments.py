"""Payments, each once, however many files list it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from ladder.booking.lines import Choice, Contents, File, Line, Route, Says
from ladder.booking.outcome import Fate, Outcome, Wait
from ladder.booking.pairing import days_apart, differ, pair_up
from ladder.money import Money

# Two systems can date one payment this far apart.
SAME_PAYMENT_DAYS = 5


@dataclass(eq=False)
class Payment:
    """`lines` are one row, as each file lists it. `others` say the same in another way."""

    lines: list[Line]
    says: Says
    amount: Money | None
    day: date | None
    reference: str
    commission: Money | None = None
    others: list[Line] = field(default_factory=list)

    @classmethod
    def of(cls, line: Line) -> "Payment":
        return cls(
            [line], line.says, line.amount, line.day, line.payment_reference, line.commission
        )

    @property
    def line(self) -> Line:
        return self.lines[0]

    @property
    def witnesses(self) -> list[Line]:
        return self.lines + self.others

    @property
    def choice(self) -> Choice:
        return self.line.choice

    @property
    def files(self) -> set[File]:
        return {line.file for line in self.witnesses}

    @property
    def filed(self) -> Line | None:
        return next((line for line in self.witnesses if line.contents is Contents.CASE_FILE), None)

    @property
    def comes_back(self) -> bool:
        return self.says in (Says.REVERSED, Says.INCOMING)

    @property
    def order(self) -> tuple[date, tuple[float, int, int]]:
        return self.day or date.max, self.line.order

    def part(self, minor: int) -> "Payment":
        """One refund's share, with its share of any commission."""
        assert self.amount
        commission = self.commission and replace(
            self.commission, minor=round(self.commission.minor * minor / self.amount.minor)
        )
        amount = Money(minor, self.amount.currency)
        return replace(self, amount=amount, commission=commission, others=[])

    def absorb(self, other: "Payment") -> None:
        self.others += other.witnesses
        self.amount, self.day = self.amount or other.amount, self.day or other.day
        self.reference = self.reference or other.reference
        self.commission = self.commission or other.commission


def repeats(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines that are one row. Rows that are alike within one file are not."""
    seen: Counter[tuple[object, ...]] = Counter()
    rows: dict[tuple[object, ...], list[Line]] = {}
    for line in lines:
        seen[line.file, line.content] += 1
        rows.setdefault((line.content, seen[line.file, line.content]), []).append(line)
    return list(rows.values())


def each_once(lines: Sequence[Line]) -> list[Payment]:
    return [replace(Payment.of(same[0]), lines=same) for same in repeats(lines)]


def latest_versions(payments: Sequence[Payment], outcome: Outcome) -> list[Payment]:
    """Of one refund's payments, those that stand once changed rows replace their earlier selves."""
    standing: list[Payment] = []
    for rows in _by_file(payments):
        pairs = pair_up((_fit(new, old), new, old) for new in rows for old in standing)
        for new in rows:
            if (old := pairs.get(new)) is None:
                outcome.mark(new.lines, Fate.NEW)
                standing.append(new)
            elif _may_be_either(new, old):
                outcome.mark(new.lines, Fate.WAITING, Wait.SAME_OR_FURTHER)
            else:
                standing[standing.index(old)] = _merge(new, old, outcome)
    return standing


def _by_file(payments: Sequence[Payment]) -> Iterator[list[Payment]]:
    ordered = sorted(payments, key=lambda payment: payment.line.order)
    return (list(rows) for _, rows in groupby(ordered, lambda payment: payment.line.file))


def _fit(new: Payment, old: Payment) -> tuple[int, ...]:
    same_sort = new.says is old.says or (new.comes_back and old.comes_back)
    if not same_sort or new.choice.is_further or new.files & old.files:
        return ()
    if new.line.file.is_reply != old.line.file.is_reply:
        return ()
    same_amount, gap = new.amount == old.amount, days_apart(new.day, old.day)
    if new.choice.is_same or _same_reference(new, old):
        return 3, same_amount, -gap
    same_layout = new.line.file.layout == old.line.file.layout
    if same_layout and differ(new.reference, old.reference):
        return ()
    two_systems = new.line.contents is Contents.REMITTANCES and not same_layout
    if same_amount and gap <= (SAME_PAYMENT_DAYS if two_systems else 0):
        return 2, -gap
    return (1,) if same_layout and new.day == old.day and not new.line.file.is_reply else ()


def _same_reference(new: Payment, old: Payment) -> bool:
    return bool(new.reference) and new.reference.casefold() == old.reference.casefold()


def _may_be_either(new: Payment, old: Payment) -> bool:
    """Another amount on the same day may correct the first, or add to it."""
    return new.amount != old.amount and not (new.choice.is_same or _same_reference(new, old))


def _merge(new: Payment, old: Payment, outcome: Outcome) -> Payment:
    def rank(payment: Payment) -> tuple[object, ...]:
        """The bank's word stands over another system's, and otherwise the latest."""
        return payment.line.file.route is Route.BANK, payment.lines[-1].order

    beaten, winner = sorted((new, old), key=rank)
    outcome.mark(beaten.lines, Fate.REPLACED)
    if winner is new:
        outcome.mark(new.lines, Fate.CHANGED)
    winner.absorb(beaten)
    return winner
