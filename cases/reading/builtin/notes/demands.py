"""The property's record of a demand, with its approver, reason and date."""

from collections.abc import Iterator, Sequence
from datetime import date

from cases.reading.builtin.notes.approval import approver_in, reason_in
from cases.reading.builtin.notes.note import Note
from cases.reading.builtin.notes.voices import is_outsiders
from ladder import kinds
from ladder.facts import Fact
from ladder.mentions.dates import dates_in
from ladder.values import Demand

_PROBABLE, _POSSIBLE = 0.65, 0.25
_LONGEST_RECORD = 5
_ANOTHER = frozenset({"second", "another", "further", "fresh", "third", "separate", "again"})


def find_demands(notes: Sequence[Note], near: date | None) -> Iterator[Fact[Demand]]:
    for record in _records(notes):
        opening = record[0]
        texts = [note.sentence.words for note in record if not note.sentence.quoted]
        demand = Demand(
            approver=next(filter(None, map(approver_in, texts)), ""),
            reason=next(filter(None, map(reason_in, texts)), ""),
            raised_on=next(iter(dates_in(opening.sentence.words, near)), None),
        )
        certainty = round(max(opening.verdict["demand"], _PROBABLE), 2)
        yield Fact(kinds.DEMAND, demand, opening.sentence.quote, certainty)


def _records(notes: Sequence[Note]) -> list[list[Note]]:
    """Each demand with the sentences that go on about it. A later mention is the same demand."""
    records: list[list[Note]] = []
    room = 0
    outsider_speaks = False
    for note in notes:
        outsider_speaks = _is_hearsay(note) or (outsider_speaks and _is_in_quotes(note))
        if outsider_speaks:
            room = 0
        elif _reports_a_demand(note):
            if not records or any(word.text in _ANOTHER for word in note.words):
                records.append([])
            records[-1].append(note)
            room = _LONGEST_RECORD
        elif room:
            room -= 1
            if _adds_detail(note):
                records[-1].append(note)
    return records


def _reports_a_demand(note: Note) -> bool:
    chance = note.verdict["demand"]
    if note.has("demand"):
        is_done = note.has("issued", "approve") and not note.has("tentative")
        return note.affirms("demand") and chance >= (_POSSIBLE if is_done else _PROBABLE)
    return chance >= _PROBABLE and note.has("intermediary", "them") and not note.has("tentative")


def _adds_detail(note: Note) -> bool:
    """A sentence about the refund's own approval, or about the guest's reasons, adds nothing."""
    opening = note.words[:4]
    about_something_else = any(word.means("money", "guest") for word in opening[:2])
    return note.has("approve", "reason") and not about_something_else


def _is_hearsay(note: Note) -> bool:
    return is_outsiders(note, "hearsay") or (
        note.has("unverified") and note.has("hearsay", "request")
    )


def _is_in_quotes(note: Note) -> bool:
    return (
        note.sentence.quoted or note.text.startswith(('"', "“")) or note.text.endswith(('"', "”"))
    )
