"""What an import would do or has done, kept as it goes."""

from collections import Counter
from datetime import date
from enum import StrEnum

from pydantic import BaseModel, Field

from cases.imports.models import Refusal, Says
from cases.imports.records import Record

EXAMPLES = 10


class Effect(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    WAITING = "waiting"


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
    """`totals` sums the imported rows' amounts, in minor units of each currency."""

    counts: Counter[str] = Field(default_factory=Counter)
    refused: int = 0
    left_out: dict[str, int] = {}
    totals: Counter[str] = Field(default_factory=Counter)
    examples: dict[str, list[Example]] = {}
    notes: list[str] = []

    @property
    def imported(self) -> int:
        return self.counts.total()

    def wants_example(self, effect: Effect) -> bool:
        return self.counts[effect] < EXAMPLES

    def add(self, effect: Effect, record: Record, case_id: int | None, detail: str = "") -> None:
        amount = record.amount
        if self.wants_example(effect):
            example = Example(
                row=record.row,
                reference=record.reference or record.case_number,
                booking=record.booking_reference,
                guest=record.guest_name[:100],
                amount=str(amount or ""),
                day=record.credited_on or record.remitted_on,
                detail=detail,
                case=case_id,
            )
            self.examples.setdefault(effect.value, []).append(example)
        self.counts[effect.value] += 1
        if amount:
            is_reversal = record.outcome is Says.REVERSED
            self.totals[amount.currency] += -amount.minor if is_reversal else amount.minor

    def refuse(self, refusals: list[Refusal]) -> None:
        self.refused += len({refusal.row for refusal in refusals})
