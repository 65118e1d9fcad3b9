from celery import shared_task
from django.utils import timezone

from cases import jobs
from cases.imports.models import Import
from cases.imports.work import advance


@shared_task
def advance_import(*, job_id: int, **_: object) -> None:
    jobs.run(Import, job_id, lambda file: advance(file, timezone.localdate()))
