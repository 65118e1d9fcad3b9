"""What a person does with an import: send it, say how to read it, apply it, undo it."""

from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Length
from django.utils import timezone

from cases import jobs
from cases.access import is_auditor, is_supervisor
from cases.errors import NotAllowed, Refused
from cases.files.entries import Entry, checked_entry
from cases.imports.mapping import Mapping, remember
from cases.imports.models import Contents, Import, Stage
from cases.imports.undoing import demanded_cases
from cases.imports.work import advance
from cases.models import Original
from cases.services.history import record, require_reason

# Work on a file this small is done while the person waits.
SMALL_BYTES = 100_000
SMALL_ROWS = 300


def may_change(user: User, file: Import) -> bool:
    return is_supervisor(user) or (file.sender_id == user.pk and not is_auditor(user))


def receive(*, entry: Entry, contents: Contents, sender: User | None) -> Import:
    """Keep the file. Like each action here, it leaves work for `set_going` or the sweep."""
    entry = checked_entry(entry.name, entry.content) if not entry.error else entry
    if entry.error:
        raise Refused(entry.error)
    original = Original.keep(entry.name, entry.content)
    return Import.objects.create(
        name=entry.name, original=original, contents=contents, sender=sender
    )


def set_going(file: Import, today: date) -> None:
    """Do the work that is due here and now if it is small, and otherwise in the background."""
    size = Original.objects.values_list(Length("content"), flat=True).get(pk=file.original_id)
    if size <= SMALL_BYTES and file.total <= SMALL_ROWS:
        work_on(file, today)
    else:
        jobs.nudge(Import, [file.pk])


def work_on(file: Import, today: date) -> None:
    jobs.run(Import, file.pk, lambda claimed: advance(claimed, today))
    file.refresh_from_db()


@transaction.atomic
def reread(*, file: Import, actor: User | None, contents: Contents, sheet: str) -> None:
    """Start again from another sheet, or as another sort of file."""
    _lock_preview(file, actor)
    _begin(file, Stage.READING, contents=contents, sheet=sheet, mapping={})


@transaction.atomic
def remap(*, file: Import, actor: User | None, mapping: Mapping) -> None:
    _lock_preview(file, actor)
    _begin(file, Stage.READING, mapping=mapping.model_dump(mode="json"))


@transaction.atomic
def answer(*, file: Import, actor: User | None, topic: str, value: str) -> None:
    _lock_preview(file, actor)
    offered = [choice["value"] for choice in file.question.get("choices", ())]
    if file.question.get("topic") != topic or value not in offered:
        raise Refused("That question is no longer open. Look at the page again.")
    mapping = Mapping(**file.mapping)
    mapping.answers.setdefault(file.question["column"], {})[topic] = value
    _begin(file, Stage.READING, mapping=mapping.model_dump(mode="json"))


@transaction.atomic
def apply(*, file: Import, actor: User | None) -> None:
    """Import what was previewed, and remember the mapping for the next file like it."""
    _lock_preview(file, actor)
    if file.question:
        raise Refused(f"Column “{file.question['column']}” is unclear. {file.question['text']}")
    if file.obstacle or file.error:
        raise Refused(file.obstacle or file.error)
    if file.outline["has_header"] and not file.is_reply:
        header = [column["name"] for column in file.outline["columns"]]
        remember(Contents(file.contents), header, Mapping(**file.mapping))
    record(None, "import.applied", f"Imported {file}", actor=actor, import_id=file.pk)
    _begin(file, Stage.APPLYING, applied_at=timezone.now(), applied_by=actor)


@transaction.atomic
def discard(*, file: Import, actor: User | None) -> None:
    """Forget a file that was only previewed."""
    _lock_preview(file, actor)
    file.delete()


@transaction.atomic
def undo(*, file: Import, actor: User, reason: str) -> None:
    require_reason(reason)
    _lock(file, actor)
    if file.stage not in (Stage.APPLYING, Stage.APPLIED):
        raise Refused("Only an import that stands can be undone.")
    if demanded := demanded_cases(file).first():
        raise Refused(
            f"A demand has been sent on {demanded}, which this would take off the register. "
            "Import a corrected file that still lists it, then undo this one."
        )
    summary = f"Undid the import of {file}"
    record(None, "import.undone", summary, actor=actor, note=reason, import_id=file.pk)
    _begin(
        file, Stage.UNDOING, undone_at=timezone.now(), undone_by=actor, undo_reason=reason.strip()
    )


@transaction.atomic
def carry_on(*, file: Import, actor: User) -> None:
    """Take up work that stopped on a fault, from where it stopped."""
    _lock(file, actor)
    if not file.has_failed:
        raise Refused("This import has not stopped.")
    _begin(file, Stage(file.stage), done=file.done)


def import_file(
    *,
    name: str,
    content: bytes,
    contents: Contents,
    actor: User | None,
    today: date,
    sheet: str = "",
    **choices: Any,
) -> Import:
    """The whole flow at once, by the remembered or suggested mapping.

    `choices` are fields of `Mapping`, such as `intermediary_name`. Raises Refused where a person
    would have been asked, and leaves the preview for them to finish.
    """
    file = receive(entry=Entry(name, content), contents=contents, sender=actor)
    Import.objects.filter(pk=file.pk).update(sheet=sheet)
    work_on(file, today)
    if sheet and file.outline and file.sheet != sheet:
        raise Refused(f"The file has no sheet called “{sheet}”.")
    if choices and file.mapping:
        remap(file=file, actor=actor, mapping=Mapping(**file.mapping | choices))
        work_on(file, today)
    apply(file=file, actor=actor)
    work_on(file, today)
    if file.error:
        raise Refused(file.error)
    return file


def _lock(file: Import, actor: User | None) -> None:
    if actor and not may_change(actor, file):
        raise NotAllowed("Only the person who sent this file, or a supervisor, may do that.")
    file.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
    if file.is_pending:
        raise Refused("This file is still being worked on. Try again when that has finished.")


def _lock_preview(file: Import, actor: User | None) -> None:
    _lock(file, actor)
    if file.applied_at:
        raise Refused("This file has already been imported.")


def _begin(file: Import, stage: Stage, **fields: object) -> None:
    now = timezone.now()
    job = {"due_at": now, "nudged_at": now, "attempts": 0, "error": ""}
    for name, value in {"stage": stage, "done": 0, **job, **fields}.items():
        setattr(file, name, value)
    file.save()
