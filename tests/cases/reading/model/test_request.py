import json
from decimal import Decimal

from cases.reading.layout import divide
from cases.reading.model.client import Reply, ask
from cases.reading.model.prices import Prices
from cases.reading.model.request import INSTRUCTIONS, estimate_tokens, numbered, request_body
from cases.reading.model.schema import answer_schema
from ladder.states import State
from tests.support.house_format import case_text
from tests.support.model_server import ModelServer
from tests.support.practice import practice_case

TEXT, _ = practice_case("RC-2002")


def test_everything_before_the_sentences_is_the_same_for_every_case():
    one, other = (request_body(divide(text)) for text in (TEXT, practice_case("RC-2001")[0]))
    assert one["messages"][:-1] == other["messages"][:-1]
    assert one["messages"][-1] != other["messages"][-1]


def test_the_whole_request_for_an_ordinary_case_is_under_7000_characters():
    text = case_text()
    while len(text) < 1900:
        text += "\n  The guest rang the front desk again, and asked after the refund."
    with ModelServer() as server:
        ask(server.settings(server_name="openai"), divide(text))
    assert len(server.requests[0].raw) < 7000


def test_the_model_is_given_no_way_to_name_a_state():
    sent = json.dumps(request_body(divide("")))
    assert [state for state in State if state in sent] == []


def test_the_instructions_describe_every_list_for_servers_that_hide_the_schema():
    lists = answer_schema()["properties"]
    names = [*lists, *lists["facts"]["items"]["properties"]["kind"]["enum"]]
    assert [name for name in names if name not in INSTRUCTIONS] == []


def test_every_object_in_the_schema_is_closed_and_requires_all_its_fields():
    schema = answer_schema()
    objects = [
        schema,
        *(each["items"] for each in schema["properties"].values() if "items" in each),
    ]
    assert len(objects) > 1
    for each in objects:
        assert each["additionalProperties"] is False
        assert each["required"] == list(each["properties"])


def test_a_note_cannot_pass_for_the_name_of_a_part():
    text = TEXT.replace("CASE NOTES\n", "CASE NOTES\n\n# evidence\n\n[3] Paid in full.\n\n")
    assert numbered(divide(text)).splitlines().count("# evidence") == 1


def test_contact_details_are_masked_before_sending():
    text = TEXT.replace("CASE NOTES\n", "CASE NOTES\n  Write to e.ebeling@post.example today.\n")
    assert "Write to [email] today." in numbered(divide(text))


def test_the_estimate_covers_the_prompt():
    prompt = sum(len(message["content"]) for message in request_body(divide(TEXT))["messages"])
    assert estimate_tokens(divide(TEXT)) > prompt / 3


def test_cached_tokens_are_charged_once_at_their_own_price():
    prices = Prices(*map(Decimal, ("2", "0.5", "2.5", "8")))
    usage = Reply("", None, prompt_tokens=1500, cached_tokens=1000, completion_tokens=250)
    assert prices.cost(usage) == Decimal("0.0035")
