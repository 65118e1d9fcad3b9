"""A clause settles a term alone only if each of its parts is like a part of a plain clause."""

import re

from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import words_of
from cases.values.languages import in_any_language
from ladder.assurance import SURE_ENOUGH_TO_CLAIM, SURE_ENOUGH_TO_ROUTE

_BREAK = re.compile(rf"[,:—]|\((?!\d)|(?<!\d)\)|\s(?={in_any_language('condition')}\b)")
_WORD = re.compile(r"[^\W\d]{2,}")
# So many words that no example holds, in a run of so many, could hide a condition.
_STRANGE, _RUN = 3, 5


def unaccounted_part(text: str) -> str:
    """The first part that may be a condition or an exception, or whose words are strange."""
    return next((part for part in parts_of(text) if _may_be_a_rider(part) or _is_strange(part)), "")


def is_surely_a_rider(part: str) -> bool:
    return bool(part) and classifier("riders").classify(part)["rider"] >= SURE_ENOUGH_TO_CLAIM


def parts_of(text: str) -> list[str]:
    """A single word, as in a clause's number or a speaker's name, can qualify nothing."""
    return [part.strip() for part in _BREAK.split(text) if len(_WORD.findall(part)) > 1]


def _may_be_a_rider(part: str) -> bool:
    return classifier("riders").classify(part)["plain"] < SURE_ENOUGH_TO_ROUTE


def _is_strange(part: str) -> bool:
    unfamiliar = set(classifier("riders").unfamiliar(part, "plain"))
    strange = [at for at, word in enumerate(words_of(part)) if word in unfamiliar]
    runs = zip(strange, strange[_STRANGE - 1 :], strict=False)
    return any(last - first < _RUN for first, last in runs)
