"""The Celery app. The database holds the work; a message is only a nudge to go and look."""

import os
from typing import Any

from celery import Celery, Task
from celery.signals import task_prerun
from django.conf import settings
from django.db import close_old_connections
from kombu.entity import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "refunddesk.settings")

MAIN_QUEUE = "main"
MODEL_QUEUE = "model"

# Celery 5.7 exits if Redis goes away while it holds unacknowledged messages, unless emulation
# is off. The time-outs keep a dead broker from holding up an upload.
_REDIS = {"ack_emulation": False, "socket_timeout": 2, "socket_connect_timeout": 2}
_MEMORY = {"polling_interval": 0.05}


def make_app() -> Celery:
    # With the model off its queue needs no worker, and the main one ends any calls left over.
    calls_go_to = MODEL_QUEUE if settings.OPENAI_MODEL else MAIN_QUEUE
    app = Celery("refunddesk", set_as_current=False)
    app.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport_options={"max_retries": 0, **(_REDIS if settings.REDIS_URL else _MEMORY)},
        broker_connection_max_retries=None,
        task_publish_retry=False,
        task_ignore_result=True,
        task_default_queue=MAIN_QUEUE,
        task_queues=[Queue(name, routing_key=name) for name in (MAIN_QUEUE, MODEL_QUEUE)],
        task_routes={"cases.tasks.call_model": {"queue": calls_go_to}},
        worker_enable_remote_control=False,
        # Without this Celery connects to the database anew for every task.
        CELERY_DB_REUSE_MAX=1000,
        # The in-memory transport crawls when prefetch is limited.
        worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
        # Each tick is cheap and can be repeated, so a missed one needs no catching up.
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule={
            "nightly": _tick("recovery.tasks.nightly", 30, MAIN_QUEUE),
            "poll": _tick("cases.tasks.poll", 60, MAIN_QUEUE),
            **{
                f"sweep {queue}": _tick("cases.tasks.sweep", 10, queue)
                for queue in (MAIN_QUEUE, calls_go_to)
            },
        },
    )
    app.autodiscover_tasks()
    return app


def _tick(task: str, seconds: int, queue: str) -> dict[str, Any]:
    options = {"queue": queue, "expires": 60}
    return {"task": task, "schedule": seconds, "kwargs": {"queue": queue}, "options": options}


@task_prerun.connect
def _begin_task(task: Task, **_: object) -> None:
    from cases.background.status import note_life
    from cases.models.install import use_time_zone

    close_old_connections()  # as before a request, so that a dropped one costs no task
    use_time_zone()
    note_life(task.request.delivery_info["routing_key"])


app = make_app()
app.set_default()
