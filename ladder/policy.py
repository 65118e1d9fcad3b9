"""The policy file: codes, desks and service days (RP-8). RP-9 has no setting."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    field_validator,
    model_validator,
)

from ladder.money import Money
from ladder.states import Desk, State


class InvalidPolicy(ValueError):
    pass


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Route(_Section):
    code: str | None = Field(default=None, min_length=1, max_length=20)
    desk: Desk | None = None
    service_days: int = Field(ge=0, le=365)


class Controls(_Section):
    """The checks on demands. The policy file says what each means."""

    second_person: bool = True
    evidence_fresh_days: int = Field(default=14, ge=1, le=365)
    reply_days: int = Field(default=14, ge=1, le=365)
    rolling_days: int = Field(default=30, ge=1, le=3660)
    ceilings: dict[str, NonNegativeInt] = {}

    @field_validator("ceilings")
    @classmethod
    def _check_ceilings(cls, ceilings: dict[str, int]) -> dict[str, int]:
        for currency, amount in ceilings.items():
            Money.of(str(amount), currency)
        return ceilings

    def ceiling(self, currency: str) -> Money:
        """A currency with no ceiling of its own fails closed: any amount is above it."""
        return Money.of(str(self.ceilings.get(currency, 0)), currency)


class Policy(_Section):
    name: str = Field(min_length=1, max_length=100)
    screen_days: int = Field(ge=1, le=365)
    review_group: str = Field(default=Desk.AGENCY_RECOVERY.value, min_length=1, max_length=150)
    routes: dict[State, Route]
    controls: Controls = Controls()

    @model_validator(mode="after")
    def _check_routes(self) -> Self:
        for state in State:
            route = self.routes.get(state)
            if route is None:
                raise ValueError(f"{state} has no route")
            if state is State.UNDETERMINED:
                if route.desk or route.code:
                    raise ValueError(f"{state} can have neither a desk nor a code")
            elif not (route.desk and route.code):
                raise ValueError(f"{state} needs a desk and a code")
            if state.is_recoverable != (route.desk is Desk.AGENCY_RECOVERY):
                raise ValueError(
                    f"{state}: the recoverable states, and no others, go to agency-recovery"
                )
        return self


@cache
def parse_policy(text: str) -> Policy:
    try:
        return Policy.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InvalidPolicy(f"The policy is not valid TOML: {error}") from error
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'routes'}: {fault['msg']}"
            for fault in error.errors()
        )
        raise InvalidPolicy("; ".join(faults)) from error


@cache
def default_policy_text() -> str:
    return files("ladder").joinpath("rp_2026.toml").read_text(encoding="utf-8")


def default_policy() -> Policy:
    return parse_policy(default_policy_text())
