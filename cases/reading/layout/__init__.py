"""Text to numbered sentences, each in the part of the case file where it stands."""

from cases.reading.layout.blocks import blocks_of
from cases.reading.layout.sections import by_headings
from cases.reading.layout.sentences import split_sentences
from ladder.document import Document, Sentence


def divide(text: str) -> Document:
    placed, doubts = by_headings(blocks_of(text))
    sentences: list[Sentence] = []
    for block, part in placed:
        for quote in split_sentences(block.quote):
            sentences.append(Sentence(len(sentences) + 1, quote, part, block.quoted))
    return Document(text, tuple(sentences), tuple(doubts))
