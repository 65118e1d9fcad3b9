"""Tasks only load a row and call a service. Extra arguments are ignored, so that a message
queued by one release still runs on the next."""

from celery import shared_task
from django.utils import timezone

from cases import jobs
from cases.models import Mail, ModelCall, UploadedFile
from cases.services.mail import deliver
from cases.services.second_opinion import consult_model
from cases.services.uploads import read_uploaded_file


@shared_task
def read_file(*, job_id: int, **_: object) -> None:
    jobs.run(UploadedFile, job_id, lambda file: read_uploaded_file(file, timezone.localdate()))


@shared_task
def call_model(*, job_id: int, **_: object) -> None:
    jobs.run(ModelCall, job_id, lambda call: consult_model(call, timezone.localdate()))


@shared_task
def send_mail(*, job_id: int, **_: object) -> None:
    jobs.run(Mail, job_id, deliver)


@shared_task
def sweep(**_: object) -> None:
    jobs.sweep()
