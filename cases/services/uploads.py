"""Taking files in, and filing the case in each."""

from collections.abc import Iterable
from datetime import date

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from cases import jobs
from cases.intake.archives import Entry
from cases.intake.errors import Unreadable
from cases.models import Case, Original, Reading, Revision, Source, Upload, UploadedFile
from cases.models.reading import text_digest
from cases.reading.case_file import read_case_file
from cases.services.arrivals import settle_in
from cases.services.case_files import put_on_file
from cases.services.history import record
from cases.services.particulars import describe, find_known
from ladder.facts import Facts

Result = UploadedFile.Result


def receive(*, entries: Iterable[Entry], sender: User | None) -> Upload:
    """Store the files for the workers. Each is committed alone, so none waits for the rest."""
    upload = Upload.objects.create(sender=sender)
    waiting = []
    for entry in entries:
        if entry.error:
            upload.files.create(name=entry.name, error=entry.error, due_at=None)
        else:
            original = Original.keep(entry.name, entry.content)
            waiting.append(upload.files.create(name=entry.name, original=original).pk)
    jobs.nudge(UploadedFile, waiting)
    return upload


def read_uploaded_file(file: UploadedFile, today: date) -> None:
    assert file.original
    try:
        text, facts = read_case_file(file.name, bytes(file.original.content))
    except Unreadable as unreadable:
        jobs.finish(file, error=str(unreadable))
        return
    try:
        _file(file, text, facts, today)
    except IntegrityError:
        # Another worker filed the same case a moment ago, so this time it will be found.
        _file(file, text, facts, today)


@transaction.atomic
def _file(file: UploadedFile, text: str, facts: Facts, today: date) -> None:
    if not jobs.holds_claim(file):
        return
    assert file.original
    # Two copies of one file take turns here.
    Original.objects.select_for_update(no_key=True).only("pk").get(pk=file.original.pk)
    described = describe(Case(), facts)
    known = find_known(described)
    if holder := _case_holding(text):
        jobs.finish(file, result=Result.UNCHANGED, case=holder)
        return
    reading = Reading.objects.create(
        original=file.original, text=text, text_sha256=text_digest(text), facts=facts.to_json()
    )
    sender = file.upload.sender
    if known:
        Revision.objects.create(case=known, reading=reading)
        record(known, "revision.received", f"Sent a changed file, {file.name}", actor=sender)
        jobs.finish(file, result=Result.REVISION, case=known)
        return
    described.save()
    record(described, "case.filed", f"Filed {file.name}", actor=sender)
    put_on_file(described, reading)
    settle_in([described.pk], today)
    jobs.finish(file, result=Result.ROUTED, case=described)


def _case_holding(text: str) -> Case | None:
    """The case that has seen this text before, as its file or as a revision."""
    seen = {"reading__text_sha256": text_digest(text)}
    holder = Source.objects.filter(**seen).first() or Revision.objects.filter(**seen).first()
    return holder.case if holder else None
