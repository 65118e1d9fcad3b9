"""What the demo holds, put there through the same services as real work."""

from datetime import date
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from cases.evaluation.samples import generate
from cases.files.entries import Entry
from cases.inbox.importing import add_now
from cases.inbox.receiving import receive
from cases.intermediaries.setting_up import set_up
from cases.models import Case, UploadedFile
from cases.models.imports import Import, Line
from cases.tasks import work_off
from refunddesk.demo.demands import add_demo_demands
from refunddesk.demo.month import files_to_try, month_files
from refunddesk.demo.refunds import demo_setup
from refunddesk.demo.requests import leave_requests


@transaction.atomic
def fill_register(today: date) -> None:
    """All or nothing, so that an interrupted start leaves no half-made demo. Once only."""
    if Import.objects.exists() or Case.objects.exists():
        return
    set_up(demo_setup(), today)
    entries = (Entry(sample.file_name, sample.text.encode()) for sample in generate(today))
    receive(entries=entries, sender=None)
    work_off(UploadedFile)
    add_now(month_files(today), today, sender=User.objects.get(username="supervisor"))
    # A demand changes a case's row, and the sample case files must still match their key.
    add_demo_demands(today, among=Case.objects.filter(pk__in=Line.objects.values("case")))
    leave_requests(today)


def write_files_to_try(folder: Path, today: date) -> None:
    folder.mkdir(exist_ok=True)
    for each in files_to_try(today):
        (folder / each.name).write_bytes(each.write())
