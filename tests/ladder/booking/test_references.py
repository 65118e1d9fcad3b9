import pytest

from ladder.booking.references import contradict, key_of, keys_in, rounds_to


@pytest.mark.parametrize(
    ("one", "other"), [("bk-7001", "BK 7001"), ("004471", "4471"), ("NC 26/3", "nc26-3")]
)
def test_punctuation_capitals_and_lost_zeros_do_not_matter(one, other):
    assert key_of(one) == key_of(other) != ""


@pytest.mark.parametrize("placeholder", ["0", "0000", "N/A", "-", "tbc", "XXXX", "NOTPROVIDED"])
def test_a_placeholder_is_no_reference(placeholder):
    assert key_of(placeholder) == ""


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("Reembolso VT-20088.", "VT-20088"),
        ("EREF+RF-26-1154 SVWZ+Storno", "RF-26-1154"),
        ("/REMI/4471002/EREF/X", "4471002"),
        ("Refund-FR719990", "FR719990"),
        ("credit note NC 2026/300 of October", "NC2026/300"),
        ("AIRBNB HMQWERTYUI", "HMQWERTYUI"),
    ],
)
def test_a_reference_is_found_inside_a_text(text, reference):
    assert key_of(reference) in keys_in(text)


@pytest.mark.parametrize("reference", ["4471", "71002", "2026", "12"])
def test_only_a_whole_word_that_is_no_year_is_found(reference):
    assert key_of(reference) not in keys_in("Refund 4471002, room 12, October 2026")


@pytest.mark.parametrize(
    ("number", "fits"),
    [("4471002350", True), ("4470500000", True), ("4471500000", False), ("44710", False)],
)
def test_a_rounded_number_fits_those_that_round_to_it(number, fits):
    assert rounds_to(number, key_of("4,471E+09")) is fits


@pytest.mark.parametrize(
    ("other", "does"), [("RA-5002", True), ("ra5001", False), ("NC 2026/3", False), ("", False)]
)
def test_only_another_number_of_the_same_series_contradicts(other, does):
    assert contradict("RA-5001", other) is does
