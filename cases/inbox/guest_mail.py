"""A guest's mail on its own. Its flags count at once; a person decides its case and amount."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import compress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from cases.access import in_scope, may_work, sees_every_property, sees_property
from cases.background import jobs
from cases.background.scans import KeepingOcr
from cases.desk.documents import doubts_about, keep_reading, source_of
from cases.errors import Refused
from cases.files.errors import Unreadable
from cases.history import record, require_reason
from cases.models import Case, CaseDocument, GuestMail, Original, Referral
from cases.reading.envelope import read_whole, subject_of
from cases.reading.letters import Offer, flags_in, offers_in, references_in
from cases.register.alerts import raise_mail_alerts
from cases.register.changes import changing
from cases.register.locks import lock_case
from cases.register.matching import Clues, Match, compare, find
from ladder import kinds
from ladder.facts import Basis, Fact, Facts
from ladder.values import Credit

Status = GuestMail.Status

MOST_SUGGESTED = 5


def waiting_mail() -> QuerySet[GuestMail]:
    return GuestMail.objects.filter(status=Status.WAITING)


def suggest_cases(mails: Sequence[GuestMail], cases: QuerySet[Case]) -> dict[int, list[Match]]:
    """By mail: the cases whose reference it quotes or, failing that, whose guest sent it."""
    found = zip(mails, find(list(map(Clues.in_mail, mails)), cases), strict=True)
    return {
        mail.pk: ([each for each in matches if each.is_by_reference] or matches)[:MOST_SUGGESTED]
        for mail, matches in found
    }


def cases_awaiting(case_ids: Iterable[int]) -> set[int]:
    """Those that a waiting mail, which names an amount, may be about."""
    mails = list(waiting_mail().filter(names_an_amount=True))
    suggested = suggest_cases(mails, Case.objects.all()).values()
    return {match.case.pk for matches in suggested for match in matches} & set(case_ids)


def visible_mail(user: User) -> QuerySet[GuestMail]:
    """Limited staff see unfiled mail that they dropped in, or that quotes only their own cases."""
    if sees_every_property(user):
        return GuestMail.objects.all()
    theirs = [
        pk
        for pk, matches in suggest_cases(list(waiting_mail()), Case.objects.all()).items()
        if matches
        and all(
            each.is_by_reference and sees_property(user, each.case.property_id) for each in matches
        )
    ]
    unfiled = Q(case=None) & (Q(added_by=user) | Q(pk__in=theirs))
    return GuestMail.objects.filter(in_scope(user, "case__") | unfiled)


def mail_about(case: Case, user: User) -> list[GuestMail]:
    """The waiting mail that suggests this case. Most suggests none, so this one is tried first."""
    mails = list(waiting_mail())
    mails = list(compress(mails, compare(list(map(Clues.in_mail, mails)), [case])))
    suggested = suggest_cases(mails, Case.objects.all())
    mails = [mail for mail in mails if any(each.case == case for each in suggested[mail.pk])]
    return list(visible_mail(user).filter(pk__in=[mail.pk for mail in mails])) if mails else []


def take_in(*, name: str, original: Original, actor: User | None) -> GuestMail:
    """The same mail sent twice is one mail, and raises its flags once."""
    mail, is_new = GuestMail.objects.get_or_create(
        original=original, defaults={"name": name, "added_by": actor}
    )
    if is_new:
        jobs.nudge(GuestMail, [mail.pk])
    return mail


def read(mail: GuestMail) -> None:
    try:
        whole = read_whole(mail.name, bytes(mail.original.content), KeepingOcr(mail))
    except Unreadable as unreadable:
        jobs.finish(mail, error=str(unreadable))
        return
    subject = subject_of(whole)
    facts = flags_in(whole.text, subject)
    found = {
        "subject": subject,
        "sender": whole.mail.sender if whole.mail else "",
        "sent_at": whole.mail and whole.mail.date,
        "references": references_in(f"{subject}\n{whole.text}"),
        "names_an_amount": bool(offers_in(whole.text)),
    }
    with transaction.atomic():
        if not jobs.holds_claim(mail):
            return
        reading = keep_reading(mail.original, whole, facts)
        jobs.finish(mail, error="", reading=reading, **found)
        # It was filed before its scans could be read.
        filed = CaseDocument.objects.filter(role=CaseDocument.Role.GUEST_MAIL, removed_at=None)
        filed.filter(original=mail.original_id).update(reading=reading, error="")
        raise_mail_alerts(mail, facts)


def may_file(user: User, mail: GuestMail, case: Case) -> bool:
    """Whether an amount is evidence is for the case's own desk to say."""
    return not mail.names_an_amount or may_work(user, case.tasks.latest().queue)


@transaction.atomic
def file_mail(
    *,
    mail: GuestMail,
    case: Case,
    actor: User,
    version: int,
    today: date,
    received: Offer | None = None,
    received_on: date | None = None,
) -> Referral | None:
    """Put the mail on a case. `received` is the amount, if any, that the guest says they got."""
    at_work = version if mail.names_an_amount else None
    with changing(case, actor=actor, today=today, version=at_work) as change:
        if at_work is None:  # anyone may, whoever holds the task
            lock_case(case, version)
        unfiled = GuestMail.objects.filter(pk=mail.pk, case=None, due_at=None)
        if not unfiled.update(status=Status.FILED, case=case, note=""):
            raise Refused("This mail is already on a case, or is still being read.")
        mail.refresh_from_db()
        mail.alerts.update(case=case)
        stated = Facts.from_json(mail.reading.facts).stated if mail.reading else ()
        summary = f"Added the guest's mail {mail.name}"
        if received:
            credit = _credit(received, received_on, case)
            stated += (credit,)
            summary += f", as evidence of {credit}"
        change.describe("mail.filed", summary)
        change.subject = document = case.documents.create(
            role=CaseDocument.Role.GUEST_MAIL,
            name=mail.name,
            original_id=mail.original_id,
            added_by=actor,
            reading=mail.reading,
            error=mail.error,
            due_at=None,
        )
        change.adds = [source_of(document, Facts(stated, doubts_about(document)))]
    (document.source,) = change.adds
    document.save(update_fields=["source"])
    return change.referral


@transaction.atomic
def set_aside(*, mail: GuestMail, actor: User, reason: str) -> None:
    """It belongs to no case. Its urgent flags still have to be acknowledged."""
    require_reason(reason)
    if not waiting_mail().filter(pk=mail.pk).update(status=Status.SET_ASIDE, note=reason.strip()):
        raise Refused("Someone has already dealt with this mail.")
    record(None, "mail.set-aside", f"Set aside {mail.name}", actor=actor, note=reason, mail=mail.pk)


def _credit(offer: Offer, received_on: date | None, case: Case) -> Fact[Credit]:
    amount = offer.mention.money(case.currency or None)
    if amount is None or amount.minor <= 0:
        raise Refused(
            f"“{offer.written}” is not a clear amount in any currency. "
            "Add the mail without it, then enter the amount under the case's facts."
        )
    credit = Credit(amount, credited_on=received_on, on_guests_word=True)
    return Fact(kinds.CREDIT, credit, offer.quote, basis=Basis.PERSON)
