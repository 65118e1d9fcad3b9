"""What `add`, `import` and `ingest` share: the inbox's work, and an account of it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from cases.imports.models import Contents, Import, Rebuild
from cases.imports.sheets.mapping import Mapping
from cases.imports.tally import Tally
from cases.inbox.importing import add_now
from cases.inbox.receiving import Document, Hints
from cases.management.base import DatabaseCommand, entries_at
from cases.management.terminal import print_table
from cases.models import GuestMail, Mail, ModelCall, Paper, Upload, UploadedFile
from cases.tasks import work_off
from cases.values.currencies import candidates
from ladder.booking.outcome import Fate

Result = UploadedFile.Result

MOST_REFUSALS_SHOWN = 200

_KINDS = {
    Result.MAIL: Document.MAIL,
    Result.OPENED: Document.MAIL,
    Result.AGREEMENT: Document.AGREEMENT,
}


@dataclass
class Account:
    """What became of one file, or one sheet. `refused` are rows, each with its column and cause."""

    file: str
    kind: str | None
    outcome: str
    needs_a_person: bool
    case: str | None = None
    notes: list[str] = field(default_factory=list)
    refused: list[tuple[int, str, str]] = field(default_factory=list)


class AddingCommand(DatabaseCommand):
    def add(
        self,
        paths: Sequence[Path],
        kind: str | None,
        *,
        sheet: str = "",
        dry_run: bool = False,
        format: str = "table",
        **options: Any,
    ) -> None:
        hints = Hints(kind=kind, sheet=sheet, mapping=_mapping(options))  # type: ignore[arg-type]
        if dry_run:
            with transaction.atomic():
                accounts = _add(paths, hints, applies=False)
                transaction.set_rollback(True)
        else:
            accounts = _add(paths, hints, applies=True)
            if not settings.REDIS_URL:
                work_off(Rebuild, GuestMail, Paper, ModelCall, Mail)
        (self._print_lines if format == "jsonl" else self._print_table)(accounts)
        if held_up := sum(each.needs_a_person for each in accounts):
            more = "" if dry_run else " The Inbox page shows more."
            files = "1 file needs" if held_up == 1 else f"{held_up} files need"
            raise CommandError(f"{files} a person.{more}")

    def _print_lines(self, accounts: Sequence[Account]) -> None:
        self.stdout.writelines(f"{json.dumps(vars(each))}\n" for each in accounts)

    def _print_table(self, accounts: Sequence[Account]) -> None:
        rows = ([each.file, each.kind or "", each.case or "", each.outcome] for each in accounts)
        print_table(self.stdout, ["File", "Kind", "Case", "Outcome"], rows)
        for each in accounts:
            out = self.stdout if each.kind in Contents.values else self.stderr
            for note in each.notes:
                out.write(f"{each.file}: {note}")
            if each.refused:
                header, title = ["Row", "Column", "Cause"], f"Rows refused in {each.file}"
                print_table(self.stdout, header, each.refused, title=title, right=["Row"])


def _mapping(options: dict[str, Any]) -> Mapping:
    given = {name: options[name] for name in Mapping.model_fields if options.get(name)}
    if (code := given.get("currency")) and candidates(code) != [code]:
        raise CommandError("--currency takes a code in capitals, such as EUR.")
    try:
        return Mapping(**given, is_unattended=True)
    except ValidationError:
        raise CommandError("--from and --to take dates such as 2026-09-23.") from None


def _add(paths: Sequence[Path], hints: Hints, *, applies: bool) -> list[Account]:
    upload = add_now(entries_at(paths), timezone.localdate(), hints=hints, applies=applies)
    return list(_accounts(upload, applies))


def _accounts(upload: Upload, applies: bool) -> Iterator[Account]:
    for file in upload.files.select_related("case").order_by("pk"):
        if file.result != Result.TABLE:
            yield _of_document(file)
            continue
        sheets = upload.imports.filter(
            original=file.original_id, received_at__lte=file.created_at, name=file.name
        )
        for position, sheet in enumerate(sheets.order_by("pk")):
            account = _of_sheet(sheet, applies)
            account.notes += [] if position else file.warnings
            yield account


def _of_document(file: UploadedFile) -> Account:
    outcome = file.error or file.get_result_display()
    if file.case and file.result in {Result.ROUTED, Result.ATTACHED}:
        outcome += f": {file.case.get_state_display()}"
    kind = Document.CASE if file.case else _KINDS.get(Result(file.result)) if file.result else None
    case = str(file.case) if file.case else None
    return Account(file.name, kind, outcome, file.has_failed, case, file.warnings)


def _of_sheet(sheet: Import, applies: bool) -> Account:
    tally, mapping = Tally(**sheet.summary), Mapping(**sheet.mapping)
    refusals = sheet.refusals.order_by("row", "pk").values_list("row", "column", "cause")
    account = Account(
        str(sheet), sheet.contents or None, "", True, refused=list(refusals[:MOST_REFUSALS_SHOWN])
    )
    if not sheet.applied_at and (sheet.held_up_by or applies):
        account.outcome = (
            f"Waiting. {sheet.held_up_by or 'It came by mail, so a person must import it.'}"
        )
        return account
    counts = [
        tally.in_words or "no refunds",
        *([f"{tally.refused:,} refused"] if tally.refused else []),
    ]
    account.outcome = f"{'Imported' if applies else 'Would import'}: {', '.join(counts)}. {sheet.held_up_by}".strip()
    is_unsure = sheet.contents == Contents.REGISTER and tally.counts[Fate.WAITING]
    account.needs_a_person = bool(tally.refused or sheet.held_up_by or is_unsure)
    used = {*mapping.columns.values(), *mapping.texts}
    if not mapping.ready_layout and (
        unused := [each["name"] for each in sheet.outline["columns"] if each["name"] not in used]
    ):
        account.notes.append(f"Columns not used: {', '.join(unused)}.")
    account.notes += [
        f"Rows left out {reason}: {count:,}." for reason, count in tally.left_out.items()
    ]
    account.notes += [*tally.notes, *tally.mismatches]
    if is_unsure:
        account.notes += [f"Row {each.row}: {each.detail}" for each in tally.examples[Fate.WAITING]]
    return account
