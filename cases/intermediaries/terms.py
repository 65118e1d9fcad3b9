"""Plain terms: one agreement, for every booking and property. Others have pages of their own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User

from cases.agreements.versions import propose, put_in_force, visible_versions
from cases.intermediaries.entries import LONGEST_SOURCE, TermsEntry
from cases.models import AgreementVersion, Intermediary
from cases.models.agreement import Answer, Terms
from ladder.values import CommissionBase, CommissionRate

# The reference of an agreement that was typed in, not uploaded.
TYPED_IN = "TERMS"


@dataclass(frozen=True)
class TermsOnFile:
    """An intermediary's standing versions, in the order of confirmation."""

    versions: Sequence[AgreementVersion] = ()

    @property
    def complication(self) -> str:
        """Why one row cannot hold them, if it cannot."""
        terms = [version.terms for version in self.versions]
        if len({version.agreement_id for version in self.versions}) > 1:
            return "Several agreements"
        if any(each.starts_on or each.ends_on for each in terms):
            return "Terms with dates"
        return "Terms for named properties" if any(each.properties for each in terms) else ""

    @property
    def in_force(self) -> AgreementVersion | None:
        return self.versions[-1] if self.versions and not self.complication else None

    @cached_property
    def entry(self) -> TermsEntry | None:
        if not (version := self.in_force):
            return None
        terms, rate = version.terms, version.terms.rate
        return TermsEntry.model_validate(
            {
                "source": _source_of(version),
                "commission": terms.commission_term.value,
                "commission_rate": rate and rate.per_cent,
                "commission_base": rate and rate.base,
                "pass_through_window": terms.pass_through_window.value,
                "claim_window": terms.claim_window.value,
            }
        )


def terms_on_file(
    intermediaries: Iterable[Intermediary], seen_by: User | None = None
) -> dict[int, TermsOnFile]:
    ids = [each.pk for each in intermediaries]
    standing = AgreementVersion.objects.standing().filter(agreement__intermediary__in=ids)
    if seen_by:
        standing &= visible_versions(seen_by)
    standing = standing.select_related("agreement").prefetch_related("papers")
    versions = defaultdict(list)
    for version in standing.order_by("confirmed_at", "pk"):
        versions[version.agreement.intermediary_id].append(version)
    return {pk: TermsOnFile(versions[pk]) for pk in ids}


def set_terms(
    intermediary: Intermediary, on_file: TermsOnFile, entry: TermsEntry, actor: User | None
) -> bool:
    """Confirm a new version, unless it would say the same. Returns whether it did."""
    before, previous = on_file.entry, on_file.in_force
    wanted = (before or TermsEntry()).model_copy(update=entry.given())
    values, cited = _values(wanted), _parts(before.source) if before else []
    is_new_source = any(part not in cited for part in _parts(wanted.source))
    is_same = before is not None and values == _values(before)
    if is_same and not is_new_source:
        return False
    answers: dict[str, Any] = {}
    for name, value in values.items():
        answer = getattr(previous.terms if previous else Terms(), name)
        if answer.value != value:
            # The source on file can complete the terms, but cannot prove a change to one.
            answer = Answer(value, note=wanted.source if is_new_source or not answer.value else "")
        elif is_same or not previous:
            answer = replace(answer, note=wanted.source)
        answers[name] = answer
    reference = previous.agreement.reference if previous else TYPED_IN
    version = propose(intermediary=intermediary, reference=reference, entry=None, actor=actor)
    if previous:
        version.papers.set(previous.papers.all())
    put_in_force(version, Terms(**answers), actor)
    return True


def _values(entry: TermsEntry) -> dict[str, Any]:
    per_cent, base = entry.commission_rate, entry.commission_base or CommissionBase.REFUND
    return {
        "commission_term": entry.commission,
        "commission_rate": None if per_cent is None else CommissionRate(per_cent, base),
        "pass_through_window": entry.pass_through_window,
        "claim_window": entry.claim_window,
    }


def _parts(source: str) -> list[str]:
    return [part.strip() for part in source.split(";") if part.strip()]


def _source_of(version: AgreementVersion) -> str:
    answers = (*version.terms.answers.values(), version.terms.commission_rate)
    papers: dict[int | None, str] = {paper.pk: paper.name for paper in version.papers.all()}
    sources = (part for each in answers for part in _parts(each.note or papers.get(each.paper, "")))
    return "; ".join(dict.fromkeys(sources))[:LONGEST_SOURCE]
