import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from cases.files.archives import Entry
from cases.files.documents import Ocr
from cases.files.errors import Unreadable
from cases.files.spreadsheets import csv_lines, json_cell
from cases.management.base import entries_at
from cases.management.opinions import second_opinion
from cases.management.terminal import print_table, show_step, with_progress
from cases.reading.case_file import CaseFile, open_file
from cases.reading.envelope import with_envelope
from cases.reading.pipeline import read_text, shown_to_model
from ladder.decide import decide
from ladder.decision import ROW_FIELDS
from ladder.facts import Json
from ladder.policy import default_policy

CSV_FIELDS = ["file", *ROW_FIELDS, "error"]
A_LETTER = "This is a mail or a guest's letter, not a case file. Drop it on Guest mail."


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
        entries = with_progress(entries_at(paths), "Reading")
        self.replies: dict[str, str | None] = {}
        self.ocr = Ocr(report=show_step)
        as_of = as_of or timezone.localdate()
        rows = [row for entry in entries for row in self.rows(entry, as_of)]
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

    def rows(self, entry: Entry, as_of: date, depth: int = 0) -> Iterator[Json]:
        """A mail gives a row for each attachment, and one for its body unless that only covers."""
        try:
            contents = open_file(entry, depth, self.ocr)
        except Unreadable as unreadable:
            yield {"file": entry.name, "error": str(unreadable)}
            return
        if contents.case_file:
            yield {"file": entry.name, **self.decide(entry.name, contents.case_file, as_of)}
        elif contents.is_letter:
            urgent = "".join(f" It raises an urgent flag: {flag}." for flag in contents.urgent)
            yield {"file": entry.name, "error": f"{A_LETTER}{urgent}"}
        for attachment in contents.attachments():
            yield from self.rows(attachment, as_of, depth + 1)

    def decide(self, name: str, file: CaseFile, as_of: date) -> Json:
        for warning in file.warnings:
            self.stderr.write(f"{name}: {warning}")
        if file.text not in self.replies:
            self.replies[file.text] = second_opinion(
                self.stderr, name, lambda: shown_to_model(file.text)
            )
        facts = file.facts
        if reply := self.replies[file.text]:
            rechecked = read_text(file.text, reply)
            facts = with_envelope(rechecked, file.subject, file.warnings, file.scans)
        return decide(facts, default_policy(), as_of).to_row()


def _csv_row(row: Json) -> list[object]:
    return [json_cell(row.get(field)) for field in CSV_FIELDS]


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
