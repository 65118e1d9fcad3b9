"""Which reference in a sentence is which, told by the words before it and never by its prefix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cases.reading.builtin.context import Context
from cases.reading.layout.meaning import Meaning
from cases.values.mentions.references import ReferenceMention, shape_of
from ladder.kinds import Part

# Words that may stand between "booking" and its number.
_GLUE = frozenset(
    {"no", "nr", "number", "ref", "reference", "id", "code", "conf", "is", "was", "their", "our",
     "under", ":", "(", ","}
)  # fmt: skip
_REACH = 40


def references_after(meaning: Meaning, sense: str) -> Iterator[ReferenceMention]:
    """The references that a word of this sense introduces."""
    position = 0
    for mention in meaning.references:
        before = meaning.words_between(max(position, mention.start - _REACH), mention.start)
        nearest = next((word for word in reversed(before) if word.text not in _GLUE), None)
        if nearest and nearest.means(sense):
            yield mention
        position = mention.end


@dataclass(frozen=True, slots=True)
class KnownReferences:
    """`own` holds every reference that the header and the authorisation give, in capitals."""

    booking: str | None
    own: frozenset[str]

    @classmethod
    def of(cls, context: Context, booking: str | None) -> Self:
        lines = context.lines(Part.HEADER, Part.AUTHORISATION)
        own = (mention.text.upper() for line in lines for mention in line.meaning.references)
        return cls(booking, frozenset(own))

    def names_another_booking(self, meaning: Meaning) -> bool:
        """Whether the sentence gives a number of this booking's own series, but not its number."""
        if self.booking is None:
            return False
        shape = shape_of(self.booking.split()[-1])
        introduced = set(references_after(meaning, "booking"))
        documents = set(references_after(meaning, "paper"))
        in_series = [
            mention
            for mention in meaning.references
            if mention.shape == shape
            and (mention in introduced or not (mention in documents or mention.text.isdigit()))
        ]
        others = [mention for mention in in_series if not self._is_own(mention)]
        return bool(others) and (others == in_series or meaning.means("elsewhere"))

    def names_this_booking(self, meaning: Meaning) -> bool:
        return meaning.means("own_booking") or any(map(self._is_own, meaning.references))

    def names_unknown_booking(self, meaning: Meaning) -> bool:
        """A number of another series may be the intermediary's own name for this booking."""
        bookings = list(references_after(meaning, "booking"))
        return bool(self.booking and bookings) and not any(map(self._is_own, meaning.references))

    def others_in(self, meaning: Meaning) -> list[str]:
        """The references that may be an advice's own, those introduced as such first."""
        bookings = set(references_after(meaning, "booking"))
        introduced = list(references_after(meaning, "paper"))
        lettered = [mention for mention in meaning.references if not mention.text.isdigit()]
        mentions = [each for each in [*introduced, *lettered] if each not in bookings]
        return list(dict.fromkeys(each.text for each in mentions if not self._is_own(each)))

    def _is_own(self, mention: ReferenceMention) -> bool:
        """A booking is often quoted without its prefix or its punctuation."""
        digits = _digits(mention.text)
        is_booking = bool(self.booking) and digits == _digits(self.booking or "")
        return is_booking or mention.text.upper() in self.own


def _digits(reference: str) -> str:
    return "".join(filter(str.isdigit, reference))
