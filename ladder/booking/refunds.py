"""Which rows of registers, and which case files, are about one refund."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Any

from ladder import kinds
from ladder.booking.lines import REFERENCES, Contents, Line, Says
from ladder.booking.outcome import Fate, Outcome, Wait
from ladder.booking.pairing import days_apart, differ, pair_up
from ladder.booking.payments import repeats
from ladder.booking.references import contradict, key_of
from ladder.kinds import Kind
from ladder.money import Money
from ladder.names import same_name

# With no reference of its own, a refund whose date moves by more than this is another refund.
SAME_REFUND_DAYS = 7

_UNSURE = 1


@dataclass(eq=False)
class Refund:
    """One authorisation. `known` is the latest word on it, a person's corrections included."""

    lines: list[Line] = field(default_factory=list)
    bookings: list[Line] = field(default_factory=list)
    known: dict[Kind[Any], Any] = field(default_factory=dict)
    property_id: int | None = None
    intermediary: int | None = None
    corrections: list[Line] = field(default_factory=list)
    unsure_credits: list[Line] = field(default_factory=list)

    def add(self, line: Line) -> None:
        (self.corrections if line.contents is Contents.CORRECTION else self.lines).append(line)
        for each in (line, *self.corrections):
            self.known |= each.stated
            self.property_id = each.property_id or self.property_id
            self.intermediary = _intermediary(each) or self.intermediary

    @property
    def authorised(self) -> Money | None:
        return self.known.get(kinds.AUTHORISED)

    @property
    def authorised_on(self) -> date | None:
        return self.known.get(kinds.AUTHORISED_ON)

    @property
    def guest(self) -> str:
        return str(self.known.get(kinds.GUEST_NAME, ""))

    @property
    def references(self) -> list[str]:
        return [self.known[kind] for kind in REFERENCES if key_of(self.known.get(kind, ""))]

    @property
    def cases(self) -> set[int]:
        return {line.case for line in self.lines if line.case}

    def may_concern(self, line: Line) -> bool:
        theirs = line.intermediaries is None or self.intermediary in line.intermediaries
        return theirs and line.file.speaks_for(self.property_id)

    def ever_had(self, kind: Kind[str], line: Line) -> bool:
        key = key_of(line.references.get(kind, ""))
        stated = (each.references.get(kind, "") for each in self.lines + self.corrections)
        return bool(key) and key in map(key_of, stated)


def gather_refunds(lines: Sequence[Line], outcome: Outcome) -> list[Refund]:
    listing = [line for line in lines if line.contents in (Contents.REGISTER, Contents.CASE_FILE)]
    register = _Register(listing, (line for line in lines if line.contents is Contents.CORRECTION))
    for _, rows in groupby(listing, lambda line: line.file):
        register.take(list(rows), outcome)
    for line in reversed(lines):
        if line.contents is Contents.BOOKINGS:
            register.fill_in(line, outcome)
    return register.refunds


class _Register:
    def __init__(self, listing: Sequence[Line], corrections: Iterable[Line]) -> None:
        self.refunds: list[Refund] = []
        self._corrections = {line.case: line for line in corrections}
        self._first = {line: same[0] for same in repeats(listing) for line in same}
        self._refund_of: dict[Line, Refund] = {}
        self._by_key: dict[str | int, dict[Refund, None]] = defaultdict(dict)

    def take(self, rows: Sequence[Line], outcome: Outcome) -> None:
        """A file's rows together, since a second row like the first is a second refund."""
        listed = []
        for row in rows:
            if row.choice.is_set_aside:
                outcome.mark([row], Fate.SET_ASIDE)
            elif row.intermediaries == frozenset():
                outcome.mark([row], Fate.OTHER)
            else:
                listed.append(row)
        pairs = self._pair(listed)
        # A register may give each remittance of an authorisation a row.
        by_authorisation = {
            _identity(row): refund for row, (refund, is_sure) in pairs.items() if refund and is_sure
        }
        for row in listed:
            refund, is_sure = pairs.get(row) or (by_authorisation.get(_identity(row)), True)
            if not is_sure:
                same = dict.fromkeys((self._first[row], row))
                outcome.mark(same, Fate.WAITING, Wait.CORRECTION_OR_SECOND)
                continue
            outcome.mark([row], _effect(row, refund))
            if refund is None:
                self.refunds.append(refund := by_authorisation.setdefault(_identity(row), Refund()))
            self._add(row, refund)

    def _pair(self, rows: Sequence[Line]) -> dict[Line, tuple[Refund | None, bool]]:
        """Each row's earlier refund, and whether that is sure. A repeated row goes as it did."""
        pairs: dict[Line, tuple[Refund | None, bool]] = {
            row: (refund := self._refund_of.get(self._first[row]), refund is not None)
            for row in rows
            if self._first[row] is not row
        }
        taken = {refund for refund, _ in pairs.values()}
        fits = {
            (row, refund): _fit(row, refund)
            for row in rows
            for refund in (() if row in pairs else self._named_by(row))
            if refund not in taken
        }
        for row, refund in pair_up((fit, *pair) for pair, fit in fits.items()).items():
            pairs[row] = refund, fits[row, refund][0] != _UNSURE
        return pairs

    def fill_in(self, line: Line, outcome: Outcome) -> None:
        """A list of bookings supplies only what nothing else states."""
        refunds = [refund for refund in self._named_by(line) if refund.may_concern(line)]
        outcome.mark([line], Fate.CHANGED if refunds else Fate.OTHER)
        if len(refunds) == 1 or (refunds and kinds.GUEST_PAID not in line.stated):
            for refund in refunds:
                refund.bookings.append(line)
                refund.known = dict(line.stated) | refund.known

    def _named_by(self, line: Line) -> list[Refund]:
        keys: list[str | int] = [*sorted(line.own_keys), *(case for case, _ in line.choice.shares)]
        return list({refund: None for key in keys for refund in self._by_key.get(key, ())})

    def _add(self, row: Line, refund: Refund) -> None:
        self._refund_of[row] = refund
        correction = self._corrections.pop(row.case, None)
        for line in filter(None, (row, correction)):
            refund.add(line)
            for key in filter(None, (*line.own_keys, line.case)):
                self._by_key[key][refund] = None


def _intermediary(line: Line) -> int | None:
    return min(line.intermediaries or (), default=None)


def _identity(row: Line) -> tuple[object, ...]:
    authorisation = row.references.get(kinds.AUTHORISATION_REFERENCE) or row
    booking = row.references.get(kinds.BOOKING_REFERENCE)
    return row.property_id, row.intermediaries, authorisation, booking


def _effect(row: Line, refund: Refund | None) -> Fate:
    if refund is None or refund.lines[-1].file is row.file:
        return Fate.NEW
    stated = {kind: value for line in refund.lines for kind, value in line.stated.items()}
    remittance = row.says, row.amount, row.day, row.payment_reference
    is_known = not any(remittance[1:]) and row.says is Says.NOTHING
    is_known |= any(
        remittance == (line.says, line.amount, line.day, line.payment_reference)
        for line in refund.lines
    )
    return Fate.UNCHANGED if is_known and row.stated.items() <= stated.items() else Fate.CHANGED


def _fit(row: Line, refund: Refund) -> tuple[int, ...]:
    """How surely a row is a refund that an earlier file listed. Empty if it is not."""
    if not row.file.speaks_for(refund.property_id):
        return ()
    if row.choice.is_same and refund.cases & {case for case, _ in row.choice.shares}:
        return (5,)
    if row.contents is Contents.CASE_FILE:
        parties = row.property_id, _intermediary(row)
        same = all(parties) and parties == (refund.property_id, refund.intermediary)
        return (4,) if same and refund.ever_had(kinds.AUTHORISATION_REFERENCE, row) else ()
    sureness = _by_own_reference(row, refund) or _by_booking(row, refund)
    if not sureness or (sureness == _UNSURE and row.choice.is_further):
        return ()
    return (
        sureness,
        _intermediary(row) == refund.intermediary,
        row.stated.get(kinds.AUTHORISED) == refund.authorised,
        same_name(row.guest, refund.guest),
        -days_apart(row.stated.get(kinds.AUTHORISED_ON), refund.authorised_on),
        any(row.day == line.day for line in refund.lines),
    )


def _by_own_reference(row: Line, refund: Refund) -> int:
    """Properties number their refunds alike, and start again each year."""
    same_case, same_authorisation, same_booking, _ = (
        refund.ever_had(kind, row) for kind in REFERENCES
    )
    if differ(row.property_id, refund.property_id) or not refund.property_id:
        moved = refund.property_id is None or refund.lines[0].contents is Contents.REGISTER
        return 3 if moved and same_authorisation and same_booking else 0
    other_booking = not same_booking and _differs(kinds.BOOKING_REFERENCE, row, refund)
    if same_authorisation:
        is_typo = same_name(row.guest, refund.guest)
        return 4 if same_booking else 3 if is_typo or not other_booking else 0
    other_authorisation = _differs(kinds.AUTHORISATION_REFERENCE, row, refund)
    return 3 if same_case and (same_booking or not (other_booking or other_authorisation)) else 0


def _differs(kind: Kind[str], row: Line, refund: Refund) -> bool:
    return differ(key_of(row.stated.get(kind, "")), key_of(refund.known.get(kind, "")))


def _by_booking(row: Line, refund: Refund) -> int:
    """Without its reference, a refund is known by its booking with its amount and date."""
    bookings = (kinds.BOOKING_REFERENCE, kinds.CONFIRMATION_REFERENCE)
    if (
        not any(refund.ever_had(kind, row) for kind in bookings)
        or differ(row.property_id, refund.property_id)
        or differ(_intermediary(row), refund.intermediary)
        or any(
            contradict(row.stated.get(kind, ""), refund.known.get(kind, "")) for kind in REFERENCES
        )
    ):
        return 0
    last = refund.lines[-1]
    two_systems = last.file.layout != row.file.layout
    if not two_systems and differ(row.payment_reference, last.payment_reference):
        return 0
    gap = days_apart(row.stated.get(kinds.AUTHORISED_ON), refund.authorised_on)
    if row.stated.get(kinds.AUTHORISED) != refund.authorised:
        return 0 if gap else 2 if last.contents is Contents.CASE_FILE else _UNSURE
    if gap > SAME_REFUND_DAYS:
        return 0
    return 2 if two_systems or not gap else _UNSURE
