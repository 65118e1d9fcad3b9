"""What one sentence of a settlement record says."""

from dataclasses import dataclass
from itertools import pairwise

from cases.reading.builtin.line import Line
from cases.reading.layout.meaning import Meaning, Says, meaning_of
from cases.values.mentions.references import shape_of
from ladder.kinds import Part

LEFT = (Says.SENT, Says.RESENT, Says.DUPLICATE, Says.DUPLICATED_LATER)
STAYED = (Says.UNSENT, Says.RETURNED)
PAYING = ("pay", "remit", "channel", "credit", "retry", "receive", "whole", "stood")
# In so few words, "not yet" can only be about the payment.
_CURT = 5


@dataclass(frozen=True, slots=True)
class Entry:
    """`clears_a_repeat` marks one that rules out a duplicate or puts it down to another refund."""

    line: Line
    meaning: Meaning
    chances: dict[Says, float]
    speaks_of_a_repeat: bool
    clears_a_repeat: bool

    @property
    def says(self) -> Says:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def left(self) -> bool:
        return self.says in LEFT

    @property
    def stayed(self) -> bool:
        return self.says in STAYED

    @property
    def tells_of_paying(self) -> bool:
        """Whether its own words say that a payment was made, and is not merely to be."""
        return any(
            word.means("done", "remit") for word in self.meaning.words_not_after("not", "future")
        )

    def chance(self, *readings: Says) -> float:
        return sum(self.chances[says] for says in readings)


def entry_of(line: Line, authorisation: str | None) -> Entry:
    """Any reading but a plain payment needs a word in the sentence to bear it out."""
    meaning = line.meaning
    clears = _rules_out_a_repeat(meaning) or _cites_another(meaning, authorisation)
    if authorisation and not meaning.means("approval"):
        meaning = _with_authorisation_named(meaning, authorisation)
    repeats = not clears and (
        meaning.affirms("already", "twice")
        or (meaning.affirms("other") and meaning.means("approval"))
    )
    grounds = {
        Says.UNSENT: _denies_payment(meaning) or meaning.affirms("future", "still", "fail"),
        Says.RETURNED: _denies_payment(meaning) or meaning.affirms("fail", "return"),
        Says.RESENT: meaning.affirms("retry", "twice", "fail", "other"),
        Says.DUPLICATE: repeats,
        Says.DUPLICATED_LATER: meaning.means("later", "already", "other", "twice"),
        Says.NO_RECORD: meaning.means("not", "unknown"),
    }
    groundless = [says for says, borne_out in grounds.items() if not borne_out]
    return Entry(line, meaning, meaning.chances_in(Part.SETTLEMENT, groundless), repeats, clears)


def _rules_out_a_repeat(meaning: Meaning) -> bool:
    """As in "there is no other", and "a search of earlier runs turned up nothing"."""
    found_nothing = meaning.means("search") and any(
        word.means("all_clear") for word in meaning.words[-2:]
    )
    is_the_only_one = any(
        word.means("only") and following.means("pay", "remit") and not following.means("done")
        for word, following in pairwise(meaning.words)
    )
    return found_nothing or is_the_only_one or meaning.means("none_found", "elsewhere")


def _with_authorisation_named(meaning: Meaning, authorisation: str) -> Meaning:
    """The classifier sees no reference's text, so it is told which one is the authorisation."""
    for mention in meaning.references:
        if mention.text == authorisation:
            return meaning_of(
                f"{meaning.text[: mention.start]}authorisation {meaning.text[mention.start :]}"
            )
    return meaning


def _denies_payment(meaning: Meaning) -> bool:
    denies_failure = meaning.means("fail", "return") and not meaning.affirms("fail", "return")
    about_payment = meaning.means(*PAYING) or len(meaning.words) <= _CURT
    return meaning.means("not") and about_payment and not denies_failure


def _cites_another(meaning: Meaning, authorisation: str | None) -> bool:
    """Whether it gives an authorisation of the same series as the case's, and not the case's."""
    if not authorisation or authorisation.isdigit() or authorisation in meaning.text:
        return False
    return any(mention.shape == shape_of(authorisation) for mention in meaning.references)
