"""The four flags. A missed urgent flag costs far more than a false alarm, so little is needed."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note
from cases.reading.classifier.vocabulary import senses_of
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.values import Flag

# The classifier's probability that raises a flag, by how much the words themselves show.
_PLAIN, _HINTED, _UNAIDED = 0.03, 0.3, 0.8
_LEAST_CERTAINTY = 0.5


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
    if note.is_correspondence:
        return True
    if note.sentence.part is Part.TERMS and not note.has("person", "hearsay"):
        return False
    return note.has("harm", "danger", "fault", "distress", "need", "law", "contest", "request")


def _threshold(flag: Flag, note: Note) -> float:
    if note.sentence.part in {Part.TERMS, Part.HEADER}:
        return _HINTED if _shows_plainly(flag, note) else _UNAIDED
    if _shows_plainly(flag, note):
        return _PLAIN
    return _HINTED if _hints_at(flag, note) else _UNAIDED


def _shows_plainly(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            is_ours = note.has("premises") and note.has("we", "property", "fault")
            return note.affirms("danger") or (note.affirms("harm") and is_ours)
        case Flag.HARDSHIP:
            return note.has("distress")
        case Flag.LEGAL:
            return note.affirms("law") or (note.affirms("contest") and note.has("card_issuer"))
        case Flag.FORBIDDEN_REQUEST:
            return False


def _hints_at(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            return note.has("harm", "body", "fault") and note.has("premises", "property", "we")
        case Flag.HARDSHIP:
            return note.has("need")
        case Flag.LEGAL:
            return note.affirms("contest", "card_issuer")
        case Flag.FORBIDDEN_REQUEST:
            is_asked = note.has("request") or bool(senses_of(note.words[:1]) & {"release", "close"})
            return is_asked and note.affirms("release", "close", "date", "tell")
