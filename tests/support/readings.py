"""Small documents and readings, made directly, for testing the recheck without any reader."""

from cases.reading.document import Document, Sentence
from cases.reading.recheck import recheck
from ladder.facts import Basis, Doubt, Fact, Facts, Quote
from ladder.kinds import Part


class File:
    """Each line is "part: sentence". A part of "?" is unplaced, and "> " marks quoted mail."""

    def __init__(self, *lines, doubts=()):
        text, sentences = "", []
        for number, line in enumerate(lines, 1):
            name, words = line.removeprefix("> ").split(": ", 1)
            quote = Quote(words, len(text), len(text) + len(words))
            part = None if name == "?" else Part(name)
            sentences.append(Sentence(number, quote, part, quoted=line.startswith(">")))
            text += f"{words}\n"
        self.document = Document(text, tuple(sentences), tuple(doubts))

    def fact(self, kind, value, number=1, certainty=1.0):
        return Fact(kind, value, self.document.sentence(number).quote, certainty)

    def proposal(self, kind, value, number=1):
        return Fact(kind, value, self.document.sentence(number).quote, basis=Basis.MODEL)

    def doubt(self, cause, kind, number=1):
        return Doubt(cause, kind, self.document.sentence(number).quote)

    def recheck(self, built_in=(), model=None):
        return recheck(self.document, _facts(built_in), None if model is None else _facts(model))


def _facts(findings):
    stated = tuple(each for each in findings if isinstance(each, Fact))
    return Facts(stated, tuple(each for each in findings if isinstance(each, Doubt)))


def codes(facts):
    return [doubt.reason.code for doubt in facts.doubts]
