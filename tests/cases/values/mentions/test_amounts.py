import pytest

from cases.values.mentions.amounts import amount_mentions, amounts_in
from ladder.money import Money


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("15 pct, 61.80 USD", "61.80", "USD"),
        ("the £1,102.50 repaid", "1102.50", "GBP"),
        ("EUR 1.320,00", "1320", "EUR"),
        ("1 575,00 € on 27 August", "1575", "EUR"),
        ("CHF 1'640.00", "1640", "CHF"),
        ("₹1,24,000/- was sent", "124000", "INR"),
        ("US$3,240", "3240", "USD"),
        ("$918.00 CAD", "918", "CAD"),
        ("gbp412", "412", "GBP"),
        ("132,000 yen", "132000", "JPY"),
        ("KWD 12.500", "12.5", "KWD"),
        ("BD 12.500", "12.5", "BHD"),
        ("210,000 won", "210000", "KRW"),
        ("$75.00 Canadian", "75", "CAD"),
        ("run 29 EUR 740.00", "740", "EUR"),
        ("four hundred and six pounds and five pence", "406.05", "GBP"),
        ("an adjustment of -£20.00", "-20", "GBP"),
        ("an adjustment of GBP - 20.00", "-20", "GBP"),
        ("Rs 900.00 (MUR, by card)", "900", "MUR"),
        ("R1 900.00 (ZAR)", "1900", "ZAR"),
        ("Refund - £20.00", "20", "GBP"),
        ("We paid £20.00 - the whole refund", "20", "GBP"),
        ("We paid £20.00—the whole refund", "20", "GBP"),
        ("The whole refund (£20.00) was paid", "20", "GBP"),
        ("We paid 20,- € today", "20", "EUR"),
        ("We paid £20.00 Dr Patel says", "20", "GBP"),
        ("We paid £20.00 CR-4471", "20", "GBP"),
        ("£20.00 cr. to the guest", "20", "GBP"),
        ("Rp 1.250.000 was sent", "1250000", "IDR"),
        ("S/.120.50 was sent", "120.50", "PEN"),
    ],
)
def test_an_amount_is_read_in_any_usual_spelling(text, amount, currency):
    assert amounts_in(text) == [Money.of(amount, currency)]


@pytest.mark.parametrize(
    "text",
    [
        "under clause 14.10",
        "12.50% of it",
        "on 12.08.2026",
        "at 9.30 am",
        "advice KR-8820",
        "reference MOP207",
        "ALL 3 NIGHTS",
        "slip 7302-EUR",
        "booking BK-60000",
    ],
)
def test_other_numbers_are_not_money(text):
    assert amounts_in(text, "GBP") == []


@pytest.mark.parametrize("text", ["$45.00", "45.00"])
def test_a_shared_sign_or_a_bare_figure_needs_the_currency(text):
    assert amounts_in(text) == []
    assert amounts_in(text, "SGD") == [Money.of("45", "SGD")]


@pytest.mark.parametrize("currency", ["CLP", "ARS", "KYD", "XCD"])
def test_a_dollar_sign_is_the_files_own_currency_where_that_is_written_so(currency):
    assert amounts_in("$498.000", currency) == [Money.of("498000", currency)]


def test_dollars_are_never_taken_for_the_files_pounds():
    assert amounts_in("$45.00", "GBP") == [Money.of("45", "USD")]


@pytest.mark.parametrize("text", ["£1,23.4.5", "JPY 10.50", "£" + "9" * 40])
def test_an_impossible_figure_is_noticed_but_not_read(text):
    assert len(amount_mentions(text)) == 1
    assert amounts_in(text) == []


def test_a_figure_in_brackets_repeats_the_words_before_it():
    assert amounts_in("We paid ninety euros (€90.00).") == [Money.of("90", "EUR")] * 2
