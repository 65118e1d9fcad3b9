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


def demand_status(facts: Facts) -> DemandStatus:
    live = [demand for demand in demands_on_file(facts) if not demand.withdrawn]
    if not live:
        return DemandStatus.NONE
    return DemandStatus.SILENT if any(demand.lacks for demand in live) else DemandStatus.TRACKED


def was_wrongfully_demanded(facts: Facts, as_of: date) -> bool:
    """Whether a demand was raised on a day when the case was not recoverable."""
    days = {demand.raised_on or as_of for demand in demands_on_file(facts)}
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
