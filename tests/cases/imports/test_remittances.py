import pytest

from cases.errors import Refused
from cases.imports.choices import match_line
from cases.imports.selectors import candidates
from cases.models import Case, Intermediary
from cases.models.imports import Line
from ladder import kinds
from ladder.states import State
from tests.support.house_format import TODAY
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


@pytest.mark.parametrize("bank_first", [True, False])
def test_the_banks_date_stands_over_the_registers(bank_first):
    steps = [
        lambda: import_remittances(remittance(Date=ago(37))),
        lambda: import_register(refund()),
    ]
    for step in steps if bank_first else reversed(steps):
        step()

    assert register() == [(ago(37), State.UNDETERMINED)]


@pytest.mark.parametrize(
    ("is_further", "expected"),
    [
        (True, [(ago(40), State.UNDETERMINED), (ago(10), State.DUPLICATE)]),
        (False, [(ago(10), State.UNDETERMINED)]),
    ],
)
def test_a_person_says_whether_a_far_later_remittance_is_a_further_one(clerk, is_further, expected):
    import_register(refund())
    import_remittances(remittance(Date=ago(10)))
    line, case = Line.objects.waiting().get(), Case.objects.get()

    match_line(line=line, case=case, actor=clerk, today=TODAY, is_further=is_further)

    assert register() == expected


@pytest.mark.parametrize(("run", "waiting"), [("SR-2", 1), ("SR-1", 0), ("NTRF 88120", 0)])
def test_another_run_than_the_registers_may_be_a_second_remittance(run, waiting):
    import_register(refund(Settlement_reference="SR-1"))
    import_remittances(remittance(Date=ago(33), Run=run))

    assert Line.objects.waiting().count() == waiting
    assert Case.objects.get().remitted_on == ago(40 if waiting else 33)


def test_a_remittance_that_was_returned_and_sent_again_is_one_and_the_file_ties():
    import_register(unremitted())
    file = import_remittances(
        remittance(Run="SR-41", Status="Paid"),
        remittance(Run="SR-41", Status="Returned", Date=ago(36)),
        remittance(Run="SR-44", Status="Paid", Date=ago(12)),
    )

    assert register() == [(ago(12), State.UNDETERMINED)]
    assert file.summary["totals"] == {"EUR": 50000}


def test_a_negative_remittance_among_positive_ones_is_not_taken_as_sent():
    import_register(unremitted(1), unremitted(2))
    with pytest.raises(Refused, match="Which are the refunds"):
        import_remittances(remittance(1), remittance(2), remittance(2, Amount="-100.00 EUR"))

    answer(refund_sign="positive")

    assert Line.objects.waiting().get().in_words == "100.00 EUR failed or came back"


def test_another_spelling_of_the_intermediary_waits_and_can_become_an_alias(supervisor):
    import_register(unremitted(1), unremitted(2))
    import_remittances(*(remittance(each, Agency="Larkspur Travel GmbH") for each in (1, 2)))
    line = Line.objects.waiting().earliest("pk")
    case = candidates(line, supervisor)[0].case

    match_line(line=line, case=case, actor=supervisor, today=TODAY, adds_alias=True)

    assert register() == [(ago(40), State.UNDETERMINED)] * 2
    assert Intermediary.objects.get().aliases == ["Larkspur Travel GmbH"]


@pytest.mark.parametrize("register_first", [True, False])
@pytest.mark.parametrize(
    "written", ["4471002350", "4.471E+09", "4471002350.0", "Refund 4471002350/2"]
)
def test_a_reference_is_found_as_other_systems_write_it(register_first, written):
    steps = [
        lambda: import_register(
            unremitted(Booking="004471002350" if "E+" not in written else "4471002350")
        ),
        lambda: import_remittances(remittance(Authorisation=None, Reference=written)),
    ]
    for step in steps if register_first else reversed(steps):
        step()

    assert register() == [(ago(40), State.UNDETERMINED)]


def test_a_placeholder_finds_no_refund():
    import_register(unremitted(1, Booking="0"), unremitted(2, Booking="N/A"))
    import_remittances(remittance(Authorisation=None, Booking="0"), remittance(2, Booking="BK-1"))

    assert [case.remitted_on for case in Case.objects.order_by("pk")] == [None, ago(40)]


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
    import_register(unremitted())
    import_remittances(remittance(Date=ago(35)))
    import_statement(credit())
    import_remittances(remittance(Date=ago(50)))

    assert register() == [(ago(50), State.PASSED_IN_FULL), (ago(35), State.DUPLICATE)]


def test_with_nobody_to_ask_a_new_word_holds_up_its_own_row_alone():
    rows = [remittance(n, Status=word) for n, word in enumerate(["Paid", "Paid", "Zappa"], start=1)]
    file = import_remittances(*rows, is_unattended=True)

    assert file.lines.count() == 2
    assert "“Zappa” is no known remittance status" in file.refusals.get(row=4).cause
    with pytest.raises(Refused, match="What does “Zappa” mean"):
        import_remittances(*rows[1:], is_unattended=True)


@pytest.mark.parametrize(
    "content",
    [
        "Data;Descrição;Débito;Crédito\n{day};TRF BK-7001;500,00;\n{day};Devolução TRF 9921;;80,00",
        "Data;Descrição;Valor;Saldo\n{day};TRF BK-7001;-500,00;9,00\n{day};Devolução;80,00;89,00",
        "Fecha;Tipo;Concepto;Cargo;Abono\n{day};Giro;BK-7001;500,00;\n{day};Abono;TPV 9921;;80,00",
        "Data;Descrição;Valor\n{day};TRF BK-7001;-500,00\n{day};Devolução TRF 9921;80,00",
    ],
)  # fmt: skip
def test_money_that_comes_in_under_a_refunds_name_does_not_turn_a_bank_file_round(content):
    import_register(unremitted())
    import_remittances(content.format(day=ago(40)).encode(), currency="EUR")

    assert Case.objects.get().remitted_on == ago(40)


def test_invoices_and_credit_notes_are_told_apart_under_any_heading():
    import_register(unremitted())
    stays = [remittance(n, Item="Invoice", Amount="900.00 EUR") for n in (2, 3, 4)]
    file = import_remittances(*stays, remittance(Item="Credit note", Amount="-500.00 EUR"))

    assert (file.summary["counts"], file.refusals.count()) == ({"new": 1}, 0)


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("Payment date: 28 July 2026", "2026-07-28"),
        ("Liquidación 19 del 28 de julio de 2026", "2026-07-28"),
        ("Datum: 28.07.2026", "2026-07-28"),
        ("Printed on 28 July 2026", "None"),
        ("Payments from 01/07/2026 to 28/07/2026", "None"),
    ],
)
def test_an_advice_may_be_dated_in_its_title_and_have_a_column_of_deductions(title, day):
    import_register(unremitted())
    rows = "Booking;Guest;Payable;Deducted\nBK-6000;Jo Roe;900.00;\nBK-7001;Anna Dvořák;;500.00"
    import_remittances(f"{title}\n\n{rows}".encode(), currency="EUR")

    case = Case.objects.get()
    assert (case.current().facts.agreed(kinds.REMITTED).minor, str(case.remitted_on)) == (
        50000,
        day,
    )


def test_a_banks_texts_are_no_types_because_two_of_them_sound_so():
    texts = ["Transfer out"] * 6 + ["From Booking.com", "Refund of a fee"]
    file = import_remittances(*(remittance(n, Item=text) for n, text in enumerate(texts)))

    assert "type" not in file.mapping["columns"]
