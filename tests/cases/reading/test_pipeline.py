"""The whole reading on the practice corpus, with a faultless model and with faulty ones."""

import pytest

from cases.evaluation.scores import score_arm
from cases.reading.layout import divide
from cases.reading.pipeline import read_text
from ladder.decide import decide
from ladder.policy import default_policy
from ladder.states import State
from tests.support.house_format import TODAY, case_text
from tests.support.practice import PRACTICE
from tests.support.replies import reply_with
from tests.support.trials import Trial, bad_demands
from tests.support.wrong_readers import (
    cites_notes,
    credits_every_note,
    credits_every_sum,
    flips_commission,
    invents,
    omits,
    swaps_windows,
)


@pytest.fixture(scope="module")
def trial():
    return Trial(PRACTICE)


def test_right_replies_are_let_through(trial):
    score = score_arm(trial.with_right_replies())
    assert score["fields"]["state"]["right"] >= 0.97 * score["cases"]
    assert score["requires_human"] <= score_arm(trial.without_model())["requires_human"]
    assert bad_demands(score) == 0


@pytest.mark.parametrize(
    ("reader", "every"),
    [(invents, 7), (omits, 5), (swaps_windows, 1), (flips_commission, 1), (cites_notes, 5)],
)
def test_a_wrong_reader_raises_no_bad_demand_unflagged(trial, reader, every):
    assert bad_demands(score_arm(trial.with_wrong_replies(reader, every=every))) == 0


def cleared_unflagged(attempts):
    clearing = {state.value for state in State if state.clears}
    return {
        each.case.key.file
        for each in attempts
        if each.row.state in clearing and not each.requires_human
    }


@pytest.mark.parametrize("reader", [credits_every_sum, flips_commission])
def test_a_model_clears_no_case_that_is_not_clear(trial, reader):
    clear = {case.key.file for case in trial.cases if State(case.key.state).clears}
    assert cleared_unflagged(trial.with_wrong_replies(reader)) <= clear
    assert cleared_unflagged(trial.with_wrong_replies(reader, checked=False)) - clear


@pytest.mark.parametrize(
    "evidence",
    [
        "The guest was issued a travel voucher worth 500.00 EUR.",
        "The 500.00 EUR sits with the intermediary's treasury.",
        "Der Gast hat 500,00 EUR erhalten, so die Auskunft des Vermittlers.",
    ],
)
def test_a_credit_that_only_the_model_sees_does_not_clear_the_case(evidence):
    text = case_text().replace("No confirmation advice has been received.", evidence)
    (cited,) = (each.number for each in divide(text).sentences if each.words == evidence)
    facts = read_text(text, reply_with(credits=[(cited, "500.00 EUR")]))
    decision = decide(facts, default_policy(), TODAY)
    assert decision.requires_human or decision.state is State.UNDETERMINED


def test_the_same_wrong_reader_does_without_the_recheck(trial):
    assert bad_demands(score_arm(trial.with_wrong_replies(flips_commission, checked=False))) > 0


def test_a_credulous_reader_adds_no_promise_and_tracks_no_demand(trial):
    alone = {attempt.case.key.file: attempt.row for attempt in trial.without_model()}
    assert any(row.guest_date_promise for row in alone.values())
    assert any(row.demand_status == "tracked" for row in alone.values())
    for attempt in trial.with_wrong_replies(credits_every_note, every=3):
        key, row = attempt.case.key, attempt.row
        if row.guest_date_promise:
            assert key.guest_date_promise or alone[key.file].guest_date_promise, key.file
        if row.demand_status == "tracked":
            assert "tracked" in {key.demand_status, alone[key.file].demand_status}, key.file
