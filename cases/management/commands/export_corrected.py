from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from cases.management.base import DatabaseCommand
from cases.models import Case
from cases.services.corrected_cases import corrected_case_files


class Command(DatabaseCommand):
    help = "Write the cases that staff corrected or confirmed as a folder for `evaluate`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")

    def handle(self, *, folder: Path, **_: Any) -> None:
        files = corrected_case_files(Case.objects.all(), timezone.localdate())
        if not files:
            raise CommandError("Nobody has corrected or confirmed a case file yet.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Name a new folder.")
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write to {folder}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {len(files) - 1} cases and their key to {folder}.")
