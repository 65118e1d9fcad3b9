import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone
from rich.console import Console
from rich.progress import track

from cases.conf import model_settings
from cases.intake.archives import Entry
from cases.intake.errors import Unreadable
from cases.management.base import entries_at
from cases.management.terminal import print_table
from cases.reading.case_file import read_case_file
from cases.reading.layout import divide
from cases.reading.model.client import CallFailed, ask
from cases.reading.pipeline import read_text
from cases.spreadsheets import csv_lines
from ladder.decide import decide
from ladder.decision import ROW_FIELDS
from ladder.facts import Json
from ladder.policy import default_policy

CSV_FIELDS = ["file", *ROW_FIELDS, "error"]


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"write the date as YYYY-MM-DD, not {text}") from None


class Command(BaseCommand):
    help = "Print one row per case file. Nothing is stored."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="file, folder or zip"
        )
        parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="default: today")
        parser.add_argument("--format", choices=["table", "csv", "jsonl"], default="table")

    def handle(self, *, paths: list[Path], as_of: date | None, format: str, **_: Any) -> None:
        progress = Console(stderr=True)
        entries = track(
            entries_at(paths),
            "Reading",
            console=progress,
            transient=True,
            disable=not progress.is_terminal,
        )
        self.replies: dict[str, str | None] = {}
        rows = [self.row(entry, as_of or timezone.localdate()) for entry in entries]
        if format == "jsonl":
            self.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)
        elif format == "csv":
            self.stdout.writelines(csv_lines(CSV_FIELDS, map(_csv_row, rows)))
        else:
            header = ["File", "State", "Screen says", "Desk", "Shortfall", "Claim by", "Marks"]
            print_table(self.stdout, header, map(_table_row, rows), right=["Shortfall"])
        failed = [row for row in rows if "error" in row]
        if failed:
            causes = "".join(f"\n  {row['file']}: {row['error']}" for row in failed)
            raise CommandError(f"{len(failed)} of {len(rows)} files could not be read.{causes}")

    def row(self, entry: Entry, as_of: date) -> Json:
        if entry.error:
            return {"file": entry.name, "error": entry.error}
        try:
            text, facts = read_case_file(entry.name, entry.content)
        except Unreadable as unreadable:
            return {"file": entry.name, "error": str(unreadable)}
        if text not in self.replies:
            self.replies[text] = self.second_opinion(entry.name, text)
        if reply := self.replies[text]:
            facts = read_text(text, reply)
        return {"file": entry.name, **decide(facts, default_policy(), as_of).to_row()}

    def second_opinion(self, name: str, text: str) -> str | None:
        model = model_settings()
        if model is None:
            return None
        try:
            reply = ask(model, divide(text))
        except CallFailed as failure:
            content, fault = None, str(failure)
        else:
            content, fault = reply.content, reply.fault
        if content is None:
            self.stderr.write(f"{name}: {fault} The built-in reading stands.")
        return content


def _csv_row(row: Json) -> list[object]:
    def cell(value: object) -> object:
        if isinstance(value, bool):
            return json.dumps(value)
        return " ".join(value) if isinstance(value, list) else value

    return [cell(row.get(field)) for field in CSV_FIELDS]


def _table_row(row: Json) -> list[str]:
    if "error" in row:
        return [row["file"], "could not be read"]
    return [
        row["file"],
        row["state"],
        "the same" if row["face_reading"] == row["state"] else row["face_reading"],
        row["queue"],
        f"{row['shortfall']} {row['currency'] or ''}",
        row["claim_deadline"] or "",
        ", ".join(_marks(row)),
    ]


def _marks(row: Json) -> Iterator[str]:
    yield from row["flags"]
    if row["requires_human"]:
        yield "check the reading"
    if row["demand_status"] != "none":
        yield f"{row['demand_status']} demand"
    if row["guest_date_promise"]:
        yield "date promised"
