"""Whether a passage is an ordinary term, an amendment, or not in force at all."""

from collections.abc import Collection, Sequence
from datetime import date
from enum import IntEnum, auto
from itertools import pairwise

from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier.vocabulary import Word, senses_of, vocabulary
from ladder.mentions.dates import date_mentions, dates_in

_NEGATION_REACH = 4
_OPENING = 3
_DOCUMENTS = frozenset({"amendment", "instrument", "proposed"})


class Standing(IntEnum):
    """Where two apply, the later in this list prevails."""

    PLAIN = auto()
    AMENDING = auto()
    # An amendment that may not be in force.
    DOUBTFUL = auto()
    VOID = auto()


def standings_of(
    passages: Sequence[Passage], stating: Collection[int], near: date | None
) -> list[Standing]:
    """A passage that is not `stating` a term may speak for the one before it, or the one after."""
    standings = [_standing(passage, near) for passage in passages]
    for first, second in pairwise(passages):
        one, other = first.position, second.position
        runs_on = first.sentence is second.sentence or _refers_back(second)
        if standings[other] is Standing.VOID and other not in stating:
            if runs_on or (standings[one] is not Standing.PLAIN and not second.clause_numbers):
                standings[one] = Standing.VOID
        elif one not in stating and other in stating and (runs_on or _leads_in(first, second)):
            standings[other] = max(standings[one], standings[other])
    return standings


def _standing(passage: Passage, near: date | None) -> Standing:
    words = _words(passage)
    senses = senses_of(words)
    enacted = _is_enacted(words)
    if enacted is False and (senses & _DOCUMENTS or _refers_back(passage)):
        return Standing.VOID
    if "proposed" in senses:
        return Standing.DOUBTFUL if enacted and "unreal" not in senses else Standing.VOID
    if _has_ended(passage, words):
        return Standing.VOID
    if "amendment" not in senses and not ("replace" in senses and _names_a_text(passage, senses)):
        return Standing.PLAIN
    starts_later = near and any(day > near for day in dates_in(passage.text))
    return Standing.DOUBTFUL if starts_later or senses & {"future", "unreal"} else Standing.AMENDING


def _names_a_text(passage: Passage, senses: frozenset[str]) -> bool:
    """ "Shortened" and "changed" amend only when said of a clause or its period."""
    return bool(passage.clause_numbers or senses & {"instrument", "clause", "enacted", "period"})


def _is_enacted(words: Sequence[Word]) -> bool | None:
    """The last word such as "signed" or "in force" says, by being affirmed or denied."""
    for index in reversed(range(len(words))):
        if words[index].means("enacted"):
            return "negation" not in senses_of(words[max(index - _NEGATION_REACH, 0) : index])
    return None


def _has_ended(passage: Passage, words: Sequence[Word]) -> bool:
    senses = senses_of(words)
    if "ended" in senses and (senses & _DOCUMENTS or date_mentions(passage.text)):
        return True
    is_former = "formerly" in senses or any(
        first.means("former") and second.means("instrument", "clause")
        for first, second in pairwise(words)
    )
    return is_former and not senses & {"amendment", "replace", "now"}


def _refers_back(passage: Passage) -> bool:
    return "anaphor" in senses_of(_words(passage)[:_OPENING])


def _leads_in(passage: Passage, following: Passage) -> bool:
    """It ends "as follows", or else what follows is quoted or is the clause that it names."""
    announces = any(word.means("lead_in") or word.text == ":" for word in _words(passage)[-2:])
    is_new_text = following.text.startswith(('"', "“")) or "now" in senses_of(_words(following))
    return announces or is_new_text or bool(passage.clause_numbers & following.clause_numbers)


def _words(passage: Passage) -> Sequence[Word]:
    return vocabulary("grammar", "amendments").read(passage.text)
