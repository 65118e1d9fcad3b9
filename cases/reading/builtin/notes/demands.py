"""The property's record of a demand, with its approver, reason and date."""

from collections.abc import Iterator, Sequence
from datetime import date

from cases.reading.builtin.notes.note import LIKELY, Note, Records
from cases.reading.builtin.notes.reasons import reason_in
from cases.values.mentions.dates import dates_in
from ladder import kinds
from ladder.facts import Fact
from ladder.values import Demand

DETAILS = (Records.DETAIL, Records.UNAPPROVED, Records.UNREASONED)
_LONGEST_RECORD = 5


def find_demands(ours: Sequence[Note], near: date | None) -> Iterator[Fact[Demand]]:
    for record in _records(ours):
        opening = record[0]
        demand = Demand(
            approver=next(approvers_in(record, LIKELY), ""),
            reason=next(reasons_in(record, LIKELY), ""),
            raised_on=next(iter(dates_in(opening.sentence.words, near)), None),
        )
        certainty = round(opening.chance(Records.DEMAND), 2)
        yield Fact(kinds.DEMAND, demand, opening.sentence.quote, certainty)


def approvers_in(record: Sequence[Note], enough: float) -> Iterator[str]:
    """The likeliest first. A word that nobody approved outweighs any name."""
    if not any(note.records(Records.UNAPPROVED) for note in record):
        named = [each for note in record if not note.sentence.quoted for each in note.approvers()]
        yield from (name for chance, name in sorted(named, reverse=True) if chance >= enough)


def reasons_in(record: Sequence[Note], enough: float) -> Iterator[str]:
    """The likeliest first. A word that none was given outweighs any that is implied."""
    if not any(note.records(Records.UNREASONED) for note in record):
        given = [reason_in(note.sentence.words) for note in record if not note.sentence.quoted]
        yield from (reason for chance, reason in sorted(given, reverse=True) if chance >= enough)


def _records(ours: Sequence[Note]) -> list[list[Note]]:
    """Each demand with the sentences that go on about it. A later mention is the same demand."""
    records: list[list[Note]] = []
    above = {note.sentence.number + 1: note for note in ours if note.records(Records.DETAIL)}
    reach = 0
    for note in ours:
        number = note.sentence.number
        if note.records(Records.DEMAND):
            if records and not note.records(Records.FURTHER_DEMAND):
                records[-1].append(note)
            else:
                # The approval may be minuted first, unless it is the last demand's.
                records.append([note, above[number]] if number in above and not records else [note])
            reach = number + _LONGEST_RECORD
        elif number <= reach and any(map(note.records, DETAILS)):
            records[-1].append(note)
    return records
