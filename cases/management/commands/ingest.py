from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases.inbox.receiving import Document
from cases.management.adding import AddingCommand


class Command(AddingCommand):
    help = "Add case files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="file, folder or zip"
        )

    def handle(self, *, paths: list[Path], **_: Any) -> None:
        self.add(paths, Document.CASE)
