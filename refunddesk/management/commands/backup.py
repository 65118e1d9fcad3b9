from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import timezone

from cases.management.base import explaining, require_database
from refunddesk.backups.writing import back_up


class Command(BaseCommand):
    help = "Write everything, originals included, to one new file. The site may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="a new file, or a folder for a dated one"
        )

    def handle(self, *, file: Path, **_: Any) -> None:
        require_database()
        if file.is_dir():
            file /= f"refunddesk-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        with explaining(file, "written"):
            manifest = back_up(file)
        self.stdout.write(f"Wrote {file}: {manifest.summary()}.")
        if any(contents.is_sealed for contents in manifest.tables.values()):
            key = (
                "BACKUP_KEY"
                if isinstance(settings.BACKUP_KEY, str)
                else settings.HOME / "backup_key"
            )
            self.stdout.write(f"Restoring its second factors needs {key}. Keep a copy elsewhere.")
