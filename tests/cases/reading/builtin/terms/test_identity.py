import pytest

from ladder.kinds import AGREEMENT_REFERENCE, BOOKING_MODEL
from ladder.values import BookingModel
from tests.support.terms import read


@pytest.mark.parametrize("reference", ["DA-2024-118", "TC/26/0419", "MSA2291"])
def test_an_agreements_reference_needs_no_set_prefix(reference):
    facts = read(f"Booking HX-2210 falls under contract {reference}.")
    assert facts.values(AGREEMENT_REFERENCE) == [reference]


@pytest.mark.parametrize(
    ("clause", "model"),
    [
        ("This booking is hotel-collect, not agency-collect.", BookingModel.PROPERTY_COLLECT),
        ("The Guest pays the Hotel directly.", BookingModel.PROPERTY_COLLECT),
        ("Rooms are supplied at net rates.", BookingModel.AGENCY_COLLECT),
    ],
)
def test_the_booking_model_is_named_or_described(clause, model):
    assert read(clause).values(BOOKING_MODEL) == [model]


def test_an_agreement_that_covers_both_models_states_neither():
    assert not read("Bookings may be property-collect or agency-collect.").of(BOOKING_MODEL)
