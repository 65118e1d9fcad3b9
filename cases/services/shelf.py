"""The confirmed versions of agreements, fetched once for a whole batch of cases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from cases.models import AgreementVersion, Case
from cases.models.agreement import Terms
from ladder.agreements import Version

# By intermediary, in the order of confirmation.
Shelf = Mapping[int | None, Sequence[Version]]


def shelf_for(cases: Iterable[Case]) -> Shelf:
    versions = (
        AgreementVersion.objects.standing()
        .filter(agreement__intermediary__in={case.intermediary_id for case in cases} - {None})
        .select_related("agreement")
    )
    shelf: dict[int | None, list[Version]] = defaultdict(list)
    for version in versions.order_by("confirmed_at", "pk"):
        shelf[version.agreement.intermediary_id].append(shelved(version, version.terms))
    return shelf


def shelved(version: AgreementVersion, terms: Terms) -> Version:
    return Version(
        version.agreement_id,
        terms.as_facts(version.pk),
        terms.starts_on or date.min,
        terms.ends_on or date.max,
        frozenset(terms.properties),
    )
