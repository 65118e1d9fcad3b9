"""Tasks only load a row and call a service. Extra arguments are ignored, so that a message
queued by one release still runs on the next. A reading that outlasts its claim has hung, and its
time limit frees the process."""

from celery import current_app, shared_task
from django.utils import timezone

from cases.agreements import terms_preview, versions
from cases.background import jobs
from cases.background.outbox import deliver
from cases.desk import documents
from cases.imports.work import advance
from cases.inbox import guest_mail
from cases.inbox.second_opinion import consult_model
from cases.inbox.sorting import sort_file
from cases.models import (
    CaseDocument,
    CatchUp,
    GuestMail,
    Mail,
    ModelCall,
    Paper,
    Preview,
    UploadedFile,
)
from cases.models.base import Job
from cases.models.imports import Import, Rebuild
from cases.register.retrying import carry_out


@shared_task(time_limit=UploadedFile.lease().total_seconds())
def read_file(*, job_id: int, **_: object) -> None:
    jobs.run(UploadedFile, job_id, lambda file: sort_file(file, timezone.localdate()))


@shared_task(time_limit=CaseDocument.lease().total_seconds())
def read_case_document(*, job_id: int, **_: object) -> None:
    jobs.run(CaseDocument, job_id, lambda job: documents.read(job, timezone.localdate()))


@shared_task(time_limit=GuestMail.lease().total_seconds())
def read_guest_mail(*, job_id: int, **_: object) -> None:
    jobs.run(GuestMail, job_id, guest_mail.read)


@shared_task(time_limit=Paper.lease().total_seconds())
def read_paper(*, job_id: int, **_: object) -> None:
    jobs.run(Paper, job_id, versions.read_paper)


@shared_task
def advance_import(*, job_id: int, **_: object) -> None:
    jobs.run(Import, job_id, lambda file: advance(file, timezone.localdate()))


@shared_task
def run_rebuild(*, job_id: int, **_: object) -> None:
    jobs.run(Rebuild, job_id, lambda job: carry_out(job, timezone.localdate()))


@shared_task
def preview_terms(*, job_id: int, **_: object) -> None:
    jobs.run(Preview, job_id, lambda job: terms_preview.work_out(job, timezone.localdate()))


@shared_task
def catch_up(*, job_id: int, **_: object) -> None:
    jobs.run(CatchUp, job_id, lambda job: versions.catch_up(job, timezone.localdate()))


@shared_task
def call_model(*, job_id: int, **_: object) -> None:
    jobs.run(ModelCall, job_id, lambda call: consult_model(call, timezone.localdate()))


@shared_task
def send_mail(*, job_id: int, **_: object) -> None:
    jobs.run(Mail, job_id, deliver)


@shared_task
def sweep(*, queue: str | None = None, **_: object) -> None:
    jobs.sweep(queue)


def work_off(*models: type[Job]) -> None:
    """Run the tasks of all due jobs here and now, for commands that have no worker."""
    for model in models:
        rows, job_id = model._default_manager.order_by("pk").values_list("pk", flat=True), 0
        # A job may add others, as a mail does for its attachments.
        while due := list(rows.filter(due_at__lte=timezone.now(), pk__gt=job_id)):
            for job_id in due:
                current_app.tasks[model.task_name].run(job_id=job_id)
