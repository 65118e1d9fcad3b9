import json
from decimal import Decimal

from cases.reading.layout import divide
from cases.reading.model.prices import Prices
from cases.reading.model.request import (
    INSTRUCTIONS,
    MAX_REPLY_TOKENS,
    estimate_tokens,
    numbered,
    request_body,
)
from cases.reading.model.schema import Answer, answer_schema
from ladder.states import State
from tests.support.practice import practice_case

TEXT, _ = practice_case("RC-2002")


def test_everything_before_the_sentences_is_the_same_for_every_case():
    one, other = (request_body(divide(text)) for text in (TEXT, practice_case("RC-2001")[0]))
    assert one["messages"][:-1] == other["messages"][:-1]
    assert one["messages"][-1] != other["messages"][-1]


def test_the_request_adds_under_7400_characters_to_a_case():
    sent = json.dumps(request_body(divide(TEXT)), separators=(",", ":"), ensure_ascii=False)
    assert len(sent) - len(TEXT) < 7400


def test_the_model_is_given_no_way_to_name_a_state():
    sent = json.dumps(request_body(divide("")))
    assert [state for state in State if state in sent] == []


def test_the_instructions_describe_every_list_for_servers_that_hide_the_schema():
    assert [name for name in Answer.model_fields if name not in INSTRUCTIONS] == []


def test_every_object_in_the_schema_is_closed_and_requires_all_its_fields():
    schema = answer_schema()
    objects = [each for each in (schema, *schema["$defs"].values()) if each["type"] == "object"]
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


def test_the_estimate_covers_the_prompt_and_the_longest_reply():
    prompt = sum(len(message["content"]) for message in request_body(divide(TEXT))["messages"])
    assert estimate_tokens(divide(TEXT)) > prompt / 3 + MAX_REPLY_TOKENS


def test_cached_tokens_are_charged_once_at_their_own_price():
    prices = Prices(input=Decimal(2), cached_input=Decimal("0.5"), output=Decimal(8))
    assert prices.cost(1500, 1000, 250) == Decimal("0.0035")
