"""The commission as it stands in one clause, and the shape of the clause around it."""

from dataclasses import dataclass
from functools import cached_property

from cases.reading.builtin.terms.clauses import Clause
from cases.reading.classifier.vocabulary import Word, senses_of

PARTIES = frozenset({"guest", "property", "intermediary", "we", "you"})
PREPOSITIONS = frozenset(
    {"to", "by", "from", "of", "for", "with", "on", "upon", "over", "against", "in"}
)
RELATIVES = frozenset({"that", "which", "who"})
NIL = frozenset({"none", "nil", "free"})


@dataclass(frozen=True)
class Mention:
    """`at` is the commission's index among the words, or -1 where it goes unspoken."""

    words: Clause
    at: int

    def word(self, index: int) -> Word:
        """A blank word beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else Word("")

    @cached_property
    def auxiliary(self) -> int:
        """Where the subject ends, at the main clause's "is" or "shall"; -1 if it has none."""
        for index, word in enumerate(self.words):
            if word.means("be", "modal") and self.word(index - 1).text not in RELATIVES:
                return index
        return -1

    @cached_property
    def undoings(self) -> list[int]:
        """The indexes of words such as "waives" and "lapses"."""
        return list(filter(self._undoes, range(len(self.words))))

    @property
    def is_done_away(self) -> bool:
        """As in "waives its fee", "no fee" and "fee: nil"."""
        return (
            bool(self.undoings)
            or "undo" in senses_of(self.words)
            or self.word(self.at - 1).text == "no"
            or self.words[-1].text in NIL
        )

    def is_in_subject(self, verb: int) -> bool:
        """As "paid" is in "fees paid are returned", and "right" in "the right to a fee lapses"."""
        if self.word(verb).means("entitlement") and "undo" in senses_of(self.words[self.at :]):
            return True
        has_a_doer = verb < self.at and senses_of(self.words[:verb][-3:]) & PARTIES
        return max(verb, self.at) < self.auxiliary and not has_a_doer

    def _undoes(self, index: int) -> bool:
        word = self.words[index]
        if word.means("cancellation"):
            cancels_it = word.text in {"cancel", "cancels"} and 0 < self.at - index <= 2
            is_cancelled = self.word(index - 1).means("be") and 0 < index - self.at <= 3
            return cancels_it or is_cancelled
        if word.text == "excluded":
            # "Keeping the fee is excluded" forbids it, while "the fee is excluded" keeps it.
            is_last = not any(each.text.isalpha() for each in self.words[index + 1 :])
            return is_last and "hold" in senses_of(self.words[: self.at])
        return word.means("undo") and not self._is_the_cause_of(index)

    def _is_the_cause_of(self, verb: int) -> bool:
        """A refund "reduced by" commission, or "reduce the refund by" it, leaves it whole."""
        between = self.words[verb + 1 : max(self.at, 0)]
        link = next((at for at, word in enumerate(between) if word.text in {"by", "for"}), None)
        if link is None:
            return False
        reduces_the_refund = bool(senses_of(between[:link]) & {"refund", "money"})
        return link == 0 or (between[link].text == "by" and reduces_the_refund)
