"""What a sentence mentions, and what the classifier takes it and each mention to be."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import TypeVar

from cases.reading.classifier import Verdict, classifier
from cases.reading.classifier.marks import in_focus
from cases.values.mentions.amounts import AmountMention, amount_mentions
from cases.values.mentions.dates import DateMention, date_mentions
from cases.values.mentions.references import ReferenceMention, reference_mentions
from ladder.kinds import Part

Mention = AmountMention | DateMention | ReferenceMention
M = TypeVar("M", bound=Mention)

_PLACEHOLDERS = {AmountMention: "AMT", DateMention: "DDMM", ReferenceMention: "REFNO"}
_PIECES_NEAR = 20
_SLOT = "\0"
# "EFT'd" is no contraction of "would", and "no. 31" denies nothing.
_MISLEADING = re.compile(rf"(?<=[A-Z]{{2}})['’]d\b|\b[Nn]o(?:\.\s*(?=\d)|\.\s*(?={_SLOT}))")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W\dA-Z_]+\b")
_CLOCK_TIME = re.compile(r",? \d\d?[:h]\d\d")
# A chat opens each message with its time and its writer.
_STAMP = re.compile(r"^\W?(?: DDMM ,? )?\d\d?[:h]\d\d[^:]{0,30}: ")
_RUN_OF_NAMES = re.compile(r"NAME(?:(?: & | |-|['’])NAME)+")


class Says(StrEnum):
    """The labels of the `records` task. The first line of each one's file describes it."""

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
    PART_PAID = "part-paid"
    PAID_ASIDE = "paid-aside"
    NOT_MONEY = "not-money"
    REVERSED = "reversed"
    ANNOUNCED = "announced"
    ASSURANCE = "assurance"
    ELSEWHERE = "elsewhere"
    NOTHING = "nothing"
    ELAPSED = "elapsed"
    EVIDENCE_ASIDE = "evidence-aside"
    NOTES = "notes"
    INTAKE = "intake"
    DEMAND_FLAGGED = "demand-flagged"
    DEMAND_UNFLAGGED = "demand-unflagged"


# What may be said in each part, and roughly how often. Training weighs every label alike.
SAID_IN = {
    Part.HEADER: {Says.HEADING: 1.0},
    Part.AUTHORISATION: {Says.BOOKING: 1.0},
    Part.SETTLEMENT: {
        Says.SENT: 0.45, Says.UNSENT: 0.12, Says.RETURNED: 0.08, Says.RESENT: 0.04,
        Says.DUPLICATE: 0.1, Says.DUPLICATED_LATER: 0.02, Says.NO_RECORD: 0.02,
        Says.SETTLEMENT_ASIDE: 0.17,
    },
    Part.TERMS: {Says.TERMS: 1.0},
    Part.EVIDENCE: {
        Says.ADVICE: 0.25, Says.GUEST_WORD: 0.08, Says.PART_PAID: 0.05, Says.PAID_ASIDE: 0.05,
        Says.NOT_MONEY: 0.05, Says.REVERSED: 0.02, Says.ANNOUNCED: 0.08, Says.ASSURANCE: 0.04,
        Says.ELSEWHERE: 0.04, Says.NOTHING: 0.26, Says.ELAPSED: 0.04, Says.EVIDENCE_ASIDE: 0.04,
    },
    Part.NOTES: {Says.NOTES: 1.0},
    Part.INTAKE: {Says.INTAKE: 0.26, Says.DEMAND_FLAGGED: 0.02, Says.DEMAND_UNFLAGGED: 0.02},
}  # fmt: skip


class Meaning:
    """One line of text."""

    def __init__(self, text: str) -> None:
        self.text = text.replace(_SLOT, " ")
        self.amounts = amount_mentions(text)
        self._dates = date_mentions(text)
        is_stamped = len(self._dates) > 1 and _is_timestamp(self._dates[0], text)
        self.dates = self._dates[is_stamped:]
        self._roles: dict[Mention, Verdict] = {}

    @cached_property
    def references(self) -> list[ReferenceMention]:
        values: list[Mention] = [*self.amounts, *self._dates]
        taken = {index for value in values for index in range(value.start, value.end)}
        found = reference_mentions(self.text)
        return [mention for mention in found if taken.isdisjoint((mention.start, mention.end - 1))]

    @cached_property
    def masked(self) -> str:
        """The text as the example sentences are written, with placeholders for its details."""
        return _STAMP.sub("", "".join(self._pieces))

    @property
    def masked_but_for_names(self) -> str:
        """A word with a capital may name a kind of voucher as well as a person."""
        return "".join(self._with_placeholders(self._skeleton))

    def chance_of(self, part: Part) -> float:
        """How well the sentence suits a part. Only the ratio between parts means anything."""
        return sum(self._verdict[says] * share for says, share in SAID_IN[part].items())

    def says_in(self, part: Part) -> Verdict:
        """What it says, given that it stands in this part."""
        return Verdict.of(
            {says: self._verdict[says] * each for says, each in SAID_IN[part].items()}
        )

    def role_of(self, mention: Mention) -> Verdict:
        """The roles are the marks in the example sentences, such as "credited" for an amount."""
        if mention not in self._roles:
            at = 2 * bisect_left(self._mentions, mention.start, key=lambda each: each.start) + 1
            before, placeholder = self._pieces[max(at - _PIECES_NEAR, 0) : at], self._pieces[at]
            after = self._pieces[at + 1 : at + _PIECES_NEAR]
            text = in_focus("".join(before), placeholder, "".join(after))
            kind = f"{placeholder.strip()}:"
            marks = classifier("roles").classify(text).probabilities.items()
            self._roles[mention] = Verdict.of(
                {mark.removeprefix(kind): each for mark, each in marks if mark.startswith(kind)}
            )
        return self._roles[mention]

    def in_role(self, mentions: Sequence[M], role: str) -> list[M]:
        return [mention for mention in mentions if self.role_of(mention).label == role]

    @cached_property
    def _verdict(self) -> Verdict:
        return classifier("records").classify(self.masked)

    @cached_property
    def _mentions(self) -> list[Mention]:
        mentions: list[Mention] = [*self.amounts, *self._dates, *self.references]
        return sorted(mentions, key=lambda mention: mention.start)

    @cached_property
    def _skeleton(self) -> str:
        starts = [mention.start for mention in self._mentions]
        ends = [mention.end for mention in self._mentions]
        gaps = (self.text[a:b] for a, b in zip([0, *ends], [*starts, None], strict=True))
        return _MISLEADING.sub(" ", _SLOT.join(gaps))

    @cached_property
    def _pieces(self) -> list[str]:
        nameless = _RUN_OF_NAMES.sub("NAME", _CAPITALISED.sub(_unless_known, self._skeleton))
        return self._with_placeholders(nameless)

    def _with_placeholders(self, skeleton: str) -> list[str]:
        """Words and placeholders by turns."""
        first, *others = skeleton.split(_SLOT)
        pieces = [first]
        for mention, gap in zip(self._mentions, others, strict=True):
            pieces += [f" {_PLACEHOLDERS[type(mention)]} ", gap]
        return pieces


@lru_cache(maxsize=512)
def meaning_of(text: str) -> Meaning:
    return Meaning(text)


def _is_timestamp(mention: DateMention, text: str) -> bool:
    """A log's entry opens with the time of writing, which is not the time of what it reports."""
    return mention.start <= 1 and bool(_CLOCK_TIME.match(text, mention.end))


def _unless_known(word: re.Match[str]) -> str:
    return word[0] if classifier("records").knows(word[0]) else "NAME"
