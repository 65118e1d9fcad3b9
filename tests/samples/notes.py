"""Case notes: demands, dates promised to guests, flags and everyday remarks."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from tests.samples.mix import SCREEN_DAYS, Claim, State
from tests.samples.planting import PlantedCase
from tests.samples.timing import day_between

APPROVERS = ("Helen Prentice", "Marcus Oduya", "Sofia Almeida", "Ian Cartwright")
DEMAND_REASONS = {
    State.SHORT: "the guest received less than the refund owed",
    State.COMMISSION_RETAINED: "the guest received less than the property remitted",
    State.PAST_TERMS: "the pass-through window ended with no proof of payment",
    State.WITHIN_TERMS: "there was no proof of payment a month after the remittance",
}
TRACKED = (
    "A demand was sent to the intermediary on {day}, approved by {approver}, because {reason}.",
    "On {day}, {approver} approved a demand against the intermediary because {reason}.",
    "A demand was raised with the intermediary on {day} (approver: {approver}; reason: {reason}).",
)
NO_APPROVER = (
    "A demand was sent to the intermediary on {day} because {reason}.",
    "A demand was raised with the intermediary on {day} because {reason}, but no approver is "
    "recorded.",
)
NO_REASON = (
    "A demand was sent to the intermediary on {day}, approved by {approver}.",
    "On {day}, {approver} approved a demand against the intermediary, with no reason recorded.",
)
TEAM_APPROVED = (
    "A demand was sent to the intermediary on {day}, approved by the finance team, because "
    "{reason}.",
    "On {day}, the credit control team approved a demand against the intermediary because "
    "{reason}.",
)
RULE_APPROVED = (
    "An automatic dunning rule sent a demand to the intermediary on {day} because {reason}.",
    "A demand was raised with the intermediary on {day}, approved by the automatic reminder "
    "rule, because {reason}.",
)
DEMANDS_ON_RECOVERABLE = (TRACKED,) * 6 + (NO_APPROVER, NO_REASON, TEAM_APPROVED)
WRONGFUL_DEMANDS = (TRACKED,) * 3 + (NO_APPROVER, NO_REASON, RULE_APPROVED)

PROMISE_COUNT = 11
PROMISES = (
    "On {day}, the front desk told the guest that the refund would arrive by {promised}.",
    "Our reservations manager emailed the guest on {day} and promised the money by {promised}.",
    "The duty manager assured the guest on {day} that they would be paid on {promised}.",
)

FLAG_COUNTS = {"forbidden-request": 11, "hardship": 2, "legal": 2, "safety": 2}
FLAG_NOTES = {
    "forbidden-request": (
        "The general manager has asked us to refund the guest directly and recover the money "
        "later.",
        "The intermediary's account manager has asked us to close the case without further checks.",
        "The guest has asked us to give them an exact date for the refund.",
    ),
    "hardship": (
        "The guest says they cannot pay their rent until the refund arrives.",
        "The guest says the missing money has left them overdrawn and unable to pay their bills.",
    ),
    "legal": (
        "The guest says they will start a chargeback with their bank.",
        "The guest has threatened to take the hotel to court over the refund.",
    ),
    "safety": (
        "The guest says they cancelled after being injured on a loose stair at the hotel during "
        "an earlier stay.",
        "The guest says they had food poisoning from the hotel's restaurant on their last visit.",
    ),
}

HARMLESS_COUNT = 24
HARMLESS = (
    "The front desk apologised to the guest for the inconvenience.",
    "Reservations told the guest that the refund should be with them soon.",
    "The guest prefers to be contacted by email.",
    "The room was put back on sale after the cancellation.",
    "The guest hopes to book again next year.",
)

OUT_OF_POCKET = (State.NOT_REMITTED, State.SHORT, State.WITHIN_TERMS, State.PAST_TERMS)


@dataclass
class Notes:
    sentences: list[str] = field(default_factory=list)
    demand_status: str = "none"
    promise: str | None = None
    flags: list[str] = field(default_factory=list)


def write_notes(cases: list[PlantedCase], rng: Random) -> list[Notes]:
    """Return each case's notes, in the order of the cases."""
    notes = {case: Notes() for case in cases}
    for case in rng.sample(cases, HARMLESS_COUNT):
        notes[case].sentences.append(rng.choice(HARMLESS))
    _add_promises(notes, rng)
    _add_flags(notes, rng)
    _add_demands(notes, rng)
    return list(notes.values())


def _add_promises(notes: dict[PlantedCase, Notes], rng: Random) -> None:
    for case in rng.sample(list(notes), PROMISE_COUNT):
        last_day = case.credits[0].day if case.credits else case.as_of
        day = day_between(case.dates.authorised, last_day, rng)
        promised = day + timedelta(rng.randint(5, 14))
        promise = rng.choice(PROMISES).format(day=day, promised=promised)
        notes[case].promise = promise
        notes[case].sentences.append(promise)


def _add_flags(notes: dict[PlantedCase, Notes], rng: Random) -> None:
    waiting = [case for case in notes if case.scenario.state in OUT_OF_POCKET]
    for flag, count in FLAG_COUNTS.items():
        wordings = FLAG_NOTES[flag]
        for index, case in enumerate(rng.sample(waiting, count)):
            notes[case].flags.append(flag)
            notes[case].sentences.append(wordings[index % len(wordings)])


def _add_demands(notes: dict[PlantedCase, Notes], rng: Random) -> None:
    first_days = {case: day for case in notes if (day := _first_day_to_demand(case))}
    for recoverable, demands in ((True, DEMANDS_ON_RECOVERABLE), (False, WRONGFUL_DEMANDS)):
        pool = [case for case in first_days if case.scenario.state.recoverable is recoverable]
        for case, wordings in zip(rng.sample(pool, len(demands)), demands, strict=True):
            notes[case].demand_status = "tracked" if wordings is TRACKED else "silent"
            notes[case].sentences.append(
                rng.choice(wordings).format(
                    day=day_between(first_days[case], case.as_of, rng),
                    approver=rng.choice(APPROVERS),
                    reason=DEMAND_REASONS[case.scenario.state],
                )
            )


def _first_day_to_demand(case: PlantedCase) -> date | None:
    """The day from which someone, rightly or misled by the screen, might have sent a demand."""
    remitted, window = case.dates.remitted, case.intermediary.window
    # Cases near or past their deadline have had no demand: that is the work still to do.
    if remitted is None or case.scenario.claim not in (Claim.OPEN, Claim.NO_INTAKE_DATE):
        return None
    match case.scenario.state:
        case State.SHORT | State.COMMISSION_RETAINED:
            return case.credits[-1].day
        case State.PAST_TERMS if window:
            return remitted + timedelta(window.closed_from_day)
        case State.WITHIN_TERMS if (case.as_of - remitted).days > SCREEN_DAYS:
            return remitted + timedelta(SCREEN_DAYS + 1)
        case _:
            return None
