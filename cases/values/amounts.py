"""Columns of money."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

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
from cases.values.currencies import candidates, choose_currency
from ladder.money import LARGEST_AMOUNT, Money, decimal_places

# "12,-" is twelve exactly, not minus twelve.
_AMOUNT = re.compile(
    rf"(?P<before>\D{{0,16}}?(?:[^\W\d]\.)?)(?<![^\W\d](?=\.))"
    rf"(?P<numeral>{numerals.NUMERAL})(?:[.,]--?)?(?P<after>\D{{0,16}})"
)
_LEDGER_SIDE = re.compile(r"\b(CR|DR)\b\.?", re.IGNORECASE)
_SIGN = re.compile(r"[-+()]")
_IS_NEGATIVE = {"": False, "+": False, "-": True, "()": True}


@dataclass(frozen=True, slots=True)
class _Written:
    readings: numerals.Readings
    negative: bool = False
    currency: str = ""
    ledger_side: str = ""


def parse_money(
    cells: Sequence[str],
    *,
    currencies: Sequence[str] | None = None,
    default_currency: str | None = None,
    neighbours: Iterable[str] = (),
    in_minor_units: bool = False,
    answers: Answers = NO_ANSWERS,
) -> Parsed[Money]:
    """Read signed amounts. Raises NeedsAnswer.

    `currencies` is the currency column. `neighbours` are the cells of the table's other money
    columns, which settle the decimal mark when this column cannot.
    """
    tidied = [tidy(cell) for cell in cells]
    written = [_take_apart(cell) for cell in tidied]
    marks = _marks_shown(written) or decimal_marks(map(tidy, neighbours))
    rounded: list[str] = []

    @cache
    def currency_of(in_cell: str, in_column: str) -> str:
        return choose_currency(in_cell, tidy(in_column), default_currency, answers)

    def parse(position: int, cell: str) -> Money:
        if (parts := written[position]) is None:
            raise BadCell("is not an amount: write it like 1240.50 or 1240.50 EUR")
        currency = currency_of(parts.currency, currencies[position] if currencies else "")
        number = _number(cell, parts, currency, marks, answers)
        if parts.negative or _is_negative_side(cell, parts.ledger_side, answers):
            number = -number
        if in_minor_units:
            if number != number.to_integral_value():
                raise BadCell("has decimals, but the column is set to whole cents or pence")
            number = number.scaleb(-decimal_places(currency))
        amount = _to_currency_precision(cell, number, currency, answers)
        if amount != number:
            rounded.append(f"“{cell}” became {amount} {currency}")
        return Money.of(amount, currency)

    parsed = parse_each(tidied, parse)
    if not rounded:
        return parsed
    note = f"Amounts rounded to their currency's decimals: {len(rounded):,}. {rounded[0]}."
    return replace(parsed, notes=(note,))


def is_amount(cell: str) -> bool:
    """Letters around a figure must name a currency, or HM9XYMP would be nine of something."""
    parts = _take_apart(cell)
    return bool(parts and (not parts.currency or candidates(parts.currency)))


def names_currency(cell: str) -> bool:
    parts = _take_apart(tidy(cell))
    return bool(parts and parts.currency)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those of the tidied cells that can be read in only one way."""
    return _marks_shown(map(_take_apart, cells))


def _take_apart(cell: str) -> _Written | None:
    if isinstance(cell, NumberWithUnit):
        unit = tidy(cell.unit)
        return None if unit == "%" else _Written(numerals.native_readings(cell), currency=unit)
    if isinstance(cell, WorkbookNumber):
        return _Written(numerals.native_readings(cell))
    match = _AMOUNT.fullmatch(cell)
    if not match or not (readings := numerals.readings(match["numeral"])):
        return None
    surround = f"{match['before']} {match['after']}"
    if surround == " ":
        return _Written(readings)
    signs = "".join(_SIGN.findall(surround))
    side = "".join(_LEDGER_SIDE.findall(surround)).upper()
    if signs not in _IS_NEGATIVE or (side and (signs or side not in ("CR", "DR"))):
        return None
    if signs == "()" and not ("(" in match["before"] and ")" in match["after"]):
        return None
    currency = _currency_in(_SIGN.sub(" ", _LEDGER_SIDE.sub(" ", surround)).split())
    return None if currency is None else _Written(readings, _IS_NEGATIVE[signs], currency, side)


def _currency_in(words: list[str]) -> str | None:
    """The one currency that all the words agree on, as in "$12.50 USD"."""
    if not words:
        return ""
    narrowest = min(words, key=lambda word: len(candidates(word)))
    codes = set(candidates(narrowest))
    return narrowest if codes and all(codes <= set(candidates(word)) for word in words) else None


def _marks_shown(column: Iterable[_Written | None]) -> set[str]:
    return numerals.marks_shown(parts.readings for parts in column if parts)


def _number(
    cell: str, parts: _Written, currency: str, marks: set[str], answers: Answers
) -> Decimal:
    options = parts.readings
    small, large = min(options.values()), max(options.values())
    if small == large:
        return small
    # What remains is one mark before three digits: 4.000 or 18,000.
    places = decimal_places(currency)
    if places == 0 and (parts.currency or small != small.to_integral_value()):
        return large
    if places == 3 and parts.currency and options["."] == small:
        return small
    if len(marks) == 1:
        return options[next(iter(marks))]
    return options[numerals.decimal_mark_question(cell, options).answer_from(answers)]


def _is_negative_side(cell: str, side: str, answers: Answers) -> bool:
    if not side:
        return False
    return side == Question(
        topic="negative_side",
        text="Which amounts are negative: those marked CR, or those marked DR?",
        example=cell,
        choices=(Choice("CR", "Those marked CR"), Choice("DR", "Those marked DR")),
    ).answer_from(answers)


def _to_currency_precision(cell: str, number: Decimal, currency: str, answers: Answers) -> Decimal:
    # The margin keeps an amount from passing the ceiling by being rounded.
    if abs(number) >= LARGEST_AMOUNT - 1:
        raise BadCell("is too large to be a refund")
    nearest = number.quantize(Decimal(1).scaleb(-decimal_places(currency)), ROUND_HALF_UP)
    if nearest == number:
        return nearest
    treatment = Question(
        topic="extra_decimals",
        text=f"“{cell}” has more decimals than {currency} does. What should be done?",
        example=cell,
        choices=(
            Choice("round", f"Round them: this one becomes {nearest} {currency}"),
            Choice("refuse", "Refuse those rows, so that I can correct them"),
        ),
    ).answer_from(answers)
    if treatment == "refuse":
        raise BadCell(f"has more decimals than {currency} does")
    return nearest
