"""RD-1's arithmetic for one case: whether its money can be claimed in time."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from ladder import kinds
from ladder.facts import Facts
from ladder.money import Money
from ladder.states import State


class Figure(StrEnum):
    """The RD-1 figures that exclude each other. Wrongful demands are counted beside them."""

    IN_TIME = "claimable-in-time"
    FORFEITED = "forfeited"
    DEADLINE_UNKNOWN = "deadline-unknown"
    UNDETERMINED = "undetermined"
    NOT_CLAIMED = "not-claimed"
    WATCHED = "watched"  # in place of UNDETERMINED, where the register watches the case

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Exposure:
    figure: Figure
    amount: Money
    opens_on: date | None = None
    demand_on: date | None = None


def project_recovery(
    facts: Facts, shortfall: Money, service_days: int, deadline: date | None
) -> Exposure:
    """For a recoverable case: would a desk that keeps to its service days demand in time?"""
    opens_on = intake_date(facts)
    demand_on = opens_on and opens_on + timedelta(days=service_days)
    if demand_on is None or deadline is None:
        figure = Figure.DEADLINE_UNKNOWN
    else:
        figure = Figure.IN_TIME if demand_on <= deadline else Figure.FORFEITED
    return Exposure(figure, shortfall, opens_on, demand_on)


def unclaimed(state: State, screen_shortfall: Money | None) -> Exposure | None:
    """For any other case: the money that the screen shows and no desk will ask for."""
    if screen_shortfall is None or screen_shortfall.minor <= 0:
        return None
    figure = Figure.UNDETERMINED if state is State.UNDETERMINED else Figure.NOT_CLAIMED
    return Exposure(figure, screen_shortfall)


def intake_date(facts: Facts) -> date | None:
    remitted_on, lag = facts.agreed(kinds.REMITTED_ON), facts.agreed(kinds.INTAKE_LAG)
    if remitted_on and lag is not None:
        return remitted_on + timedelta(days=lag)
    return facts.agreed(kinds.INTAKE_ON)
