"""What a version's page opens with: its saved terms, or else what its papers propose."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import QuerySet

from cases.models import AgreementVersion, Paper
from cases.models.agreement import Answer, Terms
from cases.reading.agreement import Amendment, Proposal
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Quote
from ladder.kinds import Kind
from ladder.periods import Period
from ladder.values import CommissionBase, CommissionRate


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
    first_day = amendment.starts_on if amendment else None
    standing = visible.filter(agreement=version.agreement_id, status=version.Status.CONFIRMED)
    amends = _in_force(standing, first_day or date.max)
    rate = _rate(readings, amends.terms if amends else Terms())
    if not (amendment and amends):
        terms = Terms(starts_on=first_day, commission_rate=rate)
        return Proposed(papers, answers, terms, amendment)
    for kind, earlier in amends.terms.answers.items():
        clauses = (clause for each in readings.values() for clause in each[kind].clauses)
        if not answers[kind] and all(_sets_other_window(kind, each, answers) for each in clauses):
            answers[kind] = earlier
    papers += (paper for paper in _papers(amends) if paper not in papers)
    terms = replace(amends.terms, starts_on=first_day, commission_rate=rate)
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


def _rate(readings: dict[int, Proposal], on_file: Terms) -> Answer:
    """The rate on file stands unless the papers state one. Only a model tells a rate's base."""
    read = _read_answer(kinds.COMMISSION_RATE, readings)
    match read and read.value, on_file.rate:
        case CommissionRate(per_cent, CommissionBase.REFUND), CommissionRate(_, base) if read:
            return replace(read, value=CommissionRate(per_cent, base))
    return read or on_file.commission_rate


def _sets_other_window(
    kind: Kind[Any], clause: Quote, answers: dict[Kind[Any], Answer | None]
) -> bool:
    """Any clause with a period is a candidate for both windows, even once it is read as one."""
    return kind.holds is Period and any(
        answer and answer.quote == clause and periods_in(clause.text) == [answer.value]
        for answer in answers.values()
    )


def _in_force(versions: Iterable[AgreementVersion], day: date) -> AgreementVersion | None:
    """The one that started last, and by preference covers every property."""
    return max(
        (each for each in versions if (each.terms.starts_on or date.min) <= day),
        key=lambda each: (each.terms.starts_on or date.min, not each.terms.properties, each.pk),
        default=None,
    )
