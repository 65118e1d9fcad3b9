"""Numbers: in digits, with a decimal point or comma and perhaps grouping, or in words."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from cases.values.cells import WorkbookNumber
from cases.values.columns import Answers, Choice, Question

NUMERAL = r"[.,]?\d(?:[\d.,' ]{0,40}\d)?"
_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)t"
_TEENS = r"(?:thir|four|fif|six|seven|eigh|nine)teen"
WORD = (
    rf"(?:{_TENS}y|{_TEENS}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|hundred|thousand)\b"
)
ORDINAL = (
    rf"(?:(?:{_TENS}ie|{_TEENS}|four|fif|six|seven|eigh|nin|ten|eleven|twelf|hundred)th"
    r"|first|second|third)\b"
)

Readings = dict[str, Decimal]
"""What a numeral comes to under each decimal mark that it allows."""


def _notation(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<gap>[{other}' ])\d{{3}}(?:(?P=gap)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}" if other == "," else "(?!)"
    return re.compile(rf"(?P<whole>\d*|{thousands}|{lakhs})(?:[{mark}](?P<fraction>\d+))?")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_NOT_DIGITS = str.maketrans("", "", ".,' ")


def readings(numeral: str) -> Readings:
    if isinstance(numeral, WorkbookNumber):
        # The same under either mark, so it neither follows a column's notation nor settles it.
        return dict.fromkeys(_NOTATIONS, Decimal(numeral))
    return {
        mark: Decimal(f"0{match['whole'].translate(_NOT_DIGITS)}.{match['fraction'] or ''}")
        for mark, notation in _NOTATIONS.items()
        if numeral and (match := notation.fullmatch(numeral))
    }


def in_words(spelt: str) -> int | None:
    """None for English number words that do not make one number."""
    words = " ".join(re.findall(r"\w+", spelt.lower()))
    figures = re.findall(r"\d+", alpha2digit(words, "en", threshold=0))
    return int(figures[0]) if len(figures) == 1 else None


def marks_shown(column: Iterable[Readings]) -> set[str]:
    """The decimal marks of those numerals that can be read in only one way."""
    return {mark for options in column if len(options) == 1 for mark in options}


def choose(cell: str, options: Readings, marks: Collection[str], answers: Answers) -> Decimal:
    """By the one decimal mark that is used nearby, or else by asking. Raises NeedsAnswer."""
    if len(set(options.values())) == 1:
        return min(options.values())
    if len(marks) == 1:
        return options[min(marks)]
    question = Question(
        topic="decimal_mark",
        text=f"What number is “{cell}”?",
        example=cell,
        choices=(
            Choice(".", f"{options['.'].normalize():f}: this column has a decimal point"),
            Choice(",", f"{options[','].normalize():f}: this column has a decimal comma"),
        ),
    )
    return options[question.answer_from(answers)]
