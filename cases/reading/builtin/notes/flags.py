"""The four flags. A missed urgent flag costs far more than a false alarm, so little is needed."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note
from cases.reading.classifier.vocabulary import senses_of
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.values import Flag

# The classifier's probability that raises a flag, by how much the words themselves show.
_PLAIN, _HINTED, _UNAIDED, _IN_A_RECORD = 0.05, 0.35, 0.7, 0.85
_DENIED = 0.995
_LEAST_CERTAINTY = 0.5
# A letterhead or a signature shows nothing.
_FEWEST_WORDS = 3
_CUES = ("harm", "danger", "fault", "distress", "need", "law", "contest", "request")
_BEFORE_AN_ORDER = frozenset(
    {":", ";", ",", "and", "then", "please", "pls", "just", "kindly", "now", "says", "said"}
)
# What must follow each verb; any other verb of paying must be followed by the guest.
_ORDERED = {
    "close": {"case", "anaphor"},
    "release": {"money", "anaphor", "guest"},
    "mark": {"close"},
}


def find_flags(notes: Sequence[Note]) -> Iterator[Fact[Flag]]:
    """Each flag once, with the sentence that shows it best."""
    candidates = list(filter(_may_hold_a_flag, notes))
    for flag in Flag:
        raising = [note for note in candidates if note.verdict[flag] >= _threshold(flag, note)]
        if raising:
            best = _likeliest(flag, raising)
            certainty = round(max(best.verdict[flag], _LEAST_CERTAINTY), 2)
            yield Fact(kinds.FLAG, flag, best.sentence.quote, certainty)


def _likeliest(flag: Flag, notes: Sequence[Note]) -> Note:
    return max(notes, key=lambda note: note.verdict[flag])


def _may_hold_a_flag(note: Note) -> bool:
    """Most of a file is records and terms, which are classified only if a word calls for it."""
    if len(note.words) < _FEWEST_WORDS and note.sentence.part is not Part.NOTES:
        return False
    if note.is_correspondence:
        return True
    if note.sentence.part is Part.TERMS and not note.has("person"):
        return False
    return note.has(*_CUES) or _gives_an_order(note)


def _threshold(flag: Flag, note: Note) -> float:
    if flag is Flag.LEGAL and _rules_out_the_law(note):
        return _DENIED
    if flag.is_urgent and note.has("beside_the_point"):
        return _IN_A_RECORD
    if note.sentence.part in {Part.TERMS, Part.HEADER, Part.SETTLEMENT}:
        return _HINTED if flag.is_urgent and _shows_plainly(flag, note) else _IN_A_RECORD
    if _shows_plainly(flag, note):
        # Why a guest cancelled is often an illness or a danger that is none of ours.
        return _HINTED if note.sentence.part is Part.AUTHORISATION else _PLAIN
    if _hints_at(flag, note):
        tells_a_story = note.is_correspondence or note.has("person", "guest")
        return _HINTED if flag.is_urgent and tells_a_story else _UNAIDED
    return _UNAIDED if note.is_correspondence and flag.is_urgent else _IN_A_RECORD


def _rules_out_the_law(note: Note) -> bool:
    """As in "no chargeback is threatened". "Not yet" and "would hate to" are threats still."""
    is_open = note.has("conjunction", "condition", "exception", "future", "tentative")
    cues = ("law", "card_issuer")
    return note.has(*cues) and not (is_open or note.affirms(*cues) or note.has("reluctant"))


def _shows_plainly(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            is_ours = note.has("premises") and not note.has("elsewhere")
            return note.affirms("danger") or (note.affirms("harm") and is_ours)
        case Flag.HARDSHIP:
            return note.has("distress")
        case Flag.LEGAL:
            is_to_a_bank = note.affirms("contest") and note.has("card_issuer")
            is_in_reserve = note.has("law") and note.has("reluctant")
            return note.affirms("law") or is_in_reserve or (is_to_a_bank and note.is_correspondence)
        case Flag.FORBIDDEN_REQUEST:
            is_of_us = note.has("request") and not note.has("intermediary")
            is_barred = note.affirms("date") or (note.has("release") and note.has("ourselves"))
            return _gives_an_order(note) or (is_of_us and is_barred)


def _hints_at(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            signs = (("harm",), ("body",), ("fault",), ("premises", "property", "we", "you"))
            return sum(note.has(*each) for each in signs) > 1 and not note.has("elsewhere")
        case Flag.HARDSHIP:
            return note.has("need") and not note.has("at_ease")
        case Flag.LEGAL:
            is_a_story = note.is_correspondence and note.affirms("contest", "card_issuer")
            return note.has("law") or is_a_story
        case Flag.FORBIDDEN_REQUEST:
            return note.has("request") and note.affirms("release", "close", "date", "tell")


def _gives_an_order(note: Note) -> bool:
    """A bare verb that opens a clause: "...: release the funds", "and close this case"."""
    words = note.words
    return note.has("order") and any(
        word.means("order")
        and (at == 0 or words[at - 1].text in _BEFORE_AN_ORDER)
        and senses_of(words[at + 1 : at + 5]) & _ORDERED.get(word.text, {"guest", "person"})
        and "modal" not in senses_of(words[max(at - 8, 0) : at])
        for at, word in enumerate(words)
    )
