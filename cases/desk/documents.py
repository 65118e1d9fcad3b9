"""Adding a document to a case in a role, and taking it off again."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import is_supervisor, require_supervisor
from cases.background import jobs
from cases.desk.corrections import SUPERVISORS_ONLY
from cases.desk.tasks import start_work
from cases.errors import Refused
from cases.files.archives import Entry
from cases.files.documents import DocumentText
from cases.files.errors import Unreadable
from cases.history import record, require_reason
from cases.models import Case, CaseDocument, GuestMail, Original, Reading, Source
from cases.models.reading import text_digest
from cases.reading.envelope import read_whole, subject_of, with_envelope
from cases.reading.roles import read_as
from cases.register.changes import follow_change
from ladder.facts import Doubt, Facts, Quote
from ladder.kinds import Part
from ladder.reasons import Cause

Role = CaseDocument.Role

PARTS: dict[str, Part] = {
    Role.EVIDENCE: Part.EVIDENCE,
    Role.SETTLEMENT: Part.SETTLEMENT,
    Role.AGREEMENT: Part.TERMS,
    Role.CORRESPONDENCE: Part.NOTES,
}


@transaction.atomic
def add_document(*, case: Case, actor: User, version: int, role: str, entry: Entry) -> CaseDocument:
    """It is kept at once, and read in the background."""
    start_work(case, actor, version)
    original = Original.keep(entry.name, entry.content)
    if case.documents.filter(original=original, role=role, removed_at=None).exists():
        raise Refused(f"That file is already on this case as {role}.")
    document = case.documents.create(
        role=role,
        name=entry.name,
        original=original,
        added_by=actor,
        needs_supervisor=role == Role.AGREEMENT and not is_supervisor(actor),
    )
    record(case, "document.added", f"Added {entry.name} as {role}", actor=actor)
    jobs.nudge(CaseDocument, [document.pk])
    return document


def read(document: CaseDocument, today: date) -> None:
    """What could not be read may change the answer, so it sends the case to a person."""
    # It quotes the name, so that confirming one document does not excuse the next.
    unread = Facts(doubts=(Doubt(Cause.PARTLY_READ, quote=Quote(document.name, 0, 0)),))
    try:
        whole = read_whole(document.name, bytes(document.original.content))
    except Unreadable as unreadable:
        _keep(document, None, unread, today, error=str(unreadable))
        return
    subject = subject_of(whole)
    facts = read_as(PARTS[document.role], whole.text, document.case.current().facts, subject)
    if whole.warnings:
        facts = Facts(facts.stated, facts.doubts + unread.doubts)
    _keep(document, whole, with_envelope(facts, subject, warnings=()), today)


@transaction.atomic
def _keep(
    document: CaseDocument, whole: DocumentText | None, facts: Facts, today: date, error: str = ""
) -> None:
    _lock(document.case)
    if not jobs.holds_claim(document):
        return
    document.reading = keep_reading(document.original, whole, facts) if whole else None
    try:
        if not document.needs_supervisor:
            let_count(document, facts, today)
    except Refused as refusal:
        error = str(refusal)
    jobs.finish(document, error=error, reading=document.reading)


def keep_reading(original: Original, whole: DocumentText, facts: Facts) -> Reading:
    return Reading.objects.create(
        original=original,
        text=whole.text,
        text_sha256=text_digest(whole.text),
        subject=subject_of(whole),
        warnings=list(whole.warnings),
        facts=facts.to_json(),
    )


@transaction.atomic
def confirm_document(
    *, case: Case, document: CaseDocument, actor: User, version: int, today: date
) -> None:
    """Let the terms in an agreement that staff added count for this one case."""
    require_supervisor(actor, "confirm an agreement's terms")
    start_work(case, actor, version)
    waiting = case.documents.filter(pk=document.pk, removed_at=None, reading__isnull=False)
    if not waiting.filter(needs_supervisor=True).update(needs_supervisor=False):
        raise Refused("That document has no terms waiting to be confirmed.")
    document.refresh_from_db()
    assert document.reading
    record(case, "document.confirmed", f"Confirmed the terms in {document}", actor=actor)
    let_count(document, Facts.from_json(document.reading.facts), today)


@transaction.atomic
def remove_document(
    *, case: Case, document: CaseDocument, actor: User, version: int, today: date, reason: str
) -> None:
    """The original and the history stay. A guest's mail goes back to waiting."""
    require_reason(reason)
    start_work(case, actor, version)
    on_case = case.documents.filter(pk=document.pk, removed_at=None)
    if not on_case.update(removed_at=timezone.now(), due_at=None):
        raise Refused("That document has already been taken off.")
    document.refresh_from_db()
    if only_a_supervisor_removes(document):
        require_supervisor(actor, "take off a document that gives a term or a demand")
    record(case, "document.removed", f"Took off {document}", actor=actor, note=reason)
    if document.role == Role.GUEST_MAIL:
        mail = GuestMail.objects.filter(original=document.original_id)
        case.alerts.filter(mail__in=mail).update(case=None)
        mail.update(status=GuestMail.Status.WAITING, case=None)
    Source.objects.filter(document=document).update(retracted_at=timezone.now())
    follow_change(case, today)


def only_a_supervisor_removes(document: CaseDocument) -> bool:
    supplied = Facts.from_json(document.source.facts) if document.source else Facts()
    return any(map(supplied.of, SUPERVISORS_ONLY))


@transaction.atomic
def let_count(document: CaseDocument, facts: Facts, today: date) -> None:
    """Call it with the case locked."""
    document.source = Source.objects.create(
        case=document.case,
        type=Source.Type.DOCUMENT,
        label=document.name,
        facts=facts.to_json(),
        reading=document.reading,
    )
    document.save(update_fields=["source"])
    follow_change(document.case, today)


def _lock(case: Case) -> None:
    case.refresh_from_db(from_queryset=Case.objects.select_for_update(no_key=True))
