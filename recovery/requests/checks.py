"""Recording that someone checked with the intermediary, by phone, by mail or in its portal."""

from collections.abc import Sequence
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import visible_cases
from cases.errors import NotAllowed, Refused
from cases.history import record, require_reason
from cases.models import Case, Event
from ladder.periods import spell_date
from recovery.requests.access import require_asker
from recovery.requests.models import Check


@transaction.atomic
def record_check(
    *,
    cases: Sequence[Case],
    actor: User,
    contact: str,
    checked_on: date,
    said: str,
    today: date,
    result: Check.Result = Check.Result.NOTHING_NEW,
) -> list[Check]:
    """One conversation, about any number of one intermediary's cases."""
    require_asker(actor)
    contact, said = " ".join(contact.split()), said.strip()
    if not (contact and said):
        raise Refused("Say who was asked and what they said.")
    if checked_on > today:
        raise Refused("The day of the check cannot be in the future.")
    cases = _lock(cases, actor)
    intermediary = cases[0].intermediary
    if intermediary is None or any(case.intermediary_id != intermediary.pk for case in cases):
        raise Refused("A check is with one intermediary, which every case must name.")
    for case in cases:
        if case.remitted_on and checked_on < case.remitted_on:
            raise Refused(
                f"{case} was remitted on {spell_date(case.remitted_on)}, after the day of the "
                "check. Change the day, or leave that case out."
            )
    what = {"contact": contact, "checked_on": checked_on, "result": result, "said": said}
    checks = Check.objects.bulk_create(
        Check(case=case, intermediary=intermediary, recorded_by=actor, **what) for case in cases
    )
    summary = (
        f"Checked with {contact} at {intermediary} on {spell_date(checked_on)}. "
        f"{Check.Result(result).label}"
    )
    Event.objects.bulk_create(
        Event(
            case=check.case,
            actor=actor,
            action="check.recorded",
            summary=summary,
            note=said,
            details={"check": check.pk, "result": result},
        )
        for check in checks
    )
    return checks


@transaction.atomic
def retract_check(*, check: Check, actor: User, reason: str) -> None:
    """For one recorded in error: it stops counting as fresh evidence or as an admission."""
    require_asker(actor)
    require_reason(reason)
    (case,) = _lock([check.case], actor)
    if not Check.objects.filter(pk=check.pk, retracted_at=None).update(retracted_at=timezone.now()):
        raise Refused("That check has already been taken back.")
    summary = f"Took back the check with {check.contact} of {spell_date(check.checked_on)}"
    record(case, "check.retracted", summary, actor=actor, note=reason, check=check.pk)


def _lock(cases: Sequence[Case], actor: User) -> list[Case]:
    """So that the gate never reads a case's checks while they change."""
    wanted = {case.pk for case in cases}
    if not wanted:
        raise Refused("Choose at least one case.")
    rows = visible_cases(actor).select_for_update(no_key=True).filter(pk__in=wanted)
    locked = list(rows.order_by("pk"))
    if len(locked) < len(wanted):
        raise NotAllowed("You can record a check only on the cases of your own properties.")
    return locked
