"""Tell the amount credited from the other figures that a piece of evidence quotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cases.reading.classifier.vocabulary import Word
from cases.reading.layout.meaning import Meaning, meaning_of
from cases.values.mentions.amounts import AmountMention

# Words that may stand between an amount and the word that says what it is.
_GLUE = frozenset(
    {"a", "an", "the", "its", "their", "our", "of", "in", "as", "was", "is", "being", "been", "has",
     "having", "had", "for", "at", "booking", "which", "that", "originally", "'s", ":", "(",
     "amount", "sum", "figure", "value"}
)  # fmt: skip
_JOINT = re.compile(r";|,? (?:and|but|while|whereas|then|with|plus) |, ")


def possible_credits(meaning: Meaning, *, alone: bool) -> list[AmountMention]:
    """The amounts that are not named as a deduction or as the total from which one was made.

    `alone` says that the file has no credit so far, so that a lone "gross" may be the credit.
    """
    sole = alone and len(meaning.amounts) == 1
    senses = ("deduction",) if sole else ("deduction", "total")
    return [
        mention
        for mention, before, after in meaning.words_around_amounts()
        if not _named(before, senses) and not _named_after(after, senses)
    ]


def clauses_around(meaning: Meaning, mentions: list[AmountMention]) -> Iterator[Meaning]:
    """The sentence cut so that each of these amounts has a clause to itself."""
    start = 0
    for mention, following in pairwise(mentions):
        joints = list(_JOINT.finditer(meaning.text, mention.end, following.start))
        strongest = min(joints, key=lambda joint: (joint[0] != ";", joint[0] == ", "), default=None)
        end = strongest.start() if strongest else mention.end
        yield meaning_of(meaning.text[start:end])
        start = end
    yield meaning_of(meaning.text[start:])


def _named(words: Sequence[Word], senses: tuple[str, ...]) -> bool:
    """By the nearest word or, in "a gross refund of", by the one that qualifies it."""
    telling = [word for word in words if word.text not in _GLUE]
    is_qualified = bool(telling) and telling[0].text in {"refund", "refund of"}
    is_the_price = "total" in senses and _guest_paid(words)
    return is_the_price or any(word.means(*senses) for word in telling[: 1 + is_qualified])


def _guest_paid(words: Sequence[Word]) -> bool:
    """As in "she had paid" and "paid by the guest", but not "she was paid". Nearest word first."""
    telling = [word for word in words if word.text not in {"the", "had", "originally", ":"}]
    roles = ["guest" if word.means("guest") or word.text == "i" else word.text for word in telling]
    return roles[:2] == ["paid", "guest"] or roles[:3] == ["guest", "by", "paid"]


def _named_after(words: Sequence[Word], senses: tuple[str, ...]) -> bool:
    """What follows names the amount in "78.00 commission", but not in "702.00 of the 780.00"."""
    nearest = next((word for word in words if word.text not in _GLUE - {"("}), None)
    return nearest is not None and nearest.means(*senses) and not nearest.means("leads_on")
