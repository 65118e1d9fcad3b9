"""What the model may add from the notes: any flag, but a promise or a demand only on grounds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cases.reading.document import Document, Sentence
from cases.reading.recheck.grounding import contains
from cases.reading.recheck.places import neighbours, overlap, sentences_under
from cases.reading.recheck.voice import Voices
from cases.reading.recheck.weighing import MODEL_ALONE
from cases.values.mentions.dates import date_mentions
from cases.values.mentions.names import names_in
from ladder import kinds
from ladder.facts import Basis, Fact, Facts
from ladder.values import Demand

_NAMED_DAY = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|the \d\d?(?:st|nd|rd|th))\b",
    re.I,
)
_TOLD = re.compile(
    r"\b(?:told|did \w+|said|wrote|written|promis|assur|guarantee|undert(?:ook|aken)|confirm"
    r"|committed|advised|informed|announced|replied|(?:e-?)?mailed|texted|messaged|rang|phoned|called"
    r"|gave|given|quoted|let \w+ know)",
    re.I,
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|would|shall|should|expect\w*|promis\w+|by|before|until|latest|later than)\b"
    r"|['’](?:ll|d)\b",
    re.I,
)
_WITHHELD = re.compile(r"\b(?:no|not|never|nobody|cannot|declined|refused)\b|n['’]t\b", re.I)
_DEMANDING = re.compile(
    r"\b(?:demand|escalat|dunning|formal(?:ly)? \w+|notice|letter before|claim\b)", re.I
)
_NOT_DONE = re.compile(
    r"\b(?:no|not|never|nobody|none|may|might|could|should|consider\w*|if|before|draft\w*)\b"
    r"|n['’]t\b",
    re.I,
)
_APPROVING = re.compile(
    r"\b(?:approv|authori|sanction|sign|released by|go-ahead|ok\b|okay|directed|ordered|instruct)",
    re.I,
)
_GIVES_REASON = re.compile(
    r"\b(?:because|since|as|for|over|after|given|reasons?|grounds?|basis|purpose|citing|due to"
    r"|owing to|why)\b",
    re.I,
)
_LEFT_BLANK = re.compile(
    r"\b(?:blank|empty|n/a|tbc|(?:no|without(?: an?)?) (?:\w+ )?(?:reason|grounds?|motive)"
    r"|(?:not|none|never) (?:\w+ )?(?:given|stated|recorded|entered|logged))\b",
    re.I,
)
# A demand's approver and reason are recorded within this many sentences of it.
_REACH = 2
_SHARE_OF_REASON = 0.7


def add_notes(document: Document, facts: Facts, model: Facts) -> Facts:
    voices = Voices(document, facts)
    stated = list(facts.stated)
    proposals: list[Fact[Any]] = [*model.of(kinds.FLAG), *_promises(model, document, voices)]
    for proposal in proposals:
        if not any(_repeats(proposal, fact) for fact in stated):
            # The row quotes the last promise stated, which stays the built-in reader's.
            stated.insert(0, replace(proposal, certainty=MODEL_ALONE))
    for proposal in model.of(kinds.DEMAND):
        stated = _with_demand(stated, proposal, document, voices)
    return Facts(tuple(stated), facts.doubts)


def _repeats(proposal: Fact[Any], fact: Fact[Any]) -> bool:
    same_value = proposal.value == fact.value or proposal.kind is kinds.PROMISE
    return proposal.kind is fact.kind and same_value and overlap(proposal.quote, fact.quote)


def _promises(model: Facts, document: Document, voices: Voices) -> Iterator[Fact[str]]:
    for promise in model.of(kinds.PROMISE):
        if _promises_a_day(sentences_under(promise.quote, document)[0], voices):
            yield promise


def _promises_a_day(sentence: Sentence, voices: Voices) -> bool:
    """The property told someone something that looks ahead to a day."""
    told = _TOLD.search(sentence.words)
    ahead = told and _LOOKS_AHEAD.search(sentence.words, told.start())
    if not (told and ahead and voices.is_ours(sentence, ahead.end())):
        return False
    lead, rest = sentence.words[: ahead.end()], sentence.words[ahead.start() :]
    return not _WITHHELD.search(lead) and bool(date_mentions(rest) or _NAMED_DAY.search(rest))


def _with_demand(
    stated: list[Fact[Any]], proposal: Fact[Demand], document: Document, voices: Voices
) -> list[Fact[Any]]:
    """The model may complete the built-in reader's record of a demand, or add one it missed."""
    sentence = sentences_under(proposal.quote, document)[0]
    record = [
        each for each in neighbours(sentence, document, _REACH, _REACH) if voices.is_ours(each)
    ]
    proposed = Demand(_approver(proposal.value, record), _reason(proposal.value, record))
    known = [fact for fact in stated if fact.kind is kinds.DEMAND]
    nearby = [fact for fact in known if any(overlap(fact.quote, each.quote) for each in record)]
    if len(nearby) == 1:
        completed = _completed(nearby[0], proposed)
        return [completed if fact is nearby[0] else fact for fact in stated]
    if nearby or not _raises_demand(sentence, voices):
        return stated
    return [*stated, replace(proposal, value=proposed, certainty=MODEL_ALONE)]


def _completed(fact: Fact[Demand], proposed: Demand) -> Fact[Demand]:
    known = fact.value
    demand = replace(
        known, approver=known.approver or proposed.approver, reason=known.reason or proposed.reason
    )
    if demand == known:
        return fact
    return replace(fact, value=demand, basis=Basis.MODEL, certainty=MODEL_ALONE)


def _raises_demand(sentence: Sentence, voices: Voices) -> bool:
    demanding = _DEMANDING.search(sentence.words)
    return bool(
        demanding
        and voices.is_ours(sentence, demanding.end())
        and not _NOT_DONE.search(sentence.words[: demanding.start()])
    )


def _approver(demand: Demand, record: list[Sentence]) -> str:
    """A person's name, in a clause that speaks of approval and does not deny it."""
    clauses = [clause for each in record for clause in re.split(r";|\bbut\b", each.words)]
    for name in names_in(demand.approver):
        for clause in clauses:
            approving = _APPROVING.search(clause)
            if approving and _names(clause, name) and not _is_denied(clause, approving):
                return name
    return ""


def _names(clause: str, name: str) -> bool:
    """Whoever a demand went to did not approve it."""
    addressed = re.search(rf"\b(?:to|attn\.?|cc)\s+(?:\S+\s+)?{re.escape(name)}", clause)
    return any(contains(found, name) for found in names_in(clause)) and not addressed


def _is_denied(clause: str, approving: re.Match[str]) -> bool:
    words = clause[: approving.start()].split()[-4:] + clause[approving.start() :].split()[:4]
    near = " ".join(words)
    return bool(_WITHHELD.search(near) or re.search(r"\b(?:await|pending|without|ask)", near, re.I))


def _reason(demand: Demand, record: list[Sentence]) -> str:
    """Most of its words must follow a word that introduces a reason."""
    wanted = set(re.findall(r"\w+", demand.reason.casefold()))
    if len(wanted) < 2 or any(_LEFT_BLANK.search(each.words) for each in record):
        return ""
    for sentence in record:
        if lead_in := _GIVES_REASON.search(sentence.words):
            given = set(re.findall(r"\w+", sentence.words[lead_in.start() :].casefold()))
            if len(wanted & given) >= _SHARE_OF_REASON * len(wanted):
                return demand.reason
    return ""
