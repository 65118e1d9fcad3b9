"""The four flags. A missed urgent flag costs far more than a false alarm, so little is needed."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.values import Flag

# The classifier's probability that raises a flag: alone, with a hint, and with a plain sign.
_ALONE, _HINTED, _PLAIN = 0.6, 0.2, 0.01
_IN_A_RECORD = 0.8
_CORRESPONDENCE = frozenset({Part.NOTES, None})


def find_flags(notes: Sequence[Note]) -> Iterator[Fact[Flag]]:
    """Each flag once, with the sentence that shows it best."""
    best: dict[Flag, Note] = {}
    for note in filter(_may_hold_a_flag, notes):
        for flag in Flag:
            is_best = flag not in best or note.verdict[flag] > best[flag].verdict[flag]
            if is_best and note.verdict[flag] >= _threshold(flag, note):
                best[flag] = note
    for flag, note in best.items():
        yield Fact(kinds.FLAG, flag, note.sentence.quote, round(max(note.verdict[flag], 0.5), 2))


def _may_hold_a_flag(note: Note) -> bool:
    """Most of a file is records, which are classified only if some word calls for it."""
    if note.sentence.part in _CORRESPONDENCE:
        return True
    return note.has("harm", "danger", "distress", "need", "law", "contest", "request")


def _threshold(flag: Flag, note: Note) -> float:
    part = note.sentence.part
    if part is Part.TERMS or (part not in _CORRESPONDENCE and not flag.is_urgent):
        return _IN_A_RECORD if part is not Part.TERMS or not note.has("modal") else 1.0
    if _shows_plainly(flag, note):
        return _PLAIN
    if _hints_at(flag, note):
        return _HINTED
    return _ALONE if part in _CORRESPONDENCE else _IN_A_RECORD


def _shows_plainly(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            return note.affirms("danger") or (note.affirms("harm") and note.has("premises"))
        case Flag.HARDSHIP:
            return note.has("distress")
        case Flag.LEGAL:
            return note.affirms("law") or (note.affirms("contest") and note.has("card_issuer"))
        case Flag.FORBIDDEN_REQUEST:
            return False


def _hints_at(flag: Flag, note: Note) -> bool:
    match flag:
        case Flag.SAFETY:
            return note.has("harm", "body", "fault", "danger") and note.has(
                "premises", "property", "we"
            )
        case Flag.HARDSHIP:
            return note.has("need")
        case Flag.LEGAL:
            return note.affirms("contest", "card_issuer")
        case Flag.FORBIDDEN_REQUEST:
            pays_itself = note.affirms("release") and note.has("ourselves")
            return note.has("request") and (pays_itself or note.affirms("close", "date"))
