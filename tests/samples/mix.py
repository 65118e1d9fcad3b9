"""Which cases the samples hold. The seed varies the details, never this mix."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from tests.samples.group import (
    BRIGHTWAY,
    COPPERLINE,
    FERNHILL,
    HALVARD,
    KESTWICK,
    MERIDEL,
    PELLAM,
    SORRELL,
    Intermediary,
)


class State(StrEnum):
    DUPLICATE = "duplicate-refund-claim"
    NOT_REMITTED = "not-remitted-upstream"
    COMMISSION_RETAINED = "commission-retained-per-terms"
    IN_FULL = "passed-through-in-full"
    SHORT = "short-passed-unexplained"
    OVER = "over-passed-to-guest"
    WITHIN_TERMS = "unconfirmed-within-terms"
    PAST_TERMS = "unconfirmed-past-terms"
    UNDETERMINED = "needs-agency-confirmation"

    @property
    def recoverable(self) -> bool:
        return self in (State.SHORT, State.PAST_TERMS)


class Settlement(Enum):
    SENT = auto()
    SENT_AGAIN = auto()
    NEVER_SENT = auto()
    SCHEDULED = auto()
    FAILED = auto()
    RETURNED = auto()


class Payment(Enum):
    """What the evidence shows the guest was credited, against what they are owed."""

    NONE = auto()
    EXACT = auto()
    LESS_COMMISSION = auto()
    LESS_FEE = auto()
    LESS_COMMISSION_AND_FEE = auto()
    TOO_MUCH = auto()
    OTHER_CURRENCY = auto()
    TWO_ADVICES = auto()


class Claim(Enum):
    """Where the case stands against its claim deadline, if the agreement sets one."""

    OPEN = auto()
    NO_INTAKE_DATE = auto()
    DUE_SOON = auto()
    TOO_LATE_FOR_DESK = auto()
    LAPSED = auto()

    @property
    def forfeited(self) -> bool:
        return self in (Claim.TOO_LATE_FOR_DESK, Claim.LAPSED)


SCREEN_DAYS = 30

# Days from the remittance to the as-of date.
ANY_AGE = range(4, 150)
BEFORE_DAY_30 = range(4, SCREEN_DAYS)
AFTER_DAY_30 = range(SCREEN_DAYS + 1, ANY_AGE.stop)


@dataclass(frozen=True)
class Scenario:
    state: State
    payment: Payment = Payment.NONE
    settlement: Settlement = Settlement.SENT
    claim: Claim = Claim.OPEN
    ages: range = ANY_AGE


# One case for each intermediary listed, whose agreement is what makes the state the right one.
# fmt: off
MIX: dict[Scenario, tuple[Intermediary, ...]] = {
    Scenario(State.DUPLICATE, settlement=Settlement.SENT_AGAIN, ages=BEFORE_DAY_30):
        (BRIGHTWAY, COPPERLINE, FERNHILL, KESTWICK, PELLAM, SORRELL),

    Scenario(State.NOT_REMITTED, settlement=Settlement.NEVER_SENT): (BRIGHTWAY, SORRELL),
    Scenario(State.NOT_REMITTED, settlement=Settlement.SCHEDULED): (HALVARD, PELLAM),
    Scenario(State.NOT_REMITTED, settlement=Settlement.FAILED): (KESTWICK,),
    Scenario(State.NOT_REMITTED, settlement=Settlement.RETURNED): (FERNHILL,),

    Scenario(State.COMMISSION_RETAINED, Payment.LESS_COMMISSION): (COPPERLINE, HALVARD) * 4,

    Scenario(State.IN_FULL, Payment.EXACT):
        (BRIGHTWAY, FERNHILL, KESTWICK, PELLAM, SORRELL) * 2 + (MERIDEL,) * 6,

    Scenario(State.SHORT, Payment.LESS_COMMISSION): (BRIGHTWAY, MERIDEL),
    Scenario(State.SHORT, Payment.LESS_COMMISSION, claim=Claim.DUE_SOON): (FERNHILL,),
    Scenario(State.SHORT, Payment.LESS_COMMISSION, claim=Claim.LAPSED): (KESTWICK,),
    Scenario(State.SHORT, Payment.LESS_FEE): (SORRELL,),
    Scenario(State.SHORT, Payment.LESS_FEE, claim=Claim.NO_INTAKE_DATE): (FERNHILL,),
    Scenario(State.SHORT, Payment.LESS_FEE, claim=Claim.TOO_LATE_FOR_DESK): (BRIGHTWAY,),
    Scenario(State.SHORT, Payment.LESS_COMMISSION_AND_FEE): (COPPERLINE, HALVARD),
    Scenario(State.SHORT, Payment.LESS_COMMISSION_AND_FEE, claim=Claim.DUE_SOON): (COPPERLINE,),

    Scenario(State.OVER, Payment.TOO_MUCH): (BRIGHTWAY, FERNHILL, KESTWICK, PELLAM, SORRELL),

    Scenario(State.WITHIN_TERMS, ages=BEFORE_DAY_30):
        (BRIGHTWAY, COPPERLINE, FERNHILL, KESTWICK, MERIDEL, PELLAM),
    Scenario(State.WITHIN_TERMS, ages=AFTER_DAY_30): (FERNHILL,) * 2 + (HALVARD,) * 3,

    Scenario(State.PAST_TERMS, ages=BEFORE_DAY_30): (BRIGHTWAY, BRIGHTWAY, COPPERLINE, KESTWICK),
    Scenario(State.PAST_TERMS, ages=AFTER_DAY_30): (FERNHILL,),
    Scenario(State.PAST_TERMS, ages=AFTER_DAY_30, claim=Claim.NO_INTAKE_DATE): (HALVARD,),
    Scenario(State.PAST_TERMS, ages=AFTER_DAY_30, claim=Claim.DUE_SOON): (KESTWICK, MERIDEL),
    Scenario(State.PAST_TERMS, ages=AFTER_DAY_30, claim=Claim.LAPSED): (BRIGHTWAY, COPPERLINE),

    # Pellam's agreement has no commission clause, and Sorrell's has no pass-through window.
    Scenario(State.UNDETERMINED, Payment.LESS_COMMISSION, claim=Claim.DUE_SOON): (PELLAM,),
    Scenario(State.UNDETERMINED, ages=AFTER_DAY_30): (SORRELL,),
    Scenario(State.UNDETERMINED, Payment.OTHER_CURRENCY): (KESTWICK,),
    Scenario(State.UNDETERMINED, Payment.TWO_ADVICES): (FERNHILL,),
}
# fmt: on
