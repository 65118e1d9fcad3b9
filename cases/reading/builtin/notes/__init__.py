"""What notes and correspondence can show: a demand, a promise or a flag, and nothing else."""

from collections.abc import Sequence
from datetime import date

from cases.reading.builtin.notes.demands import find_demands
from cases.reading.builtin.notes.flags import find_flags
from cases.reading.builtin.notes.note import Note, Records
from cases.reading.builtin.notes.promises import find_promises
from cases.reading.builtin.notes.voices import in_our_voice
from cases.reading.document import Sentence
from ladder.facts import Facts


def read_notes(
    sentences: Sequence[Sentence], near: date | None = None, parties: Sequence[str] = ()
) -> Facts:
    """Takes every sentence of the file. `parties` are the intermediary's names."""
    notes = [Note.of(sentence, parties) for sentence in sentences]
    written = [note for note in notes if note.is_correspondence]
    has_news = any(
        each.records(Records.DEMAND) or each.records(Records.PROMISE) for each in written
    )
    ours = list(in_our_voice(written)) if has_news else []
    return Facts((*find_demands(ours, near), *find_promises(ours, written), *find_flags(notes)))
