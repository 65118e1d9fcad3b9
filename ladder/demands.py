"""RP-10: whether a demand on file is properly recorded, and whether it was founded."""

from datetime import date
from enum import StrEnum

from ladder import kinds
from ladder.facts import Facts
from ladder.rungs import Climb
from ladder.values import Demand


class DemandStatus(StrEnum):
    NONE = "none"
    TRACKED = "tracked"
    SILENT = "silent"


def demands_on_file(facts: Facts) -> list[Demand]:
    """A register's flag with no record behind it counts as a demand that lacks everything."""
    flagged = any(facts.values(kinds.DEMAND_FLAGGED))
    return facts.values(kinds.DEMAND) or ([Demand()] if flagged else [])


def live_demands(facts: Facts) -> list[Demand]:
    return [demand for demand in demands_on_file(facts) if not demand.withdrawn]


def silent_demands(facts: Facts) -> list[Demand]:
    return [demand for demand in live_demands(facts) if demand.lacks]


def demand_status(facts: Facts) -> DemandStatus:
    if silent_demands(facts):
        return DemandStatus.SILENT
    return DemandStatus.TRACKED if live_demands(facts) else DemandStatus.NONE


def was_wrongfully_demanded(facts: Facts, as_of: date) -> bool:
    """Whether a demand was raised on a day when the case was not recoverable, and not as a
    supervisor's recorded exception."""
    first_seen = facts.agreed(kinds.DEMAND_SEEN_ON) or as_of
    days = {
        demand.raised_on or first_seen
        for demand in demands_on_file(facts)
        if not demand.is_exception
    }
    return any(not Climb(_as_on(day, facts), day).state.is_recoverable for day in days)


def _as_on(day: date, facts: Facts) -> Facts:
    """A credit made after a demand is its success, and no ground to call it wrongful."""
    return Facts(
        tuple(
            fact
            for fact in facts.stated
            if fact.kind is not kinds.CREDIT or (fact.value.credited_on or day) <= day
        ),
        facts.doubts,
    )
