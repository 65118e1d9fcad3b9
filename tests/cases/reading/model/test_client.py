import asyncio
import json
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from cases.reading.layout import divide
from cases.reading.model.client import CallFailed, ask
from cases.reading.pipeline import read_text
from ladder import kinds
from ladder.periods import Period
from tests.support import model_server as mock
from tests.support.model_server import ModelServer, empty_reply, right_reply
from tests.support.practice import practice_case

TEXT, PLANTED = practice_case("RC-2001")
DOCUMENT = divide(TEXT)
KEY = "sk-secret-0123456789"


def answer_to(behaviour, **settings):
    with ModelServer(behaviour) as server:
        try:
            return ask(server.settings(**settings), DOCUMENT)
        finally:
            assert len(server.requests) == 1


def failure_of(behaviour, **settings):
    with pytest.raises(CallFailed) as raised:
        answer_to(behaviour, **settings)
    return raised.value


def test_a_good_reply_can_be_read_and_carries_its_usage():
    reply = answer_to(mock.reply(right_reply(TEXT, PLANTED)))
    assert reply.fault == ""
    assert (reply.prompt_tokens, reply.cached_tokens, reply.completion_tokens) == (1500, 1024, 250)
    assert json.loads(reply.raw)["object"] == "chat.completion"
    assert read_text(TEXT, reply.content).agreed(kinds.PASS_THROUGH_WINDOW) == Period(21)


def test_the_request_is_strict_capped_and_not_to_be_stored():
    with ModelServer() as server:
        ask(server.settings(max_reply_tokens=321, api_key=KEY, server_name="openai"), DOCUMENT)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["store"] is False
    assert request.body["max_completion_tokens"] == 321
    assert request.body["response_format"]["json_schema"]["strict"] is True
    assert "temperature" not in request.body


def test_the_token_limit_goes_under_the_name_that_the_server_knows():
    with ModelServer() as server:
        ask(server.settings(token_limit_parameter="max_tokens", max_reply_tokens=9), DOCUMENT)
    assert server.requests[0].body["max_tokens"] == 9
    assert "max_completion_tokens" not in server.requests[0].body


@pytest.mark.parametrize(
    ("behaviour", "fault"),
    [
        (mock.refusal(), "refused"),
        (mock.cut_off(), "cut off"),
        (mock.reply(None, finish_reason="content_filter"), "content filter"),
        (mock.reply(" "), "empty"),
        (mock.reply("The guest was paid."), "not valid JSON"),
        (mock.reply('{"state": "passed-through-in-full"}'), "did not follow the schema"),
        (mock.reply("[]"), "did not follow the schema"),
    ],
)
def test_a_spoilt_reply_names_its_fault_and_keeps_its_usage(behaviour, fault):
    reply = answer_to(behaviour)
    assert reply.content is None
    assert fault in reply.fault
    assert reply.completion_tokens == 250


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", b'"ok"', b"{}", b'{"choices": []}', b"\xff\x00\xed\xa0\x80", b"[" * 2_000_000],
    ids=range(7),
)
def test_a_broken_200_is_a_fault_whose_body_can_be_stored(body):
    reply = answer_to(mock.rubbish(body))
    assert (reply.content, reply.fault) == (None, "The server's answer was not a chat completion.")
    assert b"\0" not in reply.raw.encode()
    assert len(reply.raw) <= 1_000_000


@pytest.mark.parametrize(
    "usage", [None, {}, {"prompt_tokens": None, "prompt_tokens_details": None}, "n/a"]
)
def test_missing_usage_counts_as_zero(usage):
    reply = answer_to(mock.reply(empty_reply(), usage=usage))
    assert reply.content
    assert (reply.prompt_tokens, reply.cached_tokens, reply.completion_tokens) == (0, 0, 0)


def test_json_in_a_markdown_fence_is_read():
    assert answer_to(mock.reply(f"```json\n{empty_reply()}\n```")).fault == ""


@pytest.mark.parametrize("code", [408, 409, 429, 500, 503])
def test_a_passing_fault_is_transient_and_is_not_retried_here(code):
    failure = failure_of(mock.status(code))
    assert (failure.transient, failure.out_of_quota, failure.retry_after) == (True, False, None)


@pytest.mark.parametrize(
    ("behaviour", "words"),
    [
        (mock.status(401), "API key"),
        (mock.status(404), "no such model"),
        (mock.status(400, code="content_filter"), "content filter"),
        (mock.status(400, code="context_length_exceeded"), "too long"),
        (mock.status(400, code=["odd"]), "refused the request"),
        (mock.status(307, {"location": "/v1/chat/completions"}), "HTTP 307"),
    ],
)
def test_a_lasting_fault_says_what_is_wrong(behaviour, words):
    failure = failure_of(behaviour)
    assert not failure.transient
    assert words in str(failure)


@pytest.mark.parametrize(
    "error", [{"type": "insufficient_quota"}, {"code": "project_spend_limit_exceeded"}]
)
def test_a_spent_quota_is_told_from_a_rate_limit(error):
    assert failure_of(mock.status(429, **error)).out_of_quota


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after-ms": "1500", "retry-after": "7"}, 1.5),
        ({"retry-after": "Mon, 01 Jan 2001 00:00:00 GMT"}, 0),
        ({"retry-after": "1e30"}, 86400),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "soon"}, None),
    ],
)
def test_the_wait_that_the_server_asks_for_is_passed_on(headers, seconds):
    assert failure_of(mock.status(429, headers)).retry_after == seconds


def test_a_wait_may_be_given_as_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    wait = failure_of(mock.status(503, {"retry-after": later})).retry_after
    assert wait == pytest.approx(3600, abs=120)


@pytest.mark.parametrize("behaviour", [mock.hang(), mock.trickle()], ids=["hang", "trickle"])
def test_no_reply_outlives_the_deadline(behaviour):
    with ModelServer(behaviour) as server, pytest.raises(CallFailed, match="within") as raised:
        ask(server.settings(deadline_seconds=0.3), DOCUMENT)
    assert raised.value.transient


def test_a_dropped_connection_is_transient():
    assert failure_of(mock.drop()).transient


def test_a_server_that_is_down_is_transient():
    with ModelServer() as server:
        settings = server.settings()
    with pytest.raises(CallFailed, match="could not be reached") as raised:
        ask(settings, DOCUMENT)
    assert raised.value.transient


@pytest.mark.parametrize(
    "setting", [{"base_url": ""}, {"base_url": "/v1"}, {"api_key": "sk-“pasted”"}]
)
def test_a_bad_setting_fails_before_anything_is_sent(setting):
    with ModelServer() as server, pytest.raises(CallFailed, match=r"address|API key") as raised:
        ask(server.settings(**setting), DOCUMENT)
    assert (raised.value.transient, server.requests) == (False, [])


def test_a_local_server_needs_no_key():
    assert answer_to(mock.reply(empty_reply()), api_key="").fault == ""


def test_the_key_is_never_repeated():
    failure = failure_of(mock.status(401, message=f"Incorrect key {KEY}"), api_key=KEY)
    assert KEY not in "".join(traceback.format_exception(failure))
    assert KEY not in answer_to(mock.rubbish(f"Bearer {KEY}".encode()), api_key=KEY).raw


def test_many_threads_may_ask_at_once():
    with ModelServer() as server, ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(ask, [server.settings()] * 16, [DOCUMENT] * 16))
    assert [reply.fault for reply in replies] == [""] * 16
    assert len(server.requests) == 16


def test_a_thread_that_runs_an_event_loop_may_ask():
    async def asking():
        return answer_to(mock.reply(empty_reply()))

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, asking()).result().fault == ""
