"""Columns of rates, such as commission."""

import re
from collections.abc import Sequence
from decimal import Decimal

from cases.values import numerals
from cases.values.cells import NumberWithUnit, WorkbookNumber
from cases.values.columns import (
    NO_ANSWERS,
    Answers,
    BadCell,
    Choice,
    Parsed,
    Question,
    parse_each,
    tidy,
)

_RATE = re.compile(rf"(% ?)?({numerals.NUMERAL}) ?(%|pct\.?|per ?cent)?", re.IGNORECASE)


def parse_percentages(cells: Sequence[str], *, answers: Answers = NO_ANSWERS) -> Parsed[Decimal]:
    """Read rates from 0 to 100, so that 15% is Decimal(15). Raises NeedsAnswer."""
    tidied = [tidy(cell) for cell in cells]
    rates = [read_percentage(cell) for cell in tidied]
    shows_per_cent = any(not signed and 1 < number <= 100 for number, signed in filter(None, rates))

    def parse(position: int, cell: str) -> Decimal:
        if (rate := rates[position]) is None or not 0 <= rate[0] <= 100:
            raise BadCell("is not a percentage from 0 to 100")
        number, signed = rate
        # Where its format is unknown, a workbook's 0.15 may be shown as 15% beside any others.
        in_doubt = isinstance(cell, WorkbookNumber) or not shows_per_cent
        if signed or not in_doubt or not 0 < number <= 1:
            return number
        scale = Question(
            topic="percent_scale",
            text=f"What rate is “{cell}”?",
            example=str(cell),
            choices=(
                Choice("fraction", f"{number.scaleb(2):f}%"),
                Choice("per_cent", f"{number:f}%"),
            ),
        ).answer_from(answers)
        return number * 100 if scale == "fraction" else number

    return parse_each(tidied, parse)


def read_percentage(cell: str) -> tuple[Decimal, bool] | None:
    """The number, and whether the cell itself says that it is a percentage."""
    if isinstance(cell, NumberWithUnit):
        return (Decimal(cell), True) if cell.unit == "%" else None
    if isinstance(cell, WorkbookNumber):
        return Decimal(cell), False
    match = _RATE.fullmatch(cell)
    if not match or not (readings := numerals.readings(match[2])):
        return None
    # No rate runs to thousands, so 12.500 is twelve and a half.
    return min(readings.values()), bool(match[1] or match[3])
