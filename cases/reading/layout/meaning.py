"""What a sentence mentions, and what the classifier takes it to say."""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import Word, vocabulary
from cases.values.mentions.amounts import AmountMention, amount_mentions
from cases.values.mentions.dates import DateMention, date_mentions
from cases.values.mentions.references import ReferenceMention, reference_mentions
from ladder.kinds import Part

Words = tuple[Word, ...]

_TASK = "records"
_WITHOUT_GROUNDS = 0.03
_PAUSES = frozenset(",;:(")
# "EFT'd" is no contraction of "would", and "no. 31" denies nothing.
_MISLEADING = re.compile(r"(?<=[A-Z]{2})['’]d\b|\b[Nn]o(?:\.\s*(?=\d)|\.?\s+(?=REFNO))")
_CAPITALISED = re.compile(r"(?<=\s)[^\W\d_a-z][^\W\dA-Z_]+\b")
_CLOCK_TIME = re.compile(r",? \d\d?[:h]\d\d")
_RUN_OF_NAMES = re.compile(r"NAME(?:(?: & | |-)NAME)+")


class Says(StrEnum):
    """The classifier's labels. Each has a file of training sentences that describes it."""

    HEADING = "heading"
    BOOKING = "booking"
    SENT = "sent"
    UNSENT = "unsent"
    RETURNED = "returned"
    RESENT = "resent"
    DUPLICATE = "duplicate"
    DUPLICATED_LATER = "duplicated-later"
    NO_RECORD = "no-record"
    SETTLEMENT_ASIDE = "settlement-aside"
    TERMS = "terms"
    ADVICE = "advice"
    GUEST_WORD = "guest-word"
    ANNOUNCED = "announced"
    ASSURANCE = "assurance"
    ELSEWHERE = "elsewhere"
    REVERSED = "reversed"
    NOTHING = "nothing"
    EVIDENCE_ASIDE = "evidence-aside"
    NOTES = "notes"
    INTAKE = "intake"


# What may be said in each part, and roughly how often. Training weighs every label alike.
SAID_IN = {
    Part.HEADER: {Says.HEADING: 0.5},
    Part.AUTHORISATION: {Says.BOOKING: 1.0},
    Part.SETTLEMENT: {
        Says.SENT: 0.45, Says.UNSENT: 0.12, Says.RETURNED: 0.08, Says.RESENT: 0.04,
        Says.DUPLICATE: 0.12, Says.DUPLICATED_LATER: 0.02, Says.NO_RECORD: 0.02,
        Says.SETTLEMENT_ASIDE: 0.15,
    },
    Part.TERMS: {Says.TERMS: 1.0},
    Part.EVIDENCE: {
        Says.ADVICE: 0.3, Says.GUEST_WORD: 0.1, Says.ANNOUNCED: 0.1, Says.ASSURANCE: 0.04,
        Says.ELSEWHERE: 0.05, Says.REVERSED: 0.02, Says.NOTHING: 0.29, Says.EVIDENCE_ASIDE: 0.1,
    },
    Part.NOTES: {Says.NOTES: 1.0},
    Part.INTAKE: {Says.INTAKE: 0.3},
}  # fmt: skip


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Meaning:
    """One line of text. Its senses are the names of the word lists in `records.toml`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.amounts = amount_mentions(text)
        dates = date_mentions(text)
        self.dates = dates[1:] if len(dates) > 1 and _is_timestamp(dates[0], text) else dates

    @cached_property
    def references(self) -> list[ReferenceMention]:
        spans: list[Span] = [*self.amounts, *self.dates]
        taken = {index for span in spans for index in range(span.start, span.end)}
        found = reference_mentions(self.text)
        return [mention for mention in found if taken.isdisjoint((mention.start, mention.end - 1))]

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return vocabulary(_TASK).read(self._masked)

    @cached_property
    def senses(self) -> frozenset[str]:
        return frozenset().union(*(word.senses for word in self.words))

    def means(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    def affirms(self, *senses: str) -> bool:
        """Whether a word has one of these senses, with no negation before it in its clause."""
        return any(word.means(*senses) for word in self.words_not_after("not"))

    def words_not_after(self, *senses: str) -> Iterator[Word]:
        """The words of each clause, up to and including the first with one of these senses."""
        governed = False
        for word in self.words:
            if word.text in _PAUSES or word.means("conjunction"):
                governed = False
            elif not governed:
                yield word
                governed = word.means(*senses)

    def words_between(self, start: int, end: int) -> tuple[Word, ...]:
        return vocabulary(_TASK).read(self.text[start:end])

    def words_around_amounts(self) -> Iterator[tuple[AmountMention, Words, Words]]:
        """Each amount, with the words on either side as far as the next amount, nearest first."""
        edges = [0, *(edge for m in self.amounts for edge in (m.start, m.end)), len(self.text)]
        gaps = list(map(self.words_between, edges[::2], edges[1::2]))
        for mention, (before, after) in zip(self.amounts, pairwise(gaps), strict=True):
            yield mention, before[::-1], after

    def chance_of(self, part: Part) -> float:
        """How well the sentence suits a part. Only the ratio between parts means anything."""
        return sum(self._odds[says] for says in SAID_IN[part])

    def chances_in(self, part: Part, groundless: Collection[Says] = ()) -> dict[Says, float]:
        """What it says if it stands in this part, discounting readings that no word bears out."""
        odds = {
            says: self._odds[says] * (_WITHOUT_GROUNDS if says in groundless else 1)
            for says in SAID_IN[part]
        }
        total = sum(odds.values()) or 1.0
        return {says: each / total for says, each in odds.items()}

    @cached_property
    def _odds(self) -> dict[Says, float]:
        verdict = classifier(_TASK).classify(self._masked)
        shares = (share for in_part in SAID_IN.values() for share in in_part.items())
        return {says: verdict[says] * share for says, share in shares}

    @cached_property
    def _masked(self) -> str:
        """The text as the training sentences are written, with its details as placeholders."""
        masks: list[tuple[Span, str]] = [
            *((mention, "AMT") for mention in self.amounts),
            *((mention, "DDMM") for mention in self.dates),
            *((mention, "REFNO") for mention in self.references),
        ]
        masked = _CAPITALISED.sub(_unless_listed, _replace(self.text, masks))
        return _MISLEADING.sub(" ", _RUN_OF_NAMES.sub("NAME", masked))


@lru_cache(maxsize=512)
def meaning_of(text: str) -> Meaning:
    return Meaning(text)


def _is_timestamp(mention: DateMention, text: str) -> bool:
    """A log's entry opens with the time of writing, which is not the time of what it reports."""
    return mention.start <= 1 and bool(_CLOCK_TIME.match(text, mention.end))


def _replace(text: str, masks: Iterable[tuple[Span, str]]) -> str:
    pieces, position = [], 0
    for span, placeholder in sorted(masks, key=lambda mask: mask[0].start):
        pieces += [text[position : span.start], placeholder]
        position = max(position, span.end)
    return " ".join([*pieces, text[position:]]).strip()


def _unless_listed(word: re.Match[str]) -> str:
    opens_a_clause = word.string[word.start() - 2 : word.start() - 1] in ":.]"
    return word[0] if opens_a_clause or vocabulary(_TASK).senses_in(word[0]) else "NAME"
