"""Dropping files on the inbox's page, and a payout report to drop."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import cases.tasks  # noqa: F401 (`work_off` finds tasks by name)
from cases.models import Paper, UploadedFile
from cases.models.imports import Import
from cases.tasks import work_off
from tests.support.spreadsheets import ago, sheet


def drop(client, files):
    """The drop's page, once the workers have finished."""
    sent = [
        SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    return when_done(client, client.post(reverse("inbox"), {"files": sent}))


def when_done(client, redirect):
    work_off(UploadedFile, Import, Paper)
    return client.get(redirect.url)


def deduction(number, amount):
    return {"Type": "Refund", "Booking": f"BK-{7000 + number}", "Amount": f"-{amount}.00"}


def payout(*deductions):
    """An intermediary's report, with one stay that it paid for."""
    stay = {"Type": "Reservation", "Booking": "BK-6000", "Amount": "900.00"}
    usual = {"Commission": "0.00", "Currency": "EUR", "Payout date": ago(40)}
    return sheet(*(row | usual for row in (stay, *deductions)))
