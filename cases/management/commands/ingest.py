from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from cases.management.base import DatabaseCommand, entries_at
from cases.management.terminal import print_table
from cases.models import GuestMail, Mail, ModelCall, UploadedFile
from cases.services.uploads import receive
from cases.tasks import work_off


class Command(DatabaseCommand):
    help = "File cases, as the upload page does. With no REDIS_URL it also does the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="file, folder or zip"
        )

    def handle(self, *, paths: list[Path], **_: Any) -> None:
        upload = receive(entries=entries_at(paths), sender=None)
        if not settings.REDIS_URL:
            work_off(UploadedFile, GuestMail, ModelCall, Mail)
        files = list(upload.files.select_related("case").order_by("pk"))
        rows = ([file.name, file.case or "", _outcome(file)] for file in files)
        print_table(self.stdout, ["File", "Case", "Outcome"], rows)
        for file in files:
            for warning in file.warnings:
                self.stderr.write(f"{file.name}: {warning}")
        if failed := sum(file.has_failed for file in files):
            raise CommandError(f"{failed} of {len(files)} files could not be read.")


def _outcome(file: UploadedFile) -> str:
    if file.is_pending:
        return "Queued"
    if file.case and file.result in {UploadedFile.Result.ROUTED, UploadedFile.Result.ATTACHED}:
        return f"{file.get_result_display()}: {file.case.get_state_display()}"
    return file.error or file.get_result_display()
