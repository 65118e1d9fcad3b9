from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from cases.errors import Refused
from refunddesk.backups.writing import back_up
from refunddesk.management.database import require_database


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
        try:
            manifest = back_up(file)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}: {manifest.summary()}.")
