from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone
from pydantic import ValidationError

from cases.errors import Refused
from cases.files.limits import MAX_FILE_BYTES
from cases.imports.models import Contents
from cases.imports.services import import_file
from cases.imports.tally import Effect, Tally
from cases.management.base import DatabaseCommand
from cases.management.terminal import print_table
from cases.values.currencies import candidates

_CHOICES = {
    "--intermediary": ("intermediary_name", "NAME"),
    "--property": ("property_name", "NAME"),
    "--currency": ("currency", "CODE"),
    "--period": ("period", "NAME"),
    "--from": ("covers_from", "YYYY-MM-DD"),
    "--to": ("covers_to", "YYYY-MM-DD"),
}


class Command(DatabaseCommand):
    help = "Import a spreadsheet by its remembered or suggested mapping. It never asks: it refuses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("contents", choices=Contents.values)
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--sheet", default="")
        for option, (name, metavar) in _CHOICES.items():
            parser.add_argument(option, dest=name, metavar=metavar)

    def handle(self, *, contents: str, path: Path, sheet: str, **options: Any) -> None:
        choices = {name: options[name] for name, _ in _CHOICES.values() if options[name]}
        if (code := choices.get("currency")) and candidates(code) != [code]:
            raise CommandError("--currency takes a code in capitals, such as EUR.")
        try:
            with path.open("rb") as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
            file = import_file(
                name=path.name,
                content=content,
                contents=Contents(contents),
                actor=None,
                today=timezone.localdate(),
                sheet=sheet,
                **choices,
            )
        except OSError as error:
            raise CommandError(f"The file cannot be opened: {error.strerror}.") from None
        except ValidationError:
            raise CommandError("--from and --to take dates such as 2026-09-23.") from None
        except Refused as refusal:
            raise CommandError(f"{refusal} The Imports page shows more.") from None
        tally = Tally(**file.summary)
        counts = [f"{tally.counts[effect]:,} {effect}" for effect in Effect]
        self.stdout.write(f"Imported {file}: {', '.join(counts)}.")
        used = {*file.mapping["columns"].values(), file.mapping["keep_column"]}
        if unused := [each["name"] for each in file.outline["columns"] if each["name"] not in used]:
            self.stdout.write(f"Columns not used: {', '.join(unused)}.")
        for reason, count in tally.left_out.items():
            self.stdout.write(f"Rows left out {reason}: {count:,}.")
        for note in tally.notes:
            self.stdout.write(note)
        if tally.refused:
            rows = file.refusals.order_by("row").values_list("row", "column", "cause")
            print_table(self.stdout, ["Row", "Column", "Cause"], rows, right=["Row"])
            raise CommandError(f"Rows refused: {tally.refused:,}. The others were imported.")
