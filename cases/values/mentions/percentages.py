"""Finding percentages in a sentence, in figures or in words."""

import re
from dataclasses import dataclass
from decimal import Decimal

from cases.values.columns import PLAIN_MARKS
from cases.values.languages import LANGUAGES
from cases.values.mentions.numbers import number_before

_SIGNS = {
    language: re.compile(rf"%|(?<![^\W\d])(?:{words['per_cent']})\b", re.I)
    for language, words in LANGUAGES.items()
}


@dataclass(frozen=True, slots=True)
class PercentageMention:
    per_cent: Decimal
    start: int
    end: int


def percentages_in(text: str) -> list[Decimal]:
    """Every percentage in the text, in order, so that 15% is Decimal(15)."""
    return [mention.per_cent for mention in percentage_mentions(" ".join(text.split()))]


def percentage_mentions(line: str) -> list[PercentageMention]:
    """Words and figures that disagree, as in "ten (12) per cent", give two mentions of one span."""
    line = line.translate(PLAIN_MARKS)
    found: dict[int, list[PercentageMention]] = {}
    for language, sign in _SIGNS.items():
        for match in sign.finditer(line):
            values, start = number_before(line, match.start(), language)
            if values and match.end() not in found:
                found[match.end()] = [PercentageMention(v, start, match.end()) for v in values]
    return [each for end in sorted(found) for each in found[end] if each.per_cent <= 100]
