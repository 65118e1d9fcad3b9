"""Filing the case in a document, or passing on the mail that it is."""

from datetime import date

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from cases.access import sees_property, visible_cases
from cases.background import jobs
from cases.errors import Refused
from cases.history import record
from cases.inbox.guest_mail import take_in
from cases.inbox.receiving import store
from cases.models import Case, Original, Reading, Revision, Source, UploadedFile
from cases.models.reading import text_digest
from cases.reading.case_file import CaseFile, Contents
from cases.reading.envelope import urgent_flags
from cases.register.alerts import raise_case_alerts
from cases.register.case_files import put_on_file, standing_files
from cases.register.changes import follow_change, place_lines
from cases.register.identity import describe, find_known

Result = UploadedFile.Result

NOT_YOURS = (
    "The file is not about one of your properties, so it was not filed. Pass it to a supervisor."
)


def file_contents(file: UploadedFile, contents: Contents, today: date) -> None:
    """Raises Refused."""
    try:
        _take(file, contents, today)
    except IntegrityError:
        # Another worker filed the same case a moment ago, so this time it will be found.
        _take(file, contents, today)


@transaction.atomic
def _take(file: UploadedFile, contents: Contents, today: date) -> None:
    if not jobs.holds_claim(file):
        return
    assert file.original
    # Two copies of one file take turns here.
    Original.objects.select_for_update(no_key=True).only("pk").get(pk=file.original.pk)
    case, result = None, Result.MAIL if contents.is_letter else Result.OPENED
    is_letter = contents.is_letter
    if contents.case_file:
        case, result = _file(file, contents.case_file, today)
        # The text may have been seen before, under a calmer subject.
        flags = {fact.value for fact in urgent_flags(contents.case_file.subject)}
        is_letter = result == Result.UNCHANGED and not flags <= set(case.flags)
    sender = file.upload.sender
    mail = take_in(name=file.name, original=file.original, actor=sender) if is_letter else None
    store(file.upload, contents.attachments(), file.depth + 1)
    warnings = list(contents.document.warnings)
    if case and result == Result.ROUTED:
        warnings += _listed_elsewhere(case, sender)
    jobs.finish(file, result=result, case=case, mail=mail, warnings=warnings)


def _listed_elsewhere(case: Case, sender: User | None) -> list[str]:
    """The register may have this refund under another name for the property."""
    if not (case.authorisation_reference and case.booking_reference):
        return []
    twins = (visible_cases(sender) if sender else Case.objects).filter(
        authorisation_reference=case.authorisation_reference,
        booking_reference=case.booking_reference,
        property__isnull=False,
    )
    return [
        f"{twin}, at {twin.property}, has the same authorisation and booking. "
        "If that is this property under another name, the refund is now listed twice."
        for twin in twins.exclude(property=case.property_id)[:1]
    ]


def _file(file: UploadedFile, read: CaseFile, today: date) -> tuple[Case, Result]:
    sender = file.upload.sender
    described = describe(Case(), read.facts)
    holder = _case_holding(read.text)
    case = holder or find_known(described) or described
    if sender and not sees_property(sender, case.property_id):
        raise Refused(NOT_YOURS)
    if holder:
        return holder, Result.UNCHANGED
    assert file.original
    reading = Reading.objects.create(
        original=file.original,
        text=read.text,
        text_sha256=text_digest(read.text),
        subject=read.subject,
        warnings=list(read.warnings),
        facts=read.facts.to_json(),
    )
    if case.pk is None:
        case.save()
        record(case, "case.filed", f"Filed {file.name}", actor=sender)
        put_on_file(case, reading)
        place_lines([case.pk], today)
        return case, Result.ROUTED
    case.refresh_from_db(from_queryset=Case.objects.select_for_update(no_key=True))
    if standing_files().filter(case=case).exists():
        Revision.objects.create(case=case, reading=reading)
        record(case, "revision.received", f"Sent a changed file, {file.name}", actor=sender)
        raise_case_alerts(case, read.facts)  # an urgent flag does not wait to be accepted
        return case, Result.REVISION
    record(case, "file.attached", f"Added the case file {file.name}", actor=sender)
    put_on_file(case, reading)
    follow_change(case, today)
    return case, Result.ATTACHED


def _case_holding(text: str) -> Case | None:
    """The case that has seen this text before, as its file or as a revision."""
    digest = text_digest(text)
    if not Reading.objects.filter(text_sha256=digest).exists():
        return None
    seen = {"reading__text_sha256": digest}
    files = Source.objects.filter(type=Source.Type.CASE_FILE)
    holder = files.filter(**seen).first() or Revision.objects.filter(**seen).first()
    return holder.case if holder else None
