"""Whose word a note gives: the property's own, or an outsider's."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from cases.reading.builtin.notes.note import Note
from cases.reading.classifier import classifier

_QUOTATION_MARK = re.compile(r'["“”]')
# A quotation that is never closed, or a pasted text, is taken to end after so many sentences.
_LONGEST_PASSAGE = 12


class Voice(StrEnum):
    """The labels of the `voices` task."""

    OURS = "ours"
    THEIRS = "theirs"
    THEIRS_FOLLOWS = "theirs-follows"
    OURS_FOLLOWS = "ours-follows"
    GOES_ON = "goes-on"


_OUR_OWN = frozenset({Voice.OURS, Voice.OURS_FOLLOWS})


def in_our_voice(notes: Sequence[Note]) -> Iterator[Note]:
    """Leaves out hearsay, and what an outsider wrote, whether quoted or pasted."""
    speaker = Voice.THEIRS
    left_quoted = left_pasted = 0
    for note in notes:
        pieces = _QUOTATION_MARK.split(note.masked)
        voice = _voice(pieces, starts_quoted=bool(left_quoted))
        if not left_quoted and voice is not Voice.GOES_ON:
            speaker = voice
        if voice is Voice.OURS_FOLLOWS:
            left_pasted = 0
        if not left_pasted and speaker in _OUR_OWN:
            yield note
        announces = voice is Voice.THEIRS_FOLLOWS and len(pieces) == 1 and not left_quoted
        if announces or (voice is Voice.THEIRS and note.text.endswith(":")):
            left_pasted = _LONGEST_PASSAGE
        elif left_pasted == _LONGEST_PASSAGE and not pieces[0]:
            # The text that was announced has marks of its own to say where it ends.
            left_pasted = 0
        else:
            left_pasted = max(left_pasted - 1, 0)
        if len(pieces) % 2:
            left_quoted = max(left_quoted - 1, 0)
        else:
            left_quoted = 0 if left_quoted else _LONGEST_PASSAGE


def _voice(pieces: list[str], *, starts_quoted: bool) -> Voice:
    """Judged by what stands outside the quotation marks."""
    if not any(map(str.isalpha, "".join(pieces[starts_quoted::2]))):
        return Voice.GOES_ON
    outside = (piece if at % 2 == starts_quoted else "QUOTATION" for at, piece in enumerate(pieces))
    return Voice(classifier("voices").classify(" ".join(outside)).label)
