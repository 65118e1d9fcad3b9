from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases.inbox.receiving import Document
from cases.management.adding import AddingCommand
from cases.models.imports import Contents


class Command(AddingCommand):
    help = "Add files, folders or zips, as the inbox does. A file that needs an answer waits there."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="file, folder or zip"
        )
        parser.add_argument("--as", dest="kind", choices=[*Contents.values, *map(str, Document)])
        parser.add_argument("--intermediary", dest="intermediary_name", metavar="NAME")
        parser.add_argument("--property", dest="property_name", metavar="NAME")
        parser.add_argument("--currency", metavar="CODE", help="where the file names none")
        parser.add_argument("--dry-run", action="store_true", help="show it, and store nothing")
        parser.add_argument("--format", choices=["table", "jsonl"], default="table")

    def handle(self, **options: Any) -> None:
        self.add(**options)
