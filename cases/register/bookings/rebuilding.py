"""Working bookings out again. An import, an undo and a person's choice all end here."""

from collections.abc import Collection, Sequence
from datetime import date, datetime

from django.db import transaction

from cases.background import jobs
from cases.models import bulk
from cases.models.imports import Contents, Line, Rebuild, Reference
from cases.register.bookings.gathering import Bookings, gather
from cases.register.bookings.observations import Observer
from cases.register.bookings.rates import find_rate_ways
from cases.register.bookings.storing import Store, index_lines
from cases.register.deciding import decide_cases
from cases.register.locks import lock_register
from ladder.booking import lines as booking
from ladder.booking import work_out
from ladder.booking.outcome import Fate, Outcome
from ladder.booking.payments import repeats

BATCH_SIZE = 400

SETTLEMENT = ["choice", "settled_at", "settled_by_id", "reason"]


@transaction.atomic(savepoint=False)
def rebuild(
    today: date,
    *,
    lines: Sequence[Line] = (),
    case_ids: Collection[int] = (),
    back_to: datetime | None = None,
) -> None:
    """New `lines` are saved. The cases given are decided again even if no line of theirs moved."""
    lock_register()
    bookings, observer = gather(lines, case_ids), Observer(writes=True)
    save_choices([line for line in _share_choices(bookings, observer) if line.pk])
    stored, outcome = _work_out(bookings, observer)
    store = Store(bookings, stored, outcome, observer.directory)
    decide_cases(sorted(store.write() | set(case_ids)), today, back_to)
    # A case that has returned gives choices their meaning again, and a rate may have found its way.
    turned = find_rate_ways(bookings.lines)
    if store.returned:
        rebuild(today, case_ids=store.returned, back_to=back_to)
    for start in range(0, len(turned), BATCH_SIZE):
        rebuild(today, lines=turned[start : start + BATCH_SIZE], back_to=back_to)


def try_out(lines: Sequence[Line], observer: Observer) -> None:
    """Give new lines the fate that they would have. Nothing is saved."""
    bookings = gather(lines, ())
    _share_choices(bookings, observer)
    stored, outcome = _work_out(bookings, observer)
    for line, row in stored.items():
        row.fate, row.waits_because = outcome.fates[line].value, outcome.waits.get(line, "")


def save_choices(lines: Sequence[Line]) -> None:
    if lines:
        bulk.update(lines, SETTLEMENT)
        Reference.objects.filter(line__in=lines).delete()
        index_lines(lines)


def rebuild_soon(line_ids: Sequence[int], today: date) -> None:
    """One batch at once, and any more in the background."""
    rebuild(today, lines=_with_files(line_ids[:BATCH_SIZE]))
    rebuild_later(line_ids=line_ids[BATCH_SIZE:])


def rebuild_later(*, line_ids: Sequence[int] = (), case_ids: Sequence[int] = ()) -> None:
    made = Rebuild.objects.bulk_create(
        Rebuild(
            line_ids=line_ids[start : start + BATCH_SIZE],
            case_ids=case_ids[start : start + BATCH_SIZE],
        )
        for start in range(0, max(len(line_ids), len(case_ids)), BATCH_SIZE)
    )
    jobs.nudge(Rebuild, [job.pk for job in made])


@transaction.atomic
def carry_out(job: Rebuild, today: date) -> None:
    lock_register()
    rebuild(today, lines=_with_files(job.line_ids), case_ids=job.case_ids)
    jobs.finish(job)


def _with_files(line_ids: Collection[int]) -> list[Line]:
    return list(Line.objects.standing().filter(pk__in=line_ids).prefetch_related("file"))


@transaction.atomic(savepoint=False)
def try_new_names(today: date) -> None:
    """Lines may have been waiting for an intermediary or an alias that is now on file."""
    lock_register()
    observer = Observer(writes=False)
    unnamed = Line.objects.unplaced(Fate.WAITING, Fate.UNEXPLAINED, Fate.OTHER).filter(
        intermediary=None
    )
    named = unnamed.exclude(payee="") | unnamed.filter(contents=Contents.REGISTER)
    named |= unnamed.filter(stated__has_key="intermediary_name")
    ids = [line.pk for line in named.iterator() if observer.intermediaries(line)]
    if ids:
        rebuild_soon(ids, today)


def _work_out(bookings: Bookings, observer: Observer) -> tuple[dict[booking.Line, Line], Outcome]:
    stored = {observer.observe(line, bookings.cases): line for line in bookings.lines}
    papers = [
        line
        for pk, line in bookings.papers.items()
        if line.contents is booking.Contents.CASE_FILE or not bookings.cases[pk].repeats_id
    ]
    return stored, work_out([*stored, *papers])


def _share_choices(bookings: Bookings, observer: Observer) -> list[Line]:
    """A choice holds for the same row in every file, so it outlives the undoing of any one."""
    if not any(line.settled_at for line in bookings.lines):
        return []
    stored = {observer.observe(line, bookings.cases): line for line in bookings.lines}
    changed = []
    for same in repeats(sorted(stored, key=lambda line: line.order)):
        rows = [stored[line] for line in same]
        if settled := [
            (row.settled_at, row.row, position)
            for position, row in enumerate(rows)
            if row.settled_at
        ]:
            latest = rows[max(settled)[-1]]
            for row in (row for row in rows if row.settled_at != latest.settled_at):
                for name in SETTLEMENT:
                    setattr(row, name, getattr(latest, name))
                changed.append(row)
    return changed
