import pytest

from cases.values.mentions.periods import periods_in
from ladder.periods import Period, Unit

WORKING, MONTHS = Unit.WORKING_DAYS, Unit.MONTHS


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("within 30 days", Period(30)),
        ("a 45-day limit", Period(45)),
        ("pay in 21d", Period(21)),
        ("Twenty-eight (28) days", Period(28)),
        ("28 (twenty-eight) calendar days", Period(28)),
        ("forty\n  five clear days", Period(45)),
        ("a hundred and twenty days", Period(120)),
        ("one hundred eighty (180) days", Period(180)),
        ("by the thirtieth day", Period(30)),
        ("by the twenty-first (21st) day", Period(21)),
        ("by day 35 after payment", Period(35)),
        ("three weeks", Period(21)),
        ("inside a week", Period(7)),
        ("within a fortnight", Period(14)),
        ("ten (10) Business Days", Period(10, WORKING)),
        ("15 banking days", Period(15, WORKING)),
        ("the 12th working day", Period(12, WORKING)),
        ("20 weekdays", Period(20, WORKING)),
        ("10 days (working)", Period(10, WORKING)),
        ("six calendar months", Period(6, MONTHS)),
        ("within a month", Period(1, MONTHS)),
        ("one year", Period(12, MONTHS)),
        ("clause 7.4: 14 days", Period(14)),
        ("T+30", Period(30)),
        ("the due month is 3 months on", Period(3, MONTHS)),
        ("binnen einundzwanzig (21) Kalendertagen", Period(21)),
        ("innerhalb von 10 Bankarbeitstagen", Period(10, WORKING)),
        ("innerhalb eines Monats", Period(1, MONTHS)),
        ("einer 14-tägigen Frist", Period(14)),
        ("dans les quatre-vingt-dix jours", Period(90)),
        ("dix (10) jours ouvrés", Period(10, WORKING)),
        ("un délai d'un an", Period(12, MONTHS)),
        ("un délai d'un mois", Period(1, MONTHS)),
        ("veintiún días naturales", Period(21)),
        ("treinta y cinco días hábiles", Period(35, WORKING)),
        ("10 (dez) dias úteis", Period(10, WORKING)),
        ("duas semanas", Period(14)),
        ("centoventi giorni", Period(120)),
        ("entro il 30° giorno lavorativo", Period(30, WORKING)),
        ("vijftien werkdagen", Period(15, WORKING)),
        ("binnen een maand", Period(1, MONTHS)),
    ],
)
def test_a_period_is_read_however_it_is_spelt(text, period):
    assert periods_in(text) == [period]


@pytest.mark.parametrize(
    "text",
    [
        "promptly",
        "3 nights",
        "0 days",
        "9999 days",
        "1.5 days",
        "each month",
        "48 hours",
        "5 an agent",
    ],
)
def test_what_is_not_a_whole_period_is_not_read(text):
    assert periods_in(text) == []


def test_words_and_figures_that_disagree_give_both_periods():
    assert periods_in("thirty (21) days") == [Period(30), Period(21)]


def test_a_second_period_may_leave_its_unit_unsaid():
    assert periods_in("They have 3 weeks from our payment, and we have ten from the same.") == [
        Period(21),
        Period(70),
    ]
    assert periods_in("They have 30 days, and clause 5 from the old terms applies.") == [Period(30)]


def test_periods_come_in_the_order_written():
    assert periods_in("pay in two weeks, claim in 3 months") == [Period(14), Period(3, MONTHS)]
