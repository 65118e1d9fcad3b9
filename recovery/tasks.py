from celery import shared_task
from django.utils import timezone

from recovery.reports.nightly import run_night


@shared_task
def nightly(**_: object) -> None:
    run_night(timezone.localtime())
