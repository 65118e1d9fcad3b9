import pytest

from cases.imports.choices import match_line
from cases.imports.models import Line
from cases.models import Case
from ladder.states import State
from tests.support.house_format import TODAY
from tests.support.spreadsheets import (
    ago,
    credit,
    import_register,
    import_remittances,
    import_statement,
    refund,
    remittance,
    unremitted,
)


def register():
    return list(Case.objects.order_by("remitted_on", "pk").values_list("remitted_on", "state"))


@pytest.mark.parametrize("register_first", [True, False])
def test_a_remittance_lands_on_its_case_whichever_comes_first(register_first):
    steps = [lambda: import_register(unremitted()), lambda: import_remittances(remittance())]
    for step in steps if register_first else reversed(steps):
        step()

    assert Case.objects.get().remitted_on == ago(40)
    assert import_remittances(remittance()).summary["counts"] == {"unchanged": 1}


@pytest.mark.parametrize("days", [(40, 20), (20, 40), (40, 40)])
def test_a_second_remittance_gets_a_case_of_its_own(days):
    import_register(unremitted())
    import_remittances(*(remittance(Date=ago(each)) for each in days))

    assert register() == [(ago(40), State.UNDETERMINED), (ago(min(days)), State.DUPLICATE)]
    assert {(case.guest_name, case.authorised) for case in Case.objects.all()} == {
        ("Anna Dvořák", 50000)
    }


def test_the_registers_own_remittance_is_only_confirmed():
    import_register(refund())
    import_remittances(remittance(Run="SR-1"))

    assert register() == [(ago(40), State.UNDETERMINED)]


def test_a_register_that_catches_up_joins_both_remittances():
    import_register(unremitted())
    import_remittances(remittance(), remittance(Date=ago(20)))
    import_register(refund(Remitted_on=ago(20)), refund())

    assert register() == [(ago(40), State.UNDETERMINED), (ago(20), State.DUPLICATE)]


@pytest.mark.parametrize(
    "row",
    [remittance(Date=ago(38)), remittance(Authorisation=None, Booking="BK-7001", Date=ago(10))],
    ids=["dated two days apart", "named only by its booking"],
)
def test_a_person_says_whether_a_doubtful_remittance_is_a_further_one(row, clerk):
    import_register(refund())
    import_remittances(row)
    case = Case.objects.get()

    match_line(
        line=Line.objects.waiting().get(), case=case, actor=clerk, today=TODAY, is_further=True
    )

    assert register() == [(ago(40), State.UNDETERMINED), (row["Date"], State.DUPLICATE)]


def test_a_remittance_ends_the_registers_word_that_it_was_scheduled(undo):
    import_register(unremitted(Remittance_status="scheduled"))
    run = import_remittances(remittance())
    import_register(unremitted(Remittance_status="scheduled", Guest="A. Dvořák"))
    import_statement(credit())
    assert register() == [(ago(40), State.PASSED_IN_FULL)]

    undo(run)

    assert register() == [(None, State.NOT_REMITTED)]


def test_a_failed_remittance_that_was_sent_again_is_no_duplicate():
    import_register(unremitted())
    import_remittances(remittance(Date=ago(20), Status="sent"), remittance(Status="failed"))
    import_statement(credit(Date=ago(10)))

    assert register() == [(ago(20), State.PASSED_IN_FULL)]


def test_a_remittance_that_came_back_has_not_left():
    import_register(unremitted())
    import_remittances(remittance(Run="SR-1", Status="sent"))
    import_remittances(remittance(Run="SR-1", Status="returned"))

    assert register() == [(None, State.NOT_REMITTED)]


def test_a_credit_moves_to_the_first_remittance_when_that_turns_up():
    import_register(refund(Remitted_on=ago(35)))
    import_statement(credit())
    import_remittances(remittance(Date=ago(50)))

    assert register() == [(ago(50), State.PASSED_IN_FULL), (ago(35), State.DUPLICATE)]
