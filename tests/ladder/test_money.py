import pytest

from ladder.money import Money


@pytest.mark.parametrize(
    ("amount", "currency", "minor", "written"),
    [
        ("1240.5", "EUR", 124050, "1,240.50 EUR"),
        ("12400", "JPY", 12400, "12,400 JPY"),
        ("15.25", "KWD", 15250, "15.250 KWD"),
        ("25000", "HUF", 2500000, "25,000.00 HUF"),
        ("1250000.5", "IDR", 125000050, "1,250,000.50 IDR"),
        ("90", "RSD", 9000, "90.00 RSD"),
        ("90", "IQD", 90000, "90.000 IQD"),
        ("90", "HRK", 9000, "90.00 HRK"),
    ],
)
def test_each_currency_has_its_own_minor_unit(amount, currency, minor, written):
    money = Money.of(amount, currency)
    assert (money.minor, str(money)) == (minor, written)


@pytest.mark.parametrize(
    ("amount", "currency", "cause"),
    [("1.005", "EUR", "more decimals"), ("NaN", "EUR", "possible"), ("1", "EURO", "ISO")],
)
def test_nothing_is_rounded_or_guessed(amount, currency, cause):
    with pytest.raises(ValueError, match=cause):
        Money.of(amount, currency)


def test_currencies_are_never_added():
    with pytest.raises(ValueError, match="cannot be combined"):
        Money(1, "EUR") + Money(1, "USD")
