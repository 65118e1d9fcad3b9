from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from cases.management.base import explaining, require_database
from cases.models import Mail
from refunddesk.backups.restoring import MAIL_HELD, restore
from refunddesk.people.accounts import close_demo_accounts


class Command(BaseCommand):
    help = "Load a backup into a new SQLite or PostgreSQL database. One in use is refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--without-second-factors",
            action="store_true",
            help="if BACKUP_KEY is lost: people sign in with a password, and set theirs up again",
        )

    def handle(self, *, file: Path, without_second_factors: bool, **_: Any) -> None:
        require_database()
        with explaining(file, "read"):
            manifest = restore(file, second_factors=not without_second_factors)
        self.stdout.write(f"Restored {manifest.summary()}.")
        if Mail.objects.filter(error=MAIL_HELD, gave_up=True).exists():
            self.stdout.write("Waiting mail is held. Send or dismiss it on the Status page.")
        if close_demo_accounts():
            self.stdout.write("The demo's accounts have been switched off.")
