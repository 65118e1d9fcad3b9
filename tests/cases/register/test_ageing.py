from datetime import timedelta

from cases.desk import tasks
from cases.models import Determination, Outcome, Task
from cases.register.deciding import age_cases
from ladder.states import State
from tests.support.house_format import LEGAL_THREAT, TODAY


def after(days):
    return TODAY + timedelta(days=days)


def test_a_case_moves_to_recovery_on_the_day_after_its_window(file_case):
    case = file_case(days_ago=20, window=21)
    assert age_cases(after(1)) == 0
    assert age_cases(after(2)) == 1
    case.refresh_from_db()
    old, new = case.tasks.order_by("pk")
    assert case.state == State.PAST_TERMS
    assert (old.is_open, old.outcome) == (False, "")
    assert (new.queue, new.due_on) == ("agency-recovery", after(8))


def test_a_finished_row_comes_back_when_the_state_changes(file_case, clerk):
    case = file_case(days_ago=20, window=21)
    tasks.finish(case=case, actor=clerk, version=case.version, outcome=Outcome.CHECKED)
    age_cases(after(2))
    assert case.tasks.open().get().queue == "agency-recovery"


def test_the_screen_turning_late_updates_the_case_and_opens_no_row(file_case, clerk):
    case = file_case(days_ago=30, window=60)
    tasks.finish(case=case, actor=clerk, version=case.version, outcome=Outcome.CHECKED)
    age_cases(after(1))
    case.refresh_from_db()
    assert (case.state, case.face_reading) == (State.WITHIN_TERMS, State.PAST_TERMS)
    assert not case.tasks.open().exists()


def test_a_night_on_which_nothing_changes_writes_nothing(file_case):
    file_case(1)
    file_case(2, credits=["500.00"])
    age_cases(after(400))
    assert Determination.objects.count() == 2


def test_queues_put_urgent_first_then_the_nearest_deadline_and_lapsed_claims_last(file_case):
    for number, days_ago in enumerate([40, 89, 70], 1):
        file_case(number, days_ago=days_ago)
    file_case(4, days_ago=30, notes=[LEGAL_THREAT])

    def order():
        return [row.case.reference[-1] for row in Task.objects.in_working_order()]

    age_cases(after(1))
    assert order() == ["4", "2", "3", "1"]
    age_cases(after(2))
    assert order() == ["4", "3", "1", "2"]
