"""What an import would do or has done, kept as it goes."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from pydantic import BaseModel, Field

from cases.models.imports import Contents, Line
from ladder.booking.lines import Says
from ladder.booking.outcome import Fate

EXAMPLES = 10

# A row that a later one has replaced changes nothing.
_SHOWN_AS = {
    Fate.REPLACED: Fate.UNCHANGED,
    Fate.SET_ASIDE: Fate.UNCHANGED,
    Fate.DUE: Fate.UNCHANGED,
}
_IN_WORDS = {
    **{fate: fate.value for fate in (Fate.NEW, Fate.CHANGED, Fate.UNCHANGED, Fate.UNEXPLAINED)},
    Fate.WAITING: "without a case",
    Fate.OTHER: "about no refund on the register",
}
_SIGNS = {Says.PAID: 1, Says.REVERSED: -1}


class Example(BaseModel):
    row: int
    reference: str
    booking: str
    guest: str
    amount: str
    day: date | None
    detail: str
    case: int | None


class Tally(BaseModel):
    """`totals` are in minor units: what was authorised, or what moved less what came back."""

    counts: Counter[str] = Field(default_factory=Counter)
    refused: int = 0
    left_out: dict[str, int] = {}
    totals: Counter[str] = Field(default_factory=Counter)
    examples: dict[str, list[Example]] = {}
    notes: list[str] = []
    new_properties: list[str] = []
    totals_agreeing: int = 0
    mismatches: list[str] = []

    @property
    def imported(self) -> int:
        return self.counts.total()

    @property
    def in_words(self) -> str:
        counts = ((self.counts[fate], words) for fate, words in _IN_WORDS.items())
        return ", ".join(f"{count:,} {words}" for count, words in counts if count)

    def add(self, lines: Iterable[Line]) -> None:
        for line in lines:
            fate = _SHOWN_AS.get(Fate(line.fate), Fate(line.fate))
            if self.counts[fate] < EXAMPLES and fate is not Fate.UNCHANGED:
                self.examples.setdefault(fate.value, []).append(_example(line))
            self.counts[fate.value] += 1
            if line.minor and fate is not Fate.OTHER and line.contents != Contents.BOOKINGS:
                self.totals[line.currency] += line.minor * _sign(line)


def _sign(line: Line) -> int:
    if line.contents == Contents.REGISTER:
        return 1
    return -1 if line.says == Says.INCOMING else _SIGNS.get(Says(line.says), 0)


def _example(line: Line) -> Example:
    return Example(
        row=line.row,
        reference=next(iter(line.references), line.text[:60] or str(line.case_number or "")),
        booking=line.stated.get("booking_reference", ""),
        guest=line.guest_name[:100],
        amount=str(line.amount or ""),
        day=line.day,
        detail=line.waits_because or ", ".join(filter(None, (line.in_words, line.named))),
        case=line.case_id,
    )
