"""The nine states, and the desks that work them."""

from enum import StrEnum


class State(StrEnum):
    DUPLICATE = "duplicate-refund-claim"
    NOT_REMITTED = "not-remitted-upstream"
    COMMISSION_RETAINED = "commission-retained-per-terms"
    PASSED_IN_FULL = "passed-through-in-full"
    SHORT = "short-passed-unexplained"
    OVER = "over-passed-to-guest"
    WITHIN_TERMS = "unconfirmed-within-terms"
    PAST_TERMS = "unconfirmed-past-terms"
    UNDETERMINED = "needs-agency-confirmation"

    @property
    def is_recoverable(self) -> bool:
        return self in {State.SHORT, State.PAST_TERMS}

    @property
    def clears(self) -> bool:
        """Whether it says that the guest has had all that can be asked for."""
        return self in {State.PASSED_IN_FULL, State.COMMISSION_RETAINED, State.OVER}

    @property
    def may_need_claim(self) -> bool:
        """Whether the claim deadline still matters."""
        return self.is_recoverable or self in {State.WITHIN_TERMS, State.UNDETERMINED}

    @property
    def label(self) -> str:
        return _STATE_LABELS[self]


_STATE_LABELS = {
    State.DUPLICATE: "Duplicate refund",
    State.NOT_REMITTED: "Not remitted",
    State.COMMISSION_RETAINED: "Commission kept, as agreed",
    State.PASSED_IN_FULL: "Paid in full",
    State.SHORT: "Paid short",
    State.OVER: "Overpaid",
    State.WITHIN_TERMS: "Unconfirmed, still in time",
    State.PAST_TERMS: "Unconfirmed, overdue",
    State.UNDETERMINED: "Undetermined",
}


class Desk(StrEnum):
    AGENCY_RECOVERY = "agency-recovery"
    REFUND_CLERK = "refund-clerk"
    TREASURY = "treasury-desk"
    GUEST_RELATIONS = "guest-relations"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()
