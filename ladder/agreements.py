"""Which confirmed terms are a case's own. Where that is not certain, none are."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from ladder import kinds
from ladder.facts import Doubt, Facts
from ladder.reasons import Cause


@dataclass(frozen=True, slots=True)
class Version:
    """With no `properties` it covers all. Both of its days are included."""

    agreement: int
    terms: Facts
    starts_on: date = date.min
    ends_on: date = date.max
    properties: Collection[int] = ()


def terms_for(
    facts: Facts, versions: Sequence[Version], agreement: int | None, property: int | None
) -> Facts:
    """`versions` are those of the case's intermediary, in the order of their confirmation."""
    linked = [version for version in versions if version.agreement == agreement]
    covering = [
        version
        for version in linked or versions
        if not version.properties or property in version.properties
    ]
    days = facts.values(kinds.BOOKED_ON) or facts.values(kinds.AUTHORISED_ON)
    # An undated case has terms only if they would be the same on any day.
    days = days or [date.min, date.max, *(version.starts_on for version in covering)]
    first, *others = (_in_force(covering, day) for day in days)
    if any(other != first for other in others):
        return _in_doubt(facts, Cause.VERSION_UNKNOWN)
    if len(first) > 1:
        return _in_doubt(facts, Cause.SEVERAL_AGREEMENTS)
    return first[0].terms if first else Facts()


def _in_force(versions: Sequence[Version], day: date) -> list[Version]:
    """Of each agreement, the version that started last. An earlier one never comes back."""
    by_rank = sorted(versions, key=lambda version: (version.starts_on, bool(version.properties)))
    latest = {version.agreement: version for version in by_rank if version.starts_on <= day}
    return [version for version in latest.values() if day <= version.ends_on]


def _in_doubt(facts: Facts, cause: Cause) -> Facts:
    """A term that the case's own papers state needs no agreement on file."""
    return Facts(doubts=tuple(Doubt(cause, kind) for kind in kinds.TERMS if not facts.of(kind)))
