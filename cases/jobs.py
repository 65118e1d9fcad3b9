"""Running `Job` rows. Messages get lost and repeated, so the row alone says what is to be done."""

import logging
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from celery import current_app
from django.apps import apps
from django.db import DatabaseError, transaction
from django.db.models import F, Q
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from cases.models.base import Job

J = TypeVar("J", bound=Job)

logger = logging.getLogger(__name__)

NUDGE_AGAIN_AFTER = timedelta(seconds=30)
SWEEP_BATCH = 500
LONGEST_WAIT = timedelta(hours=1)


def nudge(model: type[Job], ids: Iterable[int]) -> None:
    """Tell the workers once the transaction commits. If the broker is down, the sweep will."""

    def send() -> None:
        try:
            for job_id in ids:
                current_app.send_task(model.task_name, kwargs={"job_id": job_id})
        except BrokerError:
            logger.warning("The broker is unreachable; the work will start when it is back.")

    transaction.on_commit(send)


def sweep() -> None:
    """Nudge again for work that is due: lost messages, expired claims and retries."""
    now = timezone.now()
    for model in apps.get_models():
        if issubclass(model, Job):
            rows = model._default_manager
            due = rows.filter(due_at__lte=now).filter(
                Q(nudged_at__lt=F("due_at") - timedelta(seconds=1))
                | Q(nudged_at__lte=now - NUDGE_AGAIN_AFTER)
            )
            ids = list(due.order_by("due_at").values_list("pk", flat=True)[:SWEEP_BATCH])
            rows.filter(pk__in=ids).update(nudged_at=now)
            nudge(model, ids)


def run(model: type[J], job_id: int, work: Callable[[J], None]) -> None:
    """Do the work if this worker wins the claim. `work` ends with `finish`, `retry` or `defer`."""
    now = timezone.now()
    row = model._default_manager.filter(pk=job_id)
    if not row.filter(due_at__lte=now).update(
        due_at=now + model.lease(), attempts=F("attempts") + 1
    ):
        return
    job = row.get()
    if job.attempts > model.max_attempts:
        finish(job, error=f"The worker stopped each of the {model.max_attempts} times it tried.")
        return
    try:
        work(job)
    except DatabaseError:
        logger.exception("%s met a database fault", job)
        retry(job, "The database was unavailable or busy.")
    except Exception as defect:
        logger.exception("%s failed", job)
        finish(job, error=f"An internal fault stopped this ({type(defect).__name__}). See the log.")


def holds_claim(job: Job) -> bool:
    """Lock the row, and say whether no other worker has claimed it since. Needs a transaction."""
    rows = type(job)._default_manager.select_for_update()
    return rows.filter(pk=job.pk, attempts=job.attempts, due_at__isnull=False).exists()


def finish(job: Job, *, error: str = "", **results: object) -> None:
    _update(job, due_at=None, error=error, **results)


def retry(job: Job, error: str, wait: timedelta | None = None) -> None:
    if job.attempts >= job.max_attempts:
        finish(job, error=f"{error} Gave up after {job.attempts} attempts.")
    else:
        wait = wait or timedelta(seconds=5 * 2 ** min(job.attempts - 1, 10))
        _update(job, due_at=timezone.now() + min(wait, LONGEST_WAIT), error=error)


def defer(job: Job, until: datetime, why: str) -> None:
    """Wait without using up an attempt."""
    _update(job, due_at=until, error=why, attempts=job.attempts - 1)


def restart(job: Job) -> None:
    _update(job, due_at=timezone.now(), error="", attempts=0)
    nudge(type(job), [job.pk])


def _update(job: Job, **fields: object) -> None:
    """A worker whose claim has passed to another changes nothing."""
    type(job)._default_manager.filter(pk=job.pk, attempts=job.attempts).update(**fields)
    for name, value in fields.items():
        setattr(job, name, value)
