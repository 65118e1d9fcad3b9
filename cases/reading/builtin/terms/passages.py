"""An agreement as passages: its sentences, cut at semicolons, with the intermediary unnamed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ladder.document import Sentence
from ladder.mentions.names import without_firm

_CLAUSE_NUMBER = re.compile(
    r"(?:\b(?:clause|cl|section|sec|article|art|paragraph|para|condition|rule|head|item|term)\.? ?"
    r"|§ ?|^\W?(?=\d+\.\d|\d+[.)] ))(\d+(?:\.\d+)*(?:\(\w{1,3}\))?)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Passage:
    """`position` is its index among the agreement's passages."""

    position: int
    text: str
    sentence: Sentence

    @property
    def clause_numbers(self) -> frozenset[str]:
        """The clauses that its sentence is, or refers to."""
        return frozenset(_CLAUSE_NUMBER.findall(self.sentence.words))


def divide_into_passages(
    sentences: Sequence[Sentence], parties: Sequence[str]
) -> Iterator[Passage]:
    pieces = ((piece, sentence) for sentence in sentences for piece in sentence.words.split(";"))
    for position, (piece, sentence) in enumerate(pieces):
        yield Passage(position, without_firm(piece, parties), sentence)
