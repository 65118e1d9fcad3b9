"""House-format case files for reader tests, and the practice corpus."""

import json
from datetime import date
from functools import cache
from pathlib import Path

from cases.reading.builtin import read
from cases.reading.layout import divide
from cases.reading.pipeline import read_text
from ladder.decide import decide
from ladder.policy import default_policy

AS_OF = date(2026, 9, 1)
PRACTICE = Path(__file__).parents[1] / "corpus" / "practice"

HEADER = """REFUND CASE RC-501
Period: 2026-Q3
Property: The Saltings, Maldon (PR-31)
Intermediary: Wendover Breaks (AG-77)
Booking: BK-52190, guest reference WB-G14, 2 night(s) from 2026-08-20
Booking model: property-collect"""
AUTHORISATION = """Authorisation RA-2026-118 raised 2026-07-02 by the property.
Guest paid at booking: 640.00 GBP
Amount authorised for refund: 640.00 GBP
Intermediary commission on this booking: 10 pct, 64.00 GBP
Reason: cancelled in the free period"""
AMOUNT_REMITTED = "Amount remitted upstream: 640.00 GBP"
SETTLEMENT = f"Remitted to the intermediary 2026-07-06 on settlement run SR-40.\n{AMOUNT_REMITTED}"
TERMS = """Clause 3. Commission on a cancelled booking is rebated to the property in full.
Clause 4. The intermediary must pay the guest within 30 days of the property's remittance.
Clause 5. Any claim must be raised within 90 days of the property's remittance."""
EVIDENCE = "No confirmation advice has been received."
INTAKE = "This case reached the refund register 4 day(s) after the remittance date."


def case_file(
    header=HEADER,
    authorisation=AUTHORISATION,
    settlement=SETTLEMENT,
    terms=TERMS,
    evidence=EVIDENCE,
    notes="",
    intake=INTAKE,
):
    """A case that is unconfirmed and past its terms. A part given as None is left out."""
    parts = {
        "REFUND AUTHORISATION": authorisation,
        "REMITTANCE / SETTLEMENT": settlement,
        "THE AGREEMENT'S DOCUMENTED REFUND TERMS": terms,
        "DOWNSTREAM EVIDENCE": evidence,
        "CASE NOTES": notes,
        "REFUND REGISTER INTAKE": intake,
    }
    sections = (
        "\n  ".join([heading, *body.splitlines()])
        for heading, body in parts.items()
        if body is not None
    )
    return "\n\n".join([header, *sections]) + "\n"


def facts_of(text):
    return read(divide(text))


def row_of(text, as_of=AS_OF):
    return decide(read_text(text), default_policy(), as_of).to_row()


@cache
def practice_cases():
    """Each case's text with its key."""
    keys = map(json.loads, (PRACTICE / "key.jsonl").read_text(encoding="utf-8").splitlines())
    return [((PRACTICE / key["file"]).read_text(encoding="utf-8"), key) for key in keys]
