"""The one way in which a case's facts change, whoever asks and by whichever door.

A door says what is to change. This checks the person's scope and who holds the task, takes the
locks, writes the sources and their event, works out the booking, decides and routes. What is
beyond a member of staff is then rolled back, and referred to the supervisors.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import is_supervisor
from cases.errors import NeedsSupervisor, Refused
from cases.history import record
from cases.models import Case, CeilingEntry, Event, Import, Line, Queue, Referral, Revision, Source
from cases.models.imports import Contents, Stage
from cases.models.referral import Subject, about
from cases.register.bookings.rebuilding import rebuild, retract_lines, save_choices
from cases.register.case_files import put_on_file
from cases.register.ceiling import add_within_ceiling, claims_cut
from cases.register.identity import refresh_identity
from cases.register.locks import (
    lock_case,
    lock_register,
    require_free,
    require_in_scope,
    start_work,
)
from cases.register.terms import guard_terms

_LISTED = "It ended or cut claims beyond the ceiling. Check that it came from the intermediary."


@dataclass
class Change:
    """A door fills in what is to change. Afterwards, `referral` says whether it has to wait."""

    case: Case | None
    actor: User | None
    today: date
    subject: Subject | None

    event: Event | None = None
    adds: list[Source] = field(default_factory=list)
    retracts: list[Source] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # new, or to be tried again
    undoes: list[Line] = field(default_factory=list)
    choices: list[Line] = field(default_factory=list)  # with a person's word on them, unsaved
    case_ids: set[int] = field(default_factory=set)  # further cases that it names
    back_to: datetime | None = None  # an undo gives back the tasks of this moment
    with_it: Callable[[], object] | None = None  # the door's own writes, which fall if it does

    referral: Referral | None = None

    def describe(self, action: str, summary: str, note: str = "", **details: object) -> None:
        """Its line in the history."""
        words = {"action": action, "summary": summary, "note": note.strip(), "details": details}
        self.event = Event(case=self.case, actor=self.actor, **words)


@contextmanager
def changing(
    case: Case | None = None,
    *,
    actor: User | None,
    today: date,
    version: int | None = None,
    subject: Subject | None = None,
) -> Iterator[Change]:
    """Take no lock on a case before this. With no `actor`, it is the software's own work.

    A `version` says that a person is at work on the case's task, and which case they saw.
    """
    with transaction.atomic():
        lock_register()
        if case:
            if actor and version is not None:
                reviewers = Queue.REVIEW if isinstance(subject, Revision) else None
                start_work(case, actor, version, also=reviewers)
            else:
                lock_case(case)
                if actor:
                    require_in_scope([case.pk], actor)
        change = Change(case, actor, today, subject)
        yield change
        if change.subject:
            earlier = Referral.objects.waiting().filter(took_effect=False, **about(change.subject))
            earlier.update(answer=Referral.Answer.OVERTAKEN)
        if actor and not is_supervisor(actor):
            _write_or_refer(change, actor)
        else:
            _write(change)
        if case:
            case.refresh_from_db(from_queryset=Case.with_withdrawn.all())


def _write(change: Change) -> dict[int, Case]:
    """Returns the cases that it may have touched, as they were."""
    case, before = change.case, {}
    if change.event and not isinstance(change.subject, Import):  # which comes in many batches
        change.event.save()
    if change.with_it:
        change.with_it()
    retracted = Source.objects.filter(pk__in=[each.pk for each in change.retracts])
    retracted.update(retracted_at=timezone.now())
    for source in change.adds:
        source.created_at, source.retracted_at = timezone.now(), None
        if source.type == Source.Type.CASE_FILE:
            put_on_file(source)
        else:
            source.save()
    save_choices(change.choices)
    retract_lines(change.undoes)
    case_ids = change.case_ids | {each.case_id for each in (*change.adds, *change.retracts)}
    if case and case.pk in case_ids and case.determination_id:
        before[case.pk] = copy(case)
        try:
            refresh_identity(case)
        except Refused:
            if change.actor:  # with nobody to tell of the clash, the case keeps its references
                raise
    lines = [*change.lines, *change.undoes, *change.choices]
    return rebuild(change.today, lines=lines, case_ids=case_ids, back_to=change.back_to) | before


def _write_or_refer(change: Change, actor: User) -> None:
    require_in_scope(change.case_ids, actor)
    require_free(change.case_ids, actor)
    unsaved = [copy(source) for source in change.adds]
    try:
        with transaction.atomic():
            before = _write(change)
            if change.case and (was := before.get(change.case.pk)) and was.determination_id:
                moved = "That moves the case to another property, so ask a supervisor."
                require_in_scope([was.pk], actor, moved)
                guard_terms(was, change.adds, change.retracts)
            _apply_ceiling(change, actor, before.values())
    except NeedsSupervisor as need:
        change.adds = unsaved
        change.referral = _refer(change, actor, str(need))


def _apply_ceiling(change: Change, actor: User, before: Iterable[Case]) -> None:
    """A statement is the intermediary's own word, so it counts at once, and is only listed."""
    file = change.subject if isinstance(change.subject, Import) else None
    for (intermediary_id, currency), amounts in claims_cut(before, change.today).items():
        add = partial(
            add_within_ceiling,
            type=CeilingEntry.Type.CORRECTION,
            intermediary_id=intermediary_id,
            currency=currency,
            amounts=amounts,
            actor=actor,
            today=change.today,
        )
        try:
            add()
        except NeedsSupervisor:
            if not (file and (file.contents, file.stage) == (Contents.STATEMENT, Stage.APPLYING)):
                raise
            listed = file.referrals.waiting().filter(took_effect=True).first()
            add(listed_in=listed or _refer(change, actor, _LISTED, took_effect=True))


def _refer(change: Change, actor: User, grounds: str, *, took_effect: bool = False) -> Referral:
    event, subject = change.event, change.subject
    assert event
    named = Case.objects.filter(pk__in=change.case_ids)
    referral = Referral(
        author=actor,
        case=event.case or named.first(),
        action=event.action,
        summary=event.summary,
        note=event.note,
        grounds=grounds,
        took_effect=took_effect,
        details=subject.choice if isinstance(subject, Line) else {},
        **about(subject),
    )
    # A changed file is kept as a revision already.
    if change.adds and not referral.revision:
        (referral.source,) = change.adds
        referral.source.retracted_at = timezone.now()
        referral.source.save()
    return refer(referral)


def refer(referral: Referral) -> Referral:
    referral.save()
    summary = f"Referred to a supervisor: {referral}"
    record(referral.case, "change.referred", summary, actor=referral.author, note=referral.note)
    return referral
