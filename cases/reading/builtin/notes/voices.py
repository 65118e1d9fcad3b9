"""Whose word a note gives: the property's own, or an outsider's."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from cases.reading.builtin.notes.note import Note, read
from cases.reading.classifier.vocabulary import Word, senses_of

_QUOTATION_MARK = re.compile(r'["“”]')
_ADDRESSING = frozenset({"to", "with", "against", "on", "upon", "about", "chased", "asked"})
_EMPLOYED = frozenset({"at", "from", "of", "("})
_LONGEST_SUBJECT = 20
_LONGEST_QUOTATION = 8


class Side(Enum):
    PROPERTY = auto()
    INTERMEDIARY = auto()
    GUEST = auto()
    UNKNOWN = auto()


def in_our_voice(notes: Sequence[Note]) -> Iterator[Note]:
    """Leaves out what an outsider wrote: their mail, and their words in quotation marks."""
    is_foreign = in_foreign_mail = False
    left_open = 0
    previous = ""
    for note in notes:
        lead_in, *quoted = _QUOTATION_MARK.split(note.text)
        if (sender := _sender(note)) is not None:
            in_foreign_mail = sender is Side.INTERMEDIARY
        if quoted and not left_open:
            is_foreign = _introduces_outsider(lead_in, previous)
        if not in_foreign_mail and not (is_foreign and (quoted or left_open)):
            yield note
        if len(quoted) % 2:
            left_open = 0 if left_open else _LONGEST_QUOTATION
        elif left_open:
            left_open -= 1
        previous = previous if quoted and _continues(lead_in) else lead_in


def _sender(note: Note) -> Side | None:
    """Who a "From:" line names."""
    return (
        _side_named(note.words[2:]) if note.text.lower().lstrip("> ").startswith("from:") else None
    )


def _introduces_outsider(lead_in: str, previous: str) -> bool:
    """A quotation is the property's only when the words before it do not point elsewhere."""
    words = read(previous if _continues(lead_in) else lead_in)
    senses = senses_of(words)
    if "unverified" in senses:
        return True
    if "demand" in senses and "hearsay" not in senses:
        return False
    return _side_named(words) in {Side.INTERMEDIARY, Side.GUEST}


def _continues(lead_in: str) -> bool:
    """It is empty, or as in "it goes on"."""
    words = read(lead_in)
    return not words or "anaphor" in senses_of(words[:2]) or words[0].text == "they"


def doer(words: Sequence[Word], verb: int) -> Side:
    """Who does the verb at that index: its subject or, if it is passive, whoever follows "by"."""
    if "be" in senses_of(words[max(verb - 2, 0) : verb]) and words[verb - 1].text != "to":
        following = words[verb : verb + _LONGEST_SUBJECT]
        texts = [word.text for word in following]
        return _side_named(following[texts.index("by") :][:5]) if "by" in texts else Side.UNKNOWN
    before = words[max(verb - _LONGEST_SUBJECT, 0) : verb]
    reported = [index for index, word in enumerate(before) if word.means("hearsay", "conjunction")]
    for start in [*reversed(reported), 0]:
        if (side := _side_named(before[start:])) is not Side.UNKNOWN and not _is_object(
            before, start
        ):
            return side
    return Side.UNKNOWN


def _is_object(words: Sequence[Word], verb: int) -> bool:
    """In "the agent tells us she has promised", "us" is not who promised."""
    return any(
        word.text in {"us", "me"} for word in words[verb + 1 : verb + 2]
    ) and "we" not in senses_of(words[verb + 2 :])


def _side_named(words: Sequence[Word]) -> Side:
    """The first party named, unless it is being addressed. "A clerk at the agency" is theirs."""
    for index, word in enumerate(words):
        addressed = any(each.text in _ADDRESSING for each in words[max(index - 2, 0) : index])
        if word.means("we", "property"):
            return Side.PROPERTY
        if word.means("staff"):
            employer = words[index + 1 : index + 4]
            is_theirs = (
                employer and employer[0].text in _EMPLOYED and "intermediary" in senses_of(employer)
            )
            return Side.INTERMEDIARY if is_theirs else Side.PROPERTY
        if word.means("intermediary", "them") and not addressed:
            return Side.INTERMEDIARY
        if word.means("guest") and not addressed:
            return Side.GUEST
    return Side.UNKNOWN
