from datetime import date
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.values import NeedsAnswer, WorkbookDate, date_spellings, parse_dates


def dates(*cells, **options):
    parsed = parse_dates(cells, **options)
    assert parsed.errors == {}
    return [day and day.isoformat() for day in parsed.values]


def choices(*cells):
    with pytest.raises(NeedsAnswer) as raised:
        parse_dates(cells)
    return {choice.value: choice.label for choice in raised.value.question.choices}


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-09-05", "2026/9/5", "20260905", "20260905143000", "5 Sept 2026", "05-SEP-26"),
        *("05SEP2026", "Sep 5th, 2026", "Saturday, 5 September 2026", "5. September 2026"),
        *("5 de septiembre de 2026", "2026-09-05T23:30:00.120+02:00", "Sep 5, 2026 2:30 PM"),
        *("2026-09-05 14:30 CEST", "46270"),
    ],
)
def test_a_date_that_settles_itself_ignores_the_remembered_order(cell):
    assert dates(cell) == dates(cell, answers={"date_order": "day_first"}) == ["2026-09-05"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("21 sept. 2026", "2026-09-21"),
        ("2. Okt. 2026", "2026-10-02"),
        ("9 févr. 2026", "2026-02-09"),
        ("12 mrt. 2026", "2026-03-12"),
        ("7 de out. de 2026", "2026-10-07"),
        ("04-Dec-26", "2026-12-04"),
        ("2026-03-04T21:15:00-08:00", "2026-03-04"),
        ("2026-03-04 21:15:00 +0100", "2026-03-04"),
        ("2026-03-04T21:15-08:00", "2026-03-04"),
    ],
)
def test_dates_are_read_as_exports_spell_them(cell, expected):
    assert dates(cell) == [expected]


def test_an_iso_date_is_not_swapped_in_a_day_first_column():
    assert dates("2026-03-04", "23/03/2026", answers={"date_order": "day_first"})[0] == "2026-03-04"


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["4/9/2026", "9/23/2026"], "2026-04-09"),
        (["4.9.2026 14:30", "23.9.2026 09:00"], "2026-09-04"),
        (["04/09/26", "23/09/26"], "2026-09-04"),
        (["04092026", "23092026"], "2026-09-04"),
        (["4/4/2026"], "2026-04-04"),
    ],
)
def test_the_column_settles_the_order_whatever_was_remembered(column, expected):
    for order in ("day_first", "month_first"):
        assert dates(*column, answers={"date_order": order})[0] == expected


def test_where_nothing_settles_the_order_the_user_is_asked():
    assert choices("4/9/2026", "2026-09-23") == {
        "day_first": "4 September 2026 (day first)",
        "month_first": "9 April 2026 (month first)",
    }
    assert dates("4/9/2026", "-", answers={"date_order": "month_first"}) == ["2026-04-09", None]


def test_short_years_that_may_come_first_are_asked_about():
    assert list(choices("26-09-04", "26-09-23")) == ["day_first", "year_first"]


def test_a_column_of_both_orders_asks_and_then_refuses_the_misfits():
    column = ["4/9/2026", "23/9/2026", "9/23/2026"]
    assert list(choices(*column)) == ["day_first", "month_first"]
    parsed = parse_dates(column, answers={"date_order": "day_first"})
    assert parsed.values == [date(2026, 9, 4), date(2026, 9, 23), None]
    assert "whose dates are day first" in parsed.errors[2]


@pytest.mark.parametrize(
    "cell",
    [
        *("today", "5 Sept", "Sept 2026", "4/9", "31/02/2026", "2026-13-01", "1900-01-01"),
        *("14:30", "412.00", "not 5 Sept 2026", "5-7 Sept 2026", "#N/A", "0000-00-00", "2026-09"),
    ],
)
def test_a_partial_or_impossible_date_is_refused_never_completed(cell):
    parsed = parse_dates([cell])
    assert parsed.values == [None]
    assert "is not a possible date" in parsed.errors[0]


def test_a_time_stamp_with_an_offset_gives_the_hotels_date():
    found = dates("2026-09-05T23:30:00Z", "2026-09-05 23:30", zone=ZoneInfo("Europe/Paris"))
    assert found == ["2026-09-06", "2026-09-05"]


def test_a_column_that_excel_half_converted_is_pointed_out():
    assert "swaps" in parse_dates([WorkbookDate("2026-09-04"), "4/23/2026"]).notes[0]
    assert parse_dates([WorkbookDate("2026-09-14"), "4/23/2026"]).notes == ()


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["en_GB", "en_US", "de", "fr", "es", "it", "nl", "pt", "sv", "pl", "tr", "el"]),
    st.sampled_from(["d MMM y", "long", "full"]),
)
def test_month_names_are_read_in_each_language(day, locale, style):
    assert parse_dates([format_date(day, style, locale)]).values == [day]


def test_dates_with_dots_are_day_first_unless_the_file_shows_otherwise():
    assert dates("02.12.2026", "4.9.2026") == ["2026-12-02", "2026-09-04"]
    assert dates("02.12.2026", "9.23.2026") == ["2026-02-12", "2026-09-23"]
    assert parse_dates(["02.12.2026"], neighbours=["9.23.2026"]).values == [date(2026, 2, 12)]


def test_a_year_and_a_month_are_no_date():
    assert date_spellings.readings("2026-08") == {}
