"""An agreement as passages: its sentences, cut at semicolons, with the intermediary unnamed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from cases.reading.document import Sentence
from cases.values.mentions.names import without_firm
from cases.values.mentions.periods import periods_in

_CLAUSE_NUMBER = re.compile(
    r"(?:\b(?:clause|cl|section|sec|article|art|paragraph|para|condition|rule|head|item|point"
    r"|cipher|stipulation|numeral|pkt|ziff)\.? ?"
    r"|§ ?|^\W?(?=\d+\.\d|\d+[.)] ))(\d+(?:\.\d+)*)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Passage:
    """`clause_numbers` are those of the clauses that its sentence is, or refers to."""

    position: int
    text: str
    sentence: Sentence
    clause_numbers: frozenset[str]


def divide_into_passages(
    sentences: Sequence[Sentence], parties: Sequence[str]
) -> Iterator[Passage]:
    positions = count()
    for sentence in sentences:
        line = without_firm(sentence.words, parties)
        numbers = frozenset(_CLAUSE_NUMBER.findall(line))
        pieces = line.split(";")
        # A period may take its unit from one before the semicolon.
        if len(pieces) > 1 and len(periods_in(line)) > sum(map(len, map(periods_in, pieces))):
            pieces = [line]
        for piece in pieces:
            yield Passage(next(positions), piece, sentence, numbers)
