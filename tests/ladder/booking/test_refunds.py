import pytest

from ladder import kinds
from ladder.booking import work_out
from ladder.booking.lines import Choice, Route, Says
from ladder.booking.outcome import Fate, Wait
from tests.support.lines import (
    credited,
    day,
    euros,
    facts_of,
    file_of,
    outcome_of,
    refund,
    sent,
    value,
)

GROUP = [refund("RA-1", amount=240, guest="Ana Osei"), refund("RA-2", amount=360, guest="Li Wei")]


def remitted(outcome):
    return [(value(case, kinds.REMITTED), value(case, kinds.REMITTED_ON)) for case in outcome.cases]


def test_part_payments_are_one_remittance_from_the_first_to_the_last():
    (case,) = outcome_of([refund()], [sent(200, 5), sent(300, 9)]).cases

    dates = [value(case, kind) for kind in (kinds.REMITTED_ON, kinds.LAST_PART_ON)]
    assert (value(case, kinds.REMITTED), dates) == (euros(500), [day(5), day(9)])


def test_a_whole_payment_after_complete_parts_is_a_duplicate():
    first, later = outcome_of([refund()], [sent(200, 5), sent(300, 9), sent(500, 20)]).cases

    assert (first.repeats, later.repeats) == (None, first)


@pytest.mark.parametrize("says", [Says.REVERSED, Says.INCOMING])
def test_money_that_came_back_has_not_left(says):
    (case,) = outcome_of([refund()], [sent()], [sent(on=8, says=says)]).cases

    assert value(case, kinds.MONEY_LEFT) is False


@pytest.mark.parametrize(
    "incoming", [sent(500, 2, says=Says.INCOMING), sent(80, 8, says=Says.INCOMING)]
)
def test_other_money_to_the_hotel_returns_nothing(incoming):
    assert remitted(outcome_of([refund()], [sent(), incoming])) == [(euros(500), day(5))]


def test_money_to_the_hotel_alone_says_nothing_of_the_remittance():
    (case,) = outcome_of([refund()], [sent(says=Says.INCOMING)]).cases

    assert value(case, kinds.MONEY_LEFT) is None


def test_a_payment_does_not_go_back_to_scheduled():
    files = (
        [refund()],
        [sent(payment_reference="SR-1")],
        [sent(says=Says.NOT_PAID, payment_reference="SR-1")],
    )

    assert remitted(outcome_of(*files)) == [(euros(500), day(5))]


def test_a_changed_row_replaces_the_one_with_its_payment_reference():
    files = (
        [refund()],
        [sent(50, payment_reference="SR-1")],
        [sent(500, 6, payment_reference="SR-1")],
    )

    assert remitted(outcome_of(*files)) == [(euros(500), day(6))]


def test_another_amount_on_the_same_day_with_no_reference_waits():
    outcome = outcome_of([refund()], [sent(50)], [sent(500)])

    assert list(outcome.waits.values()) == [Wait.SAME_OR_FURTHER]


@pytest.mark.parametrize("bank_first", [True, False])
def test_one_payment_in_a_run_and_at_the_bank_counts_once_on_the_banks_day(bank_first):
    run = file_of([sent(on=5, payment_reference="SR-1")], 2, layout="run")
    bank = file_of(
        [sent(on=7, payment_reference="B-9")],
        1 if bank_first else 3,
        layout="bank",
        route=Route.BANK,
    )

    assert remitted(work_out([*file_of([refund()], 0), *run, *bank])) == [(euros(500), day(7))]


def test_commission_on_a_later_line_is_recorded_apart():
    back = sent(75, 12, says=Says.COMMISSION, commission=euros(75))
    (case,) = outcome_of([refund()], [sent(commission=euros(0)), back]).cases

    assert [value(case, each) for each in (kinds.REMITTED, kinds.COMMISSION_RETURNED)] == [
        euros(500),
        euros(75),
    ]


def test_one_transfer_is_split_among_the_refunds_that_add_up_to_it():
    assert remitted(outcome_of(GROUP, [sent(600)])) == [(euros(240), day(5)), (euros(360), day(5))]


def test_a_text_that_names_several_bookings_is_split_among_them():
    register = [refund("RA-1", "BK-1001", 240), refund("RA-2", "BK-1002", 360)]
    transfer = sent(600, booking="", text="Refunds BK-1001, BK-1002 (October 2026)")

    assert [amount for amount, _ in remitted(outcome_of(register, [transfer]))] == [
        euros(240),
        euros(360),
    ]


def test_a_payment_for_each_refund_of_a_booking_finds_its_own():
    assert remitted(outcome_of(GROUP, [sent(360, 5), sent(240, 6)])) == [
        (euros(240), day(6)),
        (euros(360), day(5)),
    ]


@pytest.mark.parametrize("amount", [240, 590])
def test_any_other_payment_to_several_refunds_waits(amount):
    outcome = outcome_of(GROUP, [sent(amount)])

    assert (remitted(outcome), list(outcome.waits.values())) == (
        [(None, None)] * 2,
        [Wait.SEVERAL_REFUNDS],
    )


def test_a_person_splits_it():
    register = [row | {"case": number} for number, row in enumerate(GROUP, 1)]
    outcome = outcome_of(register, [sent(590, choice=Choice(((1, 23000), (2, 36000))))])

    assert [amount for amount, _ in remitted(outcome)] == [euros(230), euros(360)]


def test_the_guests_name_tells_the_refunds_of_a_group_apart():
    _, second = outcome_of(GROUP, [credited(300, guest="WEI, LI")]).cases

    assert value(second, kinds.CREDIT).amount == euros(300)


def test_a_credit_that_fits_two_refunds_leaves_both_in_doubt():
    outcome = outcome_of(GROUP[:1], [credited(240)], GROUP[1:])

    assert not any(value(case, kinds.CREDIT) for case in outcome.cases)
    assert all(any(facts.doubts for facts in case.stated.values()) for case in outcome.cases)


def test_a_refund_authorised_long_after_a_payment_does_not_unmatch_it():
    outcome = outcome_of([refund()], [sent()], [refund("RA-2", on=60)])

    assert remitted(outcome) == [(euros(500), day(5)), (None, None)]


@pytest.mark.parametrize(
    ("route", "payee", "fate"),
    [
        (Route.SET_OFF, None, Fate.UNEXPLAINED),
        (Route.CARD, None, Fate.UNEXPLAINED),
        (Route.TRANSFER, None, Fate.WAITING),
        (Route.BANK, frozenset({1}), Fate.WAITING),
        (Route.BANK, frozenset(), Fate.OTHER),
    ],
)
def test_a_payment_that_fits_no_refund_is_no_case(route, payee, fate):
    outcome = outcome_of([sent(intermediaries=payee)], route=route)

    assert (outcome.cases, list(outcome.fates.values())) == ([], [fate])


def test_an_unexplained_deduction_that_came_back_is_explained():
    outcome = outcome_of([sent(), sent(on=8, says=Says.REVERSED)], route=Route.CARD)

    assert set(outcome.fates.values()) == {Fate.OTHER}


def test_a_payment_to_someone_else_waits_though_it_names_the_booking():
    outcome = outcome_of([refund()], [sent(intermediaries=frozenset())], route=Route.BANK)

    assert (remitted(outcome), list(outcome.waits.values())) == (
        [(None, None)],
        [Wait.UNKNOWN_NAME],
    )


def test_two_systems_that_list_one_refund_give_one_case():
    log = file_of([refund(guest="Ana Osei")], 0, layout="log")
    journal = file_of([refund("", on=3)], 1, layout="journal")

    (case,) = work_out([*log, *journal]).cases

    assert len([fact for fact in facts_of(case) if fact.kind is kinds.AUTHORISED]) == 1


def test_a_number_used_again_for_another_booking_is_another_refund():
    files = [refund(guest="Ana Osei")], [refund(booking="BK-2002", guest="Li Wei")]

    assert len(outcome_of(*files).cases) == 2
