"""The policy file: codes, desks and service days (RP-8). RP-9 has no setting."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ladder.states import Desk, State


class InvalidPolicy(ValueError):
    pass


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Route(_Section):
    code: str | None = Field(default=None, min_length=1, max_length=20)
    desk: Desk | None = None
    service_days: int = Field(ge=0, le=365)


class Policy(_Section):
    name: str = Field(min_length=1, max_length=100)
    screen_days: int = Field(ge=1, le=365)
    review_group: str = Field(default=Desk.AGENCY_RECOVERY.value, min_length=1, max_length=150)
    routes: dict[State, Route]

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
