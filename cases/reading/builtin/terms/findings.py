"""What each passage seems to say, and how those findings become the agreement's facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cases.reading.builtin.terms.passages import Passage
from ladder.facts import Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.reasons import Cause

# Explicit grounds and the classifier agree.
SURE = 0.97
# Enough to claim on, though one step was inferred.
FAIRLY_SURE = 0.92
# Enough to route on, but a person checks before any claim.
LIKELY = 0.8
# A person checks, whatever the state.
UNSURE = 0.6


@dataclass(frozen=True, slots=True)
class Finding:
    """With no value, the passage could not be read. A `fallback` yields to any other finding."""

    kind: Kind[Any]
    value: Any
    passage: Passage
    certainty: float = UNSURE
    fallback: bool = False


def as_facts(findings: Sequence[Finding]) -> Facts:
    found = {finding.kind for finding in findings if not finding.fallback}
    kept = [each for each in findings if not (each.fallback and each.kind in found)]
    valued = {finding.kind for finding in kept if finding.value}
    stated = (
        Fact(each.kind, each.value, each.passage.sentence.quote, each.certainty)
        for each in kept
        if each.value
    )
    doubts = (
        Doubt(Cause.UNREAD, each.kind, each.passage.sentence.quote)
        for each in kept
        if not each.value and not (each.fallback and each.kind in valued)
    )
    return Facts(tuple(dict.fromkeys(stated)), tuple(dict.fromkeys(doubts)))
