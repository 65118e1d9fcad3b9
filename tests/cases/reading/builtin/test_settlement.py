from datetime import date

import pytest

from ladder import kinds
from tests.support.case_files import (
    AMOUNT_REMITTED,
    AUTHORISATION,
    EVIDENCE,
    case_file,
    facts_of,
    row_of,
)

SIXTH_OF_JULY = date(2026, 7, 6)


def remitted(settlement, **parts):
    return case_file(settlement=f"{settlement}\n{AMOUNT_REMITTED}", **parts)


@pytest.mark.parametrize(
    "settlement",
    [
        "Wendover were put in funds on 6 July 2026.",
        "Our schedule of 6 July 2026 (no. 31) has it as paid.",
        "Wired on 6 July and never returned.",
        "Remitted on 6 July 2026. A first attempt on 3 July was rejected.",
        "Sent on 6 July 2026. It reached their bank on 8 July.",
        "Paid 6 July 2026. We looked for an earlier payment and there is none.",
        "Paid 6 July 2026. Duplicate check run: clear.",
        "Paid 6 July 2026. RA-2026-119, another guest's, was paid in an earlier run.",
        "A transfer on 3 July was returned by the bank. It was sent afresh on 6 July 2026.",
    ],
)
def test_money_that_left_once_is_dated_and_no_duplicate(settlement):
    facts = facts_of(remitted(settlement))

    assert facts.values(kinds.MONEY_LEFT) == [True]
    assert facts.values(kinds.REMITTED_ON) == [SIXTH_OF_JULY]
    assert facts.values(kinds.DUPLICATE) == []


@pytest.mark.parametrize(
    "settlement",
    [
        "Treasury has yet to release it.",
        "Run 41 is set for 9 September and will carry this refund.",
        "We haven't sent Wendover a cent.",
        "Wired 6 July 2026. Came back 9 July, beneficiary unknown.",
        "Amount remitted upstream: 0.00 GBP",
    ],
)
def test_money_that_is_scheduled_failed_or_back_has_not_left(settlement):
    assert row_of(case_file(settlement=settlement))["state"] == "not-remitted-upstream"


@pytest.mark.parametrize("settlement", ["", "The settlement record could not be found."])
def test_silence_about_the_remittance_is_not_a_denial(settlement):
    assert facts_of(case_file(settlement=settlement)).values(kinds.MONEY_LEFT) == []


def test_a_duplicate_is_dated_by_the_later_remittance():
    facts = facts_of(remitted("RA-2026-118 was paid on 3 July, and again on 6 July 2026."))

    assert facts.values(kinds.DUPLICATE) == [True]
    assert facts.values(kinds.REMITTED_ON) == [SIXTH_OF_JULY]


def test_a_duplicate_with_no_date_or_reference_goes_to_a_person():
    assert row_of(remitted("Paid on 6 July 2026. It was paid twice."))["requires_human"]


def test_the_first_of_two_remittances_is_not_the_duplicate():
    settlement = "Paid on 6 July 2026. The same authorisation was paid again on 20 July 2026."
    elapsed = "57 day(s) have elapsed since the property's remittance, as at 2026-09-01."

    assert facts_of(remitted(settlement, evidence=elapsed)).values(kinds.DUPLICATE) == []


@pytest.mark.parametrize(
    "settlement",
    [
        "Run 40 on 6 July 2026 paid it. So did run 39.",
        "Paid 6 July 2026 in batch 40, like batch 39.",
        "Paid 6 July 2026. The system objected and was overruled.",
        "Paid 3 July 2026 in run 39. Paid 6 July 2026 in run 40.",
        "Remitted 6 July 2026. This authorisation was consumed by settlement S-12.",
    ],
)
def test_a_trace_of_a_second_payment_never_reaches_recovery_unflagged(settlement):
    row = row_of(remitted(settlement))

    assert row["state"] == "duplicate-refund-claim" or row["requires_human"]


@pytest.mark.parametrize(
    ("raised", "evidence", "expected"),
    [
        ("2026-05-02", "57 days have elapsed since the remittance, as at 2026-09-01.", (7, 6)),
        ("2026-05-02", "86 days have elapsed since the remittance, as at 2026-09-01.", (6, 7)),
        ("2026-07-02", EVIDENCE, (7, 6)),
        ("25/05/2026", EVIDENCE, (7, 6)),
        ("05/25/2026", EVIDENCE, (6, 7)),
    ],
)
def test_the_files_other_dates_settle_the_order_of_figures(raised, evidence, expected):
    authorisation = AUTHORISATION.replace("2026-07-02", raised)
    text = remitted("Paid on 06/07/2026.", authorisation=authorisation, evidence=evidence)

    assert facts_of(text).values(kinds.REMITTED_ON) == [date(2026, *expected)]


def test_a_date_that_nothing_settles_is_left_unread():
    authorisation = AUTHORISATION.replace("2026-07-02", "2026-05-02")
    row = row_of(remitted("Paid on 06/07/2026.", authorisation=authorisation))

    assert (row["state"], row["requires_human"]) == ("needs-agency-confirmation", True)
    assert "unread:remitted_on" in row["reasons"]


def test_a_date_at_odds_with_the_days_elapsed_goes_to_a_person():
    elapsed = "12 day(s) have elapsed since the property's remittance, as at 2026-09-01."

    assert row_of(case_file(evidence=elapsed))["reasons"] == ["low-confidence:remitted_on"]


def test_a_stray_remark_stops_a_claim_and_nothing_else():
    settlement = "Paid 6 July 2026. Kibosh afoot, quoth Orla."
    paid = "Advice WB-9 shows £640.00 credited to the guest."

    assert row_of(remitted(settlement))["reasons"] == ["stray-remark:money_left"]
    assert row_of(remitted(settlement, evidence=paid))["reasons"] == []
