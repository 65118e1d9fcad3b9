"""What in a sentence the example sentences have taught the reader nothing about."""

from collections.abc import Iterable

from cases.reading.builtin.line import Line
from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import words_of
from cases.reading.language import other_language
from cases.reading.layout.meaning import Says

# Past this share of unknown words, the classifier's verdict is a guess.
_MOST_UNKNOWN = 1 / 3
_PLACEHOLDERS = frozenset({"amt", "ddmm", "refno", "name"})
_MOST_WORDS_SHOWN = 12


def unknown_words(line: Line, *labels: Says) -> list[str]:
    """Those in no example of these labels, if they are too many to pass over.

    An unknown word with a capital is taken for a name, unless there are no other words.
    """
    meaning = line.meaning
    text = meaning.masked if _proper(words_of(meaning.masked)) else meaning.masked_but_for_names
    unknown = _proper(classifier("records").unfamiliar(text, *labels))
    return unknown if len(unknown) >= _MOST_UNKNOWN * len(_proper(words_of(text))) else []


def foreign_language(line: Line) -> str | None:
    """Its name. Detection is slow to load, so it is spared any sentence of familiar words."""
    return other_language(line.meaning.text) if unknown_words(line, *Says) else None


def shown(words: list[str]) -> str:
    return " … ".join(words[:_MOST_WORDS_SHOWN])


def _proper(words: Iterable[str]) -> list[str]:
    return [word for word in words if word.isalpha() and word not in _PLACEHOLDERS]
