"""A whole agreement: the terms that the readers propose, and the clauses for a person to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import accumulate, islice
from typing import Any

from cases.reading.builtin.terms import read_whole_terms
from cases.reading.builtin.terms.accounting import is_surely_a_rider
from cases.reading.builtin.terms.findings import EVEN
from cases.reading.builtin.terms.windows import LABELS
from cases.reading.classifier import classifier
from cases.reading.document import Document, Sentence
from cases.reading.language import language_name, language_of
from cases.reading.model.proposals import proposed_facts
from cases.reading.recheck import recheck
from cases.reading.running_text import sentences_of, unpaged
from cases.values.languages import LANGUAGES
from cases.values.mentions.dates import date_mentions
from cases.values.mentions.percentages import percentages_in
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_ROUTE
from ladder.facts import Basis, Doubt, Facts, Quote, StoredAsJson
from ladder.kinds import Kind, Part
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.values import CommissionRate, CommissionTerm

PROPOSED_TERMS: tuple[Kind[Any], ...] = (*kinds.TERMS, kinds.COMMISSION_RATE)
# A supervisor may well confirm what is proposed, so a doubtful value is left for them to find.
_SURE_ENOUGH_TO_PROPOSE = 0.8
MOST_CLAUSES = 6
_MOST_DOUBTED = 3
# Of an agreement whose clauses cannot be ranked, the model is shown this many characters.
MOST_SHOWN = 60_000
# A clause's number, such as "7D.1", can pass for a period.
_FEWEST_WORDS = 3
_TITLE_LINES = 5
_WORDS_BEFORE_A_DATE = 8


@dataclass(frozen=True)
class Suggestion:
    """`clauses` come likeliest first. A value, if the readers are sure, is the first one's.

    `unaccounted` are words that may qualify that value.
    """

    clauses: tuple[Quote, ...] = ()
    value: CommissionTerm | CommissionRate | Period | None = None
    model_only: bool = False
    unaccounted: str = ""


@dataclass(frozen=True)
class Amendment:
    """A paper that changes an agreement. It has a first day only if it names exactly one."""

    starts_on: date | None = None


@dataclass(frozen=True)
class Proposal(StoredAsJson):
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    amendment: Amendment | None = None
    language: str | None = None

    def __getitem__(self, kind: Kind[Any]) -> Suggestion:
        return self.suggestions.get(kind.name, Suggestion())

    @property
    def language_name(self) -> str:
        return language_name(self.language) if self.language else ""

    @property
    def is_in_another_language(self) -> bool:
        return not _can_read(self.language)

    @property
    def is_worth_a_model(self) -> bool:
        return self.is_in_another_language or any(self[kind].clauses for kind in PROPOSED_TERMS)


def read_agreement(text: str, reply: str | None = None) -> Proposal:
    """`reply` is the content of the model's reply about `candidate_clauses(text)`."""
    reading = _Reading(text)
    facts = reading.rechecked(reply)
    suggestions = {kind.name: reading.suggest(kind, facts) for kind in PROPOSED_TERMS}
    amendment = _amendment(reading.shortlist.text) if _can_read(reading.language) else None
    return Proposal(suggestions, amendment, reading.language)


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
        self.language = language_of(text)
        running = unpaged(text)
        sentences = list(sentences_of(running, Part.TERMS))
        readable = sentences if _can_read(self.language) else []
        self._built_in = read_whole_terms(readable)
        self._ranked = {kind: _likeliest(kind, readable) for kind in PROPOSED_TERMS}
        wanted = {quote for kind in PROPOSED_TERMS for quote in self._clauses(kind, self._built_in)}
        shown = [each for each in readable if each.quote in wanted] if readable else sentences
        lengths = accumulate(len(each.quote.text) for each in shown)
        kept = (each for each, length in zip(shown, lengths, strict=True) if length <= MOST_SHOWN)
        numbered = tuple(replace(each, number=at) for at, each in enumerate(kept, start=1))
        self.shortlist = Document(running, numbered, _language_doubts(self.language))

    def rechecked(self, reply: str | None = None) -> Facts:
        if reply is None:
            return recheck(self.shortlist, self._built_in)
        proposed = proposed_facts(reply, self.shortlist)
        return recheck(self.shortlist, _with_bases(self._built_in, proposed), proposed)

    def suggest(self, kind: Kind[Any], facts: Facts) -> Suggestion:
        clauses = tuple(map(self.as_written, self._clauses(kind, facts)))
        best = max(facts.of(kind), key=lambda fact: fact.certainty, default=None)
        # A second clause, even an unread one, may hold a condition that a person has to weigh.
        if best is None or facts.agreed(kind) is None or best.certainty < _SURE_ENOUGH_TO_PROPOSE:
            return Suggestion(clauses)
        remarks = (
            doubt.detail
            for doubt in facts.doubts
            if doubt.kind is kind and doubt.cause is Cause.UNACCOUNTED
        )
        remark = next(remarks, "")
        # A period with a condition is still that period, but commission may go either way.
        if kind is kinds.COMMISSION_TERM and is_surely_a_rider(remark):
            return Suggestion(clauses, unaccounted=remark)
        return Suggestion(clauses, best.value, best.basis is Basis.MODEL, remark)

    def as_written(self, quote: Quote) -> Quote:
        return replace(quote, text=self._text[quote.start : quote.end])

    def _clauses(self, kind: Kind[Any], facts: Facts) -> list[Quote]:
        """The clauses that a reader cited, and then the likeliest of the others."""
        stated = sorted(facts.of(kind), key=lambda fact: -fact.certainty)
        doubted = [doubt.quote for doubt in facts.doubts if doubt.kind is kind]
        cited = filter(None, [*(fact.quote for fact in stated), *doubted[:_MOST_DOUBTED]])
        return list(dict.fromkeys([*cited, *self._ranked[kind]]))


def _with_bases(built_in: Facts, proposed: Facts) -> Facts:
    """Only a model tells a rate's base, so the same per cent is no disagreement."""
    rates = {CommissionRate(rate.per_cent): rate for rate in proposed.values(kinds.COMMISSION_RATE)}
    stated = (replace(fact, value=rates.get(fact.value, fact.value)) for fact in built_in.stated)
    return Facts(tuple(stated), built_in.doubts)


def _can_read(language: str | None) -> bool:
    """A text too short to tell its language by is given a try."""
    return language is None or language in LANGUAGES


def _language_doubts(language: str | None) -> tuple[Doubt, ...]:
    """They tell the recheck to hold the model to figures, since we do not know the words."""
    if language is None or _can_read(language):
        return ()
    return (Doubt(Cause.OTHER_LANGUAGE, detail=language_name(language)),)


def _amendment(text: str) -> Amendment | None:
    title = islice(filter(str.strip, text.splitlines()), _TITLE_LINES)
    if all(
        classifier("titles").classify(line)["amendment"] < SURE_ENOUGH_TO_ROUTE for line in title
    ):
        return None
    days = {day for each in sentences_of(text, Part.TERMS) for day in _first_days(each.words)}
    return Amendment(days.pop() if len(days) == 1 else None)


def _first_days(line: str) -> Iterator[date]:
    since = 0
    for mention in date_mentions(line):
        lead_in = " ".join(line[since : mention.start].split()[-_WORDS_BEFORE_A_DATE:])
        if classifier("dates").classify(lead_in)["first-day"] >= SURE_ENOUGH_TO_ROUTE:
            yield from mention.readings()
        since = mention.end


def _likeliest(kind: Kind[Any], sentences: Sequence[Sentence]) -> list[Quote]:
    chances = {sentence.quote: _chance(kind, sentence.words) for sentence in sentences}
    return sorted(filter(chances.get, chances), key=lambda quote: -chances[quote])[:MOST_CLAUSES]


def _chance(kind: Kind[Any], words: str) -> float:
    """Zero for a sentence that could not be this term's clause at all."""
    if kind is kinds.COMMISSION_TERM:
        on_point = 1 - classifier("commission").classify(words)["silent"]
        senses = classifier("commission").vocabulary.senses_in(words)
        # However it is drafted, a sentence that names both is worth a supervisor's look.
        if "commission" in senses and senses & {"cancellation", "refund"}:
            return 1 + on_point
        return on_point if on_point >= EVEN else 0
    if kind is kinds.COMMISSION_RATE:
        return classifier("rates").classify(words)["commission"] if percentages_in(words) else 0
    if len(words.split()) < _FEWEST_WORDS or not periods_in(words):
        return 0
    return classifier("windows").classify(words)[LABELS[kind]]
