import pytest

from cases.reading.layout import divide
from cases.reading.model.client import CallFailed, ask
from cases.reading.model.servers import server_at
from tests.support import vendors
from tests.support.house_format import case_text
from tests.support.model_server import ModelServer, empty_reply, reply, status

DOCUMENT = divide(case_text())
KEY = "sk-secret-0123456789"
VENDORS = {
    "openai": (vendors.openai_reasoning, "/v1"),
    "azure": (vendors.azure, "/openai/v1/"),
    "gemini": (vendors.gemini, "/v1beta/openai/"),
    "mistral": (vendors.mistral, "/v1"),
    "ollama": (vendors.ollama, "/v1"),
}


def exchange(behaviour, path="/v1", document=DOCUMENT, **settings):
    with ModelServer(behaviour) as server:
        base_url = server.base_url.removesuffix("/v1") + path
        answer = ask(server.settings(base_url=base_url, **{"api_key": KEY} | settings), document)
    (request,) = server.requests
    return request, answer


def refusal_of(behaviour, **settings):
    with pytest.raises(CallFailed) as raised:
        exchange(behaviour, **settings)
    return str(raised.value)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://hotel.openai.azure.com/", "azure"),
        ("https://gateway.example/openai/deployments/x?api-version=2024-10-21", "azure"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "gemini"),
        ("https://api.mistral.ai/v1", "mistral"),
        ("http://localhost:11434/v1", "ollama"),
        ("https://notopenai.com/v1", "other"),
    ],
)
def test_a_server_is_known_by_its_address(address, name):
    assert server_at(address) == name


@pytest.mark.parametrize("name", VENDORS)
def test_each_server_takes_its_own_defaults_at_its_bare_address(name):
    vendor, path = VENDORS[name]
    request, answer = exchange(vendor(empty_reply()), "", server_name=name)
    assert answer.fault == ""
    assert request.path == f"{path.rstrip('/')}/chat/completions"
    assert 8000 in request.body.values()


@pytest.mark.parametrize("name", VENDORS)
def test_each_server_takes_the_request_behind_an_address_that_tells_nothing(name):
    vendor, path = VENDORS[name]
    request, answer = exchange(vendor(empty_reply()), path)
    assert answer.fault == ""
    assert request.body.keys() == {"model", "messages", "response_format"}


def test_the_address_that_azures_portal_shows_is_used_as_it_is():
    shown = "/openai/deployments/desk/chat/completions?api-version=2025-01-01-preview"
    request, answer = exchange(vendors.azure(empty_reply()), shown)
    assert (request.path, request.headers["api-key"], answer.fault) == (shown, KEY, "")


def test_a_reasoning_model_is_given_its_effort_and_a_limit_that_cuts_it_off_is_named():
    behaviour = vendors.openai_reasoning(empty_reply())
    request, answer = exchange(behaviour, reasoning_effort="low", max_reply_tokens=1200)
    assert request.body["reasoning_effort"] == "low"
    assert "MODEL_MAX_REPLY_TOKENS" in answer.fault


def test_reasoning_that_is_left_in_the_reply_is_passed_over():
    assert exchange(reply(f"<think>\nIs {{it}} paid?\n</think>\n{empty_reply()}"))[1].fault == ""


def test_geminis_reasoning_is_counted_as_output():
    assert exchange(vendors.gemini(empty_reply()))[1].completion_tokens == 3250


def test_ollama_is_asked_not_to_improvise():
    request, _ = exchange(vendors.ollama(empty_reply()), server_name="ollama")
    assert (request.body["temperature"], request.body["max_tokens"]) == (0, 8000)


def test_a_file_that_ollama_cuts_is_no_reading():
    long = divide(case_text() + "\n\nThe guest rang again about the refund." * 400)
    _, cut = exchange(vendors.ollama(empty_reply()), document=long)
    assert cut.content is None
    assert "OLLAMA_CONTEXT_LENGTH" in cut.fault
    assert exchange(vendors.ollama(empty_reply(), context=16384), document=long)[1].content


@pytest.mark.parametrize(
    ("vendor", "taken_for", "said"),
    [
        (vendors.openai_reasoning, "mistral", "'max_tokens' is not supported"),
        (vendors.gemini, "openai", "Unknown name"),
        (vendors.mistral, "azure", "max_completion_tokens Extra inputs are not permitted"),
    ],
)
def test_a_servers_explanation_reaches_the_user(vendor, taken_for, said):
    assert said in refusal_of(vendor(empty_reply()), server_name=taken_for)


def test_an_explanation_is_short_and_printable_and_holds_no_part_of_the_key():
    said = refusal_of(status(400, message=f"Bad\0key {KEY}, or sk-…6789. " + "More. " * 500))
    assert "Bad key [key] or [key] More." in said
    assert len(said) < 400


def test_a_stand_in_for_a_key_is_not_hidden_in_an_explanation():
    missing = status(404, message="model llama3 not found")
    assert "model llama3 not found" in refusal_of(missing, api_key="ollama")
