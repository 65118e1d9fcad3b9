from datetime import timedelta

import pytest

from cases.desk.tasks import finish
from cases.errors import NotAllowed, Refused
from cases.files.spreadsheets import xlsx_file
from cases.imports.choices import match_line, set_aside
from cases.imports.confirmation_layout import COLUMNS
from cases.imports.selectors import (
    Answer,
    answers,
    candidates,
    cases_with_waiting_lines,
    statement_days,
)
from cases.models import Case, Outcome, Property
from cases.models.imports import Line
from ladder import kinds
from ladder.states import State
from tests.support.house_format import TODAY
from tests.support.spreadsheets import (
    ago,
    answer,
    credit,
    import_file,
    import_register,
    import_statement,
    refund,
)


def state(case):
    return Case.objects.get(pk=case.pk).state


def reply(case, **cells):
    row = {"Case number": case.pk, "Booking": case.booking_reference, "Currency": "EUR"}
    row |= {name.replace("_", " "): value for name, value in cells.items()}
    content = xlsx_file(COLUMNS, [[row.get(name) for name in COLUMNS]])
    return import_file(content, "reply.xlsx")


@pytest.mark.parametrize(
    "names",
    [
        {"Booking": " bk- 7001"},
        {"Booking": None, "Authorisation": "ra-5001"},
        {"Booking": None, "Ref": "RC-0001"},
    ],
)
def test_a_credit_is_matched_by_reference_and_keeps_its_trace_number(file_case, names):
    case = file_case()
    import_statement(credit(**names, ARN="7400123"))

    case.refresh_from_db()
    assert case.state == State.PASSED_IN_FULL
    assert case.current().facts.agreed(kinds.CREDIT).trace == "7400123"


def test_new_evidence_moves_a_case_whose_row_was_finished(file_case, recoverer):
    case = file_case()
    finish(case=case, actor=recoverer, version=case.version, outcome=Outcome.ASKED)

    import_statement(credit(Amount_credited="520.00 EUR"))

    assert case.tasks.open().get().queue == "guest-relations"


@pytest.mark.parametrize(
    ("row", "sender"),
    [
        (credit(9), "Larkspur Travel"),
        (credit(), "Tern Holidays"),
        (credit(Authorisation="RA-1"), "Larkspur Travel"),
    ],
    ids=["only the amount", "another intermediary", "another refund on the booking"],
)
def test_a_line_that_does_not_name_the_refund_waits(file_case, row, sender):
    case = file_case()
    import_statement(row, intermediary_name=sender)

    assert (state(case), Line.objects.waiting().count()) == (State.PAST_TERMS, 1)


def test_a_waiting_line_is_matched_when_its_case_file_arrives(file_case):
    import_statement(credit())

    assert file_case().state == State.PASSED_IN_FULL


def test_a_person_picks_between_two_refunds_and_the_choice_outlives_a_new_import(clerk):
    import_register(refund(1), refund(2, Booking="BK-7001"))
    first, second = Case.objects.order_by("pk")
    import_statement(credit())
    line = Line.objects.waiting().get()
    assert {each.case for each in candidates(line, clerk)} == {first, second}

    match_line(line=line, case=second, actor=clerk, today=TODAY)
    again = import_statement(credit())

    assert again.summary["counts"] == {"unchanged": 1}
    assert (state(first), state(second)) == (State.UNDETERMINED, State.PASSED_IN_FULL)
    with pytest.raises(Refused, match="no longer waits"):
        match_line(line=line, case=first, actor=clerk, today=TODAY)


def test_a_line_that_was_set_aside_stays_aside(clerk, file_case):
    import_statement(credit())
    set_aside(line=Line.objects.get(), actor=clerk, today=TODAY, reason="Another hotel's guest.")
    import_statement(credit())

    case = file_case()

    assert (case.state, cases_with_waiting_lines([case])) == (State.PAST_TERMS, set())


@pytest.mark.parametrize(
    ("changes", "might_be"),
    [
        ({"Booking": "0007001", "Amount_credited": "1 EUR"}, True),
        ({"Guest": "DVORAK, Anna", "Amount_credited": "1 EUR"}, True),
        ({}, True),
        ({"Guest": "Li Wei"}, False),
        ({"Amount_credited": "1 EUR"}, False),
    ],
)
def test_a_waiting_line_might_be_a_cases_by_reference_guest_or_amount(
    file_case, clerk, changes, might_be
):
    case = file_case()
    import_statement(credit(9, **changes))

    assert bool(cases_with_waiting_lines([case])) is might_be
    assert bool(candidates(Line.objects.get(), clerk)) is might_be


def test_a_credit_can_be_reversed_and_made_again(file_case):
    case = file_case()
    import_statement(credit(Status="Paid"))

    import_statement(credit(Status="Reversed", Date=ago(20)))
    assert state(case) == State.PAST_TERMS

    import_statement(credit(Status="Paid", Date=ago(10)))
    assert state(case) == State.PASSED_IN_FULL


def test_a_negative_amount_on_a_statement_is_asked_about():
    with pytest.raises(Refused, match=r"What is -500\.00 EUR"):
        import_statement(credit(Amount_credited="-500 EUR"))


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        ([250, 250], State.PASSED_IN_FULL),
        ([500, 500], State.OVER),
        ([300, 120], State.SHORT),
        ([500, 100, -100], State.PASSED_IN_FULL),
        ([550, -50], State.PASSED_IN_FULL),
        ([500, -500], State.PAST_TERMS),
    ],
)
def test_lines_add_up_and_count_once_whatever_repeats_them(file_case, amounts, expected):
    case = file_case()
    rows = [credit(Amount_credited=f"{amount} EUR") for amount in amounts]
    import_statement(*rows)
    import_statement(*rows, credit(9))

    assert state(case) == expected


def test_a_debit_takes_a_credit_back(file_case):
    cases = [file_case(1), file_case(2)]
    marked = [(1, "C", 30), (2, "C", 30), (2, "D", 26)]
    import_statement(
        *(credit(n, **{"Debit/Credit": mark}, Date=ago(days)) for n, mark, days in marked)
    )

    assert list(map(state, cases)) == [State.PASSED_IN_FULL, State.PAST_TERMS]


@pytest.mark.parametrize("column", ["Refund method", "Status", "Remarks", "Disposition"])
def test_a_voucher_is_not_money(file_case, column):
    cases = [file_case(1), file_case(2)]
    import_statement(credit(1, **{column: "Paid to card"}), credit(2, **{column: "Travel voucher"}))

    assert list(map(state, cases)) == [State.PASSED_IN_FULL, State.UNDETERMINED]
    assert "voucher" in Case.objects.get(pk=cases[1].pk).current().decision.why


def test_a_voucher_s_own_status_is_not_asked_about(file_case):
    cases = [file_case(1), file_case(2)]
    import_statement(
        credit(1, Refund_method="Card", Status="Paid"),
        credit(2, Refund_method="Voucher", Status="Redeemable"),
    )

    assert list(map(state, cases)) == [State.PASSED_IN_FULL, State.UNDETERMINED]


@pytest.mark.parametrize(("column", "known"), [("Status", "Paid"), ("Refund_method", "Card")])
def test_with_nobody_to_ask_a_credit_with_a_new_word_counts_and_is_reviewed(column, known):
    import_register(refund(1), refund(2))
    rows = [credit(1, **{column: known}), credit(2, **{column: "Zappa"})]

    with pytest.raises(Refused, match="What does “Zappa” mean"):
        import_statement(*rows)
    file = import_statement(*rows, name="again.csv", is_unattended=True)

    assert list(Case.objects.order_by("pk").values_list("state", "requires_human")) == [
        (State.PASSED_IN_FULL, False),
        (State.PASSED_IN_FULL, True),
    ]
    assert "marked “Zappa”" in file.lines.get(row=3).in_words


def test_the_amount_refunded_to_the_guest_is_the_credit_whatever_stands_beside_it(file_case):
    case = file_case()
    beside = {"Original amount": "500.00", "Commission amount": "50.00", "Currency": "EUR"}
    import_statement(credit(Amount_credited=None, **beside, Refunded_to_guest="450.00"))

    assert Case.objects.get(pk=case.pk).credited == 45000


@pytest.mark.parametrize("changes", [{"Date": ago(75)}, {"Guest": "Li Wei"}])
def test_a_credit_that_cannot_be_so_needs_a_person(changes):
    import_register(refund())
    import_statement(credit(**changes))

    assert Case.objects.get().requires_human


@pytest.mark.parametrize("statement_first", [True, False])
@pytest.mark.parametrize("rate", ["0.8", "1.25"])
def test_a_stated_rate_runs_the_way_that_meets_the_refund(statement_first, rate):
    steps = [
        lambda: import_statement(credit(Amount_credited="400.00 GBP", ROE=rate)),
        lambda: import_register(refund()),
    ]
    for step in steps if statement_first else reversed(steps):
        step()

    assert Case.objects.get().state == State.PASSED_IN_FULL


def test_a_rate_that_could_run_either_way_is_asked_about():
    import_register(refund())
    file = import_statement(credit(Amount_credited="460.00 CHF", Rate="0.98"))
    assert file.held_up_by == "At its rate of 0.98, what is 460.00 CHF worth?"
    assert Case.objects.get().credited is None

    answer(rate_way="divide")

    assert Case.objects.get().credited == 46939


def test_an_announced_payment_is_no_evidence(file_case):
    cases = [file_case(number) for number in (1, 2, 3)]
    tomorrow = TODAY + timedelta(days=1)
    file = import_statement(credit(1, Status="Pending"), credit(2, Date=tomorrow), credit(3))

    assert list(map(state, cases)) == [State.PAST_TERMS, State.PAST_TERMS, State.PASSED_IN_FULL]
    assert file.refusals.get().row == 3


@pytest.mark.parametrize(
    ("trace", "expected"), [("T1", State.PASSED_IN_FULL), (None, State.UNDETERMINED)]
)
def test_only_a_trace_number_lets_one_amount_replace_another(file_case, trace, expected):
    case = file_case()
    import_statement(credit(Amount_credited="50 EUR", Trace=trace))
    import_statement(credit(Trace=trace))

    assert state(case) == expected


def test_the_intermediary_and_the_days_are_suggested(file_case):
    case = file_case()
    file = import_statement(credit(), credit(9, Date=ago(3)), intermediary_name="")

    assert (file.intermediary, file.covers_from, file.covers_to) == (
        case.intermediary,
        ago(30),
        ago(3),
    )


@pytest.mark.parametrize(
    ("periods", "covered_to"),
    [([(45, 20), (19, 5)], 5), ([(45, 20), (18, 5)], 20), ([(39, 5)], None), ([(60, 41)], None)],
)
def test_statements_cover_a_case_from_its_remittance_up_to_a_gap(file_case, periods, covered_to):
    case = file_case()
    for first, last in periods:
        import_statement(credit(9), covers_from=ago(first), covers_to=ago(last))

    assert statement_days([case]) == ({case.pk: ago(covered_to)} if covered_to else {})


def test_a_statement_does_not_cover_a_case_whose_row_was_refused(file_case):
    cases = [file_case(1), file_case(2)]
    import_statement(
        credit(1, Amount_credited="all"), credit(9), covers_from=ago(50), covers_to=TODAY
    )

    assert statement_days(cases) == {cases[1].pk: TODAY}


def test_staff_reach_no_other_propertys_cases_or_lines(file_case, clerk):
    case = file_case()
    import_statement(credit(9))
    Property.objects.create(name="Quay Inn").staff.add(clerk)

    own = import_statement(credit(), actor=clerk, covers_from=ago(50))

    assert (state(case), statement_days([case])) == (State.PAST_TERMS, {})
    assert candidates(own.lines.get(), clerk) == []
    with pytest.raises(NotAllowed):
        set_aside(line=Line.objects.earliest("pk"), actor=clerk, today=TODAY, reason="Not ours.")


def test_our_own_workbook_comes_back_with_no_mapping(file_case):
    case = file_case()
    reply(case, Amount_credited=430, Date_credited=ago(5), Trace_number="T-1")

    assert state(case) == State.SHORT


def test_an_answer_counts_only_for_its_own_row(file_case, undo):
    cases = [file_case(1), file_case(2)]
    file = reply(cases[0], Not_paid_yet="x", Comment="Card expired.")

    assert answers([case.pk for case in cases]) == {
        cases[0].pk: Answer(TODAY, True, "Card expired.")
    }
    assert statement_days(cases) == {cases[0].pk: TODAY}
    undo(file)
    assert answers([cases[0].pk]) == {}


def test_a_comment_alone_is_an_answer_but_covers_nothing(file_case):
    case = file_case()
    reply(case, Comment="We are looking into it.")

    assert (answers([case.pk])[case.pk].admits_unpaid, statement_days([case])) == (False, {})


def test_an_answer_whose_case_number_has_slipped_waits(file_case):
    case = file_case()
    reply(case, Booking="BK-7002", Amount_credited=500)

    assert (state(case), Line.objects.waiting().count()) == (State.PAST_TERMS, 1)


@pytest.mark.parametrize(
    "content",
    [
        "boeking;uitbetaald_eur;datum\nBK-7001;500,00;2026-08-02",
        "Importi in euro\n\nPratica;Rimborsato;Data\nBK-7001;500,00;2026-08-02",
        "Booking;Refunded;Date;Arrival\nBK-7001;500.00 EUR;02/08/2026;25/10/2026",
        "Refunds up to 23/08/2026\n\nBooking;Refunded;Date\nBK-7001;500.00 EUR;02/08/2026",
        "Dossier;Départ;Date du versement;Versé au voyageur\nBK-7001;;02.08.2026;500,00 €",
        "Trip ID;Refunded;Wired\nBK-7001;500.00 EUR;2026-08-02",
        "Vorgang;Anreise;Datum;Provision;Auszahlung an Kunde\nBK-7001;;02.08.2026;0,00;500,00 €",
    ],
)
def test_what_the_file_shows_anywhere_is_not_asked(file_case, content):
    case = file_case()
    file = import_statement(content.encode())

    assert (state(case), str(file.covers_to)) == (State.PASSED_IN_FULL, "2026-08-02")


def test_reversals_may_have_a_column_of_their_own(file_case):
    cases = [file_case(1), file_case(2)]
    reversal = credit(2, Amount_credited=None, Reversed="500.00 EUR", Date=ago(26))
    import_statement(credit(1, Reversed=None), credit(2), reversal)

    assert list(map(state, cases)) == [State.PASSED_IN_FULL, State.PAST_TERMS]
