"""Why a file decides nothing, or why a person should check its reading."""

from dataclasses import dataclass
from enum import StrEnum
from operator import not_
from typing import Annotated

from pydantic import Field

from ladder.kinds import KINDS


class Cause(StrEnum):
    # The file does not say.
    MISSING = "missing"
    CONFLICT = "conflict"
    OTHER_CURRENCY = "other-currency"
    SEVERAL_CREDITS = "several-credits"
    UNDER_REMITTED = "under-remitted"
    NEITHER_GROSS_NOR_NET = "neither-gross-nor-net"
    # The evidence needs a person.
    NOT_MONEY = "not-money"
    LINE_WAITS = "line-waits"
    # We could not read what it says.
    UNREAD = "unread"
    OTHER_LANGUAGE = "other-language"
    REJECTED = "rejected"
    READERS_DISAGREE = "readers-disagree"
    # We cannot tell which terms on file apply.
    SEVERAL_AGREEMENTS = "several-agreements"
    VERSION_UNKNOWN = "version-unknown"
    # We read it, and may be wrong.
    MODEL_ONLY = "model-only"
    TRANSLATED = "translated"
    LOW_CONFIDENCE = "low-confidence"
    UNACCOUNTED = "unaccounted"
    REPEATED_HEADING = "repeated-heading"
    QUOTED_MAIL = "quoted-mail"
    NO_HEADINGS = "no-headings"
    FUTURE_DATE = "future-date"
    BEFORE_AUTHORISATION = "before-authorisation"
    OTHER_GUEST = "other-guest"
    UNKNOWN_WORD = "unknown-word"
    LESS_THAN_AUTHORISED = "less-than-authorised"
    STRAY_REMARK = "stray-remark"
    PARTLY_READ = "partly-read"
    SCANNED = "scanned"
    CASE_NOT_NAMED = "case-not-named"
    REFERENCE_TAKEN = "reference-taken"

    @property
    def leaves_unread(self) -> bool:
        return self in _LEAVE_UNREAD

    @property
    def can_be_confirmed(self) -> bool:
        """Whether a person who agrees with the reading settles it, with no correction."""
        return not (self.leaves_unread or self in _FILE_DOES_NOT_SAY)


_LEAVE_UNREAD = {
    Cause.NOT_MONEY,
    Cause.LINE_WAITS,
    Cause.UNREAD,
    Cause.OTHER_LANGUAGE,
    Cause.REJECTED,
    Cause.READERS_DISAGREE,
    Cause.SEVERAL_AGREEMENTS,
    Cause.VERSION_UNKNOWN,
}
_FILE_DOES_NOT_SAY = {
    Cause.MISSING,
    Cause.CONFLICT,
    Cause.OTHER_CURRENCY,
    Cause.SEVERAL_CREDITS,
    Cause.UNDER_REMITTED,
    Cause.NEITHER_GROSS_NOR_NET,
}

_WORDS = {
    Cause.MISSING: "No {fact} is on file.",
    Cause.CONFLICT: "The {fact} is stated in conflicting ways.",
    Cause.OTHER_CURRENCY: "The {fact} is in another currency, and no rate is stated.",
    Cause.SEVERAL_CREDITS: "There is more than one piece of evidence, and they do not agree.",
    Cause.UNDER_REMITTED: "The property remitted less than it authorised, so the gap may be ours.",
    Cause.NEITHER_GROSS_NOR_NET: "The amount authorised is neither the gross nor the net.",
    Cause.NOT_MONEY: "The evidence shows no money paid to the guest for good, as with a voucher.",
    Cause.LINE_WAITS: "A statement line that may be this guest's payment waits for a person.",
    Cause.BEFORE_AUTHORISATION: "The {fact} lies well before the refund was authorised.",
    Cause.OTHER_GUEST: "A statement credits this booking in another guest's name.",
    Cause.UNKNOWN_WORD: "A statement marks this credit with a word that we do not know.",
    Cause.UNREAD: "We could not read the {fact}.",
    Cause.OTHER_LANGUAGE: "The {fact} is in {detail}, so we could not read it.",
    Cause.UNACCOUNTED: "We could not account for “{detail}” in the {fact}.",
    Cause.REJECTED: "The {fact} that a reader proposed is not in the sentence it cited.",
    Cause.READERS_DISAGREE: "The two readers disagree on the {fact}.",
    Cause.SEVERAL_AGREEMENTS: "More than one agreement on file could set the {fact}.",
    Cause.VERSION_UNKNOWN: "The {fact} in force turns on a booking date that is not settled.",
    Cause.PARTLY_READ: "Part of a document could not be read, such as a scanned page.",
    Cause.SCANNED: "A scan or photo was read by OCR. Check the text against the picture.",
    Cause.CASE_NOT_NAMED: "The {fact} is from a document with none of this case's references.",
    Cause.REFERENCE_TAKEN: "Another case has the reference {detail}, and may be the same refund.",
    Cause.MODEL_ONLY: "Only the model vouches for the meaning of the {fact}.",
    Cause.TRANSLATED: "The {fact} is in {detail}, and only the model has read it.",
    Cause.LOW_CONFIDENCE: "We are not sure that we read the {fact} correctly.",
    Cause.REPEATED_HEADING: "A heading is out of place, so notes may be posing as records.",
    Cause.QUOTED_MAIL: "Terms or evidence appear inside someone's quoted mail.",
    Cause.NO_HEADINGS: "The file has no clear parts, so notes may have been taken for records.",
    Cause.FUTURE_DATE: "The {fact} lies in the future.",
    Cause.STRAY_REMARK: "The record has a remark that we cannot place. Read it before any claim.",
    Cause.LESS_THAN_AUTHORISED: "The property sent back less than it authorised.",
}


@dataclass(frozen=True, slots=True)
class Reason:
    """`detail` is what its words name, such as a language. It is stored only if there is one."""

    cause: Cause
    kind: str = ""
    detail: Annotated[str, Field(exclude_if=not_)] = ""

    @property
    def code(self) -> str:
        return f"{self.cause}:{self.kind}" if self.kind else str(self.cause)

    def __str__(self) -> str:
        fact = KINDS[self.kind].label if self.kind else "file"
        return _WORDS[self.cause].format(fact=fact, detail=self.detail)
