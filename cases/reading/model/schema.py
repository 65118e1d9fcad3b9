"""The shape of a reply. It is both the schema that is sent and the check on what comes back."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema

from ladder.values import BookingModel, CommissionTerm, Flag


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Cited(Strict):
    sentence: int


class Collector(Cited):
    value: BookingModel


class Amount(Cited):
    amount: str
    currency: str


class Settlement(Cited):
    value: Literal["sent", "not-sent", "duplicate"]


class Day(Cited):
    date: str


class Clause(Cited):
    value: CommissionTerm


class Window(Cited):
    count: int
    unit: Literal["days", "working days", "weeks", "months"]


class Payment(Amount):
    reference: str | None
    date: str | None
    guests_word: bool


class Aside(Cited):
    topic: Literal["commission", "timing", "payment"]


class Escalation(Cited):
    approver: str | None
    reason: str | None


class Alarm(Cited):
    value: Flag


def _at_most(entries: int) -> Any:
    """Stops a weak model from listing every sentence. A longer list is still read."""
    return Field(json_schema_extra={"maxItems": entries})


class Answer(Strict):
    booking_model: list[Collector] = _at_most(2)
    guest_paid: list[Amount] = _at_most(2)
    authorised: list[Amount] = _at_most(2)
    commission: list[Amount] = _at_most(2)
    settlement: list[Settlement] = _at_most(2)
    remitted: list[Amount] = _at_most(2)
    remitted_on: list[Day] = _at_most(2)
    commission_term: list[Clause] = _at_most(3)
    pass_through_window: list[Window] = _at_most(3)
    claim_window: list[Window] = _at_most(3)
    credits: list[Payment] = _at_most(5)
    set_aside: list[Aside] = _at_most(6)
    demands: list[Escalation] = _at_most(2)
    promises: list[Cited] = _at_most(2)
    flags: list[Alarm] = _at_most(4)


class _Bare(GenerateJsonSchema):
    """Titles and descriptions cost tokens, and some servers never show them to the model."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def answer_schema() -> dict[str, Any]:
    schema = Answer.model_json_schema(schema_generator=_Bare)
    for definition in (schema, *schema["$defs"].values()):
        definition.pop("title", None)
        definition.pop("description", None)
    return schema
