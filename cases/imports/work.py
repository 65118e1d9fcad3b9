"""An import's background work. Each batch commits with its progress, so a new worker carries on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial

from django.db import transaction
from django.utils import timezone

from cases.background import jobs
from cases.errors import Refused
from cases.files.errors import Unreadable
from cases.imports.sheets.layouts import ready_layouts
from cases.imports.sheets.mapping import Ask, Mapping
from cases.imports.sheets.reading import Sheet, read_sheet
from cases.imports.sheets.whose import narrow_to_property
from cases.imports.tally import Tally
from cases.models import Case, Event, Intermediary, Property, Referral, Source, Task, bulk
from cases.models.imports import Contents, Import, Line, Reference, Refusal, Stage
from cases.register.bookings.gathering import BATCH_SIZE
from cases.register.bookings.observations import Observer
from cases.register.bookings.working_out import try_out
from cases.register.changes import Change, changing
from cases.register.identity import Directory, find_party
from cases.register.locks import lock_register
from cases.register.names import Names
from cases.register.retrying import try_new_names

APPLIED, UNDONE = "import.applied", "import.undone"

MOST_SHOWN = 10
ANALYSE_AFTER_BATCHES = 3

_FOUND_BY_READING = [
    *("contents", "is_reply", "outline", "mapping", "questions", "obstacle", "summary"),
    *("layout", "route", "covers_from", "covers_to", "total"),
]


class _Stopped(Exception):
    """Another worker has the job now, a person has stopped it, or it waits for a supervisor."""


def advance(file: Import, today: date, *, previews: bool = True) -> None:
    """With `previews` off, reading only finds out whether anything stands in the way."""
    with suppress(_Stopped):
        if file.stage == Stage.READING:
            _preview(file, today, previews)
        else:
            (_apply if file.stage == Stage.APPLYING else _undo)(file, today)


@contextmanager
def _step(file: Import, *saved: str) -> Iterator[None]:
    """One transaction, which saves these fields with the progress and renews the lease."""
    with transaction.atomic():
        lock_register()
        if not (jobs.holds_claim(file) and Import.objects.filter(pk=file.pk, stage=file.stage)):
            raise _Stopped
        yield
        if file.is_pending:
            file.due_at = timezone.now() + file.lease()
            file.save(update_fields=["due_at", "done", "total", *saved])


def _finish(file: Import, stage: Stage, *saved: str) -> None:
    with _step(file):
        jobs.finish(file, stage=stage, **{name: getattr(file, name) for name in saved})


def _preview(file: Import, today: date, previews: bool) -> None:
    file.questions, file.obstacle, file.summary, file.done, file.total = [], "", {}, 0, 0
    with _step(file):
        file.refusals.all().delete()
    try:
        sheet = _read(file, today)
    except Ask as ask:
        file.questions = ask.to_json()
    except (Refused, Unreadable) as obstacle:
        file.obstacle = str(obstacle)
    else:
        tally, observer = _start(file, sheet), Observer(writes=False)
        file.obstacle, scope = _why_not(file, sheet), file.property_ids
        file.property_ids = narrow_to_property(file, Mapping(**file.mapping))
        for batch in _batches(sheet.lines) if previews else ():
            try_out(batch, observer)
            tally.add(batch)
            with _step(file):
                file.done += len(batch)
        file.property_ids = scope
        tally.notes += _new_parties(observer.directory)
        unknown = observer.directory.unknown
        tally.new_properties = [each.name for each in unknown if isinstance(each, Property)]
        file.summary = tally.model_dump(mode="json")
    _finish(file, Stage.PREVIEW, *_FOUND_BY_READING)


def _why_not(file: Import, sheet: Sheet) -> str:
    """A report with no refund is sound, and a statement with none shows that none was paid."""
    if sheet.lines:
        return ""
    if sheet.refusals:
        first = min(sheet.refusals, key=lambda refusal: refusal.row)
        place = ", ".join(filter(None, (f"Row {first.row}", first.column)))
        return f"No row of this file can be imported. {place}: {first.cause}"
    if file.contents == Contents.STATEMENT and not (file.is_reply or file.covers_to):
        return "It lists no credit to a guest. If none was made, say which days it covers."
    if not sheet.left_out and file.contents != Contents.STATEMENT:
        return "It has nothing below its header."
    return ""


def _apply(file: Import, today: date) -> None:
    if not 0 < file.total <= file.done:
        _add_lines(file, today)
    if file.answered_rate_way:  # perhaps only since its lines were added
        rated = file.lines.filter(stands=True).exclude(rate="").order_by("pk")
        for start in range(0, rated.count(), BATCH_SIZE):
            with _changing(file, today) as change:
                change.lines = list(rated[start : start + BATCH_SIZE])
    with _step(file):
        try_new_names(today)
    _finish(file, Stage.APPLIED)


def _add_lines(file: Import, today: date) -> None:
    sheet = _read(file, timezone.localdate(file.applied_at))
    tally = Tally(**file.summary) if file.done else _start(file, sheet)
    mapping, file.total = Mapping(**file.mapping), len(sheet.lines)
    with _step(file, "intermediary", "property_ids", "summary"):
        file.intermediary, file.property_ids = (
            _sender(file, mapping),
            narrow_to_property(file, mapping),
        )
        file.summary = tally.model_dump(mode="json")

    def count(batch: Sequence[Line]) -> None:
        tally.add(batch)
        file.done, file.summary = file.done + len(batch), tally.model_dump(mode="json")

    stored = set(file.lines.values_list("row", flat=True))
    sheet.lines = [line for line in sheet.lines if line.row not in stored]
    for number, batch in enumerate(_batches(sheet.lines), 1):
        with _changing(file, today, then=partial(count, batch)) as change:
            change.lines = batch
        # While it takes the tables for empty, the database reads them whole for every batch.
        if number == ANALYSE_AFTER_BATCHES and Line.objects.count() <= 2 * file.done:
            bulk.analyse(Case, Source, Line, Reference, Task)


def _undo(file: Import, today: date) -> None:
    remaining = file.lines.filter(stands=True).order_by("pk")
    file.total = file.done + remaining.count()

    def count() -> None:
        file.done = min(file.done + BATCH_SIZE, file.total)

    while True:  # at least once, to overtake a referral of the import
        with _changing(file, today, then=count) as change:
            change.undoes, change.back_to = list(remaining[:BATCH_SIZE]), file.applied_at
            cases = sorted({each.case_id for each in change.undoes if each.case_id})
            change.with_it = partial(bulk.insert, [_undone(file, case) for case in cases])
        if not remaining.exists():
            break
    file.questions = []
    _finish(file, Stage.UNDONE, "questions")


@contextmanager
def _changing(
    file: Import, today: date, then: Callable[[], None] = lambda: None
) -> Iterator[Change]:
    """A step that changes the register and `then` counts its rows, or stops for a supervisor."""
    actor, action, summary, note = (
        (file.undone_by, UNDONE, f"Undid the import of {file}", file.undo_reason)
        if file.stage == Stage.UNDOING
        else (file.applied_by, APPLIED, f"Imported {file}", "")
    )
    agreed = file.referrals.filter(action=action, answer=Referral.Answer.AGREED, took_effect=False)
    # A supervisor agreed to the rows that they were shown. What later rows cut is listed for them.
    if agreed.filter(details__done=file.done).exists():
        actor = None
    with _step(file, "summary"):
        with changing(actor=actor, today=today, subject=file) as change:
            change.describe(action, summary, note)
            change.to_repeat = {"done": file.done}
            is_statement = file.contents == Contents.STATEMENT and action == APPLIED
            change.counts_at_once = is_statement or agreed.exists()
            yield change
        if change.referral:
            jobs.finish(file, error=change.referral.grounds)
        else:
            then()
    if change.referral:
        raise _Stopped


def _read(file: Import, today: date) -> Sheet:
    mapping = Mapping(**file.mapping)
    try:
        sheet = read_sheet(file, mapping, today)
        narrow_to_property(file, mapping)
    finally:
        file.mapping = mapping.model_dump(mode="json")
    return sheet


def _batches(lines: list[Line]) -> Iterator[list[Line]]:
    """The rows about one refund come together. It empties the list, to free each batch in turn."""
    lines.sort(key=lambda line: (line.references[-1:], line.row), reverse=True)
    while lines:
        batch = sorted(lines[-BATCH_SIZE:], key=lambda line: line.row)
        del lines[-BATCH_SIZE:]
        yield batch


def _start(file: Import, sheet: Sheet) -> Tally:
    left_out = dict(sheet.left_out.most_common(MOST_SHOWN))
    if others := sheet.left_out.total() - sum(left_out.values()):
        left_out["for other such reasons"] = others
    with _step(file):
        file.refusals.all().delete()
        for refusal in sheet.refusals:
            refusal.file = file
        Refusal.objects.bulk_create(sheet.refusals, batch_size=5000)
        file.total = len(sheet.lines)
    return Tally(
        refused=len({refusal.row for refusal in sheet.refusals}),
        left_out=left_out,
        notes=sheet.notes,
        totals_agreeing=sheet.totals.agreeing,
        mismatches=sheet.totals.mismatches[:MOST_SHOWN],
    )


def _sender(file: Import, mapping: Mapping) -> Intermediary | None:
    """Whose statement or payout report it is. A statement's sender is added if it is new."""
    if file.contents == Contents.STATEMENT:
        return Directory().party(Intermediary, mapping.intermediary_name, "")
    if file.contents != Contents.REMITTANCES:
        return None
    if mapping.intermediary_name:
        return find_party(Intermediary, mapping.intermediary_name)
    layout = ready_layouts().get(mapping.ready_layout)
    return Names(Intermediary.objects.all()).only(layout.intermediary) if layout else None


def _new_parties(directory: Directory) -> list[str]:
    if not directory.unknown:
        return []
    names = [f"{each} ({each._meta.verbose_name})" for each in directory.unknown[:MOST_SHOWN]]
    more = len(directory.unknown) - len(names)
    listed = ", ".join(names) + (f" and {more:,} more" if more else "")
    return [f"New to Refund Desk: {listed}. Check that none is another spelling of a known name."]


def _undone(file: Import, case_id: int) -> Event:
    return Event(
        case_id=case_id,
        actor_id=file.undone_by_id,
        action=UNDONE,
        summary=f"Undid the import of {file}",
        note=file.undo_reason,
        details={"import_id": file.pk},
    )
