"""Urgent flags: telling the supervisors at once, and recording that one has seen it."""

from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from cases.access import require_supervisor
from cases.models import Alert, Determination, GuestMail
from cases.services.history import record
from cases.services.mail import queue_mail, supervisors_addresses
from ladder import kinds
from ladder.facts import Facts


def raise_alerts(determinations: Sequence[Determination]) -> None:
    """One alert per case and flag, however often the case is decided."""
    urgent = [each for each in determinations if each.decision.is_urgent]
    if not urgent:
        return
    known = set(
        Alert.objects.filter(case__in=[each.case for each in urgent]).values_list("case", "flag")
    )
    for determination in urgent:
        case = determination.case
        for fact in determination.facts.of(kinds.FLAG):
            if fact.value.is_urgent and (case.pk, fact.value) not in known:
                known.add((case.pk, fact.value))
                quote = fact.quote.text if fact.quote else ""
                announce(Alert.objects.create(case=case, flag=fact.value.value, quote=quote))


def raise_mail_alerts(mail: GuestMail, facts: Facts) -> None:
    """A guest's mail does not wait for its case to be found."""
    for fact in facts.of(kinds.FLAG):
        if fact.value.is_urgent:
            quote = fact.quote.text if fact.quote else ""
            announce(Alert.objects.create(mail=mail, flag=fact.value.value, quote=quote))


def announce(alert: Alert) -> None:
    record(alert.case, "alert.raised", f"Raised an urgent flag: {alert.flag}")
    queue_mail(
        recipients=supervisors_addresses(),
        subject=f"Urgent: {alert}",
        text=render_to_string("mail/alert.txt", {"alert": alert, "site_url": settings.SITE_URL}),
    )


@transaction.atomic
def acknowledge(*, alert: Alert, actor: User) -> None:
    require_supervisor(actor, "acknowledge an urgent flag")
    waiting = Alert.objects.filter(pk=alert.pk, acknowledged_at=None)
    if waiting.update(acknowledged_at=timezone.now(), acknowledged_by=actor):
        record(alert.case, "alert.acknowledged", f"Acknowledged the {alert.flag} flag", actor=actor)
