"""A sentence clears a case alone only when all of it is understood."""

from datetime import date

import pytest

from cases.reading.pipeline import read_text
from ladder.decide import decide
from ladder.policy import default_policy
from tests.support.case_files import AS_OF, AUTHORISATION, HEADER, TERMS, case_file, row_of

PAID = "Advice WB-9 shows £640.00 credited to the guest on 20 July"
RETAINED = TERMS.replace("rebated to the property in full", "retained by the intermediary")


def reasons_of(**parts):
    return list(map(str, decide(read_text(case_file(**parts)), default_policy(), AS_OF).reasons))


@pytest.mark.parametrize(
    "evidence",
    [
        f"{PAID}.",
        f"{PAID}, with nothing deducted.",
        "Wendover confirms that it refunded £640.00 to Mr Ash's Visa ending 0031 for BK-52190.",
        "Mrs Ash wrote on 22 July that the £640.00 had arrived.",
        f"No advice had come by 10 July. {PAID}. A copy is on file.",
        f"Advice WB-2 shows £90.00 credited on booking BK-52111. {PAID}.",
    ],
)
def test_a_plain_confirmation_needs_no_person(evidence):
    row = row_of(case_file(evidence=evidence))

    assert (row["state"], row["requires_human"]) == ("passed-through-in-full", False)


@pytest.mark.parametrize(
    "evidence",
    [
        f"{PAID}, less a handling fee of £12.00.",
        f"{PAID}, less commission.",
        f"{PAID} in Wendover Pounds.",
        f"{PAID}, contingent on a signed release.",
        f"{PAID}. It bounced.",
        f"{PAID}. The money never came.",
        f"{PAID}. That £640.00 was for booking BK-52111.",
        f"{PAID}. Of that, £50.00 was put towards BK-52111.",
        f"{PAID}?",
        f"What follows is only a specimen. {PAID}.",
        f"{PAID}. 9 days have elapsed since our remittance, and the credit has been recalled.",
        "Advice WB-9 shows a third of £640.00 credited to the guest.",
        "Advice WB-9 shows £640.00 credited to the guest's employer.",
        "Advice WB-9 shows £640.00 received from the guest.",
        "Advice WB-9 shows £640.00 credited to Wendover.",
        "Advice WB-9 shows £640.00 credited to Skylark Tours.",
    ],
)
def test_what_qualifies_the_sum_owed_goes_to_a_person(evidence):
    assert row_of(case_file(evidence=evidence))["requires_human"]


def test_the_person_is_shown_the_words_that_were_not_understood():
    assert reasons_of(evidence=f"{PAID}, notionally.") == [
        "We could not account for “notionally” in the evidence of payment."
    ]


def test_a_voucher_shows_no_payment_and_says_why():
    row = row_of(case_file(evidence="Wendover gave the guest a travel voucher worth £640.00."))

    assert (row["state"], row["reasons"]) == ("needs-agency-confirmation", ["not-money:credit"])


@pytest.mark.parametrize(
    ("kept_back", "needs_a_person"),
    [("after its commission of £64.00", False), ("less a fee of £9.00", True)],
)
def test_what_was_kept_back_must_add_up_to_the_gap(kept_back, needs_a_person):
    advice = f"Advice WB-9 shows £576.00 refunded to the guest, {kept_back}."

    assert row_of(case_file(terms=RETAINED, evidence=advice))["requires_human"] is needs_a_person


def test_a_part_refund_less_commission_is_not_whole_because_the_guest_paid_more():
    authorisation = AUTHORISATION.replace("booking: 640.00", "booking: 900.00")
    text = case_file(HEADER, authorisation, evidence=f"{PAID}, less commission.")

    assert row_of(text)["requires_human"]


def test_a_credit_dated_in_the_future_waits_for_its_day():
    facts = read_text(case_file(evidence=f"{PAID} 2026."))
    early, later = (decide(facts, default_policy(), date(2026, 7, day)) for day in (19, 20))

    assert (early.to_row()["reasons"], early.changes_on) == (
        ["future-date:credit"],
        date(2026, 7, 20),
    )
    assert not later.requires_human


@pytest.mark.parametrize(
    ("evidence", "language"),
    [
        ("La cliente a bien reçu la totalité de son argent.", "French"),
        ("Wir haben dem Kunden 640,00 GBP zurückgezahlt.", "German"),
        ("Gość otrzymał zwrot całej kwoty.", "Polish"),
        ("お客様に全額を返金しました。", "Japanese"),
    ],
)
def test_evidence_in_another_language_raises_no_claim_and_is_named(evidence, language):
    row = row_of(case_file(evidence=evidence))

    assert (row["state"], row["requires_human"]) == ("needs-agency-confirmation", True)
    assert reasons_of(evidence=evidence) == [
        f"The evidence of payment is in {language}, so we could not read it."
    ]


@pytest.mark.parametrize("evidence", ["Reembolsado.", "Uitbetaald 12/7", "xq zzv wpl"])
def test_evidence_too_short_to_tell_its_language_raises_no_claim_alone(evidence):
    assert row_of(case_file(evidence=evidence))["requires_human"]


def test_a_settlement_record_in_another_language_is_named():
    [reason] = reasons_of(settlement="Die Zahlung wurde von der Bank zurückgewiesen.")

    assert "is in German" in reason
