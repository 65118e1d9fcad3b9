"""A case's windows as bars on one scale of days, starting at the remittance."""

from dataclasses import dataclass
from datetime import date, timedelta

from ladder import kinds
from ladder.decision import Decision
from ladder.evidence import distinct_credits
from ladder.facts import Facts


@dataclass(frozen=True)
class Bar:
    """`ends_on` is None for a window that the file does not give."""

    role: str
    label: str
    length: str
    ends_on: date | None
    days: int = 0


@dataclass(frozen=True)
class Timeline:
    starts_on: date
    bars: list[Bar]
    today: int
    span: int


def draw_timeline(
    facts: Facts, decision: Decision, screen_days: int, today: date
) -> Timeline | None:
    start = facts.agreed(kinds.REMITTED_ON)
    if start is None or not facts.agreed(kinds.MONEY_LEFT):
        return None

    def bar(role: str, label: str, length: object, ends_on: date | None) -> Bar:
        return Bar(
            role, label, str(length or ""), ends_on, (ends_on - start).days if ends_on else 0
        )

    bars = [
        bar(
            "window",
            "To pay the guest",
            facts.agreed(kinds.PASS_THROUGH_WINDOW),
            decision.window_ends_on,
        ),
        bar(
            "screen",
            "The screen allows",
            f"{screen_days} days",
            start + timedelta(days=screen_days),
        ),
        *(
            bar("credit", "Guest credited", fact.value.amount, fact.value.credited_on)
            for fact in distinct_credits(facts.of(kinds.CREDIT))
            if fact.value.credited_on
        ),
        bar("claim", "To claim", facts.agreed(kinds.CLAIM_WINDOW), decision.claim_deadline),
    ]
    elapsed = (today - start).days
    longest = max(elapsed, *(each.days for each in bars))
    return Timeline(start, bars, elapsed, longest + longest // 25 + 1)
