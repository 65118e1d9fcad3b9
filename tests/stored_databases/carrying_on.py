"""Going on with the work in 0.1.0-imports.zip. Its member made_by.py says what each booking is."""

from django.contrib.auth.models import User

from cases.imports import actions
from cases.models import Case
from cases.models.imports import Import, Line, Stage
from tests.stored_databases.opening import lapsed_approvals, that_evening
from tests.support.house_format import TODAY
from tests.support.spreadsheets import add


def carry_on():
    with that_evening():
        return {
            "unfinished": {
                file.name: [file.stage, file.is_ready, file.lines.count()]
                for file in Import.objects.filter(name__in=["previewed.csv", "cut-off.csv"])
            },
            "waiting": [str(line) for line in Line.objects.waiting().order_by("pk")],
            "again": [*_changes(_import_again), *lapsed_approvals()],
            "undone": _changes(_undo, "credits-2.csv", "august.csv"),
        }


def _changes(action, *arguments):
    before = _register()
    action(*arguments)
    after = _register()
    changed = (pk for pk in before | after if before.get(pk) != after.get(pk))
    return sorted(after[pk][:3] if pk in after else [before[pk][0], "withdrawn"] for pk in changed)


def _register():
    shown = ("booking_reference", "state", "authorised", "credited", "remitted_on", "repeats")
    return {pk: values for pk, *values in Case.objects.values_list("pk", *shown)}


def _import_again():
    waiting = list(Line.objects.waiting().order_by("pk"))
    for old in list(Import.objects.filter(stage=Stage.APPLIED).order_by("-pk")):
        whose = {name: old.mapping[name] for name in ("property_name", "intermediary_name")}
        new = add(bytes(old.original.content), old.name, **whose).imports.get()
        assert new.stage == Stage.APPLIED, f"{new}: {new.held_up_by}"
        assert (new.contents, new.layout) == (old.contents, old.layout), new
    assert list(Line.objects.waiting().order_by("pk")) == waiting


def _undo(*names):
    """The repeats first, so that the old imports are the last to stand."""
    for file in Import.objects.filter(name__in=names).order_by("-pk"):
        actions.undo(file=file, actor=User.objects.get(is_superuser=True), reason="A mistake.")
        actions.work_on(file, TODAY)
