"""What differs between two policies, and which of the differences loosen a control."""

from collections.abc import Iterator
from dataclasses import dataclass

from ladder.policy import Controls, Policy
from ladder.states import State


@dataclass(frozen=True)
class Change:
    what: str
    old: object
    new: object
    loosens: bool = False


def changes(old: Policy, new: Policy) -> list[Change]:
    compared = [
        *_controls(old.controls, new.controls),
        # Another group would confirm readings, and so release claims to the recovery desk.
        Change(
            "Group that works the review list", old.review_group, new.review_group, loosens=True
        ),
        Change("Days that the screen allows", old.screen_days, new.screen_days),
        *_routes(old, new),
        Change("Name", old.name, new.name),
    ]
    return [change for change in compared if change.old != change.new]


def _controls(old: Controls, new: Controls) -> Iterator[Change]:
    was, now = ("yes" if each.second_person else "no" for each in (old, new))
    yield Change("A second person approves each demand", was, now, not new.second_person)
    before, after = old.evidence_fresh_days, new.evidence_fresh_days
    yield Change("Days for which evidence is fresh", before, after, after > before)
    before, after = old.reply_days, new.reply_days
    yield Change("Days that an intermediary has to reply", before, after, after < before)
    before, after = old.rolling_days, new.rolling_days
    yield Change("Days over which amounts are added", before, after, after < before)
    for currency in sorted(old.ceilings.keys() | new.ceilings.keys()):
        low, high = old.ceiling(currency), new.ceiling(currency)
        yield Change(f"Ceiling in {currency}", low, high, high.minor > low.minor)


def _routes(old: Policy, new: Policy) -> Iterator[Change]:
    for state in State:
        before, after = old.routes[state], new.routes[state]
        yield Change(f"{state.label}: desk", before.desk, after.desk)
        yield Change(f"{state.label}: code", before.code, after.code)
        yield Change(f"{state.label}: service days", before.service_days, after.service_days)
