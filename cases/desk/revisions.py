"""Accepting or declining a changed file for a known case."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import may_work
from cases.errors import NotAllowed, Refused
from cases.history import record
from cases.models import Case, Queue, Revision, Source
from cases.models.policy import active_policy
from cases.register.case_files import put_on_file
from cases.register.changes import follow_change
from cases.register.deciding import facts_of, standing_sources
from cases.register.locks import lock_case
from ladder.decide import decide
from ladder.decision import Decision


def may_decide(user: User, case: Case) -> bool:
    return may_work(user, Queue.REVIEW) or may_work(user, case.tasks.latest().queue)


def preview(revision: Revision, today: date) -> Decision:
    """What the case would come to if the revision were accepted."""
    standing = standing_sources([revision.case_id])[revision.case_id]
    sources = [source for source in standing if source.type != Source.Type.CASE_FILE]
    sources.append(Source(type=Source.Type.CASE_FILE, facts=revision.reading.facts))
    return decide(facts_of(revision.case, sources, today), active_policy().policy, today)


@transaction.atomic
def accept_revision(
    *, case: Case, revision: Revision, actor: User, version: int, today: date
) -> None:
    """The earlier file stays in the history, and corrections stay in force."""
    _decide(case, revision, actor, version, Revision.Status.ACCEPTED)
    put_on_file(case, revision.reading)
    follow_change(case, today)


@transaction.atomic
def decline_revision(*, case: Case, revision: Revision, actor: User, version: int) -> None:
    _decide(case, revision, actor, version, Revision.Status.DECLINED)


def _decide(
    case: Case, revision: Revision, actor: User, version: int, status: Revision.Status
) -> None:
    if not may_decide(actor, case):
        raise NotAllowed("Only the case's own desk, or a reviewer, may decide on a changed file.")
    lock_case(case, version)
    waiting = case.revisions.filter(pk=revision.pk, status=Revision.Status.WAITING)
    if not waiting.update(status=status):
        raise Refused("Someone has already dealt with this revision.")
    summary = f"{status.label} the changed file, {revision.reading.original.name}"
    record(case, f"revision.{status}", summary, actor=actor)
