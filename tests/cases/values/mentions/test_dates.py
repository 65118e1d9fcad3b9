from datetime import date

import pytest

from cases.values.mentions.dates import Order, dates_in, readings_of_dates


@pytest.mark.parametrize(
    "text",
    [
        "2026-07-14",
        "2026/7/14",
        "2026. 07. 14.",
        "14/07/2026",
        "07/14/26",
        "14.07.2026",
        "14. 7. 2026",
        "14-Jul-26",
        "14JUL2026",
        "Tuesday 14th July, 2026",
        "the 14th of July 2026",
        "the fourteenth day of July 2026",
        "July 14, 2026",
        "Jul. 14th 2026",
        "14. July 2026",
    ],
)
def test_a_date_is_read_in_any_usual_spelling(text):
    assert dates_in(f"Paid on {text} by transfer.") == [date(2026, 7, 14)]


@pytest.mark.parametrize(
    "text", ["RA-2026-04-03", "31 February 2026", "clause 7 may be varied", "the first June run"]
)
def test_what_only_looks_like_a_date_is_not_one(text):
    assert readings_of_dates(text, near=date(2026, 6, 1)) == set()


def test_figures_in_either_order_are_no_date_until_the_order_is_known():
    assert dates_in("04/08/2026") == []
    assert dates_in("04/08/2026", order=Order.DAY_FIRST) == [date(2026, 8, 4)]
    assert dates_in("04/08/2026", order=Order.MONTH_FIRST) == [date(2026, 4, 8)]
    assert readings_of_dates("04/08/2026") == {date(2026, 8, 4), date(2026, 4, 8)}


def test_figures_that_prove_their_order_overrule_the_one_given():
    assert dates_in("25/08/2026", order=Order.MONTH_FIRST) == [date(2026, 8, 25)]


def test_a_date_without_a_year_takes_the_nearest():
    assert dates_in("on 3 January") == []
    assert dates_in("on 3 January", near=date(2026, 12, 20)) == [date(2027, 1, 3)]
