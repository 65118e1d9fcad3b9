"""Intermediaries' confirmed terms and profiles, fetched once for a whole batch of cases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from cases.models import AgreementVersion, Case, Profile
from cases.models.agreement import Terms
from ladder import kinds
from ladder.agreements import Version
from ladder.facts import Basis, Fact
from ladder.values import Pricing


@dataclass(frozen=True)
class TermsOnFile:
    """`versions` are by intermediary, in the order of confirmation."""

    versions: Mapping[int | None, Sequence[Version]]
    profiles: Mapping[tuple[int | None, int | None], Profile]

    def profile_facts(self, case: Case) -> Iterator[Fact[Any]]:
        """The property's exception answers first."""
        keys = ((case.intermediary_id, case.property_id), (case.intermediary_id, None))
        profiles = [self.profiles[key] for key in keys if key in self.profiles]
        if pricing := [each.pricing for each in profiles if each.pricing]:
            yield Fact(kinds.PRICING, Pricing(pricing[0]), basis=Basis.PERSON)
        confirms = [each.confirms_payments for each in profiles]
        if next((answer for answer in confirms if answer is not None), None) is False:
            yield Fact(kinds.CONFIRMS_PAYMENTS, False, basis=Basis.PERSON)


def terms_on_file(cases: Iterable[Case]) -> TermsOnFile:
    intermediaries = {case.intermediary_id for case in cases} - {None}
    confirmed = AgreementVersion.objects.standing().filter(
        agreement__intermediary__in=intermediaries
    )
    versions: dict[int | None, list[Version]] = defaultdict(list)
    for version in confirmed.select_related("agreement").order_by("confirmed_at", "pk"):
        versions[version.agreement.intermediary_id].append(as_version(version, version.terms))
    profiles = Profile.objects.filter(intermediary__in=intermediaries)
    return TermsOnFile(
        versions, {(each.intermediary_id, each.property_id): each for each in profiles}
    )


def as_version(version: AgreementVersion, terms: Terms) -> Version:
    return Version(
        version.agreement_id,
        terms.as_facts(version.pk),
        terms.starts_on or date.min,
        terms.ends_on or date.max,
        frozenset(terms.properties),
    )
