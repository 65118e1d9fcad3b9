"""What a version's page opens with: its saved terms, or else what its papers propose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import QuerySet

from cases.models import AgreementVersion, Paper
from cases.models.agreement import Answer, Terms
from cases.reading.agreement import Amendment, Proposal
from ladder import kinds
from ladder.kinds import Kind


@dataclass(frozen=True)
class Proposed:
    """An answer of None is for a supervisor to judge. The rate and the scope are in `terms`."""

    papers: Sequence[Paper]
    answers: dict[Kind[Any], Answer | None]
    terms: Terms
    amendment: Amendment | None = None
    amends: AgreementVersion | None = None


def proposed(version: AgreementVersion, visible: QuerySet[AgreementVersion]) -> Proposed:
    """An amendment takes what it does not mention from the version that it amends."""
    papers = _papers(version)
    if version.terms_json:
        return Proposed(papers, dict(version.terms.answers), version.terms)
    readings = {paper.pk: Proposal.from_json(paper.proposal) for paper in papers}
    answers = {kind: _read_answer(kind, readings) for kind in kinds.TERMS}
    amendment = next((each.amendment for each in readings.values() if each.amendment), None)
    if amendment is None:
        return Proposed(papers, answers, Terms())
    standing = visible.filter(agreement=version.agreement_id, status=version.Status.CONFIRMED)
    if not (amends := _in_force(standing, amendment.starts_on or date.max)):
        return Proposed(papers, answers, Terms(starts_on=amendment.starts_on), amendment)
    understood = {answer.quote for answer in answers.values() if answer}
    for kind, earlier in amends.terms.answers.items():
        clauses = {clause for each in readings.values() for clause in each[kind].clauses}
        if not answers[kind] and clauses <= understood:
            answers[kind] = earlier
    papers += (paper for paper in _papers(amends) if paper not in papers)
    terms = replace(amends.terms, starts_on=amendment.starts_on)
    return Proposed(papers, answers, terms, amendment, amends)


def _papers(version: AgreementVersion) -> list[Paper]:
    papers = version.papers.select_related("call").defer("call__text", "call__raw_reply")
    return list(papers.order_by("pk"))


def _read_answer(kind: Kind[Any], readings: dict[int, Proposal]) -> Answer | None:
    """What the readers propose, unless they propose nothing or the papers differ."""
    answers = {
        suggestion.value: Answer(suggestion.value, paper, suggestion.clauses[0])
        for paper, reading in readings.items()
        if (suggestion := reading[kind]).value
    }
    return next(iter(answers.values())) if len(answers) == 1 else None


def _in_force(versions: Iterable[AgreementVersion], day: date) -> AgreementVersion | None:
    """The one that started last, and by preference covers every property."""
    return max(
        (each for each in versions if (each.terms.starts_on or date.min) <= day),
        key=lambda each: (each.terms.starts_on or date.min, not each.terms.properties, each.pk),
        default=None,
    )
