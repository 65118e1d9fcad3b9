"""What it means for a stored database to open whole. Run against the restored copy."""

import json
from hashlib import sha256
from zipfile import ZipFile

from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client

from cases.models import Determination, Original
from recovery.receipts import write_receipt
from refunddesk.backups.manifest import MANIFEST, Manifest
from tests.support.every_row import every_row
from tests.support.hotel_group import PASSWORD

RECEIPTS = "receipts.json"

# Where a migration has since moved a table's rows: its old name, and its new one.
RENAMED = {}


def receipt_hashes():
    return {str(each.pk): write_receipt(each).sha256 for each in Determination.objects.all()}


def losses(file):
    with ZipFile(file) as archive:
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        sealed = json.loads(archive.read(RECEIPTS))
    rows, hashes = every_row(), receipt_hashes()
    for table, contents in manifest.tables.items():
        if len(rows.get(RENAMED.get(table, table), ())) < contents.rows:
            yield f"{table} has lost rows. If they have moved, say so in RENAMED."
    for determination in sealed:
        if hashes.get(determination) != sealed[determination]:
            yield f"The receipt of determination {determination} has another hash."
    for original in Original.objects.all():
        if sha256(original.content).hexdigest() != original.sha256:
            yield f"The original {original.name} has changed."
    yield from _pages_that_fail()


def _pages_that_fail():
    administrator, client = User.objects.get(username="administrator"), Client()
    if not administrator.check_password(PASSWORD):
        yield "The administrator's password no longer works."
    client.force_login(administrator)
    models = [model for model in apps.get_models() if hasattr(model, "get_absolute_url")]
    pages = {record.get_absolute_url() for model in models for record in model.objects.all()}
    for page in ["/", "/rd1/", *sorted(pages)]:
        if (status := client.get(page, SERVER_NAME="localhost").status_code) >= 400:
            yield f"{page} answers {status}."
