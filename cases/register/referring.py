"""Putting a change to the supervisors, and taking it back when events overtake it."""

from collections.abc import Collection

from django.db.models import QuerySet

from cases.history import record
from cases.models import Referral
from ladder.claims import claim_digest


def refer(referral: Referral, holding: Collection[int]) -> Referral:
    """No request or demand goes out on the cases that it is `holding`."""
    referral.save()
    referral.holds.set(holding)
    summary = f"Referred to a supervisor: {referral}"
    record(referral.case, "change.referred", summary, actor=referral.author, note=referral.note)
    return referral


def overtake(referrals: QuerySet[Referral]) -> None:
    for referral in referrals.filter(answer="").select_related("case"):
        Referral.objects.filter(pk=referral.pk).update(answer=Referral.Answer.OVERTAKEN)
        record(referral.case, "change.overtaken", f"No longer waits for a supervisor: {referral}")


def overtake_outdated(case_ids: Collection[int]) -> None:
    """Those that rest on facts which have since changed, or on a case that has gone.

    An added document is a witness whatever else is known, and returns with its case.
    """
    on_them = Referral.objects.filter(answer="", case__in=case_ids, document=None)
    outdated = [
        each.pk
        for each in on_them.select_related("case__determination")
        if each.case
        and (
            each.case.withdrawn_at or each.seen not in ("", claim_digest(each.case.current().facts))
        )
    ]
    if outdated:
        overtake(Referral.objects.filter(pk__in=outdated))
