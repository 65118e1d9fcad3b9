"""The numbers of a sentence in any language and script, with no word of it understood."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from cases.values import numerals

# Digits that belong to a reference, as in "BK-61477", are no figure.
_FIGURE = re.compile(
    r"(?<![0-9])(?<![A-Za-z0-9]-)(?<![0-9][.,/])"
    r"(?:[0-9]{1,3}(?:[ '][0-9]{3})++(?![0-9])|[0-9]++)(?:[.,][0-9]++)*+(?![-/][0-9])"
)
_ARABIC_MARKS = str.maketrans("\u066b\u066c\u066a’", ".,%'")


@dataclass(frozen=True, slots=True)
class Figure:
    """`readings` holds two numbers where the decimal mark is in doubt, as in "1.240"."""

    written: str
    readings: frozenset[Decimal]


def in_plain_digits(text: str) -> str:
    narrow = unicodedata.normalize("NFKC", text).translate(_ARABIC_MARKS)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), narrow)


def figures_in(text: str) -> list[Figure]:
    return [
        Figure(written, frozenset(readings.values()))
        for written in _FIGURE.findall(in_plain_digits(text))
        if (readings := numerals.readings(written))
    ]
