"""The sentences that state a case's terms, its remittance and its evidence."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from tests.samples.group import INTERMEDIARIES, Commission, Intermediary
from tests.samples.mix import Settlement
from tests.samples.planting import PlantedCase
from tests.samples.timing import weekday_between

PROPERTY_COLLECT = (
    "Under clause {clause} of agreement {agreement}, bookings are property-collect and the guest "
    "pays the property the gross rate.",
    "Clause {clause} of agreement {agreement} says that bookings are property-collect, so the "
    "property takes the guest's payment.",
)
AGENCY_COLLECT = (
    "Under clause {clause} of agreement {agreement}, bookings are agency-collect at a net rate: "
    "the property returns the net and the intermediary refunds the gross that the guest paid.",
    "Clause {clause} of agreement {agreement} says that bookings are agency-collect at a net "
    "rate, and that a guest who cancels is owed the gross price they paid.",
)
COMMISSION = {
    Commission.REBATED: (
        "Under clause {clause} of agreement {agreement}, the intermediary must return its "
        "commission to the property when a booking is cancelled.",
        "Clause {clause} of agreement {agreement} says that the intermediary may not keep any "
        "commission on a cancelled booking.",
        "Clause {clause} of agreement {agreement} states that commission is rebated in full when "
        "a booking is cancelled.",
    ),
    Commission.RETAINED: (
        "Under clause {clause} of agreement {agreement}, the intermediary may keep its commission "
        "when a booking is cancelled.",
        "Clause {clause} of agreement {agreement} says that the intermediary retains its "
        "commission on a cancelled booking and may deduct it from the refund.",
    ),
}
WINDOW = (
    "Under clause {clause} of agreement {agreement}, the intermediary must pay the refund to the "
    "guest within {span} of the property's remittance.",
    "Clause {clause} of agreement {agreement} gives the intermediary {span} from the property's "
    "remittance to refund the guest.",
    "Clause {clause} of agreement {agreement} says that the intermediary shall credit the guest "
    "no later than {span} after the property remits the refund.",
)
CLAIM_WINDOW = (
    "Under clause {clause} of agreement {agreement}, the property must make any claim for an "
    "unpaid refund within {span} of its remittance.",
    "Clause {clause} of agreement {agreement} gives the property {span} from the remittance date "
    "to raise a claim about a refund.",
    "Clause {clause} of agreement {agreement} says that claims must be made in writing no later "
    "than {span} after the property's remittance.",
)

SENT = (
    "The refund was remitted to the intermediary on {day} in settlement run {run}.",
    "The property sent the refund to the intermediary on {day} in settlement run {run}.",
    "Settlement run {run} paid the refund to the intermediary on {day}.",
)
ALREADY_SENT = (
    "Authorisation {authorisation} was already remitted to the same intermediary in an earlier "
    "settlement run, {run}.",
    "The same authorisation, {authorisation}, already stands against an earlier remittance to "
    "this intermediary in settlement run {run}.",
)
NOT_SENT = {
    Settlement.NEVER_SENT: (
        "No remittance has been made to the intermediary for this refund.",
        "The refund has not been remitted and is on no settlement run.",
    ),
    Settlement.SCHEDULED: (
        "The remittance is scheduled for {day} in settlement run {run} and has not been sent yet.",
        "The refund is due to be remitted on {day} in settlement run {run}, so no money has left "
        "the property.",
    ),
    Settlement.FAILED: (
        "The payment to the intermediary in settlement run {run} failed on {day} and has not been "
        "sent again.",
        "The bank rejected the remittance in settlement run {run} on {day}, so no money left the "
        "property.",
    ),
    Settlement.RETURNED: (
        "The remittance in settlement run {run} of {day} was returned by the bank and has not "
        "been sent again.",
        "The payment of {day} in settlement run {run} came back to the property because the "
        "intermediary's account was closed.",
    ),
}

CREDIT = (
    "Confirmation advice {advice} shows that the intermediary credited {amount} to the guest on "
    "{day} for booking {booking}.",
    "The intermediary's advice {advice} confirms a refund of {amount} paid to the guest on {day} "
    "for booking {booking}.",
    "According to confirmation advice {advice}, the guest on booking {booking} was credited "
    "{amount} on {day}.",
)
NO_CREDIT = (
    "No confirmation advice has been received from the intermediary.",
    "There is no evidence on file that the guest has been paid.",
    "The intermediary has not confirmed any payment to the guest.",
)


@dataclass(frozen=True)
class Clauses:
    booking_model: str
    commission: str | None
    window: str | None
    claim_window: str | None


@dataclass(frozen=True)
class Record:
    """What the settlement record and the downstream evidence say."""

    remittance: str
    earlier_remittance: str | None
    evidence: tuple[str, ...]


def word_agreements(rng: Random) -> dict[Intermediary, Clauses]:
    """Each agreement is worded once, so that it reads the same on all of its cases."""
    return {partner: _word_agreement(partner, rng) for partner in INTERMEDIARIES}


def _word_agreement(partner: Intermediary, rng: Random) -> Clauses:
    section = rng.randint(5, 9)

    def clause(wordings: tuple[str, ...], number: str, span: object = None) -> str:
        return rng.choice(wordings).format(clause=number, agreement=partner.agreement, span=span)

    commission, window, claim_window = partner.commission, partner.window, partner.claim_window
    return Clauses(
        booking_model=clause(AGENCY_COLLECT if partner.net_rate else PROPERTY_COLLECT, "3.1"),
        commission=clause(COMMISSION[commission], f"{section}.1") if commission else None,
        window=clause(WINDOW, f"{section}.3", window) if window else None,
        claim_window=clause(CLAIM_WINDOW, f"{section + 3}.2", claim_window)
        if claim_window
        else None,
    )


def word_record(case: PlantedCase, rng: Random) -> Record:
    return Record(
        remittance=_remittance(case, rng),
        earlier_remittance=_earlier_remittance(case, rng),
        evidence=_advices(case, rng) or (rng.choice(NO_CREDIT),),
    )


def _remittance(case: PlantedCase, rng: Random) -> str:
    settlement = case.scenario.settlement
    if case.dates.remitted is not None:
        wordings: tuple[str, ...] = SENT
        day = case.dates.remitted
    else:
        wordings = NOT_SENT[settlement]
        after = case.as_of if settlement is Settlement.SCHEDULED else case.dates.authorised
        day = _next_run_day(after, rng)
    return rng.choice(wordings).format(day=day, run=_run_reference(day))


def _earlier_remittance(case: PlantedCase, rng: Random) -> str | None:
    if case.scenario.settlement is not Settlement.SENT_AGAIN:
        return None
    return rng.choice(ALREADY_SENT).format(
        authorisation=case.authorisation_reference,
        run=_run_reference(_next_run_day(case.dates.authorised, rng)),
    )


def _advices(case: PlantedCase, rng: Random) -> tuple[str, ...]:
    return tuple(
        rng.choice(CREDIT).format(
            advice=f"CA-{case.intermediary.initials}-{case.serial(30_000, step=11) + index}",
            amount=f"{credit.amount:.2f} {credit.currency}",
            day=credit.day,
            booking=case.booking_reference,
        )
        for index, credit in enumerate(case.credits)
    )


def _next_run_day(after: date, rng: Random) -> date:
    return weekday_between(after + timedelta(1), after + timedelta(5), rng)


def _run_reference(day: date) -> str:
    return f"SR-{day:%Y-%j}"
