"""The pass-through window and the claim window, among an agreement's many periods."""

import re
from collections.abc import Iterator, Sequence

from cases.reading.builtin.terms.findings import LIKELY, POSSIBLE, Finding
from cases.reading.builtin.terms.passages import Passage, Share, period_shares
from cases.reading.classifier import classifier
from cases.values.mentions.periods import speaks_of_time
from ladder import kinds
from ladder.kinds import Kind
from ladder.periods import Period, Unit

LABELS = {kinds.PASS_THROUGH_WINDOW: "guest-payment", kinds.CLAIM_WINDOW: "claim"}
# A window that names no start most likely runs from the remittance, but no claim rests on that.
_IF_UNSTATED = 0.8
# Length helps to tell which window a vague clause sets.
_USUAL_DAYS = {kinds.PASS_THROUGH_WINDOW: range(75), kinds.CLAIM_WINDOW: range(41, 10_000)}
_ODDS_IF_UNUSUAL = 0.1
# Little else in an agreement runs from the remittance.
_ODDS_OF_ANOTHER_DUTY = 0.3
_NEXT_WORDS = re.compile(r"(?:\W*\w+){0,12}")


def find_windows(passages: Sequence[Passage]) -> Iterator[Finding]:
    start = 0.0
    for passage in passages:
        shares = period_shares(passage.text)
        for share in shares:
            start = _from_remittance(share, start)
            yield from _windows(passage, share, start)
        if not shares and speaks_of_time(passage.text):
            yield from _windows(passage, Share([None], "", passage.text, ""), _IF_UNSTATED)


def _windows(passage: Passage, share: Share[Period | None], start: float) -> Iterator[Finding]:
    verdict = classifier("windows").classify(share.text)
    if verdict["qualified"] >= LIKELY:
        kind = max(LABELS, key=lambda kind: verdict[LABELS[kind]])
        yield Finding(kind, None, passage, start * verdict["qualified"], unaccounted=share.text)
        return
    odds = {kind: verdict[label] * _odds_by_length(kind, share) for kind, label in LABELS.items()}
    # How likely it is to be either window stays the same, whatever its length.
    window = verdict.sum(*LABELS.values())
    other = verdict["other"] * (_ODDS_OF_ANOTHER_DUTY if start > _IF_UNSTATED else 1)
    either = start * window / (window + other)
    for kind in LABELS if either >= POSSIBLE else ():
        if (chance := either * odds[kind] / sum(odds.values())) >= POSSIBLE:
            yield from (Finding(kind, each, passage, chance, share.text) for each in share.values)


def _odds_by_length(kind: Kind[Period], share: Share[Period | None]) -> float:
    period = share.values[0]
    days = period and period.count * (30 if period.unit is Unit.MONTHS else 1)
    return _ODDS_IF_UNUSUAL if days and days not in _USUAL_DAYS[kind] else 1


def _from_remittance(share: Share[Period | None], previous: float) -> float:
    """The chance of it, by the words after the period or else those before, or the last period."""
    after = classifier("starts").classify(_next_words(share.after))
    if after["same"] + after["unstated"] < POSSIBLE:
        return 1 - after["other-event"]
    before = classifier("starts").classify(share.before)
    named = before["remittance"] + _IF_UNSTATED * (before["unstated"] + before["same"])
    return after["remittance"] + after["unstated"] * named + after["same"] * max(named, previous)


def _next_words(text: str) -> str:
    match = _NEXT_WORDS.match(text)
    return match[0] if match else ""
