"""What in a sentence the example sentences have taught the reader nothing about."""

from cases.reading.builtin.line import Line
from cases.reading.classifier import classifier
from cases.reading.language import ENGLISH, language_name, language_of
from cases.reading.layout.meaning import Says

# Past this share of unknown words, the classifier's verdict is a guess.
_MOST_UNKNOWN = 1 / 4


def unknown_words(line: Line, *labels: Says) -> list[str]:
    """Those in no example of these labels, if they are too many to pass over."""
    unknown = [
        word
        for word in classifier("records").unfamiliar(line.meaning.masked, *labels)
        if word.isalpha()
    ]
    return unknown if len(unknown) > _MOST_UNKNOWN * len(line.meaning.masked.split()) else []


def foreign_language(line: Line) -> str | None:
    """Its name. Detection is slow to load, so it is spared any sentence of familiar words."""
    code = language_of(line.meaning.text) if unknown_words(line, *Says) else None
    return language_name(code) if code and code != ENGLISH else None
