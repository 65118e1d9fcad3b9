"""What one sentence of evidence shows."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self

from cases.reading.builtin.line import Line
from cases.reading.builtin.parties import anonymous
from cases.reading.classifier import Verdict
from cases.reading.layout.meaning import Meaning, Says, meaning_of
from ladder.facts import Facts
from ladder.kinds import Part


class Shows(StrEnum):
    PAYMENT = auto()
    NO_MONEY = auto()
    NOTHING = auto()


_PAYMENT = (Says.ADVICE, Says.GUEST_WORD, Says.PAID_ASIDE, Says.PART_PAID)
_NO_MONEY = (Says.NOT_MONEY, Says.REVERSED)


@dataclass(frozen=True, slots=True)
class Statement:
    """`meaning` is of the sentence with the case's parties unnamed."""

    line: Line
    meaning: Meaning
    says: Verdict
    shows: Verdict

    @classmethod
    def of(cls, line: Line, case: Facts) -> Self:
        meaning = meaning_of(anonymous(line.meaning.text, case))
        says = meaning.says_in(Part.EVIDENCE)
        paid, no_money = 0 if line.is_question else says.sum(*_PAYMENT), says.sum(*_NO_MONEY)
        shows = {Shows.PAYMENT: paid, Shows.NO_MONEY: no_money, Shows.NOTHING: 1 - paid - no_money}
        return cls(line, meaning, says, Verdict.of(shows))

    @property
    def is_guests_word(self) -> bool:
        return self.says[Says.GUEST_WORD] > self.says.sum(Says.ADVICE, Says.PART_PAID)
