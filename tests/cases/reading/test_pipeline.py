"""The whole reading on the practice corpus, with a faultless model and with faulty ones."""

import pytest

from cases.evaluation.scores import score_arm
from tests.support.practice import PRACTICE
from tests.support.trials import Trial, bad_demands
from tests.support.wrong_readers import (
    cites_notes,
    credits_every_note,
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
    assert score["requires_human"] <= 0.35 * score["cases"]
    assert bad_demands(score) == 0


@pytest.mark.parametrize(
    ("reader", "every"),
    [(invents, 7), (omits, 5), (swaps_windows, 1), (flips_commission, 1), (cites_notes, 5)],
)
def test_a_wrong_reader_raises_no_bad_demand_unflagged(trial, reader, every):
    assert bad_demands(score_arm(trial.with_wrong_replies(reader, every=every))) == 0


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
