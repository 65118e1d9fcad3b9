"""A file's text, cut into plain and highlighted stretches."""

from collections.abc import Iterator
from dataclasses import dataclass

from ladder import kinds
from ladder.decision import Decision
from ladder.facts import Facts, Quote

_FINDINGS = (kinds.FLAG, kinds.PROMISE, kinds.DEMAND)


@dataclass(frozen=True)
class Stretch:
    text: str
    start: int = 0
    role: str = ""
    title: str = ""


def highlight(text: str, facts: Facts, decision: Decision) -> list[Stretch]:
    marked: list[tuple[Quote, str, str]] = []
    for quote, role, title in _candidates(facts, decision):
        # A case may have several documents, and a quote belongs to the one that holds it.
        here = text[quote.start : quote.end] == quote.text
        if here and not any(quote.start < q.end and q.start < quote.end for q, _, _ in marked):
            marked.append((quote, role, title))
    stretches, position = [], 0
    for quote, role, title in sorted(marked, key=lambda mark: mark[0].start):
        stretches += [
            Stretch(text[position : quote.start]),
            Stretch(quote.text, quote.start, role, title),
        ]
        position = quote.end
    return [*stretches, Stretch(text[position:])]


def _candidates(facts: Facts, decision: Decision) -> Iterator[tuple[Quote, str, str]]:
    """Most important first, as the first claim on a sentence wins."""
    if decision.evidence_quote:
        yield decision.evidence_quote, "decides", "This sentence settles the state"
    for doubt in facts.doubts:
        if doubt.quote:
            yield doubt.quote, "doubt", str(doubt.reason)
    used = {name for step in decision.trace for name in step.kinds} | {kinds.CLAIM_WINDOW.name}
    for fact in sorted(facts.stated, key=lambda fact: fact.kind not in _FINDINGS):
        title = fact.kind.label.capitalize()
        if fact.quote and fact.kind in _FINDINGS:
            yield fact.quote, "finding", f"{title}: {fact}" if fact.kind is kinds.FLAG else title
        elif fact.quote and fact.kind.name in used:
            yield fact.quote, "used", f"{title}: {fact}"
