"""Putting newly decided cases in the right queue."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from django.db.models import F, Max
from django.utils import timezone

from cases import bulk
from cases.models import Assignment, Determination, Event, GuestMail, Queue, Source
from ladder.decision import Decision

CORRECTED_AWAY = "case.rerouted-by-correction"
SORT_FIELDS = ["is_urgent", "deadline", "deadline_is_claim", "has_lapsed"]


def queue_for(decision: Decision) -> Queue:
    return Queue.REVIEW if decision.needs_review or not decision.queue else Queue(decision.queue)


def route(
    determinations: Sequence[Determination], today: date, back_to: datetime | None = None
) -> None:
    """Call it while each case's columns still show its previous determination."""
    latest, corrected = {}, set()
    if known := [each.case_id for each in determinations if each.case.determination_id]:
        rows = Assignment.objects.filter(case__in=known).order_by("turn", "pk")
        latest, corrected = {row.case_id: row for row in rows}, _just_corrected(known)
    earlier = _rows_as_they_were(determinations, back_to) if back_to else {}
    watched = _watched(determinations)
    opened: list[Assignment] = []
    kept: list[Assignment] = []
    replaced, events = [], []
    for determination in determinations:
        case, decision = determination.case, determination.decision
        row, is_watched = latest.get(case.pk), case.pk in watched
        following = earlier.get(case.pk)
        if following is None and (
            row is None or is_watched != case.is_watched or _needs_new_row(row, determination)
        ):
            following = _open_row(determination, row, today)
        case.is_watched = is_watched
        if following and following != row:
            (kept if following.pk else opened).append(following)
            _take_turn(following, row, is_watched)
            _set_sort_fields(following, decision, today)
            events.append(_routed_event(determination, row, following, corrected))
            if row and row.is_open:
                replaced.append(row.pk)
        elif row and row.is_open and _set_sort_fields(row, decision, today):
            kept.append(row)
    if replaced:
        Assignment.objects.filter(pk__in=replaced).update(closed_at=timezone.now())
    bulk.insert(opened)
    bulk.update(kept, [*SORT_FIELDS, "turn", "is_watch", "closed_at"])
    bulk.insert(events)


def _watched(determinations: Sequence[Determination]) -> set[int]:
    """A case about which a guest has written is somebody's work."""
    if not (quiet := {each.case_id for each in determinations if each.decision.may_be_watched}):
        return quiet
    mail = GuestMail.objects.filter(case__in=quiet)
    return quiet - set(mail.values_list("case", flat=True))


def _rows_as_they_were(
    determinations: Sequence[Determination], moment: datetime
) -> dict[int, Assignment]:
    """The rows of that moment, of the cases that have come back to what they were then."""
    ids = [each.case_id for each in determinations]
    then = Determination.objects.filter(case__in=ids, created_at__lte=moment)
    last = then.values("case").annotate(last=Max("pk")).values("last")
    before = {each.case_id: _work_in(each.decision) for each in then.filter(pk__in=last)}
    same = [
        each.case_id
        for each in determinations
        if before.get(each.case_id) == _work_in(each.decision)
    ]
    rows = Assignment.objects.filter(case__in=same, opened_at__lte=moment)
    return {row.case_id: row for row in rows.order_by("turn", "pk")}


def _work_in(decision: Decision) -> tuple[object, ...]:
    amounts = decision.shortfall, decision.due_to_property
    return decision.state, queue_for(decision), decision.may_be_watched, *amounts


def _take_turn(row: Assignment, previous: Assignment | None, is_watched: bool) -> None:
    row.turn = previous.turn + 1 if previous else 0
    row.is_watch = is_watched
    if not row.outcome:
        row.closed_at = timezone.now() if is_watched else None


def _just_corrected(case_ids: Sequence[int]) -> set[int]:
    """The cases that a person has corrected since their previous determination."""
    corrections = Source.objects.filter(
        case__in=case_ids,
        type=Source.Type.CORRECTION,
        created_at__gte=F("case__determination__created_at"),
    )
    return set(corrections.values_list("case", flat=True))


def _needs_new_row(row: Assignment, determination: Determination) -> bool:
    decision = determination.decision
    if (row.state, row.queue) != (decision.state, queue_for(decision)):
        return True
    if row.is_open or determination.case.is_watched:
        return False
    # Work finished on one question, or on one shortfall, does not cover another.
    due = decision.due_to_property.minor if decision.due_to_property else 0
    if due > determination.case.due_to_property:
        return True
    if decision.needs_review:
        return not set(decision.reasons) <= set(determination.case.current().decision.reasons)
    return (decision.shortfall.minor if decision.shortfall else 0) != determination.case.shortfall


def _open_row(determination: Determination, previous: Assignment | None, today: date) -> Assignment:
    decision = determination.decision
    row = Assignment(
        case=determination.case,
        queue=queue_for(decision),
        state=decision.state.value,
        opened_at=timezone.now(),
        due_on=today + timedelta(days=decision.service_days),
    )
    if previous and previous.is_open and previous.queue == row.queue:
        row.owner_id = previous.owner_id
    return row


def _set_sort_fields(row: Assignment, decision: Decision, today: date) -> bool:
    """Returns whether any of them changed."""
    before = [getattr(row, name) for name in SORT_FIELDS]
    claim_by = decision.claim_deadline if decision.state.may_need_claim else None
    row.is_urgent = decision.is_urgent
    row.deadline = claim_by or row.due_on
    row.deadline_is_claim = claim_by is not None
    row.has_lapsed = claim_by is not None and claim_by < today
    return before != [getattr(row, name) for name in SORT_FIELDS]


def _routed_event(
    determination: Determination, previous: Assignment | None, row: Assignment, corrected: set[int]
) -> Event:
    action = "case.rerouted" if previous else "case.routed"
    if (
        previous
        and row.case_id in corrected
        and previous.queue != row.queue
        and previous.state != row.state
    ):
        action = CORRECTED_AWAY
    where = "Watching" if determination.case.is_watched else f"Routed to {row.get_queue_display()}"
    return Event(
        case=determination.case,
        action=action,
        summary=f"{where}: {determination.decision.state.label}",
        details={
            "determination": determination.pk,
            "state": row.state,
            "queue": row.queue,
            "previous_row": previous and previous.pk,
        },
    )
