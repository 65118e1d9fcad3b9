"""A sentence as the readers of notes see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self

from cases.reading.classifier import classifier
from cases.reading.classifier.marks import in_focus
from cases.reading.document import Sentence
from cases.values.mentions.dates import date_mentions
from cases.values.mentions.names import TITLES, NameMention, name_mentions, without_firm
from ladder.kinds import Part

LIKELY = 0.5
_CONTEXT = 150


class Records(StrEnum):
    """The labels of the `notes` task. A sentence may have several."""

    PROMISE = "promise"
    DEMAND = "demand"
    FURTHER_DEMAND = "further-demand"
    DETAIL = "detail"
    UNAPPROVED = "unapproved"
    UNREASONED = "unreasoned"
    RETRACTED = "retracted"


@dataclass(frozen=True)
class Note:
    """`text` is the sentence on one line, with the intermediary's name as "Agent"."""

    sentence: Sentence
    text: str

    @classmethod
    def of(cls, sentence: Sentence, parties: Sequence[str]) -> Self:
        return cls(sentence, without_firm(sentence.words, parties))

    @property
    def is_correspondence(self) -> bool:
        return self.sentence.part in {Part.NOTES, None}

    @cached_property
    def masked(self) -> str:
        return masked(self.text)

    def chance(self, label: Records) -> float:
        return self._chances[label]

    def records(self, label: Records) -> bool:
        return self.chance(label) >= LIKELY

    def approvers(self) -> Iterator[tuple[float, str]]:
        """Each person named, with the chance that they approved a demand."""
        for mention in name_mentions(self.text):
            before = masked(self.text[: mention.start][-_CONTEXT:]) + _title(mention)
            after = masked(self.text[mention.end : mention.end + _CONTEXT])
            verdict = classifier("approvers").classify(in_focus(before, "NAME", after))
            yield verdict["NAME:approver"], mention.name

    @cached_property
    def _chances(self) -> dict[str, float]:
        return classifier("notes").classify(self.masked).probabilities


def masked(text: str) -> str:
    """As the example sentences are written, with placeholders for days and people."""
    for day in reversed(date_mentions(text)):
        text = f"{text[: day.start]}DDMM{text[day.end :]}"
    for name in reversed(list(name_mentions(text))):
        text = f"{text[: name.start]}{_title(name)}NAME{text[name.end :]}"
    return text


def _title(mention: NameMention) -> str:
    """Notes give a title to a guest far more often than to a colleague."""
    first = mention.name.split()[0]
    return f"{first} " if first.lower().rstrip(".") in TITLES else ""
