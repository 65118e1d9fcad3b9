"""Sentences for a reader, with true offsets and no layout in between."""

from cases.reading.document import Sentence
from ladder.facts import Quote


def sentences(part, *texts):
    numbered, start = [], 0
    for number, text in enumerate(texts, 1):
        numbered.append(Sentence(number, Quote(text, start, start + len(text)), part))
        start += len(text) + 1
    return numbered
