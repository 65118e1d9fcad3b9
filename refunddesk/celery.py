"""The Celery app. The database holds the work; a message is only a nudge to go and look."""

import os

from celery import Celery
from django.conf import settings
from kombu.entity import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "refunddesk.settings")

MAIN_QUEUE = "main"
MODEL_QUEUE = "model"

# Celery 5.7 exits if Redis goes away while it holds unacknowledged messages, unless emulation
# is off. The time-outs keep a dead broker from holding up an upload.
_REDIS = {"ack_emulation": False, "socket_timeout": 2, "socket_connect_timeout": 2}
_MEMORY = {"polling_interval": 0.05}


def make_app() -> Celery:
    app = Celery("refunddesk", set_as_current=False)
    app.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        broker_transport_options={"max_retries": 0, **(_REDIS if settings.REDIS_URL else _MEMORY)},
        broker_connection_max_retries=None,
        task_publish_retry=False,
        task_ignore_result=True,
        task_default_queue=MAIN_QUEUE,
        task_queues=[Queue(name, routing_key=name) for name in (MAIN_QUEUE, MODEL_QUEUE)],
        task_routes={"cases.tasks.call_model": {"queue": MODEL_QUEUE}},
        worker_enable_remote_control=False,
        # The in-memory transport crawls when prefetch is limited.
        worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
        # Each tick is cheap and can be repeated, so a missed one needs no catching up.
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule={
            "sweep": {"task": "cases.tasks.sweep", "schedule": 10, "options": {"expires": 60}},
            "nightly": {
                "task": "recovery.tasks.nightly",
                "schedule": 30,
                "options": {"expires": 60},
            },
        },
    )
    app.autodiscover_tasks()
    return app


app = make_app()
app.set_default()
