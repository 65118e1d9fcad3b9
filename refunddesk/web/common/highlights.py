"""A file's text, cut into plain and highlighted stretches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cases.models import Determination, Reading, Source
from cases.reading.recheck.places import overlap
from ladder import kinds
from ladder.decision import Decision
from ladder.facts import Facts, Quote

_FINDINGS = (kinds.FLAG, kinds.PROMISE, kinds.DEMAND)


@dataclass(frozen=True)
class Mark:
    quote: Quote
    role: str
    title: str
    anchor: str = ""


@dataclass(frozen=True)
class Stretch:
    text: str
    mark: Mark | None = None


def highlighted(
    sources: Iterable[Source], determination: Determination
) -> list[tuple[Reading, list[Stretch]]]:
    marks = list(_candidates(determination.facts, determination.decision))
    return [(each.reading, cut(each.reading.text, marks)) for each in sources if each.reading]


def holds(text: str, quote: Quote) -> bool:
    """A case may have several documents, and a quote belongs to the one that holds it."""
    return text[quote.start : quote.end] == quote.text


def cut(text: str, marks: Iterable[Mark]) -> list[Stretch]:
    """Give the most important marks first, as the first claim on a sentence wins."""
    kept: list[Mark] = []
    for mark in marks:
        if holds(text, mark.quote) and not any(overlap(mark.quote, each.quote) for each in kept):
            kept.append(mark)
    stretches, position = [], 0
    for mark in sorted(kept, key=lambda mark: mark.quote.start):
        stretches += [Stretch(text[position : mark.quote.start]), Stretch(mark.quote.text, mark)]
        position = mark.quote.end
    return [*stretches, Stretch(text[position:])]


def _candidates(facts: Facts, decision: Decision) -> Iterator[Mark]:
    if decision.evidence_quote:
        yield Mark(decision.evidence_quote, "decides", "This sentence decides the state", "decides")
    for doubt in facts.doubts:
        if doubt.quote:
            yield Mark(doubt.quote, "doubt", str(doubt.reason))
    used = {name for step in decision.trace for name in step.kinds} | {kinds.CLAIM_WINDOW.name}
    for fact in sorted(facts.stated, key=lambda fact: fact.kind not in _FINDINGS):
        title = fact.kind.label.capitalize()
        told = f"{title}: {fact}"
        if fact.quote and fact.kind in _FINDINGS:
            yield Mark(fact.quote, "finding", told if fact.kind is kinds.FLAG else title)
        elif fact.quote and fact.kind.name in used:
            yield Mark(fact.quote, "used", told)
