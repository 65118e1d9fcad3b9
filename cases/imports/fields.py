"""What a column can mean, in each sort of file."""

from dataclasses import dataclass
from enum import Enum, auto

from cases.imports.models import Contents


class Holds(Enum):
    TEXT = auto()
    REFERENCE = auto()
    MONEY = auto()
    RATE = auto()
    DATE = auto()
    YES_OR_NO = auto()
    WORD = auto()


@dataclass(frozen=True)
class Field:
    label: str
    holds: Holds


# Each name is also an attribute of `Record`.
FIELDS = {
    "case_number": Field("Case number", Holds.REFERENCE),
    "case_reference": Field("Case reference", Holds.REFERENCE),
    "authorisation_reference": Field("Authorisation reference", Holds.REFERENCE),
    "booking_reference": Field("Booking reference", Holds.REFERENCE),
    "guest_name": Field("Guest", Holds.TEXT),
    "property_name": Field("Property", Holds.TEXT),
    "property_code": Field("Property code", Holds.TEXT),
    "intermediary_name": Field("Intermediary", Holds.TEXT),
    "intermediary_code": Field("Intermediary code", Holds.TEXT),
    "agreement_reference": Field("Agreement reference", Holds.TEXT),
    "booking_model": Field("Booking model", Holds.WORD),
    "currency": Field("Currency", Holds.TEXT),
    "guest_paid": Field("Amount the guest paid", Holds.MONEY),
    "kept": Field("Amount kept after cancelling", Holds.MONEY),
    "authorised": Field("Amount authorised", Holds.MONEY),
    "commission": Field("Commission amount", Holds.MONEY),
    "commission_rate": Field("Commission rate", Holds.RATE),
    "booked_on": Field("Date booked", Holds.DATE),
    "authorised_on": Field("Date authorised", Holds.DATE),
    "money_left": Field("Remittance status", Holds.WORD),
    "remitted": Field("Amount remitted", Holds.MONEY),
    "remitted_on": Field("Date remitted", Holds.DATE),
    "settlement_reference": Field("Settlement reference", Holds.REFERENCE),
    "intake_on": Field("Date entered on the register", Holds.DATE),
    "period": Field("Period", Holds.TEXT),
    "demand_flagged": Field("Demand raised", Holds.YES_OR_NO),
    "credited": Field("Amount credited", Holds.MONEY),
    "credited_on": Field("Date credited", Holds.DATE),
    "trace": Field("Trace number", Holds.REFERENCE),
    "outcome": Field("Payment status", Holds.WORD),
    "not_paid": Field("Not paid yet", Holds.WORD),
    "comment": Field("Comment", Holds.TEXT),
}

_WHICH_REFUND = ("authorisation_reference", "booking_reference", "guest_name")
_REMITTANCE = ("remitted", "remitted_on", "settlement_reference", "money_left")

FIELDS_OF = {
    Contents.REGISTER: (
        "case_reference",
        *_WHICH_REFUND,
        "property_name",
        "property_code",
        "intermediary_name",
        "intermediary_code",
        "agreement_reference",
        "booking_model",
        "currency",
        "guest_paid",
        "kept",
        "authorised",
        "commission",
        "commission_rate",
        "booked_on",
        "authorised_on",
        *_REMITTANCE,
        "intake_on",
        "period",
        "demand_flagged",
    ),
    Contents.REMITTANCES: (*_WHICH_REFUND, "intermediary_name", "currency", *_REMITTANCE),
    Contents.STATEMENT: (*_WHICH_REFUND, "currency", "credited", "credited_on", "trace", "outcome"),
}

# The amount that each row is about. Its sign can say whether the row is a refund at all.
MAIN_AMOUNT = {
    Contents.REGISTER: "authorised",
    Contents.REMITTANCES: "remitted",
    Contents.STATEMENT: "credited",
}

REFERENCES = ("authorisation_reference", "booking_reference", "case_reference", "case_number")


def template_header(contents: Contents) -> list[str]:
    return [FIELDS[name].label for name in FIELDS_OF[contents] if name != "kept"]
