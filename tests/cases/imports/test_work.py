from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from cases.files.entries import Entry
from cases.imports import preparing, register, services
from cases.imports.models import Contents, Line
from cases.models import Assignment, Case
from ladder.states import State
from tests.support.house_format import TODAY
from tests.support.spreadsheets import ago, refund, sheet


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(preparing, "BATCH_SIZE", 2)


def applied_but_not_worked(rows):
    entry = Entry("register.csv", sheet(*rows))
    file = services.receive(entry=entry, contents=Contents.REGISTER, sender=None)
    services.work_on(file, TODAY)
    services.apply(file=file, actor=None)
    return file


def stop_in_second_batch(monkeypatch, fault):
    settle_in, calls = register.settle_in, []

    def settle_or_stop(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise fault
        settle_in(*arguments)

    monkeypatch.setattr(register, "settle_in", settle_or_stop)


def test_another_worker_carries_on_after_a_dead_one(monkeypatch, clock):
    file = applied_but_not_worked([*map(refund, range(5)), refund(9, Authorised="?")])
    stop_in_second_batch(monkeypatch, SystemExit)
    with pytest.raises(SystemExit):
        services.work_on(file, TODAY)
    services.work_on(file, TODAY)
    assert (file.done, Case.objects.count()) == (2, 2)

    clock.shift(timedelta(minutes=3))
    services.work_on(file, TODAY)

    assert (file.stage, file.summary["counts"], file.summary["refused"]) == (
        "applied",
        {"new": 5},
        1,
    )
    assert Line.objects.count() == Assignment.objects.count() == 5


@pytest.mark.parametrize("carries_on", [True, False])
def test_an_import_that_stopped_can_be_finished_or_undone(
    monkeypatch, supervisor, undo, carries_on
):
    file = applied_but_not_worked(map(refund, range(5)))
    stop_in_second_batch(monkeypatch, ZeroDivisionError)
    services.work_on(file, TODAY)
    assert file.has_failed

    if carries_on:
        services.carry_on(file=file, actor=supervisor)
        services.work_on(file, TODAY)
    else:
        undo(file)

    assert Case.objects.count() == (5 if carries_on else 0)


@pytest.mark.django_db(transaction=True)
def test_two_imports_at_once_share_their_cases_and_find_each_others_duplicates():
    shared = list(map(refund, range(8)))
    files = [
        applied_but_not_worked([refund(9, Remitted_on=ago(days)), *shared]) for days in (20, 40)
    ]

    def work(file):
        services.work_on(file, TODAY)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, files))

    assert [(file.stage, file.attempts) for file in files] == [("applied", 1)] * 2
    assert Case.objects.count() == Line.objects.current().count() == 10
    assert Case.objects.get(state=State.DUPLICATE).remitted_on == ago(20)


def test_the_command_names_the_columns_that_it_did_not_use(tmp_path, capsys):
    (path := tmp_path / "register.csv").write_bytes(sheet(refund(Stage="void")))
    call_command("import_sheet", "register", path)
    assert "Columns not used: Stage." in capsys.readouterr().out


def test_the_command_imports_what_it_can_and_names_the_rest(tmp_path, capsys):
    path = tmp_path / "register.csv"
    path.write_bytes(sheet(refund(Property=None), refund(2, Property=None, Authorised="lots")))

    with pytest.raises(CommandError, match="the property"):
        call_command("import_sheet", "register", path)
    with pytest.raises(CommandError, match="Rows refused: 1"):
        call_command("import_sheet", "register", path, "--property", "Quay Inn")

    assert "“lots” is not an amount" in capsys.readouterr().out
    assert Case.objects.get().property.name == "Quay Inn"
