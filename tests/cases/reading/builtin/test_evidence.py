from datetime import date

import pytest

from ladder import kinds
from ladder.money import Money
from ladder.values import Credit
from tests.support.case_files import HEADER, case_file, facts_of, row_of


def credits_in(evidence):
    return facts_of(case_file(evidence=evidence)).values(kinds.CREDIT)


def pounds(amount):
    return Money.of(amount, "GBP")


def test_an_advice_gives_its_amount_reference_and_date():
    advice = "On BK-52190, advice 26/8812 has £600.00 going back to Mr Ash's card on 20 July."

    assert credits_in(advice) == [Credit(pounds("600"), "26/8812", date(2026, 7, 20))]


@pytest.mark.parametrize(
    "second",
    [
        "Advice WB-9 shows £320.00 credited to him on 23 July, same booking.",
        "Advice WB-9 again shows £320.00 credited to him on 23 July.",
    ],
)
def test_an_equal_credit_under_another_advice_and_date_is_never_passed_over(second):
    row = row_of(case_file(evidence=f"Advice WB-8 shows £320.00 credited on 9 July. {second}"))

    assert row["state"] == "needs-agency-confirmation" or row["requires_human"]


def test_the_guests_own_word_is_evidence():
    assert credits_in("Mr Ash writes that he has received £600.") == [
        Credit(pounds("600"), on_guests_word=True)
    ]


@pytest.mark.parametrize(
    "evidence",
    [
        "Advice WB-9 shows £600.00 credited after a £40.00 handling charge.",
        "Of the £640.00, the guest received £600.00 according to WB-9.",
        "Advice WB-9: booking value £640.00, fee £40.00, refunded £600.00.",
        "Advice WB-9 shows £600.00 credited. A copy of it, also for £600.00, came by post.",
        "Advice WB-8 (£210.00) is for booking BK-52109. Advice WB-9 credits £600.00 on BK-52190.",
        "They said that £640.00 would be paid. Advice WB-9 now shows £600.00 credited.",
    ],
)
def test_the_credit_is_told_from_the_figures_around_it(evidence):
    assert [credit.amount for credit in credits_in(evidence)] == [pounds("600")]


@pytest.mark.parametrize(
    "evidence",
    [
        "Wendover writes that £640.00 will be refunded next week.",
        "Advice WB-9 shows £640.00 credited on booking BK-52109.",
        "Mr Ash has not seen his £640.00.",
        "Their manager assured us that it is all settled.",
        "Three reminders have produced no confirmation.",
        "",
    ],
)
def test_what_is_not_a_credit_leaves_the_case_unconfirmed(evidence):
    row = row_of(case_file(evidence=evidence))

    assert (row["state"], row["requires_human"]) == ("unconfirmed-past-terms", False)


@pytest.mark.parametrize(
    "evidence",
    [
        "Advice WB-9 shows £300.00 and advice WB-10 shows £340.00.",
        "Advices WB-9 and WB-10 each show £320.00 credited.",
        "Advice WB-9 shows £320.00 credited on 20 July. A further £320.00 was paid on 3 August.",
    ],
)
def test_separate_payments_are_separate_credits(evidence):
    assert "several-credits:credit" in row_of(case_file(evidence=evidence))["reasons"]


@pytest.mark.parametrize(
    "evidence",
    [
        "Advice WB-9 confirms that the guest was refunded in full.",
        "Advice WB-9 shows the refund paid less £64.00 commission.",
        "Advice WB-9 shows £6,40.0.0 credited to the guest.",
    ],
)
def test_a_payment_whose_amount_is_unclear_is_left_unread(evidence):
    assert "unread:credit" in row_of(case_file(evidence=evidence))["reasons"]


@pytest.mark.parametrize(
    "evidence",
    [
        "Advice WB-9 shows £600.00 credited. The card issuer reversed it the next day.",
        "Advice WB-9 shows £600.00 credited. That advice concerns a different booking.",
        "Advice WB-9 shows £600.00 credited on reservation 88123.",
        "Advice WB-9 shows that they kept back a total of £64.00.",
    ],
)
def test_a_credit_in_doubt_goes_to_a_person(evidence):
    assert row_of(case_file(evidence=evidence))["requires_human"]


@pytest.mark.parametrize(
    "evidence",
    [
        "No advice has come and no statement either, but £640.00 was refunded all the same.",
        "£640.00 was credited on 3 August and will appear on the guest's next statement.",
    ],
)
def test_a_credit_among_denials_and_promises_never_becomes_a_claim_unflagged(evidence):
    row = row_of(case_file(evidence=evidence))

    assert row["state"] == "passed-through-in-full" or row["requires_human"]


def test_a_credit_to_someone_else_is_not_the_guests():
    text = case_file(
        header=f"{HEADER}\nGuest: Mrs Ada Byrne",
        evidence="Advice WB-9 shows £600.00 credited to Mr Okoro.",
    )

    assert facts_of(text).values(kinds.CREDIT) == []
    assert row_of(text)["requires_human"]


@pytest.mark.parametrize(
    "evidence",
    [
        "Advice WB-9 shows 576.00 credited to the guest, in euros.",
        "Two credits of £320.00 are shown on statement WB-9.",
        "Advice WB-9 shows £576.00 credited. Advice WB-10 shows the balance paid.",
        "The agency issued the guest a travel voucher worth £576.00.",
        "Advice WB-9 shows £576.00 credited. WB-10 refunds the £64.00 commission to the guest.",
        "Advice WB-9 shows £320.00 credited on 10 July. On 17 July they credited £320.00.",
    ],
)
def test_a_credit_that_may_not_be_the_whole_story_is_not_claimed_on(evidence):
    assert row_of(case_file(evidence=evidence))["requires_human"]


def test_a_credit_to_the_hotel_does_not_clear_the_case():
    row = row_of(case_file(evidence="Credit note WB-9 put £640.00 to the hotel's account."))

    assert row["state"] == "unconfirmed-past-terms" or row["requires_human"]


@pytest.mark.parametrize(
    ("amount", "state"),
    [
        ("GBP 640.00", "passed-through-in-full"),
        *((each, "needs-agency-confirmation") for each in ("GBP 640.00-", "(£640)", "£640 DR")),
    ],
)
def test_a_negative_amount_in_an_advice_is_no_payment(amount, state):
    advice = f"Advice CA-7 records {amount} credited to the guest."

    assert row_of(case_file(evidence=advice))["state"] == state


def test_more_credits_than_any_case_has_are_left_unread():
    advices = (f"Advice WB-{n} shows £{n}.00 credited to the guest." for n in range(100, 160))

    assert row_of(case_file(evidence=" ".join(advices)))["reasons"] == ["unread:credit"]
