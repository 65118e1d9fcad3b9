from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db.models import Q

from cases.management.base import DatabaseCommand, explaining
from cases.models import Case
from recovery.receipts import write_receipt


class Command(DatabaseCommand):
    help = "Write the receipt of a case's current determination, and print its SHA-256."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "case",
            metavar="CASE",
            help="a case or authorisation reference, or the number in the case's address",
        )
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *, case: str, out: Path, **_: Any) -> None:
        receipt = write_receipt(_find(case.strip().upper()).current())
        with explaining(out, "written"):
            out.write_bytes(receipt.content)
        self.stdout.write(receipt.sha256)


def _find(name: str) -> Case:
    ways = [Q(reference=name), Q(authorisation_reference=name)] if name else []
    if name.isdecimal():
        ways.append(Q(pk=name))
    for way in ways:
        match list(Case.objects.filter(way).order_by("pk")):
            case [only]:
                return only
            case [_, *_] as several:
                choices = ", ".join(
                    f"{each.pk} ({each.property}, {each.remitted_on})" for each in several
                )
                raise CommandError(
                    f"{name} names several cases. Give one of these numbers: {choices}"
                )
    raise CommandError(f"No case is called {name}.")
