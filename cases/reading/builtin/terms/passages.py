"""An agreement as passages: its sentences, cut at semicolons, with the intermediary unnamed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Generic, TypeVar

from cases.reading.document import Sentence
from cases.values.languages import in_any_language
from cases.values.mentions.names import without_firm
from cases.values.mentions.periods import period_mentions
from ladder.periods import Period

T = TypeVar("T")

_CLAUSE_NUMBER = re.compile(
    rf"(?:\b{in_any_language('clause')}\.? ?|§ ?|^\W?(?=\d+\.\d|\d+[.)] ))(\d+(?:\.\d+)*)", re.I
)
_JOINT = re.compile(rf",? {in_any_language('joint')} |[,;] ")
_OUTGOING = re.compile(rf"\b{in_any_language('outgoing')}\W$", re.I)


@dataclass(frozen=True, slots=True)
class Passage:
    """`clause_numbers` are those of the clauses that its sentence is, or refers to."""

    position: int
    text: str
    sentence: Sentence
    clause_numbers: frozenset[str]


@dataclass(frozen=True, slots=True)
class Share(Generic[T]):
    """A value with its own words. It has two values where words and figures disagree."""

    values: list[T]
    before: str
    text: str
    after: str


def divide_into_passages(
    sentences: Sequence[Sentence], parties: Sequence[str]
) -> Iterator[Passage]:
    positions = count()
    for sentence in sentences:
        line = without_firm(sentence.words, parties)
        numbers = frozenset(_CLAUSE_NUMBER.findall(line))
        pieces = line.split(";")
        # A period may take its unit from one before the semicolon.
        if len(period_mentions(line)) > sum(map(len, map(period_mentions, pieces))):
            pieces = [line]
        for piece in pieces:
            yield Passage(next(positions), piece, sentence, numbers)


def period_shares(text: str) -> list[Share[Period | None]]:
    mentions = [(each.period, each.start, each.end) for each in period_mentions(text)]
    return list(shares_of(text, mentions))


def shares_of(text: str, mentions: Sequence[tuple[T, int, int]]) -> Iterator[Share[T]]:
    """Cut the text between its values. One that another replaces gets no share."""
    groups: list[tuple[list[T], int, int]] = []
    since = 0
    for value, start, end in mentions:
        if groups and start <= groups[-1][2] + len(" ("):
            values, first, _ = groups.pop()
            groups.append((list(dict.fromkeys([*values, value])), first, end))
        elif len(mentions) == 1 or not _OUTGOING.search(text, since, start):
            groups.append(([value], start, end))
        since = end
    cuts = [_cut(text, end, start) for (_, _, end), (_, start, _) in pairwise(groups)]
    for (values, start, end), (left, right) in zip(
        groups, pairwise([0, *cuts, len(text)]), strict=False
    ):
        yield Share(values, text[left:start], text[left:right], text[end:right])


def _cut(text: str, start: int, end: int) -> int:
    """At the strongest joint: ", and" before "and" before a comma."""
    joints = _JOINT.finditer(text, start, end)
    strongest = max(joints, key=lambda joint: len(joint[0]), default=None)
    return strongest.start() if strongest else start
