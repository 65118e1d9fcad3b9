"""A planted case, laid out in the house format."""

from decimal import Decimal

from tests.samples.notes import Notes
from tests.samples.planting import PlantedCase
from tests.samples.wording import Clauses, Record


def case_text(case: PlantedCase, clauses: Clauses, record: Record, notes: Notes) -> str:
    remitted = case.authorised if case.dates.remitted else Decimal(0)
    parts = [
        _header(case),
        _authorisation(case),
        _section(
            "REMITTANCE / SETTLEMENT",
            record.remittance,
            f"Amount remitted upstream: {case.money(remitted)}",
            record.earlier_remittance,
        ),
        _section(
            "THE AGREEMENT'S DOCUMENTED REFUND TERMS",
            clauses.booking_model,
            clauses.commission,
            clauses.window,
            clauses.claim_window,
        ),
        _section("DOWNSTREAM EVIDENCE", *record.evidence),
        _section("CASE NOTES", *notes.sentences),
    ]
    if (lag := case.dates.intake_lag) is not None:
        intake = f"This case reached the refund register {lag} day(s) after the remittance date."
        parts.append(_section("REFUND REGISTER INTAKE", intake))
    return "\n\n".join(parts) + "\n"


def _header(case: PlantedCase) -> str:
    hotel, partner, booking = case.hotel, case.intermediary, case.booking
    authorised_on = case.dates.authorised
    guest_reference = f"{partner.initials}-G{case.serial(2_000, step=3)}"
    return (
        f"REFUND CASE {case.reference}\n"
        f"Period: {authorised_on.year}-Q{(authorised_on.month + 2) // 3}\n"
        f"Property: {hotel.name}, {hotel.town} ({hotel.code})\n"
        f"Intermediary: {partner.name} ({partner.code})\n"
        f"Booking: {case.booking_reference}, guest reference {guest_reference}, "
        f"{booking.nights} night(s) from {booking.arrival}\n"
        f"Guest: {booking.guest}\n"
        f"Booking model: {'agency-collect' if partner.net_rate else 'property-collect'}"
    )


def _authorisation(case: PlantedCase) -> str:
    booking, percent = case.booking, case.intermediary.commission_percent
    return _section(
        "REFUND AUTHORISATION",
        f"Authorisation {case.authorisation_reference} raised {case.dates.authorised} "
        "by the property.",
        f"Guest paid at booking: {case.money(booking.gross)}",
        f"Amount authorised for refund: {case.money(case.authorised)}",
        f"Intermediary commission on this booking: {percent} pct, {case.money(booking.commission)}",
        f"Reason: {booking.cancellation_reason}",
    )


def _section(heading: str, *lines: str | None) -> str:
    return "\n  ".join([heading, *filter(None, lines)])
