import json
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.utils import timezone

from cases.files.spreadsheets import csv_lines, json_cell
from cases.management.base import DatabaseCommand
from cases.management.terminal import print_table
from cases.models import Case
from cases.register.deciding import age_cases
from cases.register.listing import BATCH_SIZE, FIELDS, register_rows
from ladder.facts import Json

AMOUNTS = {"Authorised": "authorised", "Shortfall": "shortfall", "Due to us": "due_to_property"}
COLUMNS = {
    "Case": "case",
    "Booking": "booking",
    "Guest": "guest",
    "Intermediary": "intermediary",
    "State": "state",
    "Currency": "currency",
    **AMOUNTS,
    "Task": "task",
}


class Command(DatabaseCommand):
    help = "Print the register, one row per case."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=["table", "csv", "jsonl"], default="table")

    def handle(self, *, format: str, **_: Any) -> None:
        age_cases(timezone.localdate())
        rows = register_rows(Case.objects.all())
        if format == "jsonl":
            self.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)
        elif format == "csv":
            cells = ([json_cell(row[field]) for field in FIELDS] for row in rows)
            self.stdout.writelines(csv_lines(FIELDS, cells))
        elif Case.objects.exists():
            self.print_tables(rows)
        else:
            self.stdout.write("The register is empty. Add files with: refunddesk add PATH")

    def print_tables(self, rows: Iterator[Json]) -> None:
        while batch := list(islice(rows, BATCH_SIZE)):
            cells = ([row[field] or "" for field in COLUMNS.values()] for row in batch)
            print_table(self.stdout, list(COLUMNS), cells, right=AMOUNTS)
