"""Examples may mark a placeholder with its role, as in `AMT:credited`, or a {span of words}."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from cases.reading.classifier.vocabulary import Word

OPENS, CLOSES = "opens", "closes"

_MARKED = re.compile(r"\b([A-Z]+):([a-z]+)\b")
_WORDS_BEFORE, _WORDS_AFTER = 10, 7
_IN_FOCUS = re.compile("focus(?:amt|ddmm|refno|name|gap)")
_BRACES = str.maketrans("", "", "{}")
_NEAREST = 2
_ENDS_A_PHRASE = frozenset({",", ";", "and", "amt"})


def unmarked(line: str) -> str:
    return _MARKED.sub(r"\1", line).translate(_BRACES)


def marks_in(line: str) -> Iterator[tuple[str, str]]:
    """Each marked placeholder in focus, with the mark as its label."""
    for mark in _MARKED.finditer(line):
        before, after = unmarked(line[: mark.start()]), unmarked(line[mark.end() :])
        yield in_focus(before, mark[1], after), mark[0]


def spans_in(line: str) -> Iterator[tuple[str, str]]:
    """Each gap between words in focus, labelled by whether a span opens or closes there."""
    marked, words = line.split(), unmarked(line).split()
    for at, (before, after) in enumerate(pairwise(["", *marked, ""])):
        yield gap_at(words, at), OPENS if "{" in after else CLOSES if "}" in before else "neither"


def gap_at(words: Sequence[str], at: int) -> str:
    """The place before that word, in focus."""
    return in_focus(" ".join(words[:at]), "GAP", " ".join([*words[at:], "ENDOFLINE"]))


def in_focus(before: str, placeholder: str, after: str) -> str:
    """One placeholder, told from any others, among the words around it."""
    words = [
        *before.split()[-_WORDS_BEFORE:],
        f"FOCUS{placeholder.strip()}",
        *after.split()[:_WORDS_AFTER],
    ]
    return " ".join(words)


def around_focus(read: Sequence[Word]) -> Iterator[str]:
    """Features that say on which side of the placeholder a word stands, and how near."""
    at = next(at for at, word in enumerate(read) if _IN_FOCUS.fullmatch(word.text))
    for side, words in (
        (f"{read[at].text}<", read[:at][::-1]),
        (f"{read[at].text}>", read[at + 1 :]),
    ):
        phrase = list(takewhile(lambda word: word.text not in _ENDS_A_PHRASE, words))
        for mark, stretch in (("", words), ("=", phrase), *enumerate(zip(words[:_NEAREST]))):
            yield from (f"{side}{mark}{word.text}" for word in stretch)
            yield from (f"{side}{mark}@{sense}" for word in stretch for sense in word.senses)
        yield from (f"{side}{one.text} {other.text}" for one, other in pairwise(phrase))
