import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from cases.files.documents import Ocr
from cases.files.errors import Unreadable
from cases.files.limits import MAX_FILE_BYTES
from cases.intermediaries.wording import spell_rate
from cases.management.opinions import second_opinion
from cases.management.terminal import print_table, show_step
from cases.reading.agreement import Proposal, Suggestion, candidate_clauses, read_agreement
from cases.reading.envelope import read_whole
from ladder import kinds
from ladder.facts import Json
from ladder.kinds import Kind
from ladder.reasons import Cause, Reason
from ladder.values import CommissionRate

TERMS: dict[str, Kind[Any]] = {
    "commission": kinds.COMMISSION_TERM,
    "pass_through_window": kinds.PASS_THROUGH_WINDOW,
    "claim_window": kinds.CLAIM_WINDOW,
    "commission_rate": kinds.COMMISSION_RATE,
}


class Command(BaseCommand):
    help = "Print the refund terms found in an agreement. Nothing is stored."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--format", choices=["table", "json"], default="table")

    def handle(self, *, file: Path, format: str, **_: Any) -> None:
        try:
            with file.open("rb") as opened:
                document = read_whole(file.name, opened.read(MAX_FILE_BYTES + 1), Ocr(show_step))
        except OSError as error:
            raise CommandError(f"{file}: The file cannot be opened: {error.strerror}.") from None
        except Unreadable as unreadable:
            raise CommandError(f"{file}: {unreadable}") from None
        for warning in document.warnings:
            self.stderr.write(f"{file}: {warning}")
        if document.scans:
            self.stderr.write(f"{file}: {Reason(Cause.SCANNED)}")
        reply = second_opinion(self.stderr, str(file), lambda: candidate_clauses(document.text))
        proposal = read_agreement(document.text, reply)
        if proposal.is_in_another_language and reply is None:
            self.stderr.write(
                f"{file}: It is in {proposal.language_name}, which only a model can read."
            )
        if format == "json":
            self.stdout.write(json.dumps(_as_json(proposal), indent=2))
        else:
            rows = (row for name, kind in TERMS.items() for row in _rows(name, proposal[kind]))
            print_table(self.stdout, ["Term", "Proposed", "Clause"], rows)
            self.stdout.write(f"\nLanguage: {proposal.language_name or 'not known'}")


def _as_json(proposal: Proposal) -> Json:
    found = {name: _term(kind, proposal[kind]) for name, kind in TERMS.items()}
    clauses = {name: [each.text for each in proposal[kind].clauses] for name, kind in TERMS.items()}
    return {"language": proposal.language, **found, "candidates": clauses}


def _term(kind: Kind[Any], suggestion: Suggestion) -> Json | None:
    """Most periods and percentages are no term, but a commission clause is worth judging."""
    if not (suggestion.value or (suggestion.clauses and kind is kinds.COMMISSION_TERM)):
        return None
    term = {"value": _spelt(suggestion), "quote": suggestion.clauses[0].text}
    return term | ({"check": suggestion.unaccounted} if suggestion.unaccounted else {})


def _spelt(suggestion: Suggestion) -> str | None:
    if isinstance(suggestion.value, CommissionRate):
        return spell_rate(suggestion.value.per_cent)
    return str(suggestion.value) if suggestion.value else None


def _rows(name: str, suggestion: Suggestion) -> list[list[str]]:
    title = TERMS[name].label.capitalize() if name != "commission" else "Commission"
    clauses = [" ".join(clause.text.split()) for clause in suggestion.clauses]
    if value := _spelt(suggestion):
        sign = "%" if isinstance(suggestion.value, CommissionRate) else ""
        to_check = [["", "but check", suggestion.unaccounted]] if suggestion.unaccounted else []
        return [[title, value + sign, clauses[0]], *to_check]
    if not _term(TERMS[name], suggestion):
        return [[title, "none found", ""]]
    first, *others = clauses
    return [[title, "for a person to judge", first], *(["", "", clause] for clause in others)]
