import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.values import NeedsAnswer, WorkbookDate, WorkbookNumber, parse_money
from ladder.money import Money


def amounts(*cells, default_currency="EUR", **options):
    parsed = parse_money(cells, default_currency=default_currency, **options)
    assert parsed.errors == {}
    return [money and f"{money.amount} {money.currency}" for money in parsed.values]


def question(*cells, **options):
    with pytest.raises(NeedsAnswer) as raised:
        amounts(*cells, **options)
    return raised.value.question


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("-1.240,00 €", "-1240.00 EUR"),
        ("−88.20", "-88.20 EUR"),
        ("(88.20)", "-88.20 EUR"),
        ("88,20-", "-88.20 EUR"),
        ("£(88.20)", "-88.20 GBP"),
        ("'-88.20", "-88.20 EUR"),
        (" 310.7 €", "310.70 EUR"),
        ("¥12,400", "12400 JPY"),
        ("¥12,000", "12000 JPY"),
        ("25.000 Ft", "25000.00 HUF"),
        ("IQD 25.000", "25000.000 IQD"),
        ("KWD 15.250", "15.250 KWD"),
        ("CHF 1’240.50", "1240.50 CHF"),
        ("1\u202f240,50\xa0eur", "1240.50 EUR"),
        ("₹1,24,000.00", "124000.00 INR"),
        ("12,- €", "12.00 EUR"),
        ("Fr.12.50", "12.50 CHF"),
        ("$12.50 CAD", "12.50 CAD"),
        ("€.50", "0.50 EUR"),
        ("626.6400", "626.64 EUR"),
        ("0", "0.00 EUR"),
        ("-", None),
        ("", None),
    ],
)
def test_an_amount_is_read_as_it_was_meant(cell, expected):
    assert amounts(cell) == [expected]


@pytest.mark.parametrize(
    "cell",
    [
        *("NaN", "1e5", "12.34.56", "1,23,4", "12 50", "--5", "(5", "(-5)", "5-10", "5k", "15%"),
        *("#REF!", "€5 USD", "9" * 30, "EUR", WorkbookDate("2026-03-04")),
    ],
)
def test_what_is_no_amount_is_refused_and_the_rest_go_on(cell):
    parsed = parse_money([cell, "5"], default_currency="EUR")
    assert parsed.values == [None, Money(500, "EUR")]
    assert cell in parsed.errors[0]


@pytest.mark.parametrize(
    ("cell", "other", "expected"),
    [
        ("4.000", "12,50", "4000.00 EUR"),
        ("4.000", "9.35", "4.00 EUR"),
        ("18,000", "9.35", "18000.00 EUR"),
        ("18,000", "1.200.000", "18.00 EUR"),
    ],
)
def test_the_column_settles_the_notation_whatever_was_remembered(cell, other, expected):
    for mark in ".,":
        assert amounts(cell, other, answers={"decimal_mark": mark})[0] == expected


@pytest.mark.parametrize("others", [["12"], ["1,50", "1.50"], [WorkbookNumber("9.35")]])
def test_where_nothing_settles_the_notation_the_user_is_asked(others):
    asked = question("4.000", *others)
    assert (asked.topic, asked.example) == ("decimal_mark", "4.000")
    assert [
        amounts("4.000", *others, answers={asked.topic: choice.value})[0]
        for choice in asked.choices
    ] == ["4.00 EUR", "4000.00 EUR"]


def test_neighbouring_columns_settle_the_notation_only_when_the_column_cannot():
    assert amounts("626.640", neighbours=["626.6400", "9.35"]) == ["626.64 EUR"]
    assert amounts("626.640", "1,5", neighbours=["9.35"])[0] == "626640.00 EUR"


def test_a_currency_among_bare_numbers_is_kept():
    assert amounts("12.50", "NGN 5,410.25") == ["12.50 EUR", "5410.25 NGN"]


def test_a_currency_column_outranks_the_default():
    found = amounts("5", "$5", "5", currencies=["gbp", "CAD", "-"])
    assert found == ["5.00 GBP", "5.00 CAD", "5.00 EUR"]


@pytest.mark.parametrize(
    ("cell", "currency", "cause"),
    [("£5", "EUR", "disagrees"), ("5", "Beans", "“Beans”"), ("5", "", "has no currency")],
)
def test_a_doubtful_currency_is_refused(cell, currency, cause):
    assert cause in parse_money([cell], currencies=[currency]).errors[0]


def test_a_dollar_sign_follows_a_dollar_default_and_is_otherwise_asked_about():
    assert amounts("$5", default_currency="AUD") == ["5.00 AUD"]
    assert amounts("$5", answers={question("$5").topic: "USD"}) == ["5.00 USD"]


def test_extra_decimals_are_never_rounded_unasked():
    assert question("126.6314 EUR").topic == "extra_decimals"
    assert parse_money(["126.6314 EUR"], answers={"extra_decimals": "refuse"}).errors == {
        0: "“126.6314 EUR” has more decimals than EUR does."
    }


def test_rounding_is_half_up_and_reported():
    parsed = parse_money(
        ["126.6314 EUR", "-0.125 EUR", "1 EUR"], answers={"extra_decimals": "round"}
    )
    assert [money.minor for money in parsed.values] == [12663, -13, 100]
    assert parsed.notes == (
        "Amounts rounded to their currency's decimals: 2. “126.6314 EUR” became 126.63 EUR.",
    )


def test_the_user_says_whether_credits_are_negative():
    answers = {question("5.00 CR").topic: "CR"}
    assert amounts("5.00 CR", "6.00DR", answers=answers) == ["-5.00 EUR", "6.00 EUR"]


def test_a_column_in_minor_units_follows_each_currency():
    found = amounts("1250", "1250", currencies=["EUR", "JPY"], in_minor_units=True)
    assert found == ["12.50 EUR", "1250 JPY"]
    assert "has decimals" in parse_money(["12.50 EUR"], in_minor_units=True).errors[0]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=4),
    st.sampled_from(["EUR", "GBP", "JPY", "CHF", "INR"]),
    st.sampled_from(["en_GB", "de_DE", "fr_FR", "nl_NL", "sv_SE", "en_IN", "es_ES"]),
)
def test_amounts_printed_in_any_locale_come_back_exactly(minors, currency, locale):
    expected = [Money(minor, currency) for minor in minors]
    cells = [format_currency(money.amount, currency, locale=locale) for money in expected]
    assert parse_money(cells, default_currency=currency).values == expected
