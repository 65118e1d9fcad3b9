"""An agreement's papers with their clauses marked, and each term's candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cases.agreements.proposed import Proposed
from cases.models import Paper
from cases.models.agreement import Answer
from cases.reading.agreement import Proposal
from ladder import kinds
from ladder.facts import Quote
from ladder.kinds import Kind
from refunddesk.web.common.highlights import Mark, Stretch, cut

QUESTIONS: dict[Kind[Any], tuple[str, str]] = {
    kinds.COMMISSION_TERM: ("Commission", "When a guest cancels, what becomes of it?"),
    kinds.COMMISSION_RATE: ("Commission rate", "For files that state no commission"),
    kinds.PASS_THROUGH_WINDOW: (
        "Time to pay the guest",
        "How long has the intermediary, from our remittance?",
    ),
    kinds.CLAIM_WINDOW: ("Time to claim", "How long have we, from our remittance?"),
}


def anchor(paper: int | None, quote: Quote | None) -> str:
    return f"clause-{paper}-{quote.start}" if quote else f"paper-{paper}"


@dataclass(frozen=True)
class Clause:
    """With no quote, it stands for the paper as a whole."""

    paper: Paper
    quote: Quote | None = None
    model_only: bool = False
    unaccounted: str = ""

    @property
    def anchor(self) -> str:
        return anchor(self.paper.pk, self.quote)

    @property
    def key(self) -> str:
        return f"{self.anchor}-{self.quote.end}" if self.quote else self.anchor

    def is_source_of(self, answer: Answer) -> bool:
        return (self.paper.pk, self.quote) == (answer.paper, answer.quote)


def clauses_for(kind: Kind[Any], papers: Sequence[Paper], answer: Answer | None) -> list[Clause]:
    """The answer's own source first, then the readers' candidates, then whole papers."""
    clauses = []
    for paper in papers:
        suggestion = Proposal.from_json(paper.proposal)[kind]
        for quote in suggestion.clauses[:1]:
            clauses.append(Clause(paper, quote, suggestion.model_only, suggestion.unaccounted))
        clauses += (Clause(paper, quote) for quote in suggestion.clauses[1:])
    clauses += map(Clause, papers)
    if answer is None:
        return clauses
    if not any(clause.is_source_of(answer) for clause in clauses):
        clauses += (Clause(paper, answer.quote) for paper in papers if paper.pk == answer.paper)
    return sorted(clauses, key=lambda clause: not clause.is_source_of(answer))


@dataclass(frozen=True)
class Term:
    """`answer` is None while nobody has given or proposed one."""

    title: str
    answer: Answer | None
    clauses: list[Clause]

    @property
    def source(self) -> Clause | None:
        given = self.answer
        return next((each for each in self.clauses if given and each.is_source_of(given)), None)


def term_of(kind: Kind[Any], answer: Answer | None, papers: Sequence[Paper]) -> Term:
    return Term(QUESTIONS[kind][0], answer, clauses_for(kind, papers, answer))


def terms_of(proposed: Proposed) -> Iterator[Term]:
    """The rate is optional, so it is a term only where there is one."""
    answers = proposed.answers
    if proposed.terms.rate:
        answers = answers | {kinds.COMMISSION_RATE: proposed.terms.commission_rate}
    return (term_of(kind, answers[kind], proposed.papers) for kind in QUESTIONS if kind in answers)


def marked(paper: Paper, terms: Sequence[Term], *, candidates: bool) -> list[Stretch]:
    ranked = [(term, term.source, "decides") for term in terms]
    if candidates:
        ranked += [(term, clause, "used") for term in terms for clause in term.clauses]
    marks = (
        Mark(clause.quote, role, term.title, clause.anchor)
        for term, clause, role in ranked
        if clause and clause.quote and clause.paper == paper
    )
    return cut(paper.text, marks)
