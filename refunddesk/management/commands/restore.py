from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from cases.errors import Refused
from refunddesk.backups.restoring import restore
from refunddesk.management.database import require_database
from refunddesk.people.accounts import close_demo_accounts


class Command(BaseCommand):
    help = "Load a backup into a new SQLite or PostgreSQL database. One in use is refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        require_database()
        try:
            manifest = restore(file)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
        self.stdout.write(f"Restored {manifest.summary()}.")
        if close_demo_accounts():
            self.stdout.write("The demo's accounts have been switched off.")
