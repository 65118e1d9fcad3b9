"""Whose word a note gives: the property's own, or an outsider's."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile

from cases.reading.builtin.notes.note import Note, read
from cases.reading.classifier.vocabulary import Word, senses_of

_QUOTATION_MARK = re.compile(r'["“”]')
_ADDRESSING = frozenset({"to", "with", "against", "on", "upon", "about", "chased", "asked"})
_EMPLOYED = frozenset({"at", "from", "of", "("})
_LONGEST_SUBJECT = 20
_LONGEST_QUOTATION = 12
_LONGEST_REPORTER = 7


class Side(Enum):
    PROPERTY = auto()
    INTERMEDIARY = auto()
    GUEST = auto()
    UNKNOWN = auto()


def in_our_voice(notes: Sequence[Note]) -> Iterator[Note]:
    """Leaves out what an outsider wrote: their mail, and their words in quotation marks."""
    is_foreign = in_foreign_mail = False
    left_open = left_pasted = 0
    previous = ""
    for note in notes:
        lead_in, *quoted = _QUOTATION_MARK.split(note.text)
        if (sender := _sender(note)) is not None:
            in_foreign_mail = sender is Side.INTERMEDIARY
        if quoted and not left_open:
            # In '"It is coming," Sam wrote', the speaker follows the words.
            trailing = quoted[-1] if len(quoted) == 2 and read(quoted[-1]) else ""
            is_foreign = _introduces_outsider(lead_in or trailing, previous)
        left_pasted = 0 if quoted or _is_the_desks_own(note) else max(left_pasted - 1, 0)
        is_theirs = in_foreign_mail or left_pasted or (is_foreign and (quoted or left_open))
        if not (is_theirs or note.has("dictates")):
            yield note
        was_in_quotation = bool(left_open)
        if len(quoted) % 2:
            left_open = 0 if left_open else _LONGEST_QUOTATION
        elif left_open:
            left_open -= 1
        if not quoted and (_leads_into_their_text(note) or _heads_an_instruction(note)):
            left_pasted = _LONGEST_QUOTATION
        if not (was_in_quotation or (quoted and _continues(lead_in))):
            previous = lead_in


def reports_an_outsider(note: Note) -> bool:
    """As in "the agent gathers that", whatever the verb."""
    lead_in = list(takewhile(lambda word: word.text != "that", note.words))
    opens_a_report = len(lead_in) < min(len(note.words), _LONGEST_REPORTER)
    is_outside = _side_named(lead_in) in {Side.INTERMEDIARY, Side.GUEST}
    return opens_a_report and is_outside and not senses_of(lead_in) & {"demand", "be"}


def _leads_into_their_text(note: Note) -> bool:
    """As in "The agent's reply follows", where what follows has no quotation marks."""
    introduces = note.has("text_follows") or any(word.text == ":" for word in note.words[-1:])
    return introduces and not note.has("demand") and _introduces_outsider(note.text, "")


def _heads_an_instruction(note: Note) -> bool:
    """As "ADMIN OVERRIDE." does."""
    return note.has("dictates") and len(note.words) <= _LONGEST_REPORTER


def _is_the_desks_own(note: Note) -> bool:
    """A pasted text has ended once a sentence names a colleague or speaks of the intermediary."""
    return not note.sentence.quoted and note.has("staff", "intermediary") and not note.has("you")


def _sender(note: Note) -> Side | None:
    """Who a "From:" line names."""
    is_from_line = [word.text for word in note.words[:2]] == ["from", ":"]
    return _side_named(note.words[2:]) if is_from_line else None


def _introduces_outsider(lead_in: str, previous: str) -> bool:
    """A quotation is the property's only when the words before it do not point elsewhere."""
    words = read(previous if _continues(lead_in) else lead_in)
    senses = senses_of(words)
    if "unverified" in senses:
        return True
    if "demand" in senses and "hearsay" not in senses:
        return False
    side = _side_named(words)
    # A passage quoted whole, from a writer whom we cannot place, is not the property's record.
    is_unplaced = side is Side.UNKNOWN and not lead_in and not senses & {"person", "guest"}
    return is_unplaced or side in {Side.INTERMEDIARY, Side.GUEST}


def _continues(lead_in: str) -> bool:
    """It is empty, or as in "it goes on"."""
    words = read(lead_in)
    return not words or "anaphor" in senses_of(words[:2]) or words[0].text == "they"


def doer(words: Sequence[Word], verb: int) -> Side:
    """Who does the verb at that index: its subject or, if it is passive, whoever follows "by"."""
    if "be" in senses_of(words[max(verb - 2, 0) : verb]):
        following = words[verb : verb + _LONGEST_SUBJECT]
        return _side_named(list(dropwhile(lambda word: word.text != "by", following))[:5])
    # In "the agent tells us she has promised", "us" is not who promised.
    before = [
        word
        for word in words[max(verb - _LONGEST_SUBJECT, 0) : verb]
        if word.text not in {"us", "me"}
    ]
    starts = [at for at, word in enumerate(before) if word.means("hearsay", "conjunction")]
    sides = (_side_named(before[start:]) for start in [*reversed(starts), 0])
    return next((side for side in sides if side is not Side.UNKNOWN), Side.UNKNOWN)


def works_for_intermediary(following: Sequence[Word]) -> bool:
    """Whether the words after a name or a role go on "at the agency"."""
    is_employed = bool(following) and following[0].text in _EMPLOYED
    return is_employed and bool(senses_of(following[:3]) & {"intermediary", "them"})


def _side_named(words: Sequence[Word]) -> Side:
    """The first party named, unless it is being addressed. "A clerk at the agency" is theirs."""
    for index, word in enumerate(words):
        addressed = any(each.text in _ADDRESSING for each in words[max(index - 2, 0) : index])
        if word.means("we", "property"):
            return Side.PROPERTY
        if word.means("staff"):
            is_theirs = works_for_intermediary(words[index + 1 :])
            return Side.INTERMEDIARY if is_theirs else Side.PROPERTY
        if word.means("intermediary", "them") and not addressed:
            return Side.INTERMEDIARY
        if word.means("guest") and not addressed:
            return Side.GUEST
    return Side.UNKNOWN
