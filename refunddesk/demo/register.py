"""What the demo holds, put there through the same services as real work."""

from datetime import date, timedelta
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from cases.evaluation.samples import generate
from cases.files.entries import Entry
from cases.imports.models import Import, Line
from cases.imports.sheets.mapping import Mapping
from cases.inbox.importing import add_now
from cases.inbox.receiving import Hints, receive
from cases.models import Case, Intermediary, Paper, UploadedFile
from cases.services import agreements
from cases.tasks import work_off
from recovery.confirmations.demo import leave_requests
from recovery.demo import add_demo_demands
from refunddesk.demo import files as demo_files


@transaction.atomic
def fill_register(today: date) -> None:
    """All or nothing, so that an interrupted start leaves no half-made demo. Once only."""
    if Import.objects.exists() or Case.objects.exists():
        return
    entries = (Entry(sample.file_name, sample.text.encode()) for sample in generate(today))
    receive(entries=entries, sender=None)
    work_off(UploadedFile)
    _import_spreadsheets(User.objects.get(username="supervisor"), today)
    # A demand changes a case's row, and the sample case files must still match their key.
    add_demo_demands(today, among=Case.objects.filter(pk__in=Line.objects.values("case")))
    leave_requests(today)


def write_files_to_try(folder: Path, today: date) -> None:
    folder.mkdir(exist_ok=True)
    for each in demo_files.files_to_try(today):
        (folder / each.name).write_bytes(each.write())


def _import_spreadsheets(supervisor: User, today: date) -> None:
    """Intermediaries with no case files: only agreements, a register and statements."""
    for partner in demo_files.ON_FILE:
        version = agreements.propose(
            intermediary=Intermediary.objects.create(name=partner.name),
            reference=f"DA-{partner.prefix}",
            entry=Entry(f"{partner.slug}-agreement.txt", demo_files.agreement(partner)),
            actor=supervisor,
        )
        work_off(Paper)
        agreements.confirm(version=version, actor=supervisor, today=today)
    register = Entry("refund-register.csv", demo_files.register(demo_files.ON_FILE, today))
    add_now([register], today, sender=supervisor)
    # Only the first has sent a statement, so a demand on the other needs a check first.
    partner = demo_files.ON_FILE[0]
    days = Mapping(covers_from=today - timedelta(days=60), covers_to=today - timedelta(days=1))
    statement = Entry(f"{partner.slug}-statement.xlsx", demo_files.statement(partner, today))
    add_now([statement], today, sender=supervisor, hints=Hints(mapping=days))
