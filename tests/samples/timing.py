"""Dates that put a case where its scenario wants it on the as-of date."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from tests.samples.group import Intermediary
from tests.samples.mix import Claim, Payment, Scenario, Settlement, State

RECOVERY_SERVICE_DAYS = 6
SATURDAY = 5
OLDEST_ROUTINE_DAYS = 75
LONGEST_WAIT_SINCE_INTAKE = 9
# An advice is dated from the second day on, and two advices need two days.
YOUNGEST_WITH_CREDIT = 6

DAYS_TO_DEADLINE = {
    Claim.OPEN: range(15, 366),
    Claim.NO_INTAKE_DATE: range(15, 366),
    Claim.DUE_SOON: range(2, 15),
    Claim.TOO_LATE_FOR_DESK: range(2, RECOVERY_SERVICE_DAYS),
    Claim.LAPSED: range(-20, 0),
}


@dataclass(frozen=True)
class Dates:
    authorised: date
    remitted: date | None = None
    claim_deadline: date | None = None
    intake_lag: int | None = None


def day_between(first: date, last: date, rng: Random) -> date:
    return first + timedelta(rng.randint(0, (last - first).days))


def weekday_between(first: date, last: date, rng: Random) -> date:
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    return rng.choice([day for day in days if day.weekday() < SATURDAY])


def plant_dates(scenario: Scenario, partner: Intermediary, as_of: date, rng: Random) -> Dates:
    if scenario.state is State.NOT_REMITTED:
        return Dates(authorised=as_of - timedelta(rng.randint(8, 25)))
    days = (as_of - timedelta(age) for age in scenario.ages)
    remitted = rng.choice([day for day in days if _suits(day, scenario, partner, as_of)])
    # A duplicate needs room for the first remittance after the authorisation.
    lead = (
        rng.randint(10, 16) if scenario.settlement is Settlement.SENT_AGAIN else rng.randint(1, 5)
    )
    deadline = partner.claim_window.deadline(remitted) if partner.claim_window else None
    return Dates(
        authorised=remitted - timedelta(lead),
        remitted=remitted,
        claim_deadline=deadline,
        intake_lag=_intake_lag(scenario.claim, remitted, deadline, as_of, rng),
    )


def _suits(remitted: date, scenario: Scenario, partner: Intermediary, as_of: date) -> bool:
    age = (as_of - remitted).days
    if remitted.weekday() >= SATURDAY or not _age_suits(age, scenario, partner):
        return False
    if partner.claim_window is None:
        return True
    days_left = (partner.claim_window.deadline(remitted) - as_of).days
    return days_left in DAYS_TO_DEADLINE[scenario.claim]


def _age_suits(age: int, scenario: Scenario, partner: Intermediary) -> bool:
    if scenario.claim is Claim.OPEN and age > OLDEST_ROUTINE_DAYS:
        return False
    if partner.window and scenario.state is State.WITHIN_TERMS:
        return age <= partner.window.open_until_day
    if partner.window and scenario.state is State.PAST_TERMS:
        return age >= partner.window.closed_from_day
    return scenario.payment is Payment.NONE or age >= YOUNGEST_WITH_CREDIT


def _intake_lag(
    claim: Claim, remitted: date, deadline: date | None, as_of: date, rng: Random
) -> int | None:
    """Cases reached the register lately, as they would where the desks keep up."""
    if claim is Claim.NO_INTAKE_DATE:
        return None
    earliest = max(remitted + timedelta(1), as_of - timedelta(LONGEST_WAIT_SINCE_INTAKE))
    latest = as_of
    if deadline is not None:
        last_in_time = deadline - timedelta(RECOVERY_SERVICE_DAYS)
        if claim.forfeited:
            earliest = last_in_time + timedelta(1)
        else:
            latest = min(latest, last_in_time)
    return (day_between(earliest, latest, rng) - remitted).days
