from datetime import date

import holidays
import pytest

from cases.models import Property
from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.periods import Period, Unit, usual_weekend

THURSDAY_BEFORE_EASTER = date(2026, 4, 2)


def calendar_facts(hotel, window):
    terms = Facts((Fact(kinds.PASS_THROUGH_WINDOW, window),))
    return tuple(hotel.calendar_facts(terms, THURSDAY_BEFORE_EASTER))


@pytest.mark.parametrize(
    ("country", "weekend", "day_of_april"),
    [
        ("", "", 3),
        ("GB", "", 7),
        ("GB-SCT", "", 6),  # Scotland works on Easter Monday
        ("SA", "", 5),
        ("MY-KDH", "", 5),
        ("SA", "saturday-sunday", 3),
        ("", "friday", 4),
    ],
)
def test_the_next_working_day_follows_the_region_and_the_weekend(country, weekend, day_of_april):
    hotel, window = Property(country=country, weekend=weekend), Period(1, Unit.WORKING_DAYS)
    facts = Facts.from_json(Facts(calendar_facts(hotel, window)).to_json())
    calendar = facts.agreed(kinds.COUNTRY), facts.agreed(kinds.WEEKEND)
    assert window.last_day(THURSDAY_BEFORE_EASTER, *calendar) == date(2026, 4, day_of_april)


@pytest.mark.parametrize("country", ["GB", "SA"])
def test_a_case_in_calendar_days_keeps_the_facts_that_were_approved(country):
    assert calendar_facts(Property(country=country), Period(21)) == (Fact(kinds.COUNTRY, country),)


@pytest.mark.parametrize(("country", "day_of_april"), [("GB", 6), ("SA", 3)])
def test_facts_stored_by_an_earlier_release_count_as_they_did(country, day_of_april):
    last_day = Period(1, Unit.WORKING_DAYS).last_day(THURSDAY_BEFORE_EASTER, country)
    assert last_day == date(2026, 4, day_of_april)


def test_every_countrys_weekend_is_one_that_we_know():
    for country in holidays.list_supported_countries(include_aliases=False):
        assert usual_weekend(country, 2026)
