"""What a sentence of evidence says, and whether its words bear the classifier out."""

from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import Self

from cases.reading.builtin.findings import LIKELY, UNSURE, certainty_from
from cases.reading.classifier.vocabulary import senses_of
from cases.reading.layout.meaning import Meaning, Says
from ladder.kinds import Part

# A sentence is set aside as no evidence only where it has a word of one of these senses.
_GROUNDS = {
    Says.ANNOUNCED: ("future",),
    Says.ASSURANCE: ("hearsay",),
    Says.ELSEWHERE: ("elsewhere",),
    Says.REVERSED: ("fail", "return"),
    Says.NOTHING: ("not", "still", "upstream", "request"),
}
_WARNINGS = ("future", "hearsay", "elsewhere", "fail", "not", "still", "upstream", "request")
_OF_PAYMENT = ("pay", "credit", "receive", "return", "paper")
_UNDOING = (Says.REVERSED, Says.ELSEWHERE, Says.ANNOUNCED)
_WORTH_A_LOOK = 0.25
_EVEN = 0.5


@dataclass(frozen=True, slots=True)
class Wording:
    meaning: Meaning
    chances: dict[Says, float]

    @classmethod
    def of(cls, meaning: Meaning) -> Self:
        groundless = [says for says, grounds in _GROUNDS.items() if not meaning.means(*grounds)]
        return cls(meaning, meaning.chances_in(Part.EVIDENCE, groundless))

    @property
    def says(self) -> Says:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def shows_a_credit(self) -> bool:
        return self._chance_of_credit >= self.chances[self.says]

    @property
    def on_guests_word(self) -> bool:
        return self.chances[Says.GUEST_WORD] > self.chances[Says.ADVICE]

    @property
    def certainty_of_credit(self) -> float:
        """A credit is sure when its words say that it was made, and none warns otherwise."""
        meaning, chance = self.meaning, self._chance_of_credit
        cites_a_paper = meaning.means("paper", "shows") and bool(meaning.references)
        is_to_come = any(
            word.means("future") and following.means("done")
            for word, following in pairwise(each for each in meaning.words if each.text != "be")
        )
        made = (meaning.affirms("done") or cites_a_paper) and not (
            is_to_come or meaning.means("upstream")
        )
        if meaning.means("no_refund") or (
            self.on_guests_word and not meaning.means("guest", "card")
        ):
            return UNSURE
        if meaning.means(*self._warnings):
            convincing = made and not meaning.means("elsewhere") and chance > 1 - _WORTH_A_LOOK
            return certainty_from(chance, corroborated=False) if convincing else UNSURE
        if not made:
            return LIKELY if self.on_guests_word else UNSURE
        clear = chance > _EVEN and not self._may_name_a_deduction
        return certainty_from(chance, corroborated=True) if clear else LIKELY

    @property
    def has_grounds(self) -> bool:
        """Whether a word says why the sentence's amount is no credit."""
        return self.meaning.means(*_GROUNDS.get(self.says, ()))

    @property
    def may_yet_be_a_credit(self) -> bool:
        """For an amount set aside: "no advice came, but she has been refunded £640"."""
        unconditional = self.meaning.words_not_after("not", "future", "upstream")
        reports_payment = self.says is not Says.ELSEWHERE and any(
            word.means("done") and word.means("credit", "receive") for word in unconditional
        )
        doubtful = self._chance_of_credit > _WORTH_A_LOOK or self.says is Says.ASSURANCE
        doubtful = doubtful or self._turns_to_the_amount
        return doubtful or (reports_payment and not self.meaning.means("upstream"))

    @property
    def reports_a_payment(self) -> bool:
        return self._chance_of_credit > _EVEN and not self.meaning.means("not", "future")

    @property
    def is_plainly_no_payment(self) -> bool:
        if self.meaning.means(*_WARNINGS):
            return self._chance_of_credit < _EVEN
        return self._chance_of_credit < _WORTH_A_LOOK or not self.meaning.means(*_OF_PAYMENT)

    @property
    def may_undo_a_credit(self) -> bool:
        """Whether it may take back the credit before it, or make that only an announcement."""
        return any(
            self.chances[says] > _WORTH_A_LOOK and self.meaning.means(*_GROUNDS[says])
            for says in _UNDOING
        )

    @property
    def may_add_to_a_credit(self) -> bool:
        """As in "she has had the rest too"."""
        is_awaited = self.meaning.means("not", "still", "future", "request", "copy")
        return (
            self.meaning.means("further")
            and self.meaning.means(*_OF_PAYMENT, "done")
            and not is_awaited
        )

    @property
    def _turns_to_the_amount(self) -> bool:
        """Whether the amount follows a "but", which the grounds for setting it aside do not."""
        turn = list(dropwhile(lambda word: word.text != "but", self.meaning.words))
        return "sum" in senses_of(turn) and senses_of(turn).isdisjoint(_WARNINGS)

    @property
    def _warnings(self) -> set[str]:
        """The guest's own word counts however it was given, even by telephone."""
        return set(_WARNINGS) - ({"hearsay"} if self.on_guests_word else set())

    @property
    def _chance_of_credit(self) -> float:
        return self.chances[Says.ADVICE] + self.chances[Says.GUEST_WORD]

    @property
    def _may_name_a_deduction(self) -> bool:
        """As a lone amount may after "they kept back a total of"."""
        around = list(self.meaning.words_around_amounts())
        return len(around) == 1 and any(word.means("deduction") for word in around[0][1])
