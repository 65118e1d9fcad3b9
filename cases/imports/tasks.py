from celery import shared_task
from django.utils import timezone

from cases import jobs
from cases.imports.models import Import, Rebuild
from cases.imports.rebuilding import carry_out
from cases.imports.work import advance


@shared_task
def advance_import(*, job_id: int, **_: object) -> None:
    jobs.run(Import, job_id, lambda file: advance(file, timezone.localdate()))


@shared_task
def run_rebuild(*, job_id: int, **_: object) -> None:
    jobs.run(Rebuild, job_id, lambda job: carry_out(job, timezone.localdate()))
