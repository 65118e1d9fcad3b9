"""Making one case of two that are the same refund, written in two ways."""

from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import require_supervisor
from cases.errors import Refused
from cases.history import record, require_reason
from cases.imports.choices import choose
from cases.models import Case, Revision, Source
from cases.models.imports import Contents, Line
from cases.register.bookings.observations import CHOICE, DERIVED
from cases.register.bookings.rebuilding import rebuild
from cases.register.bookings.storing import withdraw
from cases.register.identity import refresh_identity
from cases.register.locks import lock_cases, lock_register
from ladder.booking.lines import Choice
from ladder.booking.pairing import differ


@transaction.atomic
def merge_cases(*, case: Case, into: Case, actor: User, today: date, reason: str) -> None:
    """Its lines, documents, mail and flags move. Its history and receipts stay, behind a link."""
    require_supervisor(actor, "merge two cases")
    require_reason(reason)
    lock_register()
    lock_cases([case.pk, into.pk])
    if case == into or Case.objects.filter(pk__in=[case.pk, into.pk]).count() != 2:
        raise Refused("Choose another case that is on the register.")
    if case.sources.filter(type=Source.Type.DEMAND).exists():
        raise Refused(f"A demand has been sent on {case}, so merge the other case into this one.")
    if {case.repeats_id, into.repeats_id} & {case.pk, into.pk}:
        raise Refused("These are two remittances of one refund. Correct or undo the wrong one.")
    _move_lines(case, into, actor, reason)
    _move_papers(case, into)
    summary = f"Merged {case} into this case"
    record(into, "case.merged", summary, actor=actor, note=reason, case_id=case.pk)
    withdraw([case.pk], f"Merged into {into}")
    Case.with_withdrawn.filter(pk=case.pk).update(merged_into=into)
    refresh_identity(into)
    rebuild(today, case_ids=[case.pk, into.pk])


def _move_lines(case: Case, into: Case, actor: User, reason: str) -> None:
    """Register rows that would still read as two refunds, or two remittances, are set aside."""
    standing = Line.objects.standing()
    rows, its_rows = (
        list(standing.filter(case=each, contents=Contents.REGISTER)) for each in (case, into)
    )
    here = ((into.pk, None),)
    # A split payment's shares follow the merger by themselves.
    others = standing.filter(case=case, shared_with=None).exclude(contents=Contents.REGISTER)
    for line in others:
        _amend(line, actor, reason, shares=here)
    if (
        {row.file_id for row in rows} & {row.file_id for row in its_rows}
        or differ(case.reference, into.reference)
        or differ(case.settlement_reference, into.settlement_reference)
    ):
        choose(rows, Choice(is_set_aside=True), actor, reason)
        rows = []
    # Whichever row came later has to find the earlier.
    for row in (*rows, *its_rows):
        _amend(row, actor, reason, shares=here, is_same=True)


def _amend(line: Line, actor: User, reason: str, **changes: Any) -> None:
    choose([line], replace(CHOICE.validate_python(line.choice), **changes), actor, reason)


def _move_papers(case: Case, into: Case) -> None:
    """A case has one file, so a second waits as a revision. Corrections were of the old facts."""
    standing = case.sources.filter(retracted_at=None)
    file = standing.filter(type=Source.Type.CASE_FILE).first()
    has_file = into.sources.filter(type=Source.Type.CASE_FILE, retracted_at=None).exists()
    retracted = [*DERIVED, Source.Type.CORRECTION]
    if file and file.reading and has_file:
        Revision.objects.update_or_create(
            reading=file.reading, defaults={"case": into, "status": Revision.Status.WAITING}
        )
        retracted.append(Source.Type.CASE_FILE)
    held = into.documents.filter(removed_at=None).values("original")
    documents = case.documents.filter(removed_at=None).exclude(original__in=held)
    standing.filter(type__in=retracted).update(retracted_at=timezone.now())
    standing.filter(document__original__in=held).update(retracted_at=timezone.now())
    standing.update(case=into)
    for moved in (
        documents,
        case.guest_mail,
        case.alerts,
        case.revisions.filter(status=Revision.Status.WAITING),
    ):
        moved.update(case=into)
