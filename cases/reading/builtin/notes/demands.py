"""The property's record of a demand, with its approver, reason and date."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile

from cases.reading.builtin.notes.approval import approver_in, denies_approval
from cases.reading.builtin.notes.grounds import reason_among
from cases.reading.builtin.notes.note import Note, is_negated
from cases.reading.builtin.notes.voices import Side, doer, reports_an_outsider
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.values.mentions.dates import dates_in
from ladder import kinds
from ladder.facts import Fact
from ladder.values import Demand

_PROBABLE, _POSSIBLE = 0.6, 0.15
_LONGEST_RECORD = 5


def find_demands(notes: Sequence[Note], near: date | None) -> Iterator[Fact[Demand]]:
    above = {note.sentence.number + 1: note for note in notes}
    for record in _records(notes):
        opening = record[0]
        if (lead_in := above.get(opening.sentence.number)) and _approves_a_claim(lead_in):
            record.append(lead_in)
        trusted = [note for note in record if not note.sentence.quoted]
        approvers = () if any(map(denies_approval, record)) else map(approver_in, trusted)
        demand = Demand(
            approver=next(filter(None, approvers), ""),
            reason=reason_among([note.sentence.words for note in trusted]),
            raised_on=next(iter(dates_in(opening.sentence.words, near)), None),
        )
        certainty = round(max(opening.verdict["demand"], _PROBABLE), 2)
        yield Fact(kinds.DEMAND, demand, opening.sentence.quote, certainty)


def _records(notes: Sequence[Note]) -> list[list[Note]]:
    """Each demand with the sentences that go on about it. A later mention is the same demand."""
    records: list[list[Note]] = []
    room = 0
    for note in notes:
        if _is_hearsay(note):
            room = 0
        elif _reports_a_demand(note):
            if not records or _is_a_further_demand(note):
                records.append([])
            records[-1].append(note)
            room = _LONGEST_RECORD
        elif room and _says_none_went(note) and not any(map(_says_it_went, records[-1])):
            records.pop()
            room = 0
        elif room:
            room -= 1
            if _adds_detail(note):
                records[-1].append(note)
    return records


def _approves_a_claim(note: Note) -> bool:
    """The approval may be minuted first: "Ada Byrne agreed to a demand. It went that day"."""
    return note.affirms("approve") and note.has("demand", "claim") and not _is_hearsay(note)


def _reports_a_demand(note: Note) -> bool:
    """The word "demand" helps, but a claim on the intermediary may go by other names."""
    if not note.has("demand"):
        is_a_claim = note.has("intermediary", "them") and note.affirms("claim")
        return is_a_claim and not note.has("tentative") and note.verdict["demand"] >= _PROBABLE
    at = next(index for index, word in enumerate(note.words) if word.means("demand"))
    if not note.affirms("demand") or _is_someone_elses(note, at) or _is_unsent(note, at):
        return False
    is_done = note.has("issued", "approve")
    return note.verdict["demand"] >= (_POSSIBLE if is_done else _PROBABLE)


def _is_someone_elses(note: Note, at: int) -> bool:
    """As in "the guest has escalated" and "they sent us a demand"."""
    before = note.words[max(at - 2, 0) : at]
    is_of_another = "beside_the_point" in senses_of(note.words[at : at + 5])
    return is_of_another or any(word.means("guest") or word.text == "us" for word in before)


def _is_unsent(note: Note, at: int) -> bool:
    """Merely suggested, held back or still to come, with no word of its having gone."""
    if _says_it_went(note):
        return False
    is_in_prospect = note.has("tentative") or "future" in senses_of(note.words[max(at - 3, 0) :])
    return is_in_prospect or note.has("went")


def _says_it_went(note: Note) -> bool:
    words = note.words
    return any(
        word.means("went")
        and not is_negated(words, at)
        and not (at and words[at - 1].text in {"be", "is"} and word.text != "gone")
        for at, word in enumerate(words)
    )


def _says_none_went(note: Note) -> bool:
    return note.has("went") and not _says_it_went(note)


def _is_a_further_demand(note: Note) -> bool:
    return any(
        word.means("another") and "demand" in senses_of(note.words[index + 1 : index + 3])
        for index, word in enumerate(note.words)
    )


def _adds_detail(note: Note) -> bool:
    """A sentence about the refund's own approval, or about the guest's reasons, adds nothing."""
    words = note.words
    at = next((at for at, word in enumerate(words) if word.means("approve", "reason")), None)
    if note.has("disowned"):
        return True
    if at is None:
        return note.has("minuted") and note.has("grievance") and not _is_hearsay(note)
    topic = senses_of(words[:at]) | senses_of(
        _object_of(words, at) if words[at].means("approve") else ()
    )
    if words[at].means("approve") and topic & {"intermediary", "them"}:
        return False
    return "demand" in topic or not topic & {"money", "guest", "cancellation"}


def _object_of(words: Sequence[Word], verb: int) -> Iterator[Word]:
    following = words[verb + 1 : verb + 5]
    return takewhile(lambda word: not word.means("reason", "weak_reason", "anaphor"), following)


def _is_hearsay(note: Note) -> bool:
    """Someone outside says so, or addresses the property as "you"."""
    if reports_an_outsider(note):
        return True
    for index, word in enumerate(note.words):
        if word.means("hearsay"):
            is_outside = doer(note.words, index) in {Side.INTERMEDIARY, Side.GUEST}
            if is_outside and "demand" not in senses_of(note.words[:index]):
                return True
            break
    return note.has("unverified") or any(word.text == "your" for word in note.words)
