"""Accepting or declining a changed file for a known case."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import may_work
from cases.errors import NotAllowed, Refused
from cases.models import Case, Queue, Revision, Source
from cases.services.arrivals import follow_change
from cases.services.case_files import put_on_file
from cases.services.deciding import facts_of, standing_sources
from cases.services.desk import lock_case
from cases.services.history import record
from cases.services.policies import active_policy
from ladder.decide import decide
from ladder.decision import Decision


def may_settle(user: User, case: Case) -> bool:
    return may_work(user, Queue.REVIEW) or may_work(user, case.assignments.latest().queue)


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
    _settle(case, revision, actor, version, Revision.Status.ACCEPTED)
    put_on_file(case, revision.reading)
    follow_change(case, today)


@transaction.atomic
def decline_revision(*, case: Case, revision: Revision, actor: User, version: int) -> None:
    _settle(case, revision, actor, version, Revision.Status.DECLINED)


def _settle(
    case: Case, revision: Revision, actor: User, version: int, status: Revision.Status
) -> None:
    if not may_settle(actor, case):
        raise NotAllowed("Only the case's own desk, or a reviewer, may settle a revision.")
    lock_case(case, version)
    waiting = case.revisions.filter(pk=revision.pk, status=Revision.Status.WAITING)
    if not waiting.update(status=status):
        raise Refused("Someone has already dealt with this revision.")
    summary = f"{status.label} the changed file, {revision.reading.original.name}"
    record(case, f"revision.{status}", summary, actor=actor)
