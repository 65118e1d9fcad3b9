from decimal import Decimal

import pytest

from cases.values.mentions.percentages import percentages_in


@pytest.mark.parametrize(
    ("text", "per_cent"),
    [
        ("commission of 12%", "12"),
        ("12.5 per cent", "12.5"),
        ("twelve (12) percent", "12"),
        ("Provision von 12,5\u00a0%", "12.5"),
        ("zwölf Prozent", "12"),
        ("dix-huit pour cent", "18"),
        ("el quince por ciento", "15"),
        ("catorze por cento", "14"),
        ("pari all'8%", "8"),
        ("elf procent", "11"),
    ],
)
def test_a_percentage_is_read_however_it_is_spelt(text, per_cent):
    assert percentages_in(text) == [Decimal(per_cent)]


@pytest.mark.parametrize("text", ["a percentage", "12 rooms", "150%", "1,000.5%", "the % sign"])
def test_what_is_no_percentage_is_not_read(text):
    assert percentages_in(text) == []


def test_words_and_figures_that_disagree_give_both():
    assert percentages_in("ten (12) per cent") == [10, 12]
