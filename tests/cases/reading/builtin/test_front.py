"""The header, the authorisation and the register's intake."""

import re
from datetime import date

import pytest

from ladder import kinds
from ladder.money import Money
from ladder.values import BookingModel
from tests.support.case_files import AUTHORISATION, HEADER, case_file, facts_of, row_of


def test_the_details_come_from_the_header_and_the_authorisation():
    facts = facts_of(case_file(header=f"{HEADER}\nGuest: Inês d'Ávila"))
    expected = {
        kinds.CASE_REFERENCE: "RC-501",
        kinds.PERIOD: "2026-Q3",
        kinds.PROPERTY_NAME: "The Saltings, Maldon",
        kinds.PROPERTY_CODE: "PR-31",
        kinds.INTERMEDIARY_NAME: "Wendover Breaks",
        kinds.INTERMEDIARY_CODE: "AG-77",
        kinds.BOOKING_REFERENCE: "BK-52190",
        kinds.GUEST_NAME: "Inês d'Ávila",
        kinds.AUTHORISATION_REFERENCE: "RA-2026-118",
        kinds.AUTHORISED_ON: date(2026, 7, 2),
    }

    assert {kind: facts.agreed(kind) for kind in expected} == expected


@pytest.mark.parametrize("reference", ["7", "26/T/4410", "TB 26-551907", "XKQZPL", "a1.b2"])
@pytest.mark.parametrize(
    ("usual", "kind"),
    [
        ("RC-501", kinds.CASE_REFERENCE),
        ("BK-52190", kinds.BOOKING_REFERENCE),
        ("RA-2026-118", kinds.AUTHORISATION_REFERENCE),
    ],
)
def test_a_reference_may_have_any_shape(usual, kind, reference):
    text = case_file().replace(usual, reference)

    assert facts_of(text).values(kind) == [reference]
    assert row_of(text)["reasons"] == []


@pytest.mark.parametrize(
    ("evidence", "names"),
    [
        ("Nothing shows that Mrs van Dijk was paid.", ["Mrs van Dijk"]),
        ("Neither Mr Ash nor Ms Oak has written.", []),
    ],
)
def test_a_mention_names_the_guest_only_if_it_is_the_only_one(evidence, names):
    assert facts_of(case_file(evidence=evidence)).values(kinds.GUEST_NAME) == names


def test_figures_are_read_from_prose_where_there_are_no_fields():
    prose = (
        "The guest paid the operator €900.00; its margin was €180.00 and our net €720.00. "
        "We authorised the net."
    )
    facts = facts_of(case_file(header="REFUND CASE RC-501", authorisation=prose))

    assert facts.agreed(kinds.BOOKING_MODEL) is BookingModel.AGENCY_COLLECT
    assert [facts.agreed(k) for k in (kinds.GUEST_PAID, kinds.COMMISSION, kinds.AUTHORISED)] == [
        Money.of(amount, "EUR") for amount in ("900", "180", "720")
    ]


def test_an_amount_in_the_reason_is_not_the_amount_authorised():
    authorisation = f"{AUTHORISATION}, and the £50.00 fee approved earlier was waived"

    assert row_of(case_file(authorisation=authorisation))["shortfall"] == "640.00"


def test_dollars_of_no_stated_country_are_not_claimed_without_a_person():
    text = re.sub(r"([\d.]+) GBP", r"$\1", case_file())
    settled = row_of(text.replace("Period:", "Currency: CAD\nPeriod:"))

    assert row_of(text)["requires_human"]
    assert (settled["currency"], settled["requires_human"]) == ("CAD", False)


@pytest.mark.parametrize(
    ("intake", "kind", "value"),
    [
        ("This case reached the register 0 day(s) after the remittance.", kinds.INTAKE_LAG, 0),
        ("It was registered two weeks after the remittance.", kinds.INTAKE_LAG, 14),
        ("Entered on the register on 9 July.", kinds.INTAKE_ON, date(2026, 7, 9)),
        ("The register flags a demand on this case.", kinds.DEMAND_FLAGGED, True),
        ("Demand flag: no", kinds.DEMAND_FLAGGED, False),
    ],
)
def test_the_registers_entries_are_read(intake, kind, value):
    assert facts_of(case_file(intake=intake)).values(kind) == [value]


def test_text_that_is_no_refund_case_yields_no_facts():
    text = "Canteen menu, week 32\nPeriod: lunch\nSoup is £4.50. We paid the baker on 3 July 2026."

    assert facts_of(text).stated == ()


@pytest.mark.parametrize(
    ("line", "days"), [("Booked on 3 May 2026", [date(2026, 5, 3)]), ("Booked for 3 May 2026", [])]
)
def test_the_day_of_booking_is_not_the_day_of_the_stay(line, days):
    assert facts_of(case_file(header=f"{HEADER}\n{line}")).values(kinds.BOOKED_ON) == days


def test_the_settlements_reference_is_read():
    assert facts_of(case_file()).values(kinds.SETTLEMENT_REFERENCE) == ["SR-40"]
