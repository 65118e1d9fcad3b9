"""Many rows in one action. A row that needs someone's eyes is left out, and counted."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from cases.access import in_scope, is_supervisor, require_desk
from cases.errors import Refused
from cases.formatting import person
from cases.models import Assignment, Case, Determination, Event, Outcome, Queue
from cases.services.desk import check_outcome, check_successor, lock_cases

LARGEST_BATCH = 5000


@dataclass(frozen=True)
class Selection:
    """Rows of one queue as someone saw them: `seen` is `register_mark()` from that moment."""

    queue: Queue
    rows: QuerySet[Assignment]
    seen: int


def register_mark() -> int:
    return Determination.objects.aggregate(mark=Max("pk"))["mark"] or 0


@transaction.atomic
def assign_many(*, selection: Selection, actor: User, to: User) -> int:
    check_successor(to, selection.queue)
    rows = _lock(selection, actor, in_scope(to, "case__"))
    _update(rows, owner=to)
    return _record(rows, actor, "row.handed-over", f"Handed the row to {person(to)}, in bulk")


@transaction.atomic
def finish_many(*, selection: Selection, actor: User, outcome: Outcome, note: str = "") -> int:
    """Urgent rows, and readings that need a check, are only ever finished one by one."""
    check_outcome(outcome, selection.queue, note)
    rows = _lock(selection, actor, Q(is_urgent=False, case__requires_human=False))
    _update(
        rows,
        owner=Coalesce("owner", Value(actor.pk), output_field=Assignment.owner.field),
        closed_at=timezone.now(),
        finished_by=actor,
        outcome=outcome,
    )
    summary = f"Finished the row, in bulk: {outcome.label}"
    return _record(rows, actor, "row.finished", summary, note.strip(), outcome=outcome)


def _lock(selection: Selection, actor: User, eligible: Q) -> dict[int, int]:
    """The eligible rows' ids with their cases' ids, read once those cases are locked."""
    require_desk(actor, selection.queue)
    chosen = dict(selection.rows.values_list("pk", "case")[: LARGEST_BATCH + 1])
    if len(chosen) > LARGEST_BATCH:
        raise Refused(f"That is more than {LARGEST_BATCH:,} rows. Narrow the filter first.")
    lock_cases(chosen.values())
    rows = Assignment.objects.open().filter(
        eligible,
        in_scope(actor, "case__"),
        pk__in=chosen,
        queue=selection.queue,
        case__determination__lte=selection.seen,
    )
    if not is_supervisor(actor):
        rows = rows.filter(Q(owner=None) | Q(owner=actor))
    return dict(rows.values_list("pk", "case"))


def _update(rows: dict[int, int], **fields: object) -> None:
    touched = Coalesce("first_touched_at", Value(timezone.now()))
    Assignment.objects.filter(pk__in=rows).update(first_touched_at=touched, **fields)
    Case.objects.filter(pk__in=rows.values()).update(version=F("version") + 1)


def _record(
    rows: dict[int, int], actor: User, action: str, summary: str, note: str = "", **details: object
) -> int:
    Event.objects.bulk_create(
        Event(case_id=case, actor=actor, action=action, summary=summary, note=note, details=details)
        for case in rows.values()
    )
    return len(rows)
