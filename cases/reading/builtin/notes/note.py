"""A sentence as the readers of notes see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cases.reading.classifier import Verdict, classifier
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.reading.document import Sentence
from ladder.kinds import Part

# Each of these opens a new clause, which an earlier "not" does not reach.
_BREAKS = frozenset({",", ";", ":", "—", "he", "she", "they", "will"})
_NEGATION_REACH = 10


@dataclass(frozen=True)
class Note:
    """`text` is the sentence on one line, with the intermediary's name as "Agent"."""

    sentence: Sentence
    text: str

    @property
    def is_correspondence(self) -> bool:
        return self.sentence.part in {Part.NOTES, None}

    @cached_property
    def words(self) -> Sequence[Word]:
        return read(self.text)

    @cached_property
    def senses(self) -> frozenset[str]:
        return senses_of(self.words)

    @cached_property
    def verdict(self) -> Verdict:
        return classifier("notes").classify(self.text)

    def has(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    def affirms(self, *senses: str) -> bool:
        """Whether it has a word of these senses that no negation governs."""
        return self.has(*senses) and any(
            word.means(*senses) and not is_negated(self.words, index)
            for index, word in enumerate(self.words)
        )


def read(text: str) -> Sequence[Word]:
    return classifier("notes").vocabulary.read(text)


def is_negated(words: Sequence[Word], index: int) -> bool:
    for word in reversed(words[max(index - _NEGATION_REACH, 0) : index]):
        if word.text in _BREAKS or word.means("conjunction", "condition"):
            return False
        if word.means("negation", "nor"):
            return True
    return False
