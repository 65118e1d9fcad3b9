from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from cases.errors import Refused
from cases.intermediaries.setting_up import set_up
from cases.intermediaries.setup_file import read_setup, write_setup
from cases.management.base import DatabaseCommand
from cases.register.deciding import age_cases


class Command(DatabaseCommand):
    help = "Create or update properties, intermediaries, profiles and terms from a TOML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        either = parser.add_mutually_exclusive_group(required=True)
        either.add_argument("file", nargs="?", type=Path, metavar="FILE")
        either.add_argument("--export", action="store_true", help="print what is stored, as TOML")

    def handle(self, *, file: Path | None, **_: Any) -> None:
        if file:
            self.store(file)
        else:
            self.export()

    def store(self, file: Path) -> None:
        today = timezone.localdate()
        try:
            changes = set_up(read_setup(file.read_bytes(), file.name), today)
        except OSError as error:
            raise CommandError(f"{file} cannot be opened: {error.strerror}.") from None
        except Refused as refusal:
            faults = "".join(f"\n  {fault}" for fault in str(refusal).splitlines())
            raise CommandError(f"Nothing was stored from {file}.{faults}") from None
        for change in changes:
            if change.changed:
                self.stdout.write(str(change))
            if change.left:
                self.stderr.write(f"{change.party}: {change.left}")
        if any(change.changed for change in changes):
            age_cases(today)  # no worker may be running to decide a large intermediary's cases
        else:
            self.stdout.write("Nothing changed.")

    def export(self) -> None:
        text, without_terms = write_setup()
        self.stdout.write(text, ending="")
        for intermediary in without_terms:
            self.stderr.write(
                f"{intermediary}: Its terms are left out, as a setup file holds no dates, "
                "named properties or second agreement."
            )
