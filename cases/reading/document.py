"""A case file as the readers and the recheck see it: numbered sentences, each in its part."""

import re
from dataclasses import dataclass

from ladder.facts import Doubt, Quote
from ladder.kinds import Part
from ladder.reasons import Cause

_QUOTED_MARGIN = re.compile(r"\n[\s>]*>")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`part` is None where code could not tell; `quoted` marks someone's quoted mail."""

    number: int
    quote: Quote
    part: Part | None
    quoted: bool = False

    @property
    def words(self) -> str:
        """The sentence on one line, however the file wrapped or quoted it."""
        return " ".join(_QUOTED_MARGIN.sub(" ", self.quote.text).split())


@dataclass(frozen=True, slots=True)
class Document:
    """Sentences are numbered from 1. `doubts` are those that the layout itself raises."""

    text: str
    sentences: tuple[Sentence, ...]
    doubts: tuple[Doubt, ...] = ()

    @property
    def has_headings(self) -> bool:
        """Without them, its parts are guessed."""
        return all(doubt.cause is not Cause.NO_HEADINGS for doubt in self.doubts)

    def sentence(self, number: int) -> Sentence | None:
        return self.sentences[number - 1] if 1 <= number <= len(self.sentences) else None

    def part(self, *parts: Part | None) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.part in parts]
