"""Keeping sources and cases in step with the lines that are current."""

from collections.abc import Collection, Iterable

from django.db.models import F, Max
from django.utils import timezone

from cases import bulk
from cases.imports.models import Contents, Line, Says
from cases.models import Assignment, Case, Event, Source
from cases.services.particulars import refresh_all
from ladder import kinds
from ladder.facts import Fact, Facts

SOURCE_TYPES = {
    Contents.REGISTER.value: Source.Type.REGISTER_ROW,
    Contents.REMITTANCES.value: Source.Type.REMITTANCE_ROW,
    Contents.STATEMENT.value: Source.Type.STATEMENT_LINE,
}

DENIAL = Facts((Fact(kinds.MONEY_LEFT, False),))


def new_source(line: Line, facts: Facts) -> Source:
    return Source(
        case_id=line.case_id,
        type=SOURCE_TYPES[line.contents],
        label=str(line),
        facts=facts.to_json(),
        original_id=line.file.original_id,
    )


def save_sources(lines: Iterable[Line]) -> None:
    """Store the sources that were made for these lines, so that the lines can be saved."""
    made = [
        source
        for line in lines
        for name in ("source", "denial")
        if (source := line._state.fields_cache.get(name)) and source.pk is None
    ]
    bulk.insert(made)


def align_sources(case_ids: Collection[int]) -> None:
    """Let the sources of these cases' current lines stand, and retract those of the rest.

    A row's word that nothing had left ends when a remittance is imported after it.
    """
    lines = Line.objects.current().filter(case__in=case_ids)
    remittances = lines.filter(contents=Contents.REMITTANCES, says=Says.PAID)
    remitted = dict(remittances.values_list("case").annotate(Max("source")))
    wanted = set()
    for case_id, source_id, denial_id in lines.values_list("case", "source", "denial"):
        wanted.add(source_id)
        if denial_id and denial_id > remitted.get(case_id, 0):
            wanted.add(denial_id)
    wanted.discard(None)
    rows = Source.objects.filter(case__in=case_ids, type__in=SOURCE_TYPES.values())
    rows.filter(retracted_at=None).exclude(pk__in=wanted).update(retracted_at=timezone.now())
    rows.filter(pk__in=wanted).exclude(retracted_at=None).update(retracted_at=None)


def restate(case_ids: Collection[int]) -> None:
    """Follow a change of lines through to the cases' particulars. A withdrawn case returns."""
    align_sources(case_ids)
    withdrawn = Case.with_withdrawn.filter(pk__in=case_ids).exclude(withdrawn_at=None)
    returning = list(withdrawn.values_list("pk", flat=True))
    refresh_all(case_ids)
    rows = Assignment.objects.filter(case__in=returning)
    latest = rows.values("case").annotate(latest=Max("pk")).values("latest")
    rows.filter(pk__in=latest, outcome="").update(closed_at=None)
    Event.objects.bulk_create(
        Event(case_id=case_id, action="case.returned", summary="Returned to the register")
        for case_id in returning
    )


def withdraw(case_ids: Collection[int]) -> None:
    """Take cases off the register. The lines that were matched to them wait for their return."""
    now = timezone.now()
    Line.objects.filter(case__in=case_ids).exclude(contents=Contents.REGISTER).update(
        case=None, source=None, denial=None, waits_because="Its case left the register."
    )
    align_sources(case_ids)
    borrowed = Source.objects.filter(case__in=case_ids, type=Source.Type.OTHER_CASE)
    borrowed.filter(retracted_at=None).update(retracted_at=now)
    Assignment.objects.open().filter(case__in=case_ids).update(closed_at=now)
    Case.objects.filter(pk__in=case_ids).update(
        withdrawn_at=now, repeats=None, version=F("version") + 1
    )
    summary = "Withdrawn from the register, because no standing import lists it"
    Event.objects.bulk_create(
        Event(case_id=case_id, action="case.withdrawn", summary=summary) for case_id in case_ids
    )
