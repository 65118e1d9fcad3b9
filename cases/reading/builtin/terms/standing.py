"""Whether a passage is an ordinary term, an amendment, or not in force at all."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from enum import IntEnum, auto
from itertools import pairwise

from cases.reading.builtin.terms.passages import Passage
from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import Word, senses_of, vocabulary
from cases.values.mentions.dates import date_mentions, dates_in
from cases.values.mentions.periods import periods_in

_NEGATION_REACH = 4
_OPENING = 3
_YEAR = re.compile(r"(?<![\w/-])20\d\d(?![\w/-])")
_CONVINCING = 0.8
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
        if standings[other] is Standing.VOID and other not in stating:
            if _disowns(second, first, was_plain=standings[one] is Standing.PLAIN):
                standings[one] = Standing.VOID
        elif one not in stating and other in stating and _leads_in(first, second):
            standings[other] = max(standings[one], standings[other])
    return standings


def speaks_of_change(passage: Passage) -> bool:
    """Whether it has any sign of an old or a new term, however faint."""
    signs = {"amendment", "replace", "alter", "proposed", "ended", "former", "formerly", "now"}
    return bool(senses_of(_words(passage)) & signs or date_mentions(passage.text))


def changes_a_period(passage: Passage) -> bool:
    return {"alter", "period"} <= senses_of(_words(passage))


def disapplies(passage: Passage) -> bool:
    return "disapplied" in senses_of(_words(passage))


def _disowns(passage: Passage, earlier: Passage, was_plain: bool) -> bool:
    """As in "That draft was never signed". A remark on some other period is about that."""
    if periods_in(passage.text) or passage.clause_numbers - earlier.clause_numbers:
        return False
    is_about_it = passage.sentence is earlier.sentence or _refers_back(passage)
    names_a_change = bool(senses_of(_words(passage)) & {"amendment", "proposed", "ended"})
    return not was_plain or (is_about_it and names_a_change)


def _standing(passage: Passage, near: date | None) -> Standing:
    words = _words(passage)
    senses = senses_of(words)
    enacted = _is_enacted(words)
    if enacted is False and (senses & {*_DOCUMENTS, "replace"} or _refers_back(passage)):
        return Standing.VOID
    if "proposed" in senses:
        return Standing.DOUBTFUL if enacted and "unreal" not in senses else Standing.VOID
    if _has_ended(passage, words):
        return Standing.VOID
    if not enacted and _sounds_void(passage, senses):
        # Dropping a real amendment would leave the old term standing, and unquestioned.
        is_borne_out = senses & {"negation", "former", "formerly", "unreal", "bygone"}
        return Standing.VOID if is_borne_out else Standing.DOUBTFUL
    if not _amends(passage, senses):
        return Standing.PLAIN
    starts_later = near and any(day > near for day in dates_in(passage.text))
    return Standing.DOUBTFUL if starts_later or senses & {"future", "unreal"} else Standing.AMENDING


def _sounds_void(passage: Passage, senses: frozenset[str]) -> bool:
    """Some word must point to another time or to a change, and the classifier be convinced."""
    signs = {"amendment", "replace", "former", "formerly", "unreal", "bygone"}
    if not (senses & signs or _YEAR.search(passage.text) or {"past", "instrument"} <= senses):
        return False
    return classifier("standing").classify(passage.text)["void"] >= _CONVINCING


def _amends(passage: Passage, senses: frozenset[str]) -> bool:
    names_a_text = bool(passage.clause_numbers or senses & {"instrument", "clause"})
    is_dated = "enacted" in senses and bool(date_mentions(passage.text))
    is_of_a_term = is_dated or bool(senses & {"period", "now"})
    return (
        "amendment" in senses
        or ("replace" in senses and (names_a_text or is_of_a_term))
        or ("alter" in senses and is_of_a_term)
    )


def _is_enacted(words: Sequence[Word]) -> bool | None:
    """The last word such as "signed" or "in force" says, by being affirmed or denied."""
    for index in reversed(range(len(words))):
        if words[index].means("enacted"):
            lead_up = words[max(index - _NEGATION_REACH, 0) : index]
            before = [word for word in lead_up if not word.means("be", "auxiliary")]
            is_a_rule = "exception" in senses_of(lead_up)
            return None if is_a_rule else "negation" not in senses_of(before[-1:])
    return None


def _has_ended(passage: Passage, words: Sequence[Word]) -> bool:
    senses = senses_of(words)
    if "ended" in senses and (senses & _DOCUMENTS or date_mentions(passage.text)):
        return True
    if words and words[0].text == "until" and "past" in senses:
        return True
    is_former = "formerly" in senses or any(
        first.means("former") and second.means("instrument", "clause")
        for first, second in pairwise(words)
    )
    return is_former and not senses & {"amendment", "replace", "now"}


def _refers_back(passage: Passage) -> bool:
    return "anaphor" in senses_of(_words(passage)[:_OPENING])


def _leads_in(passage: Passage, following: Passage) -> bool:
    """It ends "as follows" or replaces a clause, or what follows is plainly the new text."""
    if passage.sentence is following.sentence or _refers_back(following):
        return True
    words = _words(passage)
    announces = any(word.means("lead_in") or word.text == ":" for word in words[-2:])
    if following.clause_numbers:
        is_complete = bool(periods_in(passage.text))
        return announces or (
            not is_complete and bool(passage.clause_numbers & following.clause_numbers)
        )
    replaces = "replace" in senses_of(words) and bool(passage.clause_numbers)
    return announces or replaces or following.text.startswith(('"', "“"))


def _words(passage: Passage) -> Sequence[Word]:
    return vocabulary("grammar", "amendments").read(passage.text)
