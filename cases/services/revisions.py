"""Accepting or declining a changed file for a known case."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import may_work, require_desk
from cases.errors import Refused
from cases.models import Queue, Revision
from cases.services.case_files import put_on_file
from cases.services.deciding import decide_case
from cases.services.desk import lock_case
from cases.services.history import record
from cases.services.particulars import refresh_particulars


@transaction.atomic
def accept_revision(*, revision: Revision, actor: User, version: int, today: date) -> None:
    """The earlier file stays in the history, and corrections stay in force."""
    _settle(revision, actor, version, Revision.Status.ACCEPTED)
    put_on_file(revision.case, revision.reading)
    refresh_particulars(revision.case)
    decide_case(revision.case, today)


@transaction.atomic
def decline_revision(*, revision: Revision, actor: User, version: int) -> None:
    _settle(revision, actor, version, Revision.Status.DECLINED)


def _settle(revision: Revision, actor: User, version: int, status: Revision.Status) -> None:
    case = revision.case
    if not may_work(actor, Queue.REVIEW):
        require_desk(actor, case.assignments.latest("pk").queue)
    lock_case(case, version)
    waiting = Revision.objects.filter(pk=revision.pk, status=Revision.Status.WAITING)
    if not waiting.update(status=status):
        raise Refused("Someone has already dealt with this revision.")
    summary = f"{status.label} the changed file, {revision.reading.original.name}"
    record(case, f"revision.{status}", summary, actor=actor)
