import pytest

from cases.values import WorkbookDate, WorkbookNumber, parse_references, parse_text, parse_yes_no


def test_references_lose_only_what_a_spreadsheet_added():
    cells = ["4471002.0", '="004471"', "'004471", "BK\u201160000", "12E45", "4471.002", "-"]
    expected = ["4471002", "004471", "004471", "BK-60000", "12E45", "4471.002", None]
    assert parse_references(cells).values == expected


@pytest.mark.parametrize("cell", ["4,471,002", "4 471 002", "4.471.002,00"])
def test_a_booking_number_formatted_as_a_quantity_is_its_digits(cell):
    assert parse_references([cell]).values == ["4471002"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("4.471E+09", "lost digits"),
        (WorkbookNumber("4471002447100240000"), "lost digits"),
        (WorkbookDate("2026-03-04"), "turned into a date"),
        ("#REF!", "spreadsheet's error"),
    ],
)
def test_a_reference_that_a_spreadsheet_spoilt_is_refused(cell, cause):
    assert cause in parse_references([cell]).errors[0]


def test_yes_and_no_are_read_and_anything_else_refused():
    parsed = parse_yes_no(["Yes", "TRUE", "x", "Nein", "0", "", "maybe"])
    assert parsed.values == [True, True, True, False, False, None, None]
    assert parsed.errors == {6: "“maybe” is neither yes nor no."}


def test_text_stays_as_written_on_one_line():
    assert parse_text(["'t Hooft", "O’Neil\n Ann", "-"]).values == ["'t Hooft", "O’Neil Ann", None]
