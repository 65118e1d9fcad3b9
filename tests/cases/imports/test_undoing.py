from itertools import permutations

import pytest
from django.contrib.auth.models import User

from cases.access import visible_cases
from cases.desk.tasks import finish, take
from cases.errors import NotAllowed, Refused
from cases.imports import actions
from cases.models import Case, Outcome, Property, Source, Task
from cases.models.imports import Line
from cases.register.deciding import age_cases
from ladder.states import State
from tests.support.spreadsheets import (
    ago,
    answer,
    credit,
    import_register,
    import_remittances,
    import_statement,
    refund,
    remittance,
    unremitted,
)


def test_undone_cases_leave_the_register_and_keep_their_history(undo, supervisor):
    file = import_register(refund(Remitted_on=ago(5)))
    case = Case.objects.get()

    undo(file)

    assert not visible_cases(supervisor).exists()
    assert age_cases(ago(-60)) == 0
    assert not Task.objects.open().exists()
    assert list(case.events.order_by("pk").values_list("action", flat=True)) == [
        "case.imported",
        "case.routed",
        "import.undone",
        "case.withdrawn",
    ]


@pytest.mark.parametrize("with_statement", [True, False])
def test_a_case_returns_to_its_queue_with_its_evidence(undo, with_statement):
    file = import_register(refund())
    if with_statement:
        import_statement(credit())
    before = Task.objects.open().values_list("case", "queue", "state").get()
    undo(file)
    assert Line.objects.waiting().count() == with_statement

    again = import_register(refund())

    assert again.summary["counts"] == {"new": 1}
    assert Task.objects.open().values_list("case", "queue", "state").get() == before


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_row_follows_the_newest_import_that_stands(undo, order):
    amounts = dict(enumerate([500, 500, 450]))
    files = [import_register(refund(Authorised=amount)) for amount in amounts.values()]

    for position in order:
        undo(files[position])
        del amounts[position]
        newest = [each * 100 for each in amounts.values()][-1:]
        assert list(Case.objects.values_list("authorised", flat=True)) == newest
        assert Source.objects.filter(retracted_at=None).exists() == bool(newest)


def test_a_case_with_a_file_stays(undo, file_case):
    case = file_case()
    file = import_register(refund(Authorised="450.00"))
    assert Case.objects.get().state == State.UNDETERMINED

    undo(file)

    assert (Case.objects.get(), Case.objects.get().state) == (case, State.PAST_TERMS)


def test_a_withdrawn_case_does_not_stand_in_a_case_files_way(undo, file_case):
    undo(import_register(refund(Case="RC-0001")))

    case = file_case()
    import_register(refund(Case="RC-0001"))

    assert Case.objects.get() == case


def test_a_duplicate_finding_goes_with_the_remittance_that_it_rested_on(undo):
    first = import_register(refund(Run="SR-1"))
    import_register(refund(Remitted_on=ago(20), Run="SR-2"))

    undo(first)

    assert (Case.objects.get().state, Case.objects.get().repeats) == (State.UNDETERMINED, None)


@pytest.mark.parametrize(("undone", "left"), [(0, []), (1, [20]), (2, [40])])
def test_a_further_remittance_needs_a_first(undo, undone, left):
    files = [
        import_register(unremitted()),
        import_remittances(remittance()),
        import_remittances(remittance(Date=ago(20))),
    ]

    undo(files[undone])

    cases = Case.objects.values_list("remitted_on", "state")
    assert list(cases) == [(ago(days), State.UNDETERMINED) for days in left]


def test_both_remittances_return_with_their_register(undo):
    file = import_register(unremitted())
    import_remittances(remittance(), remittance(Date=ago(20)))
    before = set(Case.objects.values_list("pk", "remitted_on", "state"))
    undo(file)

    import_register(unremitted())

    assert set(Case.objects.values_list("pk", "remitted_on", "state")) == before


def test_a_credit_stands_while_any_statement_lists_it(undo, file_case):
    file_case()
    first, second = import_statement(credit()), import_statement(credit())

    undo(first)
    assert Case.objects.get().state == State.PASSED_IN_FULL
    undo(second)
    assert Case.objects.get().state == State.PAST_TERMS


def test_an_undo_gives_back_the_tasks_with_their_owners_and_outcomes(undo, file_case, recoverer):
    finished, taken = file_case(1), file_case(2)
    finish(case=finished, actor=recoverer, version=finished.version, outcome=Outcome.ASKED)
    take(case=taken, actor=recoverer, version=taken.version)

    def tasks():
        latest = [case.tasks.latest() for case in (finished, taken)]
        return [(row.pk, row.is_open, row.owner, row.outcome, row.due_on) for row in latest]

    before = tasks()
    undo(import_statement(credit(1), credit(2)))

    assert tasks() == before
    assert Task.objects.open().count() == 1


def test_an_undone_imports_mapping_is_forgotten(undo):
    with pytest.raises(Refused, match="What date is"):
        import_register(refund(Authorised_on="4/7/2026", Remitted_on="6/7/2026"))
    undo(answer(date_order="month_first"))

    with pytest.raises(Refused, match="What date is"):
        import_register(refund(Authorised_on="4/7/2026", Remitted_on="6/7/2026"))


def test_someone_limited_since_cannot_undo_the_groups_register(clerk):
    file = import_register(refund(1), refund(2, Property="Quay Inn"), actor=clerk)
    Property.objects.get(name="Quay Inn").staff.add(clerk)

    with pytest.raises(NotAllowed):
        actions.undo(file=file, actor=User.objects.get(pk=clerk.pk), reason="Wrong.")


def test_a_case_with_a_sent_demand_is_not_withdrawn(undo):
    file = import_register(refund())
    Case.objects.get().sources.create(type=Source.Type.DEMAND, label="Demand")
    with pytest.raises(Refused, match="A demand has been sent on RA-5001"):
        undo(file)

    import_register(refund())
    undo(file)

    assert Case.objects.exists()


def test_only_the_sender_or_a_supervisor_may_undo(clerk, recoverer):
    file = import_register(refund(), actor=clerk)

    with pytest.raises(NotAllowed):
        actions.undo(file=file, actor=recoverer, reason="Wrong.")
