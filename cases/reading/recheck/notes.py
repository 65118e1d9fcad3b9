"""What the model may add from the notes: any flag, but a promise or a demand only on grounds."""

from dataclasses import replace
from typing import Any

from cases.reading.builtin.notes.demands import DETAILS, approvers_in, reasons_in
from cases.reading.builtin.notes.note import Note, Records
from cases.reading.builtin.notes.voices import in_our_voice
from cases.reading.classifier.vocabulary import words_of
from cases.reading.document import Document
from cases.reading.recheck.grounding import contains
from cases.reading.recheck.places import may_supply, overlap
from cases.reading.recheck.weighing import MODEL_ALONE
from cases.values.mentions.names import names_in
from ladder import kinds
from ladder.facts import Basis, Fact, Facts
from ladder.values import Demand

# With the model's word for it, a reading need only be one that the classifier finds possible.
_POSSIBLE = 0.2
# A demand's approver and reason are recorded within this many sentences of it.
_REACH = 2
_SHARE_OF_REASON = 0.7


def add_notes(document: Document, facts: Facts, model: Facts) -> Facts:
    parties = facts.values(kinds.INTERMEDIARY_NAME)
    written = [each for each in document.sentences if may_supply(each, kinds.DEMAND, document)]
    notes = [Note.of(sentence, parties) for sentence in written]
    ours = [note for note in in_our_voice(notes) if not note.sentence.quoted]
    promises = [each for each in model.of(kinds.PROMISE) if _may_be(Records.PROMISE, each, ours)]
    proposals: list[Fact[Any]] = [*model.of(kinds.FLAG), *promises]
    stated = list(facts.stated)
    for proposal in proposals:
        if not any(_repeats(proposal, fact) for fact in stated):
            # The row quotes the last promise stated, which stays the built-in reader's.
            stated.insert(0, replace(proposal, certainty=MODEL_ALONE))
    for proposal in model.of(kinds.DEMAND):
        stated = _with_demand(stated, proposal, ours)
    return Facts(tuple(stated), facts.doubts)


def _cited(proposal: Fact[Any], ours: list[Note]) -> list[Note]:
    return [note for note in ours if overlap(note.sentence.quote, proposal.quote)]


def _may_be(label: Records, proposal: Fact[Any], ours: list[Note]) -> bool:
    return any(note.chance(label) >= _POSSIBLE for note in _cited(proposal, ours))


def _repeats(proposal: Fact[Any], fact: Fact[Any]) -> bool:
    same_value = proposal.value == fact.value or proposal.kind is kinds.PROMISE
    return proposal.kind is fact.kind and same_value and overlap(proposal.quote, fact.quote)


def _with_demand(
    stated: list[Fact[Any]], proposal: Fact[Demand], ours: list[Note]
) -> list[Fact[Any]]:
    """The model may complete the built-in reader's record of a demand, or add one it missed."""
    cited = [note.sentence.number for note in _cited(proposal, ours)[:1]]
    record = [note for at in cited for note in ours if abs(note.sentence.number - at) <= _REACH]
    proposed = _borne_out(proposal.value, record)
    nearby = [fact for fact in stated if fact.kind is kinds.DEMAND and _cited(fact, record)]
    if len(nearby) == 1:
        completed = _completed(nearby[0], proposed)
        return [completed if fact is nearby[0] else fact for fact in stated]
    if nearby or not _may_be(Records.DEMAND, proposal, ours):
        return stated
    return [*stated, replace(proposal, value=proposed, certainty=MODEL_ALONE)]


def _borne_out(demand: Demand, record: list[Note]) -> Demand:
    """The model's approver and reason, each only if the record may be read as giving it."""
    record = [
        note for note in record if max(map(note.chance, (Records.DEMAND, *DETAILS))) >= _POSSIBLE
    ]
    approvers = list(approvers_in(record, _POSSIBLE))
    names = (
        name for name in names_in(demand.approver) for each in approvers if contains(each, name)
    )
    wanted = set(words_of(demand.reason))
    shared = (wanted.intersection(words_of(each)) for each in reasons_in(record, _POSSIBLE))
    has_a_reason = any(len(words) >= _SHARE_OF_REASON * len(wanted) for words in shared)
    return Demand(next(names, ""), demand.reason if has_a_reason else "")


def _completed(fact: Fact[Demand], proposed: Demand) -> Fact[Demand]:
    known = fact.value
    demand = replace(
        known, approver=known.approver or proposed.approver, reason=known.reason or proposed.reason
    )
    if demand == known:
        return fact
    return replace(fact, value=demand, basis=Basis.MODEL, certainty=MODEL_ALONE)
