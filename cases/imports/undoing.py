"""Taking an import back. Each row returns to what the newest remaining import says of it."""

from collections.abc import Collection, Sequence
from datetime import date

from django.db.models import Exists, OuterRef, QuerySet

from cases.imports.lines import match_again, save_lines
from cases.imports.models import Contents, Import, Line, LineQuerySet, Stage
from cases.imports.payments import take_over
from cases.imports.standing import align_sources, restate, withdraw
from cases.models import Case, Event, Source
from cases.services.arrivals import settle_in
from cases.services.desk import lock_cases


def undo_lines(file: Import, lines: Sequence[Line], today: date) -> None:
    """Call it with the register locked, on some of the file's current lines."""
    earlier = _other_lines(file).filter(key__in=[line.key for line in lines])
    heirs = {heir.key: heir for heir in earlier.order_by("pk").prefetch_related("file")}
    for line in lines:
        if heir := heirs.get(line.key):
            heir.is_current = True
            if heir.digest == line.digest:
                take_over(heir, line)
    affected = {line.case_id for line in (*lines, *heirs.values()) if line.case_id}
    lock_cases(affected)
    Line.objects.filter(pk__in=[line.pk for line in lines]).update(is_current=False)
    save_lines(list(heirs.values()))
    Event.objects.bulk_create(_event(file, case_id) for case_id in sorted(affected))
    align_sources(affected)
    if file.contents != Contents.STATEMENT:
        leaving = _unlisted(affected)
        withdraw(leaving)
        restate(affected - leaving)
        affected |= leaving
    affected |= match_again([heir for heir in heirs.values() if heir.is_waiting])
    settle_in(affected, today)


def demanded_cases(file: Import) -> QuerySet[Case]:
    """The cases that undoing would withdraw although a demand on them has been sent."""
    only_here = file.lines.filter(is_current=True, contents=Contents.REGISTER).exclude(
        Exists(_other_lines(file).filter(key=OuterRef("key")))
    )
    return Case.objects.filter(
        _has_source(Source.Type.DEMAND),
        ~_has_source(Source.Type.CASE_FILE),
        pk__in=only_here.values("case"),
    )


def _other_lines(file: Import) -> LineQuerySet:
    standing = Line.objects.filter(file__stage__in=[Stage.APPLYING, Stage.APPLIED])
    return standing.exclude(file=file)


def _unlisted(case_ids: Collection[int]) -> set[int]:
    """Among these cases and their other remittances, those with no register row and no file.

    A further remittance that still has a first one is matched again, and so returns at once.
    """
    cases = Case.objects.filter(pk__in=case_ids)
    refunds = set(
        cases.exclude(authorisation_reference="").values_list("property", "authorisation_reference")
    )
    others = Case.objects.filter(authorisation_reference__in={each for _, each in refunds})
    unlisted = ~_has_source(Source.Type.REGISTER_ROW, Source.Type.CASE_FILE)
    return set(cases.filter(unlisted).values_list("pk", flat=True)) | {
        case.pk
        for case in others.filter(unlisted).exclude(pk__in=case_ids)
        if (case.property_id, case.authorisation_reference) in refunds
    }


def _has_source(*types: Source.Type) -> Exists:
    return Exists(Source.objects.filter(case=OuterRef("pk"), type__in=types, retracted_at=None))


def _event(file: Import, case_id: int) -> Event:
    return Event(
        case_id=case_id,
        actor_id=file.undone_by_id,
        action="import.undone",
        summary=f"Undid the import of {file}",
        note=file.undo_reason,
        details={"import_id": file.pk},
    )
