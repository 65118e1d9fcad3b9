"""Where in a file a quote lies, and whether a fact may come from there."""

from bisect import bisect_left, bisect_right
from typing import Any

from cases.reading.document import Document, Sentence
from ladder.facts import Quote
from ladder.kinds import Kind, Part


def sentences_under(quote: Quote | None, document: Document) -> tuple[Sentence, ...]:
    """The sentences that a quote touches: none, unless the file really says it there."""
    if quote is None or not quote.text or document.text[quote.start : quote.end] != quote.text:
        return ()
    first = bisect_right(document.sentences, quote.start, key=lambda each: each.quote.end)
    last = bisect_left(document.sentences, quote.end, key=lambda each: each.quote.start)
    return document.sentences[first:last]


def overlap(one: Quote | None, other: Quote | None) -> bool:
    return bool(one and other and one.start < other.end and other.start < one.end)


def is_record(sentence: Sentence) -> bool:
    """Anyone can write in the notes or send a mail, so neither is the property's record."""
    return sentence.part is not Part.NOTES and not sentence.quoted


def may_supply(sentence: Sentence, kind: Kind[Any], document: Document) -> bool:
    """A guessed part may be the wrong one, but what was taken for a note is never a record."""
    in_its_part = sentence.part is None or sentence.part in kind.parts or not document.has_headings
    return in_its_part and (Part.NOTES in kind.parts or is_record(sentence))


def neighbours(sentence: Sentence, document: Document, before: int, after: int) -> list[Sentence]:
    """The sentence among those around it, in the file's order."""
    index = sentence.number - 1
    return list(document.sentences[max(0, index - before) : index + after + 1])
