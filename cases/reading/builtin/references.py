"""Which reference in a sentence is which, told by its words and never by its prefix."""

from dataclasses import dataclass
from typing import Self

from cases.reading.builtin.context import Context
from cases.reading.layout.meaning import Meaning
from cases.values.mentions.references import ReferenceMention, shape_of
from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.kinds import Part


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

    def names_this(self, meaning: Meaning) -> bool:
        return any(map(self._is_own, meaning.references))

    def may_name_another_booking(self, meaning: Meaning) -> bool:
        """A number of another series may be the intermediary's own name for this booking."""
        return bool(self.booking and self._bookings(meaning)) and not self.names_this(meaning)

    def names_another_booking(self, meaning: Meaning) -> bool:
        """Whether the sentence gives a number of this booking's own series, but not its number."""
        if self.booking is None or self.names_this(meaning):
            return False
        shape = shape_of(self.booking.split()[-1])
        return any(
            each.shape == shape and (not each.text.isdigit() or each in self._bookings(meaning))
            for each in meaning.references
        )

    def advices_in(self, meaning: Meaning) -> list[str]:
        advices = meaning.in_role(self._others(meaning), "advice")
        return list(dict.fromkeys(mention.text for mention in advices))

    def _bookings(self, meaning: Meaning) -> list[ReferenceMention]:
        chances = {each: meaning.role_of(each)["booking"] for each in meaning.references}
        return [each for each, chance in chances.items() if chance >= SURE_ENOUGH_TO_CLAIM]

    def _others(self, meaning: Meaning) -> list[ReferenceMention]:
        return [mention for mention in meaning.references if not self._is_own(mention)]

    def _is_own(self, mention: ReferenceMention) -> bool:
        """A booking is often quoted without its prefix or its punctuation."""
        is_booking = bool(self.booking) and _digits(mention.text) == _digits(self.booking or "")
        return is_booking or mention.text.upper() in self.own


def _digits(reference: str) -> str:
    return "".join(filter(str.isdigit, reference))
