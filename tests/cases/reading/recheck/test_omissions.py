import pytest

from ladder import kinds
from ladder.money import Money
from ladder.periods import Period
from ladder.values import Credit
from tests.support.readings import File, codes

WINDOW = "terms: The agency refunds the guest within 30 days of our remittance."
ADVICE = "evidence: Advice A-1 shows €70 credited."


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (ADVICE, "credit"),
        ("evidence: They received our €70 and passed it to the guest.", "credit"),
        ("evidence: After weeks of waiting she got her €70.", "credit"),
        ("evidence: The €70 was on hold, and was credited the next day.", "credit"),
        (WINDOW, "pass_through_window"),
        ("terms: Claims are made within 90 days of our remittance.", "claim_window"),
        ("terms: Commission survives a cancellation.", "commission_term"),
    ],
)
def test_what_both_readers_leave_out_is_unread(line, kind):
    assert codes(File(line).recheck()) == codes(File(line).recheck([], [])) == [f"unread:{kind}"]


@pytest.mark.parametrize(
    "line",
    [
        "evidence: They say that €70 will be credited on Friday.",
        "evidence: They acknowledged receipt of our €70.",
        "evidence: They received the remittance of €70.",
        "evidence: The guest is still waiting for her €70.",
        "evidence: Their portal shows the €70 as in progress.",
        "evidence: Advice A-9 for €32 relates to a separate reservation.",
        "evidence: No advice for the €70 has come.",
        "terms: Commission on completed stays is 12%, and cancellations are dealt with elsewhere.",
        "terms: Draft: the agency refunds the guest within 5 days of our remittance.",
        "terms: The agency refunds the guest within 5 days of the cancellation.",
        "notes: Advice A-1 shows €70 credited.",
        f"> {ADVICE}",
    ],
)
def test_a_sentence_that_shows_why_it_does_not_count_may_be_passed_over(line):
    assert codes(File(line).recheck()) == []


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("The balance of €20 followed in May.", ["unread:credit"]),
        ("A fee of €20 was deducted.", []),
        ("She confirms the €70.", []),
        ("Advice A-2 shows €20 credited on K-4472.", []),
    ],
)
def test_one_credit_does_not_account_for_a_second(second, expected):
    file = File(ADVICE, f"evidence: {second}")
    built_in = [
        file.fact(kinds.CREDIT, Credit(Money(7000, "EUR"))),
        file.fact(kinds.BOOKING_REFERENCE, "K-4471"),
    ]
    assert codes(file.recheck(built_in)) == expected


@pytest.mark.parametrize(
    ("lead", "expected"), [("Annex B", ["unread:pass_through_window"]), ("Amended clause 4", [])]
)
def test_a_second_window_may_be_left_out_only_where_one_replaces_the_other(lead, expected):
    other = f"terms: {lead}: guests are refunded within 7 days of our remittance."
    file = File(WINDOW, other)
    assert codes(file.recheck([file.fact(kinds.PASS_THROUGH_WINDOW, Period(7), 2)])) == expected
