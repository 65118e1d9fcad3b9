"""A spelling has the same value in a cell and in a sentence."""

from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.values import NeedsAnswer, parse_dates, parse_money
from cases.values.mentions.amounts import amount_mentions, amounts_in
from cases.values.mentions.dates import Order, dates_in
from ladder.money import Money
from refunddesk.web.common.fact_forms import FigureField

SENTENCES = st.sampled_from(
    [
        "{}",
        "Amount: {}",
        "We credited {} to the guest.",
        "It shows {} paid.",
        "Paid {}, once.",
    ]
)
NOTATIONS = [("", "."), ("", ","), (",", "."), (".", ","), ("'", "."), ("’", ".")]
NOTATIONS += [(space, mark) for space in " \u00a0\u202f\u2009" for mark in ".,"]
UNITS = {
    "EUR": ["{}", "EUR {}", "{} EUR", "€{}", "{} €", "eur {}", "{} euros", "{} (EUR)"],
    "GBP": ["£{}", "{} pounds sterling"],
    "USD": ["US${}", "${} USD", "USD ${}"],
    "HUF": ["{} Ft", "HUF {}"],
    "CHF": ["Fr. {}", "CHF {}"],
    "KWD": ["KWD {}"],
}
NEGATIVE = ["-{}", "−{}", "–{}", "{}-", "{}−", "({})"]


@st.composite
def spelt_amounts(draw):
    currency = draw(st.sampled_from(list(UNITS)))
    money = Money(draw(st.integers(1, 10**9)), currency)
    gap, mark = draw(st.sampled_from(NOTATIONS))
    figure = f"{money.amount:,}".translate({ord(","): gap, ord("."): mark})
    unit = draw(st.sampled_from(UNITS[currency]))
    sign = draw(st.sampled_from(["{}", "+{}", *NEGATIVE]))
    outer, inner = draw(st.permutations([unit, sign]))
    return outer.format(inner.format(figure)), -money if sign in NEGATIVE else money


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(spelt_amounts(), SENTENCES)
def test_an_amount_is_the_same_in_a_cell_and_in_a_sentence(spelt, sentence):
    written, money = spelt
    try:
        assert parse_money([written], default_currency="EUR").values == [money]
    except NeedsAnswer:
        assert money.currency == "KWD"  # "1,250": three decimals, or a thousand
    else:
        assert amounts_in(sentence.format(written), "EUR") == [money]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.integers(-(10**9), 10**9),
    st.sampled_from(["EUR", "GBP", "JPY", "CHF", "INR"]),
    st.sampled_from(["en_GB", "en_US", "de_DE", "de_CH", "nl_NL", "sv_SE", "en_IN", "es_ES"]),
    st.sampled_from(["standard", "accounting"]),
    SENTENCES,
)
def test_an_amount_printed_in_any_locale_is_read_in_both(minor, currency, locale, style, sentence):
    money = Money(minor, currency)
    written = format_currency(money.amount, currency, locale=locale, format_type=style)
    assert parse_money([written], default_currency=currency).values == [money]
    assert amounts_in(sentence.format(written), currency) == [money]


@pytest.mark.parametrize(
    "written", ["EUR 500.00 CR", "500.00DR", "500.00 EUR Dr", "DR 500.00", "€500.00 (DR)"]
)
def test_a_ledgers_side_is_asked_about_in_a_cell_and_left_unread_in_a_sentence(written):
    with pytest.raises(NeedsAnswer):
        parse_money([written], default_currency="EUR")
    (mention,) = amount_mentions(f"We credited {written} to the guest.")
    assert mention.money("EUR") is None


@pytest.mark.parametrize("written", ["-€500.00-", "£500.00 EUR", "€5k", "€1,23,4", "€1.5 million"])
def test_what_a_cell_refuses_is_left_unread_in_a_sentence(written):
    assert parse_money([written], default_currency="EUR").errors
    (mention,) = amount_mentions(f"We credited {written} to the guest.")
    assert mention.money("EUR") is None


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["en_GB", "en_US", "de", "fr", "es", "it", "nl", "pt", "sv", "pl", "tr", "el"]),
    st.sampled_from(["d MMM y", "long", "full", "y-MM-dd", "dd.MM.y", "dd/MM/y", "dd-MMM-yy"]),
    SENTENCES,
)
def test_a_date_is_the_same_in_a_cell_and_in_a_sentence(day, locale, style, sentence):
    written = format_date(day, style, locale)
    order = Order.DAY_FIRST if "/" in written else None
    assert parse_dates([written], answers={"date_order": order} if order else {}).values == [day]
    assert dates_in(sentence.format(written), order=order) == [day]


@pytest.mark.parametrize("typed", ["1240.5", "1240,50", "1,240.50", "1.240,50", "1’240.5"])
def test_a_form_reads_a_figure_as_a_cell_does(typed):
    assert Money.of(FigureField().clean(typed), "EUR") == Money(124050, "EUR")
