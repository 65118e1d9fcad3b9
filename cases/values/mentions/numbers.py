"""The number that stands before a unit: in figures, in words, or as "ten (10)"."""

import re
from decimal import Decimal

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from cases.values.languages import LANGUAGES

_LONGEST = 60
_REPEATED = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]$")
# An ordinal has an ending, such as "21st", "30e", "15." or "30.º".
_FIGURE = r"(\d{1,4}(?:[.,]\d+)?)\.?(?:[^\W\d]{1,3}|°)?"
_IS_FIGURE = re.compile(_FIGURE)
_ENDS_IN_FIGURE = re.compile(rf"(?<!\w)(?<!\d[.,/:]){_FIGURE}$")
_LAST_WORDS = re.compile(r"(?:\b[^\W\d]+[ -]){0,5}\b[^\W\d]+$")
_WORD = re.compile(r"(?<![\w-])\w")


def number_before(line: str, end: int, language: str) -> tuple[list[Decimal], int]:
    """Its values and its start. Words and figures that disagree give two values."""
    offset = max(end - _LONGEST, 0)
    lead_up = line[offset:end].rstrip(" -")
    repeats = []
    if bracket := _REPEATED.search(lead_up):
        repeats = number(bracket[1], language)
        lead_up = lead_up[: bracket.start()]
    values, start = _last_number(lead_up, language)
    return list(dict.fromkeys(values + repeats)), offset + start


def number(spelt: str, language: str) -> list[Decimal]:
    """Its value, if all of it makes one number."""
    spelt = spelt.strip().lower()
    if listed := LANGUAGES[language].get("numbers", {}).get(spelt):
        return [Decimal(listed)]
    figure = _IS_FIGURE.fullmatch(alpha2digit(spelt, language, threshold=0))
    return [Decimal(figure[1].replace(",", "."))] if figure else []


def _last_number(text: str, language: str) -> tuple[list[Decimal], int]:
    if figure := _ENDS_IN_FIGURE.search(text):
        return [Decimal(figure[1].replace(",", "."))], figure.start()
    if words := _LAST_WORDS.search(text):
        for word in _WORD.finditer(text, words.start()):
            if values := number(text[word.start() :], language):
                return values, word.start()
    return [], len(text)
