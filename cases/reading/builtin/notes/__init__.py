"""What notes and correspondence can show: a demand, a promise or a flag, and nothing else."""

from collections.abc import Sequence
from datetime import date

from cases.reading.builtin.notes.demands import find_demands
from cases.reading.builtin.notes.flags import find_flags
from cases.reading.builtin.notes.note import Note
from cases.reading.builtin.notes.promises import find_promises
from cases.reading.builtin.notes.voices import in_our_voice
from cases.reading.document import Sentence
from cases.values.mentions.names import without_firm
from ladder.facts import Facts


def read_notes(
    sentences: Sequence[Sentence], near: date | None = None, parties: Sequence[str] = ()
) -> Facts:
    """Takes every sentence of the file. `parties` are the intermediary's names."""
    notes = [Note(sentence, without_firm(sentence.words, parties)) for sentence in sentences]
    correspondence = [note for note in notes if note.is_correspondence]
    ours = list(in_our_voice(correspondence))
    promises = find_promises(ours, [note for note in correspondence if note.has("retracted")])
    return Facts((*find_demands(ours, near), *promises, *find_flags(notes)))
