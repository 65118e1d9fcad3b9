"""Whatever the model does, the case is routed first and the trouble shows on the status page."""

from collections import Counter
from threading import Event

from tests.support.model_server import cut_off, drop, hang, held, reply, rubbish, status, trickle
from tests.support.servers import eventually
from tests.system.faults.desk import AT_ONCE, cases_asked

ATTEMPTS = 6
PAUSED = "cases_modelcall WHERE due_at IS NOT NULL AND NOT is_claimed AND error <> ''"


def test_a_server_that_hangs_trickles_or_drops_the_line_is_left_and_asked_again(desk, model):
    model.script += [hang(), trickle(), drop()]
    desk.configure(MODEL_DEADLINE_SECONDS=5)
    desk.start()
    desk.upload([1, 2, 3])
    desk.assert_routed([1, 2, 3])
    eventually(lambda: "within 5 seconds" in desk.read("/status/"), "the deadline")
    desk.assert_rechecked([1, 2, 3])
    ((attempts,),) = desk.query("SELECT SUM(attempts) FROM cases_modelcall")
    assert len(model.requests) <= attempts  # the client repeats nothing by itself


def test_a_429_is_obeyed_and_one_that_never_ends_becomes_a_failure_to_retry(desk, model):
    model.script += [status(429, {"retry-after": "1800"})] * ATTEMPTS
    desk.start()
    desk.upload([1])
    for attempt in range(1, ATTEMPTS):
        desk.wait_for(1, f"{PAUSED} AND attempts = {attempt}")
        page = desk.read("/status/")
        assert "asked us to slow down" in page
        assert "minutes from now" in page
        assert len(model.requests) == attempt
        desk.skip_pauses()
    desk.wait_for(1, "cases_modelcall WHERE gave_up")
    assert f"Gave up after {ATTEMPTS} attempts" in desk.read("/status/")
    desk.assert_routed([1])

    desk.press_retry()
    desk.assert_rechecked([1])
    assert len(model.requests) == ATTEMPTS + 1


def test_an_empty_account_pauses_the_whole_backlog_until_it_is_topped_up(desk, model):
    batch, answer, release = range(1, 9), model.default, Event()
    model.script += [held(release)] * AT_ONCE
    model.default = status(429, type="insufficient_quota")
    desk.start()
    desk.upload(batch)
    desk.assert_routed(batch)
    eventually(lambda: len(model.requests) == AT_ONCE, "every thread to be in a call")
    release.set()
    desk.wait_for(len(batch), PAUSED)
    assert "run out of credit or quota" in desk.read("/status/")
    assert desk.count("cases_modelcall WHERE attempts > 0") == 0
    refused = cases_asked(model.requests)
    assert refused.total() == AT_ONCE

    model.default = answer
    desk.press_retry()
    desk.assert_rechecked(batch)
    assert cases_asked(model.requests) == Counter(batch) + refused


def test_rubbish_changes_no_case_and_is_not_paid_for_twice_unasked(desk, model):
    answers = {
        "was not a chat completion": rubbish(b"<html>\0\xff Welcome to the guest Wi-Fi"),
        "was not valid JSON": reply("Certainly! Here are the facts."),
        "did not follow the schema": reply('{"pay": "everyone"}'),
        "was cut off": cut_off(),
    }
    batch = range(1, len(answers) + 1)
    model.script += answers.values()
    desk.start()
    desk.upload(batch)
    desk.wait_for(len(batch), "cases_modelcall WHERE gave_up")
    page = desk.read("/status/")
    assert [error for error in answers if error not in page] == []
    desk.assert_routed(batch)
    assert desk.count("cases_determination") == len(batch)
    assert cases_asked(model.requests) == Counter(batch)

    desk.press_retry()
    desk.assert_rechecked(batch)
    assert len(model.requests) == 2 * len(batch)
