"""An import's background work. Each batch commits with its progress, so a new worker carries on."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import date

from django.db import transaction
from django.utils import timezone

from cases import bulk, jobs
from cases.errors import Refused
from cases.files.errors import Unreadable
from cases.imports.mapping import Mapping
from cases.imports.models import Contents, Import, Line, Refusal, Stage
from cases.imports.parsing import Ask
from cases.imports.payments import PaymentImport
from cases.imports.preparing import BATCH_SIZE, batches, first_mapping, open_table, records_of
from cases.imports.records import Records
from cases.imports.register import RegisterImport
from cases.imports.tally import Tally
from cases.imports.undoing import undo_lines
from cases.models import Assignment, Case, Intermediary, Source
from cases.services.particulars import Directory, lock_register

NAMES_SHOWN = 10
REASONS_SHOWN = 10
ANALYSE_AFTER_BATCHES = 3

_FOUND_BY_READING = [
    "contents",
    "is_reply",
    "sheet",
    "outline",
    "mapping",
    "question",
    "obstacle",
    "summary",
    "property_ids",
    "covers_from",
    "covers_to",
    "total",
]


class _ClaimLost(Exception):
    """Another worker has the job now."""


def advance(file: Import, today: date) -> None:
    steps = {Stage.READING: _preview, Stage.APPLYING: _apply, Stage.UNDOING: _undo}
    with suppress(_ClaimLost):
        steps[Stage(file.stage)](file, today)


@contextmanager
def _step(file: Import, *saved: str) -> Iterator[None]:
    """One transaction, which saves these fields with the progress and renews the lease."""
    with transaction.atomic():
        if not jobs.holds_claim(file):
            raise _ClaimLost
        yield
        file.due_at = timezone.now() + file.lease()
        file.save(update_fields=["due_at", "done", "total", *saved])


def _finish(file: Import, stage: Stage, *saved: str) -> None:
    jobs.finish(file, stage=stage, **{name: getattr(file, name) for name in saved})


def _preview(file: Import, today: date) -> None:
    file.question, file.obstacle, file.summary, file.done, file.total = {}, "", {}, 0, 0
    with _step(file):
        file.refusals.all().delete()
    try:
        records = _read(file, today)
    except Ask as ask:
        file.question = {"column": ask.column, **asdict(ask.question)}
    except (Refused, Unreadable) as obstacle:
        file.obstacle = str(obstacle)
    else:
        tally, directory = _start(file, records), Directory(creates=False)
        importer = _importer(file, tally, directory)
        for batch in batches(records.accepted):
            refusals = importer.take(batch, today, writes=False)
            with _step(file):
                _refuse(file, tally, refusals)
                file.done += len(batch)
        tally.notes += _new_parties(directory)
        file.summary = tally.model_dump(mode="json")
        # A statement with no credit in it still shows that none was made.
        if not tally.imported and (file.contents != Contents.STATEMENT or tally.refused):
            file.obstacle = f"No row of this file can be imported. {_why_not(file, tally)}"
    _finish(file, Stage.PREVIEW, *_FOUND_BY_READING)


def _why_not(file: Import, tally: Tally) -> str:
    if first := file.refusals.order_by("row", "pk").first():
        return f"Row {first.row}{first.column and ', '}{first.column}: {first.cause}"
    if tally.left_out:
        return f"It has only rows {' or '.join(tally.left_out)}."
    return "It has nothing below its header."


def _apply(file: Import, today: date) -> None:
    records = _read(file, today)
    tally = Tally(**file.summary) if file.done else _start(file, records)
    directory = Directory()
    importer, passed = _importer(file, tally, directory), 0
    for number, batch in enumerate(batches(records.accepted), 1):
        passed += len(batch)
        if passed > file.done:
            with _step(file, "summary"):
                lock_register()
                _refuse(file, tally, importer.take(batch, today, writes=True))
                file.done, file.summary = passed, tally.model_dump(mode="json")
        # While it takes the tables for empty, the database reads them whole for every batch.
        if number == ANALYSE_AFTER_BATCHES and Case.objects.count() <= 2 * passed:
            bulk.analyse(Case, Source, Line, Assignment)
    if file.contents == Contents.STATEMENT:
        name = Mapping(**file.mapping).intermediary_name
        file.intermediary = directory.party(Intermediary, name, "")
    file.summary = tally.model_dump(mode="json")
    _finish(file, Stage.APPLIED, "summary", "intermediary")


def _undo(file: Import, today: date) -> None:
    remaining = file.lines.filter(is_current=True).order_by("pk")
    file.total = file.done + remaining.count()
    while remaining.exists():
        with _step(file):
            lock_register()
            lines = list(remaining[:BATCH_SIZE])
            undo_lines(file, lines, today)
            file.done += len(lines)
    _finish(file, Stage.UNDONE)


def _read(file: Import, today: date) -> Records:
    """The table is let go of here, so that only the records stay in memory."""
    remembered = file.outline.get("remembered", False)
    table = open_table(file)
    file.outline["remembered"] = remembered
    mapping = Mapping(**file.mapping) if file.mapping else first_mapping(file, table, today)
    # The rows were accepted as of the day on which the person applied them.
    as_of = timezone.localdate(file.applied_at) if file.applied_at else today
    with _step(file):
        file.total = file.total or len(table.rows)
    try:
        return records_of(file, table, mapping, as_of)
    finally:
        file.mapping = mapping.model_dump(mode="json")


def _start(file: Import, records: Records) -> Tally:
    left_out = dict(records.left_out.most_common(REASONS_SHOWN))
    if others := records.left_out.total() - sum(left_out.values()):
        left_out["for other such reasons"] = others
    tally = Tally(left_out=left_out, notes=records.notes)
    with _step(file):
        file.refusals.all().delete()
        _refuse(file, tally, records.refusals)
        file.total = len(records.accepted)
    return tally


def _importer(file: Import, tally: Tally, directory: Directory) -> RegisterImport | PaymentImport:
    sort = RegisterImport if file.contents == Contents.REGISTER else PaymentImport
    return sort(file, tally, directory)


def _refuse(file: Import, tally: Tally, refusals: list[Refusal]) -> None:
    for refusal in refusals:
        refusal.file = file
    Refusal.objects.bulk_create(refusals, batch_size=5000)
    tally.refuse(refusals)


def _new_parties(directory: Directory) -> list[str]:
    if not directory.unknown:
        return []
    names = [f"{each} ({each._meta.verbose_name})" for each in directory.unknown[:NAMES_SHOWN]]
    more = len(directory.unknown) - len(names)
    listed = ", ".join(names) + (f" and {more:,} more" if more else "")
    return [f"New to Refund Desk: {listed}. Check that none is another spelling of a known name."]
