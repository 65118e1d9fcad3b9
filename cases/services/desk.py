"""Working a row: taking it, passing it on, finishing it."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import is_supervisor, may_work, require_desk, visible_cases
from cases.errors import Refused, Stale
from cases.formatting import person
from cases.models import Assignment, Case, Outcome, Queue
from cases.services.history import record
from ladder.states import State


def lock_case(case: Case, version: int) -> None:
    """Lock and reload the case, refusing a form drawn from an older version of it."""
    case.refresh_from_db(from_queryset=Case.objects.select_for_update(no_key=True))
    if case.version != version:
        raise Stale
    case.version += 1
    case.save(update_fields=["version"])


def lock_cases(case_ids: Collection[int]) -> None:
    """Always in the same order, so that two batches cannot deadlock."""
    cases = Case.with_withdrawn.select_for_update(no_key=True).filter(pk__in=case_ids)
    list(cases.order_by("pk").values_list("pk"))


def start_work(case: Case, actor: User, version: int) -> Assignment:
    """Lock the case for someone who may work its latest row, and return that row."""
    Case.objects.select_for_update(no_key=True).only("pk").get(pk=case.pk)
    row = case.assignments.latest()
    require_desk(actor, row.queue)
    if row.is_open and row.owner and row.owner != actor and not is_supervisor(actor):
        raise Refused(f"{person(row.owner)} has this row. Ask them to hand it over.")
    lock_case(case, version)
    if row.is_open and row.first_touched_at is None:
        row.first_touched_at = timezone.now()
        row.save(update_fields=["first_touched_at"])
    return row


@transaction.atomic
def take(*, case: Case, actor: User, version: int) -> None:
    row = _open_row(case, actor, version)
    if row.owner:
        raise Refused(f"{person(row.owner)} already has this row.")
    _set_owner(row, actor)
    record(case, "row.taken", "Took the row", actor=actor)


@transaction.atomic
def release(*, case: Case, actor: User, version: int) -> None:
    row = _open_row(case, actor, version)
    if row.owner is None:
        raise Refused("Nobody has this row.")
    _set_owner(row, None)
    record(case, "row.released", "Released the row", actor=actor)


@transaction.atomic
def hand_over(*, case: Case, actor: User, version: int, to: User, note: str = "") -> None:
    row = _open_row(case, actor, version)
    check_successor(to, row.queue)
    if not visible_cases(to).filter(pk=case.pk).exists():
        raise Refused(f"{person(to)} does not work for this property.")
    _set_owner(row, to)
    record(case, "row.handed-over", f"Handed the row to {person(to)}", actor=actor, note=note)


@transaction.atomic
def finish(*, case: Case, actor: User, version: int, outcome: Outcome, note: str = "") -> None:
    """Ends this desk's work only: the case goes on ageing and can be routed again (RP-9)."""
    row = _open_row(case, actor, version)
    if case.requires_human and case.state != State.UNDETERMINED:
        raise Refused("Confirm or correct the reading first, so that the case reaches its desk.")
    check_outcome(outcome, row.queue, note)
    row.owner = row.owner or actor
    row.closed_at, row.finished_by, row.outcome = timezone.now(), actor, outcome
    row.save()
    summary = f"Finished the row: {Outcome(outcome).label}"
    record(case, "row.finished", summary, actor=actor, note=note, outcome=outcome)


def outcomes_for(queue: str) -> list[Outcome]:
    may_claim = queue == Queue.AGENCY_RECOVERY
    return [outcome for outcome in Outcome if may_claim or outcome != Outcome.CLAIMED]


def check_outcome(outcome: Outcome, queue: str, note: str) -> None:
    if outcome not in outcomes_for(queue):
        raise Refused("Only agency recovery claims from an intermediary.")
    if outcome == Outcome.OTHER and not note.strip():
        raise Refused("Say in the note what was done.")


def check_successor(user: User, queue: str) -> None:
    if not may_work(user, queue):
        raise Refused(f"{person(user)} does not work in {Queue(queue).label}.")


def _open_row(case: Case, actor: User, version: int) -> Assignment:
    row = start_work(case, actor, version)
    if row.is_watch:
        raise Refused("This case is only watched, so it has no task. It gets one if there is news.")
    if not row.is_open:
        raise Refused(f"{person(row.finished_by)} has already finished this row.")
    return row


def _set_owner(row: Assignment, owner: User | None) -> None:
    row.owner = owner
    row.save(update_fields=["owner"])
