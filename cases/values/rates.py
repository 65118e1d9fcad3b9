"""Columns of exchange rates."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from cases.values import numerals
from cases.values.amounts import decimal_marks
from cases.values.columns import NO_ANSWERS, Answers, BadCell, Parsed, parse_each, tidy

_RANGE = Decimal("0.000001"), Decimal(1_000_000)


def parse_rates(
    cells: Sequence[str], *, neighbours: Iterable[str] = (), answers: Answers = NO_ANSWERS
) -> Parsed[Decimal]:
    """Zero is no rate. `neighbours` are amounts, which may settle 1.085. Raises NeedsAnswer."""
    tidied = [tidy(cell) for cell in cells]
    marks = decimal_marks(tidied) or decimal_marks(map(tidy, neighbours))

    def parse(_position: int, cell: str) -> Decimal:
        options = numerals.readings(cell)
        rate = numerals.choose(cell, options, marks, answers) if options else None
        if rate is None or (rate and not _RANGE[0] <= rate <= _RANGE[1]):
            raise BadCell("is not an exchange rate")
        return rate

    parsed = parse_each(tidied, parse)
    return Parsed([rate or None for rate in parsed.values], parsed.errors)
