from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from cases.imports.expected import missing_files
from cases.imports.tally import Tally
from cases.inbox.importing import add_now
from cases.intermediaries.setting_up import set_up
from cases.models import Case, UploadedFile
from cases.models.imports import Import, Line, Stage
from cases.register.listing import register_rows
from ladder.booking.outcome import Fate
from ladder.states import State
from recovery.models import Demand
from recovery.requests.models import Request
from refunddesk.demo.files import TO_TRY, WRITTEN_ON, demo_setup, file_to_try, files_in
from refunddesk.demo.register import fill_register
from refunddesk.management.commands.demo import Command
from refunddesk.people.accounts import demo_is_running
from tests.samples import generate
from tests.support.demo_month import IN_FULL, KEY, WATCHED, results, short
from tests.support.house_format import TODAY

pytestmark = pytest.mark.usefixtures("db", "clock")


def add_the_month():
    today = timezone.localdate()
    set_up(demo_setup(), today)
    add_now(files_in("month", today), today)


def month_results():
    return results(register_rows(Case.objects.filter(reference="")))


def test_the_demo_holds_the_month_the_samples_demands_and_requests(settings, tmp_path, request):
    settings.HOME = tmp_path
    request.addfinalizer(demo_is_running.clear)
    printed = Command().prepare("http://127.0.0.1:8000")
    fill_register(TODAY)

    assert printed.splitlines()[:3] == [
        "36 cases from a hotel group's month of files, and 32 sample case files, "
        f"are in {tmp_path}.",
        "The Inbox offers more files to try.",
        "Sign in as:",
    ]
    assert month_results() == KEY
    assert {demand.stage for demand in Demand.objects.all()} == {
        *("draft", "approved", "sent", "disputed", "recovered", "written-off")
    }
    assert Request.objects.count() == 2


@pytest.mark.parametrize("days_later", [0, 101, 163, 475])
def test_the_month_comes_out_the_same_on_any_day(clock, days_later):
    clock.shift(timedelta(days_later))
    add_the_month()

    assert month_results() == KEY
    assert [file.stage for file in Import.objects.all()] == [Stage.APPLIED] * 9
    tallies = [Tally(**file.summary) for file in Import.objects.all()]
    assert not any(tally.refused or tally.mismatches for tally in tallies)
    assert sum(bool(tally.totals_agreeing) for tally in tallies) == 5
    assert [line.minor for line in Line.objects.unplaced(Fate.UNEXPLAINED)] == [23750]
    assert not Line.objects.unplaced(Fate.WAITING)
    missing = missing_files(timezone.localdate())
    assert [each.intermediary.name for each in missing] == ["Voyages Tamaris"]


@pytest.mark.parametrize("days_later", [0, 102, 164, 480])
def test_the_case_files_keep_their_key_and_their_time_left_on_any_day(clock, days_later):
    clock.shift(timedelta(days_later))
    today = timezone.localdate()
    add_now(files_in("cases", today), today)

    keys = {sample.key["case"]: sample.key for sample in generate(WRITTEN_ON)}
    fields = ("state", "face_reading", "demand_status", "flags", "shortfall", "claimable")
    for case in Case.objects.all():
        row = case.current().decision.to_row()
        assert [row[name] for name in fields] == [keys[case.reference][name] for name in fields]
    assert {case.state for case in Case.objects.all()} == set(State)
    assert Case.objects.get(reference="RC-1047").claim_deadline == today + timedelta(3)
    assert Case.objects.get(reference="RC-1045").claim_deadline == today - timedelta(10)


def test_the_files_to_try_are_dated_like_the_month_and_tie_up_its_loose_ends(clock):
    add_the_month()
    on_the_first_day = list(map(file_to_try, TO_TRY))
    clock.shift(timedelta(1))
    assert list(map(file_to_try, TO_TRY)) == on_the_first_day
    clock.shift(timedelta(-1))
    upload = add_now(on_the_first_day, TODAY)

    assert month_results() - KEY == Counter(
        [
            ("6952840213", WATCHED),
            ("TAM-31870", IN_FULL),
            ("TAM-31944", short("75.00")),
            ("TAM-32051", IN_FULL),
        ]
    )
    assert not Line.objects.unplaced(Fate.UNEXPLAINED)
    assert not missing_files(TODAY)
    assert upload.files.filter(result=UploadedFile.Result.AGREEMENT).count() == 1
