import json
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.reading.layout import divide
from cases.reading.model.proposals import proposed_facts
from cases.reading.model.schema import Answer
from cases.reading.model.stored import anchor
from cases.reading.pipeline import read_text
from ladder import kinds
from ladder.facts import Basis, Facts
from ladder.money import Money
from ladder.periods import Period
from ladder.reasons import Cause
from ladder.values import Credit, Demand, Flag
from tests.support.practice import practice_case
from tests.support.replies import reply_with, right_reply

TEXT, PLANTED = practice_case("RC-2002")
DOCUMENT = divide(TEXT)


def proposed(*facts):
    return proposed_facts(reply_with(*facts), DOCUMENT)


def test_a_proposal_quotes_its_sentence_and_rests_on_the_model():
    facts = proposed((9, "authorised", "1,240 eur"))
    (fact,) = facts.stated
    assert fact.statement == (kinds.AUTHORISED, Money(124000, "EUR"))
    assert (fact.quote, fact.basis) == (DOCUMENT.sentence(9).quote, Basis.MODEL)


def test_weeks_are_counted_as_days():
    facts = proposed((1, "claim_window", "3 weeks"))
    assert facts.values(kinds.CLAIM_WINDOW) == [Period(21)]


@pytest.mark.parametrize(
    ("sentence", "kind", "value"),
    [
        *((number, "authorised", "1240 EUR") for number in (0, -1, 999)),
        *((9, "authorised", f"{figure} EUR") for figure in ("12,40", "NaN", "1e3", "1.005")),
        (9, "authorised", "1240 €"),
        (9, "claim_window", "48 hours"),
        (9, "commission_term", "halved"),
        (9, "commission_rate", "150% of refund"),
        (9, "remitted_on", "2026-02-30"),
    ],
)
def test_an_impossible_value_or_sentence_is_rejected(sentence, kind, value):
    facts = proposed((sentence, kind, value))
    assert facts.stated == ()
    assert [doubt.reason.code for doubt in facts.doubts] == [f"rejected:{kind}"]


def test_a_sentence_set_aside_is_the_models_word_on_both_windows():
    doubts = proposed((16, "set_aside", "timing")).doubts
    assert {(doubt.cause, doubt.kind) for doubt in doubts} == {
        (Cause.MODEL_ONLY, kinds.PASS_THROUGH_WINDOW),
        (Cause.MODEL_ONLY, kinds.CLAIM_WINDOW),
    }


def test_a_stored_reply_survives_a_renumbering_of_the_sentences():
    stored = anchor(Answer.model_validate_json(right_reply(TEXT, PLANTED)), DOCUMENT)
    shifted = tuple(replace(each, number=each.number - 2) for each in DOCUMENT.sentences[2:])
    renumbered = replace(DOCUMENT, sentences=shifted)
    assert proposed_facts(stored, renumbered) == proposed_facts(stored, DOCUMENT) != Facts()


def test_a_reply_stored_with_a_list_for_each_kind_is_still_read():
    cited, sum_paid = {"sentence": 1}, {"amount": "90.00", "currency": "EUR"}
    stored = {
        "authorised": [cited | sum_paid],
        "settlement": [cited | {"value": "not-sent"}],
        "remitted_on": [cited | {"date": "2026-03-02"}],
        "claim_window": [cited | {"count": 2, "unit": "weeks"}],
        "flags": [cited | {"value": "legal"}],
        "credits": [cited | sum_paid | {"reference": None, "date": None, "guests_word": True}],
        "demands": [cited | {"approver": "Ada Byrne", "reason": None}],
        "set_aside": [cited | {"topic": "payment"}],
        "spans": [[0, 5]],
    }
    facts, paid = proposed_facts(json.dumps(stored), DOCUMENT), Money(9000, "EUR")
    assert [fact.value for fact in facts.stated] == [
        *(paid, False, date(2026, 3, 2), Period(14), Flag.LEGAL),
        *(Credit(paid, on_guests_word=True), Demand("Ada Byrne")),
    ]
    assert [doubt.reason.code for doubt in facts.doubts] == ["model-only:credit"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_any_reply_that_fits_the_schema_gives_facts_that_can_be_stored(data):
    answer = json.loads(right_reply(TEXT, PLANTED))
    answer["credits"][0] |= {"date": "2026-05-21"}
    for entry in (entry for name in ("facts", "credits", "demands") for entry in answer[name]):
        for field in entry.keys() - {"kind", "guests_word"}:
            odd = st.integers() | st.integers(0, 25) if field == "sentence" else ODD_TEXT
            entry[field] = data.draw(st.just(entry[field]) | odd)
    facts = read_text(TEXT, json.dumps(answer))
    assert Facts.from_json(facts.to_json()) == facts
    assert "\\u0000" not in json.dumps(facts.to_json())
    assert all(fact.quote.text in TEXT for fact in facts.stated if fact.quote)


ODD_TEXT = st.text(max_size=12) | st.sampled_from(
    ["0001-01-01", "9999-12-31", "9" * 40, "(", "commission was deducted against \0"]
)
