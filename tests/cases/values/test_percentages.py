from decimal import Decimal

import pytest

from cases.values import NeedsAnswer, WorkbookNumber, parse_percentages


def test_rates_are_read_in_per_cent():
    parsed = parse_percentages(["15%", "12,5 %", "15 pct", "12.500", "0.5", "0", "-"])
    assert parsed.values == [15, Decimal("12.5"), 15, Decimal("12.5"), Decimal("0.5"), 0, None]


@pytest.mark.parametrize(
    "column", [["0.15", "18%"], [WorkbookNumber("0.15"), WorkbookNumber("18")]]
)
def test_what_may_be_a_fraction_is_asked_about(column):
    with pytest.raises(NeedsAnswer) as raised:
        parse_percentages(column)
    assert [choice.label for choice in raised.value.question.choices] == ["15%", "0.15%"]
    assert parse_percentages(column, answers={"percent_scale": "fraction"}).values == [15, 18]


@pytest.mark.parametrize("cell", ["101", "-5%", "fifteen", "€15", WorkbookNumber("-3")])
def test_what_is_no_rate_is_refused(cell):
    assert "is not a percentage" in parse_percentages([cell]).errors[0]
