from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import pluralize
from django.utils import timezone

from cases.evaluation.corrected_cases import corrected_case_files
from cases.management.base import DatabaseCommand
from cases.models import Case


class Command(DatabaseCommand):
    help = "Write the cases that staff corrected or confirmed as a folder for `evaluate`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
        parser.add_argument(
            "--unmasked", action="store_true", help="keep guests' names and contact details"
        )

    def handle(self, *, folder: Path, unmasked: bool, **_: Any) -> None:
        files = corrected_case_files(Case.objects.all(), timezone.localdate(), masked=not unmasked)
        if not files:
            raise CommandError(
                "There is nothing to export: no case file has been corrected or confirmed, "
                "or those that have are still in doubt."
            )
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Name a new folder.")
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None
        count = len(files) - 1
        self.stdout.write(f"Wrote {count} case{pluralize(count)} and the key to {folder}.")
        if not unmasked:
            self.stdout.write(
                "Guests' names, contact details and card numbers are masked. Notes may still "
                "say who someone is, so read the files before you share them."
            )
