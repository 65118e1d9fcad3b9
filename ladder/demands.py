"""RP-10: whether a demand on file is properly recorded, and whether it was founded."""

from collections.abc import Collection
from datetime import date
from enum import StrEnum

from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.rungs import Climb
from ladder.values import Credit, Demand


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


def imported_demands(facts: Facts, own_sources: Collection[int]) -> list[Demand]:
    """The live demands that a file or the register shows, rather than one sent from here."""
    own = {fact.value for fact in facts.of(kinds.DEMAND) if fact.source in own_sources}
    return [demand for demand in live_demands(facts) if demand not in own]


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
    sources = {fact.value: fact.source for fact in facts.of(kinds.DEMAND)}
    raised = {
        (demand.raised_on or first_seen, sources.get(demand) if demand.raised_on else None)
        for demand in demands_on_file(facts)
        if not demand.is_exception
    }
    return any(
        not Climb(before_demand(facts, day, source), day).state.is_recoverable
        for day, source in raised
    )


def before_demand(facts: Facts, day: date, source: int | None) -> Facts:
    """A credit made after a demand is its success, and no ground to call it wrongful.

    One that is undated, or dated that same day, came after if it reached the file after.
    """

    def came_after(credit: Fact[Credit]) -> bool:
        credited_on = credit.value.credited_on or day
        filed_later = bool(source and credit.source and credit.source > source)
        return credited_on > day or (credited_on == day and filed_later)

    return Facts(
        tuple(
            fact for fact in facts.stated if not (fact.kind is kinds.CREDIT and came_after(fact))
        ),
        facts.doubts,
    )
