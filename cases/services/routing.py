"""Putting newly decided cases in the right queue."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db.models import F
from django.utils import timezone

from cases import bulk
from cases.models import Assignment, Determination, Event, Queue, Source
from ladder.decision import Decision

CORRECTED_AWAY = "case.rerouted-by-correction"
SORT_FIELDS = ["is_urgent", "deadline", "deadline_is_claim", "has_lapsed"]


def queue_for(decision: Decision) -> Queue:
    return Queue.REVIEW if decision.needs_review or not decision.queue else Queue(decision.queue)


def route(determinations: Sequence[Determination], today: date) -> None:
    """Call it while each case's columns still show its previous determination."""
    latest, corrected = {}, set()
    if known := [each.case_id for each in determinations if each.case.determination_id]:
        rows = Assignment.objects.filter(case__in=known).order_by("pk")
        latest, corrected = {row.case_id: row for row in rows}, _just_corrected(known)
    opened, resorted, replaced, events = [], [], [], []
    for determination in determinations:
        row, decision = latest.get(determination.case_id), determination.decision
        if row is None or _needs_new_row(row, determination):
            opened.append(_open_row(determination, row, today))
            events.append(_routed_event(determination, row, opened[-1], corrected))
            if row and row.is_open:
                replaced.append(row.pk)
        elif row.is_open and _set_sort_fields(row, decision, today):
            resorted.append(row)
    if replaced:
        Assignment.objects.filter(pk__in=replaced).update(closed_at=timezone.now())
    bulk.insert(opened)
    bulk.update(resorted, SORT_FIELDS)
    bulk.insert(events)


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
    if row.is_open:
        return False
    # Work finished on one question, or on one shortfall, does not cover another.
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
    _set_sort_fields(row, decision, today)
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
    return Event(
        case=determination.case,
        action=action,
        summary=f"Routed to {row.get_queue_display()}: {determination.decision.state.label}",
        details={
            "determination": determination.pk,
            "state": row.state,
            "queue": row.queue,
            "previous_row": previous and previous.pk,
        },
    )
