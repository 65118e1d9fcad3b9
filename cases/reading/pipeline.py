"""A case file's text to its rechecked facts."""

from dataclasses import replace

from cases.reading import builtin
from cases.reading.document import Document
from cases.reading.language import other_language
from cases.reading.layout import divide
from cases.reading.model.proposals import proposed_facts
from cases.reading.recheck import recheck
from ladder import kinds
from ladder.facts import Doubt, Facts
from ladder.reasons import Cause

# In bytes, since some scripts say more with a letter. Less than this can pass for any language.
_SHORTEST_TO_TELL = 100


def read_text(text: str, reply: str | None = None) -> Facts:
    """`reply` is the content of the model's reply about this text, if there is one."""
    document, built_in = _read(divide(text))
    if reply is None:
        return recheck(document, built_in)
    proposed = proposed_facts(reply, document)
    # A rate counts only from an agreement that a supervisor has confirmed.
    stated = tuple(fact for fact in proposed.stated if fact.kind is not kinds.COMMISSION_RATE)
    doubts = tuple(each for each in proposed.doubts if each.kind is not kinds.COMMISSION_RATE)
    return recheck(document, built_in, Facts(stated, doubts))


def shown_to_model(text: str) -> Document:
    document = divide(text)
    return document if document.has_headings else _read(document)[0]


def _read(document: Document) -> tuple[Document, Facts]:
    text, built_in = document.text, builtin.read(document)
    has_records = bool(built_in.of(kinds.AUTHORISED)) and bool(built_in.of(kinds.MONEY_LEFT))
    if document.has_headings or has_records or not (language := _other_language(text)):
        return document, built_in
    unplaced = tuple(replace(sentence, part=None) for sentence in document.sentences)
    return Document(text, unplaced, (Doubt(Cause.OTHER_LANGUAGE, detail=language),)), built_in


def _other_language(text: str) -> str | None:
    words = " ".join(word for word in text.split() if any(map(str.isalpha, word)))
    if len(words.encode(errors="replace")) < _SHORTEST_TO_TELL:
        return None
    return other_language(words)
