"""RP-1 across the register: an authorisation remitted again to the same intermediary."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Q
from django.utils import timezone

from cases.models import Case, Event, Source
from cases.services.deciding import pool_sources, standing_sources
from ladder import kinds
from ladder.facts import Fact, Facts
from ladder.money import Money
from ladder.periods import spell_date

FINDING = Facts((Fact(kinds.DUPLICATE, True),)).to_json()


@dataclass(frozen=True)
class _Remittance:
    case: Case
    facts: Facts

    @property
    def says_duplicate(self) -> bool:
        return any(self.facts.values(kinds.DUPLICATE))

    @property
    def order(self) -> tuple[date, bool, int]:
        return self.case.remitted_on or date.max, self.says_duplicate, self.case.pk


def review_duplicates(case_ids: Collection[int]) -> set[int]:
    """Bring up to date the findings that involve these cases. Returns the cases that changed."""
    if not (cases := _related(case_ids)):
        return set()
    sources = standing_sources([case.pk for case in cases])
    families = defaultdict(list)
    for case in cases:
        facts = pool_sources([source for source in sources[case.pk] if source.facts != FINDING])
        money_left = facts.agreed(kinds.MONEY_LEFT)
        if case.authorisation_reference and money_left:
            family = (case.property_id, case.intermediary_id, case.authorisation_reference)
            families[family].append(_Remittance(case, facts))
    firsts = {
        later.pk: first
        for (property_id, intermediary_id, _), family in families.items()
        if property_id and intermediary_id
        for later, first in _duplicates(family)
    }
    changed = [
        case for case in cases if case.repeats_id != getattr(firsts.get(case.pk), "pk", None)
    ]
    stale = [each.pk for case in changed for each in sources[case.pk] if each.facts == FINDING]
    Source.objects.filter(pk__in=stale).update(retracted_at=timezone.now())
    for case in changed:
        case.repeats = firsts.get(case.pk)
    Case.objects.bulk_update(changed, ["repeats"])
    Source.objects.bulk_create(
        Source(case=case, type=Source.Type.OTHER_CASE, label=_named(case.repeats), facts=FINDING)
        for case in changed
        if case.repeats
    )
    Event.objects.bulk_create(map(_event, changed))
    return {case.pk for case in changed}


def _related(case_ids: Collection[int]) -> list[Case]:
    """The cases that share an authorisation with another, or did when last reviewed."""
    involved = Case.with_withdrawn.filter(Q(pk__in=case_ids) | Q(repeats__in=case_ids))
    references = set(involved.values_list("authorisation_reference", flat=True)) - {""}
    members = defaultdict(list)
    sharing = Case.objects.filter(Q(authorisation_reference__in=references) | Q(pk__in=case_ids))
    for pk, repeats, *authorisation in sharing.values_list(
        "pk", "repeats", "property", "authorisation_reference"
    ):
        members[tuple(authorisation) if authorisation[1] else pk].append((pk, repeats))
    related = [pk for ids in members.values() for pk, repeats in ids if repeats or len(ids) > 1]
    if not related:
        return []
    locked = Case.objects.select_for_update(no_key=True)
    return list(locked.filter(pk__in=related).order_by("pk"))


def _duplicates(family: Sequence[_Remittance]) -> Iterator[tuple[Case, Case]]:
    """Each later remittance with the first, unless its own file has already said so."""
    ordered = sorted(family, key=lambda remittance: remittance.order)
    for count, later in enumerate(ordered[1:], 2):
        if not (later.says_duplicate or _are_part_payments(ordered[:count])):
            yield later.case, ordered[0].case


def _are_part_payments(remittances: Sequence[_Remittance]) -> bool:
    """Together they come to no more than was authorised, so nothing has been paid twice.

    Each is less than authorised, which the ladder never turns into a claim without a person.
    """
    authorised = remittances[0].facts.agreed(kinds.AUTHORISED)
    amounts: list[Money | None] = [each.facts.agreed(kinds.REMITTED) for each in remittances]
    if authorised is None:
        return False
    known = [each.minor for each in amounts if each and each.currency == authorised.currency]
    return len(known) == len(amounts) and sum(known) <= authorised.minor


def _named(first: Case) -> str:
    day = f", remitted on {spell_date(first.remitted_on)}" if first.remitted_on else ""
    return f"The register: {first}{day}"


def _event(case: Case) -> Event:
    if case.repeats is None:
        summary = "The register no longer holds an earlier remittance of this authorisation"
        return Event(case=case, action="duplicate.dropped", summary=summary)
    summary = f"Found an earlier remittance of this authorisation. {_named(case.repeats)}"
    details = {"case": case.repeats_id}
    return Event(case=case, action="duplicate.found", summary=summary, details=details)
