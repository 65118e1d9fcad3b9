"""The shape of a reply. It is both the schema that is sent and the check on what comes back."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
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


class Answer(Strict):
    booking_model: list[Collector]
    guest_paid: list[Amount]
    authorised: list[Amount]
    commission: list[Amount]
    settlement: list[Settlement]
    remitted: list[Amount]
    remitted_on: list[Day]
    commission_term: list[Clause]
    pass_through_window: list[Window]
    claim_window: list[Window]
    credits: list[Payment]
    set_aside: list[Aside]
    demands: list[Escalation]
    promises: list[Cited]
    flags: list[Alarm]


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
