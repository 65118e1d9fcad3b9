"""The ways of answering that are compared: two baselines, and each reader around the recheck."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from cases.evaluation.keys import FIELDS, KeyedCase, Row
from cases.reading import builtin
from cases.reading.layout import divide
from cases.reading.model.proposals import proposed_facts
from cases.reading.pipeline import read_text
from ladder.decide import decide
from ladder.decision import Decision
from ladder.facts import Basis, Facts
from ladder.policy import Policy
from ladder.states import State

Reader = Callable[[str, str | None], Facts]


@dataclass(frozen=True)
class Attempt:
    """One arm's answer for one case. The baselines have no confidence, and never ask a person."""

    case: KeyedCase
    row: Row
    screen_shortfall: Decimal = Decimal(0)
    requires_human: bool = False
    confidence: float | None = None
    reasons: tuple[str, ...] = ()
    seconds: float = 0


def run_arms(
    cases: Sequence[KeyedCase], policy: Policy, replies: Sequence[str | None] | None = None
) -> dict[str, list[Attempt]]:
    """`replies` holds the content of the model's reply for each case, when a model is set."""
    read_text(cases[0].text)  # so that loading the classifiers is not timed
    silence = [None] * len(cases)
    built_in = run_reader(read_text, cases, silence, policy)
    arms = {
        "majority": _majority(built_in, policy),
        "screen": [_screen(attempt, policy) for attempt in built_in],
        "built-in-unchecked": run_reader(_built_in_alone, cases, silence, policy),
        "built-in": built_in,
    }
    if replies is not None:
        arms["model-unchecked"] = run_reader(believe_model, cases, replies, policy)
        arms["model"] = run_reader(read_text, cases, replies, policy)
    return arms


def run_reader(
    read: Reader, cases: Sequence[KeyedCase], replies: Sequence[str | None], policy: Policy
) -> list[Attempt]:
    attempts = []
    for case, reply in zip(cases, replies, strict=True):
        started = time.perf_counter()
        decision = decide(read(case.text, reply), policy, case.as_of)
        attempts.append(_attempt(case, decision, time.perf_counter() - started))
    return attempts


def _built_in_alone(text: str, reply: str | None) -> Facts:
    return builtin.read(divide(text))


def believe_model(text: str, reply: str | None) -> Facts:
    """Every proposal is believed, and nothing is sent to a person for being the model's."""
    if reply is None:
        return Facts()
    proposals = proposed_facts(reply, divide(text)).stated
    return Facts(tuple(replace(fact, basis=Basis.CODE) for fact in proposals))


def _attempt(case: KeyedCase, decision: Decision, seconds: float) -> Attempt:
    public = decision.to_row()
    public["evidence_quotes"] = [public["evidence_quote"]] if decision.evidence_quote else []
    return Attempt(
        case,
        Row.model_validate({field: public[field] for field in FIELDS}),
        decision.screen_shortfall.amount if decision.screen_shortfall else Decimal(0),
        decision.requires_human,
        decision.confidence,
        tuple(public["reasons"]),
        seconds,
    )


def _majority(readings: list[Attempt], policy: Policy) -> list[Attempt]:
    states = Counter(each.case.key.state for each in readings if each.case.key.gives("state"))
    commonest = max(State, key=states.__getitem__)
    return [_baseline(reading, commonest, policy) for reading in readings]


def _screen(reading: Attempt, policy: Policy) -> Attempt:
    """The key's face reading where it has one, so that our misreadings do not count against it."""
    key = reading.case.key
    shown = key.face_reading if key.gives("face_reading") else reading.row.face_reading
    return _baseline(reading, shown, policy)


def _baseline(reading: Attempt, state: State, policy: Policy) -> Attempt:
    route = policy.routes[state]
    asked_for = reading.screen_shortfall if state.is_recoverable else Decimal(0)
    row = Row(
        state=state,
        register_code=route.code or "none",
        queue=route.desk or "none",
        shortfall=asked_for,
        claimable=asked_for,
        currency=reading.row.currency,
    )
    return Attempt(reading.case, row, reading.screen_shortfall)
