"""The shape of a reply. It is both the schema that is sent and the check on what comes back."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

# Asked for ahead of the file. A server that cuts a long prompt drops its start, and so this.
MARK = "heron"


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Cited(Strict):
    sentence: int


class Statement(Cited):
    kind: Literal[
        "case_reference",
        "booking_reference",
        "authorisation_reference",
        "property_name",
        "intermediary_name",
        "guest_name",
        "authorised_on",
        "booking_model",
        "guest_paid",
        "authorised",
        "commission",
        "settlement",
        "remitted",
        "remitted_on",
        "commission_term",
        "commission_rate",
        "pass_through_window",
        "claim_window",
        "set_aside",
        "promise",
        "flag",
    ]
    value: str


class Payment(Cited):
    amount: str
    reference: str
    date: str
    guests_word: bool


class Escalation(Cited):
    approver: str
    reason: str


class Findings(Strict):
    facts: list[Statement]
    credits: list[Payment]
    demands: list[Escalation]


class Answer(Findings):
    mark: str


def answer_schema() -> dict[str, Any]:
    """In the few keywords that every server takes: no references, unions or limits."""
    schema = Answer.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]]
        kept = {key: node[key] for key in node if key not in {"$defs", "title"}}
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "properties" in node:
            kept["properties"] = {name: plain(each) for name, each in node["properties"].items()}
        return kept

    return plain(schema)
