from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases.management.adding import AddingCommand
from cases.models.imports import Contents


class Command(AddingCommand):
    help = "Add a table whose kind you give."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=Contents.values)
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--sheet", default="", help="this one alone")
        parser.add_argument("--intermediary", dest="intermediary_name", metavar="NAME")
        parser.add_argument("--property", dest="property_name", metavar="NAME")
        parser.add_argument("--currency", metavar="CODE")
        parser.add_argument("--period", metavar="NAME")
        parser.add_argument("--from", dest="covers_from", metavar="YYYY-MM-DD")
        parser.add_argument("--to", dest="covers_to", metavar="YYYY-MM-DD")

    def handle(self, *, path: Path, **options: Any) -> None:
        self.add([path], **options)
