"""House-format case files for tests: a 500.00 EUR refund with 50.00 EUR commission."""

from datetime import date, timedelta

TODAY = date(2026, 9, 1)

REBATED = (
    "Commission on a cancelled booking is rebated in full and is not retained by the intermediary."
)
RETAINED = "The intermediary retains its commission on a cancelled booking."
SILENT_DEMAND = "A demand was sent to the intermediary."
TRACKED_DEMAND = (
    "A demand was sent to the intermediary, approved by Maeve Costello, "
    "because the refund is overdue."
)
LEGAL_THREAT = "The guest says that she will start a chargeback with her bank."


def case_text(
    number=1,
    *,
    today=TODAY,
    days_ago=40,
    window=21,
    claim_window=90,
    commission_clause=REBATED,
    credits=(),
    notes=(),
    lag=5,
    currency="EUR",
    guest="Anna Dvořák",
    period="2026-Q3",
    settlement=None,
):
    """`credits` are amounts. A window, clause or lag of None is left out."""
    remitted_on = today - timedelta(days=days_ago)
    booking = f"BK-{7000 + number}"
    terms = [
        commission_clause,
        window
        and f"The intermediary must pass a refund to the guest within {window} days "
        "of the property's remittance.",
        claim_window
        and "Any claim about a refund not passed on must be raised "
        f"within {claim_window} days of the property's remittance.",
    ]
    evidence = [
        f"Confirmation advice CA-{number}{position} from the intermediary records {amount} "
        f"{currency} credited to the guest on {remitted_on + timedelta(days=position)} "
        f"against booking {booking}."
        for position, amount in enumerate(credits, 1)
    ]
    sections = {
        "REFUND AUTHORISATION": [
            f"Authorisation RA-{5000 + number} raised {remitted_on - timedelta(days=2)} "
            "by the property.",
            f"Guest paid at booking: 500.00 {currency}",
            f"Amount authorised for refund: 500.00 {currency}",
            f"Intermediary commission on this booking: 10 pct, 50.00 {currency}",
        ],
        "REMITTANCE / SETTLEMENT": [settlement]
        if settlement
        else [
            f"Remitted to the intermediary {remitted_on} on settlement run SR-{number}.",
            f"Amount remitted upstream: 500.00 {currency}",
        ],
        "THE AGREEMENT'S DOCUMENTED REFUND TERMS": terms,
        "DOWNSTREAM EVIDENCE": evidence or ["No confirmation advice has been received."],
        "CASE NOTES": notes,
    }
    if lag is not None:
        sections["REFUND REGISTER INTAKE"] = [
            f"This case reached the refund register {lag} day(s) after the remittance date."
        ]
    header = (
        f"REFUND CASE RC-{number:04}\nPeriod: {period}\nProperty: The Weir House, Sligo (PR-01)\n"
        f"Intermediary: Larkspur Travel (AG-01)\nBooking: {booking}\nGuest: {guest}\n"
        "Booking model: property-collect\n"
    )
    return header + "".join(
        f"\n{heading}\n" + "".join(f"  {line}\n" for line in lines if line)
        for heading, lines in sections.items()
    )
