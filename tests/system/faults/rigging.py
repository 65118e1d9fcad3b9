"""Loaded into the processes under test. It hurries the schedule, and springs traps.

Claims keep their real length, so a slow machine never makes one expire under a live worker.
"""

import os
import signal
import time
from datetime import timedelta
from pathlib import Path

from celery import current_app
from django.apps import AppConfig
from django.db.models.signals import post_init, post_save

HASTE = 15


class Trap:
    """Catches the process that reaches a named file, and stalls or kills it there."""

    def __init__(self, folder, name):
        self.armed = Path(folder, f"{name}.trap")
        self.victims = Path(folder, f"{name}.victims")

    def arm(self, action):
        self.victims.touch()
        self.armed.write_text(action)
        return self

    def release(self):
        self.armed.unlink()

    def caught(self):
        return [int(pid) for pid in self.victims.read_text().split()]

    def spring(self):
        if not self.armed.exists():
            return
        action = self.armed.read_text()
        with self.victims.open("a") as victims:
            victims.write(f"{os.getpid()}\n")
        if action == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        while self.armed.exists():
            time.sleep(0.05)


def _storing(instance, **_):
    """In the web process, with an upload's earlier lots stored."""
    if not instance.pk:
        Trap(os.environ["FAULTS_FOLDER"], f"storing {instance.name}").spring()


def _reading(instance, **_):
    """In a worker that has claimed the file, outside any transaction."""
    if instance.pk:
        Trap(os.environ["FAULTS_FOLDER"], f"reading {vars(instance).get('name')}").spring()


def _filing(instance, **_):
    """In a worker's transaction, with the case written and not yet decided."""
    Trap(os.environ["FAULTS_FOLDER"], f"filing {instance.label}").spring()


def _importing(instance, **_):
    """In an import's transaction, with its earlier batches committed."""
    if instance.applied_at:
        Trap(os.environ["FAULTS_FOLDER"], f"importing {instance.name} {instance.done}").spring()


class Rigging(AppConfig):
    name = "tests.system.faults"

    def ready(self):
        from cases import tasks
        from cases.background import jobs, status
        from cases.inbox import receiving
        from cases.register import locks

        post_init.connect(_storing, sender="cases.UploadedFile")
        post_init.connect(_reading, sender="cases.Original")
        post_save.connect(_filing, sender="cases.Source")
        post_save.connect(_importing, sender="imports.Import")
        receiving.LOT_FILES = 5
        jobs.NUDGE_AGAIN_AFTER /= HASTE
        for entry in current_app.conf.beat_schedule.values():
            entry["schedule"] /= HASTE
        match os.environ.get("FAULTS_SHORTEN"):  # a limit that one test waits out
            case "silence":
                status.PULSE_SECONDS /= HASTE
                status.SILENT_AFTER = timedelta(seconds=3)
            case "reading":
                tasks.read_file.time_limit /= 10
            case "lock":
                locks.LONGEST_SILENCE = "5s"
