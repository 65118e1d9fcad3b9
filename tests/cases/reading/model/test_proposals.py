import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.reading.layout import divide
from cases.reading.model.proposals import anchor, proposed_facts
from cases.reading.model.schema import Answer
from cases.reading.pipeline import read_text
from ladder import kinds
from ladder.facts import Basis, Facts
from ladder.money import Money
from ladder.periods import Period
from ladder.reasons import Cause
from tests.support.practice import practice_case
from tests.support.replies import empty_reply, right_answer, right_reply

TEXT, PLANTED = practice_case("RC-2002")
DOCUMENT = divide(TEXT)


def proposed(**lists):
    return proposed_facts(json.dumps(json.loads(empty_reply()) | lists), DOCUMENT)


def test_a_proposal_quotes_its_sentence_and_rests_on_the_model():
    facts = proposed(authorised=[{"sentence": 9, "amount": "1,240", "currency": "eur"}])
    (fact,) = facts.stated
    assert fact.statement == (kinds.AUTHORISED, Money(124000, "EUR"))
    assert (fact.quote, fact.basis) == (DOCUMENT.sentence(9).quote, Basis.MODEL)


def test_weeks_are_counted_as_days():
    facts = proposed(claim_window=[{"sentence": 1, "count": 3, "unit": "weeks"}])
    assert facts.values(kinds.CLAIM_WINDOW) == [Period(21)]


@pytest.mark.parametrize(
    "change",
    [
        {"sentence": 0},
        {"sentence": -1},
        {"sentence": 999},
        {"amount": "12,40"},
        {"amount": "NaN"},
        {"amount": "1e3"},
        {"amount": "1.005"},
        {"currency": "€"},
    ],
)
def test_an_impossible_value_or_sentence_is_rejected(change):
    facts = proposed(authorised=[{"sentence": 9, "amount": "1240", "currency": "EUR"} | change])
    assert facts.stated == ()
    assert [doubt.reason.code for doubt in facts.doubts] == ["rejected:authorised"]


def test_a_sentence_set_aside_is_the_models_word_on_both_windows():
    doubts = proposed(set_aside=[{"sentence": 16, "topic": "timing"}]).doubts
    assert {(doubt.cause, doubt.kind) for doubt in doubts} == {
        (Cause.MODEL_ONLY, kinds.PASS_THROUGH_WINDOW),
        (Cause.MODEL_ONLY, kinds.CLAIM_WINDOW),
    }


def test_a_stored_reply_survives_a_renumbering_of_the_sentences():
    stored = anchor(Answer.model_validate_json(right_reply(TEXT, PLANTED)), DOCUMENT)
    shifted = tuple(replace(each, number=each.number - 2) for each in DOCUMENT.sentences[2:])
    renumbered = replace(DOCUMENT, sentences=shifted)
    assert proposed_facts(stored, renumbered) == proposed_facts(stored, DOCUMENT) != Facts()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_any_reply_that_fits_the_schema_gives_facts_that_can_be_stored(data):
    answer = right_answer(TEXT, PLANTED)
    answer["credits"][0] |= {"date": "2026-05-21"}
    for entry in (entry for entries in answer.values() for entry in entries):
        for field in entry.keys() - {"value", "unit", "topic", "guests_word"}:
            odd = st.integers() | st.integers(0, 25) if field in {"sentence", "count"} else ODD_TEXT
            entry[field] = data.draw(st.just(entry[field]) | odd)
    facts = read_text(TEXT, json.dumps(answer))
    assert Facts.from_json(facts.to_json()) == facts
    assert "\\u0000" not in json.dumps(facts.to_json())
    assert all(fact.quote.text in TEXT for fact in facts.stated if fact.quote)


ODD_TEXT = st.text(max_size=12) | st.sampled_from(
    ["0001-01-01", "9999-12-31", "9" * 40, "(", "commission was deducted against \0"]
)
