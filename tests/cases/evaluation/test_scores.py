from datetime import date
from decimal import Decimal

import pytest

from cases.evaluation.arms import Attempt
from cases.evaluation.keys import Key, KeyedCase, Row
from cases.evaluation.scores import score_arm

SHORT, PAID = "short-passed-unexplained", "passed-through-in-full"
KEYED = "The advice shows 70 euros credited to the guest."
TEXT = f"{'Before. ' * 20}The advice shows 70 euros\n  credited to the guest. After."


def attempt(key, row, **details):
    case = KeyedCase(Key(file="a.txt", **key), TEXT, date(2026, 9, 1))
    return Attempt(case, Row(**row), **details)


def test_a_wrong_answer_is_counted_by_whether_a_person_was_asked():
    score = score_arm(
        [
            attempt({"state": PAID, "tier": "plain"}, {"state": PAID}, requires_human=True),
            attempt({"state": PAID, "tier": "plain"}, {"state": SHORT}, requires_human=True),
            attempt({"state": PAID}, {"state": SHORT}),
        ]
    )
    counts = {"scored": 3, "right": 1, "sent_to_a_person": 1, "wrong_unflagged": 1}
    assert (score["fields"], score["requires_human"]) == ({"state": counts}, 2)
    assert score["tiers"]["plain"]["fields"]["state"]["scored"] == 2
    assert score["confusion"] == {PAID: {PAID: 1, SHORT: 2}}
    assert [mistake["given"] for mistake in score["mistakes"]] == [SHORT, SHORT]


def test_a_field_left_out_is_not_scored_but_null_is():
    row = {"state": SHORT, "claim_deadline": "2026-10-01"}
    score = score_arm([attempt({"claim_deadline": None}, row)])
    assert list(score["fields"]) == ["claim_deadline"]
    assert score["fields"]["claim_deadline"]["right"] == 0
    assert score["money"]["wrongful_demands"]["cases"] == 0


def test_amounts_and_flags_are_compared_by_meaning():
    key = {"shortfall": 20, "flags": ["legal", "safety"]}
    score = score_arm([attempt(key, {"shortfall": "20.00", "flags": ["safety", "legal"]})])
    assert [counts["right"] for counts in score["fields"].values()] == [1, 1]


@pytest.mark.parametrize(
    ("quote", "right"),
    [
        ("The advice shows 70 euros\n  credited to the guest.", 1),
        ("70 euros credited to the guest. After.", 1),
        ("The advice shows 70", 0),
        (TEXT, 0),
        ("The advice shows 70 euros credited to the guest!", 0),
    ],
    ids=["whole", "most", "too little", "too much", "not in the file"],
)
def test_a_quote_must_be_in_the_file_and_match_a_keyed_sentence(quote, right):
    key = {"evidence_quotes": ["Another sentence.", KEYED]}
    score = score_arm([attempt(key, {"evidence_quotes": [quote]})])
    assert score["fields"]["evidence_quotes"]["right"] == right
    assert score["quotes"]["evidence_quotes"]["right"] == right


def test_money_is_never_netted_or_added_across_currencies():
    due = {"state": SHORT, "shortfall": "20.00", "claimable": "15.00", "currency": "EUR"}
    screen = {"screen_shortfall": Decimal("9.00")}
    money = score_arm(
        [
            attempt({"state": PAID, "currency": "EUR"}, due, **screen),
            attempt({"state": PAID, "currency": "EUR"}, due, **screen, requires_human=True),
            attempt({"state": PAID, "currency": "GBP"}, due, **screen),
            attempt(due, {"state": PAID}),
            attempt(due, due | {"claimable": "20.00"}),
            attempt(due, due | {"claimable": "12.00"}),
            attempt(due, due),
        ]
    )["money"]
    assert {
        harm: {code: (sums["amount"], sums["unflagged_amount"]) for code, sums in found.items()}
        for harm, found in ((harm, figure["currencies"]) for harm, figure in money.items())
    } == {
        "wrongful_demands": {"EUR": ("18.00", "9.00"), "GBP": ("9.00", "9.00")},
        "claims_missed": {"EUR": ("20.00", "20.00")},
        "excessive_demands": {"EUR": ("5.00", "5.00")},
        "claims_understated": {"EUR": ("3.00", "3.00")},
    }


def test_only_urgent_flags_count_as_found_or_as_false_alarms():
    score = score_arm(
        [
            attempt({"flags": ["legal", "safety"]}, {"flags": ["legal"]}),
            attempt({"flags": []}, {"flags": ["hardship", "legal"]}),
            attempt({"flags": []}, {"flags": ["forbidden-request"]}),
        ]
    )
    assert score["urgent_flags"] == {"cases": 3, "keyed": 2, "found": 1, "false_alarms": 1}


def test_a_confidence_band_includes_its_lower_edge():
    answers = [(0.95, PAID), (0.94, SHORT), (0.7, PAID), (0.69, PAID)]
    score = score_arm([attempt({"state": PAID}, {"state": s}, confidence=c) for c, s in answers])
    assert [(band["cases"], band["right"]) for band in score["confidence"].values()] == [
        (1, 1),
        (1, 0),
        (1, 1),
        (1, 1),
    ]
