"""Digits with a decimal point or comma, and perhaps grouping."""

import re
from collections.abc import Iterable
from decimal import Decimal

from cases.values.cells import WorkbookNumber
from cases.values.columns import Choice, Question

NUMERAL = r"[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?"

Readings = dict[str, Decimal]
"""What a numeral comes to under each decimal mark that it allows."""


def _notation(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<gap>[{other}' ])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}" if other == "," else "(?!)"
    return re.compile(rf"(?P<whole>\d*|{thousands}|{lakhs})(?:[{mark}](?P<fraction>\d+))?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_NOT_DIGITS = str.maketrans("", "", ".,' ")


def readings(numeral: str) -> Readings:
    return {
        mark: Decimal(f"0{match['whole'].translate(_NOT_DIGITS)}.{match['fraction'] or ''}")
        for mark, notation in _NOTATIONS.items()
        if (match := notation.fullmatch(numeral))
    }


def native_readings(cell: WorkbookNumber) -> Readings:
    """The same under either mark, so it neither follows a column's notation nor settles it."""
    return dict.fromkeys(_NOTATIONS, Decimal(cell))


def marks_shown(column: Iterable[Readings]) -> set[str]:
    """The decimal marks of those numerals that can be read in only one way."""
    return {mark for options in column if len(options) == 1 for mark in options}


def decimal_mark_question(cell: str, options: Readings) -> Question:
    return Question(
        topic="decimal_mark",
        text=f"What number is “{cell}”?",
        example=cell,
        choices=(
            Choice(".", f"{options['.'].normalize():f}: this column has a decimal point"),
            Choice(",", f"{options[','].normalize():f}: this column has a decimal comma"),
        ),
    )
