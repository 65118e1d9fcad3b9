"""Importing an upload's tables together: with a click, or to the end for a command."""

import time
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from cases import jobs
from cases.files.entries import Entry
from cases.imports import services
from cases.imports.models import Contents, Import, Stage
from cases.imports.sheets.mapping import Mapping
from cases.inbox.receiving import Hints, receive
from cases.inbox.sorting import sort_file
from cases.models import Upload, UploadedFile

_PAUSE_SECONDS = 0.2


def in_order(files: Iterable[Import]) -> list[Import]:
    """Registers first, so that the others find their refunds. The result is the same either way."""
    order = [*Contents.values, ""]
    return sorted(files, key=lambda file: (order.index(file.contents), file.pk))


def import_ready(*, files: Iterable[Import], actor: User, today: date) -> int:
    ready = [file for file in in_order(files) if file.is_ready and services.may_change(actor, file)]
    for file in ready:
        services.apply(file=file, actor=actor)
    for file in ready:
        services.set_going(file, today)
    return len(ready)


def add_now(
    entries: Iterable[Entry],
    today: date,
    *,
    sender: User | None = None,
    hints: Hints | None = None,
    applies: bool = True,
) -> Upload:
    upload = receive(entries=entries, sender=sender, hints=hints)
    _work_through(upload, today, applies=applies)
    return upload


def _work_through(upload: Upload, today: date, *, applies: bool) -> None:
    """Do all that needs no person, here and now. A table that came by mail waits for one."""
    _finish(
        upload.files,
        lambda file: jobs.run(UploadedFile, file.pk, lambda job: sort_file(job, today)),
    )

    def work() -> None:
        _finish(upload.imports, lambda file: services.work_on(file, today, previews=not applies))

    work()
    has_imported = False
    for file in in_order(upload.imports.all()) if applies else ():
        if file.questions and has_imported:
            # What has been imported since may answer them.
            services.remap(file=file, actor=None, mapping=Mapping(**file.mapping))
            work()
            file.refresh_from_db()
        if file.is_ready and not file.outline["came_by_mail"]:
            services.apply(file=file, actor=upload.sender)
            has_imported = True
            work()
        elif file.stage == Stage.PREVIEW and file.is_ready:
            services.remap(file=file, actor=None, mapping=Mapping(**file.mapping))
            _finish(upload.imports, lambda each: services.work_on(each, today))


def _finish(rows: "QuerySet[Any] | Any", work: Callable[[Any], None]) -> None:
    """Whatever a worker has claimed in the meantime is waited for."""
    pending = rows.filter(due_at__isnull=False).order_by("pk")
    while pending.exists():
        if not (
            due := list(pending.filter(due_at__lte=timezone.now()).values_list("pk", flat=True))
        ):
            time.sleep(_PAUSE_SECONDS)
        for pk in due:
            work(rows.get(pk=pk))
