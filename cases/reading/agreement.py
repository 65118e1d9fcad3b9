"""A whole agreement: the terms that the readers propose, and the clauses for a person to judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from cases.reading.builtin.terms import read_terms
from cases.reading.classifier import classifier
from cases.reading.document import Document, Sentence
from cases.reading.model.proposals import proposed_facts
from cases.reading.recheck import recheck
from cases.reading.running_text import sentences_of, unpaged
from cases.values.mentions.dates import date_mentions
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_ROUTE
from ladder.facts import Basis, Facts, Quote, StoredAsJson
from ladder.kinds import Kind, Part
from ladder.periods import Period
from ladder.values import CommissionTerm

MOST_CLAUSES = 6
# A clause's number, such as "7D.1", can pass for a period.
_FEWEST_WORDS = 3
_WINDOW_LABELS = {kinds.PASS_THROUGH_WINDOW: "guest-payment", kinds.CLAIM_WINDOW: "claim"}
_TITLE_LINES = 5
# A title, which "as amended" and "Any amendment must be signed" are not.
_AMENDMENT = re.compile(
    r"^\W*(?:(?!any |no |an |each )\w+ ){0,2}(?:amendment|addendum|variation|side letter)\b"
    r"|\b(?:agreement|contract)\W+(?:amendment|addendum)\b",
    re.I,
)
# "The agreement effective 1 May" dates what is amended.
_STARTS = re.compile(
    r"(?<!agreement )\b(?:on or after|on and after|from|as of|effective(?: on| date:?)?"
    r"|(?:effect|force) on) (?:the )?$",
    re.I,
)


@dataclass(frozen=True)
class Suggestion:
    """`clauses` come likeliest first. A value, if the readers are sure, is the first one's."""

    clauses: tuple[Quote, ...] = ()
    value: CommissionTerm | Period | None = None
    model_only: bool = False


@dataclass(frozen=True)
class Amendment:
    """A paper that changes an agreement. It has a first day only if it names exactly one."""

    starts_on: date | None = None


@dataclass(frozen=True)
class Proposal(StoredAsJson):
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    amendment: Amendment | None = None

    def __getitem__(self, kind: Kind[Any]) -> Suggestion:
        return self.suggestions.get(kind.name, Suggestion())


def read_agreement(text: str, reply: str | None = None) -> Proposal:
    """`reply` is the content of the model's reply about `candidate_clauses(text)`."""
    reading = _Reading(text)
    facts = reading.rechecked(reply)
    suggestions = {kind.name: reading.suggest(kind, facts) for kind in kinds.TERMS}
    return Proposal(suggestions, _amendment(reading.shortlist.text))


def candidate_clauses(text: str) -> Document:
    """All that the model is shown of an agreement."""
    return _Reading(text).shortlist


def agreement_facts(text: str) -> Facts:
    """The terms as the ladder takes them, doubts included, for an agreement added to one case."""
    reading = _Reading(text)
    facts = reading.rechecked()
    return Facts(
        tuple(
            replace(fact, quote=reading.as_written(fact.quote))
            for fact in facts.stated
            if fact.kind in kinds.TERMS and fact.quote
        ),
        tuple(
            replace(doubt, quote=doubt.quote and reading.as_written(doubt.quote))
            for doubt in facts.doubts
            if doubt.kind in kinds.TERMS
        ),
    )


class _Reading:
    def __init__(self, text: str) -> None:
        self._text = text
        running = unpaged(text)
        sentences = list(sentences_of(running, Part.TERMS))
        self._built_in = read_terms(sentences)
        self._ranked = {kind: _likeliest(kind, sentences) for kind in kinds.TERMS}
        wanted = {quote for kind in kinds.TERMS for quote in self._clauses(kind, self._built_in)}
        kept = (sentence for sentence in sentences if sentence.quote in wanted)
        self.shortlist = Document(
            running, tuple(replace(each, number=at) for at, each in enumerate(kept, start=1))
        )

    def rechecked(self, reply: str | None = None) -> Facts:
        proposed = None if reply is None else proposed_facts(reply, self.shortlist)
        return recheck(self.shortlist, self._built_in, proposed)

    def suggest(self, kind: Kind[Any], facts: Facts) -> Suggestion:
        found = self._clauses(kind, facts)
        best = max(facts.of(kind), key=lambda fact: fact.certainty, default=None)
        # A second clause, even an unread one, may hold a condition that a person has to weigh.
        if best is None or facts.agreed(kind) is None or best.certainty < SURE_ENOUGH_TO_ROUTE:
            return Suggestion(tuple(map(self.as_written, _to_judge(kind, found))))
        clauses = tuple(map(self.as_written, found))
        return Suggestion(clauses, best.value, model_only=best.basis is Basis.MODEL)

    def as_written(self, quote: Quote) -> Quote:
        return replace(quote, text=self._text[quote.start : quote.end])

    def _clauses(self, kind: Kind[Any], facts: Facts) -> list[Quote]:
        """Every clause that a reader cited, made up to a few with the likeliest of the others."""
        stated = sorted(facts.of(kind), key=lambda fact: -fact.certainty)
        doubted = [doubt.quote for doubt in facts.doubts if doubt.kind is kind]
        cited = dict.fromkeys(filter(None, [*(fact.quote for fact in stated), *doubted]))
        return list(dict.fromkeys([*cited, *self._ranked[kind]]))[: max(len(cited), MOST_CLAUSES)]


def _amendment(text: str) -> Amendment | None:
    title = [line for line in text.splitlines() if line.strip()][:_TITLE_LINES]
    if not any(map(_AMENDMENT.search, title)):
        return None
    words = " ".join(text.split())
    days = {
        day
        for mention in date_mentions(words)
        if _STARTS.search(words, max(mention.start - 40, 0), mention.start)
        for day in mention.readings()
    }
    return Amendment(days.pop() if len(days) == 1 else None)


def _to_judge(kind: Kind[Any], clauses: list[Quote]) -> list[Quote]:
    """Beside several clauses on the point, the readers' guesses at others only distract."""
    on_point = [clause for clause in clauses if _chance(kind, " ".join(clause.text.split()))]
    return on_point if len(on_point) > 1 else clauses


def _likeliest(kind: Kind[Any], sentences: Sequence[Sentence]) -> list[Quote]:
    chances = {sentence.quote: _chance(kind, sentence.words) for sentence in sentences}
    return sorted(filter(chances.get, chances), key=lambda quote: -chances[quote])[:MOST_CLAUSES]


def _chance(kind: Kind[Any], words: str) -> float:
    """Zero for a sentence that could not be this term's clause at all."""
    if kind in _WINDOW_LABELS:
        if len(words.split()) < _FEWEST_WORDS or not periods_in(words):
            return 0
        return classifier("windows").classify(words)[_WINDOW_LABELS[kind]]
    senses = classifier("commission").vocabulary.senses_in(words)
    if "commission" not in senses or not senses & {"cancellation", "refund"}:
        return 0
    return 1 - classifier("commission").classify(words)["silent"]
