"""A case has one file at a time: the newest reading of the newest revision."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from cases.background import jobs
from cases.models import Case, ModelCall, Reading, Source
from cases.models.reading import text_digest
from cases.reading.model.request import REQUEST_VERSION


def standing_files() -> QuerySet[Source]:
    return Source.objects.filter(type=Source.Type.CASE_FILE, retracted_at=None)


def as_source(case: Case, reading: Reading) -> Source:
    return Source(
        case=case,
        type=Source.Type.CASE_FILE,
        label=reading.original.name,
        facts=reading.facts,
        reading=reading,
    )


def put_on_file(file: Source) -> None:
    """Replace the case's file, and ask the model for its opinion if it has given none."""
    standing_files().filter(case=file.case_id).update(retracted_at=timezone.now())
    file.save()
    if settings.OPENAI_MODEL and file.reading and file.reading.call is None:
        request_opinion(file.reading.text, ModelCall.Subject.CASE_FILE)


def request_opinion(text: str, subject: ModelCall.Subject) -> ModelCall:
    """The one call for this text. If it has been answered, its reply is used again."""
    call, _ = ModelCall.objects.select_for_update(no_key=True).get_or_create(
        text_sha256=text_digest(text),
        request_version=REQUEST_VERSION,
        subject=subject,
        defaults={"text": text},
    )
    if call.content and not call.is_pending:
        jobs.restart(call)
    else:
        jobs.nudge(ModelCall, [call.pk])
    return call
