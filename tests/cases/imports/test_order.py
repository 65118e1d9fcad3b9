"""A booking's cases follow from the lines that stand, however the files were worked."""

import random
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from cases.imports import actions
from cases.models import Case
from cases.models.imports import Contents, Import, Line
from tests.support.house_format import TODAY
from tests.support.profiles import LARKSPUR, setup
from tests.support.spreadsheets import add, ago, credit, remittance, sheet, unremitted

BOOKINGS = range(1, 7)
# Given, since a guess is remembered from whichever file came first.
RUN = {
    "remitted": "Amount",
    "remitted_on": "Date",
    "settlement_reference": "Run",
    "money_left": "Status",
}
TOLD = {
    Contents.REMITTANCES: {"columns": RUN, "texts": ["Reference"]},
    Contents.STATEMENT: {"intermediary_name": "Larkspur Travel"},
}


def some_files(chance):
    """Registers, runs and statements that overlap, correct each other and are hard to match."""

    def refund(number):
        shares_a_booking = {"Booking": "BK-7001"} if number == 2 else {}
        unnumbered = {"Authorisation": ""} if number == 3 else {}
        amount = chance.choice([500, 500, 450])
        return unremitted(number, Authorised=amount, **shares_a_booking, **unnumbered)

    def sending(number):
        return remittance(
            Authorisation=None,
            Reference=chance.choice([f"RA-{5000 + number}", f"Refund BK-{7000 + number}"]),
            Amount=f"{chance.choice([500, 500, 250, 1000])} EUR",
            Date=ago(chance.choice([40, 38, 30])),
            Run=chance.choice(["", "SR-1", "SR-2"]),
            Status=chance.choice(["Paid", "Paid", "Paid", "Returned", "Scheduled"]),
        )

    def line(number):
        amount, rate = chance.choice([("500 EUR", ""), ("250 EUR", ""), ("400 GBP", "0.8")])
        status = chance.choice(["Paid", "Paid", "Reversed"])
        return credit(
            number,
            Amount_credited=amount,
            Rate=rate,
            Status=status,
            Date=ago(chance.choice([25, 20])),
        )

    makers = {Contents.REGISTER: refund, Contents.REMITTANCES: sending, Contents.STATEMENT: line}
    files = []
    for contents in [*makers, *makers, chance.choice(list(makers))]:
        pick = chance.sample if contents == Contents.REGISTER else chance.choices
        files.append((contents, sheet(*map(makers[contents], pick(BOOKINGS, k=5)))))
    chance.shuffle(files)
    return files


def work(file, received):
    contents, content = file
    upload = add(content, kind=contents, applies=False, **TOLD.get(contents, {}))
    upload.imports.update(received_at=timezone.now() - timedelta(days=100 - received))
    actions.apply(file=(imported := upload.imports.get()), actor=None)
    actions.work_on(imported, TODAY)
    assert imported.stage == "applied"
    return imported


def result():
    columns = ("authorisation_reference", "booking_reference", "authorised", "remitted_on", "state")
    cases = Case.objects.values_list(*columns, "credited", "shortfall", "due_to_property")
    waiting = Line.objects.waiting().values_list("contents", "minor", "day", "waits_because")
    return sorted(map(str, cases)), sorted(map(str, waiting))


def result_of(steps):
    with transaction.atomic():
        steps()
        found = result()
        transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("seed", [0, 1, 34])
def test_neither_order_nor_a_repeat_nor_an_import_and_its_undo_changes_the_result(
    seed, undo, monkeypatch
):
    chance = random.Random(seed)
    setup(LARKSPUR)
    *files, stray = enumerate(some_files(chance))

    def as_received():
        for received, file in files:
            work(file, received)

    def in_disorder():
        monkeypatch.setattr("cases.imports.work.BATCH_SIZE", 3)
        steps = chance.sample([*files, stray], len(files) + 1)
        imported = {received: work(file, received) for received, file in steps}
        work(chance.choice(files)[1], 50)
        undo(Import.objects.get(pk=imported[stray[0]].pk))

    expected = result_of(as_received)
    assert expected[0]
    assert result_of(in_disorder) == expected
