"""The ladder's answer for one case, and the row that it prints as."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Final

from ladder.demands import DemandStatus
from ladder.exposure import Exposure
from ladder.facts import Quote, StoredAsJson
from ladder.money import Money
from ladder.reasons import Reason
from ladder.rungs import Step
from ladder.states import Desk, State
from ladder.values import Flag

# RP-9: the only thing that the software ever does with a case.
ACTION: Final = "RECORD-CASE-AND-ROUTE"

ROW_FIELDS: Final = (
    *("case", "state", "face_reading", "register_code", "queue", "action", "demand_status"),
    *("evidence_quote", "guest_date_promise", "confidence", "why", "reasons", "flags"),
    *("requires_human", "shortfall", "currency", "claimable", "claim_deadline"),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision(StoredAsJson):
    """It holds dates, never days elapsed, so it stays true until `changes_on`."""

    case: str | None
    state: State
    trace: tuple[Step, ...]
    evidence_quote: Quote | None
    register_code: str | None
    queue: Desk | None
    service_days: int

    confidence: float
    reasons: tuple[Reason, ...]
    requires_human: bool

    face_reading: State
    screen_shortfall: Money | None

    currency: str | None
    owed: Money | None
    credited: Money | None
    shortfall: Money | None
    claimable: Money | None
    exposure: Exposure | None
    due_to_property: Money | None = None
    is_against_net: bool = False
    may_be_watched: bool = False

    window_ends_on: date | None
    claim_deadline: date | None
    changes_on: date | None

    demand_status: DemandStatus
    wrongfully_demanded: bool
    guest_date_promise: str | None
    flags: tuple[Flag, ...]

    @property
    def why(self) -> str:
        return f"{self.trace[-1].rule}: {self.trace[-1].finding}"

    @property
    def is_urgent(self) -> bool:
        return any(flag.is_urgent for flag in self.flags)

    @property
    def needs_review(self) -> bool:
        return self.requires_human or self.state is State.UNDETERMINED

    @property
    def rests_on_reading(self) -> bool:
        """Confidence means nothing for what was typed or imported, or what a person must check."""
        return self.confidence < 1 and not self.needs_review

    def to_row(self) -> dict[str, Any]:
        """The public row, in JSON's types. Scripts rely on these fields."""
        if self.shortfall is None:
            shortfall = claimable = "0.00"
        else:
            shortfall = str(self.shortfall.amount)
            claimable = str(self.claimable.amount) if self.claimable else ""
        return {
            "case": self.case,
            "state": self.state.value,
            "face_reading": self.face_reading.value,
            "register_code": self.register_code or "none",
            "queue": self.queue.value if self.queue else "none",
            "action": ACTION,
            "demand_status": self.demand_status.value,
            "evidence_quote": self.evidence_quote and self.evidence_quote.text,
            "guest_date_promise": self.guest_date_promise,
            "confidence": self.confidence,
            "why": self.why,
            "reasons": list(dict.fromkeys(reason.code for reason in self.reasons)),
            "flags": [flag.value for flag in self.flags],
            "requires_human": self.requires_human,
            "shortfall": shortfall,
            "currency": self.currency,
            "claimable": claimable or None,
            "claim_deadline": self.claim_deadline and self.claim_deadline.isoformat(),
        }
