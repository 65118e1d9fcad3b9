"""A day that someone at the property named to the guest."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.notes.note import Note, Records
from ladder import kinds
from ladder.facts import Fact

_REACH_OF_RETRACTION = range(-1, 3)


def find_promises(ours: Sequence[Note], notes: Sequence[Note]) -> Iterator[Fact[str]]:
    """A sentence nearby, in anyone's voice, may say that the words never reached the guest."""
    retractions = {note.sentence.number for note in notes if note.records(Records.RETRACTED)}
    for note in ours:
        nearby = (note.sentence.number + step for step in _REACH_OF_RETRACTION)
        if note.records(Records.PROMISE) and retractions.isdisjoint(nearby):
            certainty = round(note.chance(Records.PROMISE), 2)
            yield Fact(kinds.PROMISE, note.sentence.words, note.sentence.quote, certainty)
